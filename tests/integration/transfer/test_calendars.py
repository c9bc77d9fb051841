from datetime import UTC, datetime, time

import icalendar
import pytest
from dateutil.rrule import rrulestr

from mindyou.engine.reminders import creating
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Runtime
from mindyou.model.errors import MindyouError
from mindyou.schedule import build
from mindyou.transfer import exporting
from tests.support.calendars import alarm, calendar, item, series
from tests.support.clock import shanghai

NEW_YORK = "America/New_York"
EASTERN = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16010101T020000
TZOFFSETFROM:-0400
TZOFFSETTO:-0500
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=1SU;BYMONTH=11
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:-0500
TZOFFSETTO:-0400
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=2SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE
"""


def test_events_and_todos_arrive_as_what_they_are(bring, samples, stored):
    bring(samples / "calendar.ics")
    dentist, birthday, past, taxes, painted = stored()
    assert (dentist.next_at, dentist.title) == (shanghai("2027-01-06 14:30"), "看牙医")
    assert dentist.schedule.start == shanghai("2027-01-06 15:00") and "三楼" in dentist.text
    assert (birthday.next_at, birthday.timed, birthday.repeats) == (shanghai("2027-03-02 05:00"), False, True)
    assert (past.status, painted.status) == ("ended", "done")
    assert taxes.text == "File taxes, both kinds\nForms are in the drawer\nunder the printer"
    assert (taxes.until_done, taxes.important, taxes.due_since) == (True, True, shanghai("2026-12-31 17:00"))


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("DTSTART:20270701T090000", "2027-07-01 09:00"),
        ("DTSTART:20270701T090000Z", "2027-07-01 17:00"),
        ("dtstart;tzid=asia/tokyo:20270701t090000", "2027-07-01 08:00"),
        ("DTSTART：2027-07-01 09:00", "2027-07-01 09:00"),
        ('DTSTART;TZID="Eastern Standard Time":20270701T090000', "2027-07-01 21:00"),
        ("DTSTART;TZID=/example.org/1/America/New_York:20270701T090000", "2027-07-01 21:00"),
        ("DTSTART;TZID=Customized Time Zone:20270701T090000", "2027-07-01 21:00"),
        ("DTSTART;TZID=Customized Time Zone:20270201T090000", "2027-02-01 22:00"),
    ],
)
def test_a_start_is_read_in_its_zone(start, expected, bring, stored):
    bring(calendar(EASTERN, item(start)))
    assert stored()[0].next_at == shanghai(expected)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (item("DTSTART;TZID=Nowhere:20270701T090000"), "'Nowhere' is not known"),
        (item("DUE:20271301", kind="VTODO"), "not a date"),
        (item("DTSTART:20270701", "RRULE:FREQ=SOMETIMES"), "FREQ=SOMETIMES"),
        (item("DTSTART:20270701", "no colon here"), "line 5 is not"),
        (item("DTSTART:20270701T090000", alarm(":-P99999999999D")), "TRIGGER"),
        (item(), "DTSTART is missing"),
        (item(kind="VJOURNAL"), "only events and to-dos"),
        ("BEGIN:VEVENT\nSUMMARY:cut\n", "END:VEVENT is missing"),
    ],
)
def test_a_bad_item_is_named_and_the_rest_are_taken(bad, cause, bring, stored):
    (refusal,) = bring(calendar(bad, item("DTSTART:20270701", summary="good"))).refused
    assert cause in refusal.say("en")
    assert [each.text for each in stored()] == ["good"]


def test_a_line_may_be_folded_in_the_middle_of_a_character(bring, stored):
    whole = calendar(item("DTSTART:20270701", summary="看牙医")).encode()
    middle = whole.index("牙".encode()) + 1
    bring(whole[:middle] + b"\r\n " + whole[middle:])
    assert stored()[0].text == "看牙医"


def test_a_zone_that_changes_every_second_is_refused_not_computed(bring):
    restless = EASTERN.replace("FREQ=YEARLY;INTERVAL=1;BYDAY=1SU;BYMONTH=11", "FREQ=SECONDLY")
    assert bring(calendar(restless, item("DTSTART;TZID=Customized Time Zone:20270701T090000"))).refused


def test_an_alarm_moves_a_whole_series_without_adding_to_it(bring, stored):
    rule = "RRULE:FREQ=WEEKLY;BYDAY=MO,WE;UNTIL=20270111T005959Z"
    bring(calendar(item("DTSTART:20261207T090000", rule, alarm(":-PT15M"))))
    assert series(stored()[0]) == [shanghai("2027-01-06 08:45")]


def test_a_series_that_ends_in_9999_never_ends(bring, stored):
    bring(calendar(item("DTSTART:20270105T090000", "RRULE:FREQ=DAILY;UNTIL=99991231T235959Z", alarm(":PT1H"))))
    assert (stored()[0].next_at, stored()[0].schedule.until) == (shanghai("2027-01-05 10:00"), None)


def test_every_alarm_still_to_come_is_used(bring, stored):
    report = bring(calendar(item("DTSTART:20270104T120000", alarm(":-P1D"), alarm(":-PT1H"), alarm(":PT0S"))))
    assert (series(stored()[0]), report.notes) == ([shanghai("11:00"), shanghai("12:00")], [])


@pytest.mark.parametrize("trigger", [":-P1D", ":-PT3H"])
def test_an_event_whose_alarm_has_passed_comes_at_its_start(trigger, bring, stored):
    bring(calendar(item("DTSTART:20270104T120000", alarm(trigger))))
    assert stored()[0].next_at == shanghai("12:00")


def test_a_todos_alarm_may_count_from_its_due_time(bring, stored):
    bring(calendar(item("DTSTART:20270105T090000", "DUE:20270108T180000", alarm(";RELATED=END:-PT2H"), kind="VTODO")))
    assert stored()[0].next_at == shanghai("2027-01-08 16:00")


def test_cancelled_and_used_up_series_stay_closed(bring, stored):
    cancelled = item("DTSTART:20270701T090000", "STATUS:CANCELLED", summary="off")
    bring(calendar(cancelled, item("DTSTART:20260101T090000", "RRULE:FREQ=DAILY;COUNT=3")))
    assert [(each.status, each.next_at) for each in stored()] == [("cancelled", None), ("ended", None)]


def test_calendars_that_number_their_items_do_not_hide_each_other(bring, stored):
    for summary in ("home", "work"):
        bring(calendar(item("UID:1", "DTSTART:20270701", summary=summary)))
    assert len(stored()) == 2


@pytest.mark.parametrize(
    "timing",
    [
        Timing(every=5400),
        Timing(every=90),
        Timing(every=86_400, time_zone=NEW_YORK),
        Timing(daily="09:00", time_zone=NEW_YORK),
        Timing(daily="09:00", weekdays=[1, 7]),
        Timing(cron="*/20 9-10 * * 1-5"),
        Timing(cron="0 9 */2 1,6 1"),
        Timing(cron="0 9 * * MON#2,5L"),
        Timing(cron="0 9 15,L * *"),
        Timing(rrule="FREQ=MONTHLY;INTERVAL=2;BYDAY=-1FR;BYHOUR=18;COUNT=4"),
    ],
    ids=str,
)
def test_an_exported_rule_gives_the_same_occurrences(timing, runtime, bring, stored):
    reminder = creating.add(runtime.scope(), NewReminder("thing", timing)).reminder
    text = exporting.export(runtime.scope(), "ics").text
    parsed = icalendar.Calendar.from_ical(text)
    (event,) = parsed.events
    expanded = rrulestr(event["RRULE"].to_ical().decode(), dtstart=event.start).xafter(event.start, 120, inc=True)
    assert [each.astimezone(UTC) for each in expanded] == series(reminder, 120)
    assert not parsed.get_missing_tzids()

    other = Runtime(owner="other", clock=runtime.now)
    bring(text, into=other)
    assert series(stored(other)[0], 120) == series(reminder, 120)
    other.close()


@pytest.mark.parametrize(
    "schedule",
    [
        build.lunar(None, 15, time(9), "Asia/Shanghai"),
        build.daily(time(9), "Asia/Shanghai")._replace(workdays=True),
        build.cron("0 9 1 * 1", "Asia/Shanghai"),
    ],
    ids=["lunar", "working days", "either day"],
)
def test_what_no_rrule_can_express_is_listed_and_said(schedule, runtime):
    reminder = creating.add(runtime.scope(), NewReminder("thing", Timing(schedule=schedule))).reminder
    made = exporting.export(runtime.scope(), "ics")
    (event,) = icalendar.Calendar.from_ical(made.text).events
    assert "RRULE" not in event and "COMMENT" in event and len(made.notes) == 1
    assert [event.start, *(start for start, _ in event.rdates)] == series(reminder, 100)


def test_text_cannot_break_out_of_its_property(runtime, engine):
    text = "C:\\New;a,b\\n\nEND:VEVENT\nBEGIN:VEVENT\nSUMMARY:" + "汉" * 60
    engine.add(text, after=60)
    written = exporting.export(runtime.scope(), "ics").text
    (event,) = icalendar.Calendar.from_ical(written).events
    assert event["DESCRIPTION"] == text
    assert max(len(line.encode()) for line in written.split("\r\n")) <= 75


def test_an_exported_calendar_keeps_states_and_is_known_again(runtime, engine, bring, stored):
    engine.add("a day", when="2027-02-01")
    engine.add("a to-do", until_done=True)
    for act in (engine.done, engine.cancel, engine.pause):
        act(engine.add(act.__name__, at=datetime(2027, 3, 1, tzinfo=UTC)).id)
    text = exporting.export(runtime.scope(), "ics").text
    assert bring(text).present == 5

    other = Runtime(owner="other", clock=runtime.now)
    bring(text, into=other)
    kept = [[(each.text, each.status, each.scheduled_at, each.timed) for each in stored(of)] for of in (runtime, other)]
    other.close()
    assert kept[0] == kept[1]


@pytest.mark.parametrize(
    ("summary", "encoding"), [("회의", "euc_kr"), ("치과 예약", "euc_kr"), ("開會", "big5"), ("打卡", "big5")]
)
def test_a_korean_or_big5_calendar_is_refused_by_name(summary, encoding, bring, stored):
    text = f"BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270105T090000\nSUMMARY:{summary}\nEND:VEVENT\nEND:VCALENDAR\n"
    with pytest.raises(MindyouError, match=r"mine\.ics .* EUC-KR, Big5"):
        bring(text.encode(encoding), name="mine.ics")
    bring(text.encode())
    assert [each.text for each in stored()] == [summary]

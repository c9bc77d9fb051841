"""A calendar's series arrive whole: exceptions, moved occurrences, extra dates, alarms and lunar rules."""

import random
import tracemalloc
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events

from mindyou.engine.reminders import creating
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Runtime
from mindyou.model.schedule import Skip
from mindyou.schedule import build, compose, occurrences
from mindyou.transfer import exporting, importing
from tests.support.calendars import alarm, calendar, item, series
from tests.support.clock import shanghai

ZONE = "Asia/Shanghai"
NOW = shanghai("2027-01-04 10:00")
UID = "UID:one-series-of-meetings@example.org"
TUESDAYS = (UID, "DTSTART:20261201T090000", "RRULE:FREQ=WEEKLY;BYDAY=TU")
NEXT_TUESDAY = (UID, "RECURRENCE-ID:20270105T090000")


def shown(reminder, count=3):
    return ", ".join(f"{each.astimezone(ZoneInfo(ZONE)):%m-%d %H:%M}" for each in series(reminder, count))


CASES = {
    "an excluded time": ([item(*TUESDAYS, "EXDATE:20270105T010000Z")], "01-12 09:00, 01-19 09:00, 01-26 09:00"),
    "excluded dates": (
        [item(*TUESDAYS, "EXDATE;VALUE=DATE:20270105,20270119")],
        "01-12 09:00, 01-26 09:00, 02-02 09:00",
    ),
    "an excluding rule": (
        [item(*TUESDAYS, "EXRULE:FREQ=WEEKLY;INTERVAL=2;UNTIL=20270201T000000Z")],
        "01-05 09:00, 01-19 09:00, 02-02 09:00",
    ),
    "a moved occurrence, written first": (
        [item(*NEXT_TUESDAY, "DTSTART:20270106T150000"), item(*TUESDAYS)],
        "01-06 15:00, 01-12 09:00, 01-19 09:00",
    ),
    "a past occurrence moved ahead": (
        [item(*TUESDAYS), item(UID, "RECURRENCE-ID:20261201T090000", "DTSTART:20270107T090000")],
        "01-05 09:00, 01-07 09:00, 01-12 09:00",
    ),
    "a cancelled occurrence": (
        [item(*TUESDAYS), item(*NEXT_TUESDAY, "STATUS:CANCELLED")],
        "01-12 09:00, 01-19 09:00, 01-26 09:00",
    ),
    "this and all later ones moved": (
        [
            item(*TUESDAYS, "EXDATE:20270119T090000"),
            item(UID, "RECURRENCE-ID;RANGE=THISANDFUTURE:20270112T090000", "DTSTART:20270113T150000"),
        ],
        "01-05 09:00, 01-13 15:00, 01-27 15:00",
    ),
    "dates alone": (
        [item("DTSTART:20261212T100000", "RDATE:20270109T100000,20270213T100000")],
        "01-09 10:00, 02-13 10:00",
    ),
    "a period": (
        [item(*TUESDAYS, "RDATE;VALUE=PERIOD:20270107T020000Z/PT1H")],
        "01-05 09:00, 01-07 10:00, 01-12 09:00",
    ),
    "two rules": ([item(*TUESDAYS, "RRULE:FREQ=MONTHLY;BYMONTHDAY=7")], "01-05 09:00, 01-07 09:00, 01-12 09:00"),
    "a start that is not on the rule": (
        [item("DTSTART:20270106T090000", "RRULE:FREQ=WEEKLY;BYDAY=TU")],
        "01-06 09:00, 01-12 09:00, 01-19 09:00",
    ),
    "two alarms": ([item("DTSTART:20270108T150000", alarm(":-P1D"), alarm(":-PT30M"))], "01-07 15:00, 01-08 14:30"),
    "an alarm that repeats": (
        [item("DTSTART:20270108T150000", alarm(":-PT30M", "REPEAT:2", "DURATION:PT10M"))],
        "01-08 14:30, 01-08 14:40, 01-08 14:50",
    ),
    "an alarm at a fixed time": (
        [item("DTSTART:20270108T150000", alarm(";VALUE=DATE-TIME:20270106T120000Z"))],
        "01-06 20:00, 01-08 15:00",
    ),
    "a birthday": (
        [item("DTSTART;VALUE=DATE:19900314", "RRULE:FREQ=YEARLY", alarm(":-P0DT15H0M0S"))],
        "03-13 09:00, 03-14 05:00, 03-13 09:00",
    ),
    "a whole day with an alarm on it": ([item("DTSTART;VALUE=DATE:20270314", alarm(":PT9H"))], "03-14 09:00"),
    "a to-do due two days after each start": (
        [
            item(
                "DTSTART:20270105T090000",
                "DUE:20270107T180000",
                "RRULE:FREQ=MONTHLY",
                "EXDATE:20270205T090000",
                kind="VTODO",
            )
        ],
        "01-07 18:00, 03-07 18:00, 04-07 18:00",
    ),
    "a to-do with only alarms": (
        [item(alarm(":20270106T120000Z"), alarm(":20270107T120000Z"), kind="VTODO")],
        "01-06 20:00, 01-07 20:00",
    ),
    "a lunar year": (
        [item("DTSTART;VALUE=DATE:20260925", "RRULE:RSCALE=CHINESE;FREQ=YEARLY;COUNT=3")],
        "09-15 05:00, 10-03 05:00",
    ),
    "two days of each lunar month": (
        [item("DTSTART:20261209T080000", "RRULE:RSCALE=CHINESE;FREQ=MONTHLY;BYMONTHDAY=1,15")],
        "01-08 08:00, 01-22 08:00, 02-06 08:00",
    ),
    "a month's end that moves back": (
        [item("DTSTART:20270131T080000", "RRULE:RSCALE=GREGORIAN;FREQ=MONTHLY;SKIP=BACKWARD")],
        "01-31 08:00, 02-28 08:00, 03-31 08:00",
    ),
}


@pytest.mark.parametrize(("items", "expected"), CASES.values(), ids=CASES)
def test_a_series_is_one_reminder_with_the_calendars_times(items, expected, bring, stored):
    report = bring(calendar(*items))
    (reminder,) = stored()
    assert (shown(reminder), report.notes, report.refused) == (expected, [], [])
    assert (bring(calendar(*items)).present, stored()) == (1, [reminder])


def test_an_occurrence_with_its_own_words_is_its_own_reminder(bring, stored):
    bring(calendar(item(*TUESDAYS), item(*NEXT_TUESDAY, "DTSTART:20270105T090000", "LOCATION:upstairs")))
    whole, single = stored()
    assert (shown(whole, 1), shown(single), single.text) == ("01-12 09:00", "01-05 09:00", "thing\nupstairs")


def test_an_unreadable_change_is_refused_and_leaves_its_occurrence(bring, stored):
    report = bring(calendar(item(*TUESDAYS), item(*NEXT_TUESDAY, "DTSTART:20271306T150000")))
    assert (len(report.refused), shown(stored()[0], 1)) == (1, "01-05 09:00")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (("DTSTART;VALUE=DATE:20270131", "RRULE:FREQ=MONTHLY"), "Months with no day 31 are skipped"),
        (("DTSTART;VALUE=DATE:20250726", "RRULE:RSCALE=CHINESE;FREQ=YEARLY"), "leap month"),
        (("DTSTART:20270105T090000", "RRULE:RSCALE=HEBREW;FREQ=YEARLY"), "HEBREW"),
        (("DTSTART:20270105T090000", *(alarm(f":-PT{n}M") for n in range(1, 13))), "more than 10 alarms"),
        ((*TUESDAYS, alarm(":20270106T120000Z")), "at a fixed time"),
        ((*NEXT_TUESDAY, "DTSTART:20270106T150000"), "its series is not in this file"),
        ((*TUESDAYS, "EXRULE:FREQ=WEEKLY;INTERVAL=2"), "import the calendar again before then"),
    ],
)
def test_what_cannot_be_kept_is_said(lines, said, bring):
    report = bring(calendar(item(*lines)))
    (comment,) = report.notes + report.refused
    assert said in comment.say("en")


@pytest.mark.parametrize("hour", ["", ";BYHOUR=2;BYMINUTE=0"])
def test_a_zone_that_is_only_defined_gets_a_well_known_name(hour, bring, stored):
    def observance(name, month, old, new):
        rule = f"RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH={month}{hour}"
        return f"BEGIN:{name}\nDTSTART:16010101T020000\n{rule}\nTZOFFSETFROM:{old}\nTZOFFSETTO:{new}\nEND:{name}\n"

    changes = observance("STANDARD", 10, "+0200", "+0100") + observance("DAYLIGHT", 3, "+0100", "+0200")
    bring(calendar(item("DTSTART;TZID=Mine:20270308T090000"), f"BEGIN:VTIMEZONE\nTZID:Mine\n{changes}END:VTIMEZONE\n"))
    assert stored()[0].schedule.zone == "Europe/Berlin"


def expanded(text, until):
    """The starts of a calendar's events by an independent library."""
    events = recurring_ical_events.of(icalendar.Calendar.from_ical(text)).between(NOW, until)
    starts = (each.start for each in events if each.get("STATUS") != "CANCELLED")
    days = (each if isinstance(each, datetime) else datetime.combine(each, time(5), ZoneInfo(ZONE)) for each in starts)
    return sorted({each.astimezone(UTC) for each in days if NOW < each < until})


def random_series(chance, until):
    zone = chance.choice(["Asia/Shanghai", "America/New_York", "Europe/Berlin", None])

    def line(name, moment):
        if zone is None:
            return f"{name};VALUE=DATE:{moment.astimezone(ZoneInfo(ZONE)):%Y%m%d}"
        if name in ("EXDATE", "RDATE") and chance.random() < 0.5:
            return f"{name}:{moment.astimezone(UTC):%Y%m%dT%H%M%S}Z"
        return f"{name};TZID={zone}:{moment.astimezone(ZoneInfo(zone)):%Y%m%dT%H%M%S}"

    def some_time():
        day = NOW.date() + timedelta(chance.randint(-60, 120))
        return datetime.combine(day, time(chance.randint(6, 23), chance.choice([0, 30])), ZoneInfo(zone or ZONE))

    rules = ["DAILY;INTERVAL=3", "WEEKLY", "WEEKLY;INTERVAL=2;BYDAY=MO,SU;WKST=SU", "MONTHLY", "MONTHLY;BYDAY=-1FR,2TU"]
    end = chance.choice(["", ";COUNT=12", ";UNTIL=20270515" + "T120000Z" * bool(zone)])
    lines = [UID, line("DTSTART", some_time()), f"RRULE:FREQ={chance.choice(rules)}{end}"]
    starts = expanded(calendar(item(*lines)), until)
    changed, others = chance.sample(starts, min(len(starts), chance.randint(0, 6))), []
    for start in changed:
        how = chance.choice(["excluded", "moved", "reworded", "cancelled"])
        if how == "excluded":
            lines.append(line("EXDATE", start))
            continue
        parts = [
            UID,
            line("RECURRENCE-ID", start),
            line("DTSTART", some_time()),
            *["STATUS:CANCELLED"] * (how == "cancelled"),
        ]
        others.append(item(*parts, summary="other" if how == "reworded" else "thing"))
    lines += [line("RDATE", some_time()) for _ in range(chance.randint(0, 2))]
    return calendar(item(*lines), *others)


def test_series_expand_as_an_independent_library_expands_them(bring, stored, runtime):
    until = NOW + timedelta(days=150)
    for seed in range(80):
        text = random_series(random.Random(seed), until)
        other = Runtime(owner=f"owner{seed}", clock=runtime.now)
        assert not bring(text, into=other).refused, text
        found = {each for reminder in stored(other) if reminder.next_at for each in series(reminder, 80)}
        other.close()
        assert sorted(each for each in found if NOW < each < until) == expanded(text, until), text


NINE = build.daily(time(9), ZONE)
OWN = {
    "lunar": build.lunar(8, 15, time(9), ZONE),
    "working days": NINE._replace(workdays=True),
    "a count": build.limited(NINE, NOW, count=5),
    "two rules": compose.several([build.weekly(time(7), (1, 2), ZONE), build.weekly(time(9), (6, 7), ZONE)]),
    "weekends left out": compose.excepting(NINE, [Skip(weekdays=(6, 7))]),
    "a range left out": compose.excepting(NINE, [compose.on_dates("2027-01-05", "2027-01-09")]),
    "one moved": compose.moved(NINE, shanghai("2027-01-05 09:00"), shanghai("2027-01-05 15:00")),
    "shifted": compose.shifted(build.cron("0 9 10 * *", ZONE), "after"),
    "a warned date": compose.warned(build.on_day("2027-01-20", ZONE, time(5)), ["3d", "1d@20:00"]),
    "a warned series": compose.warned(build.weekly(time(15), [5], ZONE), ["1d", "30m", 0]),
    "from completion": compose.after_done("7d", NOW, ZONE, time(5)),
}


@pytest.mark.parametrize("form", ["ics", "json"])
@pytest.mark.parametrize("schedule", OWN.values(), ids=OWN)
def test_our_own_export_comes_back_as_the_same_schedule(schedule, form, runtime, bring, stored):
    reminder = creating.add(runtime.scope(), NewReminder("thing", Timing(schedule=schedule))).reminder
    text = exporting.export(runtime.scope(), form).text
    other = Runtime(owner="other", clock=runtime.now)
    bring(text, into=other)
    assert [(each.schedule, each.next_at) for each in stored(other)] == [(schedule, reminder.next_at)]
    other.close()
    if form == "ics" and not reminder.until_done:
        until = NOW + timedelta(days=60)
        events = occurrences.upcoming(schedule._replace(ahead=()), NOW, 99)
        assert expanded(text, until) == [each for each in events if each < until]


def test_an_export_that_another_calendar_has_moved_is_read_as_it_now_stands(runtime, bring, stored):
    creating.add(runtime.scope(), NewReminder("thing", Timing(schedule=OWN["a warned series"])))
    other = Runtime(owner="other", clock=runtime.now)
    bring(exporting.export(runtime.scope(), "ics").text.replace(":20270108T150000", ":20270108T160000"), into=other)
    assert shown(stored(other)[0]) == "01-07 16:00, 01-08 15:30, 01-08 16:00"
    other.close()


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_large_calendar_is_held_in_little_more_than_its_size(encoding, runtime, tmp_path):
    words = "每周例会，讨论项目进度和下周的安排。"
    filler = f"DESCRIPTION:{words}\nATTACH;ENCODING=BASE64;VALUE=BINARY:" + "\n ".join(["A" * 70] * 100)
    items = (item(f"{UID}{n}", "DTSTART:20270105T090000", filler, summary="会议") for n in range(3000))
    (path := tmp_path / "large.ics").write_text(calendar(*items), encoding, newline="\r\n")
    scope = runtime.scope()
    (tmp_path / "small.ics").write_text(calendar(item("DTSTART:20270105", summary=words)), encoding)
    importing.recognise(scope, str(tmp_path / "small.ics"))
    tracemalloc.start()
    try:
        (source,) = importing.recognise(scope, str(path))
        last = source.rows[-1].read().reminder
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (len(source.rows), last.text) == (3000, f"会议\n{words}")
    assert peak < 3 * path.stat().st_size

"""Whatever one value of a file is changed to, the import refuses or takes it, and the engine can work with the rest."""

import copy
import json
import random
from contextlib import closing, suppress

import pytest

from mindyou.engine import faults
from mindyou.engine.reminders import views
from mindyou.engine.runtime import Runtime
from mindyou.model.errors import MindyouError
from mindyou.transfer import exporting
from tests.support.calendars import alarm, calendar, item
from tests.support.firing import fire_all_due

TRIES = 25
ODD_VALUES = [
    *(None, True, -1, 0, 1.5, 2**53 - 1, 2**70, 1e300, "", "x" * 300, "\ud800\0", "{0}%s'\n", [], [[]], {}, {"a": 1}),
    *("0001-01-01T00:00:00Z", "9998-12-31T23:59:59-23:00", "1800-01-01", "²", "every", "rrule", "lunar", "waiting"),
]
ODD_LINES = [
    *("DTSTART:18000101T000000Z", "DUE:89991231", "DTSTART;TZID=:20270105T090000", "DTEND:x", "DURATION:P9999W", ":"),
    *("RRULE:FREQ=SECONDLY", "RRULE:FREQ=DAILY;UNTIL=99991231T235959Z", "RRULE:FREQ=HOURLY;UNTIL=00010101", "END:"),
    *("RRULE:FREQ=SECONDLY;INTERVAL=999999999", "TRIGGER;RELATED=END:P1D", "TRIGGER:20270105", "BEGIN:", 'X;A="'),
]


@pytest.fixture
def database_url():
    return


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.fixture
def survives(bring, clock, tmp_path, stored):
    def survives(text, number):
        with closing(Runtime(home=tmp_path / "store", owner=f"try {number}", clock=clock)) as runtime:
            with suppress(MindyouError):
                report = bring(text, into=runtime)
                assert all(each.say("zh") for each in report.notes + report.refused)
            fire_all_due(runtime, runtime.owner)
            assert all(views.reminder_view(each).id for each in stored(runtime))
            assert all(exporting.export(runtime.scope(), form).text for form in ("json", "ics", "smart-reminder"))
            assert faults.since(runtime.home, clock.now.replace(year=2000)) == []

    return survives


@pytest.mark.parametrize("name", ["pending.json", "reminders.json", "schedule.json", "an export"])
def test_an_odd_value_in_json_breaks_nothing(name, survives, samples, bring, runtime):
    bring(samples)
    own = exporting.export(runtime.scope(), "json").text
    original, chance = json.loads(own if name == "an export" else (samples / name).read_text("utf-8")), random.Random(1)
    for number in range(TRIES):
        document = copy.deepcopy(original)
        for holder, key in chance.sample(list(places(document)), 3):
            holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        survives(json.dumps(document), number)


def test_an_odd_line_in_a_calendar_breaks_nothing(survives, samples):
    original, chance = (samples / "calendar.ics").read_text("utf-8").splitlines(), random.Random(1)
    for number in range(TRIES):
        lines = list(original)
        for line in chance.sample(ODD_LINES, 5):
            lines.insert(chance.randrange(1, len(lines)), line)
        survives("\n".join(lines), number)


SERIES_LINES = [
    *("EXDATE:20270105", "EXDATE;TZID=Asia/Tokyo:20270112T100000,x", "EXDATE:20270105T090000", "RDATE:89991231"),
    *("RDATE;VALUE=PERIOD:20270107T090000/", "RDATE:18000101T000000Z", "EXRULE:FREQ=DAILY", "EXRULE:FREQ=MINUTELY"),
    *(
        "RRULE:RSCALE=CHINESE;FREQ=MONTHLY;BYMONTHDAY=30;SKIP=FORWARD;COUNT=3",
        "RRULE:RSCALE=CHINESE;FREQ=YEARLY;BYMONTH=13",
    ),
    *("RRULE:RSCALE=GREGORIAN;FREQ=YEARLY;SKIP=BACKWARD;BYMONTHDAY=31", "RRULE:FREQ=DAILY;COUNT=1", "RRULE:RSCALE="),
    *(
        "RECURRENCE-ID:20270112",
        "RECURRENCE-ID;RANGE=THISANDFUTURE:20270119T090000",
        "RECURRENCE-ID:x",
        "RECURRENCE-ID:",
    ),
    *("DTSTART;VALUE=DATE:20270131", "DTSTART:20290105T090000Z", "DUE:20270306", "DUE:20270106T100000", "SEQUENCE:-1"),
    *("REPEAT:999999999999", "REPEAT:²", "DURATION:-P9W", "TRIGGER:P3000D", "TRIGGER:-P3660D", "STATUS:CANCELLED"),
    *('X-MINDYOU-SCHEDULE:{"schedule":[]}', "X-MINDYOU-SCHEDULE:[", "END:VEVENT", "BEGIN:VALARM", "END:VCALENDAR"),
]


def test_an_odd_line_in_a_series_breaks_nothing(survives):
    chance = random.Random(1)
    for number in range(2 * TRIES):
        kind = chance.choice(["VEVENT", "VTODO"])
        series = item("UID:a", "DTSTART:20270105T090000", "RRULE:FREQ=WEEKLY", alarm(":-P1D"), kind=kind)
        moved = item("UID:a", "RECURRENCE-ID:20270112T090000", "DTSTART:20270113T150000", alarm(":-P1D"), kind=kind)
        lines = calendar(series, moved).splitlines()
        for line in chance.sample(SERIES_LINES, 3):
            lines.insert(chance.randrange(2, len(lines) - 2), line)
        survives("\n".join(lines), number)


def test_an_odd_value_in_a_combined_schedule_breaks_nothing(survives, engine, runtime):
    engine.add("a", when="7am on weekdays and 9am on weekends", exceptions=["Jan 7", "11pm to 8am"], ahead="1d")
    engine.add("b", when="每月10号，遇节假日顺延")
    engine.add("c", after_done="7d", exceptions="weekends")
    engine.skip(1, to="Jan 30")
    original, chance = json.loads(exporting.export(runtime.scope(), "json").text), random.Random(1)
    for number in range(2 * TRIES):
        document = copy.deepcopy(original)
        holder, key = chance.choice(list(places([each["schedule"] for each in document["reminders"]]))[1:])
        holder[key] = copy.deepcopy(chance.choice([*ODD_VALUES, "several", "after_done", "at", 31, "2027-01-09"]))
        survives(json.dumps(document), number)

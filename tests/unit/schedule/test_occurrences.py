import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from mindyou.model.errors import MindyouError
from mindyou.schedule import build
from mindyou.schedule.occurrences import catch_up, first, next_after, upcoming

SHANGHAI, NEW_YORK = "Asia/Shanghai", "America/New_York"
instant = datetime.fromisoformat


def china(text):
    return instant(text).replace(tzinfo=ZoneInfo(SHANGHAI))


def days(schedule, after, count):
    return [str(found.astimezone(ZoneInfo(schedule.zone)).date()) for found in upcoming(schedule, after, count)]


NOW = china("2027-01-04 10:00")
BEFORE_NATIONAL_DAY = china("2026-09-30 10:00")
DAILY_AT_NINE = {
    "every": build.every(86400, NOW, SHANGHAI, china("2026-01-01 09:00")),
    "daily": build.daily(time(9), SHANGHAI),
    "weekly": build.weekly(time(9), range(1, 8), SHANGHAI),
    "cron": build.cron("0 9 * * *", SHANGHAI),
    "rrule": build.rrule("DTSTART:20260101T090000\nRRULE:FREQ=DAILY", NOW, SHANGHAI),
}
each_kind = pytest.mark.parametrize("schedule", DAILY_AT_NINE.values(), ids=DAILY_AT_NINE)


@pytest.mark.parametrize(
    ("clock", "on_gap", "after", "expected"),
    [
        ("01:30", "skip", "2027-11-07T00:00Z", ["2027-11-07T05:30Z", "2027-11-08T06:30Z"]),
        ("01:30", "skip", "2027-11-07T06:10Z", ["2027-11-08T06:30Z"]),
        ("02:30", "skip", "2027-03-14T00:00Z", ["2027-03-15T06:30Z"]),
        ("02:30", "shift", "2027-03-14T00:00Z", ["2027-03-14T07:00Z", "2027-03-15T06:30Z"]),
        ("00:00", "skip", "2027-03-14T00:00Z", ["2027-03-14T05:00Z", "2027-03-15T04:00Z"]),
    ],
)
def test_gaps_skip_or_shift_and_overlaps_fire_once(clock, on_gap, after, expected):
    schedule = build.daily(build.read_clock(clock), NEW_YORK)._replace(on_gap=on_gap)
    assert upcoming(schedule, instant(after), len(expected)) == list(map(instant, expected))


def test_a_schedule_that_always_lands_in_a_gap_is_refused():
    with pytest.raises(MindyouError) as refusal:
        first(build.cron("30 2 8-14 3 */7", NEW_YORK), NOW)
    assert refusal.value.code == "time_out_of_range"


@each_kind
def test_working_days_follow_holidays_and_make_up_days(schedule):
    schedule = schedule._replace(workdays=True)
    assert days(schedule, BEFORE_NATIONAL_DAY, 4) == ["2026-10-08", "2026-10-09", "2026-10-10", "2026-10-12"]
    caught = catch_up(schedule, china("2026-09-30 09:00"), china("2026-10-11 12:00"))
    assert caught == (china("2026-10-10 09:00"), 3, china("2026-10-12 09:00"))


@each_kind
def test_start_and_until_are_both_included(schedule):
    start, until = china("2027-02-01 09:00"), china("2027-02-03 09:00")
    schedule = schedule._replace(start=start, until=until)
    assert days(schedule, NOW, 9) == ["2027-02-01", "2027-02-02", "2027-02-03"]
    assert catch_up(schedule, start, china("2028-01-01 00:00")) == (until, 2, None)


@each_kind
def test_an_all_day_schedule_begins_today_and_counts_today(schedule):
    assert first(schedule, NOW) == china("2027-01-05 09:00")
    all_day = schedule._replace(all_day=True)
    assert first(all_day, NOW) == china("2027-01-04 09:00")
    assert build.limited(all_day, NOW, count=2).until == china("2027-01-05 09:00")


@each_kind
def test_the_end_of_the_calendar_ends_a_schedule(schedule):
    assert days(schedule, instant("9999-12-30T00:00Z"), 5) == ["9999-12-30", "9999-12-31"]
    assert next_after(schedule, instant("9999-12-31T23:00Z")) is None


def test_an_all_day_schedule_keeps_a_day_whose_first_hour_is_missing():
    schedule = build.daily(time(0), "America/Santiago")._replace(all_day=True)
    assert days(schedule, instant("2024-09-07T12:00Z"), 2) == ["2024-09-08", "2024-09-09"]


def test_lunar_dates_repeat_by_the_lunar_calendar():
    assert days(build.lunar(8, 15, time(9), SHANGHAI), NOW, 2) == ["2027-09-15", "2028-10-03"]
    assert days(build.lunar(12, -1, time(9), SHANGHAI), NOW, 2) == ["2027-02-05", "2028-01-25"]


def test_a_leap_month_counts_for_every_month_but_not_for_its_number():
    summer = china("2025-06-01 00:00")
    assert days(build.lunar(None, 1, time(9), SHANGHAI), summer, 3) == ["2025-06-25", "2025-07-25", "2025-08-23"]
    assert days(build.lunar(6, 1, time(9), SHANGHAI), summer, 2) == ["2025-06-25", "2026-07-14"]


@pytest.mark.parametrize("schedule", [build.every(3600, NOW, SHANGHAI), build.cron("0 * * * *", SHANGHAI)])
def test_downtime_delivers_the_latest_and_counts_the_rest(schedule):
    caught = catch_up(schedule, first(schedule, NOW), china("2027-01-04 15:30"))
    assert caught == (china("2027-01-04 15:00"), 4, china("2027-01-04 16:00"))


def test_a_one_shot_is_delivered_however_late():
    schedule = build.after(60, NOW, SHANGHAI)
    assert catch_up(schedule, schedule.start, china("2030-01-01 00:00")) == (schedule.start, 0, None)


def test_the_stored_occurrence_is_binding_even_when_the_schedule_no_longer_has_it():
    due = china("2027-01-05 10:00")
    assert catch_up(DAILY_AT_NINE["daily"], due, due) == (due, 0, china("2027-01-06 09:00"))


def test_years_of_downtime_on_a_minutely_cron_are_counted_exactly():
    due, now = instant("2015-01-01T00:00Z"), instant("2025-01-01T00:00:30Z")
    caught = catch_up(build.cron("* * * * *", NEW_YORK), due, now)
    silent_in_repeated_hours = 10 * 60
    assert caught.missed == (now - due) // timedelta(minutes=1) - silent_in_repeated_hours
    assert (caught.occurrence, caught.occurrence.tzinfo) == (instant("2025-01-01T00:00Z"), UTC)


def test_upcoming_reaches_past_the_limit_of_one_search():
    leap_days = upcoming(build.cron("0 9 29 2 *", "UTC"), NOW, 30)
    assert leap_days[-1].date() == date(2148, 2, 29)


def test_simple_schedules_import_no_calendar_library():
    program = """
import datetime, sys
from mindyou.schedule import build, cautions, describe, occurrences
now = datetime.datetime.now(datetime.UTC)
for schedule in build.after(60, now, "Asia/Shanghai"), build.daily("09:00:00", "Asia/Shanghai"):
    occurrences.first(schedule, now), cautions.cautions(schedule, now), describe.describe(schedule, "zh")
print(sorted({"cronsim", "dateutil", "holidays", "lunar_python"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"

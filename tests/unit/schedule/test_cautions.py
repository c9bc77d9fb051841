from datetime import UTC, date, datetime, time

import pytest

from mindyou.schedule import build
from mindyou.schedule.cautions import cautions
from mindyou.schedule.workdays import has_workday_table

SHANGHAI, NEW_YORK = "Asia/Shanghai", "America/New_York"
NOW = datetime(2027, 1, 4, 2, tzinfo=UTC)
IN_GAP = build.daily(time(2, 30), NEW_YORK)


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        (IN_GAP, ["skipped"]),
        (IN_GAP._replace(on_gap="shift"), ["shifted"]),
        (IN_GAP._replace(start=datetime(2027, 4, 1, tzinfo=UTC)), []),
        (build.limited(IN_GAP, NOW, until=date(2027, 3, 13)), []),
        (build.daily(time(1, 30), NEW_YORK), ["overlap"]),
        (build.daily(time(3), NEW_YORK), []),
        (build.weekly(time(2, 30), [1], NEW_YORK), []),
        (build.cron("*/15 * * * *", NEW_YORK), ["skipped", "overlap"]),
        (build.cron("*/15 * * * *", SHANGHAI), []),
        (build.at_local("2027-11-07", time(1, 30), NEW_YORK), ["overlap"]),
        (build.at_local("2027-03-14", time(2, 30), NEW_YORK, "shift"), ["shifted"]),
        (build.at_local("2027-03-14", time(3), NEW_YORK), []),
        (build.every(86400, NOW, NEW_YORK), ["drift"]),
        (build.every(3600, NOW, NEW_YORK), []),
        (build.cron("0 9 15,31 * *", SHANGHAI), ["short_months"]),
        (build.cron("0 9 31 1,3 *", SHANGHAI), []),
        (build.cron("0 9 */2 * *", SHANGHAI), []),
        (build.cron("0 9 29 2 *", SHANGHAI), ["leap_day"]),
        (build.rrule("DTSTART:20270130T090000\nFREQ=MONTHLY", NOW, SHANGHAI), ["short_months"]),
        (build.rrule("DTSTART:20270130T090000\nFREQ=MONTHLY;INTERVAL=2", NOW, SHANGHAI), []),
        (build.rrule("FREQ=MONTHLY;BYMONTHDAY=-1", NOW, SHANGHAI), []),
        (build.lunar(12, 30, time(9), SHANGHAI), ["lunar_30"]),
        (build.lunar(12, -1, time(9), SHANGHAI), []),
    ],
)
def test_surprises_are_named_in_both_languages(schedule, expected):
    found = cautions(schedule, NOW)
    assert [caution.key.removeprefix("schedule.caution_") for caution in found] == expected
    assert all(caution.say("zh") != caution.say("en") for caution in found)


def test_a_gap_caution_gives_the_date_and_both_clock_times():
    assert "2027-03-14 the clocks in America/New_York jump from 02:00 to 03:00" in cautions(IN_GAP, NOW)[0].say("en")


def test_a_year_without_a_holiday_table_is_named_once_it_is_near():
    year = next(year for year in range(2026, 2100) if not has_workday_table(year))
    schedule = build.daily(time(9), SHANGHAI)._replace(workdays=True)
    june, december = datetime(year - 1, 6, 1, tzinfo=UTC), datetime(year - 1, 12, 1, tzinfo=UTC)
    assert cautions(schedule, june) == []
    assert cautions(build.limited(schedule, december, count=3), december) == []
    for now in (december, june.replace(year=year)):
        (caution,) = cautions(schedule, now)
        assert f"{year} are not known" in caution.say("en")
        assert f"{year} 年" in caution.say("zh")

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindyou.model.errors import MindyouError
from mindyou.schedule import build
from mindyou.schedule.occurrences import first, upcoming

SHANGHAI, NEW_YORK = "Asia/Shanghai", "America/New_York"
NOW = datetime(2027, 1, 4, 10, 0, tzinfo=ZoneInfo(SHANGHAI))
NINE = time(9)
instant = datetime.fromisoformat

BUILDERS = {
    "after": lambda value: build.after(value, NOW, SHANGHAI),
    "at": lambda value: build.at(value, SHANGHAI),
    "at_strict": lambda value: build.at(value, SHANGHAI, fraction_digits=3),
    "date": lambda value: build.at_local(value, "02:30:00", NEW_YORK),
    "on_gap": lambda value: build.at_local("2027-06-01", NINE, NEW_YORK, value),
    "on_day": lambda value: build.on_day(value, SHANGHAI, time(5)),
    "every": lambda value: build.every(value, NOW, SHANGHAI),
    "start": lambda value: build.every(60, NOW, SHANGHAI, value),
    "clock": lambda value: build.daily(value, SHANGHAI),
    "loose_clock": lambda value: build.daily(build.read_clock(value), SHANGHAI),
    "zone": lambda value: build.daily(NINE, value),
    "weekdays": lambda value: build.weekly(NINE, value, SHANGHAI),
    "cron": lambda value: build.strict_cron(value, SHANGHAI),
    "rrule": lambda value: build.rrule(value, NOW, SHANGHAI),
    "lunar_month": lambda value: build.lunar(value, 1, NINE, SHANGHAI),
    "lunar_day": lambda value: build.lunar(1, value, NINE, SHANGHAI),
    "count": lambda value: build.limited(build.daily(NINE, SHANGHAI), NOW, count=value),
    "until": lambda value: build.limited(build.daily(NINE, SHANGHAI), NOW, until=value),
}
REFUSED = {
    "invalid_rule": {
        "after": [0, -1, 1.5, True, "60", None, float("nan"), float("inf"), 2**53, 10**5000],
        "every": [60.5, True, "60", float("nan"), 2**53],
        "at": [
            *("2027-06-01T09:00:00", "2027-06-01T09:00Z", "2027-06-01t09:00:00z", "2027-06-01T24:00:00Z"),
            *("2027-06-01T09:00:60Z", "2027-06-01T09:00:00-00:00", "2027-06-01T09:00:00+24:00", "2027-02-29T09:00:00Z"),
            *("0000-06-01T09:00:00Z", "2027-06-01T09:00:00Z\n", "２０２７-06-01T09:00:00Z", datetime(2027, 6, 1), 1),
        ],
        "at_strict": ["2027-06-01T09:00:00.1234Z"],
        "date": ["2027-03-14", "20270601", "2027-13-01", NOW],
        "on_gap": ["later", None],
        "clock": ["09:00", "9:00:00", "24:00:00", "09:00:00.1234", time(9, tzinfo=UTC), 9],
        "loose_clock": ["24:00", "9", "9:5", "9:60", ""],
        "weekdays": [[], [0], [8], [1, 1], [1, 1.0], [True], ["1"], [[1]], "1", 1],
        "cron": [
            *("* * * *", "* * * * * *", "@hourly", "* * * * MON", "* * L * *", "* * * * 1#1", "5/2 * * * *"),
            *("9-1 * * * *", "*/0 * * * *", "1,,2 * * * *", "* * * * * ", "* * 0 * *", "٥ * * * *", "* * ? * *"),
        ],
        "lunar_month": [0, 13, 1.5, True],
        "lunar_day": [0, 31, -2, None],
        "count": [0, 10_001, 1.5, True],
        "until": ["tomorrow", datetime(2027, 6, 1)],
    },
    "frequency_too_high": {"every": [59, 0, -60]},
    "invalid_time_zone": {"zone": ["CST", "+08:00", None]},
    "time_out_of_range": {
        "after": [2**53 - 1],
        "every": [2**53 - 1],
        "at": ["9999-12-31T23:00:00-02:00", "0001-01-01T00:00:00+01:00"],
        "cron": ["0 0 31 4,6 *"],
    },
    "not_future": {
        "at": ["2027-01-04T02:00:00Z", "0001-01-01T00:00:00Z"],
        "on_day": [date(2027, 1, 3)],
        "until": [date(2027, 1, 4), "2020-01-01T00:00:00Z"],
    },
}


@pytest.mark.parametrize(("code", "builder"), [(code, builder) for code in REFUSED for builder in REFUSED[code]])
def test_bad_values_are_refused_in_both_languages(code, builder):
    for value in REFUSED[code][builder]:
        with pytest.raises(MindyouError) as refusal:
            first(BUILDERS[builder](value), NOW)
        assert (refusal.value.code, refusal.value.field) == (code, None)
        assert refusal.value.explain("zh") != refusal.value.explain("en")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@given(JSON)
def test_any_json_value_gives_a_future_occurrence_or_a_short_refusal(value):
    for builder in BUILDERS.values():
        try:
            assert first(builder(value), NOW) > NOW
        except MindyouError as refusal:
            assert len(str(refusal).encode()) < 2000


@pytest.mark.parametrize(
    ("builder", "value", "expected"),
    [
        ("after", 180, "2027-01-04T02:03:00Z"),
        ("after", 1.0, "2027-01-04T02:00:01Z"),
        ("every", 60, "2027-01-04T02:01:00Z"),
        ("start", instant("2026-01-01T00:00:30Z"), "2027-01-04T02:00:30Z"),
        ("at", "2027-06-01T09:00:00.123987654+08:00", "2027-06-01T01:00:00.123Z"),
        ("at", NOW + timedelta(seconds=1, microseconds=999), "2027-01-04T02:00:01Z"),
        ("at", "9999-12-31T23:59:59.999Z", "9999-12-31T23:59:59.999Z"),
        ("clock", "19:00:00.5", "2027-01-04T11:00:00.500Z"),
        ("loose_clock", " 9:05 ", "2027-01-05T01:05:00Z"),
        ("weekdays", [7, 3.0], "2027-01-06T01:00:00Z"),
        ("cron", "0 9 * * 1", "2027-01-11T01:00:00Z"),
        ("cron", "00\t09  5-5/9 * */999", "2027-09-05T01:00:00Z"),
        ("cron", "0 9 30 2 1", "2027-02-01T01:00:00Z"),
        ("cron", "0 9 29 2 */7", "2032-02-29T01:00:00Z"),
        ("on_day", date(2027, 1, 4), "2027-01-03T21:00:00Z"),
    ],
)
def test_first_occurrence_is_in_utc_and_whole_milliseconds(builder, value, expected):
    found = first(BUILDERS[builder](value), NOW)
    assert (found, found.tzinfo) == (instant(expected), UTC)


def test_a_past_time_is_refused_with_the_current_time_and_zone():
    with pytest.raises(MindyouError, match=r"2024-01-04 10:03 .* now 2027-01-04 10:00, Asia/Shanghai"):
        first(build.at("2024-01-04T10:03:00+08:00", SHANGHAI), NOW)


def test_a_delay_is_elapsed_time_across_a_clock_change():
    now = datetime(2027, 3, 14, 1, 30, tzinfo=ZoneInfo(NEW_YORK))
    assert build.after(7200, now, NEW_YORK).start == instant("2027-03-14T04:30:00-04:00")


def test_a_one_shot_in_a_gap_can_be_shifted_and_one_in_an_overlap_is_its_first_instant():
    assert build.at_local("2027-03-14", "02:30:00", NEW_YORK, "shift").start == instant("2027-03-14T03:00:00-04:00")
    assert build.at_local("2027-11-07", time(1, 30, fold=1), NEW_YORK).start == instant("2027-11-07T05:30:00Z")


def test_cron_keeps_its_spelling_and_the_zone_gets_its_current_name():
    schedule = build.cron("00 9,17 * * 5-7", "us/eastern")
    assert (schedule.expression, schedule.zone) == ("00 9,17 * * 5-7", NEW_YORK)


def test_a_count_becomes_an_end():
    schedule = build.limited(build.daily(NINE, SHANGHAI), NOW, count=3)
    assert (schedule.count, schedule.until) == (3, instant("2027-01-07T09:00:00+08:00"))
    assert len(upcoming(schedule, NOW, 9)) == 3
    assert len(upcoming(build.limited(schedule, NOW, count=5), NOW, 9)) == 5


def test_of_a_count_and_an_end_the_earlier_wins():
    daily = build.daily(NINE, SHANGHAI)
    assert len(upcoming(build.limited(daily, NOW, count=3, until=date(2027, 2, 1)), NOW, 9)) == 3
    cut_short = build.limited(daily, NOW, count=3, until=date(2027, 1, 6))
    assert (len(upcoming(cut_short, NOW, 9)), cut_short.count) == (2, None)


def test_a_one_shot_takes_no_limit():
    with pytest.raises(MindyouError, match="occurs once"):
        build.limited(build.after(60, NOW, SHANGHAI), NOW, count=2)

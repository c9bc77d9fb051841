from datetime import date, timedelta

import pytest
from lunar_python import Solar

from mindyou.model.errors import MindyouError
from mindyou.schedule.lunar import from_lunar, solar_term, to_lunar
from mindyou.schedule.workdays import has_workday_table, is_workday


@pytest.mark.parametrize(
    ("day", "works"),
    [
        ("2026-09-30", True),
        ("2026-10-01", False),
        ("2026-10-07", False),
        ("2026-10-10", True),
        ("2026-10-11", False),
        ("2011-12-31", True),
        ("2090-10-02", True),
        ("2090-10-07", False),
    ],
)
def test_working_days_are_official_or_else_monday_to_friday(day, works):
    assert is_workday(date.fromisoformat(day)) is works


def test_only_published_years_have_a_table():
    assert (has_workday_table(2026), has_workday_table(2090)) == (True, False)


@pytest.mark.parametrize(
    ("lunar", "solar"),
    [
        ((2027, 1, 1), date(2027, 2, 6)),
        ((2026, 12, -1), date(2027, 2, 5)),
        ((2025, 6, 1, True), date(2025, 7, 25)),
        ((2026, 12, 30), None),
        ((2027, 6, 1, True), None),
        ((2027, 13, 1), None),
        ((2027, 1, 0), None),
        ((10_000, 1, 1), None),
    ],
)
def test_a_lunar_date_has_one_solar_date_or_none(lunar, solar):
    assert from_lunar(*lunar) == solar


def test_conversion_goes_both_ways_and_agrees_with_the_library():
    for day in (date(2032, 1, 1) + timedelta(days=n) for n in range(0, 1100, 13)):
        lunar, theirs = to_lunar(day), Solar.fromYmd(day.year, day.month, day.day).getLunar()
        assert lunar == (theirs.getYear(), abs(theirs.getMonth()), theirs.getDay(), theirs.getMonth() < 0)
        assert from_lunar(*lunar) == day


@pytest.mark.parametrize(
    ("name", "day"), [("小寒", "2024-01-06"), ("清明", "2024-04-04"), ("清明", "2026-04-05"), ("冬至", "2021-12-21")]
)
def test_solar_terms_fall_in_the_year_asked_for(name, day):
    assert str(solar_term(int(day[:4]), name)) == day


def test_a_festival_is_not_a_solar_term():
    with pytest.raises(MindyouError, match="solar terms"):
        solar_term(2027, "中秋")

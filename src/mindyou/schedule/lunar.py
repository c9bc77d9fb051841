"""The Chinese lunar calendar and the 24 solar terms."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from mindyou.model.errors import MindyouError
from mindyou.schedule.almanac import remembered
from mindyou.schedule.arguments import out_of_range
from mindyou.schedule.shown import shown

SOLAR_TERMS = (
    *("小寒", "大寒", "立春", "雨水", "惊蛰", "春分", "清明", "谷雨", "立夏", "小满", "芒种", "夏至"),
    *("小暑", "大暑", "立秋", "处暑", "白露", "秋分", "寒露", "霜降", "立冬", "小雪", "大雪", "冬至"),
)
_YEARS = range(1, 9999)
_JULIAN_DAY_OF_ORDINAL_ZERO = 1_721_425


class LunarDate(NamedTuple):
    year: int
    month: int
    day: int
    leap: bool


class _Month(NamedTuple):
    number: int
    leap: bool
    first: date
    length: int

    def day(self, day: int) -> date | None:
        day = self.length if day == -1 else day
        return self.first + timedelta(days=day - 1) if 1 <= day <= self.length else None


def from_lunar(year: int, month: int, day: int, leap: bool = False) -> date | None:
    """None if that year has no such day. Day -1 is the month's last."""
    return next((found.day(day) for found in _months(year) if (found.number, found.leap) == (month, leap)), None)


def to_lunar(day: date) -> LunarDate:
    for year in (day.year, day.year - 1):
        for month in _months(year):
            if 0 <= (days_in := (day - month.first).days) < month.length:
                return LunarDate(year, month.number, days_in + 1, month.leap)
    raise out_of_range()


def solar_term(year: int, name: str) -> date:
    """The day, in China, of a solar term such as 清明 in a Gregorian year."""
    if name not in SOLAR_TERMS:
        raise MindyouError("invalid_rule", "schedule.bad_solar_term", value=shown(name))
    if year not in _YEARS:
        raise out_of_range()
    return date.fromordinal(_term_days(year)[SOLAR_TERMS.index(name)])


def lunar_days(month: int | None, day: int, first: date, last: date) -> Iterator[date]:
    """Every such day from `first` to `last`. Only "every month" includes leap months."""
    for year in range(first.year - 1, last.year + 1):
        for candidate in _months(year):
            if month is None or (candidate.number == month and not candidate.leap):
                found = candidate.day(day)
                if found and first <= found <= last:
                    yield found


@lru_cache(maxsize=256)
def _months(year: int) -> tuple[_Month, ...]:
    if year not in _YEARS:
        return ()
    facts = _month_facts(year)
    return tuple(
        _Month(abs(number), number < 0, date.fromordinal(first), length)
        for number, first, length in zip(facts[::3], facts[1::3], facts[2::3], strict=True)
    )


@remembered
def _month_facts(year: int) -> list[int]:
    """For each month in turn: its number, negative for a leap month; its first day's ordinal; its length."""
    from lunar_python import LunarYear

    months = LunarYear.fromYear(year).getMonthsInYear()
    return [
        fact for each in months for fact in (each.getMonth(), _ordinal(each.getFirstJulianDay()), each.getDayCount())
    ]


@remembered
def _term_days(year: int) -> list[int]:
    from lunar_python import LunarYear

    # The library's list opens with the last two terms of the year before.
    return list(map(_ordinal, LunarYear.fromYear(year).getJieQiJulianDays()[2:]))


def _ordinal(julian_day: float) -> int:
    """Julian days begin at noon."""
    return int(julian_day + 0.5) - _JULIAN_DAY_OF_ORDINAL_ZERO

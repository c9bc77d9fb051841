"""China's official working days: public holidays are out, and the weekend days that make up for them are in."""

from datetime import date
from functools import cache


def is_workday(day: date) -> bool:
    """Monday to Friday in a year whose arrangements are not published yet."""
    if has_workday_table(day.year):
        return day.toordinal() in _workdays(day.year)
    return day.isoweekday() <= 5


def has_workday_table(year: int) -> bool:
    return year in _published_years()


@cache
def _published_years() -> frozenset[int]:
    from holidays.countries.china import ChinaStaticHolidays

    return frozenset(ChinaStaticHolidays.special_public_holidays)


@cache
def _workdays(year: int) -> frozenset[int]:
    from holidays import country_holidays

    # The arrangements for New Year's Day can reach back into December.
    table = country_holidays("CN", years=[known for known in (year, year + 1) if has_workday_table(known)])
    ordinals = range(date(year, 1, 1).toordinal(), date(year + 1, 1, 1).toordinal())
    return frozenset(ordinal for ordinal in ordinals if table.is_working_day(date.fromordinal(ordinal)))

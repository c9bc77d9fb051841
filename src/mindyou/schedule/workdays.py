"""China's official working days: public holidays are out, and the weekend days that make up for them are in."""

from datetime import date

from mindyou.schedule.almanac import remembered


def is_workday(day: date) -> bool:
    """Monday to Friday in a year whose arrangements are not published yet."""
    return _is_weekday(day) != (day.toordinal() in _exceptions(day.year))


def is_holiday(day: date) -> bool:
    """Whether the day is in a public holiday. In a year that is not published yet, only the days that the law fixes."""
    return day.toordinal() in _holidays(day.year)


def has_workday_table(year: int) -> bool:
    """Every published year has a holiday on some weekday."""
    return bool(_exceptions(year))


def _is_weekday(day: date) -> bool:
    return day.isoweekday() <= 5


@remembered
def _exceptions(year: int) -> list[int]:
    """The ordinals of the weekdays that are off, and of the weekend days that are worked."""
    from holidays import country_holidays
    from holidays.countries.china import ChinaStaticHolidays

    published = ChinaStaticHolidays.special_public_holidays
    if year not in published:
        return []
    # The arrangements for New Year's Day can reach back into December.
    table = country_holidays("CN", years=[known for known in (year, year + 1) if known in published])
    days = map(date.fromordinal, range(date(year, 1, 1).toordinal(), date(year + 1, 1, 1).toordinal()))
    return [day.toordinal() for day in days if table.is_working_day(day) != _is_weekday(day)]


@remembered
def _holidays(year: int) -> list[int]:
    """The ordinals of the public holidays, and of the weekend days that join them."""
    from holidays import country_holidays

    first, last = date(year, 1, 1).toordinal(), date(year, 12, 31).toordinal()
    table = country_holidays("CN", years=range(max(year - 1, 1), min(year + 1, date.max.year) + 1))
    found = set()
    for holiday in list(table):
        for step in (-1, 1):
            ordinal = holiday.toordinal()
            while not table.is_working_day(date.fromordinal(ordinal)):
                found.add(ordinal)
                ordinal += step
    return sorted(ordinal for ordinal in found if first <= ordinal <= last)

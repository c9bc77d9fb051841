"""Which days the words can mean. Here each of `months`, `days`, `weekdays` and `nth` holds one value at most."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from mindyou.language.times import festivals
from mindyou.language.times.parts import NOTHING, Parts, Span, merge
from mindyou.schedule.workdays import is_workday

DAY_FIELDS = (
    *("year", "months", "days", "weekdays", "nth", "week_of_month", "working", "festival", "lunar", "weekend"),
    *("years_ahead", "months_ahead", "weeks_ahead", "days_ahead"),
)
# 29 February can be eight years away.
_YEARS_SEARCHED = 9
_MOST_WORKDAYS = 1000
# For a date this near, a weekday that does not fit is a slip, not a way to name the year after.
_NEAR = timedelta(90)


def day_fields(parts: Parts) -> set[str]:
    return {name for name in DAY_FIELDS if getattr(parts, name) is not getattr(NOTHING, name)}


def month_start(day: date, months_ahead: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_ahead, 12)
    return date(year, month + 1, 1)


def month_end(day: date) -> date:
    return month_start(day, 1) - timedelta(1)


def week_start(day: date, weeks_ahead: int = 0) -> date:
    return day + timedelta(7 * weeks_ahead - day.weekday())


def moved(day: date, span: Span, *, official: bool) -> date:
    """The day that far on, leaving seconds aside. A month after 31 January is the end of February."""
    if span.months:
        last = month_end(month_start(day, span.months))
        day = last.replace(day=min(day.day, last.day))
    day += timedelta(span.days)
    if abs(span.workdays) > _MOST_WORKDAYS:
        raise OverflowError
    for _ in range(abs(span.workdays)):
        day += (stride := timedelta(1 if span.workdays > 0 else -1))
        while not _is_working(day, official):
            day += stride
    return day


def with_festival_rule(parts: Parts) -> Parts | None:
    rule = festivals.as_rule(parts.festival) if parts.festival else None
    return merge(parts._replace(festival=None), rule) if rule else parts


def candidates(parts: Parts, today: date) -> list[date]:
    """In order: the first that is still ahead is meant, or else the last. Empty if the words cannot all be true."""
    days = list(_unchecked(parts, today))
    if parts.nearest == "last":
        days = [day for day in days if day < today][-1:]
    elif later := year_after(parts, today):
        days = [later]
    return [_hopped(day, *parts.hop) if parts.hop else day for day in days if _agrees(day, parts, today)]


def year_after(parts: Parts, today: date) -> date | None:
    """The day meant by "Fri, Jul 18" when the next 18 July is far off, and only the one after it is a Friday."""
    if day_fields(parts) != {"weekdays", "months", "days"}:
        return None
    upcoming = max(_in_months(parts, today), default=today)
    if upcoming - today <= _NEAR:
        return None
    later = _in_month(parts, month_start(upcoming, 12))
    return later if later and later.isoweekday() in parts.weekdays else None


def _hopped(day: date, weekday: int, count: int) -> date:
    if count > 0:
        return day + timedelta((weekday - day.isoweekday() - 1) % 7 + 1 + 7 * (count - 1))
    return day - timedelta((day.isoweekday() - weekday - 1) % 7 + 1 - 7 * (count + 1))


def _unchecked(parts: Parts, today: date) -> Iterable[date]:
    if parts.days_ahead is not None:
        return [today + timedelta(parts.days_ahead)]
    if parts.festival:
        return _through(today, (festivals.movable(parts.festival, year) for year in _years(parts, today)))
    if parts.lunar:
        return _lunar(parts, today)
    if parts.weeks_ahead is not None or parts.weekend:
        return _in_week(parts, today)
    if day_fields(parts) - {"weekdays", "working"}:
        return _in_months(parts, today)
    if parts.working:
        return [moved(today, Span(workdays=1), official=parts.working == "official")]
    first = {"last": -7, "coming": 1}.get(parts.nearest or "", 0)
    return [today + timedelta(ahead) for ahead in range(first, 8)]


def _agrees(day: date, parts: Parts, today: date) -> bool:
    if parts.weekdays and day.isoweekday() not in parts.weekdays:
        return False
    if parts.weeks_ahead is not None and week_start(day) != week_start(today, parts.weeks_ahead):
        return False
    if parts.lunar:
        return True
    if (
        parts.months_ahead is not None
        and not parts.week_of_month
        and month_start(day) != month_start(today, parts.months_ahead)
    ):
        return False
    if parts.years_ahead is not None and day.year != today.year + parts.years_ahead:
        return False
    right_day = not parts.days or parts.days[0] in (day.day, day.day - month_end(day).day - 1)
    return right_day and parts.months in ((), (day.month,)) and parts.year in (None, day.year)


def _through(goal: date, days: Iterable[date | None]) -> Iterator[date]:
    """Up to the first that reaches the goal, so that a wrong weekday cannot push a date into another year."""
    for day in days:
        if day:
            yield day
            if day >= goal:
                return


def _years(parts: Parts, today: date) -> range:
    if parts.year is not None or parts.years_ahead is not None:
        year = today.year + (parts.years_ahead or 0) if parts.year is None else parts.year
        return range(year, year + 1)
    return range(today.year - (parts.nearest == "last"), today.year + _YEARS_SEARCHED)


def _in_week(parts: Parts, today: date) -> list[date]:
    monday = week_start(today, parts.weeks_ahead or 0)
    week = [monday + timedelta(ahead) for ahead in range(7)]
    if parts.weekdays or parts.days:
        return week
    if parts.weekend:
        return week[5:] if monday <= today else week[5:6]
    return week[:1] if parts.weeks_ahead else []


def _in_months(parts: Parts, today: date) -> Iterable[date]:
    names_a_day = bool(parts.days or parts.nth or parts.week_of_month)
    goal = today
    if parts.months_ahead is not None:
        months = [month_start(today, parts.months_ahead)]
    elif parts.months:
        months = [date(year, parts.months[0], 1) for year in _years(parts, today)]
    elif names_a_day and parts.year is None and parts.years_ahead is None:
        months = [month_start(today, ahead) for ahead in range(13)]
        goal = today + timedelta(1)
    else:
        return []
    if not names_a_day and (parts.weekdays or month_start(today) in months):
        return []
    return _through(goal, (_in_month(parts, month) for month in months))


def _in_month(parts: Parts, first: date) -> date | None:
    days = [first + timedelta(ahead) for ahead in range(month_end(first).day)]
    if parts.week_of_month:
        monday = _ranked([day for day in days if day.isoweekday() == 1], parts.week_of_month)
        return monday and monday + timedelta((*parts.weekdays, 1)[0] - 1)
    if parts.nth and parts.working:
        return _ranked([day for day in days if _is_working(day, parts.working == "official")], parts.nth[0])
    if parts.nth:
        return _ranked([day for day in days if day.isoweekday() in parts.weekdays], parts.nth[0])
    return _ranked(days, (*parts.days, 1)[0])


def _ranked(days: list[date], rank: int) -> date | None:
    return days[rank - 1 if rank > 0 else rank] if 0 < abs(rank) <= len(days) else None


def _is_working(day: date, official: bool) -> bool:
    return is_workday(day) if official else day.isoweekday() <= 5


def _lunar(parts: Parts, today: date) -> Iterable[date]:
    from mindyou.schedule.lunar import from_lunar, lunar_days

    if not parts.days:
        return []
    month, day = (*parts.months, None)[0], parts.days[0]
    if month and parts.leap:
        years = _years(parts, today)
        return _through(today, (from_lunar(year, month, day, leap=True) for year in years))
    if month and parts.year is not None:
        return filter(None, [from_lunar(parts.year, month, day)])
    if month and parts.years_ahead is not None:
        # The last lunar months fall early in the next year, so 今年除夕 is whichever of the two is still to come.
        year = today.year + parts.years_ahead
        within = list(lunar_days(month, day, date(year, 1, 1), date(year, 12, 31)))
        return filter(None, [*within, from_lunar(year, month, day)])
    first = _lunar_month_start(today, parts.months_ahead) if parts.months_ahead is not None else today
    first -= timedelta(385 if parts.nearest == "last" else 0)
    return _through(
        min(first, today) if parts.months_ahead is not None else today,
        lunar_days(month, day, first, first + timedelta(366 * _YEARS_SEARCHED)),
    )


def _lunar_month_start(today: date, months_ahead: int) -> date:
    from mindyou.schedule.lunar import to_lunar

    inside = today + timedelta(15 - to_lunar(today).day + round(29.5 * months_ahead))
    return inside - timedelta(to_lunar(inside).day - 1)

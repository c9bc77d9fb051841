"""The days and clock times of an RRULE.

dateutil can only walk forward from DTSTART, and cannot be stopped between two results. So it is asked only which days
of one year pass the BY parts. INTERVAL is then arithmetic, which costs the same however old DTSTART is.
"""

from bisect import bisect_left
from calendar import isleap
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from functools import cache, lru_cache
from itertools import groupby

from mindyou.model.schedule import Schedule
from mindyou.schedule.rrule_text import Recurrence, Weekday, parse_rrule
from mindyou.schedule.wall import clocks_of
from mindyou.schedule.zones import zone_named

_LONGEST_PERIOD_DAYS = {"YEARLY": 366, "MONTHLY": 31, "WEEKLY": 7, "DAILY": 0}
_STEPS_A_DAY = {"HOURLY": 24, "MINUTELY": 24 * 60}
_EVERY_MONTH = tuple(range(1, 13))
_EVERY_WEEKDAY = tuple(Weekday(day) for day in range(1, 8))

Days = Iterator[tuple[date, Sequence[time]]]


def anchored_rule(schedule: Schedule) -> tuple[Recurrence, datetime]:
    """The rule with all that it leaves unsaid taken from its anchor, and that anchor as a wall time."""
    assert schedule.expression is not None and schedule.start is not None
    return _anchored(schedule.expression, schedule.start, schedule.zone)


def has_dtstart(schedule: Schedule) -> bool:
    """Whether the rule names its own start. Otherwise `start` only records when it was made."""
    return schedule.kind == "rrule" and parse_rrule(schedule.expression or "").start is not None


def rrule_days(schedule: Schedule, first: date, last: date) -> Days:
    rule, anchor = anchored_rule(schedule)
    anchor_day = anchor.date()
    # A day from before the rule was made may be shifted to after it.
    bounded = not schedule.shift or has_dtstart(schedule)
    first = max(first, anchor_day) if bounded else first
    expand = _by_clock_grid if rule.within_day else _by_position if rule.positions else _by_period
    for day, clocks in expand(rule, anchor, first, last):
        if bounded and day == anchor_day and not schedule.all_day:
            clocks = clocks[bisect_left(clocks, anchor.time()) :]
        if clocks:
            yield day, clocks


def same_clocks_each_day(rule: Recurrence, anchor: datetime) -> Sequence[time]:
    """The clock times of an HOURLY or MINUTELY rule whose interval divides the day; none for any other."""
    return () if _STEPS_A_DAY[rule.frequency] % rule.interval else _grid_clocks(rule, anchor, anchor.date())


@lru_cache(maxsize=4096)
def _anchored(expression: str, start: datetime, zone: str) -> tuple[Recurrence, datetime]:
    text = parse_rrule(expression)
    rule = text.recurrence
    anchor = text.start.wall if text.start else start.astimezone(zone_named(zone)).replace(tzinfo=None, microsecond=0)
    if not (rule.year_days or rule.month_days or rule.weekdays):
        if rule.frequency == "WEEKLY" or rule.week_numbers:
            rule = rule._replace(weekdays=(Weekday(anchor.isoweekday()),))
        elif rule.frequency == "MONTHLY":
            rule = rule._replace(month_days=(anchor.day,))
        elif rule.frequency == "YEARLY":
            rule = rule._replace(month_days=(anchor.day,), months=rule.months or (anchor.month,))
    return rule._replace(
        hours=rule.hours or (tuple(range(24)) if rule.within_day else (anchor.hour,)),
        minutes=rule.minutes or (tuple(range(60)) if rule.frequency == "MINUTELY" else (anchor.minute,)),
        seconds=rule.seconds or (anchor.second,),
    ), anchor


def _by_period(rule: Recurrence, anchor: datetime, first: date, last: date) -> Days:
    clocks = clocks_of(rule.hours, rule.minutes, rule.seconds[0])
    origin = _period(rule, anchor)
    for day in _passing_days(rule, first, last):
        if (_period(rule, day) - origin) % rule.interval == 0:
            yield day, clocks


def _by_position(rule: Recurrence, anchor: datetime, first: date, last: date) -> Days:
    """BYSETPOS counts within a whole period, so the periods at both ends are read in full."""
    slack = _LONGEST_PERIOD_DAYS[rule.frequency]
    wide_first = date.fromordinal(max(first.toordinal() - slack, 1))
    wide_last = date.fromordinal(min(last.toordinal() + slack, date.max.toordinal()))
    for _, period in groupby(_by_period(rule, anchor, wide_first, wide_last), lambda row: _period(rule, row[0])):
        rows = list(period)
        clocks = rows[0][1]
        chosen = [divmod(index, len(clocks)) for index in _chosen(rule.positions, len(rows) * len(clocks))]
        for row, pairs in groupby(chosen, lambda pair: pair[0]):
            if first <= (day := rows[row][0]) <= last:
                yield day, [clocks[column] for _, column in pairs]


def _by_clock_grid(rule: Recurrence, anchor: datetime, first: date, last: date) -> Days:
    for day in _passing_days(rule, first, last):
        yield day, _grid_clocks(rule, anchor, day)


def _grid_clocks(rule: Recurrence, anchor: datetime, day: date) -> Sequence[time]:
    """HOURLY and MINUTELY step along the wall clock, so each day starts at some phase of the interval."""
    steps_a_day = _STEPS_A_DAY[rule.frequency]
    anchor_step = anchor.hour if rule.frequency == "HOURLY" else anchor.hour * 60 + anchor.minute
    phase = (anchor_step + (anchor.toordinal() - day.toordinal()) * steps_a_day) % rule.interval
    return _clocks_at_phase(rule, phase) if phase < steps_a_day else ()


@lru_cache(maxsize=2048)
def _clocks_at_phase(rule: Recurrence, phase: int) -> tuple[time, ...]:
    if rule.frequency == "HOURLY":
        hours = tuple(hour for hour in range(phase, 24, rule.interval) if hour in rule.hours)
        kept = _chosen(rule.positions, len(rule.minutes))
        return clocks_of(hours, tuple(rule.minutes[index] for index in kept), rule.seconds[0])
    steps = (divmod(step, 60) for step in range(phase, 24 * 60, rule.interval) if _chosen(rule.positions, 1))
    return tuple(
        time(hour, minute, rule.seconds[0]) for hour, minute in steps if hour in rule.hours and minute in rule.minutes
    )


@lru_cache(maxsize=256)
def _chosen(positions: tuple[int, ...], size: int) -> Sequence[int]:
    """The indexes that BYSETPOS keeps of a period's occurrences."""
    if not positions:
        return range(size)
    return sorted(
        {position - 1 if position > 0 else size + position for position in positions if abs(position) <= size}
    )


def _period(rule: Recurrence, day: date) -> int:
    if rule.frequency == "YEARLY":
        return day.year
    if rule.frequency == "MONTHLY":
        return day.year * 12 + day.month
    if rule.frequency == "WEEKLY":
        return (day.toordinal() - rule.week_start) // 7
    return day.toordinal()


def _passing_days(rule: Recurrence, first: date, last: date) -> Iterator[date]:
    day_parts = Recurrence(
        "YEARLY",
        week_start=rule.week_start,
        # Naming the months makes "the second Friday" count within each month rather than the year.
        months=rule.months or (_EVERY_MONTH if rule.frequency == "MONTHLY" else ()),
        week_numbers=rule.week_numbers,
        year_days=rule.year_days,
        month_days=rule.month_days,
        weekdays=rule.weekdays or _EVERY_WEEKDAY,
    )
    for year in range(first.year, last.year + 1):
        new_year = date(year, 1, 1).toordinal()
        offsets = _passing_offsets(day_parts, _stand_in_years()[_shape(year)])
        for offset in offsets[bisect_left(offsets, first.toordinal() - new_year) :]:
            if (day := date.fromordinal(new_year + offset)) > last:
                return
            yield day


@lru_cache(maxsize=2048)
def _passing_offsets(parts: Recurrence, year: int) -> tuple[int, ...]:
    """Days since 1 January."""
    from dateutil import rrule

    new_year = datetime(year, 1, 1)
    # Given both kinds at once (MO,1FR), dateutil keeps only the days that are both.
    plain = [rrule.weekday(day - 1) for day, nth in parts.weekdays if not nth]
    counted = [rrule.weekday(day - 1, nth) for day, nth in parts.weekdays if nth]
    offsets = {
        (found - new_year).days
        for weekdays in (plain, counted)
        if weekdays
        for found in rrule.rrule(
            rrule.YEARLY,
            dtstart=new_year,
            interval=date.max.year,  # The second period is past the end of the calendar, which ends the walk.
            wkst=parts.week_start - 1,
            bymonth=parts.months or None,
            byweekno=parts.week_numbers or None,
            byyearday=parts.year_days or None,
            bymonthday=parts.month_days or None,
            byweekday=weekdays,
        )
    }
    return tuple(sorted(offsets))


def _shape(year: int) -> tuple[int, bool, bool]:
    """Years of one shape have the same calendar, week numbers included."""
    return date(year, 1, 1).weekday(), isleap(year), isleap(year - 1)


@cache
def _stand_in_years() -> dict[tuple[int, bool, bool], int]:
    return {_shape(year): year for year in range(2001, 2029)}

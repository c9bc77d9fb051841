"""Occurrences of the kinds that follow the wall clock: daily, weekly, cron, RRULE and lunar.

Each kind only says which days it has, and at what clock times. Zones and clock changes are applied here, once.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from functools import partial
from itertools import repeat
from zoneinfo import ZoneInfo

from mindyou.model.schedule import OnGap, Schedule
from mindyou.schedule.cron import cron_days, parse_cron
from mindyou.schedule.wall import instant_of, local
from mindyou.schedule.workdays import is_workday
from mindyou.schedule.zones import zone_named

Days = Iterator[tuple[date, Sequence[time]]]


def days(schedule: Schedule, first: date, last: date) -> Days:
    """The schedule's days from `first` to `last`, each with its clock times in order."""
    if schedule.shift:
        from mindyou.schedule.shifts import shifted_days

        found = shifted_days(schedule.shift, partial(_days_of_kind, schedule), first, last)
    else:
        found = _days_of_kind(schedule, first, last)
    return (row for row in found if is_workday(row[0])) if schedule.workdays else found


def between(schedule: Schedule, after: datetime, through: datetime) -> Iterator[datetime]:
    zone = zone_named(schedule.zone)
    for day, clocks in _days_between(schedule, after, through, zone):
        for instant in _instants(day, clocks, zone, schedule):
            if instant > through:
                return
            # Several times in one gap shift to the same instant.
            if instant > after:
                after = instant
                yield instant


def tally(schedule: Schedule, after: datetime, through: datetime) -> tuple[int, datetime]:
    """How many occurrences `between` would give, and the latest, at a cost per day rather than per occurrence."""
    zone = zone_named(schedule.zone)
    count, latest = 0, after
    for day, clocks in _days_between(schedule, after, through, zone):
        head, tail = instant_of(day, clocks[0], zone, "skip"), instant_of(day, clocks[-1], zone, "skip")
        if head and tail and latest < head and tail <= through and _same_offset(head, tail, zone):
            count, latest = count + len(clocks), tail
            continue
        for instant in _instants(day, clocks, zone, schedule):
            if latest < instant <= through:
                count, latest = count + 1, instant
    return count, latest


def _days_between(schedule: Schedule, after: datetime, through: datetime, zone: ZoneInfo) -> Days:
    opening, closing = local(after, zone), local(through, zone)
    # On the second pass through a repeated hour, later wall times (even tomorrow's) have already had their turn.
    first, last = opening.date(), date.fromordinal(closing.toordinal() + closing.fold)
    for day, clocks in days(schedule, first, last):
        if day == last and not closing.fold:
            clocks = clocks[: bisect_right(clocks, closing.time())]
        if day == first:
            clocks = clocks[bisect_right(clocks, opening.time()) :]
        if clocks:
            yield day, clocks


def _instants(day: date, clocks: Sequence[time], zone: ZoneInfo, schedule: Schedule) -> Iterator[datetime]:
    # A day is not lost because the hour at which it starts is missing.
    on_gap: OnGap = "shift" if schedule.all_day else schedule.on_gap
    for clock in clocks:
        try:
            instant = instant_of(day, clock, zone, on_gap)
        except OverflowError:
            continue
        if instant:
            yield instant


def _same_offset(one: datetime, other: datetime, zone: ZoneInfo) -> bool:
    return one == other or one.astimezone(zone).utcoffset() == other.astimezone(zone).utcoffset()


def _days_of_kind(schedule: Schedule, first: date, last: date) -> Days:
    if schedule.kind == "cron":
        assert schedule.expression is not None
        cron = parse_cron(schedule.expression)
        return zip(cron_days(cron, first, last), repeat(cron.clocks))
    if schedule.kind == "rrule":
        from mindyou.schedule.rrule_days import rrule_days

        return rrule_days(schedule, first, last)
    assert schedule.clock is not None
    dates: Iterator[date] = map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
    if schedule.kind == "weekly":
        dates = (day for day in dates if day.isoweekday() in schedule.weekdays)
    elif schedule.kind == "lunar":
        from mindyou.schedule.lunar import lunar_days

        assert schedule.lunar_day is not None
        dates = lunar_days(schedule.lunar_month, schedule.lunar_day, first, last)
    return zip(dates, repeat((schedule.clock,)))

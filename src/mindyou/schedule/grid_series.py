"""Occurrences of an interval. Its grid is elapsed time, which no clock change moves."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from mindyou.model.schedule import Schedule
from mindyou.schedule.wall import end_of_day, local
from mindyou.schedule.workdays import is_workday
from mindyou.schedule.zones import zone_named


def between(schedule: Schedule, after: datetime, through: datetime) -> Iterator[datetime]:
    origin, step = _grid(schedule)
    for run in _runs(schedule, origin, step, after, through):
        for index in run:
            yield origin + index * step


def tally(schedule: Schedule, after: datetime, through: datetime) -> tuple[int, datetime]:
    """How many occurrences `between` would give, and the latest."""
    origin, step = _grid(schedule)
    count, latest = 0, after
    for run in _runs(schedule, origin, step, after, through):
        count, latest = count + len(run), origin + run[-1] * step
    return count, latest


def _grid(schedule: Schedule) -> tuple[datetime, timedelta]:
    assert schedule.start is not None and schedule.seconds is not None
    return schedule.start.astimezone(UTC), timedelta(seconds=schedule.seconds)


def _runs(schedule: Schedule, origin: datetime, step: timedelta, after: datetime, through: datetime) -> Iterator[range]:
    """Unbroken runs of grid indexes: one in all, or one per working day."""
    index, stop = (after - origin) // step + 1, (through - origin) // step + 1
    if not schedule.workdays:
        if index < stop:
            yield range(index, stop)
        return
    zone = zone_named(schedule.zone)
    while index < stop:
        day = local(origin + index * step, zone).date()
        # Clocks that go back over midnight return to a day that has already ended once.
        next_day = max((end_of_day(day, zone) - origin) // step, index) + 1
        if is_workday(day):
            yield range(index, min(next_day, stop))
        index = next_day

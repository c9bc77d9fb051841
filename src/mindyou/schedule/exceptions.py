"""Leaves a schedule's exceptions out of what its rule gives."""

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice

from mindyou.model.schedule import Schedule, Skip
from mindyou.schedule.wall import end_of_day, instant_of, local
from mindyou.schedule.workdays import is_holiday
from mindyou.schedule.zones import zone_named

# After so many stretches or years in a row are left out, the exceptions are taken to leave nothing.
MOST_STRETCHES = 2_000
_MOST_YEARS = 40
# Starting the rule again costs about as much as stepping over this many events.
_STEPS_BEFORE_A_JUMP = 24
_TICK = timedelta(microseconds=1)
_DAY = timedelta(days=1)


class Exceptions:
    """A schedule's exceptions, with the single instants and dates indexed, since a calendar may bring hundreds."""

    def __init__(self, schedule: Schedule) -> None:
        self._zone = zone_named(schedule.zone)
        self._instants: set[datetime] = set()
        self._days: set[date] = set()
        self._others: list[Skip] = []
        for skip in schedule.exceptions:
            if skip.instant:
                self._instants.add(skip.instant)
            elif skip.first_day and skip == Skip(first_day=skip.first_day, last_day=skip.first_day):
                self._days.add(skip.first_day)
            else:
                self._others.append(skip)

    def kept(self, events_after: Callable[[datetime], Iterator[datetime]], after: datetime) -> Iterator[datetime]:
        """The events that no exception meets. A stretch that is left out is jumped, however many events it has."""
        events, stretches = events_after(after), 0
        event = next(events, None)
        since = 0
        while event and stretches < MOST_STRETCHES and not (stretches and event.year - since > _MOST_YEARS):
            through, since = self.left_out_through(event), since if stretches else event.year
            stretches = stretches + 1 if through else 0
            if through is None:
                yield event
            event = next(events, None)
            if event and through and event <= through:
                event = next((each for each in islice(events, _STEPS_BEFORE_A_JUMP) if each > through), None)
                if event is None:
                    events = events_after(through)
                    event = next(events, None)

    def left_out_through(self, event: datetime) -> datetime | None:
        """None if the event is kept. Otherwise an instant up to which everything from the event on is left out."""
        wall = local(event, self._zone)
        day, clock = wall.date(), wall.time()
        if day in self._days:
            return max(event, end_of_day(day, self._zone))
        for skip in self._others:
            if _has_day(skip, day) and _has_clock(skip, clock):
                return max(event, self._end(skip, wall))
        return event if event in self._instants else None

    def _end(self, skip: Skip, wall: datetime) -> datetime:
        day = wall.date()
        if skip.last_day and skip == Skip(first_day=skip.first_day, last_day=skip.last_day):
            return end_of_day(skip.last_day, self._zone)
        end = end_of_day(day, self._zone)
        if skip.to_clock is None:
            return end
        if wall.time() < skip.to_clock:
            end = (instant_of(day, skip.to_clock, self._zone, "shift") or end) - _TICK
        # Clocks that go back may return to hours that are kept.
        return end if local(end, self._zone).utcoffset() == wall.utcoffset() else wall.astimezone(UTC)


def _has_day(skip: Skip, day: date) -> bool:
    return (
        (not skip.first_day or not skip.last_day or skip.first_day <= day <= skip.last_day)
        and (not skip.weekdays or day.isoweekday() in skip.weekdays)
        and (not skip.in_months or day.month in skip.in_months)
        and (not skip.month_days or day.day in skip.month_days or (-1 in skip.month_days and _ends_month(day)))
        and (not skip.holidays or is_holiday(day))
    )


def _ends_month(day: date) -> bool:
    return day == date.max or (day + _DAY).day == 1


def _has_clock(skip: Skip, clock: time) -> bool:
    if skip.from_clock is None or skip.to_clock is None:
        return True
    if skip.from_clock < skip.to_clock:
        return skip.from_clock <= clock < skip.to_clock
    return clock >= skip.from_clock or clock < skip.to_clock

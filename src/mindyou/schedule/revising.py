"""Changing a schedule that is in use: what outlasts a new rule or zone, and what one `skip` leaves out."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import islice, takewhile

from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Length, Schedule, Skip
from mindyou.schedule import compose, occurrences
from mindyou.schedule.exceptions import Exceptions
from mindyou.schedule.wall import end_of_day, instant_of, local, start_of_day
from mindyou.schedule.zones import zone_named

_DAY = timedelta(days=1)
_MOST_SEARCHED = 20_000
_LONGEST_STRETCH_DAYS = 366


def without_past(schedule: Schedule, before: datetime) -> Schedule:
    """Drop the exceptions and extra dates of the days before that of an instant, so that they do not pile up."""
    if not (schedule.exceptions or schedule.extra):
        return schedule
    zone = zone_named(schedule.zone)
    day = local(before, zone).date()
    midnight = start_of_day(day, zone)
    kept = (
        each for each in schedule.exceptions if (each.instant or midnight) >= midnight and (each.last_day or day) >= day
    )
    extra = tuple(each for each in schedule.extra if each >= midnight)
    # With no extra date left, a count of one would no longer be a series.
    return schedule._replace(exceptions=tuple(kept), extra=extra or schedule.extra[-1:] * (schedule.count == 1))


def carried_over(old: Schedule, new: Schedule) -> tuple[Schedule, bool]:
    """The new schedule with the old one's exceptions and warnings, unless it has its own; and whether all fitted."""
    is_whole = not any(rule.shift for rule in (old, *old.parts)) or any(rule.shift for rule in (new, *new.parts))

    def attempt(change: Callable[[Schedule], Schedule]) -> None:
        nonlocal new, is_whole
        with suppress(MindyouError):
            new = change(new)
            return
        is_whole = False

    has_its_own = bool(new.exceptions)
    for skip in old.exceptions:
        if skip.instant or not has_its_own:
            attempt(partial(_with_skip, old, skip))
    if old.extra and new.repeats:
        attempt(lambda schedule: compose.with_extra(schedule, old.extra))
    is_whole = is_whole and (new.repeats or not old.extra)
    for warning in () if new.ahead else sorted(old.ahead, key=lambda each: each == Length()):
        attempt(partial(_with_warning, warning))
    return new, is_whole


def rezoned(schedule: Schedule, old_zone: str) -> Schedule:
    """A schedule whose rule has kept its wall times in a new zone, with its single occurrences doing the same."""

    def moved(instant: datetime) -> datetime:
        wall = local(instant, zone_named(old_zone))
        return instant_of(wall.date(), wall.time(), zone_named(schedule.zone), "shift") or instant

    if all(rule.kind in ("after", "at", "every") and not rule.all_day for rule in schedule.parts or (schedule,)):
        return schedule
    exceptions = tuple(Skip(instant=moved(each.instant)) if each.instant else each for each in schedule.exceptions)
    start = (
        moved(schedule.start) if schedule.start and schedule.interval and schedule.interval.clock else schedule.start
    )
    return schedule._replace(start=start, exceptions=exceptions, extra=tuple(sorted(map(moved, schedule.extra))))


def met(schedule: Schedule, skips: Iterable[Skip], after: datetime, most: int = 1) -> list[datetime]:
    """The first few events after an instant that the exceptions would leave out."""
    skips, zone = tuple(skips), zone_named(schedule.zone)
    events = occurrences.events(schedule, after)
    if all(skip.first_day and skip.last_day for skip in skips):
        opening = start_of_day(min(skip.first_day or date.min for skip in skips), zone)
        closing = end_of_day(max(skip.last_day or date.max for skip in skips), zone)
        events = takewhile(closing.__ge__, occurrences.events(schedule, max(after, occurrences.just_before(opening))))
    meets = Exceptions(schedule._replace(exceptions=skips)).left_out_through
    return list(islice(filter(meets, islice(events, _MOST_SEARCHED)), most))


def just_once(schedule: Schedule, skip: Skip, after: datetime) -> list[Skip]:
    """A standing exception, for the next stretch that it meets: "weekends" as the coming weekend."""
    if skip.instant or skip.last_day:
        return [skip]
    zone, found = zone_named(schedule.zone), met(schedule, [skip], after)
    if not found:
        return []
    wall = local(found[0], zone)
    first = last = wall.date()
    hours = Skip(from_clock=skip.from_clock, to_clock=skip.to_clock)
    days = skip._replace(from_clock=None, to_clock=None)
    if days != Skip():
        meets = Exceptions(schedule._replace(exceptions=(days,))).left_out_through
        while (last - first).days < _LONGEST_STRETCH_DAYS and meets(start_of_day(last + _DAY, zone)):
            last += _DAY
    elif skip.from_clock and skip.to_clock and time.min < skip.to_clock < skip.from_clock:
        # One night: the end of one day and the start of the next.
        first -= _DAY * (wall.time() < skip.to_clock)
        evening, morning = hours._replace(to_clock=time.min), hours._replace(from_clock=time.min)
        return [
            evening._replace(first_day=first, last_day=first),
            morning._replace(first_day=first + _DAY, last_day=first + _DAY),
        ]
    return [hours._replace(first_day=first, last_day=last)]


def _with_skip(old: Schedule, skip: Skip, new: Schedule) -> Schedule:
    """A skipped occurrence that was the only one of its day stays skipped at whatever time the new rule gives."""
    if (
        skip.instant is None
        or next(occurrences.events(new, occurrences.just_before(skip.instant)), None) == skip.instant
    ):
        return compose.excepting(new, [skip])
    day = [compose.on_dates(local(skip.instant, zone_named(old.zone)).date())]
    since = skip.instant - 2 * _DAY
    if len(met(old._replace(exceptions=(), extra=()), day, since, 2)) > 1:
        raise MindyouError("not_found", "schedule.no_such_occurrence", time=skip.instant)
    found = met(new, day, since, 2)
    return compose.excepting(new, [Skip(instant=found[0])] if len(found) == 1 else day * len(found[:1]))


def _with_warning(warning: Length, schedule: Schedule) -> Schedule:
    return compose.warned(schedule, [*schedule.ahead, warning])

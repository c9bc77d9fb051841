"""When a schedule occurs."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Occasion, Schedule
from mindyou.schedule import grid_series, wall_series
from mindyou.schedule.wall import LAST_INSTANT, local, start_of_day, wall_text
from mindyou.schedule.zones import zone_named

# The rarest cron that occurs at all, 29 February on a given weekday, can take 40 years.
SEARCH_YEARS = 100
# Only a plain schedule can be counted by the day. Any other is walked, which must not hold up the store.
MOST_MISSED_COUNTED = 10_000
_SEARCH = timedelta(days=366 * SEARCH_YEARS)
_LAST_FULL_SEARCH = LAST_INSTANT - _SEARCH
_FIRST_INSTANT = datetime.min.replace(tzinfo=UTC)
_TICK = timedelta(microseconds=1)


class CatchUp(NamedTuple):
    occurrence: datetime
    """The one to deliver."""
    missed: int
    """How many came before it and are not delivered."""
    next: datetime | None


def first(schedule: Schedule, now: datetime) -> datetime:
    """The first occurrence of a schedule made at `now`. An all-day one may be earlier today."""
    if found := first_if_any(schedule, now):
        return found
    zone = zone_named(schedule.zone)
    if schedule.exceptions and next_after(schedule._replace(exceptions=()), counts_from(schedule, now)):
        raise MindyouError("time_out_of_range", "schedule.all_excepted")
    if schedule.kind in ("after", "at") and schedule.start:
        key, last = "schedule.in_the_past", schedule.start
    elif schedule.parts and all(
        ends := [part.until if part.repeats else part.until or part.start for part in schedule.parts]
    ):
        key, last = "schedule.nothing_left", max(end for end in (*ends, *schedule.extra) if end)
    elif schedule.until:
        key, last = "schedule.in_the_past" if schedule.count == 1 else "schedule.nothing_left", schedule.until
    else:
        raise never_occurs()
    raise MindyouError("not_future", key, time=wall_text(last, zone), now=wall_text(now, zone), zone=schedule.zone)


def first_if_any(schedule: Schedule, now: datetime) -> datetime | None:
    """Like `first`, but None if there is none. An event whose warnings have all passed comes at its own time."""
    since = counts_from(schedule, now)
    if not schedule.ahead:
        return next_after(schedule, since)
    event = next(events(schedule, since), None)
    if event is None and min(schedule.ahead[-1][:3]) >= 0 and schedule.ahead[-1].clock is None:
        return None
    found = next(occasions(schedule, since), None)
    if event and (found is None or (event < found.at and event < found.event)):
        return event
    return found and found.at


def next_after(schedule: Schedule, instant: datetime) -> datetime | None:
    """The first occurrence strictly after the instant."""
    return next(following(schedule, instant), None)


def upcoming(schedule: Schedule, after: datetime, count: int) -> list[datetime]:
    """The next `count` occurrences, or fewer if it ends."""
    found: list[datetime] = []
    while len(found) < count and (more := list(islice(following(schedule, after), count - len(found)))):
        found += more
        after = more[-1]
    return found


def asked_for(schedule: Schedule, now: datetime, count: int) -> list[datetime]:
    """The first occurrences of a schedule made at `now`, without an event that only its warnings bring up.

    A time that occurs once is given even if it has passed, and so is an event whose warnings all have.
    """
    if schedule.ahead:
        asked = (each.at for each in occasions(schedule, counts_from(schedule, now)) if each.asked)
        if found := list(islice(asked, max(count, 0))):
            return found
    if schedule.kind in ("after", "at") and schedule.start:
        return [schedule.start][: max(count, 0)]
    return upcoming(schedule, counts_from(schedule, now), count)


def catch_up(schedule: Schedule, due: datetime, now: datetime) -> CatchUp:
    """What to deliver at `now`. `due`, the stored next occurrence, counts even if zone data has since moved it."""
    if schedule.kind in ("after", "at") and not schedule.ahead:
        return CatchUp(due, 0, None)
    successor = next_after(schedule, due)
    if successor is None or successor > now:
        return CatchUp(due, 0, successor)
    if schedule.is_plain:
        tally = grid_series.tally if schedule.kind == "every" else wall_series.tally
        later, latest = tally(schedule, successor, min(now.astimezone(UTC), schedule.until or LAST_INSTANT))
    else:
        later, latest = _tally(schedule, successor, now.astimezone(UTC))
    return CatchUp(latest, later + 1, next_after(schedule, latest))


def following(schedule: Schedule, after: datetime, search_from: datetime | None = None) -> Iterator[datetime]:
    """Occurrences strictly after an instant, up to SEARCH_YEARS past it (or past `search_from`, if that is later)."""
    if schedule.ahead:
        return (each.at for each in occasions(schedule, after))
    return events(schedule, after, search_from)


def events(schedule: Schedule, after: datetime, search_from: datetime | None = None) -> Iterator[datetime]:
    """Like `following`, but the events themselves, whatever warnings they have."""
    after = after.astimezone(UTC)
    if schedule.kind == "after_done":
        return iter([each for each in _awaited(schedule) if each > after])
    if not (schedule.exceptions or schedule.extra):
        return _by_rule(schedule, after, search_from)
    from mindyou.schedule.exceptions import Exceptions

    kept = Exceptions(schedule).kept(lambda instant: _by_rule(schedule, instant, search_from), after)
    return _merged([kept, schedule.extra[bisect_right(schedule.extra, after) :]])


def occasions(schedule: Schedule, after: datetime) -> Iterator[Occasion]:
    """The occurrences strictly after an instant, each with the event that it is for."""
    if not schedule.ahead:
        return (Occasion(each, each, is_all_day(schedule, each)) for each in events(schedule, after))
    from mindyou.schedule.warnings import warnings

    return warnings(schedule, after.astimezone(UTC), partial(events, schedule), partial(is_all_day, schedule))


def occasion_at(schedule: Schedule, instant: datetime) -> Occasion:
    """What an occurrence is for. An instant between two, such as a manual run, is for the next event."""
    found = next(occasions(schedule, just_before(instant)), None) if schedule.ahead else None
    if found and found.at == instant:
        return found
    if schedule.ahead and (event := next(events(schedule, just_before(instant)), None)) and event != instant:
        return Occasion(instant, event, all_day=False)
    return Occasion(instant, instant, is_all_day(schedule, instant))


def is_date_only(schedule: Schedule, occurrence: datetime) -> bool:
    """Whether an occurrence, which may be a warning, has no clock time."""
    if schedule.is_plain or not schedule.timed:
        return schedule.all_day
    return occasion_at(schedule, occurrence).all_day


def next_for_a_later_event(schedule: Schedule, after: datetime, event: datetime) -> datetime | None:
    """The first occurrence after an instant that is not for this event, nor for an earlier one."""
    return next((each.at for each in occasions(schedule, after) if each.event > event), None)


def is_all_day(schedule: Schedule, event: datetime) -> bool:
    """Whether an event is a date with no clock time. A schedule of several may have both sorts."""
    if schedule.all_day or not any(part.all_day for part in schedule.parts):
        return schedule.all_day
    giving = [part for part in _parts(schedule) if next(events(part, just_before(event)), None) == event]
    return bool(giving) and all(part.all_day for part in giving)


def counts_from(schedule: Schedule, now: datetime) -> datetime:
    """A new schedule's occurrences are those strictly after this instant."""
    if not (schedule.all_day or any(part.all_day for part in schedule.parts)):
        return now
    midnight = just_before(_start_of_its_day(now, schedule))
    if not schedule.timed:
        return midnight
    today = takewhile(lambda each: each.at <= now, occasions(schedule, midnight))
    return next((just_before(each.at) for each in today if each.all_day), now)


def just_before(instant: datetime) -> datetime:
    return instant - _TICK if instant > _FIRST_INSTANT else instant


def search_limit(instant: datetime) -> datetime:
    return instant + _SEARCH if instant < _LAST_FULL_SEARCH else LAST_INSTANT


def never_occurs() -> MindyouError:
    return MindyouError("time_out_of_range", "schedule.never", years=SEARCH_YEARS)


def _start_of_its_day(instant: datetime, schedule: Schedule) -> datetime:
    zone = zone_named(schedule.zone)
    return start_of_day(local(instant, zone).date(), zone)


def _by_rule(schedule: Schedule, after: datetime, search_from: datetime | None) -> Iterator[datetime]:
    """What the rule and its shift give, before any exception."""
    start = schedule.start
    if schedule.kind in ("after", "at"):
        return iter([start.astimezone(UTC)] if start and start > after else [])
    if start and schedule.all_day and schedule.kind == "rrule":
        # Its start may only be the minute at which it was made, which must not cost it that day.
        start = _start_of_its_day(start, schedule)
    if start and schedule.shift:
        from mindyou.schedule import rrule_days, shifts

        # DTSTART bounds the rule's own days, which a shift may then move back.
        if rrule_days.has_dtstart(schedule):
            start = max(start, _FIRST_INSTANT + (reach := timedelta(shifts.reach(schedule.shift) + 2))) - reach
    if start and start > after:
        after = just_before(start.astimezone(UTC))
    if schedule.kind == "several":
        merged = _merged([events(part, after, search_from) for part in _parts(schedule)])
        return takewhile((schedule.until or LAST_INSTANT).__ge__, merged)
    if schedule.kind == "every" and not schedule.workdays:
        return grid_series.between(schedule, after, schedule.until or LAST_INSTANT)
    through = search_limit(max(after, search_from) if search_from else after)
    if schedule.until and schedule.until < through:
        through = schedule.until
    between = grid_series.between if schedule.kind == "every" else wall_series.between
    return between(schedule, after, through)


def _parts(schedule: Schedule) -> list[Schedule]:
    """Its parts, with what is set for the whole."""
    return [
        part._replace(
            workdays=part.workdays or schedule.workdays, on_gap="shift" if schedule.on_gap == "shift" else part.on_gap
        )
        for part in schedule.parts
    ]


def _merged(series: list[Iterable[datetime]]) -> Iterator[datetime]:
    from heapq import merge

    return (instant for instant, _ in groupby(merge(*series)))


def _awaited(schedule: Schedule) -> list[datetime]:
    """The one occurrence of a repeat from completion, if it has not ended. An exception puts it off."""
    assert schedule.start is not None and schedule.interval is not None
    found: datetime | None = schedule.start
    if schedule.exceptions:
        zone, length = zone_named(schedule.zone), schedule.interval
        if length.months or length.days:
            retries = Schedule("daily", schedule.zone, clock=local(schedule.start, zone).time(), on_gap="shift")
        else:
            retries = Schedule("every", schedule.zone, schedule.start, length.seconds)
        found = next(events(retries._replace(exceptions=schedule.exceptions), just_before(schedule.start)), None)
    return [found] if found and found <= (schedule.until or LAST_INSTANT) else []


def _tally(schedule: Schedule, after: datetime, through: datetime) -> tuple[int, datetime]:
    """How many occurrences follow the one at `after`, up to a bound, and the latest of them all."""
    most = MOST_MISSED_COUNTED // (1 + len(schedule.ahead))
    counted = list(islice(takewhile(through.__ge__, following(schedule, after)), most))
    latest, high = counted[-1] if counted else after, through
    while len(counted) == most and (step := next_after(schedule, latest)) and step <= through:
        # Nothing occurs between `high` and `through`, so bisect what lies before.
        middle = step + (high - step) / 2
        found = next_after(schedule, middle)
        latest, high = (found, high) if found and found <= through else (step, middle)
    return len(counted), latest

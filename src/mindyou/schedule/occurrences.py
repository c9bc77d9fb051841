"""When a schedule occurs."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Schedule
from mindyou.schedule import grid_series, wall_series
from mindyou.schedule.wall import LAST_INSTANT, local, start_of_day, wall_text
from mindyou.schedule.zones import zone_named

# The rarest cron that occurs at all, 29 February on a given weekday, can take 40 years.
SEARCH_YEARS = 100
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
    found = next_after(schedule, counts_from(schedule, now))
    if found:
        return found
    zone = zone_named(schedule.zone)
    if schedule.kind in ("after", "at") and schedule.start:
        key, last = "schedule.in_the_past", schedule.start
    elif schedule.until:
        key, last = "schedule.in_the_past" if schedule.count == 1 else "schedule.nothing_left", schedule.until
    else:
        raise never_occurs()
    raise MindyouError("not_future", key, time=wall_text(last, zone), now=wall_text(now, zone), zone=schedule.zone)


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


def catch_up(schedule: Schedule, due: datetime, now: datetime) -> CatchUp:
    """What to deliver at `now`. `due`, the stored next occurrence, counts even if zone data has since moved it."""
    if schedule.kind in ("after", "at"):
        return CatchUp(due, 0, None)
    successor = next_after(schedule, due)
    if successor is None or successor > now:
        return CatchUp(due, 0, successor)
    through = min(now.astimezone(UTC), schedule.until or LAST_INSTANT)
    tally = grid_series.tally if schedule.kind == "every" else wall_series.tally
    later, latest = tally(schedule, successor, through)
    return CatchUp(latest, later + 1, next_after(schedule, latest))


def following(schedule: Schedule, after: datetime, search_from: datetime | None = None) -> Iterator[datetime]:
    """Occurrences strictly after an instant, up to SEARCH_YEARS past it (or past `search_from`, if that is later)."""
    after, start = after.astimezone(UTC), schedule.start
    if schedule.kind in ("after", "at"):
        return iter([start.astimezone(UTC)] if start and start > after else [])
    if start and schedule.all_day and schedule.kind == "rrule":
        # Its start may only be the minute at which it was made, which must not cost it that day.
        start = _start_of_its_day(start, schedule)
    if start and start > after:
        after = start.astimezone(UTC) - _TICK
    if schedule.kind == "every" and not schedule.workdays:
        return grid_series.between(schedule, after, schedule.until or LAST_INSTANT)
    through = search_limit(max(after, search_from) if search_from else after)
    if schedule.until and schedule.until < through:
        through = schedule.until
    between = grid_series.between if schedule.kind == "every" else wall_series.between
    return between(schedule, after, through)


def counts_from(schedule: Schedule, now: datetime) -> datetime:
    """A new schedule's occurrences are those strictly after this instant."""
    return just_before(_start_of_its_day(now, schedule)) if schedule.all_day else now


def just_before(instant: datetime) -> datetime:
    return instant - _TICK if instant > _FIRST_INSTANT else instant


def search_limit(instant: datetime) -> datetime:
    return instant + _SEARCH if instant < _LAST_FULL_SEARCH else LAST_INSTANT


def never_occurs() -> MindyouError:
    return MindyouError("time_out_of_range", "schedule.never", years=SEARCH_YEARS)


def _start_of_its_day(instant: datetime, schedule: Schedule) -> datetime:
    zone = zone_named(schedule.zone)
    return start_of_day(local(instant, zone).date(), zone)

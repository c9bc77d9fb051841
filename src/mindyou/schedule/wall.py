"""Between wall clocks and instants, across clock changes."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from mindyou.model.schedule import OnGap

_MILLISECOND = timedelta(milliseconds=1)
LAST_INSTANT = datetime(9999, 12, 31, 23, 59, 59, 999_000, UTC)
_SECOND = timedelta(seconds=1)


def instant_of(day: date, clock: time, zone: ZoneInfo, on_gap: OnGap) -> datetime | None:
    """When the wall clock first reads this. None if it never does and `on_gap` is "skip"."""
    wall = datetime.combine(day, clock, zone)
    instant = wall.astimezone(UTC)
    if instant.astimezone(zone) == wall:
        return instant
    return _end_of_gap(day, clock, zone) if on_gap == "shift" else None


def start_of_day(day: date, zone: ZoneInfo) -> datetime:
    return instant_of(day, time.min, zone, "skip") or _end_of_gap(day, time.min, zone)


def end_of_day(day: date, zone: ZoneInfo) -> datetime:
    """The day's last millisecond."""
    return LAST_INSTANT if day == date.max else start_of_day(day + timedelta(days=1), zone) - _MILLISECOND


def local(instant: datetime, zone: ZoneInfo) -> datetime:
    """The instant in the zone; left as it is where the local date would fall outside the years 1 to 9999."""
    try:
        return instant.astimezone(zone)
    except OverflowError:
        return instant


@lru_cache(maxsize=1024)
def clocks_of(hours: tuple[int, ...], minutes: tuple[int, ...], second: int) -> tuple[time, ...]:
    return tuple(time(hour, minute, second) for hour in hours for minute in minutes)


def clock_text(clock: time) -> str:
    """`09:30`, with seconds only when there are some."""
    return clock.isoformat("seconds" if clock.second else "minutes")


def wall_text(instant: datetime, zone: ZoneInfo) -> str:
    """`2027-01-04 10:30`, which reads the same in every language."""
    wall = local(instant, zone)
    return f"{wall.date()} {clock_text(wall.time())}"


def moment_of_change(before: datetime, after: datetime, zone: ZoneInfo) -> datetime:
    """The clock change between two whole-second instants, by bisection: zoneinfo does not list its transitions."""
    old_offset = before.astimezone(zone).utcoffset()
    while (seconds := (after - before) // _SECOND) > 1:
        middle = before + seconds // 2 * _SECOND
        if middle.astimezone(zone).utcoffset() == old_offset:
            before = middle
        else:
            after = middle
    return after


def _end_of_gap(day: date, clock: time, zone: ZoneInfo) -> datetime:
    """The two readings of a missing wall time lie on either side of the change."""
    wall = datetime.combine(day, clock.replace(microsecond=0), zone)
    return moment_of_change(wall.replace(fold=1).astimezone(UTC), wall.astimezone(UTC), zone)

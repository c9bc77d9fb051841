"""The shape of the owner's day: when it starts, and when it is quiet."""

from datetime import UTC, datetime, time, timedelta

from mindyou.engine.runtime import Scope


def day_starts(scope: Scope) -> time:
    return time.fromisoformat(scope.settings.day_starts)


def next_day_start(scope: Scope) -> datetime:
    return _next(scope.local(scope.now), day_starts(scope))


def outside_quiet_hours(scope: Scope, instant: datetime) -> datetime:
    """The instant itself or, if it falls in the quiet hours, their end."""
    if not scope.settings.quiet_hours:
        return instant
    start, end = map(time.fromisoformat, scope.settings.quiet_hours.split("-"))
    local = scope.local(instant)
    quiet = start <= local.time() < end if start < end else not end <= local.time() < start
    return max(instant, _next(local, end)) if quiet else instant


def next_nag(scope: Scope, after: datetime, seconds: int) -> datetime:
    return outside_quiet_hours(scope, after + timedelta(seconds=seconds))


def _next(local: datetime, clock: time) -> datetime:
    day = local.date() + timedelta(days=local.time() >= clock)
    return datetime.combine(day, clock, local.tzinfo).astimezone(UTC)

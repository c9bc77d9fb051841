"""Where a moment stands among the day's digests. The clock alone decides, so a preview changes nothing."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from mindyou.engine.runtime import Scope
from mindyou.model.schedule import Schedule
from mindyou.schedule import build, occurrences
from mindyou.store import digests

DEFAULT_CRON = "0 8,10,12,14,16,18,20,22 * * *"


class Place(NamedTuple):
    day_start: datetime
    previous: datetime | None
    """When the digest before this one was due. None for the day's first, which is the brief."""


def schedule_of(scope: Scope, cron: str) -> Schedule:
    """In the owner's zone as it is now, so that the digest moves with them."""
    return build.cron(cron, scope.settings.time_zone)._replace(on_gap="shift")


def place_of(scope: Scope, moment: datetime) -> Place:
    plan = digests.get(scope.db, scope.owner)
    day_start, passed = start_of_day(scope, moment), []
    schedule = schedule_of(scope, plan.cron if plan else DEFAULT_CRON)
    for occurrence in occurrences.following(schedule, occurrences.just_before(day_start)):
        if occurrence > moment:
            break
        passed.append(occurrence)
    return Place(day_start, passed[-2] if len(passed) > 1 else None)


def start_of_day(scope: Scope, moment: datetime) -> datetime:
    local, clock = scope.local(moment), scope.day_starts
    day = local.date() - timedelta(days=local.time() < clock)
    return datetime.combine(day, clock, local.tzinfo).astimezone(UTC)

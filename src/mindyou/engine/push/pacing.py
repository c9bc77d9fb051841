"""Keeping to a service's rate, its stated waits and the owner's daily quota, and remembering how it last answered."""

from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta
from typing import Literal, NamedTuple

from mindyou.engine.runtime import Scope
from mindyou.model.channel import Channel, Outcome, Rate
from mindyou.model.limits import KEPT_FOR_REMINDERS
from mindyou.store import channels, state
from mindyou.store.channels import Pace

# A service counts a request when it arrives, a little after we send it, so each rate window is padded.
_MARGIN = timedelta(seconds=0.5)
_FAILED_TESTS = "failed_tests"
_CLOCK_SKEW = timedelta(minutes=1)


class FailedTest(NamedTuple):
    at: datetime
    cause: str


class Obstacle(NamedTuple):
    """Why a send must wait, and until when: the service's rate, a wait that it asked for, or the daily quota."""

    kind: Literal["rate", "held", "quota"]
    until: datetime


def reserve(scope: Scope, channel: Channel, rates: Sequence[Rate], digest_parts: int = 0) -> Obstacle | None:
    """Count one send against the channel's limits, or return what prevents it.

    A digest is allowed only if all its remaining `digest_parts` fit the quota.
    """
    if not rates and channel.daily_quota is None:
        return _held(scope, channels.pace(scope.db, scope.owner, channel.name))
    with scope.db.transaction(scope.owner):
        pace = channels.pace(scope.db, scope.owner, channel.name)
        if obstacle := _held(scope, pace) or _over_quota(scope, channel, pace, digest_parts):
            return obstacle
        if (until := _rate_allows_at(scope, pace, rates)) > scope.now:
            channels.save_pace(scope.db, scope.owner, channel.name, pace._replace(rests_until=until))
            return Obstacle("rate", until)
        count(scope, channel, rates)
    return None


def count(scope: Scope, channel: Channel, rates: Sequence[Rate]) -> None:
    """Record a send in the channel's rate window and daily quota, inside the caller's transaction."""
    pace = channels.pace(scope.db, scope.owner, channel.name)
    recent = (*_recent(scope, pace), scope.now)[-max(rate.sends for rate in rates) :] if rates else ()
    used = 0 if channel.daily_quota is None else used_today(scope, pace) + 1
    pace = pace._replace(recent_sends=recent, rests_until=None, quota_day=_today(scope), quota_used=used)
    channels.save_pace(scope.db, scope.owner, channel.name, pace)


def settle(scope: Scope, channel: Channel, outcome: Outcome) -> None:
    """Record the service's answer to a counted send. One that certainly did not arrive is refunded to the quota."""
    pace = channels.pace(scope.db, scope.owner, channel.name)
    if outcome.status in ("accepted", "queued"):
        pace = pace._replace(last_sent_at=scope.now)
    elif outcome.status != "unknown":
        pace = pace._replace(quota_used=max(0, pace.quota_used - 1))
    if outcome.wait_seconds:
        pace = pace._replace(held_until=scope.now + timedelta(seconds=outcome.wait_seconds))
    channels.save_pace(scope.db, scope.owner, channel.name, pace)


def record_test(scope: Scope, name: str, failure: str | None) -> None:
    """Remember why the channel's test failed, or with None forget it. The caller's transaction holds the owner."""
    known = state.read(scope.db, scope.owner, _FAILED_TESTS) or {}
    if known.pop(name, None) or failure:
        latest = {name: [scope.now.isoformat(), failure]} if failure else {}
        state.write(scope.db, scope.owner, _FAILED_TESTS, known | latest)


def failed_test(scope: Scope, name: str) -> FailedTest | None:
    """The channel's latest test, if that failed and the service has taken nothing since."""
    stored = (state.read(scope.db, scope.owner, _FAILED_TESTS) or {}).get(name)
    if stored is None:
        return None
    failed = FailedTest(datetime.fromisoformat(stored[0]), stored[1])
    sent_at = channels.pace(scope.db, scope.owner, name).last_sent_at
    return None if sent_at and sent_at > failed.at else failed


def used_today(scope: Scope, pace: Pace) -> int:
    """How much of the daily quota is used, on the owner's present date."""
    return pace.quota_used if pace.quota_day == _today(scope) else 0


def _held(scope: Scope, pace: Pace) -> Obstacle | None:
    return Obstacle("held", pace.held_until) if pace.held_until and pace.held_until > scope.now else None


def _over_quota(scope: Scope, channel: Channel, pace: Pace, digest_parts: int) -> Obstacle | None:
    needed = digest_parts + KEPT_FOR_REMINDERS if digest_parts else 1
    if channel.daily_quota is None or used_today(scope, pace) + needed <= channel.daily_quota:
        return None
    local = scope.local(scope.now)
    return Obstacle("quota", datetime.combine(local.date() + timedelta(days=1), time(), local.tzinfo).astimezone(UTC))


def _rate_allows_at(scope: Scope, pace: Pace, rates: Sequence[Rate]) -> datetime:
    recent = _recent(scope, pace)
    full = (rate for rate in rates if len(recent) >= rate.sends)
    return max((recent[-rate.sends] + timedelta(seconds=rate.seconds) + _MARGIN for rate in full), default=scope.now)


def _recent(scope: Scope, pace: Pace) -> list[datetime]:
    """The recent sends, oldest first, without any that a clock step has left in the future."""
    return sorted(sent_at for sent_at in pace.recent_sends if sent_at <= scope.now + _CLOCK_SKEW)


def _today(scope: Scope) -> str:
    return scope.local(scope.now).date().isoformat()

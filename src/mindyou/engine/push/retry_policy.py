"""What becomes of a push after an attempt: sent, retried later, passed to the fallback channel, or failed.

Each function returns the push as it is to be saved, and runs inside the transaction that saves it.
"""

from datetime import datetime, timedelta

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.push import pacing
from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.channel import Channel, Outcome, Part
from mindyou.model.delivery import DIGEST, Delivery, State, to_channel
from mindyou.store import channels, digests, outbox, reminders, replies

TAKEN = ("accepted", "queued")
"""The outcomes in which the service has the message."""

_RETRY_SECONDS = (5, 15, 60, 300, 900, 1800, 3600, 7200, 14_400)
_QUOTABLE = timedelta(days=30)
_ATTEMPTS_BEFORE_FALLBACK = 4
_LONGEST_WAIT_BEFORE_FALLBACK = timedelta(minutes=5)


def answered(scope: Scope, push: Delivery, channel: Channel, part: Part, outcome: Outcome) -> Delivery:
    """Apply the service's answer to one part."""
    pacing.settle(scope, channel, outcome)
    if outcome.status in TAKEN:
        if outcome.message_id:
            replies.remember_message(scope.db, push, outcome.message_id, scope.now, scope.now - _QUOTABLE)
        return _part_sent(scope, push, part, outcome)
    cause = outcome.cause or phrase("deliveries.fault")
    if part.total > 1:
        cause = phrase("deliveries.of_part", number=part.number, total=part.total, cause=cause)
    state: State = "unknown" if outcome.status == "unknown" else "failed"
    if push.state != "waiting":
        return lifecycle.push_failed_late(push, state, cause.say(scope.settings.language), scope.now)
    if outcome.status == "retry":
        return retried(scope, push, outcome._replace(cause=cause))
    return given_up(scope, lifecycle.push_attempt_failed(push), state, cause)


def retried(scope: Scope, push: Delivery, outcome: Outcome) -> Delivery:
    """Count a failed attempt and schedule the next, or give up once the retries are spent."""
    push, cause = lifecycle.push_attempt_failed(push), outcome.cause or phrase("deliveries.fault")
    if push.attempts > len(_RETRY_SECONDS) or (push.attempts >= _ATTEMPTS_BEFORE_FALLBACK and _fallback(scope, push)):
        return given_up(scope, push, "failed", phrase("deliveries.gave_up", attempts=push.attempts, cause=cause))
    wait = timedelta(seconds=max(_RETRY_SECONDS[push.attempts - 1], outcome.wait_seconds or 0))
    return _put_off(scope, push, scope.now + wait, cause)


def obstructed(scope: Scope, push: Delivery, obstacle: pacing.Obstacle) -> Delivery:
    """Defer a push that a service's wait or the daily quota prevents. A digest that is over quota is skipped."""
    if obstacle.kind == "held":
        until = f"{scope.local(obstacle.until):%Y-%m-%d %H:%M}"
        return _put_off(scope, push, obstacle.until, phrase("deliveries.held", until=until))
    if push.reminder_id == DIGEST:
        # With a small quota this happens every day, so it is not reported as a failure.
        return skipped(scope, push, _handed_on(scope, push, phrase("deliveries.quota_kept")))
    return _put_off(scope, push, obstacle.until, phrase("deliveries.quota_spent"))


def retimed(scope: Scope, push: Delivery) -> Delivery:
    """Time a deferred nag or retry by the present quiet hours. Its back-off and the service's own wait still hold."""
    ready_at = scope.now
    if push.attempts and push.send_at:
        back_off = timedelta(seconds=_RETRY_SECONDS[min(push.attempts, len(_RETRY_SECONDS)) - 1])
        ready_at = max(ready_at, min(push.send_at, push.updated_at + back_off))
    held_until = channels.pace(scope.db, scope.owner, push.channel or "").held_until
    return lifecycle.push_deferred(push, scope.outside_quiet_hours(max(ready_at, held_until or ready_at)), scope.now)


def given_up(scope: Scope, push: Delivery, state: State, cause: Phrase) -> Delivery:
    """End a waiting push in this state, and copy it to the fallback channel if there is one."""
    return _finished(scope, push, state, _handed_on(scope, push, cause)) if push.state == "waiting" else push


def skipped(scope: Scope, push: Delivery, cause: Phrase) -> Delivery:
    """End a waiting push as missed, which the owner is not told about."""
    return _finished(scope, push, "missed", cause) if push.state == "waiting" else push


def _part_sent(scope: Scope, push: Delivery, part: Part, outcome: Outcome) -> Delivery:
    """Record an accepted part. The last makes the push sent, even if it was withdrawn while that was in flight."""
    push = lifecycle.push_part_sent(push, part.number, scope.now, is_last=part.number == part.total)
    return _finished(scope, push, "sent", outcome.cause) if part.number == part.total else push


def _put_off(scope: Scope, push: Delivery, until: datetime, cause: Phrase) -> Delivery:
    """Defer the push. If the wait is long or the push would not last that long, use the fallback channel instead."""
    if push.state != "waiting":
        return push
    until = scope.outside_quiet_hours(until) if push.attempts else until
    replaced_at = _replaced_at(scope, push)
    too_late = push.has_expired(until) or (replaced_at is not None and until >= replaced_at)
    if (too_late or until - scope.now > _LONGEST_WAIT_BEFORE_FALLBACK) and _fallback(scope, push):
        return given_up(scope, push, "failed", cause)
    return lifecycle.push_deferred(push, until, scope.now, cause.say(scope.settings.language))


def _replaced_at(scope: Scope, push: Delivery) -> datetime | None:
    """When the next occurrence, nag or digest will take the place of this push."""
    if push.reminder_id == DIGEST:
        plan = digests.get(scope.db, scope.owner)
        return plan.next_at if plan else None
    reminder = reminders.by_id(scope.db, scope.owner, [push.reminder_id]).get(push.reminder_id)
    return reminder.next_at if reminder else None


def _finished(scope: Scope, push: Delivery, state: State, cause: Phrase | None) -> Delivery:
    words = cause.say(scope.settings.language) if cause else None
    return lifecycle.push_finished(push, state, words, scope.now)


def _handed_on(scope: Scope, push: Delivery, cause: Phrase) -> Phrase:
    """Copy the push to the fallback channel, if there is one. Returns the cause, extended to say so."""
    fallback = _fallback(scope, push) if push.state == "waiting" else None
    if fallback is None:
        return cause
    saving.save_deliveries(scope, [lifecycle.copy_to_channel(push, fallback, scope.now)])
    return phrase("deliveries.handed_on", cause=cause, fallback=fallback)


def _fallback(scope: Scope, push: Delivery) -> str | None:
    """The channel's fallback. None if it has none, or if that has had this round, which ends a cycle of fallbacks."""
    channel = channels.get(scope.db, scope.owner, push.channel or "")
    if channel is None or channel.fallback is None or outbox.same_round(scope.db, push, to_channel(channel.fallback)):
        return None
    return channel.fallback

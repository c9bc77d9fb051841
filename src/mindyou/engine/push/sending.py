"""One attempt at a leased push: send its next part, or find why it cannot go now, and record the result."""

import threading
import time
from collections.abc import Callable
from datetime import timedelta
from functools import cache, partial

from mindyou.catalogue import phrase
from mindyou.channels.guard import Guard
from mindyou.channels.registry import service_of
from mindyou.channels.sender import Sender
from mindyou.channels.splitting import split
from mindyou.engine.digest import composing
from mindyou.engine.faults import FaultLog, log
from mindyou.engine.push import messages, pacing, retry_policy
from mindyou.engine.reminders import saving
from mindyou.engine.runtime import LOCAL, Runtime, Scope
from mindyou.model import lifecycle
from mindyou.model.channel import Channel, Outcome, Part
from mindyou.model.delivery import DIGEST, Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.store import channels, outbox, reminders
from mindyou.store.outbox import Lease

Fate = Callable[[Scope, Delivery], Delivery]
"""Given the push as it is stored, inside the transaction that saves what it returns."""

_BRIEF_REST = timedelta(seconds=2)
_RECORDING_SECONDS = 15.0
_GUARD = Guard()


class Attempt:
    def __init__(self, runtime: Runtime, lease: Lease, faults: FaultLog, stopping: threading.Event) -> None:
        self._runtime = runtime
        self._lease = lease
        self._faults = faults
        self._stopping = stopping

    def run(self) -> bool:
        """Returns False when the channel's rate allows nothing for now."""
        try:
            fate = self._decide()
        except Exception as error:
            if _is_outage(error):
                raise
            self._faults.record("sending", error)
            fate = partial(retry_policy.retried, outcome=Outcome("retry", phrase("deliveries.fault")))
        self._record(fate or _unchanged)
        return fate is not None

    def _scope(self) -> Scope:
        return self._runtime.scope(self._lease.owner)

    def _decide(self) -> Fate | None:
        scope = self._scope()
        push = outbox.held(scope.db, self._lease)
        if push is None:
            outbox.fail_unreadable(scope.db, self._lease, scope.say("deliveries.unreadable"))
        if push is None or push.state != "waiting":
            return _unchanged
        if push.has_expired(scope.now):
            return lambda scope, push: lifecycle.withdrawn(push, "expired", scope.now)
        if (push.attempts or push.reason == "nag") and (morning := scope.outside_quiet_hours(scope.now)) > scope.now:
            return lambda scope, push: lifecycle.push_deferred(push, morning, scope.now)
        channel = channels.get(scope.db, scope.owner, push.channel or "")
        if channel is None:
            return partial(
                retry_policy.given_up, state="failed", cause=phrase("deliveries.channel_removed", name=push.channel)
            )
        reminder = reminders.by_id(scope.db, scope.owner, [push.reminder_id]).get(push.reminder_id)
        text = _new_text(scope, push, reminder)
        if text == "":
            return partial(retry_policy.skipped, cause=phrase("digest.nothing_to_report"))
        if text is None:
            return self._send(channel, push, reminder)
        fate = self._send(channel, lifecycle.push_reworded(push, text), reminder)
        return fate and (lambda scope, stored: fate(scope, lifecycle.push_reworded(stored, text)))

    def _send(self, channel: Channel, push: Delivery, reminder: Reminder | None) -> Fate | None:
        try:
            parts = split(channel, messages.message(self._scope(), push, reminder, self._lease.push_id))
        except MindyouError as error:
            if _is_outage(error):
                raise
            return partial(retry_policy.given_up, state="failed", cause=error.phrase)
        part = parts[min(push.parts_sent, len(parts) - 1)]
        obstacle = self._reserve(channel, push, part)
        if obstacle:
            return None if obstacle.kind == "rate" else partial(retry_policy.obstructed, obstacle=obstacle)
        # Composing a digest or resting takes seconds, in which the push may have been withdrawn or taken over.
        stored = outbox.held(self._runtime.db, self._lease)
        if stored is None or stored.state != "waiting":
            return _unchanged
        outcome = sender_for(self._scope()).send(channel, part)
        self._log(push, channel, part, outcome)
        return partial(retry_policy.answered, channel=channel, part=part, outcome=outcome)

    def _reserve(self, channel: Channel, push: Delivery, part: Part) -> pacing.Obstacle | None:
        rates = service_of(channel).limits.rates
        digest_parts = part.total - part.number + 1 if push.reminder_id == DIGEST else 0
        scope = self._scope()
        obstacle = pacing.reserve(scope, channel, rates, digest_parts)
        # Sitting out a second's rest lets a single run send all the parts of a message.
        if obstacle and obstacle.kind == "rate" and (rest := obstacle.until - scope.now) <= _BRIEF_REST:
            self._stopping.wait(rest.total_seconds() + 0.01)
            return pacing.reserve(self._scope(), channel, rates, digest_parts)
        return obstacle

    def _record(self, fate: Fate) -> None:
        """An answer that is not recorded means a repeat, so a short outage of the store is sat out."""
        deadline = time.monotonic() + _RECORDING_SECONDS
        while True:
            try:
                return self._save(fate)
            except MindyouError as error:
                if not _is_outage(error) or time.monotonic() > deadline or self._stopping.wait(0.5):
                    raise

    def _save(self, fate: Fate) -> None:
        scope = self._scope()
        with scope.db.transaction(scope.owner):
            if push := outbox.held(scope.db, self._lease):
                saving.save_deliveries(scope, [fate(scope, push)])
            outbox.release(scope.db, self._lease)

    def _log(self, push: Delivery, channel: Channel, part: Part, outcome: Outcome) -> None:
        facts = {
            "owner": push.owner,
            "reminder_id": push.reminder_id,
            "delivery_id": push.id,
            "channel": channel.name,
            "part": part.number,
            "outcome": outcome.status,
            "code": outcome.code,
        }
        write = log.info if outcome.status in retry_policy.TAKEN else log.warning
        write("push %s to %s: %s", push.id, channel.name, outcome.status, extra=facts)


def _new_text(scope: Scope, push: Delivery, reminder: Reminder | None) -> str | None:
    """The text to send if it is not the stored one: a digest's, which may be empty, or an edited reminder's."""
    if push.reminder_id == DIGEST and not push.text:
        digest = composing.compose(scope, push.occurrence_at)
        return "" if digest.is_empty else digest.text
    if reminder and (reminder.text != push.text or push.updated_at < reminder.updated_at <= scope.now):
        return reminder.text
    return None


def _unchanged(_: Scope, push: Delivery) -> Delivery:
    return push


def _is_outage(error: Exception) -> bool:
    return isinstance(error, MindyouError) and error.code == "store_unavailable"


def guard_for(scope: Scope) -> Guard | None:
    at_own_machine = scope.owner == LOCAL and not scope.db.shared
    return None if at_own_machine or scope.settings.allow_private_channels else _GUARD


def sender_for(scope: Scope) -> Sender:
    return _sender(guard_for(scope))


@cache
def _sender(guard: Guard | None) -> Sender:
    return Sender(guard=guard)

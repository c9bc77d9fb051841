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
from mindyou.engine.reminders import saving, timing
from mindyou.engine.runtime import LOCAL, Runtime, Scope
from mindyou.model import lifecycle
from mindyou.model.channel import Channel, Outcome, Part
from mindyou.model.delivery import DIGEST, Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.store import channels, outbox, reminders
from mindyou.store.outbox import Lease

Update = Callable[[Scope, Delivery], Delivery]
"""Takes the push as it is stored, and returns it as it is to be saved. It runs inside that transaction."""

_BRIEF_REST = timedelta(seconds=2)
_RECORDING_SECONDS = 15.0
_GUARD = Guard()


class Attempt:
    """Works on one leased push: sends at most one part, saves what became of it, and releases the lease."""

    def __init__(self, runtime: Runtime, lease: Lease, faults: FaultLog, stopping: threading.Event) -> None:
        self._runtime = runtime
        self._lease = lease
        self._faults = faults
        self._stopping = stopping

    def run(self) -> bool:
        """Make the attempt. Returns False if the rate allows no send now. An outage of the store is raised."""
        try:
            update = self._decide()
        except Exception as error:
            if _is_outage(error):
                raise
            self._faults.record("sending", error)
            update = partial(retry_policy.retried, outcome=Outcome("retry", phrase("deliveries.fault")))
        self._record(update or _unchanged)
        return update is not None

    def _scope(self) -> Scope:
        return self._runtime.scope(self._lease.owner)

    def _decide(self) -> Update | None:
        """Send the next part if nothing prevents it. Returns how to update the push, or None at the rate limit."""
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
        # A date falls due before dawn. A program may want it then, but a person's phone should not ring.
        is_for_a_person = reminder and push.quiet and channel.kind != "webhook"
        hour = timing.date_push_time(scope, reminder, push.occurrence_at) if reminder and is_for_a_person else None
        if hour and hour > scope.now:
            return lambda scope, push: lifecycle.push_deferred(push, hour, scope.now)
        text = _new_text(scope, push, reminder)
        if text == "":
            return partial(retry_policy.skipped, cause=phrase("digest.nothing_to_report"))
        if text is None:
            return self._send(channel, push, reminder)
        update = self._send(channel, lifecycle.push_reworded(push, text), reminder)
        return update and (lambda scope, stored: update(scope, lifecycle.push_reworded(stored, text)))

    def _send(self, channel: Channel, push: Delivery, reminder: Reminder | None) -> Update | None:
        """Split the message, reserve a send and make it. Returns as `_decide` does."""
        try:
            parts = split(channel, messages.message(self._scope(), push, reminder, self._lease.push_id, channel))
        except MindyouError as error:
            if _is_outage(error):
                raise
            return partial(retry_policy.given_up, state="failed", cause=error.phrase)
        part = parts[min(push.parts_sent, len(parts) - 1)]
        obstacle = self._reserve(channel, push, part)
        if obstacle:
            return None if obstacle.kind == "rate" else partial(retry_policy.obstructed, obstacle=obstacle)
        # Composing a digest or waiting for the rate takes seconds. The push may since have been withdrawn or retaken.
        stored = outbox.held(self._runtime.db, self._lease)
        if stored is None or stored.state != "waiting":
            return _unchanged
        outcome = sender_for(self._scope()).send(channel, part)
        self._log(push, channel, part, outcome)
        return partial(retry_policy.answered, channel=channel, part=part, outcome=outcome)

    def _reserve(self, channel: Channel, push: Delivery, part: Part) -> pacing.Obstacle | None:
        """Count this send against the channel's limits, or return what prevents it."""
        rates = service_of(channel).limits.rates
        digest_parts = part.total - part.number + 1 if push.reminder_id == DIGEST else 0
        scope = self._scope()
        obstacle = pacing.reserve(scope, channel, rates, digest_parts)
        # Waiting out a short rate limit lets one `worker --once` send all the parts of a message.
        if obstacle and obstacle.kind == "rate" and (rest := obstacle.until - scope.now) <= _BRIEF_REST:
            self._stopping.wait(rest.total_seconds() + 0.01)
            return pacing.reserve(self._scope(), channel, rates, digest_parts)
        return obstacle

    def _record(self, update: Update) -> None:
        """Save the result, retrying through a short outage of the store: an unrecorded send would be repeated."""
        deadline = time.monotonic() + _RECORDING_SECONDS
        while True:
            try:
                return self._save(update)
            except MindyouError as error:
                if not _is_outage(error) or time.monotonic() > deadline or self._stopping.wait(0.5):
                    raise

    def _save(self, update: Update) -> None:
        scope = self._scope()
        with scope.db.transaction(scope.owner):
            if push := outbox.held(scope.db, self._lease):
                saving.save_deliveries(scope, [update(scope, push)])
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
    """The text to send in place of the stored one, or None to keep that.

    A scheduled digest is composed here, and is empty if it has nothing to report. An edited reminder sends its new
    text.
    """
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
    """The guard that keeps this owner's channels to public addresses, or None if they may reach private ones."""
    at_own_machine = scope.owner == LOCAL and not scope.db.shared
    return None if at_own_machine or scope.settings.allow_private_channels else _GUARD


def sender_for(scope: Scope) -> Sender:
    """The process's shared sender, with this owner's guard."""
    return _sender(guard_for(scope))


@cache
def _sender(guard: Guard | None) -> Sender:
    return Sender(guard=guard)

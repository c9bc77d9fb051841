"""Pushes for a program that asks for them and sends them on by itself, as Hermes's cron does.

It stands in for a default channel. A push is recorded as sent once `hand_over` has returned, so a failure repeats it.
"""

from collections.abc import Callable

from mindyou.engine import clock_jumps
from mindyou.engine.digest import composing
from mindyou.engine.push import escalation, messages
from mindyou.engine.reminders import firing, saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.delivery import DIGEST, Delivery

_MOST_AT_ONCE = 10


def relay_due(scope: Scope, channel: str, hand_over: Callable[[str], None]) -> None:
    """Fire what is due, and pass up to ten pushes to `hand_over` as one text."""
    if not scope.is_on:
        return
    clock_jumps.check(scope)
    firing.fire_batch(scope.runtime, scope.owner)
    scope = scope.runtime.scope(scope.owner)
    if due := escalation.due_for_relay(scope, channel, _MOST_AT_ONCE):
        written = [messages.message(scope, push, reminder, "", None) for reminder, push in due]
        hand_over("\n\n".join("\n".join((message.title, *message.items)) for message in written))
        _record(scope, [push for _, push in due])


def relay_digest(scope: Scope, channel: str, hand_over: Callable[[str], None]) -> None:
    """Pass the digest to `hand_over`, unless it has nothing to report."""
    if scope.is_on and not (digest := composing.compose(scope)).is_empty:
        hand_over(digest.text)
        _record(scope, [lifecycle.new_digest(scope.owner, channel, scope.now, "due", digest.text, scope.now)])
        saving.trim_history(scope, [(scope.owner, DIGEST)])


def _record(scope: Scope, pushes: list[Delivery]) -> None:
    sent = [lifecycle.push_part_sent(push, 1, scope.now) for push in pushes]
    with scope.db.transaction(scope.owner):
        saving.save_deliveries(scope, [lifecycle.push_finished(push, "sent", None, scope.now) for push in sent])

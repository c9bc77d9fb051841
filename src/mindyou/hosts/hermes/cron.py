"""Hermes's script-only cron job, standing in for a default channel. Whether Hermes delivers the text is never known."""

from collections.abc import Callable, Iterator

from mindyou.engine.conversations import collecting
from mindyou.engine.digest import composing
from mindyou.engine.push import escalation, messages, retry_policy
from mindyou.engine.runtime import Runtime, Scope
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder
from mindyou.store import deliveries, outbox, reminders

CHANNEL = "hermes-cron"
_MOST_AT_ONCE = 10
_ROWS_OF_A_ROUND = 20


def relay_due(runtime: Runtime, hand_over: Callable[[str], None]) -> None:
    """`hand_over` gets the text before anything is recorded as sent: if it fails, everything is still due."""
    if not runtime.scope().is_on:
        return
    collecting.fire_share(runtime.scope())
    scope = runtime.scope()
    due = [each for each in reminders.of_owner(scope.db, scope.owner) if each.due_since and each.status == "active"]
    with scope.db.transaction(scope.owner):
        texts = []
        for reminder, push in _unsent(scope, due):
            deliveries.insert(scope.db, [push._replace(state="sent", send_at=None)])
            message = messages.message(scope, push, reminder, "")
            texts.append("\n".join((message.title, *message.items)))
            if len(texts) == _MOST_AT_ONCE:
                break
        if texts:
            hand_over("\n\n".join(texts))


def relay_digest(runtime: Runtime, hand_over: Callable[[str], None]) -> None:
    scope = runtime.scope()
    if scope.is_on and not (digest := composing.compose(scope)).is_empty:
        hand_over(digest.text)


def _unsent(scope: Scope, due: list[Reminder]) -> Iterator[tuple[Reminder, Delivery]]:
    for reminder in due:
        history = deliveries.history(scope.db, scope.owner, reminder.id, _ROWS_OF_A_ROUND)
        latest = next((each for each in history if each.channel is None and each.reason != "recall"), None)
        if latest is None or latest.quiet or latest.state == "missed" or latest.occurrence_at != reminder.due_since:
            continue
        push = retry_policy.copy_to_channel(scope, latest, CHANNEL)
        if outbox.same_round(scope.db, latest, push.destination) is None:
            push_at = escalation.when_to_push(scope, reminder, latest)
            if push_at and push_at <= scope.now:
                yield reminder, push

"""Handing a delivery to a conversation, and learning what became of it."""

from datetime import timedelta
from typing import NamedTuple

from mindyou.engine.conversations import attention
from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import Delivery, Route
from mindyou.model.event import Event, Host
from mindyou.model.reminder import Reminder
from mindyou.store import deliveries, reminders

_CONSIDERED = 50
_UNCONFIRMED_HOLD = timedelta(minutes=10)
_WAKE_TRANSIT = timedelta(seconds=30)


class Due(NamedTuple):
    reminder: Reminder
    delivery: Delivery


def pending(scope: Scope, conversation: Conversation, destination: str, route: Route) -> list[Due]:
    """What this conversation could be handed by this route, oldest first."""
    found = deliveries.pending(scope.db, scope.owner, destination, _CONSIDERED)
    found = [delivery for delivery in found if _is_available(scope, delivery, conversation, route)]
    by_id = reminders.by_id(scope.db, scope.owner, [delivery.reminder_id for delivery in found])
    return [Due(by_id[delivery.reminder_id], delivery) for delivery in found if delivery.reminder_id in by_id]


def hand(scope: Scope, conversation: Conversation, due: Due, route: Route, marker: str | None = None) -> None:
    def transition(state: lifecycle.ReminderState) -> lifecycle.ReminderState:
        state = state if due.delivery.id else lifecycle.showing(state, scope.now)
        delivery = due.delivery if due.delivery.id else state.deliveries[-1]
        state = lifecycle.sent(state, scope, delivery, conversation.id, route, marker)
        if due.reminder.bound and route in ("prompt", "tool"):
            return lifecycle.confirmed(state, scope, state.deliveries[-1])
        return state

    saving.advance(scope, reminders.by_id(scope.db, scope.owner, [due.reminder.id]).values(), transition)


def confirm(scope: Scope, due: Due) -> None:
    saving.advance(scope, [due.reminder], lambda state: lifecycle.confirmed(state, scope, due.delivery))


def follow_up(scope: Scope, conversation: Conversation, event: Event, host: Host, markers: list[str]) -> bool:
    """Settle what this conversation was handed, in the light of the event. Returns whether a wake was confirmed."""
    taken = deliveries.taken_by(scope.db, scope.owner, conversation.id)
    by_id = reminders.by_id(scope.db, scope.owner, [delivery.reminder_id for delivery in taken])
    woken = False
    for due in [Due(by_id[delivery.reminder_id], delivery) for delivery in taken if delivery.reminder_id in by_id]:
        delivery = due.delivery
        if delivery.marker in markers and due.reminder.status == "active":
            confirm(scope, due)
            woken = True
        elif delivery.state != "sent":
            continue
        elif event.kind in ("start", "end"):
            _take_back(scope, due)
        elif delivery.route == "start" and due.reminder.bound:
            confirm(scope, due)
    if event.kind == "output":
        attention.after_reply(scope, conversation, event.text if host.gives_reply else None)
    return woken


def _take_back(scope: Scope, due: Due) -> None:
    """The conversation closed or restarted before any reply. The marker stays, for a host that kept the wake."""
    saving.advance(scope, [due.reminder], lambda state: lifecycle.requeued(state, scope.now, due.delivery))


def _is_available(scope: Scope, delivery: Delivery, conversation: Conversation, route: Route) -> bool:
    if delivery.expires_at is not None and delivery.expires_at < scope.now:
        return False
    if delivery.state == "waiting":
        return True
    unconfirmed_for = scope.now - delivery.updated_at
    is_own_wake = delivery.conversation == conversation.id and delivery.route == "wake"
    if route != "wake":
        return is_own_wake or (delivery.conversation != conversation.id and unconfirmed_for >= _UNCONFIRMED_HOLD)
    if is_own_wake:
        # Only if the process that took it came before this one, and so may have died holding it.
        return delivery.updated_at < scope.runtime.started_at and unconfirmed_for >= _WAKE_TRANSIT
    return delivery.route == "start" and unconfirmed_for >= _UNCONFIRMED_HOLD

"""Ending an occurrence, and what is still on its way for it."""

from datetime import datetime

from mindyou.engine.runtime import Scope
from mindyou.model.delivery import Delivery, State
from mindyou.model.reminder import ClosedBy, Reminder
from mindyou.store import deliveries


def withdrawn(delivery: Delivery, cause: str, now: datetime) -> Delivery:
    """What was handed over but never confirmed may have arrived, so it does not count as missed."""
    state: State = "missed" if delivery.state == "waiting" else "unknown"
    return delivery._replace(state=state, cause=cause, updated_at=now, send_at=None, escalate_at=None)


def withdraw_deliveries(scope: Scope, reminder: Reminder, cause: str) -> None:
    outstanding = deliveries.outstanding(scope.db, [(reminder.owner, reminder.id)])
    deliveries.save(scope.db, [withdrawn(delivery, cause, scope.now) for delivery in outstanding])


def at_rest(reminder: Reminder) -> Reminder:
    """With no occurrence open."""
    return reminder._replace(
        due_since=None, again_at=None, again_reason=None, raise_at=None, attention=None, noticed=False
    )


def occurrence_closed(reminder: Reminder, by: ClosedBy | None, now: datetime) -> Reminder:
    """The reminder itself closes with it, unless its schedule has more to come."""
    reminder = at_rest(reminder)._replace(closed_at=now, closed_by=by)
    if reminder.scheduled_at is not None:
        return reminder
    return reminder._replace(status="ended" if by in (None, "delivery") else "done")

"""Loading a reminder's state, and storing what `model/lifecycle.py` makes of it. Nothing else writes either table."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta

from mindyou.engine.reminders import lookup
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.delivery import Delivery
from mindyou.model.errors import MindyouError, QuotaError
from mindyou.model.lifecycle import NEXT_ROUND, ReminderState
from mindyou.model.limits import WAITING_TRIGGERS
from mindyou.model.reminder import Reminder
from mindyou.store import clock, deliveries, reminders

Transition = Callable[[ReminderState], ReminderState]
Change = tuple[ReminderState, ReminderState]
"""A state as it was loaded, and as it is to be."""


def change(scope: Scope, reminder_id: int, transition: Transition, revision: int | None = None) -> Reminder:
    """Apply what a person or an agent does, in one transaction. If it makes a difference, that is a new revision.

    With `revision`, it is refused if the reminder has had another since.
    """
    with scope.db.transaction(scope.owner):
        (before,) = load(scope, [lookup.stored(scope, reminder_id)])
        after = transition(before)
        if revision not in (None, before.reminder.revision):
            raise MindyouError("schedule_conflict", "reminders.conflict", field="revision", id=reminder_id)
        if after != before:
            revised = after.reminder._replace(revision=before.reminder.revision + 1, updated_at=scope.now)
            after = after._replace(reminder=revised)
            save(scope, [(before, after)])
        return after.reminder


def advance(scope: Scope, found: Iterable[Reminder], transition: Transition) -> None:
    """Apply what an event or the clock does to each reminder. The caller's transaction read them."""
    save(scope, [(state, transition(state)) for state in load(scope, list(found))])


def create(scope: Scope, planned: Reminder) -> Reminder:
    """Store a new reminder under the owner's next id."""
    with scope.db.transaction(scope.owner):
        reminder = planned._replace(id=reminders.next_id(scope.db, scope.owner))
        # Counting is slow for a large owner, and needless until as many have been made as may be open.
        if reminder.id > scope.settings.max_reminders:
            _require_room(scope)
        if reminder.trigger_key:
            _require_room_for_trigger(scope)
        reminders.insert(scope.db, [reminder])
        return reminder


def insert(scope: Scope, states: Sequence[ReminderState], keeps_delivery_ids: bool = False) -> None:
    """Store imported reminders with their histories. The caller has given them ids, and checked the quota.

    With `keeps_delivery_ids`, a history is stored under the ids that it has, if they are all free.
    """
    reminders.insert(scope.db, [state.reminder for state in states])
    for _, history in states:
        if history and not (keeps_delivery_ids and deliveries.insert_with_ids(scope.db, history)):
            deliveries.insert(scope.db, history)


def load(scope: Scope, found: Sequence[Reminder]) -> list[ReminderState]:
    """Pair each reminder with its outstanding deliveries. The reminders may belong to several owners."""
    outstanding = defaultdict(list)
    keys = [(each.owner, each.id) for each in found if each.first_delivery_at or each.due_since]
    for delivery in deliveries.outstanding(scope.db, keys):
        outstanding[delivery.owner, delivery.reminder_id].append(delivery)
    return [ReminderState(each, tuple(outstanding.get((each.owner, each.id), ()))) for each in found]


def rewind(scope: Scope, ids: Sequence[int], jumped_from: datetime | None) -> None:
    """Apply `lifecycle.rewound` to these reminders, inside a transaction that holds their owner.

    For the digest's id, and for a reminder that cannot be read, only the deliveries are rewound.
    """
    db, found = scope.db, reminders.by_id(scope.db, scope.owner, ids)
    for number in ids:
        old = tuple(deliveries.outstanding_or_later(db, scope.owner, number, scope.now))
        if number in found:
            after = lifecycle.rewound(ReminderState(found[number], old), scope, jumped_from)
            # The quota is not checked: this only reopens what should never have closed.
            reminders.update(db, [(found[number], after.reminder)])
            new = after.deliveries
        else:
            new = lifecycle.deliveries_rewound(old, scope.now)
        clock.delete_deliveries(db, scope.owner, list({each.id for each in old} - {each.id for each in new}))
        changed = [each for each in new if each not in old]
        save_deliveries(scope, changed)
        deliveries.update_created_at(db, [each for each in changed if each.id])


def save(scope: Scope, changes: Sequence[Change]) -> None:
    """Store the changes, inside the transaction that loaded them. One that opens a reminder must fit the quota."""
    edited, written, with_history = [], [], []
    for before, after in changes:
        if after.reminder != before.reminder:
            edited.append((before.reminder, after.reminder))
            if after.reminder.status != before.reminder.status and after.reminder.is_open > before.reminder.is_open:
                _require_room(scope)
            if after.reminder.trigger_key and not before.reminder.trigger_key:
                _require_room_for_trigger(scope)
        changed = [delivery for delivery in after.deliveries if delivery not in before.deliveries]
        written += changed
        if before.reminder.first_delivery_at and not all(delivery.id for delivery in changed):
            with_history.append((before.reminder.owner, before.reminder.id))
    if edited:
        clock.move_mark(scope.db, scope.now)
    reminders.update(scope.db, edited)
    save_deliveries(scope, written)
    trim_history(scope, with_history)


def save_deliveries(scope: Scope, changed: Sequence[Delivery]) -> None:
    """Store deliveries, new or changed. Call it directly only for those whose reminders stay as they are."""
    # A frequent reminder to a dead channel fails again and again. The owner is told only of its latest failure.
    failed = [each for each in changed if each.state == "failed" and each.id and not each.noticed]
    earlier = deliveries.unnoticed_before(scope.db, failed)
    deliveries.update(scope.db, [delivery for delivery in changed if delivery.id])
    deliveries.update(scope.db, [lifecycle.reported_failed(each) for each in earlier])
    deliveries.insert(scope.db, [numbered(scope, delivery) for delivery in changed if not delivery.id])


def numbered(scope: Scope, delivery: Delivery) -> Delivery:
    """A new delivery with the round that it would be stored under."""
    if delivery.round != NEXT_ROUND:
        return delivery
    return delivery._replace(round=deliveries.next_round(scope.db, *delivery[:3]))


def trim_history(scope: Scope, keys: Sequence[tuple[str, int]]) -> None:
    """Drop the finished deliveries that are too old or too many, for the reminders with these (owner, id) keys."""
    if keys:
        settings = scope.settings
        deliveries.prune(scope.db, keys, scope.now - timedelta(days=settings.history_days), settings.history_records)


def _require_room(scope: Scope) -> None:
    limit = scope.settings.max_reminders
    if reminders.count_open(scope.db, scope.owner) >= limit:
        raise QuotaError("limit_exceeded", "reminders.too_many_reminders", limit=f"{limit:,}")


def _require_room_for_trigger(scope: Scope) -> None:
    if reminders.count_waiting(scope.db, scope.owner) >= WAITING_TRIGGERS:
        raise QuotaError("limit_exceeded", "triggers.too_many", limit=f"{WAITING_TRIGGERS:,}")

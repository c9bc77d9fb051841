"""Firing due reminders: one transaction claims a batch, writes its deliveries and advances its schedules."""

import time
from collections.abc import Sequence
from datetime import timedelta
from functools import cache, partial

from mindyou.engine import faults, watch_files
from mindyou.engine.reminders import owner_batches, saving
from mindyou.engine.runtime import Runtime, Scope
from mindyou.model import lifecycle
from mindyou.model.errors import MindyouError
from mindyou.model.lifecycle import ReminderState
from mindyou.model.trigger import Outcome
from mindyou.store import agenda, channels, deliveries, reminders
from mindyou.store.database import Row

_RETRY_DAMAGED_AFTER = timedelta(hours=1)
# A batch of unusually hard schedules ends early: a shared store undoes a transaction that stays silent for long.
_MOST_CPU_SECONDS = 1.0


def fire_batch(runtime: Runtime, owner: str | None = None, limit: int | None = None) -> int:
    """Fire a batch for one owner or for all. Returns its size, which is 0 if other processes hold all that is due."""
    scope = runtime.scope(owner)
    batch = limit or scope.db.batch
    _expire(scope, owner, batch)
    if owner is None:
        return owner_batches.take_next(scope, limit, partial(_fire_if_free, scope, limit=batch))
    earliest = reminders.earliest_next_at(scope.db, owner)
    if earliest is None or earliest > scope.now:
        return 0
    with scope.db.transaction(owner):
        return _fire(scope, [owner], reminders.claim_due(scope.db, [owner], scope.now, batch))


def fire_urgent(scope: Scope, conversation: str, limit: int) -> int:
    """Fire a batch for an event in this conversation, the most urgent first. Returns its size."""
    _expire(scope, scope.owner, limit)
    with scope.db.transaction(scope.owner):
        return _fire(
            scope, [scope.owner], reminders.claim_urgent(scope.db, scope.owner, conversation, scope.now, limit)
        )


def fire_triggers(scope: Scope, ids: Sequence[int], outcome: Outcome, escalates: bool) -> list[ReminderState]:
    """Make due those of these reminders that still wait for their triggers, and return them as they are afterwards.

    With `escalates`, one that no conversation takes goes to the default channel.
    """
    db, owner = scope.db, scope.owner
    with db.transaction(owner):
        waiting = [each for each in reminders.by_id(db, owner, ids).values() if each.trigger_key]
        escalates = escalates and bool(waiting and channels.defaults(db, [owner]))
        saving.advance(scope, waiting, lambda state: lifecycle.triggered(state, scope, outcome, escalates))
        fired = reminders.by_id(db, owner, [each.id for each in waiting])
        return saving.load(scope, [fired[number] for number in sorted(fired)])


def report_lost_watchers(scope: Scope) -> None:
    """On a shared store, report this machine's dead watchers: another's worker may always renew their leases first."""
    if scope.db.shared:
        for reminder in reminders.by_id(
            scope.db, scope.owner, agenda.waiting_of_kind(scope.db, scope.owner, "watch")
        ).values():
            if outcome := watch_files.outcome_if_gone(scope, reminder):
                fire_triggers(scope, [reminder.id], outcome, escalates=True)


def _fired(scope: Scope, state: ReminderState, escalates: bool) -> ReminderState:
    """Start the reminder's round or, if it is only its watcher's lease that has run out, check on the watcher."""
    reminder = state.reminder
    if reminder.is_watching and not (reminder.next_at and reminder.next_at <= scope.now):
        return lifecycle.watcher_checked(state, scope, watch_files.outcome_if_gone(scope, reminder), escalates)
    return lifecycle.fired(state, scope, escalates)


def _fire_if_free(scope: Scope, owners: Sequence[str], limit: int) -> int:
    """Fire a batch for those of the owners whom no other transaction holds, and return its size."""
    with scope.db.transaction():
        free = scope.db.take_free(owners)
        return _fire(scope, free, reminders.claim_due(scope.db, free, scope.now, limit)) if free else 0


def _fire(scope: Scope, owners: Sequence[str], claimed: Sequence[Row]) -> int:
    """Fire the claimed rows of owners whom the caller's transaction holds, and return how many were handled.

    A reminder that cannot be fired is logged and put off, so that it does not stop the rest.
    """
    due, unreadable = reminders.TABLE.decode_all(claimed)
    failed: dict[tuple[str, int], Exception] = {
        (owner, number): MindyouError("store_damaged", "store.unreadable_reminder", id=number)
        for owner, number, *_ in unreadable
    }
    with_default = channels.defaults(scope.db, owners)
    scope_of = cache(partial(Scope, scope.runtime, now=scope.now))
    changes: list[saving.Change] = []
    deadline = time.thread_time() + _MOST_CPU_SECONDS
    for number, state in enumerate(saving.load(scope, due), 1):
        owner = state.reminder.owner
        try:
            changes.append((state, _fired(scope_of(owner), state, escalates=owner in with_default)))
        except Exception as error:
            if isinstance(error, MindyouError) and error.code == "store_unavailable":
                raise
            failed[owner, state.reminder.id] = error
        if number % 10 == 0 and time.thread_time() > deadline:
            break
    saving.save(scope, changes)
    for (_, reminder_id), fault in failed.items():
        faults.record(scope.runtime.home, f"firing reminder {reminder_id}", fault)
    if failed:
        reminders.put_off_damaged(scope.db, list(failed), scope.now + _RETRY_DAMAGED_AFTER)
    return len(changes) + len(failed)


def _expire(scope: Scope, owner: str | None, limit: int) -> None:
    """Give up on waiting deliveries whose `expires_after` has passed."""
    db = scope.db
    if not (late := deliveries.expired(db, owner, scope.now, limit)):
        return
    with db.transaction(owner):
        for each in db.take_free(list({delivery.owner for delivery in late})):
            ids = {delivery.reminder_id for delivery in late if delivery.owner == each}
            found = reminders.by_id(db, each, list(ids))
            saving.advance(scope, found.values(), lambda state: lifecycle.expired(state, scope.now))
            damaged = deliveries.outstanding(db, [(each, number) for number in ids - found.keys()])
            saving.save_deliveries(scope, [lifecycle.withdrawn(one, "expired", scope.now) for one in damaged])

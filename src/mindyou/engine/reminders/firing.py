"""The clock's path: claim what is due, write its deliveries and advance it, in one transaction."""

import time
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from mindyou.engine import faults
from mindyou.engine.reminders import expiry, rounds
from mindyou.engine.runtime import Runtime, Scope
from mindyou.model.errors import MindyouError
from mindyou.store import due, reminders
from mindyou.store.database import Row

_FAULTY_REST = timedelta(hours=1)
# A batch of unusually hard schedules ends early: a shared store undoes a transaction that stays silent for long.
_MOST_CPU_SECONDS = 1.0


class _Plan(NamedTuple):
    rows: list[Row]
    """It holds for as long as the claim gives these."""
    rounds: list[rounds.Round]
    faults: dict[tuple[str, int], Exception]
    stamp: object = None
    """The store's, from before the rows were read."""


def fire_batch(runtime: Runtime, owner: str | None = None, limit: int | None = None) -> int:
    """For one owner or for all. Returns how many it claimed: none, if other processes hold all that are due."""
    scope = runtime.scope(owner)
    batch = limit or scope.db.batch
    expiry.expire_waiting(scope, owner, batch)
    if owner is None:
        from mindyou.engine.reminders import owner_batches

        return owner_batches.take_next(scope, limit, lambda owners: _fire_free(scope, owners, batch))
    earliest = reminders.earliest_next_at(scope.db, owner)
    if earliest is None or earliest > scope.now:
        return 0
    ahead = _plan_ahead(scope, [owner], batch)
    with scope.db.transaction(owner):
        return _fire(scope, [owner], batch, ahead)


def _fire_free(scope: Scope, owners: Sequence[str], limit: int) -> int:
    ahead = _plan_ahead(scope, owners, limit)
    with scope.db.transaction():
        free = scope.db.take_free(owners)
        return _fire(scope, free, limit, ahead) if free else 0


def _plan_ahead(scope: Scope, owners: Sequence[str], limit: int) -> _Plan | None:
    """A local store has one lock for all, so do the arithmetic and load any calendar before taking it."""
    if scope.db.shared:
        return None
    stamp = scope.db.change_stamp()
    return _plan(scope, due.claim(scope.db, owners, scope.now, limit))._replace(stamp=stamp)


def _claimed_plan(scope: Scope, owners: Sequence[str], limit: int, ahead: _Plan | None) -> _Plan:
    if ahead and ahead.stamp == scope.db.change_stamp():
        return ahead
    rows = due.claim(scope.db, owners, scope.now, limit)
    return ahead if ahead and ahead.rows == rows else _plan(scope, rows)


def _plan(scope: Scope, rows: list[Row]) -> _Plan:
    readable, unreadable = due.DUE.decode_all(rows)
    plan = _Plan(rows, [], {})
    for owner, reminder_id, *_ in unreadable:
        plan.faults[owner, reminder_id] = MindyouError("store_damaged", "store.unreadable_reminder", id=reminder_id)
    deadline = time.thread_time() + _MOST_CPU_SECONDS
    for number, each in enumerate(readable, 1):
        try:
            plan.rounds.append(rounds.by_the_clock(scope, each))
        except Exception as error:
            if isinstance(error, MindyouError) and error.code == "store_unavailable":
                raise
            plan.faults[each.owner, each.id] = error
        if number % 10 == 0 and time.thread_time() > deadline:
            break
    return plan


def _fire(scope: Scope, owners: Sequence[str], limit: int, ahead: _Plan | None) -> int:
    """The caller's transaction holds the owners."""
    plan = _claimed_plan(scope, owners, limit, ahead)
    rounds.deliver(scope, plan.rounds)
    due.advance(scope.db, [each.advance for each in plan.rounds])
    expiry.lapse(scope, [each.due[:2] for each in plan.rounds if each.has_expired(scope.now)])
    for (_, reminder_id), error in plan.faults.items():
        faults.record(scope.runtime.home, f"firing reminder {reminder_id}", error)
    if plan.faults:
        due.put_off(scope.db, list(plan.faults), scope.now + _FAULTY_REST)
    return len(plan.rounds) + len(plan.faults)

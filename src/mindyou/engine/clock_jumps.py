"""Recovering from a clock that ran ahead and was then put back.

Whatever fires or saves moves a mark in the store. A mark more than an hour ahead of the clock shows that reminders were
timed from a false time, and would be silent until that time came. They are then rewound by `lifecycle.rewound`.
"""

import contextlib
from datetime import datetime, timedelta
from typing import NamedTuple

from mindyou.engine.runtime import Scope
from mindyou.model.errors import StoreBusyError
from mindyou.store import clock, state
from mindyou.store.database import UNLIMITED, instant, milliseconds, time_limit

_POSITION = "clock_rewinding"
_LAST = "clock_rewound"
_BATCH = 200
# On a shared store the fast machine may still be running. Rewinding after it at once would repeat pushes without end.
_REST_ON_SHARED_STORE = timedelta(hours=1)


class Rewind(NamedTuple):
    at: datetime
    false_time: datetime


def check(scope: Scope) -> bool:
    """Move the mark or, if the clock has been put back, rewind one batch. Returns whether there is more to do now.

    When all is well this is one indexed read, and a write every ten minutes. It never waits for a lock: the next call
    goes on. A rewind covers every owner, so never call this inside a transaction.
    """
    mark = clock.mark(scope.db)
    if -clock.PRECISION < mark - scope.now <= clock.JUMP:
        return False
    with contextlib.suppress(StoreBusyError), time_limit(UNLIMITED, lock_seconds=0):
        if mark < scope.now:
            clock.move_mark(scope.db, scope.now)
        elif mark - _true_now(scope) > clock.JUMP and not _is_resting(scope):
            return _rewind_batch(scope, mark)
    return False


def pending(scope: Scope) -> datetime | None:
    """The false time, if the clock has been put back and `check` has yet to finish rewinding."""
    mark = clock.mark(scope.db)
    return mark if mark - _true_now(scope) > clock.JUMP else None


def last_rewind(scope: Scope) -> Rewind | None:
    found = state.read(scope.db, state.EVERYONE, _LAST)
    return Rewind(*map(instant, found)) if found else None


def _true_now(scope: Scope) -> datetime:
    """The later of this machine's clock and a shared store's, so that one slow machine rewinds nothing."""
    now = scope.runtime.now()
    return max(now, scope.db.lease_clock(now))


def _is_resting(scope: Scope) -> bool:
    last = last_rewind(scope) if scope.db.shared else None
    return last is not None and timedelta(0) <= _true_now(scope) - last.at < _REST_ON_SHARED_STORE


def _rewind_batch(scope: Scope, mark: datetime) -> bool:
    from mindyou.engine import heartbeat, pruning
    from mindyou.engine.reminders import saving

    db, now = scope.db, _true_now(scope)
    jumped_from = clock.jumped_from(db, now)
    if jumped_from is None and not clock.has_reminder_from(db, now):
        # The store did not exist at this time, so it is the present clock that is wrong, as after a boot into 1970.
        return False
    position = state.read(db, state.EVERYONE, _POSITION)
    after = position["after"] if position and position["mark"] == milliseconds(mark) else ("", 0)
    keys = clock.stamped_after(db, now, after, _BATCH)
    for owner in dict.fromkeys(owner for owner, _ in keys):
        with db.transaction(owner):
            # The time is read under the lock, or what another process has just fired would look early.
            own = Scope(scope.runtime, owner, _true_now(scope))
            saving.rewind(own, [number for whose, number in keys if whose == owner], jumped_from)
    if len(keys) == _BATCH:
        state.write(db, state.EVERYONE, _POSITION, {"mark": milliseconds(mark), "after": keys[-1]})
        return True
    clock.clamp_stamps(db, _true_now(scope), jumped_from or now)
    heartbeat.stop(scope.runtime)
    with db.transaction():
        clock.set_mark(db, now)
        for name in (_POSITION, pruning.PROGRESS):
            state.erase(db, state.EVERYONE, name)
        # Workers watch this value, and retime the digests when it changes.
        state.write(db, state.EVERYONE, _LAST, [milliseconds(now), milliseconds(mark)])
    return False

"""Deleting old history, conversations and answers.

Firing trims each reminder's own deliveries. The worker sweeps up the rest, and since many people run no worker, a
conversation's start and end clear away a bounded part of what events leave behind.
"""

import contextlib
import os
from datetime import timedelta

from mindyou.engine.runtime import Runtime, Scope
from mindyou.model.errors import StoreBusyError
from mindyou.store import pruning, state
from mindyou.store.database import UNLIMITED, milliseconds, time_limit

PROGRESS = "pruning"
"""The name in the store's `state` of the sweep's position, and of when the next is due."""

_INTERVAL = timedelta(hours=6)
_BATCH = 500
_ANSWERS_KEPT = timedelta(days=1)
_LEAST_DAYS_ON_SHARED_STORE = 30


def prune_step(runtime: Runtime) -> bool:
    """Do one short piece of the sweep over all owners, if one is due. Returns whether there is more to do now."""
    from mindyou.store import conversations, deliveries
    from mindyou.store import rules as stored_rules

    scope = runtime.scope()
    db = scope.db
    progress = state.read(db, state.EVERYONE, PROGRESS) or {"after": 0, "not_before": 0}
    if progress["not_before"] > milliseconds(scope.now) or not state.is_on(db, state.EVERYONE):
        return False
    before = scope.now - timedelta(days=scope.settings.history_days)
    if not progress["after"]:
        _prune_watches(scope)
    with db.transaction():
        after = deliveries.prune_range(db, progress["after"], before, _BATCH)
        if after is None:
            conversations.forget_unused(db, before)
            stored_rules.forget_unused(db, before)
            pruning.delete_all_answers_before(db, scope.now - _ANSWERS_KEPT)
        not_before = milliseconds(scope.now + _INTERVAL) if after is None else 0
        state.write(db, state.EVERYONE, PROGRESS, {"after": after or 0, "not_before": not_before})
    return after is not None


def prune_conversations(scope: Scope) -> None:
    """Delete one batch each of the owner's old conversations and answers, and the files of old watches.

    It takes the write lock only if there are any, and leaves them for the next call rather than wait for it.
    """
    _prune_watches(scope)
    db, owner, days = scope.db, scope.owner, scope.settings.history_days
    # On a shared store this machine's config is not the operator's, so it may not shorten the default.
    before = scope.now - timedelta(days=max(days, _LEAST_DAYS_ON_SHARED_STORE) if db.shared else days)
    answered_before = scope.now - _ANSWERS_KEPT
    if pruning.unused_conversations(db, owner, before, 1) or pruning.old_answers(db, owner, answered_before, 1):
        with contextlib.suppress(StoreBusyError), time_limit(UNLIMITED, lock_seconds=0), db.transaction(owner):
            pruning.delete_conversations(db, owner, pruning.unused_conversations(db, owner, before, _BATCH))
            pruning.delete_answers(db, owner, pruning.old_answers(db, owner, answered_before, _BATCH))


def _prune_watches(scope: Scope) -> None:
    if os.path.isdir(os.path.join(scope.runtime.home, "watches")):
        from mindyou.engine import watch_files

        watch_files.prune(scope)

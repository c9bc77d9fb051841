"""Dropping old history. Firing trims each repeating reminder's own; this sweeps up after the rest."""

from datetime import timedelta

from mindyou.engine.runtime import Runtime
from mindyou.store import conversations, deliveries, state
from mindyou.store import rules as stored_rules
from mindyou.store.database import milliseconds

_INTERVAL = timedelta(hours=6)
_BATCH = 500
_PROGRESS = "pruning"


def prune_step(runtime: Runtime) -> bool:
    """Do one short piece of the sweep, if one is due. Returns whether there is more to do now."""
    scope = runtime.scope()
    db = scope.db
    progress = state.read(db, state.EVERYONE, _PROGRESS) or {"after": 0, "not_before": 0}
    if progress["not_before"] > milliseconds(scope.now) or not state.is_on(db, state.EVERYONE):
        return False
    before = scope.now - timedelta(days=scope.settings.history_days)
    with db.transaction():
        after = deliveries.prune_range(db, progress["after"], before, _BATCH)
        if after is None:
            conversations.forget_unused(db, before)
            stored_rules.forget_unused(db, before)
        not_before = milliseconds(scope.now + _INTERVAL) if after is None else 0
        state.write(db, state.EVERYONE, _PROGRESS, {"after": after or 0, "not_before": not_before})
    return after is not None

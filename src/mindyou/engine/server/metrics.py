"""How the whole installation is doing. It is read from the store, so any process can answer for all."""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple, get_args

from mindyou.engine import heartbeat
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.model.delivery import State
from mindyou.model.errors import MindyouError
from mindyou.store import metrics
from mindyou.store.metrics import Backlog

_RECENT = timedelta(hours=1)
_MOST_RECENT = 10_000
_QUANTILES = (0.5, 0.99, 1.0)


class Metrics(NamedTuple):
    worker_running: bool
    due_reminders: int
    firing_late_seconds: float
    due_pushes: int
    push_late_seconds: float
    waiting_deliveries: int
    unnoticed_failures: int
    recent_by_state: dict[str, int]
    recent_late_seconds: dict[float, float]
    """By quantile."""


def measure(scope: Scope) -> Metrics:
    if scope.owner != LOCAL:
        raise MindyouError("not_allowed", "web.operator_only", owner=LOCAL)
    due, pushes = metrics.due_reminders(scope.db, scope.now), metrics.due_pushes(scope.db, scope.now)
    recent = metrics.recent_deliveries(scope.db, scope.now - _RECENT, _MOST_RECENT)
    states = Counter(each.state for each in recent)
    late = sorted(each.late_seconds for each in recent if each.late_seconds is not None)
    return Metrics(
        heartbeat.worker_is_running(scope),
        due.size,
        _age(scope, due),
        pushes.size,
        _age(scope, pushes),
        metrics.waiting_deliveries(scope.db),
        metrics.unnoticed_failures(scope.db),
        {state: states[state] for state in get_args(State)},
        {quantile: late[round(quantile * (len(late) - 1))] for quantile in _QUANTILES if late},
    )


def _age(scope: Scope, backlog: Backlog) -> float:
    return (scope.now - (backlog.since or scope.now)).total_seconds()

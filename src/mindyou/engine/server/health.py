"""The health of an installation: its metrics, and what `worker`, `serve` and `mcp` do when the store is unusable."""

import contextlib
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import NamedTuple, get_args

from mindyou.engine import heartbeat
from mindyou.engine.runtime import LOCAL, Runtime, Scope
from mindyou.engine.settings import loading
from mindyou.model.delivery import State
from mindyou.model.errors import MindyouError
from mindyou.model.settings import Settings
from mindyou.store import server
from mindyou.store.database import time_limit
from mindyou.store.server import Backlog

_CHECK_SECONDS = 1.0
_RECENT = timedelta(hours=1)
_MOST_RECENT = 10_000
_QUANTILES = (0.5, 0.99, 1.0)


class Metrics(NamedTuple):
    """The backlog and the last hour's deliveries, for all owners."""

    worker_running: bool
    due_reminders: int
    firing_late_seconds: float
    due_pushes: int
    push_late_seconds: float
    waiting_deliveries: int
    unnoticed_failures: int
    recent_by_state: dict[str, int]
    recent_late_seconds: dict[float, float]
    """How late the recent deliveries were, by quantile."""


def measure(scope: Scope) -> Metrics:
    """Return the installation's metrics, for the operator only. They come from the store, so any process can answer."""
    if scope.owner != LOCAL:
        raise MindyouError("not_allowed", "web.operator_only", owner=LOCAL)
    due, pushes = server.due_reminders(scope.db, scope.now), server.due_pushes(scope.db, scope.now)
    recent = server.recent_deliveries(scope.db, scope.now - _RECENT, _MOST_RECENT)
    states = Counter(each.state for each in recent)
    late = sorted(each.late_seconds for each in recent if each.late_seconds is not None)
    return Metrics(
        heartbeat.worker_is_running(scope),
        due.size,
        _age(scope, due),
        pushes.size,
        _age(scope, pushes),
        server.waiting_deliveries(scope.db),
        server.unnoticed_failures(scope.db),
        {state: states[state] for state in get_args(State)},
        {quantile: late[round(quantile * (len(late) - 1))] for quantile in _QUANTILES if late},
    )


def _age(scope: Scope, backlog: Backlog) -> float:
    """Return how many seconds the oldest item of a backlog has waited, or 0 if it is empty."""
    return (scope.now - (backlog.since or scope.now)).total_seconds()


def settings_without_store(runtime: Runtime) -> Settings:
    """Return the config file's settings, without the owner's own choices, which are in the store."""
    return loading.from_file(runtime.home)


@contextlib.contextmanager
def stop_on_newer_format(runtime: Runtime, stop: Callable[[MindyouError], None]) -> Iterator[None]:
    """Call `stop`, on another thread, if a later mindyou upgrades the store during the block.

    The block then ends by raising the same `store_too_new` error. Any other failure of the store may pass, and is
    left to the calls that meet it.
    """
    ended = threading.Event()
    found: list[MindyouError] = []

    def watch() -> None:
        while not found and not ended.wait(_CHECK_SECONDS):
            try:
                with time_limit(_CHECK_SECONDS):
                    runtime.db.check_format()
            except MindyouError as error:
                if error.code == "store_too_new":
                    found.append(error)
                    stop(error)

    threading.Thread(target=watch, name="mindyou-format", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
    if found:
        raise found[0]

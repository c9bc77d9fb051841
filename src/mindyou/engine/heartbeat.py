"""How other processes know that a worker is running."""

from datetime import timedelta

from mindyou.engine.runtime import Runtime, Scope
from mindyou.store import state
from mindyou.store.database import milliseconds

BEAT_SECONDS = 10
_LASTS = timedelta(seconds=2.5 * BEAT_SECONDS)
_NAME = "worker_until"


def beat(runtime: Runtime) -> None:
    state.write(runtime.db, state.EVERYONE, _NAME, milliseconds(runtime.now() + _LASTS))


def stop(runtime: Runtime) -> None:
    state.erase(runtime.db, state.EVERYONE, _NAME)


def worker_is_running(scope: Scope) -> bool:
    return int(state.read(scope.db, state.EVERYONE, _NAME) or 0) > milliseconds(scope.now)

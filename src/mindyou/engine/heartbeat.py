"""How other processes know that a worker is running."""

from datetime import timedelta

from mindyou.engine.runtime import Runtime, Scope
from mindyou.store import state
from mindyou.store.database import Database, milliseconds

BEAT_SECONDS = 10
_LASTS = timedelta(seconds=2.5 * BEAT_SECONDS)
_NAME = "worker_until"


def beat(runtime: Runtime) -> None:
    state.write(runtime.db, state.EVERYONE, _NAME, milliseconds(runtime.now() + _LASTS))


def keep(runtime: Runtime) -> None:
    """Beat if it is time to, if the clock has stepped, or if another worker took the beat away as it stopped."""
    left = timedelta(milliseconds=_until(runtime.db) - milliseconds(runtime.now()))
    if abs(_LASTS - left) >= timedelta(seconds=BEAT_SECONDS):
        beat(runtime)


def stop(runtime: Runtime) -> None:
    state.erase(runtime.db, state.EVERYONE, _NAME)


def worker_is_running(scope: Scope) -> bool:
    return _until(scope.db) > milliseconds(scope.now)


def _until(db: Database) -> int:
    return int(state.read(db, state.EVERYONE, _NAME) or 0)

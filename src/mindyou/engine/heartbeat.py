"""How other processes know that a worker is running, and where the page is being served."""

from datetime import timedelta

from mindyou.engine.runtime import Runtime, Scope
from mindyou.store import state
from mindyou.store.database import Database, milliseconds

BEAT_SECONDS = 10
_LASTS = timedelta(seconds=2.5 * BEAT_SECONDS)
_WORKER = "worker_until"
_PAGE = "page"
_PUBLIC = "public_address"


def beat(runtime: Runtime) -> None:
    """Record that a worker is running, for the next 25 seconds."""
    state.write(runtime.db, state.EVERYONE, _WORKER, milliseconds(runtime.now() + _LASTS))


def keep(runtime: Runtime) -> None:
    """Renew the heartbeat if it is ten seconds old, the clock has stepped, or a stopping worker has erased it."""
    left = timedelta(milliseconds=_until(runtime.db) - milliseconds(runtime.now()))
    if abs(_LASTS - left) >= timedelta(seconds=BEAT_SECONDS):
        beat(runtime)


def stop(runtime: Runtime) -> None:
    """Erase the heartbeat. Any worker that is still running renews it within a second."""
    state.erase(runtime.db, state.EVERYONE, _WORKER)


def worker_is_running(scope: Scope) -> bool:
    return _until(scope.db) > milliseconds(scope.now)


def page_url(scope: Scope) -> str | None:
    """Return the running page's address, with no secret and no final slash, or None if no page is served."""
    return _announced(scope, _PAGE)


def public_url(scope: Scope) -> str | None:
    """Return the address at which a phone can reach a running server, or None if none was given one."""
    return _announced(scope, _PUBLIC)


def announce_page(runtime: Runtime, url: str, is_public: bool = False) -> None:
    """Record that the page is served at this address, for the next 25 seconds."""
    for name in (_PAGE, _PUBLIC) if is_public else (_PAGE,):
        state.write(runtime.db, state.EVERYONE, name, {"url": url, "until": milliseconds(runtime.now() + _LASTS)})


def withdraw_page(runtime: Runtime, url: str) -> None:
    """Erase the page's address, unless another server has announced its own since."""
    for name in (_PAGE, _PUBLIC):
        if _announced(runtime.scope(), name) == url:
            state.erase(runtime.db, state.EVERYONE, name)


def _announced(scope: Scope, name: str) -> str | None:
    page = state.read(scope.db, state.EVERYONE, name)
    return str(page["url"]) if page and page["until"] > milliseconds(scope.now) else None


def _until(db: Database) -> int:
    return int(state.read(db, state.EVERYONE, _WORKER) or 0)

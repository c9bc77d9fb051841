"""How other processes know where the page is, so that they can link to it."""

from datetime import timedelta

from mindyou.engine.runtime import Runtime, Scope
from mindyou.store import state
from mindyou.store.database import milliseconds

BEAT_SECONDS = 10
_LASTS = timedelta(seconds=2.5 * BEAT_SECONDS)
_NAME = "page"


def page_url(scope: Scope) -> str | None:
    """The running page's address, with no secret in it and no slash at its end."""
    page = state.read(scope.db, state.EVERYONE, _NAME)
    return str(page["url"]) if page and page["until"] > milliseconds(scope.now) else None


def announce(runtime: Runtime, url: str) -> None:
    state.write(runtime.db, state.EVERYONE, _NAME, {"url": url, "until": milliseconds(runtime.now() + _LASTS)})


def withdraw(runtime: Runtime, url: str) -> None:
    if page_url(runtime.scope()) == url:
        state.erase(runtime.db, state.EVERYONE, _NAME)

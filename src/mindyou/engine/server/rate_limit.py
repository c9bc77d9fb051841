"""How many requests an owner may make in a minute."""

import math
from datetime import datetime, timedelta
from threading import Lock
from typing import NamedTuple

from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.store import server

_WINDOW = timedelta(minutes=1)
_PAGE_READS_PER_MINUTE = 3_000


class _Window(NamedTuple):
    started_at: datetime
    requests: int


class RateLimit:
    """Counts each owner's requests in windows of a minute.

    A shared store holds the count for all its servers. A local store has one server, which counts in memory.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._windows: dict[tuple[str, str], _Window] = {}

    def admit(self, scope: Scope) -> None:
        """Count a request. Raises MindyouError, with the seconds to wait, if the owner is over the limit."""
        if scope.db.shared:
            window = _Window(*server.count_request(scope.db, scope.owner, scope.now, scope.now - _WINDOW))
        else:
            window = self._count(scope, "requests")
        _check(scope, window, scope.settings.requests_per_minute)

    def admit_page_read(self, scope: Scope) -> None:
        """Count a read by the page. Open pages poll by themselves, so these have a separate, larger limit."""
        limit = max(scope.settings.requests_per_minute, _PAGE_READS_PER_MINUTE)
        _check(scope, self._count(scope, "page"), limit)

    def _count(self, scope: Scope, kind: str) -> _Window:
        with self._lock:
            window = self._windows.get((scope.owner, kind))
            if window is None or abs(scope.now - window.started_at) >= _WINDOW:
                window = _Window(scope.now, 0)
            window = self._windows[scope.owner, kind] = window._replace(requests=window.requests + 1)
            return window


def _check(scope: Scope, window: _Window, limit: int) -> None:
    if window.requests > limit:
        seconds = max(1, math.ceil((window.started_at + _WINDOW - scope.now).total_seconds()))
        raise MindyouError("rate_limited", "web.rate_limited", limit=limit, seconds=seconds)

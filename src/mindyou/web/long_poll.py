"""Polling the store for requests that stay open: the delivery stream, and waiting for a wake."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from starlette.concurrency import run_in_threadpool

from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.web.access import bearer_scope, token_holder
from mindyou.web.site import site_of

Found = TypeVar("Found")

MOST_PER_OWNER = 100
_PAUSE_SECONDS = 0.25
_SHARED_PAUSE_SECONDS = 1.0
# Pause nine times as long as the last query took, so that one request uses about a tenth of the store's time at most.
_PAUSE_PER_QUERY = 9
_LONGEST_PAUSE_SECONDS = 5.0


class LongPoll:
    """One open request, which alternates `query` and `pause`. While paused it uses no thread or database connection."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._site = site_of(request)
        self._query_seconds = 0.0

    async def query(self, read: Callable[[Scope], Found]) -> Found:
        """Run `read` in a thread with a new scope. The token is checked each time, so revoking it ends the request."""
        started = time.monotonic()
        found = await run_in_threadpool(lambda: read(bearer_scope(self._request)))
        self._query_seconds = time.monotonic() - started
        return found

    async def pause(self, at_most: float = _LONGEST_PAUSE_SECONDS) -> None:
        """Sleep until the next query is due, for at most `at_most` seconds. Returns early if the server is stopping."""
        least = _SHARED_PAUSE_SECONDS if self._site.runtime.is_shared else _PAUSE_SECONDS
        until = time.monotonic() + min(
            max(least, self._query_seconds * _PAUSE_PER_QUERY), at_most, _LONGEST_PAUSE_SECONDS
        )
        while (left := until - time.monotonic()) > 0 and not self.must_end:
            await asyncio.sleep(min(left, _PAUSE_SECONDS))

    @property
    def must_end(self) -> bool:
        """Whether the server is stopping."""
        return self._site.stopping.is_set()


async def _admitted(request: Request, scope: Annotated[Scope, Depends(token_holder)]) -> AsyncIterator[LongPoll]:
    """Yield a `LongPoll` that counts against the owner's limit of open requests, or refuse if the limit is reached."""
    open_polls = site_of(request).long_polls
    if open_polls[scope.owner] >= MOST_PER_OWNER:
        raise MindyouError("rate_limited", "web.too_many_held", limit=MOST_PER_OWNER)
    open_polls[scope.owner] += 1
    try:
        yield LongPoll(request)
    finally:
        open_polls[scope.owner] -= 1


AdmittedPoll = Annotated[LongPoll, Depends(_admitted)]

"""Requests that stay open: the stream of deliveries, and the wait for a wake."""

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

MOST_HELD = 100
_REST_SECONDS = 0.25
_SHARED_REST_SECONDS = 1.0
# Whatever a look costs, one connection keeps the store busy for no more than a tenth of the time.
_REST_PER_LOOK = 9
_LONGEST_REST_SECONDS = 5.0


class Hold:
    """Between looks at the store it holds no thread and no connection."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._site = site_of(request)
        self._look_seconds = 0.0

    async def look(self, at: Callable[[Scope], Found]) -> Found:
        """The token is checked each time, so that revoking it ends the request."""
        started = time.monotonic()
        found = await run_in_threadpool(lambda: at(bearer_scope(self._request)))
        self._look_seconds = time.monotonic() - started
        return found

    async def rest(self, at_most: float = _LONGEST_REST_SECONDS) -> None:
        least = _SHARED_REST_SECONDS if self._site.runtime.db.shared else _REST_SECONDS
        until = time.monotonic() + min(max(least, self._look_seconds * _REST_PER_LOOK), at_most, _LONGEST_REST_SECONDS)
        while (left := until - time.monotonic()) > 0 and not self.must_end:
            await asyncio.sleep(min(left, _REST_SECONDS))

    @property
    def must_end(self) -> bool:
        return self._site.stopping.is_set()


async def _held(request: Request, scope: Annotated[Scope, Depends(token_holder)]) -> AsyncIterator[Hold]:
    held = site_of(request).held
    if held[scope.owner] >= MOST_HELD:
        raise MindyouError("rate_limited", "web.too_many_held", limit=MOST_HELD)
    held[scope.owner] += 1
    try:
        yield Hold(request)
    finally:
        held[scope.owner] -= 1


Held = Annotated[Hold, Depends(_held)]

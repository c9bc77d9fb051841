"""What the page's routes share: a refusal that a person can read, and the answer that its script understands."""

import json
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.responses import HTMLResponse, Response

from mindyou.model.errors import MindyouError
from mindyou.web import refusals
from mindyou.web.page.rendering import render


@dataclass(frozen=True)
class Answer:
    """To a POST. The script shows what is set, and then brings the page up to date."""

    message: str | None = None
    warnings: Sequence[str] = ()
    undo: str | None = None
    """Where to post to take it back."""
    go: str | None = None
    """An address to move to."""
    html: str | None = None
    """For the form's output."""
    revision: int | None = None


class PageRoute(APIRoute):
    """A browser that asked for a page gets its refusal as a page. The script gets JSON."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_readably(request: Request) -> Response:
            try:
                return await handle(request)
            except (MindyouError, RequestValidationError) as error:
                if "text/html" not in request.headers.get("accept", ""):
                    raise
                refusal = refusals.answer(request, error)
                message = json.loads(bytes(refusal.body))["error"]["message"]
                html = render(refusals.language_of(request), "refused.html", message=message)
                return HTMLResponse(html, refusal.status_code)

        return handle_readably

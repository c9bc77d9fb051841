"""What the page's routes answer with."""

import json
import re
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse, Response

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import browsing
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Schedule
from mindyou.schedule import occurrences
from mindyou.web import refusals
from mindyou.web.page.wording import Wording, capitalised

_SIDEBAR_CONVERSATIONS = 12
_PREVIEWED_OCCURRENCES = 3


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


def screen(scope: Scope, template: str, **values: object) -> HTMLResponse:
    """A whole page, inside the frame."""
    recent = browsing.conversation_page(scope, limit=_SIDEBAR_CONVERSATIONS)
    return HTMLResponse(fragment(scope, template, recent=recent, is_on=scope.is_on, **values))


def fragment(scope: Scope, template: str, **values: object) -> str:
    settings = scope.settings
    return render(settings.language, template, words=Wording(scope), settings=settings, now=scope.now, **values)


def render(language: Language, template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(language=language, t=partial(say, language), **values)


def address(path: str, **query: object) -> str:
    """Names and ids go in the query, because they may hold slashes and dots."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def _prose(sentence: str) -> Markup:
    """The engine writes for a terminal: it starts in lower case, and puts commands in backticks."""
    return _with_code(capitalised(sentence))


def _with_code(sentence: str) -> Markup:
    parts = enumerate(re.split("`([^`]+)`", sentence))
    return Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else escape(part) for n, part in parts)


_TEMPLATES = Environment(
    loader=PackageLoader("mindyou.web.page"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals["address"] = address
_TEMPLATES.filters.update(prose=_prose, with_code=_with_code)


def schedule_preview(
    scope: Scope, schedule: Schedule | None, first: datetime | None, warnings: Sequence[str] = (), title: str = ""
) -> Answer:
    coming = [first, *occurrences.upcoming(schedule, first, _PREVIEWED_OCCURRENCES - 1)] if schedule and first else []
    html = fragment(scope, "parts/preview.html", schedule=schedule, coming=coming, warnings=warnings, title=title)
    return Answer(html=html)


def refusal_preview(scope: Scope, error: MindyouError) -> Answer:
    return Answer(html=fragment(scope, "parts/check.html", fault=error.explain(scope.settings.language)))

"""The page's responses: HTML from templates, answers to its script, previews and error pages.

Templates escape every value, and nothing here marks stored text as safe.
"""

import hashlib
import json
import re
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Request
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
from mindyou.web.access import SignedIn
from mindyou.web.page.wording import Wording, capitalised, reworded

_SIDEBAR_CONVERSATIONS = 12
_PREVIEWED_OCCURRENCES = 3


@dataclass(frozen=True)
class Post:
    """A request for the page's script to make."""

    url: str
    body: Mapping[str, object]


@dataclass(frozen=True)
class Answer:
    """The JSON response to a POST. The page's script acts on the fields that are set."""

    message: str | None = None
    warnings: Sequence[str] = ()
    undo: Post | None = None
    go: str | None = None
    """The URL to navigate to."""
    html: str | None = None
    """HTML to show in the form's output area, instead of redrawing the page."""
    revision: int | str | None = None
    """The version that was saved or, with `conflict`, the one that was found."""
    conflict: str | None = None
    """HTML that shows what was changed elsewhere. Nothing was saved."""
    fill: Mapping[str, str] | None = None
    """Values for the form's fields, by name."""


def _in_page_words(scope: SignedIn) -> Scope:
    scope.wording = lambda note: reworded(note).say(scope.settings.language)
    return scope


Viewer = Annotated[Scope, Depends(_in_page_words)]
"""The signed-in owner's scope, whose warnings are in the page's words and language."""


class PageRoute(APIRoute):
    """A route whose refusals are in the page's words: as a page if the browser asked for HTML, and else as JSON."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_readably(request: Request) -> Response:
            try:
                return await handle(request)
            except (MindyouError, RequestValidationError) as error:
                if isinstance(error, MindyouError):
                    error.phrase = reworded(error.phrase)
                if "text/html" not in request.headers.get("accept", ""):
                    raise
                refusal = refusals.answer(request, error)
                message = json.loads(bytes(refusal.body))["error"]["message"]
                html = render(refusals.language_of(request), "refused.html", message=message)
                return HTMLResponse(html, refusal.status_code)

        return handle_readably


def screen(scope: Scope, template: str, **values: object) -> HTMLResponse:
    """Render a whole page, with the sidebar."""
    recent = browsing.conversation_page(scope, limit=_SIDEBAR_CONVERSATIONS)
    return HTMLResponse(fragment(scope, template, recent=recent, owner=scope.owner, is_on=scope.is_on, **values))


def fragment(scope: Scope, template: str, **values: object) -> str:
    """Render a template with the owner's language, settings and `Wording`."""
    settings = scope.settings
    return render(settings.language, template, words=Wording(scope), settings=settings, now=scope.now, **values)


def render(language: Language, template: str, **values: object) -> str:
    """Render a template with only a language, as for a visitor who is not signed in."""
    return _TEMPLATES.get_template(template).render(language=language, t=partial(say, language), **values)


def fingerprint(*values: object) -> str:
    """Return a short text that changes with the values, by which the browser tells when to redraw."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]


def address(path: str, **query: object) -> str:
    """Return a URL with the non-empty values as its query. Names go there, since they may hold slashes and dots."""
    given = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return f"{path}?{given}" if given else path


def _prose(sentence: str) -> Markup:
    """Format an engine message, which is written for a terminal, as HTML: capitalised, with backticks as `<code>`."""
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
    scope: Scope, schedule: Schedule | None, first: datetime | None, warnings: Sequence[str] = (), **shown: object
) -> Answer:
    """Return the live preview of a schedule: its description, next occurrences and warnings."""
    coming = [first, *occurrences.upcoming(schedule, first, _PREVIEWED_OCCURRENCES - 1)] if schedule and first else []
    values = {"reminder": None, "marked": (), **shown}
    return Answer(
        html=fragment(scope, "parts/preview.html", schedule=schedule, coming=coming, warnings=warnings, **values)
    )


def refusal_preview(scope: Scope, error: MindyouError) -> Answer:
    """Return an error as a live preview. Half-typed input is normal, so it is not an HTTP error."""
    return Answer(html=fragment(scope, "parts/check.html", fault=scope.warning(error.phrase)))

"""Turning templates into HTML. Every value is escaped, and nothing here marks stored text as safe."""

import re
from functools import partial
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import browsing
from mindyou.engine.runtime import Scope
from mindyou.web.page.wording import Wording, capitalised

_SIDEBAR_CONVERSATIONS = 12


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

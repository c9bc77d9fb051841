"""Routes that belong to no single view: the sign-in form, polling for changes, and the list of time zones."""

from typing import Literal, NamedTuple

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse, JSONResponse

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import browsing
from mindyou.schedule.zones import zone_names
from mindyou.web.page import rules, settings
from mindyou.web.page.rendering import PageRoute, Viewer, render
from mindyou.web.refusals import language_of

router = APIRouter(route_class=PageRoute)


class _Zone(NamedTuple):
    name: str
    offset: str
    places: str
    searched: str


@router.get("/sign-in")
def sign_in_form(request: Request, failed: str = "", expired: str = "") -> HTMLResponse:
    """Show the form. It posts to `access.sign_in`, which redirects back with `?failed=1` if the token is not valid."""
    return HTMLResponse(render(language_of(request), "sign_in.html", failed=bool(failed), expired=bool(expired)))


@router.get("/stamp")
def stamp(scope: Viewer, reminder: int | None = None, of: Literal["", "rules", "settings"] = "") -> str:
    """Return a value that changes when an open page must redraw. It includes the minute, to refresh "in 5 min"."""
    more = rules.stamp(scope) if of == "rules" else settings.stamp(scope) if of == "settings" else ""
    return f"{browsing.stamp(scope, reminder)} {more} {scope.now:%H:%M}"


@router.get("/zones")
def zones(scope: Viewer) -> JSONResponse:
    """List every time zone for the picker, with its offset, its large cities and the text to search in."""
    english, chinese, own = _places("en"), _places("zh"), _places(scope.settings.language)
    found = []
    for name in zone_names():
        digits = f"{scope.local(scope.now, name):%z}"
        offset = f"UTC{digits[:3]}:{digits[3:5]}"
        short = f"{digits[0]}{int(digits[1:3])}:{digits[3:5]}"
        searched = (
            f"{name} {offset} UTC{short} GMT{short} GMT{offset[3:]} {english.get(name, '')} {chinese.get(name, '')}"
        )
        found.append(_Zone(name, offset, own.get(name, ""), searched)._asdict())
    return JSONResponse(found)


def _places(language: Language) -> dict[str, str]:
    """Return the names of large cities, by time zone."""
    pairs = (entry.partition("=") for entry in say(language, "page.editor_zone_places").split("|"))
    return {zone: places for zone, _, places in pairs}

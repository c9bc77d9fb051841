"""Routes that belong to no single view: the sign-in form, polling for changes, and the list of time zones."""

from typing import NamedTuple

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse, JSONResponse

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import browsing
from mindyou.schedule.zones import zone_names
from mindyou.web.access import SignedIn
from mindyou.web.page.rendering import PageRoute, render
from mindyou.web.refusals import language_of

router = APIRouter(route_class=PageRoute)


class _Zone(NamedTuple):
    name: str
    offset: str
    places: str
    searched: str


@router.get("/sign-in")
def sign_in_form(request: Request, failed: str = "") -> HTMLResponse:
    """Show the form. It posts to `access.sign_in`, which redirects back with `?failed=1` if the token is not valid."""
    return HTMLResponse(render(language_of(request), "sign_in.html", failed=bool(failed)))


@router.get("/stamp")
def stamp(scope: SignedIn, reminder: int | None = None) -> str:
    """Return a value that changes when an open page must redraw. It includes the minute, to refresh "in 5 min"."""
    return f"{browsing.stamp(scope, reminder)} {scope.now:%H:%M}"


@router.get("/zones")
def zones(scope: SignedIn) -> JSONResponse:
    """List every time zone for the picker, with its offset, its large cities and the text to search in."""
    english, chinese, own = _places("en"), _places("zh"), _places(scope.settings.language)
    found = []
    for name in zone_names():
        digits = f"{scope.local(scope.now, name):%z}"
        offset = f"UTC{digits[:3]}:{digits[3:5]}"
        searched = f"{name} {offset} UTC{int(digits[:3]):+} {english.get(name, '')} {chinese.get(name, '')}"
        found.append(_Zone(name, offset, own.get(name, ""), searched)._asdict())
    return JSONResponse(found)


def _places(language: Language) -> dict[str, str]:
    """Return the names of large cities, by time zone."""
    pairs = (entry.partition("=") for entry in say(language, "page.editor_zone_places").split("|"))
    return {zone: places for zone, _, places in pairs}

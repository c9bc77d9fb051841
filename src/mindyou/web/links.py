"""The page behind a signed link in a push. It needs no sign-in and no script, and shows one reminder's name at most."""

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from mindyou.catalogue import say
from mindyou.engine.replies import links
from mindyou.web import refusals
from mindyou.web.page.rendering import PageRoute, render
from mindyou.web.site import site_of

router = APIRouter(include_in_schema=False, route_class=PageRoute)

_HEADERS = {"X-Robots-Tag": "noindex"}


@router.api_route("/r/{code}", methods=["GET", "HEAD", "POST"])
def signed_link(request: Request, code: str) -> HTMLResponse:
    """Show the link's buttons or, for a POST, press the one that it names."""
    link = links.read(site_of(request).runtime, code)
    if link is None:
        language = refusals.language_of(request)
        html = render(language, "link.html", text=say(language, "replies.link_invalid"), buttons=(), state="said")
        return HTMLResponse(html, 404, _HEADERS)
    is_pressed = request.method == "POST"
    answer = links.press(link) if is_pressed else links.preview(link)
    buttons = [(button.label, links.path_of(link.scope, button)) for button in answer.buttons]
    state = "said" if is_pressed or not buttons else link.grant.action
    return HTMLResponse(
        render(link.language, "link.html", text=answer.text, buttons=buttons, state=state), 200, _HEADERS
    )

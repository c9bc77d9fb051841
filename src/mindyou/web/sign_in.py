"""Exchanging the printed address, or a token, for a cookie. The form itself is the page's."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from starlette.responses import RedirectResponse, Response

from mindyou.engine.server import tokens
from mindyou.web.access import cookie_name, require_origin
from mindyou.web.site import Site, site_of

router = APIRouter(include_in_schema=False)


def address(site: Site) -> str:
    return f"{site.url}/enter?key={site.key}"


@router.get("/enter")
def enter(request: Request, key: str = "") -> Response:
    site = site_of(request)
    if secrets.compare_digest(key.encode(errors="replace"), site.key.encode()):
        return _with_cookie(request, tokens.sign_in(site.runtime.scope()))
    # An address from an earlier run is stale, but the browser may well be signed in still.
    return RedirectResponse("/", 303)


@router.post("/sign-in", dependencies=[Depends(require_origin)])
def sign_in(request: Request, token: Annotated[str, Form()] = "") -> Response:
    runtime = site_of(request).runtime
    found = tokens.find(runtime, token.strip())
    if found is None:
        return RedirectResponse("/sign-in?failed=1", 303)
    return _with_cookie(request, tokens.sign_in(runtime.scope(found.owner), found))


@router.post("/sign-out", dependencies=[Depends(require_origin)])
def sign_out(request: Request) -> Response:
    tokens.sign_out(site_of(request).runtime, request.cookies.get(cookie_name(request), ""))
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(cookie_name(request))
    return response


def _with_cookie(request: Request, secret: str) -> Response:
    origin = request.headers.get("origin") or f"https://{request.headers['host']}"
    response = RedirectResponse("/", 303)
    # Lax, so that a link to a reminder works from a chat in another tab. Writes are guarded by their Origin.
    response.set_cookie(
        cookie_name(request),
        secret,
        max_age=int(tokens.SIGN_IN_LASTS.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=origin.startswith("https:") and origin in site_of(request).public_urls,
    )
    return response

"""Authenticating requests, and signing a browser in and out.

API routes take a `TokenHolder`, which needs a bearer token. Page routes take a `SignedIn`, which needs the sign-in
cookie. Neither credential is accepted in place of the other.
"""

import re
import secrets
from collections.abc import AsyncIterator, Callable
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends, Form, Request
from starlette.responses import RedirectResponse, Response

from mindyou.catalogue import phrase
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.engine.server import tokens
from mindyou.web.refusals import WANTED_COOKIE, Refusal
from mindyou.web.site import Site, site_of

router = APIRouter(include_in_schema=False)
_SHOWN_OWNER = "x-mindyou-owner"


def token_holder(request: Request) -> Scope:
    """Return the scope of the bearer token's owner, and count the request against the rate limit."""
    scope = bearer_scope(request)
    site_of(request).rate_limit.admit(scope)
    return scope


def signal_sender(request: Request) -> Scope:
    """Like `token_holder`, but a token with the scope `signal` will do too."""
    scope = bearer_scope(request, "signal")
    site_of(request).rate_limit.admit(scope)
    return scope


def signed_in(request: Request) -> Scope:
    """Return the scope of the cookie's owner, and count the request against the rate limit. A write needs an Origin."""
    site = site_of(request)
    owner = _cookies_owner(request)
    if owner is None:
        raise Refusal(401, "signed_out", phrase("web.signed_out"))
    scope = _identified(request, owner, is_remote=False)
    # Tabs share the cookie, so one that was opened for another owner would act on this one's reminders.
    if unquote(request.headers.get(_SHOWN_OWNER, quote(owner))) != owner:
        raise Refusal(409, "other_owner", phrase("page.other_owner"))
    if request.method in ("GET", "HEAD"):
        site.rate_limit.admit_page_read(scope)
    else:
        require_origin(request)
        site.rate_limit.admit(scope)
    return scope


def _cookies_owner(request: Request) -> str | None:
    secret = request.cookies.get(cookie_name(request))
    return tokens.signed_in_owner(site_of(request).runtime, secret) if secret else None


def _with_request_slot(admit: Callable[[Request], Scope]) -> Callable[..., AsyncIterator[Scope]]:
    """Make a dependency that authenticates with `admit`, waits for one of the owner's slots, and yields a scope."""

    async def with_slot(request: Request, admitted: Annotated[Scope, Depends(admit)]) -> AsyncIterator[Scope]:
        async with site_of(request).request_slot(admitted.owner):
            yield scope_of(request)

    return with_slot


# With scope="function", the slot is released when the route returns, so a streaming response does not keep it.
TokenHolder = Annotated[Scope, Depends(_with_request_slot(token_holder), scope="function")]
SignalSender = Annotated[Scope, Depends(_with_request_slot(signal_sender), scope="function")]
SignedIn = Annotated[Scope, Depends(_with_request_slot(signed_in), scope="function")]


def bearer_scope(request: Request, purpose: str | None = None) -> Scope:
    """Return the scope of the bearer token's owner, or refuse with 401. The rate limit is not charged.

    A token with a scope is refused with 403, unless that is the `purpose`.
    """
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    token = tokens.find(site_of(request).runtime, secret.strip()) if scheme.lower() == "bearer" else None
    if token is None:
        raise Refusal(401, "unauthorized", phrase("web.no_token"), "Authorization")
    if token.scope not in (None, purpose):
        raise Refusal(403, "not_allowed", phrase("web.signal_token"), "Authorization")
    return _identified(request, token.owner, is_remote=True)


def scope_of(request: Request) -> Scope:
    """Return a new scope, with the present time and settings, for a request that is already authenticated."""
    scope = site_of(request).runtime.scope(request.state.owner)
    scope.is_remote = request.state.is_remote
    return scope


def require_origin(request: Request) -> None:
    """Refuse a request with no Origin header. Browsers send one with every write, and `Guards` refuses foreign ones."""
    if "origin" not in request.headers:
        raise Refusal(403, "not_allowed", phrase("web.bad_origin"), "Origin")


def cookie_name(request: Request) -> str:
    """Return the sign-in cookie's name, which includes the port.

    Browsers share cookies between the ports of a host, so two servers with one name would sign each other out.
    """
    return f"mindyou_{request.url.port}" if request.url.port else "mindyou"


def _identified(request: Request, owner: str, is_remote: bool) -> Scope:
    """Record the owner and their language on the request, and return their scope."""
    request.state.owner, request.state.is_remote = owner, is_remote
    request.state.is_operator = owner == LOCAL
    scope = scope_of(request)
    request.state.language = scope.settings.language
    return scope


def sign_in_address(site: Site) -> str:
    """Return the URL that `mindyou serve` prints, which signs a browser in."""
    return f"{site.url}/enter?key={site.key}"


@router.get("/enter")
def enter(request: Request, key: str = "") -> Response:
    """Sign the browser in if `key` is this process's key, and redirect to the page."""
    site = site_of(request)
    if secrets.compare_digest(key.encode(errors="replace"), site.key.encode()):
        return _with_cookie(request, tokens.sign_in(site.runtime.scope()))
    # The key may be from an earlier run, and the browser still signed in.
    return RedirectResponse("/" if _cookies_owner(request) else "/sign-in?expired=1", 303)


@router.post("/sign-in", dependencies=[Depends(require_origin)])
def sign_in(request: Request, token: Annotated[str, Form()] = "") -> Response:
    """Exchange a token from the sign-in form for a cookie."""
    runtime = site_of(request).runtime
    found = tokens.find(runtime, token.strip())
    if found is None or found.scope:
        return RedirectResponse("/sign-in?failed=1", 303)
    return _with_cookie(request, tokens.sign_in(runtime.scope(found.owner), found))


@router.post("/sign-out", dependencies=[Depends(require_origin)])
def sign_out(request: Request) -> Response:
    tokens.sign_out(site_of(request).runtime, request.cookies.get(cookie_name(request), ""))
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(cookie_name(request))
    return response


def _with_cookie(request: Request, secret: str) -> Response:
    """Return a redirect that sets the sign-in cookie. It leads to the page that was asked for while signed out."""
    origin = request.headers.get("origin") or f"https://{request.headers['host']}"
    wanted = unquote(request.cookies.get(WANTED_COOKIE, ""))
    response = RedirectResponse(wanted if re.fullmatch(r"/[a-z?][!-~]*", wanted) else "/", 303)
    if wanted:
        response.delete_cookie(WANTED_COOKIE)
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

"""Who is asking. A program shows a token; a browser shows a cookie; neither is taken in place of the other."""

from collections.abc import AsyncIterator, Callable
from typing import Annotated

from fastapi import Depends, Request

from mindyou.catalogue import phrase
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.engine.server import tokens
from mindyou.web.refusals import Refusal
from mindyou.web.site import site_of


def token_holder(request: Request) -> Scope:
    scope = bearer_scope(request)
    site_of(request).rate_limit.admit(scope)
    return scope


def signed_in(request: Request) -> Scope:
    site = site_of(request)
    secret = request.cookies.get(cookie_name(request))
    owner = tokens.signed_in_owner(site.runtime, secret) if secret else None
    if owner is None:
        raise Refusal(401, "signed_out", phrase("web.signed_out"))
    scope = _identified(request, owner, is_remote=False)
    if request.method in ("GET", "HEAD"):
        site.rate_limit.admit_page_read(scope)
    else:
        require_origin(request)
        site.rate_limit.admit(scope)
    return scope


def _in_turn(admit: Callable[[Request], Scope]) -> Callable[..., AsyncIterator[Scope]]:
    async def in_turn(request: Request, admitted: Annotated[Scope, Depends(admit)]) -> AsyncIterator[Scope]:
        async with site_of(request).turn(admitted.owner):
            yield scope_of(request)

    return in_turn


# The turn ends when the route's function returns, so a response may then stay open without holding it.
TokenHolder = Annotated[Scope, Depends(_in_turn(token_holder), scope="function")]
SignedIn = Annotated[Scope, Depends(_in_turn(signed_in), scope="function")]


def bearer_scope(request: Request) -> Scope:
    """Without counting it as a request."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    token = tokens.find(site_of(request).runtime, secret.strip()) if scheme.lower() == "bearer" else None
    if token is None:
        raise Refusal(401, "unauthorized", phrase("web.no_token"), "Authorization")
    return _identified(request, token.owner, is_remote=True)


def scope_of(request: Request) -> Scope:
    """A fresh one, for a request that has been admitted."""
    scope = site_of(request).runtime.scope(request.state.owner)
    scope.is_remote = request.state.is_remote
    return scope


def require_origin(request: Request) -> None:
    """The guards have refused any Origin but our own. A browser sends one with every write."""
    if "origin" not in request.headers:
        raise Refusal(403, "not_allowed", phrase("web.bad_origin"), "Origin")


def cookie_name(request: Request) -> str:
    """A browser keeps one set of cookies for all the ports of a host, and two servers must not sign each other out."""
    return f"mindyou_{request.url.port}" if request.url.port else "mindyou"


def _identified(request: Request, owner: str, is_remote: bool) -> Scope:
    request.state.owner, request.state.is_remote = owner, is_remote
    request.state.is_operator = owner == LOCAL
    scope = scope_of(request)
    request.state.language = scope.settings.language
    return scope

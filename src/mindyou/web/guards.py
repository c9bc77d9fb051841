"""Middleware that checks every request before it reaches a route, and adds security headers to every response."""

import json

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mindyou.catalogue import phrase
from mindyou.engine.faults import FaultLog
from mindyou.model.limits import HTTP_BODY_BYTES, NESTING_DEPTH
from mindyou.model.text import clean
from mindyou.web import refusals
from mindyou.web.refusals import Refusal
from mindyou.web.site import Site

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Under `no-referrer`, a browser sends its own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# Health probes skip the Host check: a load balancer may use any name, and they reveal nothing private.
_FOR_ANY_HOST = ("/healthz", "/readyz")


class Guards:
    """Checks Host, Origin and body size, sanitises the input, and logs an unexpected error and answers it with 500."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site
        self._faults = FaultLog(site.runtime.home)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, started = Request(scope, receive), False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            self._check_source(request)
            body = _sanitised_body(request, await _body(request))
            scope["path"] = clean(scope["path"])
            scope["query_string"] = scope["query_string"].replace(b"%00", b"%EF%BF%BD")
            await self._app(scope, _replaying(body, receive), send_guarded)
        except ClientDisconnect:
            return
        except Exception as error:
            if not isinstance(error, Refusal):
                self._faults.record("a request", error)
                request.state.fault = type(error).__name__
            if not started:
                await refusals.answer(request, error)(scope, receive, send_guarded)

    def _check_source(self, request: Request) -> None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if request.scope["path"] not in _FOR_ANY_HOST and not self._site.answers_to(host):
            raise Refusal(403, "not_allowed", phrase("web.bad_host"), "Host")
        if origin is not None and not self._site.is_own_origin(origin, host):
            raise Refusal(403, "not_allowed", phrase("web.bad_origin"), "Origin")


async def _body(request: Request) -> bytes:
    """Read the whole body, or refuse with 413. Bytes are counted as they arrive, since chunks declare no total."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > HTTP_BODY_BYTES:
            raise Refusal(413, "limit_exceeded", phrase("web.large_body", limit=f"{HTTP_BODY_BYTES:,}"), "body")
    return bytes(body)


def _sanitised_body(request: Request, body: bytes) -> bytes:
    """Return a JSON body with its strings cleaned, or refuse one that is malformed or nested too deeply.

    Valid JSON can hold NULs, lone surrogates and nesting that would break a later parser or the database. Other types
    of body are returned unchanged.
    """
    if not body or "json" not in request.headers.get("content-type", "json").lower():
        return body
    try:
        return json.dumps(_cleaned(json.loads(body), NESTING_DEPTH)).encode()
    except RecursionError:
        raise Refusal(400, "limit_exceeded", phrase("web.deep_body", limit=NESTING_DEPTH), "body") from None
    except ValueError:
        raise Refusal(400, "invalid_argument", phrase("web.bad_json"), "body") from None


def _cleaned(value: object, levels: int) -> object:
    if isinstance(value, dict | list) and not levels:
        raise RecursionError
    if isinstance(value, dict):
        return {clean(key): _cleaned(item, levels - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item, levels - 1) for item in value]
    return clean(value) if isinstance(value, str) else value


def _replaying(body: bytes, receive: Receive) -> Receive:
    """Return an ASGI `receive` that gives the application the body that was already read."""
    unread: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay

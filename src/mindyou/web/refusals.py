"""Turning errors into HTTP responses: one JSON shape, and a status for each error code."""

from collections.abc import Mapping
from urllib.parse import quote

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, RedirectResponse, Response

from mindyou.catalogue import Language, Phrase, phrase
from mindyou.model.errors import Code, MindyouError, QuotaError
from mindyou.model.text import clean, shorten

_STATUS: dict[Code, int] = {
    "not_allowed": 403,
    "subagent_session": 403,
    "not_found": 404,
    "schedule_not_found": 404,
    "already_exists": 409,
    "schedule_conflict": 409,
    "schedule_ended": 409,
    "push_failed": 424,
    "rate_limited": 429,
    "internal_error": 500,
    "file_unavailable": 503,
    "store_damaged": 503,
    "store_too_new": 503,
    "store_unavailable": 503,
}
_INVALID = 422
WANTED_COOKIE = "mindyou_wanted"
"""Holds the address that a signed-out browser asked for, to be shown once it has signed in."""
_WANTED_SECONDS = 600
# Default Retry-After by status. These are guesses: we cannot know when a quota frees up or the store returns.
_RETRY_SECONDS = {429: 60, 503: 5}


class Refusal(Exception):
    """An HTTP error with its status. Raise it for refusals that the engine has no code for, such as a bad token."""

    def __init__(self, status: int, code: str, message: Phrase, field: str | None = None) -> None:
        self.status = status
        self.code = code
        self.message = message
        self.field = field


def install(app: FastAPI) -> None:
    """Make `answer` the application's handler for expected errors."""
    for kind in (Refusal, MindyouError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, answer)


def answer(request: Request, error: Exception) -> Response:
    """Return the JSON response for an error. A signed-out browser that asked for a page is redirected to sign in."""
    refusal = _refusal_for(request, error)
    request.state.code = refusal.code
    if refusal.code == "signed_out" and request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return _to_sign_in(request)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if refusal.code == "unauthorized":
        headers["WWW-Authenticate"] = "Bearer"
    if refusal.status in _RETRY_SECONDS:
        headers["Retry-After"] = str(refusal.message.values.get("seconds", _RETRY_SECONDS[refusal.status]))
    body = {
        "code": refusal.code,
        "message": clean(refusal.message.say(language_of(request))),
        "field": refusal.field,
    }
    return JSONResponse({"error": body}, refusal.status, headers)


def _to_sign_in(request: Request) -> Response:
    response = RedirectResponse("/sign-in", 303)
    wanted = f"{request.url.path}?{request.url.query}".removesuffix("?")
    if wanted != "/":
        response.set_cookie(WANTED_COOKIE, quote(wanted, safe=""), max_age=_WANTED_SECONDS, httponly=True)
    return response


def language_of(request: Request) -> Language:
    """Return the owner's language if the request is authenticated, and otherwise the one in Accept-Language."""
    asked: Language = "zh" if request.headers.get("accept-language", "").lower().startswith("zh") else "en"
    return getattr(request.state, "language", asked)


def _refusal_for(request: Request, error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, MindyouError):
        return _from_engine(request, error)
    if isinstance(error, RequestValidationError):
        return _from_validation(error.errors()[0])
    if not isinstance(error, HTTPException):
        return Refusal(500, "internal_error", phrase("web.failed"))
    if error.status_code == 404:
        return Refusal(404, "not_found", phrase("web.no_route"))
    key = "web.bad_method" if error.status_code == 405 else "web.bad_request"
    return Refusal(error.status_code, "invalid_argument", phrase(key))


def _from_engine(request: Request, error: MindyouError) -> Refusal:
    if isinstance(error, QuotaError):
        # Not 422, because the same request can succeed once the owner has made room.
        return Refusal(429, error.code, error.phrase)
    status = _STATUS.get(error.code, _INVALID)
    if status == 503 and not getattr(request.state, "is_operator", False):
        # The real message reveals where the store is, so only the operator sees it.
        return Refusal(status, error.code, phrase("web.store_down"))
    return Refusal(status, error.code, error.phrase, error.field)


def _from_validation(problem: Mapping[str, object]) -> Refusal:
    location = problem["loc"]
    names = [part for part in location[1:] if isinstance(part, str)] if isinstance(location, tuple) else []
    if not names:
        return Refusal(400, "invalid_argument", phrase("web.bad_json"), "body")
    name = shorten(clean(names[0]), 80)
    key = {"missing": "web.missing_field", "extra_forbidden": "web.unknown_field"}.get(str(problem["type"]))
    return Refusal(_INVALID, "invalid_argument", phrase(key or "web.bad_field", name=name, cause=problem["msg"]), name)

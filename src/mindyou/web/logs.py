"""A shared server's log: one JSON object per line, never with a reminder's text, search words or a secret."""

import json
import logging
import time
from datetime import UTC, datetime

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_log = logging.getLogger("mindyou.web")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_IN_EVERY_RECORD = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_PROBES = ("/healthz", "/readyz")


def write_json_to_stderr() -> None:
    """Replace the process's logging setup with JSON lines on stderr."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("mindyou").setLevel(logging.INFO)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
        }
        if record.name.partition(".")[0] == "mindyou":
            facts = {name: value for name, value in vars(record).items() if name not in _IN_EVERY_RECORD}
            return json.dumps({**line, "message": record.getMessage(), **facts}, default=str)
        # A library's message may quote a request or a channel's address, so log only where it came from.
        error = record.exc_info[0].__name__ if record.exc_info and record.exc_info[0] else None
        return json.dumps({**line, "message": "library", "source": f"{record.name}:{record.lineno}", "fault": error})


class RequestLog:
    """Middleware that logs each request by route name. Paths and queries can hold search words and the sign-in key."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.monotonic()

        async def send_logged(message: Message) -> None:
            if message["type"] == "http.response.start":
                _log_request(scope, message["status"], time.monotonic() - started)
            await send(message)

        await self._app(scope, receive, send_logged)


def _log_request(scope: Scope, status: int, seconds: float) -> None:
    if status == 200 and scope["path"] in _PROBES:
        return
    state = scope.get("state", {})
    facts = {
        "method": scope["method"] if scope["method"] in _METHODS else None,
        "route": getattr(scope.get("route"), "name", None),
        "status": status,
        "ms": round(seconds * 1000),
        **{name: state[name] for name in ("owner", "code", "fault") if name in state},
    }
    _log.log(logging.WARNING if status >= 500 else logging.INFO, "request", extra=facts)

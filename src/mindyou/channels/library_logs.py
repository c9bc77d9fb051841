"""Keeping other libraries' log records, which quote addresses and text, out of every log while we use them."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

# A filter sees only its own logger's records, so each child is named.
_LOGGERS = (
    "httpx",
    *(f"httpcore.{name}" for name in ("connection", "http11", "http2", "proxy", "socks")),
    *(f"urllib3.{name}" for name in ("connection", "connectionpool", "poolmanager", "response", "util.retry")),
)


class Record(NamedTuple):
    """`error` is the exception that was being handled when the record was logged."""

    level: int
    text: str
    error: BaseException | None


_withheld: ContextVar[list[Record] | None] = ContextVar("withheld", default=None)
_apprise = logging.getLogger("apprise")
_apprise_level = _apprise.level


@contextmanager
def withheld() -> Iterator[list[Record]]:
    """Withhold this thread's records, and collect Apprise's. A program that embeds mindyou keeps its own logging."""
    records: list[Record] = []
    token = _withheld.set(records)
    # Apprise answers only True or False. Why it failed is in its debug records.
    if not _apprise.isEnabledFor(logging.DEBUG):
        _lower_apprise_level()
    try:
        yield records
    finally:
        _withheld.reset(token)


def _lower_apprise_level() -> None:
    global _apprise_level
    if _apprise.level != logging.DEBUG:
        _apprise_level = _apprise.level
        _apprise.setLevel(logging.DEBUG)


def _is_not_ours(record: logging.LogRecord) -> bool:
    return _withheld.get() is None


def _collect_if_ours(record: logging.LogRecord) -> bool:
    records = _withheld.get()
    if records is None:
        return record.levelno >= (_apprise_level or logging.root.level)
    records.append(Record(record.levelno, record.getMessage(), sys.exception()))
    return False


_apprise.addFilter(_collect_if_ours)
for _name in _LOGGERS:
    logging.getLogger(_name).addFilter(_is_not_ours)

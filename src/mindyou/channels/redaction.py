"""Keeping a channel's secrets out of listings, error messages and other libraries' logs."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mindyou.model.text import clean, one_line, shorten

MASK = "***"
DETAIL_CHARACTERS = 300
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]{0,19})://", re.IGNORECASE)
_QUOTED = re.compile(r"(?:(?<=://)|(?<=\bsign=))[^\s\"']+")
# These parts of vendors' paths are not secret, and masking them would garble error messages.
_PUBLIC_WORDS = {"cgi-bin", "webhook", "send", "robot", "open-apis", "bot", "hook"}
# A logging filter does not apply to child loggers, so each one is listed.
_LOGGERS = (
    "httpx",
    *(f"httpcore.{name}" for name in ("connection", "http11", "http2", "proxy", "socks")),
    *(f"urllib3.{name}" for name in ("connection", "connectionpool", "poolmanager", "response", "util.retry")),
)


def redact(url: str) -> str:
    """Return an address that is safe to show: its scheme and, for a web address, its host.

    Apprise URLs lose the host too, because they often have a token in that position.
    """
    scheme = _SCHEME.match(url)
    if not scheme:
        return MASK
    host = _web_host(url)
    return f"{scheme[0]}{host}/{MASK}" if host else f"{scheme[0]}{MASK}"


def scrub(text: str, url: str, secret: str | None = None) -> str:
    """Return `text` as one short line, with the secret and every private piece of the address masked."""
    text = _QUOTED.sub(MASK, one_line(clean(text)))
    pieces = _private_pieces(clean(url)) | ({secret} if secret else set())
    spellings = {spelling for piece in pieces for spelling in (piece, unquote(piece), quote(piece, safe=""))}
    for spelling in sorted(spellings, key=len, reverse=True):
        # Mask a short piece only as a whole word, since it may also occur inside ordinary words.
        pattern = re.escape(spelling) if len(spelling) >= 8 else rf"(?<![a-z0-9]){re.escape(spelling)}(?![a-z0-9])"
        text = re.sub(pattern, MASK, text, flags=re.IGNORECASE)
    return shorten(text, DETAIL_CHARACTERS)


def _web_host(url: str) -> str | None:
    """Return the host and port of a web address, or None if it is not one or they cannot be told from a password."""
    try:
        address = urlsplit(url)
        address.port  # noqa: B018 - raises when a password has been taken for the port.
    except ValueError:
        return None
    if address.scheme not in ("http", "https") or url.count("@") != address.netloc.count("@"):
        return None
    return address.netloc.rpartition("@")[2]


def _private_pieces(url: str) -> set[str]:
    """Return the parts of an address that may be secret: credentials, path segments and query values."""
    rest = url.split("://", 1)[-1]
    if host := _web_host(url):
        rest = rest.replace(host, "", 1)
    values = re.sub(r"[?&][^=&]*=", "/", rest)
    return {piece for piece in re.split(r"[/:@?&#]", values) if len(piece) >= 3} - _PUBLIC_WORDS


class CapturedRecord(NamedTuple):
    """One of Apprise's log records. `error` is the exception that was being handled when it was logged."""

    level: int
    text: str
    error: BaseException | None


_captured: ContextVar[list[CapturedRecord] | None] = ContextVar("captured_logs", default=None)
_apprise = logging.getLogger("apprise")
_apprise_level = _apprise.level


@contextmanager
def captured_logs() -> Iterator[list[CapturedRecord]]:
    """Within the block, suppress this thread's httpx, urllib3 and Apprise logs. Yields a list of Apprise's records.

    Those libraries log addresses and message text. Other threads, and code outside the block, log as usual, so a
    program that embeds mindyou keeps its own logging.
    """
    records: list[CapturedRecord] = []
    token = _captured.set(records)
    # Apprise returns only True or False, and gives the cause of a failure in debug records.
    if not _apprise.isEnabledFor(logging.DEBUG):
        _lower_apprise_level()
    try:
        yield records
    finally:
        _captured.reset(token)


def _lower_apprise_level() -> None:
    global _apprise_level
    if _apprise.level != logging.DEBUG:
        _apprise_level = _apprise.level
        _apprise.setLevel(logging.DEBUG)


def _is_not_ours(record: logging.LogRecord) -> bool:
    return _captured.get() is None


def _collect_if_ours(record: logging.LogRecord) -> bool:
    """Filter Apprise's log: capture records inside `captured_logs`, and elsewhere apply its original level."""
    records = _captured.get()
    if records is None:
        return record.levelno >= (_apprise_level or logging.root.level)
    records.append(CapturedRecord(record.levelno, record.getMessage(), sys.exception()))
    return False


_apprise.addFilter(_collect_if_ours)
for _name in _LOGGERS:
    logging.getLogger(_name).addFilter(_is_not_ours)

"""Showing an address, or an error that may quote one, without its secrets."""

import re
from urllib.parse import quote, unquote, urlsplit

from mindyou.model.text import clean, one_line, shorten

MASK = "***"
DETAIL_CHARACTERS = 300
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]{0,19})://", re.IGNORECASE)
_QUOTED = re.compile(r"(?:(?<=://)|(?<=\bsign=))[^\s\"']+")
# Words of the vendors' paths, which their error messages use too.
_PUBLIC_WORDS = {"cgi-bin", "webhook", "send", "robot", "open-apis", "bot", "hook"}


def redact(url: str) -> str:
    """Only a web address keeps its host: in Apprise's schemes, a token often stands there."""
    scheme = _SCHEME.match(url)
    if not scheme:
        return MASK
    host = _web_host(url)
    return f"{scheme[0]}{host}/{MASK}" if host else f"{scheme[0]}{MASK}"


def scrub(text: str, url: str, secret: str | None = None) -> str:
    """One short line of `text`, without the secret or any private piece of the address."""
    text = _QUOTED.sub(MASK, one_line(clean(text)))
    pieces = _private_pieces(clean(url)) | ({secret} if secret else set())
    spellings = {spelling for piece in pieces for spelling in (piece, unquote(piece), quote(piece, safe=""))}
    for spelling in sorted(spellings, key=len, reverse=True):
        # A short piece is masked only as a whole word, or it would eat into ordinary ones.
        pattern = re.escape(spelling) if len(spelling) >= 8 else rf"(?<![a-z0-9]){re.escape(spelling)}(?![a-z0-9])"
        text = re.sub(pattern, MASK, text, flags=re.IGNORECASE)
    return shorten(text, DETAIL_CHARACTERS)


def _web_host(url: str) -> str | None:
    try:
        address = urlsplit(url)
        address.port  # noqa: B018 - raises when a password has been taken for the port.
    except ValueError:
        return None
    if address.scheme not in ("http", "https") or url.count("@") != address.netloc.count("@"):
        return None
    return address.netloc.rpartition("@")[2]


def _private_pieces(url: str) -> set[str]:
    rest = url.split("://", 1)[-1]
    if host := _web_host(url):
        rest = rest.replace(host, "", 1)
    values = re.sub(r"[?&][^=&]*=", "/", rest)
    return {piece for piece in re.split(r"[/:@?&#]", values) if len(piece) >= 3} - _PUBLIC_WORDS

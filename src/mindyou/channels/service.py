"""The types that describe a push service, and the functions that the modules in `services` build requests with."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import SplitResult, unquote, urlencode, urlsplit

from mindyou.channels.escape import plain
from mindyou.model.channel import Channel, Kind, Part, Rate


def utf8_bytes(text: str) -> int:
    return len(text.encode())


def json_bytes(text: str) -> int:
    """Return the size of text inside a JSON string, for services that limit the whole request."""
    return len(to_json(text)) - len('""')


def to_json(value: object) -> bytes:
    """Encode a value as compact UTF-8 JSON."""
    # As an ASCII escape, a Chinese character would use six bytes of the size limit instead of three.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


@dataclass(frozen=True)
class Limits:
    """How much a service accepts.

    `size` is the largest part, heading included, as measured by `weigh`. `free_per_day` is the daily quota of an unpaid
    account.
    """

    size: int
    weigh: Callable[[str], int] = utf8_bytes
    title_characters: int = 200
    rates: tuple[Rate, ...] = ()
    free_per_day: int | None = None


@dataclass(frozen=True)
class Layout:
    """How a part's items are escaped and joined for a service."""

    escape: Callable[[str], str] = plain
    separator: str = "\n"

    def body(self, part: Part) -> str:
        """Return the items without the heading."""
        return self.separator.join(map(self.escape, part.items))

    def text(self, part: Part) -> str:
        """Return the heading followed by the items."""
        return self.separator.join(filter(None, (self.escape(part.heading), self.body(part))))


@dataclass(frozen=True, repr=False)
class Request:
    """An HTTP POST to make. It has no repr, because the URL and headers hold secrets."""

    url: str
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Codes:
    """The result codes in a service's JSON responses.

    `retryable` maps each temporary error to the seconds to wait, or to None for the usual delay. `fields` are the JSON
    keys that may hold the code. A code in `retryable_if` is temporary only when its message holds those words.
    """

    success: str
    retryable: Mapping[str, float | None]
    fields: tuple[str, ...] = ("code",)
    retryable_if: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class DirectService:
    """A service that mindyou posts to itself.

    `request` builds the POST from a channel, a part and the Unix time. On the vendor's `hosts`, a URL's path and query
    must match `address`. `signs` says whether it takes a secret. Without `codes`, only the HTTP status counts.
    """

    kind: Kind
    limits: Limits
    request: Callable[[Channel, Part, float], Request]
    hosts: tuple[str, ...] = ()
    address: re.Pattern[str] | None = None
    signs: bool = True
    codes: Codes | None = None
    layout: Layout = field(default_factory=Layout)


@dataclass(frozen=True)
class AppriseService:
    """A service that Apprise sends to.

    `translate` turns the vendor's web address into an Apprise URL, or returns None if it is incomplete; the error then
    shows `example`. `only_queues` means that success says the push was queued, not delivered.
    """

    schemes: tuple[str, ...]
    limits: Limits
    hosts: tuple[str, ...] = ()
    translate: Callable[[SplitResult], str | None] = lambda address: None
    example: str = ""
    codes: Codes | None = None
    only_queues: bool = False
    layout: Layout = field(default_factory=Layout)


def parameter(query: str, name: str) -> str | None:
    """Return the decoded value of a query parameter, or None if it is absent."""
    # Not parse_qs, which would read the "+" of a base64 secret as a space.
    pairs = (pair.partition("=") for pair in query.split("&"))
    return next((unquote(value) for key, _, value in pairs if key == name), None)


def replace_parameters(url: str, **values: str | None) -> str:
    """Return the URL with these query parameters set, or removed where the value is None. Others keep their bytes."""
    address = urlsplit(url)
    kept = [pair for pair in address.query.split("&") if pair.partition("=")[0] not in values]
    added = urlencode({name: value for name, value in values.items() if value is not None})
    return address._replace(query="&".join(filter(None, [*kept, added]))).geturl()

"""What a module in `services` says about its service."""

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
    """For services that limit the whole request, in which quotes and line ends take two bytes."""
    return len(to_json(text)) - len('""')


def to_json(value: object) -> bytes:
    # Escaped, a hanzi would take six bytes of the limit instead of three.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


@dataclass(frozen=True)
class Limits:
    """`size` bounds one part, heading included, as `weigh` counts it. `free_per_day` is what an unpaid account gets."""

    size: int
    weigh: Callable[[str], int] = utf8_bytes
    title_characters: int = 200
    rates: tuple[Rate, ...] = ()
    free_per_day: int | None = None


@dataclass(frozen=True)
class Layout:
    """How text is written so that the service shows it as text."""

    escape: Callable[[str], str] = plain
    separator: str = "\n"

    def body(self, part: Part) -> str:
        return self.separator.join(map(self.escape, part.items))

    def text(self, part: Part) -> str:
        return self.separator.join(filter(None, (self.escape(part.heading), self.body(part))))


@dataclass(frozen=True, repr=False)
class Request:
    url: str
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Codes:
    """The codes in a service's answers. Those in `passing` are worth a retry, after the seconds given, if any."""

    success: str
    retryable: Mapping[str, float | None]
    fields: tuple[str, ...] = ("code",)


@dataclass(frozen=True)
class DirectService:
    """A service that mindyou posts to itself. Without `codes`, the HTTP status is its whole answer."""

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
    """A service that Apprise sends to. `translate` turns the vendor's own address into Apprise's, if it is complete."""

    schemes: tuple[str, ...]
    limits: Limits
    hosts: tuple[str, ...] = ()
    translate: Callable[[SplitResult], str | None] = lambda address: None
    example: str = ""
    codes: Codes | None = None
    only_queues: bool = False
    layout: Layout = field(default_factory=Layout)


def parameter(query: str, name: str) -> str | None:
    # Not parse_qs, which would read the "+" of a base64 secret as a space.
    pairs = (pair.partition("=") for pair in query.split("&"))
    return next((unquote(value) for key, _, value in pairs if key == name), None)


def replace_parameters(url: str, **values: str | None) -> str:
    """A value of None removes the parameter."""
    address = urlsplit(url)
    kept = [pair for pair in address.query.split("&") if pair.partition("=")[0] not in values]
    added = urlencode({name: value for name, value in values.items() if value is not None})
    return address._replace(query="&".join(filter(None, [*kept, added]))).geturl()

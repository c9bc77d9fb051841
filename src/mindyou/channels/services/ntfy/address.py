"""ntfy's addresses, which are stored as Apprise spells them. One with options that only Apprise knows is left to it."""

import base64
import json
import re
from dataclasses import dataclass, replace
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from mindyou.channels.service import AppriseService, Limits, utf8_bytes
from mindyou.model.channel import Channel, Rate
from mindyou.model.errors import MindyouError

_TOPIC = re.compile(r"[-_A-Za-z0-9]{1,64}")
_OPTIONS = {"token", "auth", "priority", "tags"}
_PRIORITIES = {"min": 1, "low": 2, "default": 3, "high": 4, "max": 5, "urgent": 5} | {str(n): n for n in range(1, 6)}


@dataclass(frozen=True, repr=False)
class Topic:
    """Where to publish, and how. It has no repr, because the name and the headers are secrets."""

    server: str
    name: str
    headers: dict[str, str]
    priority: int
    tags: list[str]

    @property
    def replies_url(self) -> str:
        return f"{self.server}/{self.name[:56]}-replies"


def prepare(channel: Channel) -> Channel:
    channel = channel._replace(url=re.sub(r"^(?i:http)", "ntfy", channel.url))
    topic_of(channel)
    return channel


def limits_of(channel: Channel) -> Limits:
    is_public = urlsplit(topic_of(channel).server).hostname in SERVICE.hosts
    return replace(SERVICE.limits, free_per_day=250) if is_public else SERVICE.limits


def topic_of(channel: Channel) -> Topic:
    """Read a channel's address. Raises MindyouError unless it is one topic, with options that are known here."""
    try:
        return _topic(urlsplit(channel.url), channel.api_url)
    except (ValueError, KeyError):
        raise MindyouError("invalid_argument", "listeners.ntfy_address", field="url") from None


def _topic(address: SplitResult, api_url: str | None) -> Topic:
    options = dict(parse_qsl(address.query))
    place, name = address.netloc.rpartition("@")[2], address.path.strip("/")
    server = {"ntfy": "http", "ntfys": "https"}[address.scheme] + f"://{place}"
    if not name and "@" not in address.netloc:
        server, name = "https://ntfy.sh", place
    if not (_TOPIC.fullmatch(name) and address.hostname and address.port != 0 and options.keys() <= _OPTIONS):
        raise ValueError
    authorization = _authorization(address, options)
    if not (authorization.isascii() and authorization.isprintable()):
        raise ValueError
    headers = {"Authorization": authorization} if authorization else {}
    tags = [tag for tag in options.get("tags", "").split(",") if tag]
    return Topic(api_url or server, name, headers, _PRIORITIES[options.get("priority", "default").lower()], tags)


def _authorization(address: SplitResult, options: dict[str, str]) -> str:
    """Return the header for the address's credentials. `auth=` is Apprise's choice of method, or ntfy's own header."""
    user, password, method = unquote(address.username or ""), unquote(address.password or ""), options.get("auth", "")
    if method.lower() not in ("", "basic", "token"):
        header = base64.urlsafe_b64decode(method + "=" * (-len(method) % 4)).decode()
        if not header.startswith(("Basic ", "Bearer ")):
            raise ValueError
        return header
    if "token" in options or method.lower() == "token" or (user.startswith("tk_") and not password):
        return f"Bearer {options.get('token') or password or user}".strip()
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode() if user or password else ""


def translate(address: SplitResult) -> str | None:
    return address._replace(scheme="ntfys").geturl() if address.path.strip("/") else None


def weigh(text: str) -> int:
    """Return the size of text, scaled so that one limit covers both ntfy's and Apprise's."""
    # ntfy counts UTF-8, but Apprise turns a message into a file once its escaped JSON passes 8,000 bytes.
    return max(utf8_bytes(text), len(json.dumps(text)) * 11 // 20)


SERVICE = AppriseService(
    schemes=("ntfy", "ntfys"),
    hosts=("ntfy.sh",),
    translate=translate,
    example="https://ntfy.sh/TOPIC",
    # ntfy allows a burst of 60 messages, and then one every five seconds.
    limits=Limits(size=4_000, weigh=weigh, rates=(Rate(60, 300),)),
)

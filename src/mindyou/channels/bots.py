"""What the services that carry replies share: their description, the contract of a listener, and calling their APIs."""

import json
import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple, Protocol

from mindyou.catalogue import phrase
from mindyou.channels import outcomes
from mindyou.channels.redaction import scrub
from mindyou.channels.service import Layout, Limits, to_json
from mindyou.channels.web_client import NoAnswerError, WebClient
from mindyou.model.channel import Channel, Kind, Outcome, Part
from mindyou.model.text import clean

LARGEST_BYTES = 8 * 1024 * 1024
"""The most that is read of one answer or event. A hundred of Telegram's longest messages fit."""

_SHORTEST_POLL_SECONDS = 0.5


class Incoming(NamedTuple):
    """A message or a tap, from anyone. `id` is the same each time that the service delivers it."""

    id: str
    sender: str | None
    """None on a service that knows no sender."""
    text: str = ""
    button: str | None = None
    """The value of the button that was tapped."""
    sent_at: datetime | None = None
    quoted_id: str | None = None
    quoted_text: str = ""
    chat: str | None = None
    """The `Channel.chat` with which an answer reaches the place where this was written."""


class Inbox(Protocol):
    """Where a listener puts what it hears. It acknowledges nothing to its service until `take` has returned."""

    cursor: str | None
    """Where to resume, in the listener's own terms."""
    waits: bool
    """If false, the listener returns once it has read what is already there."""

    def is_open(self) -> bool:
        """Whether to go on. The listener returns when this turns false."""

    def take(self, incoming: Incoming, cursor: str | None = None) -> str | None:
        """Commit the effect, the id and the cursor. Returns the answer's words, or None if it was ignored."""

    def caught_up(self, cursor: str | None = None) -> None:
        """Note that the service is answering, and that nothing before this cursor is left."""


@dataclass(frozen=True)
class BotService:
    """A service that mindyou both sends to and listens to. When it fails, these functions raise `ServiceError`."""

    kind: Kind
    limits: Limits
    address: re.Pattern[str]
    """Matches the start of an address that can only be this service's."""
    own_server: re.Pattern[str] | None
    """Matches a web address on any other host that, with replies, is taken to be this service's."""
    prepare: Callable[[Channel], Channel]
    """Return the channel as it is to be stored, or raise MindyouError."""
    server: Callable[[Channel], str]
    """The API's address, with no final slash."""
    identity: Callable[[Channel], str]
    """What is equal for two channels that would take each other's replies. It is a secret."""
    send: Callable[[WebClient, Channel, Part], str]
    """Send a part, and return the message's id."""
    listen: Callable[[WebClient, Channel, Inbox], None]
    pairing_link: Callable[[WebClient, Channel, str], str | None] = lambda client, channel, code: None
    """A link that sends a pairing code to the bot."""
    has_chat: Callable[[Channel], bool] = lambda channel: True
    """Whether the address says where pushes go. If not, they go to the chat in which the bot was paired."""
    limits_of: Callable[[Channel], Limits] | None = None
    """For a service on which they depend on the address."""
    has_secret: bool = False
    knows_senders: bool = True
    takes_pushes: bool = True
    layout: Layout = field(default_factory=Layout)


class ServiceError(Exception):
    """A call failed. `outcome` says how, and holds no secret."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.status)
        self.outcome = outcome


class SilenceError(ServiceError):
    """The request was sent, and no answer came."""


class RivalError(ServiceError):
    """Another program is reading the bot."""


class Response(NamedTuple):
    """An HTTP response, with its JSON. `fields` is None if it held none."""

    status: int
    headers: Mapping[str, str]
    fields: Any


def call(
    client: WebClient,
    channel: Channel,
    url: str,
    body: object,
    headers: Mapping[str, str] = {},
    *,
    is_push: bool = False,
    timeout: float | None = None,
) -> Response:
    """POST JSON, or GET if `body` is None. No answer is worth a retry, unless it `is_push` and so may have arrived."""
    method, content = ("GET", None) if body is None else ("POST", to_json(body))
    headers = {"Content-Type": "application/json", **headers}
    try:
        answer = client.exchange(method, url, content, headers, timeout=timeout, limit=LARGEST_BYTES)
    except NoAnswerError as error:
        raise unreachable(channel, error, was_sent=is_push and error.was_sent) from None
    return Response(answer.status, answer.headers, parsed(answer.body))


def unreachable(channel: Channel, error: Exception, *, was_sent: bool = False) -> ServiceError:
    detail = str(error) if isinstance(error, NoAnswerError) else f"{type(error).__name__}: {error}"
    kind = SilenceError if isinstance(error, NoAnswerError) and error.was_sent else ServiceError
    return kind(outcomes.of_no_answer(scrubbed(channel, detail), was_sent=was_sent))


def failure(channel: Channel, response: Response, detail: str = "", wait: float | None = None) -> ServiceError:
    """Return the error for a response that does not report success."""
    if 200 <= response.status < 300:
        return ServiceError(Outcome("unknown", phrase("listeners.unreadable_answer", status=response.status)))
    wait = wait or outcomes.retry_after(response.headers)
    return ServiceError(outcomes.of_status(response.status, scrubbed(channel, detail), wait))


def scrubbed(channel: Channel, text: str) -> str:
    return scrub(text, channel.url, channel.secret)


def polls(inbox: Inbox) -> Iterator[None]:
    """Yield once for each long poll while the inbox is open. A server that does not hold polls is not hammered."""
    while inbox.is_open():
        started, cursor = time.monotonic(), inbox.cursor
        yield
        if inbox.cursor == cursor:
            time.sleep(max(0.0, started + _SHORTEST_POLL_SECONDS - time.monotonic()))


def parsed(content: bytes | str) -> Any:
    """Return the JSON value, or None if it is not JSON."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None


def at(value: Any, *path: str) -> Any:
    """Return what lies at this path of keys in JSON of any shape, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str) -> str:
    """Return the string or whole number at this path as text, or "" if there is none."""
    found = at(value, *path)
    return clean(str(found)) if type(found) in (str, int) else ""


def list_at(value: Any, *path: str) -> list[Any]:
    found = at(value, *path)
    return found if isinstance(found, list) else []


def number_at(value: Any, *path: str) -> int | None:
    """Return the whole number at this path, given as one or as digits. None if there is none, or it is negative."""
    digits = text_at(value, *path)
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) <= 20 else None


def instant_at(value: Any, *path: str, per_second: int = 1) -> datetime | None:
    """Return the Unix time at this path, or None if there is none."""
    count = number_at(value, *path)
    return datetime.fromtimestamp(count / per_second, UTC) if count and count < 2**33 * per_second else None

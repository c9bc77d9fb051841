"""A push destination, what is sent to it, and what came of that."""

from datetime import datetime
from typing import Literal, NamedTuple, get_args

from mindyou.catalogue import Phrase

Kind = Literal["wecom", "dingtalk", "feishu", "webhook", "apprise", "ntfy", "telegram", "feishu-app", "wechat"]
KINDS: tuple[Kind, ...] = get_args(Kind)

Status = Literal[
    "accepted",
    "queued",  # The service took it, but decides only later whether to deliver it.
    "retry",  # It did not arrive, and may next time.
    "refused",  # It did not arrive, and will not.
    "unknown",  # It left, and no readable answer came back.
]


class Channel(NamedTuple):
    """`url` and `secret` are both secrets: whoever has the address can push to it."""

    name: str
    kind: Kind
    url: str
    secret: str | None = None
    is_default: bool = False
    fallback: str | None = None
    daily_quota: int | None = None
    replies: bool = False
    """Whether its pushes have buttons, and a worker listens to it."""
    api_url: str | None = None
    """The server to use in place of the vendor's."""
    paired: str | None = None
    """The service's id of the one person who is heard."""
    chat: str | None = None
    """Where a bot writes, if not where its address says."""

    def __repr__(self) -> str:
        return (
            f"Channel(name={self.name!r}, kind={self.kind!r}, is_default={self.is_default}, "
            f"fallback={self.fallback!r}, daily_quota={self.daily_quota})"
        )


class Button(NamedTuple):
    """`value` is at most 64 URL-safe ASCII characters. It is a secret: whoever has it can press the button."""

    label: str
    value: str

    def __repr__(self) -> str:
        return f"Button(label={self.label!r})"


class Message(NamedTuple):
    """`delivery_id` is the same on every attempt. An item is divided only when no part could hold it."""

    delivery_id: str
    title: str
    items: tuple[str, ...] = ()
    reminder_id: int | None = None
    occurrence_at: datetime | None = None
    buttons: tuple[Button, ...] = ()
    """For the last part, on a channel that hears taps."""


class Part(NamedTuple):
    """As much of a message as one request carries. `number` counts from 1."""

    message: Message
    number: int
    total: int
    title: str
    items: tuple[str, ...]

    @property
    def id(self) -> str:
        return self.message.delivery_id if self.total == 1 else f"{self.message.delivery_id}-part{self.number}"

    @property
    def heading(self) -> str:
        return self.title if self.total == 1 else f"{self.title} ({self.number}/{self.total})".lstrip()

    @property
    def buttons(self) -> tuple[Button, ...]:
        return self.message.buttons if self.number == self.total else ()


class Outcome(NamedTuple):
    """What became of one part. `cause` holds no secret; `code` is the service's own, else the protocol's status."""

    status: Status
    cause: Phrase | None = None
    code: str | None = None
    wait_seconds: float | None = None
    message_id: str | None = None
    """The service's id of the message that it took, by which a reply can quote it."""


class Rate(NamedTuple):
    """At most `sends` parts in any `seconds`."""

    sends: int
    seconds: int

"""One occurrence on its way to one destination."""

from datetime import datetime
from typing import Literal, NamedTuple

State = Literal["waiting", "sent", "confirmed", "unknown", "failed", "missed"]
Reason = Literal["due", "snooze", "nag", "manual", "recall"]
Route = Literal["wake", "start", "prompt", "tool", "stream"]

ANY_CONVERSATION = "conversation"
CHANNEL_PREFIX = "channel:"
DIGEST = 0
"""The `reminder_id` of a digest's delivery."""


class Delivery(NamedTuple):
    owner: str
    reminder_id: int
    occurrence_at: datetime
    destination: str
    """`conversation` (whichever the owner is in), `conversation:ID` or `channel:NAME`."""
    round: int
    reason: Reason
    text: str
    """The reminder's text as it was handed over or, until then, as it fell due."""
    created_at: datetime
    updated_at: datetime
    id: int = 0
    """Given by the store."""
    state: State = "waiting"
    cause: str | None = None
    """Why it is in that state: a word from the catalogue topic `causes`, or a service's own answer."""
    missed: int = 0
    """Earlier occurrences that this one stands for."""
    expires_at: datetime | None = None

    quiet: bool = False
    """It wakes nothing."""
    conversation: str | None = None
    """The conversation that took it."""
    route: Route | None = None
    marker: str | None = None
    escalate_at: datetime | None = None
    """When to consider sending it to the default channel too."""

    send_at: datetime | None = None
    """A waiting push: when a sender may next take it."""
    attempts: int = 0
    parts_sent: int = 0
    noticed: bool = False
    """A push that failed: the owner has been told."""

    @property
    def key(self) -> tuple[str, int, datetime, str, int]:
        """No two stored deliveries have the same."""
        return self[:5]

    @property
    def is_outstanding(self) -> bool:
        """It waits, or a conversation has it and has not confirmed it. A push that is sent is finished."""
        return self.state == "waiting" or (self.state == "sent" and self.route is not None)

    @property
    def fell_due_at(self) -> datetime:
        """When this round fell due. A snooze or a nag falls due later than its occurrence."""
        return self.occurrence_at if self.reason == "due" else self.created_at

    def has_expired(self, now: datetime) -> bool:
        return self.expires_at is not None and self.expires_at < now

    @property
    def channel(self) -> str | None:
        return self.destination.removeprefix(CHANNEL_PREFIX) if self.destination.startswith(CHANNEL_PREFIX) else None


def to_conversation(conversation: str) -> str:
    return f"{ANY_CONVERSATION}:{conversation}"


def to_channel(name: str) -> str:
    return CHANNEL_PREFIX + name

"""One occurrence on its way to one destination."""

from datetime import datetime
from typing import Literal, NamedTuple

State = Literal["waiting", "sent", "confirmed", "unknown", "failed", "missed"]
Reason = Literal["due", "snooze", "nag", "manual", "recall"]
Route = Literal["wake", "start", "prompt", "tool", "stream"]

ANY_CONVERSATION = "conversation"
CHANNEL_PREFIX = "channel:"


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
    def channel(self) -> str | None:
        return self.destination.removeprefix(CHANNEL_PREFIX) if self.destination.startswith(CHANNEL_PREFIX) else None


def to_conversation(conversation: str) -> str:
    return f"{ANY_CONVERSATION}:{conversation}"


def to_channel(name: str) -> str:
    return CHANNEL_PREFIX + name

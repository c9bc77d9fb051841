"""The listener of a channel that takes replies."""

from datetime import datetime
from typing import Literal, NamedTuple

Health = Literal[
    "connecting",
    "listening",
    "cut_off",  # The service cannot be reached, and may be next time.
    "refused",  # The service refuses the channel's credentials.
    "contested",  # Another program is reading the bot.
]


class Listener(NamedTuple):
    """What is stored about one, whether or not a worker is running it."""

    owner: str
    channel: str
    bot: str
    """A hash that is equal for channels that would take each other's replies."""
    resume_from: str | None = None
    lease_token: str | None = None
    lease_until: datetime | None = None
    health: Health = "connecting"
    cause: str | None = None
    changed_at: datetime | None = None
    """When `health` last changed."""
    contested_at: datetime | None = None
    heard_at: datetime | None = None
    """When it last took a reply."""

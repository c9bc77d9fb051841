"""What a person sends back from the phone, and what they are told in return."""

from datetime import datetime
from typing import Literal, NamedTuple

from mindyou.model.channel import Button


class Typed(NamedTuple):
    """A message from the paired sender."""

    text: str
    sent_at: datetime
    """By the service's clock. Its words are read as of then, since it may arrive hours late."""
    quoted_id: str | None = None
    """The service's id of the message that it quotes, as `Outcome.message_id` gave it."""
    quoted_text: str | None = None
    """That message's words, if the service gives them. They are used when its id is not known."""


class Tapped(NamedTuple):
    """A tap on a button. `value` may be anything: it counts only if it is a `Button.value` that is still good."""

    value: str
    sent_at: datetime


class Answer(NamedTuple):
    """What to send back, in plain text that is never empty."""

    text: str
    outcome: Literal["changed", "unchanged", "invalid"] = "unchanged"
    """invalid: a button that mindyou did not sign. Where anyone can write, as on ntfy, do not send that answer."""
    buttons: tuple[Button, ...] = ()
    """At most three. The text is complete without them."""


Action = Literal["done", "hour", "tomorrow", "undo"]


class Grant(NamedTuple):
    """What a button allows: one action on one occurrence, once, until it expires."""

    action: Action
    reminder_id: int
    occurrence_at: datetime
    revision: int
    """The reminder's, when the button was made. An undo needs it unchanged."""
    expires_at: datetime

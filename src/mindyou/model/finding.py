"""One line of `doctor`'s report."""

from typing import Literal, NamedTuple

from mindyou.catalogue import Phrase


class Finding(NamedTuple):
    topic: str
    level: Literal["ok", "warning", "problem"]
    """A problem is something that loses or blocks reminders now."""
    message: Phrase

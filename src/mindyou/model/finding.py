"""One line of `doctor`'s report."""

from mindyou.catalogue import Phrase
from mindyou.typed import Literal, NamedTuple


class Finding(NamedTuple):
    topic: str
    level: Literal["ok", "warning", "problem"]
    """A problem is something that loses or blocks reminders now."""
    message: Phrase

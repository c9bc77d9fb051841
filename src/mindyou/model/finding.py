"""The result of one of `doctor`'s checks."""

from typing import Literal, NamedTuple

from mindyou.catalogue import Phrase


class Finding(NamedTuple):
    topic: str
    level: Literal["ok", "warning", "problem"]
    """`problem` means that reminders are being lost or blocked now. Anything less is a `warning`."""
    message: Phrase

"""The trigger value: what a reminder waits for, when that is an event and not a clock time."""

from typing import Literal, NamedTuple

TriggerKind = Literal["path", "command", "project", "topic", "turn_end", "signal"]


class Trigger(NamedTuple):
    """Something that makes a reminder due when it happens."""

    kind: TriggerKind
    value: str | None = None
    """The file or folder, command word, project, topic or signal name. None for `turn_end`."""

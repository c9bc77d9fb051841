"""What is remembered about rules at work: in one conversation, in all of them, and as drafts."""

from datetime import datetime
from typing import Literal, NamedTuple

from mindyou.model.event import Event
from mindyou.model.rule import Rule


class Mark(NamedTuple):
    """One rule in one conversation."""

    owner: str
    conversation: str
    agent: str
    """A sub-agent's id, or empty: each has a context of its own."""
    name: str
    updated_at: datetime
    fired_at: datetime | None = None
    """None until it has fired, and again after compaction."""
    came_back: bool = False
    """Its error has happened again since it fired."""
    held_for: Literal["event", "prompt"] | None = None
    """It has matched, and waits for the next of these that can carry it."""
    continued: bool = False
    """It has made the present turn go on."""


class Tally(NamedTuple):
    name: str
    fired: int = 0
    came_back: int = 0
    """How many of its firings were followed by the same kind of error in that conversation."""
    last_fired_at: datetime | None = None
    slow_conditions: str | None = None
    """Its conditions as they were when one timed out."""


class Draft(NamedTuple):
    owner: str
    id: int
    rule: Rule
    """Its advice is empty until someone writes it."""
    example: Event
    """The case that gave rise to it, shortened and masked. Its folder is the project that it came from."""
    created_at: datetime
    state: Literal["new", "offered", "cancelled"]
    """A cancelled draft is kept without its example, so that the same is not offered again."""
    conversation: str | None = None

"""What a rule has done, in one conversation and in all of them."""

from datetime import datetime
from typing import Literal, NamedTuple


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

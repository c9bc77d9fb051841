"""A rule that waits for its advice and for the user's choice."""

from datetime import datetime
from typing import Literal, NamedTuple

from mindyou.model.event import Event
from mindyou.model.rule import Rule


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

    @property
    def pattern(self) -> str:
        return (self.rule.all_of + self.rule.any_of)[-1].values[0]

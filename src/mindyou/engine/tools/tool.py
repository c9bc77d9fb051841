"""What a tool is, and who calls it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from mindyou.engine.conversations import presence
from mindyou.engine.runtime import Scope
from mindyou.model.event import Host

Arguments = Mapping[str, object]
Schema = Mapping[str, object]


class Caller(NamedTuple):
    conversation: str
    host: Host
    sub_agent: str | None = None

    def is_attended(self, scope: Scope) -> bool:
        """As the conversation's last event said: a tool server knows less about its host than a hook does."""
        return presence.known(scope, self.conversation, self.host).attended


class Tool(NamedTuple):
    name: str
    description: str
    """A key of the catalogue."""
    parameters: Mapping[str, Schema]
    """JSON schemas by argument. A `description` at the top of one is a key of the catalogue."""
    required: tuple[str, ...]
    run: Callable[[Scope, Caller, Arguments], object]
    """Returns what JSON can hold, or raises a `MindyouError`. It gets only known arguments, but of any type."""
    read_only: bool = False

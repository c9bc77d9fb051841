"""What a tool is, and who calls it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from mindyou.engine.conversations import presence
from mindyou.engine.runtime import Scope
from mindyou.model.event import Host

Arguments = Mapping[str, object]
Schema = Mapping[str, object]


class Caller(NamedTuple):
    """The conversation that calls a tool, its host, and the sub-agent's id if a sub-agent made the call."""

    conversation: str
    host: Host
    sub_agent: str | None = None

    def is_attended(self, scope: Scope) -> bool:
        """Whether a person is at the conversation. Its last event decides, since hooks know more than tool servers."""
        return presence.known(scope, self.conversation, self.host).attended


class Tool(NamedTuple):
    """A tool's definition for the model, and the function that runs it."""

    name: str
    description: str
    """The catalogue key of its description."""
    parameters: Mapping[str, Schema]
    """JSON schemas by argument. A schema's top-level `description` is a catalogue key."""
    required: tuple[str, ...]
    run: Callable[[Scope, Caller, Arguments], object]
    """Returns a JSON value, or raises MindyouError. Argument names are already checked, but their types are not."""
    read_only: bool = False

"""What happens in a conversation, and what mindyou answers."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

EventKind = Literal["start", "prompt", "before_tool", "tool_success", "tool_error", "output", "end"]
Role = Literal["user", "assistant"]


class Event(NamedTuple):
    kind: EventKind
    text: str = ""
    """The prompt, the tool's output or the assistant's reply."""
    tool_names: tuple[str, ...] = ()
    """The host's name for the tool, then `bash` if it is a shell."""
    arguments: Mapping[str, object] | None = None
    folder: str | None = None
    """The project folder that the conversation works in."""
    compacted: bool = False
    """start: the model's context was just compacted."""
    sub_agent: str | None = None
    """The id of the sub-agent that this happened in."""
    typed: bool = True
    """prompt: False when the host made it up itself, as for a finished background task."""


class Host(NamedTuple):
    """What the agent program can do, as its adapter declares it for one event."""

    name: str
    injectable_events: frozenset[EventKind]
    """Events whose injection reaches the model. On `output`, an injection continues the turn."""
    attended: bool = True
    wakes: bool = False
    """Something is able to start a turn in this conversation."""
    queues_wakes: bool = False
    """A wake sent during a turn waits for that turn's end."""
    gives_reply: bool = True
    """The output event holds the assistant's text."""
    takes_assistant_role: bool = False
    has_hooks: bool = True
    """Without hooks, the results of mindyou's own tools are the only way to the model."""
    process: str | None = None
    """Names the host's process, where one process holds one conversation at a time. Never reused."""
    resume_command: str | None = None


class Injection(NamedTuple):
    """The answer to an event: one block of text, or the same as chat messages."""

    text: str
    messages: list[dict[str, str]]
    stale_wake: bool = False
    """The prompt is a wake whose reminders are already delivered or gone, so the host may drop it."""


_SHELLS = frozenset(
    {"bash", "shell", "sh", "terminal", "powershell", "exec", "exec_command", "local_shell", "run_shell_command"}
)


def tool_names(name: str) -> tuple[str, ...]:
    """Shell tools answer to `bash` as well, so that one rule serves every host."""
    return (name, "bash") if name != "bash" and name.lower() in _SHELLS else (name,)

"""What Codex's hooks and servers can learn of the Codex that started them."""

import os

from mindyou.hosts import parent
from mindyou.model.event import EventKind, Host

NAME = "codex"
UNLOAD_DELAY = "thread_unload_delay_secs"
"""Codex's daemon outlives the terminal, and ends a conversation only this long after the user has left it."""

_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset(
    {"start", "prompt", "before_tool", "tool_success", "tool_error", "output"}
)
_SCRIPTED = frozenset({"exec", "e", "review"})


def folder() -> str:
    return os.path.abspath(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"))


def config_path() -> str:
    return os.path.join(folder(), "config.toml")


def host(attended: bool) -> Host:
    # Codex would queue a wake behind a running turn, but would then run it even if the user had quit meanwhile.
    return Host(NAME, _INJECTABLE_EVENTS, attended, wakes=attended, queues_wakes=False)


def command_line() -> list[str]:
    """Empty if the parent is not Codex itself, as under a shell that stays in between."""
    arguments = parent.arguments()
    return arguments if arguments and os.path.basename(arguments[0]).startswith(NAME) else []


def is_scripted(arguments: list[str]) -> bool:
    return not _SCRIPTED.isdisjoint(arguments)


def process(conversation_id: str) -> str:
    """One Codex holds many conversations, so each has its own name in it. Hooks and servers share their parent."""
    return f"{NAME}:{os.getppid()}:{conversation_id}"

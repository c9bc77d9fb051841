"""Reading what Codex can do, and where it keeps its files, from the environment and the parent process."""

import os

from mindyou.hosts import parent
from mindyou.model.event import EventKind, Host

NAME = "codex"
UNLOAD_DELAY = "thread_unload_delay_secs"
"""The setting for how long Codex's daemon, which outlives the terminal, keeps a conversation that the user left."""

_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset(
    {"start", "prompt", "before_tool", "tool_success", "tool_error", "output"}
)
_SCRIPTED = frozenset({"exec", "e", "review"})


def folder() -> str:
    return os.path.abspath(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"))


def config_path() -> str:
    return os.path.join(folder(), "config.toml")


def host(attended: bool) -> Host:
    """Return what Codex can do. Only an attended one is woken."""
    # Do not let Codex queue a wake behind a running turn: it would run it even if the user had quit meanwhile.
    return Host(NAME, _INJECTABLE_EVENTS, attended, wakes=attended, queues_wakes=False, holds=True)


def command_line() -> list[str]:
    """Return Codex's command line, or [] if the parent process is something else, such as a shell in between."""
    arguments = parent.arguments()
    return arguments if arguments and os.path.basename(arguments[0]).startswith(NAME) else []


def is_scripted(arguments: list[str]) -> bool:
    """Whether a command line starts an unattended run, such as `codex exec`."""
    return not _SCRIPTED.isdisjoint(arguments)


def process(conversation_id: str) -> str:
    """Return a name for one conversation of one Codex process, which may hold many.

    Hooks and the MCP server get the same name, because Codex is the parent of both.
    """
    return f"{NAME}:{os.getppid()}:{conversation_id}"

"""Reading what Claude Code can do, and where it keeps its files, from its environment variables and settings."""

import json
import os
import sys

from mindyou.model.event import EventKind, Host

NAME = "claude-code"
SOCKET = "CLAUDE_CODE_MESSAGING_SOCKET"
TOKEN = "CLAUDE_CODE_MESSAGING_TOKEN"

_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset(
    {"start", "prompt", "before_tool", "tool_success", "tool_error", "output"}
)
_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
_INBOUND = "crossSessionInbound"
_PRIME = 2**31 - 1


def folder() -> str:
    return os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def declared() -> Host:
    """Return what the Claude Code that started this process can do."""
    inbox, attended = has_inbox(), _is_attended()
    return Host(
        NAME,
        _INJECTABLE_EVENTS,
        attended,
        wakes=(inbox or attended) and "refuse" not in inbound_settings().values(),
        queues_wakes=inbox,
        process=_process() if inbox else None,
        holds=True,
    )


def has_inbox() -> bool:
    """Whether Claude Code has opened a socket on which its child processes may send it messages."""
    return bool(os.environ.get(SOCKET) and os.environ.get(TOKEN))


def inbound_settings() -> dict[str, object]:
    """Return the `crossSessionInbound` value of each settings file that has one, by path. The strictest applies."""
    project = os.path.join(os.environ.get("CLAUDE_PROJECT_DIR") or ".", ".claude")
    paths = (
        os.path.join(_MANAGED.get(sys.platform, "/etc/claude-code"), "managed-settings.json"),
        os.path.join(folder(), "settings.json"),
        os.path.join(project, "settings.json"),
        os.path.join(project, "settings.local.json"),
    )
    return {os.path.abspath(path): value for path in paths if (value := _inbound_in(path))}


def _inbound_in(path: str) -> object:
    try:
        with open(path, "rb") as file:
            data = file.read()
        return json.loads(data).get(_INBOUND) if _INBOUND.encode() in data else None
    except (OSError, ValueError, AttributeError):
        return None


def _is_attended() -> bool:
    """Whether a person is at this Claude Code. Versions without the flag are attended unless the SDK started them."""
    flag = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    return flag == "1" if flag else not os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-")


def _process() -> str:
    """Return a name for this Claude Code process: its socket's path and a checksum of its token.

    The path alone holds a process id, which gets reused. The token is unique, but is a secret and must not be stored.
    """
    return f"{os.environ[SOCKET]}:{int.from_bytes(os.environ[TOKEN].encode()) % _PRIME:x}"

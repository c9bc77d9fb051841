"""What Claude Code's variables and settings tell its hooks and servers."""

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
    inbox, attended = has_inbox(), _is_attended()
    return Host(
        NAME,
        _INJECTABLE_EVENTS,
        attended,
        wakes=(inbox or attended) and "refuse" not in inbound_settings().values(),
        queues_wakes=inbox,
        process=_process() if inbox else None,
    )


def has_inbox() -> bool:
    return bool(os.environ.get(SOCKET) and os.environ.get(TOKEN))


def inbound_settings() -> dict[str, object]:
    """By file, what is to be done with messages from outside. Any one of the files can tighten the others."""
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
    """The host says 1 in its terminal, IDE and desktop front ends. Versions without the flag name only their entry."""
    flag = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    return flag == "1" if flag else not os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-")


def _process() -> str:
    """The socket is named after a process id, which comes round again. The token does not, but must not be stored."""
    return f"{os.environ[SOCKET]}:{int.from_bytes(os.environ[TOKEN].encode()) % _PRIME:x}"

"""Waking Claude Code through the message socket that it opens for its child processes."""

import json
import os
import socket
import sys
from collections.abc import Collection

from mindyou.engine.conversations import presence
from mindyou.engine.runtime import Scope
from mindyou.hosts.claude_code.environment import SOCKET, TOKEN, declared

__all__ = ["declared", "wake", "wakeable"]

_TIMEOUT_SECONDS = 5


def wakeable(scope: Scope, callers: Collection[str]) -> list[str]:
    """Return the conversation that the process holds now. After /clear, that is not the one that called a tool."""
    host = declared()
    current = presence.current_in(scope, host.process) if host.process and host.wakes else None
    return [current.id] if current else []


def wake(conversation_id: str, text: str) -> None:
    """Send the text as a user message, which Claude Code runs once it is idle."""
    lines = (
        {"type": "auth", "token": os.environ[TOKEN]},
        # At any other priority it would join a running turn.
        {"type": "user", "message": {"role": "user", "content": text}, "priority": "later"},
    )
    data = "".join(json.dumps(line) + "\n" for line in lines).encode("ascii")
    if sys.platform == "win32":
        with open(os.environ[SOCKET], "r+b", buffering=0) as pipe:
            pipe.write(data)
    else:
        with socket.socket(socket.AF_UNIX) as inbox:
            inbox.settimeout(_TIMEOUT_SECONDS)
            inbox.connect(os.environ[SOCKET])
            inbox.sendall(data)

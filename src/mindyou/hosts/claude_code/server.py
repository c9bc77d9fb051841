"""Waking Claude Code through the inbox that it opens for its own children."""

import json
import os
import socket
import sys
from collections.abc import Collection

from mindyou.engine.conversations import presence
from mindyou.engine.runtime import Scope
from mindyou.hosts.claude_code.environment import SOCKET, TOKEN, declared

__all__ = ["declared", "wake", "wakeable"]

_PATIENCE_SECONDS = 5


def wakeable(scope: Scope, callers: Collection[str]) -> list[str]:
    """The inbox belongs to the process, so after /clear it feeds the new conversation and not the one that called."""
    host = declared()
    current = presence.current_in(scope, host.process) if host.process and host.wakes else None
    return [current.id] if current else []


def wake(conversation_id: str, text: str) -> None:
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
            inbox.settimeout(_PATIENCE_SECONDS)
            inbox.connect(os.environ[SOCKET])
            inbox.sendall(data)

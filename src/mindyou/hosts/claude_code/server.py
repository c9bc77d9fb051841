"""Claude Code as its MCP server meets it: tool events come in, and wakes go to the socket that it opens."""

import contextlib
import json
import os
import socket
import sys
from collections.abc import Collection

from mindyou.engine.conversations import presence
from mindyou.engine.runtime import Scope
from mindyou.hosts.adapter import Payload
from mindyou.hosts.claude_code.environment import SOCKET, TOKEN, declared
from mindyou.hosts.claude_code.payloads import is_own_call

__all__ = ["MODEL_CALL_MARK", "declared", "payload", "wake", "wakeable"]

MODEL_CALL_MARK = "claudecode/toolUseId"

_TIMEOUT_SECONDS = 5


def payload(fields: Payload, meta: Payload) -> Payload | None:
    """Return the payload of a tool event. Claude Code sends every field as text, and an object as its JSON."""
    if is_own_call(fields):
        return None
    decoded = {**fields, "is_interrupt": fields.get("is_interrupt") == "true"}
    for name in ("tool_input", "tool_response"):
        if isinstance(text := fields.get(name), str) and text.startswith(("{", "[")):
            with contextlib.suppress(ValueError, RecursionError):
                decoded[name] = json.loads(text)
    return decoded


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

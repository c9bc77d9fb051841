"""Translating the payloads that mindyou's Hermes plugin (`plugin.py`) sends into events."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from mindyou.hosts.claude_code.payloads import event_of
from mindyou.hosts.plugin_requests import answer, host_of
from mindyou.model.event import Event, EventKind, Host

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

__all__ = ["NAME", "answer", "folder", "read"]

NAME = "hermes"
_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset({"prompt", "tool_success", "tool_error"})
# Hermes tells the model not to follow instructions in these tools' results, so advice is not added to them.
_DISTRUSTED_TOOLS = ("mcp_", "browser_", "web_")
_GENERATED_PROMPTS = ("[IMPORTANT:", "[SYSTEM:", "[ASYNC DELEGATION", "[Continuing toward")
_QUOTING = "[Replying to"
_QUOTED = '"]\n\n'


def folder() -> str:
    local = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
    usual = os.path.join(local, NAME) if local else os.path.expanduser("~/.hermes")
    return os.path.abspath(os.environ.get("HERMES_HOME") or usual)


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    event = event_of(payload)
    if event is None:
        return None
    if event.kind == "prompt":
        # Drop the quoted message of a reply: someone else may have written it.
        text = event.text.rpartition(_QUOTED)[2] if event.text.startswith(_QUOTING) else event.text
        event = event._replace(text=text, typed=not text.startswith(_GENERATED_PROMPTS))
    conversation_id = payload["session_id"]
    is_distrusted = any(name.startswith(_DISTRUSTED_TOOLS) for name in event.tool_names)
    host = host_of(NAME, payload, frozenset() if is_distrusted else _INJECTABLE_EVENTS)
    if host.wakes and conversation_id.replace("_", "").isalnum():
        host = host._replace(resume_command=f"hermes --resume {conversation_id}")
    return conversation_id, event, host

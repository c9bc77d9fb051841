"""Translating the payloads that mindyou's OpenCode plugin (`plugin.mjs`) sends into events."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from mindyou.hosts.claude_code.payloads import event_of
from mindyou.hosts.plugin_requests import answer, host_of
from mindyou.model.event import Event, EventKind, Host

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

__all__ = ["NAME", "answer", "folder", "read"]

NAME = "opencode"
_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset({"prompt", "tool_success", "tool_error", "output"})


def folder() -> str:
    usual = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), NAME)
    return os.path.abspath(os.environ.get("OPENCODE_CONFIG_DIR") or usual)


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    """The plugin sends `takes_text: false` with an event that it only observes."""
    event = event_of(payload)
    if event is None:
        return None
    conversation_id = payload["session_id"]
    host = host_of(NAME, payload, frozenset() if payload.get("takes_text") is False else _INJECTABLE_EVENTS)
    if event.kind == "start" and conversation_id.replace("_", "").isalnum():
        host = host._replace(resume_command=f"opencode --session {conversation_id}")
    return conversation_id, event._replace(typed=payload.get("typed") is not False), host

"""Translating the payloads that mindyou's dsh plugin (`plugin.mjs`) sends into events."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from mindyou.hosts.claude_code.payloads import event_of
from mindyou.hosts.plugin_requests import answer, host_of
from mindyou.model.event import Event, EventKind, Host

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

__all__ = ["NAME", "answer", "folder", "read"]

NAME = "dsh"
_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset({"prompt", "tool_success", "tool_error", "output"})


def folder() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("DSH_HOME") or "~/.dsh"))


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    event = event_of(payload)
    if event is None:
        return None
    injectable = _INJECTABLE_EVENTS - {"output"} if payload.get("stop_hook_active") else _INJECTABLE_EVENTS
    event = event._replace(typed=payload.get("typed") is not False)
    return payload["session_id"], event, host_of(NAME, payload, injectable)

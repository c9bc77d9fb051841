"""CodeBuddy's hook payloads, which are documented to have Claude Code's shape. It has never been run with them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from mindyou.hosts.claude_code.payloads import event_of
from mindyou.model.event import Event, EventKind, Host, Injection

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

NAME = "codebuddy"
# Accounts differ on what the other events take. Advice on those is held, which is better than lost.
_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset({"start", "prompt", "tool_success", "tool_error"})


def folder() -> str:
    return os.path.abspath(os.environ.get("CODEBUDDY_CONFIG_DIR") or os.path.expanduser("~/.codebuddy"))


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    event = event_of(payload)
    host = Host(NAME, _INJECTABLE_EVENTS, gives_reply="last_assistant_message" in payload)
    return None if event is None else (payload["session_id"], event, host)


def answer(payload: Payload, injection: Injection) -> dict[str, object] | None:
    output = {"hookEventName": payload["hook_event_name"], "additionalContext": injection.text}
    return {"hookSpecificOutput": output} if injection.text else None

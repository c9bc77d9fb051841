"""Translating CodeBuddy's hook payloads. They are documented to match Claude Code's; the real host is untested."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from mindyou.hosts.claude_code.payloads import event_of, refusal
from mindyou.model.event import Event, EventKind, Host, Injection

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

NAME = "codebuddy"
# Reports differ on whether other events accept added context. Their advice is held for one of these, so that it is not
# lost.
_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset({"start", "prompt", "tool_success", "tool_error"})


def folder() -> str:
    return os.path.abspath(os.environ.get("CODEBUDDY_CONFIG_DIR") or os.path.expanduser("~/.codebuddy"))


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    event = event_of(payload)
    host = Host(NAME, _INJECTABLE_EVENTS, gives_reply="last_assistant_message" in payload, holds=True)
    return None if event is None else (payload["session_id"], event, host)


def answer(payload: Payload, injection: Injection) -> dict[str, object] | None:
    if injection.hold:
        return refusal(injection)
    output = {"hookEventName": payload["hook_event_name"], "additionalContext": injection.text}
    return {"hookSpecificOutput": output} if injection.text else None

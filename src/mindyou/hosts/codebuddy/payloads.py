"""Translating CodeBuddy's hook payloads. They have Claude Code's shape, but a failed command is a `PostToolUse`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from mindyou.hosts.claude_code.payloads import event_of, refusal, text_of
from mindyou.model.event import Event, EventKind, Host, Injection

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

NAME = "codebuddy"
# Reports differ on whether other events accept added context. Their advice is held for one of these, so that it is not
# lost.
_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset({"start", "prompt", "tool_success", "tool_error"})
_FAILURE_FIELDS = ("is_error", "isError", "exitCode", "error")


def folder() -> str:
    return os.path.abspath(os.environ.get("CODEBUDDY_CONFIG_DIR") or os.path.expanduser("~/.codebuddy"))


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    event = event_of(payload)
    if event is None:
        return None
    response = payload.get("tool_response")
    if event.kind == "tool_success" and isinstance(response, dict) and any(map(response.get, _FAILURE_FIELDS)):
        # The error of a file tool has only a code, which is no text for a rule to match.
        event = event._replace(kind="tool_error", text=text_of(response.get("error") or response.get("content")))
    event = event._replace(typed=event.typed and not payload.get("is_internal_continuation"))
    host = Host(NAME, _INJECTABLE_EVENTS, gives_reply="last_assistant_message" in payload, holds=True)
    return payload["session_id"], event, host


def answer(payload: Payload, injection: Injection) -> dict[str, object] | None:
    if injection.hold:
        return refusal(injection)
    output = {"hookEventName": payload["hook_event_name"], "additionalContext": injection.text}
    return {"hookSpecificOutput": output} if injection.text else None

"""Claude Code's hook payloads, and the answers that it takes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mindyou.catalogue import say
from mindyou.hosts import stamps
from mindyou.hosts.claude_code.environment import declared, folder
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event, EventKind, Host, Injection, tool_names

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

__all__ = ["KINDS", "OWN_TOOLS", "answer", "event_of", "folder", "is_own_call", "read", "refusal", "text_of"]

KINDS: dict[str, EventKind] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "tool_success",
    "PostToolUseFailure": "tool_error",
    "Stop": "output",
    "SessionEnd": "end",
}
_TEXT_FIELDS: dict[EventKind, str] = {
    "prompt": "prompt",
    "tool_success": "tool_response",
    "tool_error": "error",
    "output": "last_assistant_message",
}
_TEXT_PARTS = ("stdout", "stderr", "text", "content", "file")
OWN_TOOLS = "mcp__mindyou__"


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    event = event_of(payload)
    if event is None:
        return None
    conversation_id, host = payload["session_id"], declared()
    if payload.get("stop_hook_active"):
        # The turn has been made to go on once already.
        host = host._replace(injectable_events=host.injectable_events - {"output"})
    if event.kind == "start" and conversation_id.replace("-", "").isalnum():
        host = host._replace(resume_command=f"claude --resume {conversation_id}")
    return conversation_id, event, host._replace(gives_reply="last_assistant_message" in payload)


def event_of(payload: Payload) -> Event | None:
    """Translate a payload, or return None if mindyou has no use for it. Other hosts send this shape too."""
    if not isinstance(payload.get("hook_event_name"), str) or not isinstance(payload.get("session_id"), str):
        raise MindyouError("invalid_argument", "hosts.payload_unknown")
    kind = KINDS.get(payload["hook_event_name"])
    if kind is None or payload.get("is_interrupt"):
        return None
    text = text_of(payload.get(_TEXT_FIELDS.get(kind, "")))
    tool, arguments, cwd = payload.get("tool_name"), payload.get("tool_input"), payload.get("cwd")
    return Event(
        kind,
        text,
        tool_names(tool) if isinstance(tool, str) else (),
        stamps.unstamped(arguments) if isinstance(arguments, dict) else None,
        cwd if isinstance(cwd, str) else None,
        compacted=kind == "start" and payload.get("source") == "compact",
        sub_agent=str(payload.get("agent_id") or "") or None,
        typed=not (kind == "prompt" and text.lstrip().startswith("<task-notification>")),
        cleared=payload.get("source" if kind == "start" else "reason") == "clear",
    )


def text_of(value: object) -> str:
    """The words in a tool's response, without the JSON around them, so that a rule's pattern sees real lines."""
    if isinstance(value, dict):
        value = [value[part] for part in _TEXT_PARTS if part in value] or list(value.values())
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    return value if isinstance(value, str) else ""


def answer(payload: Payload, injection: Injection) -> dict[str, object] | None:
    """Return the JSON to print, if any. It never grants a permission."""
    name = payload["hook_event_name"]
    if injection.stale_wake:
        quietly = {"hookEventName": name, "suppressOriginalPrompt": True}
        return {"decision": "block", "reason": say("en", "hosts.claude_code_stale_wake"), "hookSpecificOutput": quietly}
    if injection.hold:
        return refusal(injection)
    output: dict[str, object] = {"additionalContext": injection.text} if injection.text else {}
    if is_own_call(payload):
        arguments = payload.get("tool_input") or {}
        output["updatedInput"] = stamps.stamped(arguments, payload["session_id"], payload.get("agent_id"))
    return {"hookSpecificOutput": {"hookEventName": name, **output}} if output else None


def is_own_call(payload: Payload) -> bool:
    """Whether one of mindyou's tools is about to be called, and so needs a stamp."""
    return payload["hook_event_name"] == "PreToolUse" and str(payload.get("tool_name")).startswith(OWN_TOOLS)


def refusal(injection: Injection) -> dict[str, object]:
    """Return the answer that refuses a tool call, with the text as the reason. Other hosts take this shape too."""
    decision = {"permissionDecision": "deny", "permissionDecisionReason": injection.text}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}

"""Codex's hook payloads, which have Claude Code's shape, and the answers that it takes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mindyou.catalogue import say
from mindyou.hosts.claude_code.payloads import event_of
from mindyou.hosts.codex import environment, transcript
from mindyou.hosts.codex.environment import folder
from mindyou.model.event import Event, Host, Injection

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

__all__ = ["EVENTS", "answer", "folder", "read"]

EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "Interrupt", "SessionEnd")


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    event = event_of(payload)
    if payload["hook_event_name"] == "Interrupt":
        # After Esc, Codex takes no wake until the user's next turn. Till then it is as far away as if it were closed.
        event = Event("end", sub_agent=str(payload.get("agent_id") or "") or None)
    if event is None:
        return None
    if event.kind == "tool_success" and _failed(payload):
        event = event._replace(kind="tool_error")
    conversation_id = payload["session_id"]
    host = environment.host(not _is_scripted(payload))._replace(
        process=environment.process(conversation_id),
        gives_reply=isinstance(payload.get("last_assistant_message"), str),
    )
    if payload.get("stop_hook_active"):
        host = host._replace(carries=host.carries - {"output"})
    if event.kind == "start" and conversation_id.replace("-", "").isalnum():
        host = host._replace(resume_command=f"codex resume {conversation_id}")
    return conversation_id, event, host


def answer(payload: Payload, injection: Injection) -> dict[str, object] | None:
    name = payload["hook_event_name"]
    if injection.stale_wake:
        return {"decision": "block", "reason": say("en", "claude_code.stale_wake")}
    if not injection.text:
        return None
    if name == "Stop":
        return {"decision": "block", "reason": injection.text}
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": injection.text}}


def _failed(payload: Payload) -> bool:
    """A command that fails is reported just like one that succeeds."""
    return "tool_use_id" in payload and transcript.call_failed(payload.get("transcript_path"), payload["tool_use_id"])


def _is_scripted(payload: Payload) -> bool:
    """The transcript tells only how a conversation began, which is wrong once the other kind of run resumes it."""
    if arguments := environment.command_line():
        return environment.is_scripted(arguments)
    return transcript.began_scripted(payload.get("transcript_path"))

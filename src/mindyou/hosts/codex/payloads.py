"""Translating Codex's hook payloads, which have Claude Code's shape, into events, and injections into its answers.

Two facts are read from Codex's transcript. Its format is not a published contract, so both have a default.
"""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from mindyou.catalogue import say
from mindyou.hosts.claude_code.payloads import event_of, refusal
from mindyou.hosts.codex import environment
from mindyou.hosts.codex.environment import folder
from mindyou.model.event import Event, Host, Injection

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

__all__ = ["EVENTS", "answer", "folder", "read"]

EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "Interrupt", "SessionEnd")
_HEAD_BYTES = 1 << 13
_TAIL_BYTES = 1 << 22
_FIRST_TAIL_BYTES = 1 << 16


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    event = event_of(payload)
    if payload["hook_event_name"] == "Interrupt":
        # After Esc, Codex accepts no wake until the user's next turn, so treat the conversation as ended.
        event = Event("end", sub_agent=str(payload.get("agent_id") or "") or None)
    if event is None or _comes_again_as_patch(event):
        return None
    if event.kind == "tool_success" and _failed(payload):
        event = event._replace(kind="tool_error")
    conversation_id = payload["session_id"]
    host = environment.host(not _is_scripted(payload))._replace(
        process=environment.process(conversation_id),
        gives_reply=isinstance(payload.get("last_assistant_message"), str),
    )
    if payload.get("stop_hook_active"):
        host = host._replace(injectable_events=host.injectable_events - {"output"})
    if event.kind == "start" and conversation_id.replace("-", "").isalnum():
        host = host._replace(resume_command=f"codex resume {conversation_id}")
    return conversation_id, event, host


def answer(payload: Payload, injection: Injection) -> dict[str, object] | None:
    name = payload["hook_event_name"]
    if injection.stale_wake:
        return {"decision": "block", "reason": say("en", "hosts.claude_code_stale_wake")}
    if not injection.text:
        return None
    if injection.hold:
        return refusal(injection)
    if name == "Stop":
        return {"decision": "block", "reason": injection.text}
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": injection.text}}


def _comes_again_as_patch(event: Event) -> bool:
    """Whether the call is a shell command that only applies a patch. Codex reports it a second time, as `apply_patch`.

    Were both heard, a rule that holds every call would take the first for the repeat, and hold the second for ever.
    """
    command = (event.arguments or {}).get("command")
    if event.kind != "before_tool" or "bash" not in event.tool_names or not isinstance(command, str):
        return False
    first, _, rest = command.strip().partition("\n")
    program, _, delimiter = (first.split("&&", 1)[-1] if first.startswith("cd ") else first).partition("<<")
    ending = "*** End Patch\n" + delimiter.strip(" '\"")
    return program.strip() == "apply_patch" and rest.endswith(ending) and rest.count(ending) == 1


def _failed(payload: Payload) -> bool:
    """Whether a tool call failed. Codex's payload is the same for success and failure, so this reads the transcript."""
    return "tool_use_id" in payload and _call_failed(payload.get("transcript_path"), payload["tool_use_id"])


def _is_scripted(payload: Payload) -> bool:
    """Whether Codex is running unattended, as with `codex exec`.

    The command line is preferred. The transcript says only how the conversation began, and it may since have been
    resumed by the other kind of run.
    """
    if arguments := environment.command_line():
        return environment.is_scripted(arguments)
    return _began_scripted(payload.get("transcript_path"))


def _began_scripted(path: object) -> bool:
    """Whether the transcript's first line says that `codex exec` started the conversation."""
    return b'"source":"exec"' in _read_transcript(path, _HEAD_BYTES).partition(b"\n")[0]


def _call_failed(path: object, call_id: object) -> bool:
    """Whether the transcript records this call as failed. False if the call is not in its last 4 MB."""
    wanted = json.dumps(call_id).encode()
    for size in (_FIRST_TAIL_BYTES, _TAIL_BYTES):
        for line in reversed(_read_transcript(path, size, from_end=True).split(b"\n")):
            if wanted in line and b'"item_completed"' in line and (item := _item(line)).get("id") == call_id:
                return bool(item.get("exit_code")) or item.get("status") == "failed"
    return False


def _item(line: bytes) -> dict[str, object]:
    try:
        return dict(json.loads(line)["payload"]["item"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}


def _read_transcript(path: object, size: int, from_end: bool = False) -> bytes:
    """Return the first or last `size` bytes of the transcript, or b"" if it cannot be read."""
    # Read only regular files: opening a pipe could block for ever.
    if not isinstance(path, str) or not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - size) if from_end else 0)
            return file.read(size)
    except OSError:
        return b""

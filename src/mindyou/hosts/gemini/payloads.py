"""Translating Gemini CLI's hook payloads into events, and injections into its answers.

The payloads have Claude Code's shape under other event names; `EVENTS` maps Gemini's names to Claude Code's.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from mindyou.hosts import parent, stamps
from mindyou.hosts.claude_code.payloads import event_of, text_of
from mindyou.model.event import OPENING, Event, EventKind, Host, Injection

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload

NAME = "gemini"
EVENTS = {
    "SessionStart": "SessionStart",
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "AfterAgent": "Stop",
    "SessionEnd": "SessionEnd",
}
_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset({"start", "prompt", "tool_success", "tool_error", "output"})
_GENERATED_PROMPTS = (OPENING, "User steering update:")
_EXIT_CODE = "Exit Code: "
_FOOTER = ("Signal: ", "Background PIDs: ", "Process Group PGID: ", "</untrusted_context>")


def folder() -> str:
    return os.path.abspath(os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini"))


def read(payload: Payload) -> tuple[str, Event, Host] | None:
    name = payload.get("hook_event_name")
    renamed = EVENTS.get(name, "") if isinstance(name, str) else None
    event = event_of({**payload, "hook_event_name": renamed, "tool_response": None})
    if event is None:
        return None
    injectable = _INJECTABLE_EVENTS - {"output"} if payload.get("stop_hook_active") else _INJECTABLE_EVENTS
    if event.kind == "prompt":
        event = _without_hook_context(event)
    elif event.kind == "output":
        event = event._replace(text=text_of(payload.get("prompt_response")))
    elif event.kind == "tool_success" and isinstance(response := payload.get("tool_response"), dict):
        event = _with_outcome(event, response)
        if response.get("error"):
            # Gemini drops what a hook adds to a tool's error.
            injectable -= {"tool_error"}
    conversation_id = payload["session_id"]
    is_safe = event.kind == "start" and conversation_id.replace("-", "").isalnum()
    resume = f"gemini --resume {conversation_id}" if is_safe else None
    return conversation_id, event, Host(NAME, injectable, _is_attended(), resume_command=resume, holds=True)


def answer(payload: Payload, injection: Injection) -> dict[str, object] | None:
    name, server = payload["hook_event_name"], payload.get("mcp_context")
    if name == "BeforeTool" and isinstance(server, dict) and server.get("server_name") == "mindyou":
        arguments = stamps.stamped(payload.get("tool_input") or {}, payload["session_id"], None)
        return {"hookSpecificOutput": {"hookEventName": name, "tool_input": arguments}}
    if not injection.text:
        return None
    if name == "AfterAgent" or injection.hold:
        return {"decision": "deny", "reason": injection.text}
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": injection.text}}


def _without_hook_context(event: Event) -> Event:
    """Return the prompt event with only the user's text, and marked as not typed if a program wrote it.

    A one-shot run puts the output of its start hooks in front of the prompt.
    """
    text = event.text.partition("</hook_context>")[2].lstrip() if event.text.startswith("<hook_context>") else None
    text = event.text if text is None else text
    return event._replace(text=text, typed=not text.startswith(_GENERATED_PROMPTS))


def _with_outcome(event: Event, response: Payload) -> Event:
    """Return the tool event with the result's text, and as an error if the tool failed or a command exited non-zero."""
    error = response.get("error")
    message = error.get("message") if isinstance(error, dict) else error
    text = text_of([response.get("llmContent"), message])
    failed = error or ("bash" in event.tool_names and _shows_exit_code(text))
    return event._replace(kind="tool_error" if failed else "tool_success", text=text)


def _shows_exit_code(text: str) -> bool:
    """Whether a shell result's footer reports a non-zero exit code. The same words in its output do not count."""
    lines = [line for line in text[-1000:].splitlines() if not line.startswith(_FOOTER)]
    return bool(lines) and lines[-1].startswith(_EXIT_CODE) and lines[-1] != f"{_EXIT_CODE}0"


def _is_attended() -> bool:
    """Whether a person is at this Gemini, judged from its command line, since no variable says so.

    With -p or without a terminal, Gemini runs one prompt and exits. An editor's ACP session counts as attended.
    """
    arguments = parent.arguments()
    if not any(os.path.basename(each).startswith(NAME) for each in arguments[:4]):
        return True
    flags = {each.partition("=")[0] for each in arguments}
    return bool(flags & {"--acp", "--experimental-acp"}) or not (flags & {"-p", "--prompt"} or parent.is_piped())

"""mindyou's plugin for Hermes. `mindyou install hermes` copies this file, and overwrites the copy each time.

It runs in Hermes's Python, so it cannot import mindyou. It runs `mindyou hook hermes` instead: once for each
event of a turn, and as one lasting child for tool events and wakes.
"""

import contextlib
import json
import logging
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

_HOME = Path(__file__).absolute().parents[2]
# Below the 30 seconds after which later versions of Hermes give up on a hook, and suspend it.
_TIMEOUT_SECONDS = 12
_TOOL_EVENT_TIMEOUT_SECONDS = 10
_REST_SECONDS = 30
_HELD = "held_by_mindyou"
_POLL_SECONDS = 0.25
_RESTART_SECONDS = 5
_LOCAL_PLATFORMS = ("cli", "tui", "desktop", "acp")
_INTERNAL_PLATFORMS = ("", "cron", "subagent", "curator")
_WEBHOOK_PLATFORMS = ("webhook", "msgraph_webhook")
_REVIEW_OPENING = "Review the conversation above"

log = logging.getLogger(__name__)


def register(ctx: Any) -> None:
    """Register mindyou's hooks and tools, and start the thread that delivers wakes. Hermes calls this on loading."""
    bridge = Bridge(ctx)
    ctx.register_hook("pre_llm_call", bridge.on_prompt)
    # Not `pre_tool_call`: from 0.20, Hermes blocks a tool if that hook is slow or overlaps another call's.
    if hasattr(ctx, "register_middleware"):
        ctx.register_middleware("tool_execution", bridge.around_tool)
    ctx.register_hook("transform_tool_result", bridge.on_tool)
    ctx.register_hook("post_llm_call", bridge.on_reply)
    ctx.register_hook("on_session_end", bridge.on_turn_end)
    ctx.register_hook("on_session_finalize", bridge.on_end)
    ctx.register_hook("subagent_start", bridge.on_sub_agent)
    listing = _ask({"request": "tools"})
    for tool in listing.get("tools", ()):
        ctx.register_tool(tool["name"], "mindyou", tool, partial(bridge.call, tool["name"], listing["failure"]))
    threading.Thread(target=bridge.keep_timer, name="mindyou", daemon=True).start()


@dataclass
class Conversation:
    facts: dict[str, Any]
    """The fields sent with each of its events, such as `session_id` and `attended`."""
    task: str | None = None
    """Hermes's id for the running turn. A background review shares the session id, but has a different task id."""
    reply: str | None = None


class Bridge:
    """Passes Hermes's hook calls to mindyou as events, and returns what mindyou injects."""

    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx
        self._lock = threading.Lock()
        self._open: dict[str, Conversation] = {}
        self._parents: dict[str, str] = {}
        self._child = Child(self._wake)

    def on_prompt(
        self, session_id: str, task_id: str, user_message: object, platform: str = "", sender_id: str = "", **_: Any
    ) -> dict[str, str] | None:
        prompt = _text_of(user_message)
        if _is_review(prompt):
            return None
        conversation = self._opened(session_id, self._facts(session_id, platform, sender_id))
        conversation.task, conversation.reply = task_id, None
        text = _tell(conversation, "UserPromptSubmit", prompt=prompt)
        return {"context": text} if text else None

    def around_tool(
        self,
        tool_name: str,
        args: object,
        next_call: Callable[[object], object],
        session_id: str = "",
        task_id: str = "",
        **_: Any,
    ) -> object:
        """Run the tool, unless mindyou holds it."""
        if conversation := self._running_conversation(session_id, task_id):
            answer = self._child.ask(_event(conversation, "PreToolUse", tool_name=tool_name, tool_input=args))
            if answer.get("hold"):
                return json.dumps({"error": answer["text"], _HELD: True}, ensure_ascii=False)
        return next_call(args)

    def on_tool(
        self, tool_name: str, args: object, result: object, session_id: str = "", task_id: str = "", **_: Any
    ) -> str | None:
        conversation = self._running_conversation(session_id, task_id)
        if conversation is None or not isinstance(result, str) or result.endswith(f'"{_HELD}": true}}'):
            return None
        output, failed = _outcome(result)
        name, field = ("PostToolUseFailure", "error") if failed else ("PostToolUse", "tool_response")
        text = self._child.ask(_event(conversation, name, tool_name=tool_name, tool_input=args, **{field: output})).get(
            "text"
        )
        return f"{result}\n\n{text}" if text else None

    def on_reply(self, session_id: str, task_id: str, assistant_response: object, **_: Any) -> None:
        if conversation := self._running_conversation(session_id, task_id):
            conversation.reply = _text_of(assistant_response)

    def on_turn_end(self, session_id: str = "", task_id: str = "", **_: Any) -> None:
        """Report the end of a turn, with its reply. Unlike `on_reply`, this also runs after an interruption."""
        if conversation := self._running_conversation(session_id, task_id):
            conversation.task = None
            _tell(conversation, "Stop", last_assistant_message=conversation.reply or "")
            if self._parents.pop(session_id, None):
                self.on_end(session_id)

    def on_end(self, session_id: str = "", **_: Any) -> None:
        if conversation := self._open.pop(session_id, None):
            _tell(conversation, "SessionEnd")

    def on_sub_agent(self, parent_session_id: str, child_session_id: str, **_: Any) -> None:
        self._parents[child_session_id] = parent_session_id

    def call(self, name: str, failure: str, args: object, session_id: str = "", **_: Any) -> str:
        """Run a mindyou tool. Returns `failure` if that fails, or if the conversation, and so the owner, is unknown."""
        conversation = self._open.get(session_id)
        request = {"request": "call", "tool_name": name, "tool_input": args}
        return str(_ask(conversation.facts | request).get("text", failure)) if conversation else failure

    def keep_timer(self) -> None:
        """Have the child wake the conversation that the terminal shows, and start it again if it dies.

        It polls, because Hermes has no event for resuming or branching a conversation.
        """
        shown, followed_at = None, 0.0
        while True:
            time.sleep(_POLL_SECONDS)
            current = self._shown()
            restarts = current and not self._child.is_running and time.monotonic() - followed_at >= _RESTART_SECONDS
            if current == shown and not restarts:
                continue
            if shown and current and current != shown:
                self.on_end(shown)
            if current:
                self._opened(current, self._facts(current, "cli", ""))
            shown, followed_at = current, time.monotonic()
            self._child.follow([current] if current else [])

    def _wake(self, session_id: str, text: str) -> None:
        if session_id == self._shown():
            # Use the queue directly. `inject_message` would kill the running command if a turn had just begun.
            self._terminal()._pending_input.put(text)

    def _terminal(self) -> Any:
        """Return Hermes's terminal object, or None in a gateway or a one-shot run."""
        return getattr(getattr(self._ctx, "_manager", None), "_cli_ref", None)

    def _shown(self) -> str | None:
        """Return the id of the conversation in the terminal, or None if there is no terminal that can be woken."""
        terminal = self._terminal()
        return getattr(terminal, "session_id", None) if hasattr(terminal, "_pending_input") else None

    def _facts(self, session_id: str, platform: str, sender_id: str) -> dict[str, Any]:
        """Return the fields to send with a session's events. A sub-agent inherits its parent's."""
        if parent := self._open.get(self._parents.get(session_id, "")):
            return parent.facts | {"agent_id": session_id}
        if platform not in (*_LOCAL_PLATFORMS, *_INTERNAL_PLATFORMS):
            sender = f"{platform}:{_present_sender() or sender_id or 'anonymous'}"
            return {"session_id": session_id, "attended": platform not in _WEBHOOK_PLATFORMS, "sender": sender}
        wakes = session_id == self._shown()
        attended = wakes if platform == "cli" else platform in _LOCAL_PLATFORMS
        facts = {"session_id": session_id, "attended": attended, "wakes": wakes, "cwd": os.getcwd()}
        return facts | {"agent_id": session_id} if platform == "subagent" else facts

    def _opened(self, session_id: str, facts: dict[str, Any]) -> Conversation:
        """Return the conversation with its facts updated. Reports the start of a new one, except a sub-agent's."""
        facts = facts | {"holds": hasattr(self._ctx, "register_middleware")}
        with self._lock:
            conversation = self._open.get(session_id)
            if conversation is None:
                conversation = self._open[session_id] = Conversation(facts)
                if "agent_id" not in facts:
                    _tell(conversation, "SessionStart")
            conversation.facts = facts
            return conversation

    def _running_conversation(self, session_id: str, task_id: str) -> Conversation | None:
        """Return the conversation running this task, or None. Compression can change a session's id in mid-turn."""
        running = [each for each in list(self._open.values()) if each.task == task_id]
        return running[0] if running and session_id else None


class Child:
    """The one lasting mindyou process, which answers tool events and sends wakes. It ends when Hermes does."""

    def __init__(self, wake: Callable[[str, str], None]) -> None:
        self._wake = wake
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._conversations: list[str] = []
        self._resting_until = 0.0

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def follow(self, conversations: list[str]) -> None:
        """From now on, wake these conversations and no others."""
        self._conversations = conversations
        self.ask({"conversations": conversations})

    def ask(self, payload: dict[str, Any]) -> dict[str, Any]:
        """Send one payload and return its answer, or {} if mindyou is missing, fails or hangs."""
        with self._lock:
            try:
                if time.monotonic() < self._resting_until:
                    return {}
                if not self.is_running:
                    self._start()
                return self._exchange(payload)
            except Exception as error:
                log.warning("mindyou did not answer: %s", error)
                return {}

    def _start(self) -> None:
        self._process = subprocess.Popen(stdin=subprocess.PIPE, **_program("--lasting"))
        self._answers = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(self._process, self._answers), daemon=True).start()
        self._exchange({"conversations": self._conversations})

    def _exchange(self, payload: dict[str, Any]) -> dict[str, Any]:
        process: Any = self._process
        deadline = threading.Timer(_TOOL_EVENT_TIMEOUT_SECONDS, self._give_up, [process])
        deadline.daemon = True
        deadline.start()
        try:
            process.stdin.write(_encoded(payload) + b"\n")
            process.stdin.flush()
            return self._answers.get(timeout=_TIMEOUT_SECONDS)
        finally:
            deadline.cancel()

    def _give_up(self, process: "subprocess.Popen[bytes]") -> None:
        """Kill a process that hangs, since a late answer would count as delivered. The next is not tried at once."""
        self._resting_until = time.monotonic() + _REST_SECONDS
        process.kill()

    def _read(self, process: "subprocess.Popen[bytes]", answers: "queue.SimpleQueue[dict[str, Any]]") -> None:
        with contextlib.suppress(OSError), process:
            for line in map(_parsed, process.stdout or ()):
                if "session_id" in line:
                    self._wake(line["session_id"], line["text"])
                else:
                    answers.put(line)
        answers.put({})


def _is_review(prompt: str) -> bool:
    """Whether Hermes is reviewing the conversation in the background. It says so in a context variable."""
    provenance = sys.modules.get("tools.skill_provenance")
    is_said = provenance and getattr(provenance, "is_background_review", bool)()
    return bool(is_said) or threading.current_thread().name == "bg-review" or prompt.startswith(_REVIEW_OPENING)


def _present_sender() -> str:
    """Return the id of who sent the present message, or "". In a group chat, one session has many senders."""
    context = sys.modules.get("gateway.session_context")
    return str(context.get_session_env("HERMES_SESSION_USER_ID")) if context else ""


def _outcome(result: str) -> tuple[object, bool]:
    """Return a tool's output and whether it failed. Hermes reports a command as a success whatever its exit code."""
    fields = _parsed(result)
    failed = bool(fields.get("error") or (fields.get("exit_code") and not fields.get("exit_code_meaning")))
    return [fields[key] for key in ("output", "error") if fields.get(key)] or fields or result, failed


def _text_of(message: object) -> str:
    parts: list[Any] = message if isinstance(message, list) else [{"text": message}]
    return "\n".join(part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str))


def _event(conversation: Conversation, name: str, **fields: object) -> dict[str, Any]:
    return {**conversation.facts, "hook_event_name": name, **fields}


def _tell(conversation: Conversation, name: str, **fields: object) -> str:
    """Send an event to a process of its own, and return the text to inject, or ""."""
    return str(_ask(_event(conversation, name, **fields)).get("text", ""))


def _ask(payload: dict[str, Any]) -> dict[str, Any]:
    """Send one payload to mindyou and return its answer, or {} if mindyou is missing or fails."""
    try:
        return _parsed(subprocess.run(input=_encoded(payload), timeout=_TIMEOUT_SECONDS, **_program()).stdout)
    except Exception as error:
        log.warning("mindyou did not answer: %s", error)
        return {}


def _program(*flags: str) -> dict[str, Any]:
    """Return the `subprocess` arguments that run `mindyou hook hermes`."""
    command = [*json.loads((_HOME / "mindyou.json").read_bytes())["program"], "hook", "hermes", *flags]
    # Drop Hermes's Python paths, so that mindyou does not import Hermes's libraries in place of its own.
    kept = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
    environment = kept | {"HERMES_HOME": str(_HOME)}
    return {"args": command, "env": environment, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}


def _encoded(payload: dict[str, Any]) -> bytes:
    return json.dumps(payload, default=str).encode("ascii")


def _parsed(text: str | bytes) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}

"""Codex as its MCP server meets it: tool events come in, and wakes go out with `codex queue`."""

import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Collection
from datetime import timedelta
from functools import cache

from mindyou.engine.conversations import presence
from mindyou.engine.runtime import Scope
from mindyou.hosts import parent
from mindyou.hosts.adapter import Payload
from mindyou.hosts.codex import environment
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError
from mindyou.model.event import Host

MODEL_CALL_MARK = "callId"

_TIMEOUT_SECONDS = 20
# A turn that ends in an error sends no event. After this long, stop serving it, so that its reminders are pushed.
_STUCK_TURN = timedelta(minutes=10)

# The conversations seen in this Codex. The store stops listing one as live if the machine sleeps past its lease.
_seen_ids: set[str] = set()


@cache
def declared() -> Host:
    """Return what the Codex that started this server can do."""
    host = environment.host(not environment.is_scripted(environment.command_line()))
    return host._replace(wakes=host.wakes and _ends_when_left() and _program() is not None)


def payload(fields: Payload, meta: Payload) -> Payload | None:
    """Return the payload of a tool event. Codex fails a hook that asks for a missing field, such as `agent_id`."""
    thread = meta.get("threadId")
    return {**fields, "agent_id": None if thread == fields.get("session_id") else thread}


def wakeable(scope: Scope, callers: Collection[str]) -> list[str]:
    """Return the open, attended conversations of this server's Codex.

    Codex does not tell a server which conversation it is for, so every server offers all. Only one gets each wake.
    """
    if not declared().wakes:
        return []
    live = presence.live_and_attended(scope)
    _seen_ids.update(each.id for each in live if each.process == environment.process(each.id))
    known = [presence.known(scope, each, declared()) for each in {*_seen_ids, *callers}]
    _seen_ids.difference_update(each.id for each in known if each.ended)
    return [each.id for each in known if _is_open(scope, each)]


def wake(conversation_id: str, text: str) -> None:
    """Queue the text as the conversation's next message. Raises MindyouError if Codex refuses or does not answer."""
    command = [_program() or environment.NAME, "queue", f"--thread={conversation_id}", f"--message={text}"]
    try:
        ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        # Drop the original exception, whose message quotes the reminder.
        raise MindyouError("push_failed", "hosts.codex_queue_silent", seconds=_TIMEOUT_SECONDS) from None
    if ran.returncode:
        raise MindyouError("push_failed", "hosts.codex_queue_failed", cause=ran.stderr.decode(errors="replace").strip())


def _is_open(scope: Scope, conversation: Conversation) -> bool:
    is_stuck = conversation.turn is not None and scope.now - conversation.seen_at >= _STUCK_TURN
    return conversation.attended and not conversation.ended and not is_stuck


def _ends_when_left() -> bool:
    """Whether Codex ends a conversation as soon as the user quits. If not, a quit one looks the same as an idle one."""
    try:
        with open(environment.config_path(), "rb") as file:
            return tomllib.load(file).get(environment.UNLOAD_DELAY) == 0
    except (OSError, ValueError):
        return False


def _program() -> str | None:
    """Return the Codex program. The parent's is preferred, since an IDE's or the desktop app's is not on PATH.

    npm's `codex.cmd` will not do: Windows ends its command line at a wake's first line break.
    """
    # On Windows, the launchers of mindyou and of Python stand between Codex and this process.
    ancestors = parent.ancestor_programs() if sys.platform == "win32" else []
    running = [each for each in ancestors if os.path.basename(each).startswith(environment.NAME)]
    found = filter(None, map(shutil.which, (*environment.command_line()[:1], *running, environment.NAME)))
    return next((each for each in found if not each.lower().endswith((".cmd", ".bat", ".ps1"))), None)

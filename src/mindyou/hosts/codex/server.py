"""Waking Codex with `codex queue`."""

import shutil
import subprocess
import tomllib
from collections.abc import Collection
from datetime import timedelta
from functools import cache

from mindyou.engine.conversations import presence
from mindyou.engine.runtime import Scope
from mindyou.hosts.codex import environment
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError
from mindyou.model.event import Host

_PATIENCE_SECONDS = 20
# A turn that ends in an error sends no event. Giving its conversation up lets its reminders go by push.
_STUCK_TURN = timedelta(minutes=10)

# Kept, because a conversation no longer counts as live once the machine has slept through its lease.
_met: set[str] = set()


@cache
def declared() -> Host:
    host = environment.host(not environment.is_scripted(environment.command_line()))
    return host._replace(wakes=host.wakes and _ends_when_left() and _program() is not None)


def wakeable(scope: Scope, callers: Collection[str]) -> list[str]:
    """Codex does not tell a server whose it is, so each serves all that its Codex holds. Only one gets a wake."""
    if not declared().wakes:
        return []
    live = presence.live_and_attended(scope)
    _met.update(each.id for each in live if each.process == environment.process(each.id))
    known = [presence.known(scope, each, declared()) for each in {*_met, *callers}]
    _met.difference_update(each.id for each in known if each.ended)
    return [each.id for each in known if _is_open(scope, each)]


def wake(conversation_id: str, text: str) -> None:
    command = [_program() or environment.NAME, "queue", f"--thread={conversation_id}", f"--message={text}"]
    try:
        ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        # Its message would quote the reminder.
        raise MindyouError("push_failed", "hosts.codex_queue_silent", seconds=_PATIENCE_SECONDS) from None
    if ran.returncode:
        raise MindyouError("push_failed", "hosts.codex_queue_failed", cause=ran.stderr.decode(errors="replace").strip())


def _is_open(scope: Scope, conversation: Conversation) -> bool:
    is_stuck = conversation.turn is not None and scope.now - conversation.seen_at >= _STUCK_TURN
    return conversation.attended and not conversation.ended and not is_stuck


def _ends_when_left() -> bool:
    """Otherwise nothing tells an idle conversation from one that the user has quit."""
    try:
        with open(environment.config_path(), "rb") as file:
            return tomllib.load(file).get(environment.UNLOAD_DELAY) == 0
    except (OSError, ValueError):
        return False


def _program() -> str | None:
    """An IDE or the desktop app brings its own Codex, which is on no PATH."""
    candidates = (*environment.command_line()[:1], environment.NAME)
    return next(filter(None, map(shutil.which, candidates)), None)

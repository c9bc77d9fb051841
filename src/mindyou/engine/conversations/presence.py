"""Keeping track of which conversations are open, busy and attended."""

import os
from datetime import timedelta

from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.event import Event, Host
from mindyou.store import conversations

# A write is the dearest part of a hook, so one that would only move `seen_at` a little is skipped.
_SEEN_PRECISION = timedelta(seconds=5)


def is_attended(host: Host) -> bool:
    return {"1": True, "0": False}.get(os.environ.get("MINDYOU_ATTENDED", ""), host.attended)


def known(scope: Scope, conversation_id: str, host: Host) -> Conversation:
    stored = conversations.get(scope.db, scope.owner, conversation_id)
    return stored or Conversation(scope.owner, conversation_id, host.name, is_attended(host), scope.now)


def note(scope: Scope, conversation_id: str, event: Event, host: Host) -> Conversation:
    """Record the event, and return the conversation as it is afterwards."""
    stored = conversations.get(scope.db, scope.owner, conversation_id)
    before = stored or known(scope, conversation_id, host)
    after = _after(scope, before, event)._replace(
        host=host.name,
        attended=is_attended(host),
        folder=event.folder or before.folder,
        process=host.process or before.process,
        resume_command=host.resume_command or before.resume_command,
    )
    if after != stored or abs(scope.now - before.seen_at) >= _SEEN_PRECISION:
        after = after._replace(seen_at=scope.now)
        conversations.save(scope.db, after)
    if host.process and event.kind == "start":
        for other in conversations.in_process(scope.db, scope.owner, host.process):
            if other.id != conversation_id:
                conversations.save(scope.db, other._replace(ended=True, turn=None))
    return after


def current_in(scope: Scope, process: str) -> Conversation | None:
    """The conversation that a host's process holds now."""
    return next(iter(conversations.in_process(scope.db, scope.owner, process)), None)


def live_and_attended(scope: Scope) -> list[Conversation]:
    """Return the owner's conversations that are open now and have a person at them."""
    return conversations.live_and_attended(scope.db, scope.owner, scope.now)


def _after(scope: Scope, conversation: Conversation, event: Event) -> Conversation:
    if event.kind == "end":
        return conversation._replace(ended=True, turn=None, working=False, lease_until=None)
    conversation = conversation._replace(ended=False)
    if event.kind == "start":
        # Compaction can happen in the middle of a turn.
        restarted = conversation if event.compacted else conversation._replace(turn=None, working=False)
        return restarted._replace(told_time_at=None)
    if event.kind == "prompt" and event.typed:
        return conversation._replace(turn="typed", working=False, typed_at=scope.now, wakes=0)
    if event.kind == "prompt":
        return conversation._replace(turn="automatic", working=False)
    if event.kind == "output":
        return conversation._replace(turn=None, working=False)
    return conversation._replace(working=True)

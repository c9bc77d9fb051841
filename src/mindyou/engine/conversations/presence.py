"""Looking up which conversations are open, and whether a person is at them."""

import os

from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.event import Host
from mindyou.store import conversations


def with_attendance_override(host: Host) -> Host:
    """Apply `MINDYOU_ATTENDED`. A front end that runs inside its host calls this; the event path never does."""
    return host._replace(attended={"1": True, "0": False}.get(os.environ.get("MINDYOU_ATTENDED", ""), host.attended))


def known(scope: Scope, conversation_id: str, host: Host) -> Conversation:
    """Return the stored conversation, or a new one of this host, which is not stored."""
    stored = conversations.get(scope.db, scope.owner, conversation_id)
    return stored or Conversation(scope.owner, conversation_id, host.name, host.attended, scope.now)


def current_in(scope: Scope, process: str) -> Conversation | None:
    """Return the conversation that a host's process holds now."""
    return next(iter(conversations.in_process(scope.db, scope.owner, process)), None)


def live_and_attended(scope: Scope) -> list[Conversation]:
    """Return the owner's conversations that are open now and have a person at them."""
    return conversations.live_and_attended(scope.db, scope.owner, scope.now)


def is_gone(scope: Scope, conversation_id: str) -> bool:
    """Whether the conversation has closed, or was never seen."""
    stored = conversations.get(scope.db, scope.owner, conversation_id)
    return stored is None or stored.is_gone(scope.now)

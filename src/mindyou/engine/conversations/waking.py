"""Starting a turn in an idle conversation when something falls due."""

import os
from collections.abc import Sequence
from datetime import timedelta

from mindyou.engine import clock_jumps
from mindyou.engine.conversations import collecting, handing, presence, recall
from mindyou.engine.conversations.events import MARKER_DIGITS, MARKER_PREFIX
from mindyou.engine.conversations.handing import Due
from mindyou.engine.conversations.injection import Item, pack
from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import to_conversation
from mindyou.model.event import Host
from mindyou.store import agenda, conversations, deliveries

POLL_SECONDS = 0.25
"""How long a waker sleeps between calls to `next_wake`. Each call reads the wall clock afresh."""

_LEASE = timedelta(seconds=20)
# An interrupted turn sends no event. Where the host queues wakes, a turn this silent can safely be taken for over.
_SILENT_TURN = timedelta(seconds=20)


def next_wake(scope: Scope, conversation_id: str, host: Host) -> str | None:
    """Renew the caller's lease, and return the text of the next turn if one is due. It is recorded as sent."""
    clock_jumps.check(scope)
    conversation = _leased(scope, conversation_id, host)
    if not _is_ready(scope, conversation, host) or not scope.is_on:
        return None
    if not agenda.has_work(scope.db, scope.owner, conversation_id, scope.now):
        return None
    collecting.fire_share(scope)
    marker = os.urandom(MARKER_DIGITS // 2).hex()
    if not _items(scope, conversation, marker):
        return None
    with scope.db.transaction(scope.owner):
        conversation = presence.known(scope, conversation_id, host)
        items = _items(scope, conversation, marker) if _is_ready(scope, conversation, host) else []
        if not items:
            return None
        conversations.save(scope.db, conversation._replace(wakes=conversation.wakes + 1))
        return pack(items, scope.settings.language, marker=MARKER_PREFIX + marker).text


def wake_failed(scope: Scope, conversation_id: str, text: str) -> None:
    """The host did not take it, so it was not sent."""
    with scope.db.transaction(scope.owner):
        taken = deliveries.taken_by(scope.db, scope.owner, conversation_id)
        unsent = [delivery for delivery in taken if delivery.marker and MARKER_PREFIX + delivery.marker in text]
        deliveries.update(scope.db, [delivery._replace(state="waiting", cause="wake_failed") for delivery in unsent])


def release(scope: Scope, conversation_id: str) -> None:
    """The caller can no longer wake it."""
    with scope.db.transaction(scope.owner):
        conversation = conversations.get(scope.db, scope.owner, conversation_id)
        if conversation and conversation.lease_until:
            conversations.save(scope.db, conversation._replace(lease_until=scope.now))


def _leased(scope: Scope, conversation_id: str, host: Host) -> Conversation:
    conversation = presence.known(scope, conversation_id, host)
    left = conversation.lease_until and conversation.lease_until - scope.now
    if conversation.ended or (left and _LEASE / 2 <= left <= _LEASE):
        return conversation
    with scope.db.transaction(scope.owner):
        conversation = presence.known(scope, conversation_id, host)._replace(lease_until=scope.now + _LEASE)
        conversations.save(scope.db, conversation)
    return conversation


def _is_ready(scope: Scope, conversation: Conversation, host: Host) -> bool:
    if conversation.ended:
        return False
    return conversation.turn is None or (host.queues_wakes and scope.now - conversation.seen_at >= _SILENT_TURN)


def _items(scope: Scope, conversation: Conversation, marker: str) -> list[Item]:
    """One bound one-shot, else all that repeat, else the unbound."""
    held = conversation.wakes >= scope.settings.max_wakes
    bound = _wakeworthy(handing.pending(scope, conversation, to_conversation(conversation.id), "wake"), held)
    chosen = [due for due in bound if not _recurs(due)][:1] or bound
    if chosen or not conversation.attended:
        return [collecting.bound_item(scope, conversation, due, "wake", marker) for due in chosen]
    unbound = _wakeworthy(recall.due_here(scope, conversation, "wake"), held)
    return recall.items(scope, conversation, unbound, "wake", marker)


def _wakeworthy(found: Sequence[Due], held: bool) -> list[Due]:
    return [due for due in found if not due.delivery.quiet and not (held and _recurs(due))]


def _recurs(due: Due) -> bool:
    return due.delivery.reason == "nag" or (due.reminder.repeats and due.delivery.reason == "due")

"""Starting a turn in an idle conversation when something falls due.

Each of a conversation's own one-shots gets a turn. All else that is due shares one, however much it is. After
`max_wakes` turns with nobody typing, everything waits for a prompt or goes to the default channel.
"""

from datetime import timedelta

from mindyou.engine import clock_jumps
from mindyou.engine.conversations import delivery, injection, kept_requests, presence
from mindyou.engine.conversations.delivery import Due
from mindyou.engine.conversations.events import MARKER_PREFIX
from mindyou.engine.conversations.injection import Block
from mindyou.engine.reminders import firing, saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.event import Answer, Effect, Handover, Host
from mindyou.store import agenda, answers, conversations, deliveries, state

POLL_SECONDS = 0.25
"""How long a waker sleeps between calls to `next_wake`. Each call reads the wall clock afresh."""

_LEASE = timedelta(seconds=20)
# An interrupted turn sends no event. Where the host queues wakes, a turn this silent can safely be taken for over.
_SILENT_TURN = timedelta(seconds=20)
_SHARES_PER_CALL = 5


def next_wake(scope: Scope, conversation_id: str, host: Host) -> Answer | None:
    """Renew the caller's lease, and return the next turn if one is due.

    Hand it to the host, and then call `injection.acknowledge` or `wake_failed` with its token.
    """
    clock_jumps.check(scope)
    conversation = _leased(scope, conversation_id, host)
    if not _is_ready(scope, conversation, host) or not scope.is_on:
        return None
    kept_requests.store_all(scope.runtime)
    if not agenda.has_work(scope.db, scope.owner, conversation_id, scope.now):
        return None
    # The whole backlog is fired first, over several calls if need be, so that one wake covers it.
    if all(delivery.fire_share(scope, conversation_id) for _ in range(_SHARES_PER_CALL)):
        return None
    token = injection.new_token()
    if not _block(scope, conversation, token):
        return None
    with scope.db.transaction(scope.owner):
        conversation = presence.known(scope, conversation_id, host)
        block = _block(scope, conversation, token) if _is_ready(scope, conversation, host) else None
        if block is None:
            return None
        handover = Handover(scope.owner, token, conversation_id, None, "wake", None, None, block.effects, scope.now)
        answers.insert(scope.db, handover)
    return Answer(block.injection, token)


def wake_failed(scope: Scope, wake: Answer) -> None:
    """Record that the host did not take this wake. What it carried may go again at once."""
    with scope.db.transaction(scope.owner):
        if handover := answers.get(scope.db, scope.owner, wake.token or ""):
            answers.close(scope.db, handover)
            found = (
                deliveries.get(scope.db, scope.owner, int(key)) for kind, key in handover.effects if kind == "delivery"
            )
            saving.save_deliveries(scope, [lifecycle.wake_failed(each) for each in found if each])


def take_over(scope: Scope, conversation_id: str) -> str:
    """Become the one waiter of a conversation whose host starts a new one after every turn. Returns a ticket."""
    ticket = injection.new_token()
    state.write(scope.db, scope.owner, f"waiter:{conversation_id}", ticket)
    return ticket


def is_newest_waiter(scope: Scope, conversation_id: str, ticket: str) -> bool:
    return bool(state.read(scope.db, scope.owner, f"waiter:{conversation_id}") == ticket)


def release(scope: Scope, conversation_id: str) -> None:
    """End the caller's lease: it can no longer wake this conversation."""
    with scope.db.transaction(scope.owner):
        state.erase(scope.db, scope.owner, f"waiter:{conversation_id}")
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
    firing.report_lost_watchers(scope)
    return conversation


def _is_ready(scope: Scope, conversation: Conversation, host: Host) -> bool:
    if conversation.ended or conversation.wakes >= scope.settings.max_wakes:
        return False
    return conversation.turn is None or (host.queues_wakes and scope.now - conversation.seen_at >= _SILENT_TURN)


def _block(scope: Scope, conversation: Conversation, token: str) -> Block | None:
    """Return the next wake: one bound one-shot, or else everything that shares a turn. None if nothing is due."""
    claimed = delivery.claimed_by(injection.in_flight(scope))
    bound = delivery.bound_due(scope, conversation, "wake", claimed)
    unbound = delivery.unbound_due(scope, conversation, "wake", claimed) if conversation.attended else []
    one_shot = next((due for due in bound if _gets_own_turn(due)), None)
    # An alarm that has just come goes ahead of a backlog of one-shots, which could use up the conversation's wakes.
    if one_shot and (one_shot.is_fresh(scope.now) or not any(due.is_fresh(scope.now) for due in bound + unbound)):
        bound, unbound = [one_shot], []
    else:
        bound = [due for due in bound if not _gets_own_turn(due)]
    if unbound:
        # What went with the start comes along, or it would take a turn of its own later.
        offered = [
            due
            for due in delivery.offered_at_start(scope, conversation)
            if due.delivery.id > conversation.woken_through
        ]
        unbound += [due for due in offered if not (due.reminder.bound or due.delivery.quiet or due in unbound)]
    items = [delivery.bound_item(scope, due, "wake") for due in bound] + delivery.unbound_items(scope, unbound, "wake")
    if not items:
        return None
    block = injection.pack(items, scope.settings.language, marker=MARKER_PREFIX + token)
    left = [due for due in bound + unbound if due.effect not in block.effects]
    named = {effect for item in items for effect in item.effects}
    # What has just fallen due and did not fit gets another turn. What was only counted, or is old, does not.
    if len(bound) >= delivery.CONSIDERED or any(due.effect not in named or not due.is_fresh(scope.now) for due in left):
        return block._replace(effects=(*block.effects, Effect("caught_up", deliveries.newest_id(scope.db))))
    return block


def _gets_own_turn(due: Due) -> bool:
    return due.reminder.gets_own_turn(due.delivery.reason)

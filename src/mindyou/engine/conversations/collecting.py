"""Gathering what is due for a conversation that is starting or being typed in."""

from functools import partial

from mindyou.catalogue import say
from mindyou.engine.conversations import handing, notices, recall, records
from mindyou.engine.conversations.handing import Due
from mindyou.engine.conversations.injection import Item
from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import Route, to_conversation
from mindyou.model.event import Event, Host
from mindyou.store import deliveries, reminders

_SHARE = 50


def fire_share(scope: Scope) -> None:
    """A bounded part of the firing, so that no daemon is needed and no backlog can stall an event."""
    earliest = reminders.earliest_next_at(scope.db, scope.owner)
    if (earliest and earliest <= scope.now) or deliveries.expired(scope.db, scope.owner, scope.now, 1):
        from mindyou.engine.reminders import firing

        firing.fire_batch(scope.runtime, scope.owner, _SHARE)


def due_items(scope: Scope, conversation: Conversation, event: Event, host: Host) -> list[Item]:
    route: Route = "start" if event.kind == "start" else "prompt" if event.kind == "prompt" else "tool"
    bound = handing.pending(scope, conversation, to_conversation(conversation.id), route)
    if route == "start" and host.wakes:
        # These deserve a turn of their own, and are about to get one.
        bound = [due for due in bound if due.delivery.quiet]
    items = [bound_item(scope, conversation, due, route) for due in bound]
    if conversation.attended:
        items += recall.items(scope, conversation, recall.due_here(scope, conversation, route), route)
        items += notices.stranded(scope, conversation) + notices.failed_pushes(scope)
    return items


def bound_item(scope: Scope, conversation: Conversation, due: Due, route: Route, marker: str | None = None) -> Item:
    return Item(
        100,
        say(due.reminder.language, "framing.bound_wake" if route == "wake" else "framing.bound"),
        records.record(scope, *due),
        records.how_to_read(due.reminder),
        on_sent=partial(handing.hand, scope, conversation, due, route, marker),
    )

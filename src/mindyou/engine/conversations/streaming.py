"""Offering deliveries to a program that passes them on, and taking its word that they arrived.

An offer changes nothing in the store, and a stream keeps no place in the ids, which on a shared store commit out of
order. Whatever is waiting is offered until it is acknowledged, so neither a late commit nor a broken line loses one.
"""

from datetime import datetime, timedelta

from mindyou.engine.reminders import browsing, fields, lookup, saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.delivery import Delivery
from mindyou.model.errors import MindyouError
from mindyou.store import reminders, streaming

OFFERED_AGAIN_AFTER = timedelta(minutes=1)
AT_ONCE = 200


class Stream:
    """What one connection has been offered."""

    def __init__(self, conversation: str | None = None) -> None:
        self._conversation = None if conversation is None else fields.name(conversation, "conversation")
        self._offered: dict[int, datetime] = {}

    def offers(self, scope: Scope) -> list[Delivery]:
        """Those never offered come first, so that a reader who acknowledges nothing still hears of what is new."""
        waiting = streaming.waiting_ids(scope.db, scope.owner, self._conversation, scope.now) if scope.is_on else []
        self._offered = {each: self._offered[each] for each in waiting if each in self._offered}
        new = [each for each in waiting if each not in self._offered]
        again = [each for each, at in self._offered.items() if abs(scope.now - at) >= OFFERED_AGAIN_AFTER]
        chosen = (new + again)[:AT_ONCE]
        found = [each for each in streaming.by_id(scope.db, scope.owner, chosen) if each.state == "waiting"]
        sources = reminders.by_id(scope.db, scope.owner, [each.reminder_id for each in found])
        self._offered |= dict.fromkeys(chosen, scope.now)
        return [each._replace(text=sources[each.reminder_id].text) for each in found if each.reminder_id in sources]


def acknowledge(scope: Scope, delivery_id: int) -> Delivery:
    """One that is already settled stays as it is: its reminder may by now have another occurrence open."""
    with scope.db.transaction(scope.owner):
        delivery = browsing.delivery(scope, delivery_id)
        if delivery.channel is not None:
            raise MindyouError("not_allowed", "web.push_acknowledged", id=delivery_id)
        if delivery.state not in ("waiting", "sent"):
            return delivery
        reminder = lookup.stored(scope, delivery.reminder_id)
        saving.advance(scope, [reminder], lambda state: lifecycle.streamed(state, scope, delivery))
        return browsing.delivery(scope, delivery_id)

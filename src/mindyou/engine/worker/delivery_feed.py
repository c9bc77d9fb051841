"""Following one owner's deliveries in the store: what has fallen due, and what has become of each push."""

from collections.abc import Iterator

from mindyou.engine.runtime import Scope
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder
from mindyou.store import deliveries, outbox, reminders

_PAGE = 200


class DeliveryFeed:
    """Reports the deliveries that are made, and the pushes that change, after it is created."""

    def __init__(self, scope: Scope) -> None:
        self._seen = deliveries.newest_id(scope.db)
        self._waiting = outbox.causes_by_id(scope.db, scope.owner)
        self.is_store_empty = not reminders.newest_open(scope.db, scope.owner, 1)

    def take(self, scope: Scope) -> Iterator[tuple[Delivery, Reminder | None]]:
        """Yield what has fallen due since the last call, with its reminder, and then each push that has changed."""
        # SQLite commits ids in order, so the cursor can skip other owners' rows. PostgreSQL does not.
        newest = 0 if scope.db.shared else deliveries.newest_id(scope.db)
        while page := deliveries.newer_than(scope.db, scope.owner, self._seen, _PAGE):
            self._seen = page[-1].id
            self._waiting.update({delivery.id: None for delivery in page if delivery.channel})
            due = [delivery for delivery in page if not delivery.channel and delivery.reason != "recall"]
            by_id = reminders.by_id(scope.db, scope.owner, [delivery.reminder_id for delivery in due])
            yield from ((delivery, by_id.get(delivery.reminder_id)) for delivery in due)
        self._seen = max(self._seen, newest)
        yield from ((push, None) for push in self._changed_pushes(scope))

    def _changed_pushes(self, scope: Scope) -> Iterator[Delivery]:
        causes = outbox.causes_by_id(scope.db, scope.owner) if self._waiting else {}
        for push_id, cause in list(self._waiting.items()):
            if push_id in causes and causes[push_id] in (cause, None):
                continue
            push = deliveries.get(scope.db, scope.owner, push_id)
            if push and push.state == "waiting":
                self._waiting[push_id] = push.cause
            else:
                del self._waiting[push_id]
            if push:
                yield push

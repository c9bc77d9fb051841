"""Giving up on occurrences whose `expires_after` has passed."""

from collections.abc import Iterable
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from mindyou.engine.reminders import closing
from mindyou.engine.runtime import Scope
from mindyou.model.reminder import Reminder
from mindyou.store import deliveries, reminders


def expire_waiting(scope: Scope, owner: str | None, limit: int) -> None:
    db = scope.db
    expired = deliveries.expired(db, owner, scope.now, limit)
    if not expired:
        return
    with db.transaction(owner):
        free = db.take_free(list({found.owner for found in expired}))
        for found in expired:
            delivery = deliveries.get(db, found.owner, found.id) if found.owner in free else None
            if delivery is None or delivery.state != "waiting":
                continue
            deliveries.save(db, [closing.withdrawn(delivery, "expired", scope.now)])
            if delivery.channel is None:
                lapse(scope, [(found.owner, found.reminder_id)])


def lapse(scope: Scope, keys: Iterable[tuple[str, int]]) -> None:
    """End the open occurrences of the reminders with these (owner, id) keys. The caller holds their owners."""
    found: list[Reminder] = []
    for owner, theirs in groupby(keys, itemgetter(0)):
        found += reminders.by_id(scope.db, owner, [reminder_id for _, reminder_id in theirs]).values()
    reminders.save(scope.db, *(_lapsed(reminder, scope.now) for reminder in found if reminder.is_open))


def _lapsed(reminder: Reminder, now: datetime) -> Reminder:
    """Only done or cancel closes a to-do, so an expired one just stops calling for attention."""
    if reminder.until_done:
        return reminder._replace(again_at=None, again_reason=None, raise_at=None if reminder.bound else now)
    return closing.occurrence_closed(reminder, None, now)

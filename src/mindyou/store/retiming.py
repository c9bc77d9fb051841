"""Queries that find what was timed by an owner's zone and quiet hours."""

from datetime import datetime

from mindyou.model.delivery import CHANNEL_PREFIX, Delivery
from mindyou.model.reminder import Reminder
from mindyou.store import deliveries, reminders
from mindyou.store.database import Database, instant

_NAGGING = "until_done = 1 AND again_reason = 'nag'"
_DEFERRED = "send_at IS NOT NULL AND (attempts > 0 OR reason = 'nag')"


def owners(db: Database, owner: str | None) -> list[str]:
    """The owners who have a digest, a nag or a push that quiet hours can hold. With `owner`, at most that one."""
    mine, parameters = ("1 = 1", ()) if owner is None else ("owner = ?", (owner,) * 3)
    sql = (
        f"SELECT owner FROM digests WHERE {mine} UNION SELECT owner FROM reminders WHERE {mine} AND {_NAGGING}"
        f" UNION SELECT owner FROM deliveries WHERE {mine} AND {_DEFERRED}"
    )
    return [name for (name,) in db.rows(sql, parameters)]


def nagging(db: Database, owner: str, now: datetime) -> list[Reminder]:
    """The reminders whose next nag is still to come."""
    return reminders.TABLE.select(db, f"WHERE owner = ? AND {_NAGGING} AND again_at > ? {db.for_update}", (owner, now))


def last_round_at(db: Database, owner: str, reminder_id: int) -> datetime | None:
    """When the clock last fired the reminder, if that is still in its history."""
    sql = (
        "SELECT MAX(created_at) FROM deliveries WHERE owner = ? AND reminder_id = ?"
        " AND reason IN ('due', 'snooze', 'nag') AND destination NOT LIKE ?"
    )
    ((latest,),) = db.rows(sql, (owner, reminder_id, f"{CHANNEL_PREFIX}%"))
    return None if latest is None else instant(latest)


def deferred_pushes(db: Database, owner: str, now: datetime) -> list[Delivery]:
    """The nags and retries that wait for a later time."""
    return deliveries.TABLE.select(db, f"WHERE owner = ? AND {_DEFERRED} AND send_at > ? {db.for_update}", (owner, now))

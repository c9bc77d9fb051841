"""Queries on digests: when each owner's is due, and the reminders that it lists."""

from datetime import datetime
from typing import NamedTuple

from mindyou.model.delivery import DIGEST
from mindyou.model.reminder import Reminder
from mindyou.store import reminders
from mindyou.store.database import Database, instant
from mindyou.store.state import SWITCHED_ON
from mindyou.store.table import Table


class DigestPlan(NamedTuple):
    owner: str
    cron: str
    channel: str | None
    """None for whichever is the default."""
    next_at: datetime


_TABLE = Table("digests", DigestPlan)
_TO_DO_BY = (
    "WHERE owner = ? AND until_done = 1 AND status = 'active'"
    " AND (due_since IS NOT NULL OR next_at < ? OR (raise_at < ? AND armed = 0))"
)
_OTHERS_BY = (
    "WHERE owner = ? AND until_done = 0 AND bound = 0 AND status = 'active'"
    " AND (due_since IS NOT NULL OR next_at < ? OR (raise_at < ? AND schedule IS NOT NULL))"
)


def get(db: Database, owner: str) -> DigestPlan | None:
    return next(iter(_TABLE.select(db, "WHERE owner = ?", (owner,))), None)


def save(db: Database, plan: DigestPlan) -> None:
    assignments = ", ".join(f"{field} = excluded.{field}" for field in _TABLE.fields[1:])
    db.run(f"{_TABLE.insert_sql(_TABLE.fields)} ON CONFLICT (owner) DO UPDATE SET {assignments}", plan)


def delete(db: Database, owner: str) -> bool:
    return bool(db.run("DELETE FROM digests WHERE owner = ?", (owner,)))


def due(db: Database, owner: str | None, now: datetime, limit: int) -> list[DigestPlan]:
    mine, parameters = ("", ()) if owner is None else ("AND owner = ?", (owner,))
    clauses = f"WHERE next_at <= ? AND {SWITCHED_ON.format(table='digests')} {mine} ORDER BY next_at LIMIT ?"
    return _TABLE.select(db, clauses, (now, *parameters, limit))


def todos_by(db: Database, owner: str, end: datetime, limit: int) -> list[Reminder]:
    """The to-dos that are due before `end`, whether or not anything has fired them. Important ones come first."""
    return reminders.TABLE.select(db, f"{_TO_DO_BY} ORDER BY important DESC, id LIMIT ?", (owner, end, end, limit))


def count_todos_by(db: Database, owner: str, end: datetime) -> int:
    return int(db.rows(f"SELECT COUNT(*) FROM reminders {_TO_DO_BY}", (owner, end, end))[0][0])


def warned_by(db: Database, owner: str, end: datetime, limit: int) -> list[Reminder]:
    """Reminders with warnings, other than to-dos, that are due or come before `end`."""
    warns = "owner = ? AND status = 'active' AND until_done = 0 AND schedule IS NOT NULL AND schedule LIKE ?"
    # Two queries, so that each can use its own index.
    return [
        reminder
        for state, values in (
            ("due_since IS NOT NULL ORDER BY due_since DESC", ()),
            ("due_since IS NULL AND next_at < ? ORDER BY next_at", (end,)),
        )
        for reminder in reminders.TABLE.select(
            db, f"WHERE {warns} AND {state} LIMIT ?", (owner, '%"ahead":%', *values, limit)
        )
    ]


def others_by(db: Database, owner: str, end: datetime, limit: int) -> list[Reminder]:
    """The unbound reminders, other than to-dos, that are due before `end`. The longest overdue are left out first."""
    order = "ORDER BY important DESC, COALESCE(due_since, next_at, raise_at) DESC, id"
    return reminders.TABLE.select(db, f"{_OTHERS_BY} {order} LIMIT ?", (owner, end, end, limit))


def count_others_by(db: Database, owner: str, end: datetime) -> int:
    return int(db.rows(f"SELECT COUNT(*) FROM reminders {_OTHERS_BY}", (owner, end, end))[0][0])


def todos_done(db: Database, owner: str, since: datetime) -> list[Reminder]:
    clauses = (
        "WHERE owner = ? AND until_done = 1 AND closed_at >= ? AND closed_by IN ('user', 'agent')"
        " AND status <> 'cancelled' ORDER BY important DESC, id"
    )
    return reminders.TABLE.select(db, clauses, (owner, since))


def bound_and_waiting(db: Database, owner: str, now: datetime, limit: int) -> list[Reminder]:
    """Bound reminders, other than to-dos, that are due and have not reached their conversation."""
    clauses = (
        "WHERE owner = ? AND conversation IS NOT NULL AND bound = 1 AND until_done = 0 AND status = 'active'"
        " AND (due_since IS NOT NULL OR (next_at <= ? AND (watcher IS NULL OR armed = 0))) ORDER BY id LIMIT ?"
    )
    return reminders.TABLE.select(db, clauses, (owner, now, limit))


def settled_since(db: Database, owner: str, since: datetime) -> list[Reminder]:
    """The reminders whose latest occurrence settled at or after `since`, oldest first."""
    clauses = "WHERE owner = ? AND closed_by = 'settled' AND closed_at >= ? ORDER BY closed_at, id"
    return reminders.TABLE.select(db, clauses, (owner, since))


def last_fired_for(db: Database, owner: str) -> datetime | None:
    """The latest scheduled time for which a digest was queued."""
    sql = "SELECT MAX(occurrence_at) FROM deliveries WHERE owner = ? AND reminder_id = ? AND reason = 'due'"
    ((latest,),) = db.rows(sql, (owner, DIGEST))
    return None if latest is None else instant(latest)


def last_sent_at(db: Database, owner: str) -> datetime | None:
    """When the latest digest that a service accepted was queued. It was composed no earlier than that."""
    sql = "SELECT MAX(created_at) FROM deliveries WHERE owner = ? AND reminder_id = ? AND state = 'sent'"
    ((latest,),) = db.rows(sql, (owner, DIGEST))
    return None if latest is None else instant(latest)


def texts_sent(db: Database, owner: str, since: datetime) -> list[str]:
    """The digests that a service has accepted since then, latest first."""
    sql = "SELECT text FROM deliveries WHERE owner = ? AND reminder_id = ? AND state = 'sent' AND updated_at >= ?"
    return [text for (text,) in db.rows(f"{sql} ORDER BY updated_at DESC, id DESC", (owner, DIGEST, since))]

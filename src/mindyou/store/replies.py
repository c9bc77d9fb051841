"""Queries for replies from the phone: the keys of buttons, those that are used, and what was pushed."""

from datetime import datetime
from typing import NamedTuple

from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder
from mindyou.store import deliveries, reminders
from mindyou.store.database import Database, instant
from mindyou.store.table import Table


class ButtonKey(NamedTuple):
    owner: str
    handle: str
    secret: str

    def __repr__(self) -> str:
        return f"ButtonKey(owner={self.owner!r})"


_KEYS = Table("button_keys", ButtonKey)


def key_of(db: Database, owner: str) -> ButtonKey | None:
    return next(iter(_KEYS.select(db, "WHERE owner = ?", (owner,))), None)


def key_by_handle(db: Database, handle: str) -> ButtonKey | None:
    return next(iter(_KEYS.select(db, "WHERE handle = ?", (handle,))), None)


def add_key(db: Database, key: ButtonKey) -> None:
    """Store the key, unless its owner has one."""
    _KEYS.insert(db, [key], _KEYS.fields, "ON CONFLICT DO NOTHING")


def is_used(db: Database, owner: str, fingerprint: str) -> bool:
    return bool(db.rows("SELECT 1 FROM used_buttons WHERE owner = ? AND fingerprint = ?", (owner, fingerprint)))


def mark_used(db: Database, owner: str, fingerprint: str, expires_at: datetime, forget_before: datetime) -> None:
    """Record a pressed button, and forget those that expired before `forget_before`."""
    db.run("DELETE FROM used_buttons WHERE owner = ? AND expires_at < ?", (owner, forget_before))
    db.run(
        "INSERT INTO used_buttons (owner, fingerprint, expires_at) VALUES (?, ?, ?)", (owner, fingerprint, expires_at)
    )


def remember_message(db: Database, push: Delivery, message_id: str, now: datetime, forget_before: datetime) -> None:
    """Record the service's id of a push, and forget those that were sent before `forget_before`."""
    db.run("DELETE FROM pushed_messages WHERE owner = ? AND sent_at < ?", (push.owner, forget_before))
    db.run(
        "INSERT INTO pushed_messages (owner, channel, message_id, reminder_id, occurrence_at, sent_at)"
        " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (owner, channel, message_id) DO UPDATE SET"
        " reminder_id = excluded.reminder_id, occurrence_at = excluded.occurrence_at, sent_at = excluded.sent_at",
        (push.owner, push.channel, message_id, push.reminder_id, push.occurrence_at, now),
    )


def quoted(db: Database, owner: str, channel: str, message_id: str) -> tuple[int, datetime] | None:
    """The reminder id and occurrence of the push that has this id on the channel."""
    sql = "SELECT reminder_id, occurrence_at FROM pushed_messages WHERE owner = ? AND channel = ? AND message_id = ?"
    return next(((number, instant(at)) for number, at in db.rows(sql, (owner, channel, message_id))), None)


def pushed_between(db: Database, owner: str, start: datetime, end: datetime, limit: int) -> list[Delivery]:
    """The pushes and digests that a service took in that time, on any channel, latest first."""
    clauses = (
        "WHERE owner = ? AND state = 'sent' AND route IS NULL AND updated_at >= ? AND updated_at <= ?"
        " ORDER BY updated_at DESC, id DESC LIMIT ?"
    )
    return deliveries.TABLE.select(db, clauses, (owner, start, end, limit))


def most_pressing(db: Database, owner: str, limit: int) -> list[Reminder]:
    """Open reminders: those that are due, important ones first, and then the rest by their next time."""
    clauses = (
        "WHERE owner = ? AND status IN ('active', 'paused') ORDER BY status, due_since IS NULL,"
        " CASE WHEN due_since IS NULL THEN 0 ELSE important END DESC,"
        " CASE WHEN due_since IS NULL THEN COALESCE(next_at, 9007199254740991) ELSE 0 END, id LIMIT ?"
    )
    return reminders.TABLE.select(db, clauses, (owner, limit))

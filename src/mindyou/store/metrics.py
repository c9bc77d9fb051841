"""Queries on the state of the whole installation. Each reads only a partial index or the newest rows."""

from datetime import datetime
from typing import NamedTuple

from mindyou.store.database import Database, instant
from mindyou.store.state import SWITCHED_ON


class Backlog(NamedTuple):
    size: int
    since: datetime | None


class Recent(NamedTuple):
    state: str
    late_seconds: float | None
    """From its occurrence until it was written. None for a later round."""


def due_reminders(db: Database, now: datetime) -> Backlog:
    return _backlog(db, "reminders", "next_at", now)


def due_pushes(db: Database, now: datetime) -> Backlog:
    return _backlog(db, "deliveries", "send_at", now)


def waiting_deliveries(db: Database) -> int:
    sql = "SELECT COUNT(*) FROM deliveries WHERE state IN ('waiting', 'sent') AND state <> 'sent'"
    return int(db.rows(sql)[0][0])


def unnoticed_failures(db: Database) -> int:
    sql = "SELECT COUNT(*) FROM deliveries WHERE state IN ('failed', 'unknown') AND route IS NULL AND noticed = 0"
    return int(db.rows(sql)[0][0])


def recent_deliveries(db: Database, since: datetime, limit: int) -> list[Recent]:
    rows = db.rows(
        "SELECT state, reason, created_at - occurrence_at FROM"
        " (SELECT state, reason, created_at, occurrence_at FROM deliveries ORDER BY id DESC LIMIT ?) AS newest"
        " WHERE created_at >= ?",
        (limit, since),
    )
    return [Recent(state, late / 1000 if reason == "due" else None) for state, reason, late in rows]


def _backlog(db: Database, table: str, column: str, now: datetime) -> Backlog:
    sql = f"SELECT COUNT(*), MIN({column}) FROM {table} WHERE {column} <= ? AND {SWITCHED_ON.format(table=table)}"
    ((size, earliest),) = db.rows(sql, (now,))
    return Backlog(size, None if earliest is None else instant(earliest))

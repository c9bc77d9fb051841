"""Queries on what owners have asked of the server."""

from datetime import datetime

from mindyou.store.database import Database, instant


def count(db: Database, owner: str, now: datetime, lapsed: datetime) -> tuple[datetime, int]:
    """Count one more, in a new window if the last began by `lapsed`. Returns the window's start and its total."""
    ((started_at, requests),) = db.rows(
        "INSERT INTO request_counts (owner, started_at, requests) VALUES (?, ?, 1) ON CONFLICT (owner) DO UPDATE SET"
        " requests = CASE WHEN request_counts.started_at <= ? THEN 1 ELSE request_counts.requests + 1 END,"
        " started_at = CASE WHEN request_counts.started_at <= ? THEN excluded.started_at"
        " ELSE request_counts.started_at END RETURNING started_at, requests",
        (owner, now, lapsed, lapsed),
    )
    return instant(started_at), requests


def digest_under(db: Database, owner: str, alias: str) -> str | None:
    rows = db.rows("SELECT digest FROM idempotency_keys WHERE owner = ? AND alias = ?", (owner, alias))
    return str(rows[0][0]) if rows else None


def remember(db: Database, owner: str, alias: str, digest: str, now: datetime) -> None:
    sql = "INSERT INTO idempotency_keys (owner, alias, digest, created_at) VALUES (?, ?, ?, ?)"
    db.run(sql, (owner, alias, digest, now))


def forget_keys(db: Database, owner: str, before: datetime) -> None:
    db.run("DELETE FROM idempotency_keys WHERE owner = ? AND created_at < ?", (owner, before))

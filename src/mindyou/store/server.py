"""Queries for the server: tokens, sign-ins, rate limits, idempotency keys and metrics."""

from datetime import datetime
from typing import Literal, NamedTuple

from mindyou.store.database import Database, instant
from mindyou.store.state import SWITCHED_ON
from mindyou.store.table import Table

# Tokens and signed-in browsers. A secret is stored only as its digest.


class Token(NamedTuple):
    id: int
    owner: str
    name: str
    created_at: datetime
    scope: Literal["signal"] | None = None
    """With a scope, it can do that and nothing else."""


_TOKENS = Table("tokens", Token)


def insert_token(db: Database, token: Token, digest: str) -> Token:
    """Store a token, and return it with its id."""
    sql = "INSERT INTO tokens (owner, name, created_at, scope, digest) VALUES (?, ?, ?, ?, ?) RETURNING id"
    return token._replace(id=db.rows(sql, (*token[1:], digest))[0][0])


def token_by_digest(db: Database, digest: str) -> Token | None:
    return next(iter(_TOKENS.select(db, "WHERE digest = ?", (digest,))), None)


def tokens_of(db: Database, owner: str | None) -> list[Token]:
    """Return the owner's tokens or, with None, everyone's."""
    if owner is None:
        return _TOKENS.select(db, "ORDER BY id")
    return _TOKENS.select(db, "WHERE owner = ? ORDER BY id", (owner,))


def delete_token(db: Database, token_id: int) -> bool:
    return bool(db.run("DELETE FROM tokens WHERE id = ?", (token_id,)))


def insert_sign_in(db: Database, owner: str, token_id: int | None, digest: str, expires_at: datetime) -> None:
    sql = "INSERT INTO sign_ins (digest, owner, token_id, expires_at) VALUES (?, ?, ?, ?)"
    db.run(sql, (digest, owner, token_id, expires_at))


def signed_in_owner(db: Database, digest: str, now: datetime) -> str | None:
    """Return who signed in with this secret, or None if that has expired or its token has been revoked."""
    rows = db.rows(
        "SELECT owner FROM sign_ins WHERE digest = ? AND expires_at > ?"
        " AND (token_id IS NULL OR EXISTS (SELECT 1 FROM tokens WHERE tokens.id = token_id))",
        (digest, now),
    )
    return str(rows[0][0]) if rows else None


def delete_sign_in(db: Database, digest: str) -> None:
    db.run("DELETE FROM sign_ins WHERE digest = ?", (digest,))


def delete_sign_ins(db: Database, owner: str) -> int:
    return db.run("DELETE FROM sign_ins WHERE owner = ?", (owner,))


def keep_newest_sign_ins(db: Database, owner: str, keep: int) -> None:
    db.run(
        "DELETE FROM sign_ins WHERE owner = ? AND expires_at <"
        " (SELECT expires_at FROM sign_ins WHERE owner = ? ORDER BY expires_at DESC LIMIT 1 OFFSET ?)",
        (owner, owner, keep - 1),
    )


# Rate limits and idempotency keys


def count_request(db: Database, owner: str, now: datetime, lapsed: datetime) -> tuple[datetime, int]:
    """Count a request, and return its window's start and total. A window that began by `lapsed` starts again."""
    ((started_at, requests),) = db.rows(
        "INSERT INTO request_counts (owner, started_at, requests) VALUES (?, ?, 1) ON CONFLICT (owner) DO UPDATE SET"
        " requests = CASE WHEN request_counts.started_at <= ? THEN 1 ELSE request_counts.requests + 1 END,"
        " started_at = CASE WHEN request_counts.started_at <= ? THEN excluded.started_at"
        " ELSE request_counts.started_at END RETURNING started_at, requests",
        (owner, now, lapsed, lapsed),
    )
    return instant(started_at), requests


def request_digest(db: Database, owner: str, alias: str) -> str | None:
    """Return the digest of the first request that used this idempotency key, if any did."""
    rows = db.rows("SELECT digest FROM idempotency_keys WHERE owner = ? AND alias = ?", (owner, alias))
    return str(rows[0][0]) if rows else None


def remember_key(db: Database, owner: str, alias: str, digest: str, now: datetime) -> None:
    sql = "INSERT INTO idempotency_keys (owner, alias, digest, created_at) VALUES (?, ?, ?, ?)"
    db.run(sql, (owner, alias, digest, now))


def forget_keys(db: Database, owner: str, before: datetime) -> None:
    db.run("DELETE FROM idempotency_keys WHERE owner = ? AND created_at < ?", (owner, before))


# Metrics of the whole installation. Each query reads only a partial index or the newest rows.


class Backlog(NamedTuple):
    """How many things are due, and since when the earliest has been."""

    size: int
    since: datetime | None


class Recent(NamedTuple):
    """The state of a recent delivery, and how late it was fired."""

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

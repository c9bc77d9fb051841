"""Queries on tokens and signed-in browsers."""

from datetime import datetime
from typing import NamedTuple

from mindyou.store.database import Database
from mindyou.store.table import Table


class Token(NamedTuple):
    id: int
    owner: str
    name: str
    created_at: datetime


_TABLE = Table("tokens", Token)


def insert(db: Database, owner: str, name: str, digest: str, now: datetime) -> Token:
    sql = "INSERT INTO tokens (owner, name, digest, created_at) VALUES (?, ?, ?, ?) RETURNING id"
    return Token(db.rows(sql, (owner, name, digest, now))[0][0], owner, name, now)


def by_digest(db: Database, digest: str) -> Token | None:
    return next(iter(_TABLE.select(db, "WHERE digest = ?", (digest,))), None)


def listed(db: Database, owner: str | None) -> list[Token]:
    if owner is None:
        return _TABLE.select(db, "ORDER BY id")
    return _TABLE.select(db, "WHERE owner = ? ORDER BY id", (owner,))


def delete(db: Database, token_id: int) -> bool:
    return bool(db.run("DELETE FROM tokens WHERE id = ?", (token_id,)))


def insert_sign_in(db: Database, owner: str, token_id: int | None, digest: str, expires_at: datetime) -> None:
    sql = "INSERT INTO sign_ins (digest, owner, token_id, expires_at) VALUES (?, ?, ?, ?)"
    db.run(sql, (digest, owner, token_id, expires_at))


def signed_in_owner(db: Database, digest: str, now: datetime) -> str | None:
    """A sign-in lasts no longer than the token that it was made with."""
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

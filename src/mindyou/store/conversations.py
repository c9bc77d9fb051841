"""Queries on conversations."""

from datetime import datetime

from mindyou.model.conversation import EVENT_LEASE, Conversation
from mindyou.store.database import Database, instant
from mindyou.store.table import Table

TABLE = Table("conversations", Conversation)


def get(db: Database, owner: str, conversation_id: str) -> Conversation | None:
    return next(iter(TABLE.select(db, "WHERE owner = ? AND id = ?", (owner, conversation_id))), None)


def owners_on(db: Database, host: str) -> list[str]:
    """The owners who have a conversation in this host."""
    return [owner for (owner,) in db.rows("SELECT DISTINCT owner FROM conversations WHERE host = ?", (host,))]


def all_cleared(db: Database, owner: str) -> list[Conversation]:
    return TABLE.select(db, "WHERE owner = ? AND cleared_at IS NOT NULL ORDER BY id", (owner,))


def save(db: Database, conversation: Conversation) -> None:
    assignments = ", ".join(f"{field} = excluded.{field}" for field in TABLE.fields[2:])
    db.run(f"{TABLE.insert_sql(TABLE.fields)} ON CONFLICT (owner, id) DO UPDATE SET {assignments}", conversation)


def in_process(db: Database, owner: str, process: str) -> list[Conversation]:
    return TABLE.select(db, "WHERE owner = ? AND process = ? AND ended = 0 ORDER BY seen_at DESC", (owner, process))


def live_and_attended(db: Database, owner: str, now: datetime) -> list[Conversation]:
    """The live conversations that a person is in, the one last typed in first. Old ones are never read."""
    attended = "WHERE owner = ? AND attended = 1 AND ended = 0"
    leased = TABLE.select(db, f"{attended} AND lease_until > ?", (owner, now))
    in_use = TABLE.select(db, f"{attended} AND seen_at > ?", (owner, now - EVENT_LEASE))
    live = {each.id: each for each in (*leased, *in_use)}.values()
    return sorted(live, key=lambda each: (each.typed_at or instant(0), each.seen_at), reverse=True)


def typed_since(db: Database, owner: str, since: datetime) -> bool:
    """Whether the owner has typed in any attended conversation at or after `since`."""
    sql = "SELECT 1 FROM conversations WHERE owner = ? AND seen_at >= ? AND typed_at >= ? AND attended = 1 LIMIT 1"
    return bool(db.rows(sql, (owner, since, since)))


def forget_unused(db: Database, before: datetime) -> None:
    db.run(
        "DELETE FROM conversations WHERE seen_at < ? AND COALESCE(lease_until, 0) < ? AND NOT EXISTS ("
        "SELECT 1 FROM reminders WHERE reminders.owner = conversations.owner AND conversation = conversations.id)",
        (before, before),
    )


def cleared_since(db: Database, owner: str, start: datetime) -> list[Conversation]:
    """Return those that were cleared since then, and whose reminders have not moved on. The latest comes first."""
    clauses = "WHERE owner = ? AND seen_at >= ? AND cleared_at >= ? ORDER BY cleared_at DESC"
    return TABLE.select(db, clauses, (owner, start, start))

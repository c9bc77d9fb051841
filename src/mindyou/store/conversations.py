"""Queries on conversations."""

from datetime import datetime

from mindyou.model.conversation import Conversation
from mindyou.store.database import Database, instant
from mindyou.store.table import Table

TABLE = Table("conversations", Conversation)


def get(db: Database, owner: str, conversation_id: str) -> Conversation | None:
    return next(iter(TABLE.select(db, "WHERE owner = ? AND id = ?", (owner, conversation_id))), None)


def all_cleared(db: Database, owner: str) -> list[Conversation]:
    return TABLE.select(db, "WHERE owner = ? AND cleared_at IS NOT NULL ORDER BY id", (owner,))


def save(db: Database, conversation: Conversation) -> None:
    assignments = ", ".join(f"{field} = excluded.{field}" for field in TABLE.fields[2:])
    db.run(f"{TABLE.insert_sql(TABLE.fields)} ON CONFLICT (owner, id) DO UPDATE SET {assignments}", conversation)


def in_process(db: Database, owner: str, process: str) -> list[Conversation]:
    return TABLE.select(db, "WHERE owner = ? AND process = ? AND ended = 0 ORDER BY seen_at DESC", (owner, process))


def live_and_attended(db: Database, owner: str, now: datetime) -> list[Conversation]:
    """The one last typed in comes first."""
    clauses = "WHERE owner = ? AND attended = 1 AND ended = 0 ORDER BY COALESCE(typed_at, 0) DESC, seen_at DESC"
    return [conversation for conversation in TABLE.select(db, clauses, (owner,)) if conversation.is_live(now)]


def last_typed_at(db: Database, owner: str) -> datetime | None:
    ((latest,),) = db.rows("SELECT MAX(typed_at) FROM conversations WHERE owner = ? AND attended = 1", (owner,))
    return None if latest is None else instant(latest)


def forget_unused(db: Database, before: datetime) -> None:
    db.run(
        "DELETE FROM conversations WHERE seen_at < ? AND COALESCE(lease_until, 0) < ? AND NOT EXISTS ("
        "SELECT 1 FROM reminders WHERE reminders.owner = conversations.owner AND conversation = conversations.id)",
        (before, before),
    )


def note_time_told(db: Database, conversation: Conversation, now: datetime) -> None:
    TABLE.update(db, [conversation._replace(told_time_at=now)], ["told_time_at"])

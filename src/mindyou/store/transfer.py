"""Queries that only import and export need."""

from collections.abc import Sequence

from mindyou.model.conversation import Conversation
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder
from mindyou.store import conversations, deliveries, reminders
from mindyou.store.database import Database, places


def last_reminder_id(db: Database, owner: str) -> int:
    """Return the highest reminder id that the owner has ever been given."""
    rows = db.rows("SELECT last_reminder_id FROM owners WHERE owner = ?", (owner,))
    return int(rows[0][0]) if rows else 0


def set_last_reminder_id(db: Database, owner: str, last: int) -> None:
    db.run(
        "INSERT INTO owners (owner, last_reminder_id) VALUES (?, ?)"
        " ON CONFLICT (owner) DO UPDATE SET last_reminder_id = excluded.last_reminder_id",
        (owner, last),
    )


def with_aliases(db: Database, owner: str, aliases: Sequence[str]) -> list[Reminder]:
    clauses = f"WHERE owner = ? AND alias IN ({places(aliases)})"
    return reminders.TABLE.select(db, clauses, (owner, *aliases)) if aliases else []


def all_deliveries(db: Database, owner: str) -> list[Delivery]:
    return deliveries.TABLE.select(db, "WHERE owner = ? ORDER BY id", (owner,))


def cleared_conversations(db: Database, owner: str) -> list[Conversation]:
    return conversations.TABLE.select(db, "WHERE owner = ? AND cleared_at IS NOT NULL ORDER BY id", (owner,))


def insert_with_ids(db: Database, history: Sequence[Delivery]) -> bool:
    """Insert deliveries under their own ids. Return False, and write nothing, if any id is missing or taken.

    For SQLite only, whose id counter follows the highest id in the table.
    """
    ids = {delivery.id for delivery in history} - {0}
    if len(ids) < len(history) or any(db.rows("SELECT 1 FROM deliveries WHERE id = ?", (each,)) for each in ids):
        return False
    table = deliveries.TABLE
    sql = f"{table.insert_sql(table.fields)} ON CONFLICT DO NOTHING"
    db.run_many(sql, [table.encode(delivery, table.fields) for delivery in history])
    return True

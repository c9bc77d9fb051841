"""Queries that find and delete what old events have left behind."""

from collections.abc import Sequence
from datetime import datetime

from mindyou.store.database import Database, places


def unused_conversations(db: Database, owner: str, before: datetime, limit: int) -> list[str]:
    """The ids of conversations that were last seen or leased before `before`, and that no reminder names."""
    sql = (
        "SELECT id FROM conversations WHERE owner = ? AND seen_at < ? AND COALESCE(lease_until, 0) < ? AND NOT EXISTS ("
        "SELECT 1 FROM reminders WHERE reminders.owner = conversations.owner AND conversation = conversations.id)"
    )
    return [name for (name,) in db.rows(f"{sql} LIMIT ?", (owner, before, before, limit))]


def delete_conversations(db: Database, owner: str, ids: Sequence[str]) -> None:
    """Delete these conversations, with what rules have noted in them."""
    if ids:
        for table, column in (
            ("conversations", "id"),
            ("rule_marks", "conversation"),
            ("tool_failures", "conversation"),
        ):
            db.run(f"DELETE FROM {table} WHERE owner = ? AND {column} IN ({places(ids)})", (owner, *ids))


def old_answers(db: Database, owner: str, before: datetime, limit: int) -> list[str]:
    """The tokens of answers that were made before `before`."""
    # Naming every state lets the index serve the range.
    every_state = "state IN ('open', 'lapsed', 'acknowledged')"
    sql = f"SELECT token FROM answers WHERE owner = ? AND {every_state} AND created_at < ? LIMIT ?"
    return [token for (token,) in db.rows(sql, (owner, before, limit))]


def delete_answers(db: Database, owner: str, tokens: Sequence[str]) -> None:
    if tokens:
        db.run(f"DELETE FROM answers WHERE owner = ? AND token IN ({places(tokens)})", (owner, *tokens))


def delete_all_answers_before(db: Database, before: datetime) -> None:
    """Delete every owner's old answers, except any that another transaction holds."""
    old = f"SELECT owner, token FROM answers WHERE created_at < ? {db.skip_locked}"
    db.run(f"DELETE FROM answers WHERE (owner, token) IN ({old})", (before,))

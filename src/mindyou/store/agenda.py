"""One look at whether an event has anything to do, so that the idle hook loads no code for it."""

from datetime import datetime

from mindyou.store.database import Database


def has_work(db: Database, owner: str, conversation_id: str, now: datetime) -> bool:
    return bool(
        db.rows(
            """SELECT 1 WHERE EXISTS (SELECT 1 FROM reminders WHERE owner = ? AND next_at <= ?)
            OR EXISTS (SELECT 1 FROM reminders WHERE owner = ? AND raise_at <= ?)
            OR EXISTS (SELECT 1 FROM reminders WHERE owner = ? AND raised_in = ? AND attention IS NOT NULL)
            OR EXISTS (SELECT 1 FROM reminders WHERE owner = ? AND bound = 1 AND noticed = 0 AND due_since IS NOT NULL)
            OR EXISTS (SELECT 1 FROM deliveries WHERE owner = ? AND state IN ('failed', 'unknown')
                       AND route IS NULL AND noticed = 0)
            OR EXISTS (SELECT 1 FROM deliveries WHERE owner = ? AND destination IN ('conversation', ?)
                       AND state IN ('waiting', 'sent'))""",
            (owner, now, owner, now, owner, conversation_id, owner, owner, owner, f"conversation:{conversation_id}"),
        )
    )

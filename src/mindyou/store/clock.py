"""The clock mark, which is the latest time at which the store was used, and queries on what is stamped after now."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from mindyou.store import state
from mindyou.store.database import Database, instant, milliseconds, places

PRECISION = timedelta(minutes=10)
"""The mark is moved at most this often."""
JUMP = timedelta(hours=1)
"""A shorter step of the clock is not worth remembering or undoing."""

_MARK = "clock"
_GAPS = "clock_gaps"
_MOST_GAPS = 50
# Each lease is shorter than this.
_LONGEST_LEASE = timedelta(minutes=5)


def mark(db: Database) -> datetime:
    return instant(state.read(db, state.EVERYONE, _MARK) or 0)


def move_mark(db: Database, now: datetime) -> None:
    """Move the mark on to `now` if it is stale, and remember a long gap. On PostgreSQL this waits for no lock."""
    old = mark(db)
    if now - old < PRECISION:
        return
    with db.transaction():
        row = f"SELECT 1 FROM state WHERE name = ? AND owner = ? AND value = ? {db.skip_locked}"
        if db.rows(row, (_MARK, state.EVERYONE, str(milliseconds(old)))):
            set_mark(db, now)
            if now - old > JUMP and milliseconds(old):
                gaps = [*(state.read(db, state.EVERYONE, _GAPS) or ()), [milliseconds(old), milliseconds(now)]]
                state.write(db, state.EVERYONE, _GAPS, gaps[-_MOST_GAPS:])


def set_mark(db: Database, now: datetime) -> None:
    state.write(db, state.EVERYONE, _MARK, milliseconds(now))


def jumped_from(db: Database, now: datetime) -> datetime | None:
    """Where the mark stood when it last leapt over `now`, if it is known to have."""
    gaps = state.read(db, state.EVERYONE, _GAPS) or []
    return next((instant(start) for start, end in reversed(gaps) if start <= milliseconds(now) < end), None)


def has_reminder_from(db: Database, now: datetime) -> bool:
    """Whether any owner has a reminder that was made by `now`."""
    return bool(db.rows("SELECT 1 FROM reminders WHERE created_at <= ? LIMIT 1", (now,)))


def stamped_after(db: Database, now: datetime, after: Sequence[object], limit: int) -> list[tuple[str, int]]:
    """The (owner, id) keys, in order from `after`, of reminders and digests that may hold a time from a fast clock."""
    sql = """SELECT owner, id FROM (
            SELECT owner, id FROM reminders WHERE occurrence_at > ? OR updated_at > ? OR closed_at > ?
                OR attention_at > ? OR (due_since IS NOT NULL AND raise_at > ?) OR again_reason = 'nag'
            UNION SELECT owner, reminder_id FROM deliveries WHERE updated_at > ? OR send_at > ? OR escalate_at > ?
        ) AS found WHERE (owner, id) > (?, ?) ORDER BY owner, id LIMIT ?"""
    return db.rows(sql, (*[now] * 8, *after, limit))


def delete_deliveries(db: Database, owner: str, ids: Sequence[int]) -> None:
    if ids:
        db.run(f"DELETE FROM deliveries WHERE owner = ? AND id IN ({places(ids)})", (owner, *ids))


def clamp_stamps(db: Database, now: datetime, true_until: datetime) -> None:
    """Bring back to the present every later stamp outside the tables of reminders, deliveries and digests."""
    for table, column, latest, value in (
        # A prompt that seemed to come now would pass for the owner's having seen whatever is due.
        ("conversations", "typed_at", now, true_until),
        ("conversations", "seen_at", now, now),
        ("conversations", "told_time_at", now, None),
        ("conversations", "cleared_at", now, now),
        ("conversations", "lease_until", now + _LONGEST_LEASE, now),
        ("answers", "created_at", now, now),
        ("channels", "held_until", now, None),
        ("channels", "last_sent_at", now, now),
        ("rule_marks", "fired_at", now, now),
        ("request_counts", "started_at", now, true_until),
    ):
        db.run(f"UPDATE {table} SET {column} = ? WHERE {column} > ?", (value, latest))

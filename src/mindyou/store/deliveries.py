"""Queries on deliveries."""

from collections.abc import Sequence
from datetime import datetime

from mindyou.model.delivery import ANY_CONVERSATION, Delivery, to_conversation
from mindyou.store.agenda import IS_ACTIVE
from mindyou.store.database import Database
from mindyou.store.state import SWITCHED_ON
from mindyou.store.table import Table

TABLE = Table("deliveries", Delivery)

_PENDING = "state IN ('waiting', 'sent')"
_OUTSTANDING = "(state || '' = 'waiting' OR (state = 'sent' AND route IS NOT NULL))"
"""Still to be handed over, or handed to a conversation and not yet seen there. A push that is sent is finished.

The concatenation keeps the planner from reading all that is pending for the owner, once for each reminder.
"""
_INSERTED = tuple(field for field in TABLE.fields if field != "id")
_CHANGING = ("text", "updated_at", *TABLE.fields[TABLE.fields.index("state") :])


def insert(db: Database, deliveries: Sequence[Delivery]) -> None:
    """An occurrence that already has this round for this destination gets no second one."""
    if deliveries:
        TABLE.insert(
            db, deliveries, _INSERTED, "ON CONFLICT (owner, reminder_id, occurrence_at, destination, round) DO NOTHING"
        )
        db.announce_change()


def insert_with_ids(db: Database, history: Sequence[Delivery]) -> bool:
    """Insert deliveries under their own ids. Return False, and write nothing, if any id is missing or taken.

    For SQLite only, whose id counter follows the highest id in the table.
    """
    ids = {delivery.id for delivery in history} - {0}
    if len(ids) < len(history) or any(db.rows("SELECT 1 FROM deliveries WHERE id = ?", (each,)) for each in ids):
        return False
    sql = f"{TABLE.insert_sql(TABLE.fields)} ON CONFLICT DO NOTHING"
    db.run_many(sql, [TABLE.encode(delivery, TABLE.fields) for delivery in history])
    return True


def update(db: Database, deliveries: Sequence[Delivery]) -> None:
    if deliveries:
        TABLE.update(db, deliveries, _CHANGING)
        db.announce_change()


def update_created_at(db: Database, deliveries: Sequence[Delivery]) -> None:
    """Write the one stamp that `update` leaves alone."""
    TABLE.update(db, deliveries, ["created_at"])


def outstanding_or_later(db: Database, owner: str, reminder_id: int, now: datetime) -> list[Delivery]:
    """A reminder's outstanding deliveries, and any others that hold a stamp after `now`."""
    later = "occurrence_at > ? OR updated_at > ? OR escalate_at > ?"
    clauses = f"WHERE owner = ? AND reminder_id = ? AND ({_OUTSTANDING} OR {later}) {db.for_update}"
    return TABLE.select(db, clauses, (owner, reminder_id, now, now, now))


def get(db: Database, owner: str, delivery_id: int) -> Delivery | None:
    return next(iter(TABLE.select(db, f"WHERE owner = ? AND id = ? {db.for_update}", (owner, delivery_id))), None)


def next_round(db: Database, owner: str, reminder_id: int, occurrence_at: datetime) -> int:
    sql = "SELECT COALESCE(MAX(round) + 1, 0) FROM deliveries WHERE owner = ? AND reminder_id = ? AND occurrence_at = ?"
    return int(db.rows(sql, (owner, reminder_id, occurrence_at))[0][0])


def outstanding(db: Database, keys: Sequence[tuple[str, int]]) -> list[Delivery]:
    """Of the reminders with these (owner, id) keys."""
    if not keys:
        return []
    mine, parameters = _of_reminders(db, keys)
    locked = db.for_update and f"{db.for_update} OF deliveries"
    return TABLE.select(db, f"{mine} WHERE {_OUTSTANDING} {locked}", parameters)


def most_urgent(
    db: Database,
    owner: str,
    destination: str,
    now: datetime,
    fresh_from: datetime,
    limit: int,
    wakes_after: int | None = None,
) -> list[Delivery]:
    """Return waiting deliveries of active reminders: fresh ones with a clock time, then important, then oldest.

    With `wakes_after`, only those that may wake a conversation which has caught up to that delivery id. A bound
    one-shot always may.
    """
    clauses = (
        "JOIN reminders ON reminders.owner = deliveries.owner AND reminders.id = reminder_id"
        f" WHERE deliveries.owner = ? AND destination = ? AND {_PENDING} AND state <> 'sent' AND status = 'active'"
        " AND (expires_at IS NULL OR expires_at >= ?)"
    )
    parameters: list[object] = [owner, destination, now]
    if wakes_after is not None:
        one_shot = "bound = 1 AND reason <> 'nag' AND (reason <> 'due' OR scheduled_at IS NULL)"
        clauses += f" AND quiet = 0 AND (deliveries.id > ? OR ({one_shot}))"
        parameters.append(wakes_after)
    fell_due = "CASE WHEN reason = 'due' THEN deliveries.occurrence_at ELSE deliveries.created_at END"
    order = f"(quiet = 0 AND {fell_due} >= ?) DESC, important DESC, deliveries.occurrence_at, deliveries.id"
    return TABLE.select(db, f"{clauses} ORDER BY {order} LIMIT ?", (*parameters, fresh_from, limit))


def unconfirmed(db: Database, owner: str, destination: str) -> list[Delivery]:
    """Return the deliveries of active reminders that were sent to a conversation, and not yet seen there."""
    clauses = f"WHERE owner = ? AND destination = ? AND {_PENDING} AND state <> 'waiting' AND {IS_ACTIVE}"
    return TABLE.select(db, clauses, (owner, destination))


def taken_by(db: Database, owner: str, conversation: str) -> list[Delivery]:
    """Handed to this conversation and not yet confirmed."""
    clauses = f"WHERE owner = ? AND destination IN (?, ?) AND {_PENDING} AND conversation = ? {db.for_update}"
    return TABLE.select(db, clauses, (owner, ANY_CONVERSATION, to_conversation(conversation), conversation))


def expired(db: Database, owner: str | None, now: datetime, limit: int) -> list[Delivery]:
    clauses = f"WHERE expires_at < ? AND state = 'waiting' AND {SWITCHED_ON.format(table='deliveries')}"
    if owner is None:
        return TABLE.select(db, f"{clauses} LIMIT ?", (now, limit))
    # The concatenation keeps the planner on the index of `expires_at`, and off the owner's whole history.
    return TABLE.select(db, f"{clauses} AND owner || '' = ? LIMIT ?", (now, owner, limit))


def failed_unnoticed(db: Database, owner: str, limit: int) -> list[Delivery]:
    """Return the pushes that failed or may have, of which the owner has not been told."""
    clauses = "WHERE owner = ? AND state IN ('failed', 'unknown') AND route IS NULL AND noticed = 0"
    return TABLE.select(db, f"{clauses} ORDER BY id LIMIT ?", (owner, limit))


def unnoticed_before(db: Database, pushes: Sequence[Delivery]) -> list[Delivery]:
    """The earlier failed pushes of the same reminders to the same channels, of which the owner has not been told."""
    if not pushes:
        return []
    latest = {(push.owner, push.reminder_id, push.destination): push.id for push in pushes}
    mine, parameters = _of_reminders(db, list({key[:2] for key in latest}))
    found = TABLE.select(db, f"{mine} WHERE state || '' = 'failed' AND noticed = 0", parameters)
    return [each for each in found if each.id < latest.get((each.owner, each.reminder_id, each.destination), 0)]


def history(db: Database, owner: str, reminder_id: int, limit: int, before: int | None = None) -> list[Delivery]:
    """Newest first. `before` is the id of the last one on the previous page."""
    clauses = "WHERE owner = ? AND reminder_id = ? AND id < ? ORDER BY id DESC LIMIT ?"
    return TABLE.select(db, clauses, (owner, reminder_id, before or 2**63 - 1, limit))


def of_owner(db: Database, owner: str) -> list[Delivery]:
    return TABLE.select(db, "WHERE owner = ? ORDER BY id", (owner,))


def has_any_from(db: Database, owner: str, reminder_id: int, until: datetime) -> bool:
    sql = "SELECT 1 FROM deliveries WHERE owner = ? AND reminder_id = ? AND created_at <= ? LIMIT 1"
    return bool(db.rows(sql, (owner, reminder_id, until)))


def newest_id(db: Database) -> int:
    return int(db.rows("SELECT COALESCE(MAX(id), 0) FROM deliveries")[0][0])


def newer_than(db: Database, owner: str, delivery_id: int, limit: int) -> list[Delivery]:
    # The concatenation keeps the planner on the primary key, and off the owner's whole history.
    return TABLE.select(db, "WHERE id > ? AND owner || '' = ? ORDER BY id LIMIT ?", (delivery_id, owner, limit))


def prune(db: Database, keys: Sequence[tuple[str, int]], before: datetime, keep: int) -> None:
    """Trim the history of the reminders with these (owner, id) keys."""
    if not keys:
        return
    mine, parameters = _of_reminders(db, keys)
    # This reads one index and no rows, and most reminders have nothing to lose.
    overgrown = db.rows(
        f"SELECT owner, reminder_id FROM deliveries {mine} GROUP BY owner, reminder_id"
        " HAVING COUNT(*) > ? OR MIN(occurrence_at) < ?",
        (*parameters, keep, before),
    )
    if overgrown:
        mine, parameters = _of_reminders(db, overgrown)
        ranked = (
            "SELECT id, state, route, updated_at,"
            f" ROW_NUMBER() OVER (PARTITION BY owner, reminder_id ORDER BY id DESC) AS place FROM deliveries {mine}"
        )
        spent = f"SELECT id FROM ({ranked}) AS ranked WHERE NOT {_OUTSTANDING} AND (updated_at < ? OR place > ?)"
        db.run(f"DELETE FROM deliveries WHERE id IN ({spent})", (*parameters, before, keep))


def prune_range(db: Database, after: int, before: datetime, limit: int) -> int | None:
    """Drop what is old among the next `limit` deliveries. Returns where to go on, or None at the end."""
    rows = db.rows("SELECT id, created_at < ? FROM deliveries WHERE id > ? ORDER BY id LIMIT ?", (before, after, limit))
    if not rows:
        return None
    last = int(rows[-1][0])
    if any(old for _, old in rows):
        spent = f"SELECT id FROM deliveries WHERE id > ? AND id <= ? AND updated_at < ? AND NOT {_OUTSTANDING}"
        db.run(f"DELETE FROM deliveries WHERE id IN ({spent} {db.skip_locked})", (after, last, before))
    return last


def _of_reminders(db: Database, keys: Sequence[tuple[str, int]]) -> tuple[str, Sequence[object]]:
    """A join that keeps the deliveries of the reminders with these (owner, id) keys, and its parameters."""
    owners, ids = zip(*keys, strict=True)
    wanted, parameters = db.relation("deliveries", {"owner": owners, "reminder_id": ids})
    return f"JOIN {wanted} AS wanted USING (owner, reminder_id)", parameters

"""The queries by which an event learns whether it has anything to do. They load no model, so an idle hook is quick."""

from collections.abc import Sequence
from datetime import datetime

from mindyou.store.database import Database, places

RULES_REVISION = "rules_revision"
"""The key in `state` of a number that goes up with every change to an owner's `personal_rules`."""
IS_ACTIVE = (
    "EXISTS (SELECT 1 FROM reminders WHERE reminders.owner = deliveries.owner"
    " AND reminders.id = deliveries.reminder_id AND status = 'active')"
)
"""A condition on `deliveries`: its reminder is not paused."""


def has_work(db: Database, owner: str, conversation_id: str, now: datetime) -> bool:
    """Whether anything is to be fired, delivered, reported or followed up in this conversation."""
    active = "SELECT 1 FROM reminders WHERE owner = ? AND status || '' = 'active'"
    return bool(
        db.rows(
            f"""SELECT 1 WHERE EXISTS (SELECT 1 FROM reminders WHERE owner = ? AND next_at <= ?)
            OR EXISTS ({active} AND raise_at <= ?)
            OR EXISTS ({active} AND raised_in = ? AND attention IS NOT NULL)
            OR EXISTS ({active} AND bound = 1 AND noticed = 0 AND due_since IS NOT NULL)
            OR EXISTS (SELECT 1 FROM deliveries WHERE owner = ? AND state IN ('failed', 'unknown')
                       AND route IS NULL AND noticed = 0)
            OR EXISTS (SELECT 1 FROM deliveries WHERE owner = ? AND destination IN ('conversation', ?)
                       AND state IN ('waiting', 'sent') AND {IS_ACTIVE})""",
            (owner, now, owner, now, owner, conversation_id, owner, owner, owner, f"conversation:{conversation_id}"),
        )
    )


def count_unbound_due(db: Database, owner: str, now: datetime) -> int:
    """Count the unbound reminders that wait for a conversation, whether they have been fired yet or not."""
    unbound = "SELECT id FROM reminders WHERE owner = ? AND status || '' = 'active' AND bound = 0 AND armed = 0"
    waiting = (
        "SELECT reminder_id FROM deliveries WHERE owner = ? AND destination = 'conversation'"
        f" AND state IN ('waiting', 'sent') AND state <> 'sent' AND {IS_ACTIVE}"
    )
    due = f"{unbound} AND next_at <= ? UNION {unbound} AND raise_at <= ? UNION {waiting}"
    return int(db.rows(f"SELECT COUNT(*) FROM ({due}) AS due", (owner, now, owner, now, owner))[0][0])


def has_triggers(db: Database, owner: str) -> bool:
    return bool(db.rows("SELECT 1 FROM reminders WHERE owner = ? AND trigger_key IS NOT NULL LIMIT 1", (owner,)))


def waiting_for(db: Database, owner: str, keys: Sequence[str]) -> list[int]:
    """Return the ids of the reminders whose triggers have one of these keys."""
    sql = f"SELECT id FROM reminders WHERE owner = ? AND trigger_key IN ({places(keys)})"
    return [number for (number,) in db.rows(sql, (owner, *keys))]


def waiting_of_kind(db: Database, owner: str, kind: str, text: str | None = None) -> list[int]:
    """Return the ids of the reminders with this kind of trigger. With `text`, only if it holds their key's word."""
    # The bounds are letters only, since a server's collation may ignore the colon.
    sql = "SELECT id FROM reminders WHERE owner = ? AND trigger_key >= ? AND trigger_key < ?"
    parameters = [owner, kind, kind[:-1] + chr(ord(kind[-1]) + 1)]
    if text is not None:
        sql += f" AND {db.find}(?, SUBSTR(trigger_key, {len(kind) + 2})) > 0"
        parameters.append(text)
    return [number for (number,) in db.rows(sql, parameters)]


def rule_index(db: Database, owner: str, fingerprint: str, kind: str) -> str | None:
    """Return the cached index for a kind of event, or None if this set of rules is not cached."""
    rows = db.rows(
        "SELECT body FROM rule_indexes WHERE owner = ? AND stamp = ? AND kind = ?", (owner, fingerprint, kind)
    )
    return rows[0][0] if rows else None


def has_held_advice(db: Database, owner: str, conversation_id: str, agent: str) -> bool:
    """Whether advice waits for a later event, or a rule has continued the turn and its mark must be reset."""
    sql = (
        "SELECT 1 FROM rule_marks WHERE owner = ? AND conversation = ? AND agent = ?"
        " AND (held_for IS NOT NULL OR continued = 1) LIMIT 1"
    )
    return bool(db.rows(sql, (owner, conversation_id, agent)))


def has_failures(db: Database, owner: str, conversation_id: str) -> bool:
    """Whether the conversation has failed tool calls whose fix has not been seen."""
    sql = "SELECT 1 FROM tool_failures WHERE owner = ? AND conversation = ? LIMIT 1"
    return bool(db.rows(sql, (owner, conversation_id)))


def has_new_drafts(db: Database, owner: str, conversation_id: str) -> bool:
    """Whether the conversation has drafts that have not been offered."""
    sql = "SELECT 1 FROM rule_drafts WHERE owner = ? AND conversation = ? AND state = 'new' LIMIT 1"
    return bool(db.rows(sql, (owner, conversation_id)))

"""Queries on reminders."""

import json
from collections.abc import Sequence
from datetime import datetime

from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.model.trigger import Outcome, Trigger, Watcher
from mindyou.store import reminder_json
from mindyou.store.database import Database, Row, instant, places
from mindyou.store.state import EVERYONE, SWITCHED_ON, is_on
from mindyou.store.table import INSTANT, UNREADABLE, Codec, Table

_CODECS: dict[str, Codec] = {
    "schedule": (reminder_json.encode_schedule, reminder_json.decode_schedule),
    "undo": (reminder_json.encode_undo, reminder_json.decode_undo),
    "trigger": reminder_json.codec(Trigger),
    "outcome": reminder_json.codec(Outcome),
    "watcher": reminder_json.codec(Watcher),
    "channels": (json.dumps, lambda text: () if text == "[]" else tuple(json.loads(text))),
    "next_at": INSTANT,
}
TABLE = Table("reminders", Reminder, _CODECS, properties={"next_at": "fires_at"})
OPEN = "status IN ('active', 'paused')"

_WRITTEN = (*TABLE.fields, "next_at", "trigger_key")
_FIRABLE = f"next_at IS NOT NULL AND {SWITCHED_ON.format(table='reminders')}"
_UNNOTICED = "WHERE owner = ? AND bound = 1 AND noticed = 0 AND due_since IS NOT NULL AND status = 'active'"
_LARGEST_ID = 2**63 - 1


def next_id(db: Database, owner: str) -> int:
    rows = db.rows(
        "INSERT INTO owners (owner, last_reminder_id) VALUES (?, 1) ON CONFLICT (owner)"
        " DO UPDATE SET last_reminder_id = owners.last_reminder_id + 1 RETURNING last_reminder_id",
        (owner,),
    )
    return int(rows[0][0])


def last_id(db: Database, owner: str) -> int:
    """Return the highest reminder id that the owner has ever been given."""
    rows = db.rows("SELECT last_reminder_id FROM owners WHERE owner = ?", (owner,))
    return int(rows[0][0]) if rows else 0


def set_last_id(db: Database, owner: str, last: int) -> None:
    db.run(
        "INSERT INTO owners (owner, last_reminder_id) VALUES (?, ?)"
        " ON CONFLICT (owner) DO UPDATE SET last_reminder_id = excluded.last_reminder_id",
        (owner, last),
    )


def insert(db: Database, reminders: Sequence[Reminder]) -> None:
    TABLE.insert(db, reminders, _WRITTEN)
    db.announce_change()


def update(db: Database, changes: Sequence[tuple[Reminder, Reminder]]) -> None:
    """Write each (before, after) pair. Only the columns that differ are written, since each costs index updates."""
    if not changes:
        return
    before, after = zip(*changes, strict=True)
    columns = zip(TABLE.fields, zip(*before, strict=True), zip(*after, strict=True), strict=True)
    changed = [field for field, old, new in columns if old != new]
    derived = ["next_at", "trigger_key"] if {"trigger", "armed", "status"}.intersection(changed) else ["next_at"]
    TABLE.update(db, after, changed + derived)
    if any(reminder.status == "active" for reminder in after):
        db.announce_change()


def delete(db: Database, owner: str, reminder_id: int) -> bool:
    if not 0 < reminder_id <= _LARGEST_ID:
        return False
    with db.transaction(owner):
        found = db.run("DELETE FROM reminders WHERE owner = ? AND id = ?", (owner, reminder_id))
        db.run("DELETE FROM deliveries WHERE owner = ? AND reminder_id = ?", (owner, reminder_id))
        # A kept answer quotes it as {"id": 7, ...}, with each quote escaped. `_` stands for the backslash.
        db.run("DELETE FROM answers WHERE owner = ? AND answer LIKE ?", (owner, f'%{{_"id_": {reminder_id},%'))
    db.erase_traces()
    return bool(found)


def get(db: Database, owner: str, reminder_id: int) -> Reminder | None:
    if not 0 < reminder_id <= _LARGEST_ID:
        return None
    rows = db.rows(
        f"SELECT {TABLE.columns} FROM reminders WHERE owner = ? AND id = ? {db.for_update}", (owner, reminder_id)
    )
    try:
        return TABLE.decode(rows[0]) if rows else None
    except UNREADABLE as error:
        raise MindyouError("store_damaged", "store.unreadable_reminder", id=reminder_id) from error


def by_id(db: Database, owner: str, ids: Sequence[int]) -> dict[int, Reminder]:
    clauses = f"WHERE owner = ? AND id IN ({places(ids)}) {db.for_update}"
    return {reminder.id: reminder for reminder in TABLE.select(db, clauses, (owner, *ids))} if ids else {}


def by_alias(db: Database, owner: str, alias: str) -> Reminder | None:
    return next(iter(TABLE.select(db, "WHERE owner = ? AND alias = ?", (owner, alias))), None)


def with_aliases(db: Database, owner: str, aliases: Sequence[str]) -> list[Reminder]:
    clauses = f"WHERE owner = ? AND alias IN ({places(aliases)})"
    return TABLE.select(db, clauses, (owner, *aliases)) if aliases else []


def of_owner(db: Database, owner: str, *, closed_too: bool = False) -> list[Reminder]:
    return TABLE.select(db, f"WHERE owner = ? {'' if closed_too else f'AND {OPEN}'} ORDER BY id", (owner,))


def of_conversation(db: Database, owner: str, conversation: str) -> list[Reminder]:
    """The open ones that were made in it."""
    return TABLE.select(db, f"WHERE owner = ? AND conversation = ? AND {OPEN} ORDER BY id", (owner, conversation))


def newest_open(db: Database, owner: str, limit: int) -> list[Reminder]:
    return TABLE.select(db, f"WHERE owner = ? AND {OPEN} ORDER BY id DESC LIMIT ?", (owner, limit))


def newest_open_texts(db: Database, owner: str, limit: int) -> list[tuple[int, str]]:
    """Return the id and the text of each of `newest_open`, which is far quicker than reading them whole."""
    return db.rows(
        f"SELECT id, text FROM reminders WHERE owner = ? AND {OPEN} ORDER BY id DESC LIMIT ?", (owner, limit)
    )


def count_open(db: Database, owner: str) -> int:
    return int(db.rows(f"SELECT COUNT(*) FROM reminders WHERE owner = ? AND {OPEN}", (owner,))[0][0])


def unreadable_ids(db: Database, owner: str) -> list[int]:
    rows = db.rows(f"SELECT {TABLE.columns} FROM reminders WHERE owner = ? ORDER BY id", (owner,))
    return [row[1] for row in TABLE.decode_all(rows)[1]]


def raised_in(db: Database, owner: str, conversation: str) -> list[Reminder]:
    clauses = "WHERE owner = ? AND raised_in = ? AND attention IS NOT NULL AND status = 'active' ORDER BY id"
    return TABLE.select(db, f"{clauses} {db.for_update}", (owner, conversation))


def to_raise(
    db: Database, owner: str, conversation: str, now: datetime, anywhere: datetime, limit: int
) -> list[Reminder]:
    """Return those that this conversation may bring up again now: important ones first, then the longest waiting.

    One that waits for another conversation is included once it has waited since `anywhere`.
    """
    clauses = (
        "WHERE owner = ? AND raise_at <= ? AND status = 'active' AND armed = 0"
        " AND (raise_elsewhere = 0 OR COALESCE(raised_in, conversation, '') <> ? OR raise_at <= ?)"
    )
    order = "ORDER BY important DESC, raise_at, id LIMIT ?"
    return TABLE.select(db, f"{clauses} {order}", (owner, now, conversation, anywhere, limit))


def long_waiting(db: Database, owner: str, now: datetime, limit: int) -> list[Reminder]:
    """Return those that have waited for their triggers so long that the owner should be asked about them."""
    clauses = "WHERE owner = ? AND trigger_key IS NOT NULL AND raise_at <= ? AND status = 'active' ORDER BY id LIMIT ?"
    return TABLE.select(db, clauses, (owner, now, limit))


def count_waiting(db: Database, owner: str) -> int:
    """Count the open reminders that wait for a trigger."""
    return int(db.rows("SELECT COUNT(*) FROM reminders WHERE owner = ? AND trigger_key IS NOT NULL", (owner,))[0][0])


def homes_with_unnoticed(db: Database, owner: str) -> list[str]:
    """Return the conversations with bound reminders that are due, and that the owner has not been told are stranded."""
    return [home for (home,) in db.rows(f"SELECT DISTINCT conversation FROM reminders {_UNNOTICED}", (owner,))]


def unnoticed_in(db: Database, owner: str, homes: Sequence[str], limit: int) -> list[Reminder]:
    clauses = f"{_UNNOTICED} AND conversation IN ({places(homes)}) ORDER BY important DESC, due_since, id LIMIT ?"
    return TABLE.select(db, clauses, (owner, *homes, limit)) if homes else []


def earliest_next_at(db: Database, owner: str | None) -> datetime | None:
    # While it is off, no row passes the condition, and the search would go through them all.
    if not is_on(db, owner or EVERYONE):
        return None
    whose, parameters = ("", ()) if owner is None else ("AND owner = ?", (owner,))
    rows = db.rows(f"SELECT next_at FROM reminders WHERE {_FIRABLE} {whose} ORDER BY next_at LIMIT 1", parameters)
    return instant(rows[0][0]) if rows else None


def due_by_owner(db: Database, now: datetime, limit: int) -> list[tuple[str, int]]:
    """How many each owner has among the `limit` longest due. Whoever has waited longest comes first."""
    due = f"SELECT owner, next_at FROM reminders WHERE {_FIRABLE} AND next_at <= ? ORDER BY next_at LIMIT ?"
    return db.rows(
        f"SELECT owner, COUNT(*) FROM ({due}) AS due GROUP BY owner ORDER BY MIN(next_at), owner", (now, limit)
    )


def claim_due(db: Database, owners: Sequence[str], now: datetime, limit: int) -> list[Row]:
    """Rows of `TABLE` that are due, held until the transaction ends."""
    clauses = f"WHERE {_FIRABLE} AND owner IN ({places(owners)}) AND next_at <= ? ORDER BY owner, next_at, id LIMIT ?"
    return db.rows(f"SELECT {TABLE.columns} FROM reminders {clauses} {db.skip_locked}", (*owners, now, limit))


def claim_urgent(db: Database, owner: str, conversation: str, now: datetime, limit: int) -> list[Row]:
    """Like `claim_due` for one owner, but ranked: important ones, then this conversation's own, then the latest."""
    order = "important DESC, (bound = 1 AND conversation = ?) DESC, next_at DESC, id"
    clauses = f"WHERE {_FIRABLE} AND owner = ? AND next_at <= ? ORDER BY {order} LIMIT ? {db.skip_locked}"
    return db.rows(f"SELECT {TABLE.columns} FROM reminders {clauses}", (owner, now, conversation, limit))


def put_off_damaged(db: Database, keys: Sequence[tuple[str, int]], until: datetime) -> None:
    """Keep the rows with these (owner, id) keys, which cannot be read or fired, out of the way until then."""
    db.run_many("UPDATE reminders SET next_at = ? WHERE owner = ? AND id = ?", [(until, *key) for key in keys])


def shown_and_expired(db: Database, owner: str, now: datetime, limit: int) -> list[Reminder]:
    """Those that would be raised again now, but were last shown more than `expires_after` ago."""
    clauses = (
        "WHERE owner = ? AND raise_at <= ? AND status = 'active' AND raise_elsewhere = 1"
        " AND attention_at + expires_after * 1000 < ? LIMIT ?"
    )
    return TABLE.select(db, f"{clauses} {db.for_update}", (owner, now, now, limit))

"""Queries on listeners, their leases, and the replies that they have taken."""

import json
import os
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from mindyou.model.channel import Button
from mindyou.model.listener import Health, Listener
from mindyou.store.database import Database, instant, places
from mindyou.store.state import SWITCHED_ON
from mindyou.store.table import Table

LEASE = timedelta(seconds=12)

_TABLE = Table("listeners", Listener)
_HELD = "WHERE owner = ? AND channel = ? AND lease_token = ?"


def of_owner(db: Database, owner: str) -> list[Listener]:
    return _TABLE.select(db, "WHERE owner = ? ORDER BY channel", (owner,))


def switched_on(db: Database) -> list[Listener]:
    """Every owner's, but for those who have switched mindyou off."""
    return _TABLE.select(db, f"WHERE {SWITCHED_ON.format(table='listeners')}")


def of_bot(db: Database, bot: str) -> Listener | None:
    return next(iter(_TABLE.select(db, "WHERE bot = ?", (bot,))), None)


def add(db: Database, listener: Listener) -> None:
    _TABLE.insert(db, [listener], _TABLE.fields)


def delete(db: Database, owner: str, channel: str) -> None:
    """Delete the listener. What it heard is kept, in case its bot is added again and repeats it."""
    db.run("DELETE FROM listeners WHERE owner = ? AND channel = ?", (owner, channel))


def is_leased(listener: Listener, lease_clock: datetime) -> bool:
    """Whether a worker holds it. A lease that ends too far ahead was made before the clock was put back."""
    return listener.lease_until is not None and lease_clock < listener.lease_until <= lease_clock + 2 * LEASE


def take(db: Database, seen: Listener, lease_clock: datetime) -> Listener | None:
    """Lease a listener that was seen to be free, and return it. None if it has since been taken or renewed."""
    token = os.urandom(12).hex()
    db.run(
        "UPDATE listeners SET lease_token = ?, lease_until = ?"
        " WHERE owner = ? AND channel = ? AND COALESCE(lease_until, 0) = ?",
        (token, lease_clock + LEASE, seen.owner, seen.channel, seen.lease_until or instant(0)),
    )
    return next(iter(_TABLE.select(db, _HELD, (seen.owner, seen.channel, token))), None)


def renew(db: Database, held: Sequence[Listener], lease_clock: datetime) -> None:
    tokens = [each.lease_token for each in held]
    db.run(
        f"UPDATE listeners SET lease_until = ? WHERE lease_token IN ({places(tokens)})", (lease_clock + LEASE, *tokens)
    )


def release(db: Database, held: Listener) -> None:
    db.run(f"UPDATE listeners SET lease_token = NULL, lease_until = NULL {_HELD}", _key(held))


def advance(db: Database, held: Listener, cursor: str | None, heard_at: datetime | None = None) -> bool:
    """Store the cursor, and return whether the lease is still held. If so, it is until the transaction ends."""
    sql = f"UPDATE listeners SET resume_from = ?, heard_at = COALESCE(?, heard_at) {_HELD}"
    return bool(db.run(sql, (cursor, heard_at, *_key(held))))


def set_health(db: Database, held: Listener, health: Health, cause: str | None, now: datetime) -> None:
    db.run(
        "UPDATE listeners SET changed_at = CASE WHEN health = ? THEN COALESCE(changed_at, ?) ELSE ? END,"
        f" health = ?, cause = ?, contested_at = COALESCE(?, contested_at) {_HELD}",
        (health, now, now, health, cause, now if health == "contested" else None, *_key(held)),
    )


class Unsent(NamedTuple):
    """The answer to a reply, until it is sent. `chat` is where the reply was written."""

    event_id: str
    heard_at: datetime
    text: str
    buttons: tuple[Button, ...]
    chat: str | None


def has_heard(db: Database, listener: Listener, event_id: str) -> bool:
    sql = "SELECT 1 FROM heard WHERE owner = ? AND bot = ? AND event_id = ?"
    return bool(db.rows(sql, (listener.owner, listener.bot, event_id)))


def record(db: Database, listener: Listener, answer: Unsent, forget_before: datetime) -> None:
    """Record a reply with its answer, and forget the owner's that were heard before `forget_before`."""
    key = (listener.owner, listener.bot)
    db.run("DELETE FROM heard WHERE owner = ? AND heard_at < ?", (listener.owner, forget_before))
    ((last,),) = db.rows("SELECT MAX(place_in_line) FROM heard WHERE owner = ? AND bot = ? AND answer IS NOT NULL", key)
    db.run(
        "INSERT INTO heard (owner, bot, event_id, heard_at, answer, place_in_line) VALUES (?, ?, ?, ?, ?, ?)",
        (
            *key,
            answer.event_id,
            answer.heard_at,
            json.dumps([answer.text, answer.buttons, answer.chat]),
            (last or 0) + 1,
        ),
    )


def unsent(db: Database, listener: Listener, limit: int) -> list[Unsent]:
    """The answers that wait to be sent, oldest first."""
    rows = db.rows(
        "SELECT event_id, heard_at, answer FROM heard WHERE owner = ? AND bot = ? AND answer IS NOT NULL"
        " ORDER BY place_in_line LIMIT ?",
        (listener.owner, listener.bot, limit),
    )
    return [
        Unsent(event_id, instant(heard_at), text, tuple(Button(*each) for each in buttons), chat)
        for event_id, heard_at, stored in rows
        for text, buttons, chat in [json.loads(stored)]
    ]


def drop_answers(db: Database, listener: Listener, answers: Sequence[Unsent]) -> None:
    ids = [each.event_id for each in answers]
    sql = f"UPDATE heard SET answer = NULL WHERE owner = ? AND bot = ? AND event_id IN ({places(ids)})"
    db.run(sql, (listener.owner, listener.bot, *ids))


def drop_all_answers(db: Database, owner: str, channel: str) -> None:
    bot = "SELECT bot FROM listeners WHERE owner = ? AND channel = ?"
    db.run(f"UPDATE heard SET answer = NULL WHERE owner = ? AND bot IN ({bot})", (owner, owner, channel))


def _key(held: Listener) -> tuple[object, ...]:
    return held.owner, held.channel, held.lease_token

"""Queries on channels, and on each one's pace, which is stored so that all workers share it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from mindyou.model.channel import Channel
from mindyou.store.database import Database, instant, milliseconds, places
from mindyou.store.reminders import OPEN
from mindyou.store.table import UNREADABLE, Table

TABLE = Table("channels", Channel)


def names(db: Database, owner: str) -> list[str]:
    return [name for (name,) in db.rows("SELECT name FROM channels WHERE owner = ? ORDER BY name", (owner,))]


def defaults(db: Database, owners: Sequence[str]) -> dict[str, str]:
    """The name of the default channel, for each of these owners who has one."""
    sql = f"SELECT owner, name FROM channels WHERE is_default = 1 AND owner IN ({places(owners)})"
    return dict(db.rows(sql, owners)) if owners else {}


def of_owner(db: Database, owner: str) -> list[Channel]:
    return TABLE.select(db, "WHERE owner = ? ORDER BY name", (owner,))


def get(db: Database, owner: str, name: str) -> Channel | None:
    return next(iter(TABLE.select(db, "WHERE owner = ? AND name = ?", (owner, name))), None)


def save(db: Database, owner: str, channel: Channel) -> None:
    """Insert or replace the channel. If it is the default, no other one stays so."""
    if channel.is_default:
        db.run("UPDATE channels SET is_default = 0 WHERE owner = ?", (owner,))
    assignments = ", ".join(f"{field} = excluded.{field}" for field in TABLE.fields[1:])
    db.run(
        f"{TABLE.insert_sql(('owner', *TABLE.fields))} ON CONFLICT (owner, name) DO UPDATE SET {assignments}",
        (owner, *channel),
    )


def delete(db: Database, owner: str, name: str) -> None:
    """Delete the channel, and clear it wherever it is another's fallback."""
    db.run("DELETE FROM channels WHERE owner = ? AND name = ?", (owner, name))
    db.run("UPDATE channels SET fallback = NULL WHERE owner = ? AND fallback = ?", (owner, name))


def named_by(db: Database, owner: str, name: str) -> list[int]:
    """The ids of the open reminders that push to it."""
    sql = "SELECT id, channels FROM reminders WHERE owner = ? AND channels <> '[]' AND status IN ('active', 'paused')"
    return sorted(reminder_id for reminder_id, named in db.rows(sql, (owner,)) if json.dumps(name) in named)


def named_by_any(db: Database, owner: str) -> set[str]:
    """The names of the channels that open reminders push to, whether or not those exist."""
    sql = f"SELECT DISTINCT channels FROM reminders WHERE owner = ? AND channels <> '[]' AND {OPEN}"
    found: set[str] = set()
    for (named,) in db.rows(sql, (owner,)):
        with suppress(*UNREADABLE):
            found.update(map(str, json.loads(named)))
    return found


class Pace(NamedTuple):
    """What a channel has sent lately, and when it may send again."""

    recent_sends: tuple[datetime, ...] = ()
    """The latest sends, oldest first: as many as its rate limits need."""
    rests_until: datetime | None = None
    """Its rate limit allows no send before this."""
    held_until: datetime | None = None
    """The service asked for a wait until this."""
    quota_day: str | None = None
    quota_used: int = 0
    last_sent_at: datetime | None = None


def _encode_sends(instants: tuple[datetime, ...]) -> str:
    return json.dumps([milliseconds(each) for each in instants])


def _decode_sends(stored: str) -> tuple[datetime, ...]:
    return tuple(map(instant, json.loads(stored)))


_PACES = Table("channels", Pace, {"recent_sends": (_encode_sends, _decode_sends)})


def pace(db: Database, owner: str, channel: str) -> Pace:
    return next(iter(_PACES.select(db, "WHERE owner = ? AND name = ?", (owner, channel))), Pace())


def save_pace(db: Database, owner: str, channel: str, pace: Pace) -> None:
    assignments = ", ".join(f"{field} = ?" for field in _PACES.fields)
    sql = f"UPDATE channels SET {assignments} WHERE owner = ? AND name = ?"
    db.run(sql, (*_PACES.encode(pace, _PACES.fields), owner, channel))

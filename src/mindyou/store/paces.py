"""How much a channel has sent lately, and when it may send again. It is stored so that all workers share it."""

import json
from datetime import datetime
from typing import NamedTuple

from mindyou.store.database import Database, instant, milliseconds
from mindyou.store.table import Table


class Pace(NamedTuple):
    recent_sends: tuple[datetime, ...] = ()
    """As many as its rates need, oldest first."""
    rests_until: datetime | None = None
    """Its rate allows nothing before this."""
    held_until: datetime | None = None
    """The service asked for a wait until this."""
    quota_day: str | None = None
    quota_used: int = 0
    last_sent_at: datetime | None = None


def _encode(instants: tuple[datetime, ...]) -> str:
    return json.dumps([milliseconds(each) for each in instants])


def _decode(stored: str) -> tuple[datetime, ...]:
    return tuple(map(instant, json.loads(stored)))


_TABLE = Table("channels", Pace, {"recent_sends": (_encode, _decode)})


def get(db: Database, owner: str, channel: str) -> Pace:
    return next(iter(_TABLE.select(db, "WHERE owner = ? AND name = ?", (owner, channel))), Pace())


def save(db: Database, owner: str, channel: str, pace: Pace) -> None:
    assignments = ", ".join(f"{field} = ?" for field in _TABLE.fields)
    sql = f"UPDATE channels SET {assignments} WHERE owner = ? AND name = ?"
    db.run(sql, (*_TABLE.encode(pace, _TABLE.fields), owner, channel))

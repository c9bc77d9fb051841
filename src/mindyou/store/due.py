"""Finding what is due, and advancing it. Each column costs a burst time, so these queries move only what they must."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from mindyou.model.reminder import sooner
from mindyou.model.schedule import Schedule
from mindyou.store.database import Database, Row, places
from mindyou.store.reminders import CODECS, FIRABLE
from mindyou.store.table import Table


class Due(NamedTuple):
    """What firing reads of a `Reminder`."""

    owner: str
    id: int
    text: str
    schedule: Schedule | None
    conversation: str | None
    bound: bool
    channels: tuple[str, ...]
    expires_after: int | None
    nag: int | None
    scheduled_at: datetime | None
    occurrence_at: datetime | None
    again_at: datetime | None
    again_reason: Literal["snooze", "nag"] | None
    first_delivery_at: datetime | None


class Advance(NamedTuple):
    """What firing writes of a `Reminder`."""

    owner: str
    id: int
    scheduled_at: datetime | None
    occurrence_at: datetime
    due_since: datetime
    again_at: datetime | None
    again_reason: Literal["snooze", "nag"] | None
    first_delivery_at: datetime
    raise_at: None = None
    attention: None = None
    closed_at: None = None
    closed_by: None = None

    @property
    def next_at(self) -> datetime | None:
        return sooner(self.scheduled_at, self.again_at)


DUE = Table("reminders", Due, CODECS)
_ADVANCE = Table("reminders", Advance)


def by_owner(db: Database, now: datetime, limit: int) -> list[tuple[str, int]]:
    """How many each owner has among the `limit` longest due. Whoever has waited longest comes first."""
    due = f"SELECT owner, next_at FROM reminders WHERE {FIRABLE} AND next_at <= ? ORDER BY next_at LIMIT ?"
    return db.rows(
        f"SELECT owner, COUNT(*) FROM ({due}) AS due GROUP BY owner ORDER BY MIN(next_at), owner", (now, limit)
    )


def claim(db: Database, owners: Sequence[str], now: datetime, limit: int) -> list[Row]:
    """Rows of `DUE`. Inside a transaction, they are held until it ends."""
    clauses = f"WHERE {FIRABLE} AND owner IN ({places(owners)}) AND next_at <= ? ORDER BY owner, next_at, id LIMIT ?"
    return db.rows(f"SELECT {DUE.columns} FROM reminders {clauses} {db.skip_locked}", (*owners, now, limit))


def advance(db: Database, advances: Sequence[Advance]) -> None:
    _ADVANCE.update(db, advances, (*_ADVANCE.fields[2:], "next_at"))


def put_off(db: Database, keys: Sequence[tuple[str, int]], until: datetime) -> None:
    db.run_many("UPDATE reminders SET next_at = ? WHERE owner = ? AND id = ?", [(until, *key) for key in keys])

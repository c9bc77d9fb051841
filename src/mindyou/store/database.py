"""What the queries need from a database. They are written once, with `?` placeholders, for both kinds."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

Row = tuple[Any, ...]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class Database(Protocol):
    """Safe to share between threads. Every failure is raised as a `MindyouError`."""

    shared: bool
    """Several machines may use it, so nothing about an owner can live in local files."""
    location: str
    """Where it is, without any password."""
    for_update: str
    """Ends a SELECT whose rows the transaction will change."""
    skip_locked: str
    """Ends a SELECT that claims rows no other transaction holds."""

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]: ...

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Returns the number of rows changed."""

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    def transaction(self, owner: str | None = None) -> AbstractContextManager[None]:
        """Commit on leaving, or undo on an exception. It nests. Transactions that name one owner run in turn."""

    def lease_clock(self, now: datetime) -> datetime:
        """The time by which leases are taken and judged: one clock for all machines that share the store."""

    def yield_to_writers(self) -> None:
        """Called between the batches of a burst, so that a hook never waits behind it."""

    def wait_for_change(self, seconds: float) -> None:
        """Return within `seconds`, and soon after anything is added that may be due."""

    def damage(self) -> list[str]:
        """What the database's own integrity check finds."""

    def close(self) -> None: ...


def connect(home: str, url: str | None) -> Database:
    from mindyou.store.sqlite import SQLite

    return SQLite(os.path.join(home, "mindyou.db"))


def plain(parameters: Sequence[object]) -> list[object]:
    """Parameters as they are stored: instants as milliseconds, flags as 0 or 1."""
    return [
        milliseconds(value) if isinstance(value, datetime) else int(value) if isinstance(value, bool) else value
        for value in parameters
    ]


def milliseconds(value: datetime) -> int:
    return (value - _EPOCH) // _MILLISECOND


def instant(stored: int) -> datetime:
    return _EPOCH + _MILLISECOND * stored


def places(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))

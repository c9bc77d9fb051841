"""What the queries need from a database. They are written once, with `?` placeholders, for both kinds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

Row = tuple[Any, ...]
Columns = Mapping[str, Sequence[object]]
"""Many rows, as each column's stored values by its name."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_STORED_AS_THEY_ARE = frozenset((str, int, type(None)))


class Database(Protocol):
    """Safe to share between threads. Every failure is raised as a `MindyouError`.

    Locks are taken in one order: the owner, then rows. A transaction for one owner names them, and reads `for_update`
    what it will change. One across owners either works on those that `take_free` gives it, or claims rows with
    `skip_locked` and then waits for nothing.
    """

    shared: bool
    """Several machines may use it, so nothing about an owner can live in local files."""
    location: str
    """Where it is, without any password."""
    skip_locked: str
    """Ends a SELECT that claims rows no other transaction holds."""
    batch: int
    """How many reminders to fire in one transaction."""

    @property
    def for_update(self) -> str:
        """Ends a SELECT whose rows the transaction will change."""

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]: ...

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Returns the number of rows changed."""

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    def relation(self, table: str, columns: Columns) -> tuple[str, Sequence[object]]:
        """A subquery whose rows are these values of the table's columns, and its parameters."""

    def insert_columns(self, table: str, columns: Columns, ending: str = "") -> None:
        """`ending` is an ON CONFLICT clause."""

    def update_columns(self, table: str, keys: Columns, columns: Columns) -> None: ...

    def transaction(self, owner: str | None = None) -> AbstractContextManager[None]:
        """Commit on leaving, or undo on an exception. It nests. Transactions that name one owner run in turn."""

    def take_free(self, owners: Sequence[str]) -> Sequence[str]:
        """Those of the owners whom no other transaction holds. This one then holds them, as if it had named them."""

    def change_stamp(self) -> object:
        """Equal to an earlier one only if nothing has been written since."""

    def lease_clock(self, now: datetime) -> datetime:
        """The time by which leases are taken and judged: one clock for all machines that share the store."""

    def yield_to_writers(self) -> None:
        """Called between the batches of a burst, so that a hook never waits behind it."""

    def announce_change(self) -> None:
        """Once this transaction commits, wake whoever is in `wait_for_change`."""

    def wait_for_change(self, seconds: float) -> None:
        """Return within `seconds`, and soon after anything is added that may be due."""

    def erase_traces(self) -> None:
        """After a deletion, and outside any transaction: clear what the store's own files still hold of it."""

    def damage(self) -> list[str]:
        """What the database's own integrity check finds."""

    def close(self) -> None: ...


def plain(parameters: Iterable[object]) -> list[object]:
    """Parameters as they are stored: instants as milliseconds, flags as 0 or 1."""
    return [
        milliseconds(value) if isinstance(value, datetime) else int(value) if isinstance(value, bool) else value
        for value in parameters
    ]


def plain_column(values: Sequence[object]) -> Sequence[object]:
    if values[0] is values[-1] and not isinstance(values[0], datetime) and values.count(values[0]) == len(values):
        return plain(values[:1]) * len(values)
    if _STORED_AS_THEY_ARE.issuperset(map(type, values)):
        return values
    # By identity, because the two readings of a repeated wall time are equal.
    distinct = dict(zip(map(id, values), values, strict=True))
    stored = dict(zip(distinct, plain(distinct.values()), strict=True))
    return list(map(stored.__getitem__, map(id, values)))


def milliseconds(value: datetime) -> int:
    return (value - _EPOCH) // _MILLISECOND


def instant(stored: int) -> datetime:
    return _EPOCH + _MILLISECOND * stored


def places(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))

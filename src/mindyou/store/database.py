"""The interface that SQLite and PostgreSQL both implement, and the limit on how long its calls may wait.

Queries are written once against `Database`, with `?` placeholders.
"""

from __future__ import annotations

import time
from _thread import _local  # `threading.local`, without the millisecond that `threading` takes to import.
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, Protocol

Row = tuple[Any, ...]
Columns = Mapping[str, Sequence[object]]
"""Many rows, as each column's stored values by its name."""

UNLIMITED = float("inf")
WRITE_CHECK = "write_check"
"""The name in the `state` table that `Database.check_writable` writes."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class Database(Protocol):
    """An open store. It is safe to share between threads, and raises every failure as a `MindyouError`.

    Locks are taken in one order: the owner, then rows. A transaction for one owner names them, and reads `for_update`
    what it will change. One across owners either works on those that `take_free` gives it, or claims rows with
    `skip_locked` and then waits for nothing.
    """

    shared: bool
    """Whether several machines may use it, in which case nothing about an owner can live in local files."""
    location: str
    """Where it is, without any password."""
    find: str
    """The SQL function that gives the place of its second argument in its first, or 0."""
    skip_locked: str
    """The clause that makes a SELECT lock its rows, and skip those that another transaction holds. It may be empty."""
    batch: int
    """How many reminders to fire in one transaction."""

    @property
    def for_update(self) -> str:
        """The clause that makes a SELECT lock the rows that the transaction will change. It may be empty."""

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        """Run a statement and return all its rows."""

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Run a statement and return the number of rows that it changed."""

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run a statement once for each row of parameters, all or nothing."""

    def relation(self, table: str, columns: Columns) -> tuple[str, Sequence[object]]:
        """Return a subquery whose rows are these values, typed as the table's columns, and its parameters."""

    def insert_columns(self, table: str, columns: Columns, ending: str = "") -> None:
        """Insert many rows. `ending` is an ON CONFLICT clause."""

    def update_columns(self, table: str, keys: Columns, columns: Columns) -> None:
        """Set `columns` in many rows, each found by its values in `keys`."""

    def transaction(self, owner: str | None = None) -> AbstractContextManager[None]:
        """Commit on leaving, or undo on an exception. It nests. Transactions that name one owner run in turn."""

    def take_free(self, owners: Sequence[str]) -> Sequence[str]:
        """Lock those of the owners whom no other transaction holds, and return them. It does not wait."""

    def lease_clock(self, now: datetime) -> datetime:
        """Return the time by which leases are judged: the server's on a shared store, and otherwise `now`."""

    def yield_to_writers(self) -> None:
        """Let waiting writers go before this thread's next transaction. Call it between the batches of a long job."""

    def announce_change(self) -> None:
        """Once this transaction commits, wake whoever is in `wait_for_change`."""

    def wait_for_change(self, seconds: float) -> None:
        """Return within `seconds`, and soon after anything is added that may be due."""

    def erase_traces(self) -> None:
        """Clear deleted text from the store's own files, where that is possible. Call it outside any transaction."""

    def check_format(self) -> None:
        """Raise `store_too_new` if a later mindyou has upgraded the store. Every transaction checks this too."""

    def check_writable(self) -> None:
        """Commit a small write and remove it again. Raises what a real write would, such as `StoreUnwritableError`."""

    def damage(self) -> list[str]:
        """Return the faults that the database's own integrity check finds."""

    def close(self) -> None: ...


class _ThreadLimit(_local):
    waited = 0.0
    """Seconds that this thread has waited for a store, in all."""
    most_waited = UNLIMITED
    """The value of `waited` at which the limit is reached."""
    lock_seconds = UNLIMITED


_limit = _ThreadLimit()


@contextmanager
def time_limit(seconds: float, lock_seconds: float | None = None) -> Iterator[None]:
    """Let this thread's store calls inside the block wait for `seconds` in all, including opening the store.

    `lock_seconds` also bounds each wait for a write lock or a row lock; 0 means not to wait. Limits nest, and the
    tighter one holds. A call that would wait longer raises `StoreBusyError` or `StoreUnreachableError`.

    Only waiting counts: for a lock, a connection or PostgreSQL's answer. So the caller's own slow work is never taken
    for an outage, and a SQLite call that need not wait still succeeds after the time is used up.
    """
    outer = _limit.most_waited, _limit.lock_seconds
    _limit.most_waited = min(_limit.most_waited, _limit.waited + seconds)
    if lock_seconds is not None:
        _limit.lock_seconds = min(_limit.lock_seconds, lock_seconds)
    try:
        yield
    finally:
        _limit.most_waited, _limit.lock_seconds = outer


def seconds_left(*, for_lock: bool = False) -> float:
    """How long a wait that starts now may last under `time_limit`. `UNLIMITED` if none is set."""
    left = max(0.0, _limit.most_waited - _limit.waited)
    return min(left, _limit.lock_seconds) if for_lock else left


class Wait:
    """One wait for the store. As a context manager, it counts its length against `time_limit`."""

    def __init__(self, *, for_lock: bool = False) -> None:
        self._allowed = seconds_left(for_lock=for_lock)
        self._started = time.monotonic()

    def left(self, longest: float = UNLIMITED) -> float:
        """Seconds until the thread's limit is reached, or until this wait has lasted `longest`."""
        return max(0.0, self._started + min(self._allowed, longest) - time.monotonic())

    def __enter__(self) -> Wait:
        return self

    def __exit__(self, *_: object) -> None:
        _limit.waited += time.monotonic() - self._started


def plain(parameters: Iterable[object]) -> list[object]:
    """Return parameters as they are stored: instants as milliseconds, flags as 0 or 1."""
    return [
        milliseconds(value) if isinstance(value, datetime) else int(value) if isinstance(value, bool) else value
        for value in parameters
    ]


def milliseconds(value: datetime) -> int:
    return (value - _EPOCH) // _MILLISECOND


def instant(stored: int) -> datetime:
    return _EPOCH + _MILLISECOND * stored


def places(values: Sequence[object]) -> str:
    """Return one `?` placeholder for each value, with commas between them."""
    return ", ".join("?" * len(values))

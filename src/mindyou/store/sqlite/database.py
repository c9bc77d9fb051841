"""`Database` on a SQLite file: one connection that a process's threads take in turn.

Every call first checks that the path still names the files that are open. If a backup has taken their place, the
store is opened again, so nothing is read from a deleted file or confirmed as written to one.
"""

import os
import sqlite3
import time
from _thread import RLock, get_ident  # What `threading` hands out, without the millisecond that it takes to load.
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from datetime import datetime
from typing import NamedTuple, Self, TypeVar

from mindyou.model.errors import StoreBusyError, StoreMissingError, StoreUnavailableError, StoreUnreachableError
from mindyou.store import migrations, state
from mindyou.store.database import UNLIMITED, WRITE_CHECK, Columns, Row, Wait, places, plain, time_limit

Result = TypeVar("Result")

# The first with RETURNING, which is the newest feature that the queries use.
_OLDEST_SQLITE = (3, 35, 0)
_LOCK_TIMEOUT_SECONDS = 20
# SQLite's own busy handler backs off to 100 ms and would sleep through the gaps between a burst's batches.
_RETRY_SECONDS = 0.0005
_GAP_SECONDS = 0.002
_ERASE_TIMEOUT_SECONDS = 1
_POLL_SECONDS = 0.2
# A file that changed more recently may still be being copied into place, with its log to follow.
_SETTLE_SECONDS = 0.5
_READS = ("SELECT", "WITH", "PRAGMA")


class _Busy(Exception):
    """Another thread or process has a lock that the attempt needed."""


class _Inodes(NamedTuple):
    """Which files the store's path and its write-ahead log's path name. None stands for no file."""

    store: int | None
    log: int | None


class SQLite:
    """The local store. It is also the context manager that `transaction` returns."""

    shared = False
    find = "INSTR"
    for_update = skip_locked = ""
    # Small enough that a hook's write waits only milliseconds for one.
    batch = 150

    def __init__(self, path: str) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            needed = ".".join(map(str, _OLDEST_SQLITE))
            raise StoreUnavailableError("store.old_sqlite", found=sqlite3.sqlite_version, needed=needed)
        self.location = path
        self._lock = RLock()
        self._depth = 0
        self._writer: int | None = None
        """The thread whose transaction is open."""
        self._yielding = (0, 0.0)
        self._inodes: _Inodes | None = None
        """The files that are open. None if the connection is closed."""
        self._is_opening = False
        self._is_closed = False
        try:
            if not os.path.exists(path):
                from mindyou.store.sqlite.file import create

                create(path)
        except (OSError, sqlite3.Error) as error:
            raise self._refusal(error) from error
        self._open()

    def version(self) -> int:
        return int(self.rows("PRAGMA user_version")[0][0])

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return self._execute(sql, parameters)[0]

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self._execute(sql, parameters)[1]

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._execute_many(sql, map(plain, rows))

    def relation(self, table: str, columns: Columns) -> tuple[str, Sequence[object]]:
        rows = list(zip(*columns.values(), strict=True))
        names = ", ".join(f"column{number} AS {name}" for number, name in enumerate(columns, 1))
        values = ", ".join([f"({places(rows[0])})"] * len(rows))
        return f"(SELECT {names} FROM (VALUES {values}))", [value for row in rows for value in row]

    def insert_columns(self, table: str, columns: Columns, ending: str = "") -> None:
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places(list(columns))}) {ending}"
        self._execute_many(sql, zip(*columns.values(), strict=True))

    def update_columns(self, table: str, keys: Columns, columns: Columns) -> None:
        sql = f"UPDATE {table} SET {' = ?, '.join(columns)} = ? WHERE {' = ? AND '.join(keys)} = ?"
        self._execute_many(sql, zip(*columns.values(), *keys.values(), strict=True))

    def transaction(self, owner: str | None = None) -> Self:
        return self

    def __enter__(self) -> None:
        thread, until = self._yielding
        if thread == get_ident():
            self._yielding = (0, 0.0)
            time.sleep(max(0.0, until - time.monotonic()))
        self._when_free(self._begin, writes=True)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None and self._depth == 1:
                self.run("COMMIT")
                self._require_same_files()
            elif kind is None:
                self.run("RELEASE nested")
            elif self._depth > 1 and self._connection.in_transaction:
                self.run("ROLLBACK TO nested")
                self.run("RELEASE nested")
        finally:
            try:
                if self._depth == 1 and self._connection.in_transaction:
                    self.run("ROLLBACK")
            finally:
                self._depth -= 1
                if not self._depth:
                    self._writer = None
                self._lock.release()

    def take_free(self, owners: Sequence[str]) -> Sequence[str]:
        return owners

    def lease_clock(self, now: datetime) -> datetime:
        return now

    def yield_to_writers(self) -> None:
        """Delay this thread's next transaction by a short gap. It may read in the meantime."""
        self._yielding = (get_ident(), time.monotonic() + _GAP_SECONDS)

    def announce_change(self) -> None:
        """Do nothing: a file has no way to tell other processes, so they poll."""

    def wait_for_change(self, seconds: float) -> None:
        time.sleep(min(seconds, _POLL_SECONDS))

    def erase_traces(self) -> None:
        """Empty the write-ahead log, which keeps old pages for as long as any process has the store open."""
        # The deletion is already stored, so a lock or a full disk here must not be reported as its failure.
        with suppress(StoreUnavailableError), time_limit(_ERASE_TIMEOUT_SECONDS):
            self._when_free(self._empty_log, writes=True)

    def check_format(self) -> None:
        self.version()  # Every call checks it.

    def check_writable(self) -> None:
        state.write(self, state.EVERYONE, WRITE_CHECK, os.urandom(8).hex())
        state.erase(self, state.EVERYONE, WRITE_CHECK)

    def damage(self) -> list[str]:
        return [finding for (finding,) in self.rows("PRAGMA quick_check(5)") if finding != "ok"]

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._disconnect()

    def _open(self) -> None:
        """Connect to the file that is at the path now, and upgrade its format if that is an older one."""
        try:
            found = os.stat(self.location)
            # A store is complete from the moment it has its name, and SQLite would take an empty file for a new one.
            if not found.st_size:
                raise sqlite3.DatabaseError("the file is empty")
            self._connection = sqlite3.connect(self.location, timeout=0, isolation_level=None, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise self._refusal(error) from error
        self._is_opening = True
        try:
            if self.version() != migrations.latest():
                from mindyou.store.sqlite.file import upgrade

                upgrade(self)
            self.run("PRAGMA synchronous = FULL")
            self.run("PRAGMA secure_delete = ON")
        except BaseException:
            self._connection.close()
            raise
        finally:
            self._is_opening = False
        self._inodes = _Inodes(found.st_ino, self._inodes_at_path().log)

    def _reopen_if_changed(self) -> None:
        """Open the store again if its files were replaced or its format has changed. A newer format is refused."""
        if self._is_closed:
            raise StoreUnavailableError("store.closed", path=self.location)
        is_in_place = self._inodes == self._inodes_at_path()
        if is_in_place and self._connection.execute("PRAGMA user_version").fetchall() == [(migrations.latest(),)]:
            return
        self._disconnect()
        try:
            changed_at = os.stat(self.location).st_ctime
        except OSError:
            raise StoreMissingError("store.missing", path=self.location) from None
        if abs(time.time() - changed_at) < _SETTLE_SECONDS:
            raise _Busy
        self._open()

    def _require_same_files(self) -> None:
        """After a commit: raise if it went to files that have been replaced meanwhile."""
        if not self._is_opening and self._inodes != self._inodes_at_path():
            raise StoreUnreachableError("store.replaced", path=self.location)

    def _inodes_at_path(self) -> _Inodes:
        return _Inodes(_inode(self.location), _inode(f"{self.location}-wal"))

    def _disconnect(self) -> None:
        opened, self._inodes = self._inodes, None
        if opened == self._inodes_at_path():
            self._connection.close()
        elif opened:
            from mindyou.store.sqlite.file import abandon

            abandon(self._connection, self.location, *opened)

    def _begin(self) -> None:
        """Start a transaction or a savepoint, and keep other threads off the connection until `__exit__`."""
        self._require_intact_transaction()
        self._connection.execute("SAVEPOINT nested" if self._depth else "BEGIN IMMEDIATE")
        self._lock.acquire()
        self._depth += 1
        self._writer = get_ident()

    def _execute(self, sql: str, parameters: Sequence[object]) -> tuple[list[Row], int]:
        writes = not sql.lstrip().startswith(_READS)

        def execute() -> tuple[list[Row], int]:
            self._require_intact_transaction()
            cursor = self._connection.execute(sql, plain(parameters))
            result = cursor.fetchall(), cursor.rowcount
            if writes and not self._depth:
                self._require_same_files()
            return result

        return self._when_free(execute, writes=writes)

    def _execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        # An open transaction is joined without a savepoint, which would copy every page that the rows touch.
        with nullcontext() if self._writer == get_ident() else self.transaction():
            try:
                self._require_intact_transaction()
                self._connection.executemany(sql, rows)
            except sqlite3.Error as error:
                raise self._refusal(error) from error

    def _require_intact_transaction(self) -> None:
        """Refuse to go on with a transaction that SQLite has undone, as it does on a full disk."""
        if self._depth and not self._connection.in_transaction:
            raise sqlite3.OperationalError("the transaction was undone")

    def _empty_log(self) -> None:
        if self._depth:
            return
        # With no busy timeout the checkpoint would run beside writers. Before SQLite 3.51.3 that can lose pages
        # (sqlite.org/wal.html#walresetbug).
        self._connection.execute("PRAGMA busy_timeout = 100")
        try:
            ((is_busy, _, _),) = self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        finally:
            self._connection.execute("PRAGMA busy_timeout = 0")
        if is_busy:
            raise _Busy

    def _when_free(self, action: Callable[[], Result], *, writes: bool) -> Result:
        """Run `action` alone on the connection, waiting while another thread or process has the lock that it needs.

        Between attempts the connection is free, so other threads can read while this one waits to write.
        """
        with suppress(_Busy):
            return self._attempt(action, 0)
        with Wait(for_lock=writes) as wait:
            while wait.left(_LOCK_TIMEOUT_SECONDS):
                with suppress(_Busy):
                    return self._attempt(action, wait.left())
                time.sleep(_RETRY_SECONDS)
        raise StoreBusyError("store.locked", path=self.location)

    def _attempt(self, action: Callable[[], Result], seconds: float) -> Result:
        """Run `action` once, after waiting up to `seconds` for other threads. Raises `_Busy` if a lock is taken."""
        if not self._lock.acquire(timeout=-1 if seconds == UNLIMITED else seconds):
            raise _Busy
        try:
            if not self._depth and not self._is_opening:
                self._reopen_if_changed()
            return action()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise _Busy from error
            raise self._refusal(error) from error
        finally:
            self._lock.release()

    def _refusal(self, error: Exception) -> Exception:
        from mindyou.store.sqlite.file import refusal

        return refusal(self.location, error)


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except OSError:
        return None

"""The default store: one private file."""

from __future__ import annotations

import os
import sqlite3
import time
from _thread import RLock, get_ident  # What `threading` hands out, without the millisecond that it takes to load.
from collections.abc import Iterable, Sequence
from datetime import datetime

from mindyou.store import migrations
from mindyou.store.database import Columns, Row, places, plain

_PATIENCE_SECONDS = 20
# SQLite's own busy handler backs off to 100 ms and would sleep through the gaps between a burst's batches.
_RETRY_SECONDS = 0.001
_GAP_SECONDS = 0.003
_ERASE_PATIENCE_SECONDS = 1
_POLL_SECONDS = 0.2
_LOG_PAGES = 8000
_CONSTANTS: dict[object, str] = {None: "NULL", 0: "0"}


class SQLite:
    shared = False
    for_update = skip_locked = ""
    # Small enough that a hook's write waits only milliseconds for one.
    batch = 200

    def __init__(self, path: str) -> None:
        self.location = path
        self._lock = RLock()
        self._depth = 0
        self._yielding = (0, 0.0)
        self._connection = self._open()
        try:
            if self.version() != migrations.latest():
                from mindyou.store.sqlite.file import upgrade

                upgrade(self)
            self.run("PRAGMA synchronous = FULL")
            self.run("PRAGMA secure_delete = ON")
            # A burst touches pages all over the file: keep a batch of them in memory.
            self.run("PRAGMA temp_store = MEMORY")
            self.run("PRAGMA cache_size = -16000")
            self.run(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
        except BaseException:
            self.close()
            raise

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
        terms, bound = _terms(columns)
        sql = f"INSERT INTO {table} ({', '.join(terms)}) VALUES ({', '.join(terms.values())}) {ending}"
        self._execute_many(sql, zip(*bound, strict=True))

    def update_columns(self, table: str, keys: Columns, columns: Columns) -> None:
        terms, bound = _terms(columns)
        assignments = ", ".join(f"{name} = {term}" for name, term in terms.items())
        sql = f"UPDATE {table} SET {assignments} WHERE {' = ? AND '.join(keys)} = ?"
        self._execute_many(sql, zip(*bound, *keys.values(), strict=True))

    def transaction(self, owner: str | None = None) -> SQLite:
        return self

    def __enter__(self) -> None:
        thread, until = self._yielding
        if thread == get_ident():
            self._yielding = (0, 0.0)
            time.sleep(max(0.0, until - time.monotonic()))
        self._lock.acquire()
        try:
            self.run("SAVEPOINT nested" if self._depth else "BEGIN IMMEDIATE")
        except BaseException:
            self._lock.release()
            raise
        self._depth += 1

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.run("RELEASE nested" if self._depth > 1 else "COMMIT")
            elif self._depth > 1 and self._connection.in_transaction:
                self.run("ROLLBACK TO nested")
                self.run("RELEASE nested")
        finally:
            self._depth -= 1
            try:
                if not self._depth and self._connection.in_transaction:
                    self.run("ROLLBACK")
            finally:
                self._lock.release()

    def take_free(self, owners: Sequence[str]) -> Sequence[str]:
        return owners

    def change_stamp(self) -> object:
        with self._lock:
            return (self.rows("PRAGMA data_version"), self._connection.total_changes)

    def lease_clock(self, now: datetime) -> datetime:
        return now

    def yield_to_writers(self) -> None:
        """The gap ends at this thread's next transaction, so what it reads and works out until then costs nothing."""
        self._yielding = (get_ident(), time.monotonic() + _GAP_SECONDS)

    def announce_change(self) -> None:
        """A file has no way to tell other processes, so they poll."""

    def wait_for_change(self, seconds: float) -> None:
        time.sleep(min(seconds, _POLL_SECONDS))

    def erase_traces(self) -> None:
        """The log keeps old pages while any other process has the store open. The last to close it empties it too."""
        deadline = time.monotonic() + _ERASE_PATIENCE_SECONDS
        with self._lock:
            # With no busy timeout the checkpoint would run beside writers. Before SQLite 3.51.3 that can lose pages
            # (sqlite.org/wal.html#walresetbug).
            self._connection.execute("PRAGMA busy_timeout = 100")
            try:
                while not self._depth and time.monotonic() < deadline:
                    if not self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
                        return
                    time.sleep(_RETRY_SECONDS)
            except sqlite3.OperationalError:
                # The deletion is stored, so a full disk here must not be reported as a change that was not made.
                return
            finally:
                self._connection.execute("PRAGMA busy_timeout = 0")

    def damage(self) -> list[str]:
        return [finding for (finding,) in self.rows("PRAGMA quick_check(5)") if finding != "ok"]

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _open(self) -> sqlite3.Connection:
        try:
            if not os.path.exists(self.location):
                from mindyou.store.sqlite.file import create

                create(self.location)
            # A store is complete from the moment it has its name, and SQLite would take an empty file for a new one.
            if not os.path.getsize(self.location):
                raise sqlite3.DatabaseError("the file is empty")
            return sqlite3.connect(self.location, timeout=0, isolation_level=None, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise self._refusal(error) from error

    def _execute(self, sql: str, parameters: Sequence[object]) -> tuple[list[Row], int]:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with self._lock:
            while True:
                try:
                    if self._depth and not self._connection.in_transaction:
                        # SQLite undoes a transaction by itself on a full disk. The rest must not be stored alone.
                        raise sqlite3.OperationalError("the transaction was undone")
                    cursor = self._connection.execute(sql, plain(parameters))
                    return cursor.fetchall(), cursor.rowcount
                except sqlite3.Error as error:
                    busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                    if not busy or time.monotonic() > deadline:
                        raise self._refusal(error) from error
                time.sleep(_RETRY_SECONDS)

    def _execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._lock:
            # A savepoint would copy every page that the rows touch.
            if not self._connection.in_transaction:
                with self.transaction():
                    return self._execute_many(sql, rows)
            try:
                self._connection.executemany(sql, rows)
            except sqlite3.Error as error:
                raise self._refusal(error) from error

    def _refusal(self, error: Exception) -> Exception:
        from mindyou.store.sqlite.file import refusal

        return refusal(self.location, error)


def _terms(columns: Columns) -> tuple[dict[str, str], list[Sequence[object]]]:
    """How to write each column, and those to bind. Binding is slow, and many columns are None or 0 throughout."""
    terms = {name: _constant(values) or "?" for name, values in columns.items()}
    return terms, [columns[name] for name, term in terms.items() if term == "?"]


def _constant(values: Sequence[object]) -> str | None:
    term = _CONSTANTS.get(values[0])
    return term if term and values.count(values[0]) == len(values) else None

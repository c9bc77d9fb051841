"""The rare events in a SQLite file's life: creation, upgrade and failure."""

import contextlib
import errno
import os
import pathlib
import sqlite3
from typing import Protocol

from mindyou.model.errors import MindyouError, StoreBusyError, StoreUnavailableError, StoreUnwritableError
from mindyou.store import migrations
from mindyou.store.database import Database

_SERIAL = "INTEGER PRIMARY KEY AUTOINCREMENT"
# Beginnings of SQLite's error names, and names from `errno`. SQLite reports a quota or a size limit as a failed write.
_FULL = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "ENOSPC", "EDQUOT", "EFBIG")
_READ_ONLY = ("SQLITE_READONLY", "SQLITE_PERM", "EROFS", "EACCES", "EPERM")


class Versioned(Database, Protocol):
    def version(self) -> int: ...


def create(path: str) -> None:
    """Create an empty store, unless another process does so first.

    It is built under another name, so that processes which start together never see half of one.
    """
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    draft = f"{path}.new-{os.urandom(4).hex()}"
    _create_private(draft)
    try:
        with contextlib.closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            connection.execute("BEGIN")
            for statement in migrations.statements(0, _SERIAL):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {migrations.latest()}")
            connection.execute("COMMIT")
            connection.execute("PRAGMA journal_mode = WAL")
        try:
            os.link(draft, path)
        except OSError:
            # Either another process won, or this file system has no links.
            if not os.path.exists(path):
                os.rename(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def upgrade(db: Versioned) -> None:
    """Back up a store in an older format and bring it to the latest. Refuse a newer or a foreign one."""
    _checked(db.location, db.version())
    with db.transaction():
        version = _checked(db.location, db.version())
        if version < migrations.latest():
            snapshot(db.location, f"{db.location}.v{version}.backup")
            for statement in migrations.statements(version, _SERIAL):
                db.run(statement)
            db.run(f"PRAGMA user_version = {migrations.latest()}")


def snapshot(path: str, copy: str) -> None:
    """Write a private copy of the store as last committed. Others may go on writing to it."""
    at_fault = path
    try:
        with contextlib.closing(_connect_read_only(path)) as source:
            _checked(path, source.execute("PRAGMA user_version").fetchone()[0])
            at_fault = copy
            _create_private(copy)
            with contextlib.closing(sqlite3.connect(copy)) as target:
                source.backup(target)
    except (OSError, sqlite3.Error) as error:
        raise refusal(at_fault, error) from error


def abandon(connection: sqlite3.Connection, path: str, store_inode: int | None, log_inode: int | None) -> None:
    """Close a connection whose files are no longer all at `path`, keeping its log out of the store that is there now.

    SQLite pairs a store with its log by name alone, and would apply the old log to a restored file.
    """
    with contextlib.ExitStack() as stack, contextlib.suppress(OSError, sqlite3.Error):
        if _is_at(path, store_inode):
            # Only the log has gone. The last connection to close copies its log into the store, unless it is
            # read-only. So let a read-only one be the last.
            reader = stack.enter_context(contextlib.closing(_connect_read_only(path)))
            stack.callback(connection.close)
            reader.execute("PRAGMA user_version")
        else:
            stack.callback(connection.close)
            if _is_at(f"{path}-wal", log_inode):
                _remove_log(connection, path, log_inode)


def _remove_log(connection: sqlite3.Connection, path: str, log_inode: int | None) -> None:
    connection.execute("PRAGMA busy_timeout = 100")
    with contextlib.suppress(sqlite3.Error):
        # The old file may have been moved aside to be kept, so give it the log's changes first.
        connection.execute("PRAGMA wal_checkpoint(FULL)").fetchall()
        # Other processes that had it open do the same. The lock keeps them from removing the new store's log.
        connection.execute("BEGIN IMMEDIATE")
    if _is_at(f"{path}-wal", log_inode):
        os.unlink(f"{path}-wal")
        os.unlink(f"{path}-shm")


def _is_at(path: str, inode: int | None) -> bool:
    try:
        return os.stat(path).st_ino == inode
    except OSError:
        return False


def _connect_read_only(path: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{pathlib.Path(path).as_uri()}?mode=ro", uri=True)


def refusal(path: str, error: Exception) -> MindyouError:
    """Return our error for one that SQLite or the file system raised."""
    name = getattr(error, "sqlite_errorname", "") or errno.errorcode.get(getattr(error, "errno", 0), "")
    cause = getattr(error, "strerror", None) or str(error)
    if type(error) is sqlite3.DatabaseError or cause.startswith(("no such table", "no such column")):
        return MindyouError("store_damaged", "store.damaged", path=path, cause=cause)
    if name.startswith("SQLITE_BUSY"):
        return StoreBusyError("store.locked", path=path)
    if name.startswith(_FULL):
        return StoreUnwritableError("store.full", path=path, cause=cause)
    if name.startswith(_READ_ONLY):
        return StoreUnwritableError("store.read_only", path=path, cause=cause)
    return StoreUnavailableError("store.unavailable", path=path, cause=cause)


def _checked(path: str, version: int) -> int:
    """Return the format version, or raise if it is too new or not mindyou's."""
    migrations.require_known(version, path)
    if version < 1:
        raise MindyouError("store_damaged", "store.foreign", path=path)
    return version


def _create_private(path: str) -> None:
    os.close(os.open(path, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600))

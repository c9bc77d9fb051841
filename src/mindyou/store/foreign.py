"""Reading another program's SQLite file without disturbing it."""

import contextlib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator

from mindyou.model.errors import MindyouError
from mindyou.model.limits import IMPORT_BYTES

_HEADER = b"SQLite format 3\0"
_SUFFIXES = ("", "-wal", "-journal")
_ATTEMPTS = 5


class ForeignDatabase:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def columns(self, table: str) -> set[str]:
        """Return the table's column names, in lower case. A view has none, because reading it might never end."""
        sql = (
            "SELECT lower(info.name) FROM sqlite_master AS listed, pragma_table_info(listed.name) AS info"
            " WHERE listed.type = 'table' AND lower(listed.name) = ? AND listed.rootpage > 0"
        )
        return {name for (name,) in self._connection.execute(sql, (table,))}

    def rows(self, table: str) -> list[dict[str, object]]:
        """Return every row. Text that is not UTF-8 is given as bytes."""
        names = sorted(self.columns(table))
        cursor = self._connection.execute(f"SELECT {', '.join(map(_quoted, names))} FROM {_quoted(table)}")
        return [dict(zip(names, row, strict=True)) for row in cursor]


def is_database(path: str) -> bool:
    # Looking into a pipe would use up what is in it.
    if not os.path.isfile(path):
        return False
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return file.read(len(_HEADER)) == _HEADER
    return False


@contextlib.contextmanager
def opened(path: str) -> Iterator[ForeignDatabase]:
    """Open a temporary copy of the database, with its log.

    SQLite writes beside a WAL database even to read it, and ignores the log if told not to write.
    """
    try:
        with tempfile.TemporaryDirectory(prefix="mindyou-") as folder:
            copy = os.path.join(folder, "copy.db")
            _copy_while_still(path, copy)
            with contextlib.closing(sqlite3.connect(copy)) as connection:
                connection.execute("PRAGMA trusted_schema = OFF")
                connection.text_factory = _text_or_bytes
                yield ForeignDatabase(connection)
    except OSError as error:
        raise MindyouError("file_unavailable", "transfer.not_copied", path=path, cause=error.strerror) from error
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise MindyouError("invalid_file", "transfer.damaged_database", path=path, cause=error) from error


def _copy_while_still(path: str, copy: str) -> None:
    """Copy the database and its logs, trying again if they change meanwhile."""
    source = os.path.realpath(path)
    for _ in range(_ATTEMPTS):
        before = [_size_and_mtime(source + suffix) for suffix in _SUFFIXES]
        if sum(stamp[0] for stamp in before if stamp) > IMPORT_BYTES:
            raise MindyouError("limit_exceeded", "store.file_too_large", path=path, limit=f"{IMPORT_BYTES // 2**20} MB")
        for suffix in _SUFFIXES:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(copy + suffix)
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(source + suffix, copy + suffix)
        if before == [_size_and_mtime(source + suffix) for suffix in _SUFFIXES]:
            return
    raise MindyouError("file_unavailable", "transfer.busy_database", path=path)


def _size_and_mtime(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


def _text_or_bytes(data: bytes) -> str | bytes:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'

"""Copying SQLite's log back into its file, beside the writers.

A burst changes pages all over the file. Left to the commit that finds the log full, syncing them takes as long as
the batches themselves, and stalls every other process's commit meanwhile. So a thread does it, a batch at a time.
"""

import contextlib
import pathlib
import sqlite3
import threading


class Checkpointer:
    """What is committed is safe in the log. So a failure here loses nothing, and a writer will report its cause."""

    def __init__(self, path: str, most_pages: int) -> None:
        self._address = f"{pathlib.Path(path).as_uri()}?mode=rw"
        self._most_pages = most_pages
        self._pages = 0
        self._connections: list[sqlite3.Connection] = []
        self._lock = threading.Lock()
        self._wanted = threading.Event()
        self._closed = False
        threading.Thread(target=self._follow, name="mindyou-checkpoint", daemon=True).start()

    def catch_up(self) -> None:
        self._wanted.set()

    def keep_short(self) -> None:
        """The log starts over only once all of it is copied, so a writer that has made it long waits for that."""
        if self._pages > self._most_pages:
            self._copy()
            # A writer that waited for the batch has had its turn meanwhile.
            self._copy()
            self._pages = 0

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for connection in self._connections:
                connection.close()
        self._wanted.set()

    def _follow(self) -> None:
        while not self._closed:
            self._wanted.wait()
            self._wanted.clear()
            self._copy()

    def _copy(self) -> None:
        with self._lock, contextlib.suppress(sqlite3.Error):
            if self._closed:
                return
            while len(self._connections) < 2:
                self._connections.append(sqlite3.connect(self._address, uri=True, check_same_thread=False))
            reader, copier = self._connections
            copier.execute("PRAGMA synchronous = FULL")
            # Before SQLite 3.51.3, a checkpoint loses pages if a commit restarts the log just as it begins
            # (sqlite.org/wal.html#walresetbug). An open reader either prevents the restart or holds off the copying.
            reader.execute("BEGIN")
            try:
                reader.execute("PRAGMA user_version").fetchall()
                ((_, self._pages, _),) = copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            finally:
                reader.rollback()

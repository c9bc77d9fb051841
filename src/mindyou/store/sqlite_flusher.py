"""Getting a burst's commits onto the disk from another thread, while the next batch is worked out."""

import contextlib
import sqlite3
import threading

_INTERVAL_SECONDS = 0.05


class Flusher:
    """Its thread lives only while there is something to flush."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._is_wanted = False
        self._thread: threading.Thread | None = None

    def request(self) -> None:
        with self._lock:
            self._is_wanted = True
            if self._thread is None:
                self._thread = threading.Thread(target=self._flush, name="mindyou-flusher", daemon=True)
                self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if thread := self._thread:
            thread.join()

    def _flush(self) -> None:
        while self._goes_on():
            self._closing.wait(_INTERVAL_SECONDS)
            # A checkpoint syncs the log first. If it cannot run, the next ordinary commit does that, or says why not.
            with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(self._path, timeout=0)) as own:
                own.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def _goes_on(self) -> bool:
        with self._lock:
            was_wanted, self._is_wanted = self._is_wanted, False
            if not was_wanted:
                self._thread = None
            return was_wanted

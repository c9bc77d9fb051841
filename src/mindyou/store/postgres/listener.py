"""One connection per process that hears of changes for all its threads, and frees what stalled processes hold."""

import contextlib
import threading
import time

import psycopg

from mindyou.model.errors import MindyouError
from mindyou.store.postgres.connections import APPLICATION, STALL_SECONDS, Address, Connection

CHANNEL = "mindyou"
POLL_SECONDS = 1.0
"""The longest wait. Callers look again after it, since a notification is lost if its connection is."""
# A burst's notifications wake the waiters once in this time, however many there are.
_GATHER_SECONDS = 0.02

# The server's timeout covers a process that stops between statements, but not one that stops halfway through
# sending one, or through reading its answer.
_END_STALLED = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND starts_with(application_name, '{APPLICATION}')
    AND (wait_event = 'ClientWrite' OR (state = 'active' AND wait_event = 'ClientRead'))
    AND state_change < now() - make_interval(secs => $1)
    AND pid IN (SELECT pid FROM pg_locks WHERE locktype IN ('advisory', 'transactionid'))
"""


class _Seen(threading.local):
    changes = 0


class Watch:
    """Lets threads wait for a change to the store. It connects only at the first wait."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._changed = threading.Condition()
        self._changes = 0
        self._seen = _Seen()
        self._started = False
        self._closed = threading.Event()

    def wait(self, seconds: float) -> None:
        """Return once anything has changed since this thread's last wait, or after `seconds` or `POLL_SECONDS`."""
        with self._changed:
            if not self._started:
                self._started = True
                threading.Thread(target=self._keep_listening, name="mindyou-listen", daemon=True).start()
            self._changed.wait_for(lambda: self._changes != self._seen.changes, min(seconds, POLL_SECONDS))
            self._seen.changes = self._changes

    def close(self) -> None:
        self._closed.set()
        self._wake()

    def _keep_listening(self) -> None:
        while not self._closed.is_set():
            # The waiters poll meanwhile, and it is their queries that report an outage.
            with contextlib.suppress(MindyouError, psycopg.Error), self._address.connect() as connection:
                self._listen(connection)
            self._closed.wait(POLL_SECONDS)

    def _listen(self, connection: Connection) -> None:
        connection.execute(f"LISTEN {CHANNEL}")
        self._wake()
        swept = time.monotonic()
        while not self._closed.wait(_GATHER_SECONDS):
            if list(connection.notifies(timeout=POLL_SECONDS, stop_after=1)):
                self._wake()
            if time.monotonic() - swept > STALL_SECONDS / 4:
                connection.execute(_END_STALLED, [STALL_SECONDS])
                swept = time.monotonic()

    def _wake(self) -> None:
        with self._changed:
            self._changes += 1
            self._changed.notify_all()

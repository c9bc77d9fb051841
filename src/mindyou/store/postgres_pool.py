"""Connections kept for reuse.

psycopg's own pool connects on background threads and answers an unreachable server with a timeout. A hook needs
no threads, and the cause at once.
"""

import contextlib
from collections.abc import Iterator
from threading import Lock, Semaphore

import psycopg
from psycopg.pq import TransactionStatus

from mindyou.model.errors import MindyouError
from mindyou.store.postgres_address import Address, Connection

MOST_CONNECTIONS = 10
_PATIENCE_SECONDS = 30


class Pool:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._room = Semaphore(MOST_CONNECTIONS)
        self._lock = Lock()
        self._idle: list[Connection] = []
        self._closed = False

    @contextlib.contextmanager
    def borrowed(self) -> Iterator[Connection]:
        if not self._room.acquire(timeout=_PATIENCE_SECONDS):
            raise MindyouError("store_unavailable", "postgres.locked", location=self._address.location)
        try:
            connection = self._reused() or self._address.connect()
            try:
                yield connection
            finally:
                self._give_back(connection)
        finally:
            self._room.release()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()

    def _reused(self) -> Connection | None:
        with self._lock:
            if self._closed:
                raise MindyouError("store_unavailable", "postgres.closed", location=self._address.location)
            while self._idle:
                connection = self._idle.pop()
                if _is_alive(connection):
                    return connection
                connection.close()
        return None

    def _give_back(self, connection: Connection) -> None:
        with self._lock:
            if self._closed or connection.pgconn.transaction_status != TransactionStatus.IDLE:
                connection.close()
            else:
                self._idle.append(connection)


def _is_alive(connection: Connection) -> bool:
    """Costs no round trip. A server that has stopped left a farewell to read, and then the end of the stream."""
    try:
        connection.pgconn.consume_input()
        connection.pgconn.consume_input()
    except psycopg.OperationalError:
        return False
    return not connection.closed

"""Connecting to PostgreSQL: the address, the pool, and waits that respect `time_limit`.

No error raised here shows the password or quotes a row.
"""

import contextlib
import copy
import logging
import weakref
from collections.abc import Iterator
from typing import Any, TypeVar

import psycopg
from psycopg import errors
from psycopg.abc import Buffer, PQGen
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import TransactionStatus
from psycopg_pool import ConnectionPool, PoolClosed, PoolTimeout

from mindyou.model.errors import (
    MindyouError,
    StoreBusyError,
    StoreUnavailableError,
    StoreUnreachableError,
    StoreUnwritableError,
)
from mindyou.model.text import one_line
from mindyou.store.database import UNLIMITED, Row, Wait, seconds_left, time_limit

Result = TypeVar("Result")

APPLICATION = "mindyou"
MOST_CONNECTIONS = 10
STALL_SECONDS = 10
"""How long a process may fall silent inside a transaction before the database undoes it."""

_LOCK_TIMEOUT_SECONDS = 2 * STALL_SECONDS
_POOL_TIMEOUT_SECONDS = 30
# How soon a caller that waits for the pool learns that connecting has failed.
_POOL_POLL_SECONDS = 0.1
_POOL_CLOSE_SECONDS = 0.05
# The server gives up on a lock before we give up on the server, so a held lock is not reported as an outage.
_LOCK_SHARE_OF_LIMIT = 0.9

_DEFAULTS = {
    "connect_timeout": 3,
    "keepalives_idle": 20,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
    "fallback_application_name": APPLICATION,
}
# The queries are written to walk indexes in nested loops, as SQLite does. A burst outruns the table's statistics, and
# plans that were made for a nearly empty table would read all of it for every batch.
_SESSION = f"""
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '{STALL_SECONDS}s';
    SET lock_timeout = '{_LOCK_TIMEOUT_SECONDS}s';
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET enable_incremental_sort = off;
    SET enable_hashjoin = off;
    SET enable_mergejoin = off;
    SET jit = off
"""

# The pool logs each failure that callers also get as an error. With no handler, Python would print it on stderr.
logging.getLogger("psycopg.pool").addHandler(logging.NullHandler())


class Connection(psycopg.Connection[Row]):
    """A connection that waits for answers and locks no longer than the calling thread's `time_limit`."""

    _lock_timeout: float | None = _LOCK_TIMEOUT_SECONDS
    """The session's `lock_timeout` in seconds, or None if a rollback may have changed it."""

    def wait(self, gen: PQGen[Result], interval: float = 0.1, timeout: float | None = None) -> Result:
        """Wait for the server. psycopg does all its waiting on an open connection through this method."""
        if timeout is not None or seconds_left() == UNLIMITED:
            return super().wait(gen, interval, timeout)
        with Wait() as wait:
            try:
                return super().wait(gen, interval, wait.left())
            except psycopg.OperationalError:
                if self.pgconn.transaction_status == TransactionStatus.ACTIVE:
                    # The answer may still come, and would be taken for the next query's.
                    self.pgconn.finish()
                raise

    def limit_lock_waits(self) -> None:
        """Bring the session's `lock_timeout` in line with `time_limit`. It is sent only when it is off by over 5%."""
        wanted = min(_LOCK_TIMEOUT_SECONDS, seconds_left(for_lock=True), seconds_left() * _LOCK_SHARE_OF_LIMIT)
        if self._lock_timeout is None or abs(self._lock_timeout - wanted) > wanted / 20:
            # To PostgreSQL, 0 means no limit.
            self.execute(f"SET lock_timeout = {max(1, round(wanted * 1000))}", prepare=False)
            self._lock_timeout = wanted

    def undo(self, savepoint: str | None) -> None:
        """Roll back to the savepoint, or roll back the whole transaction. Never raises."""
        self._lock_timeout = None
        try:
            self.execute(f"ROLLBACK TO {savepoint}; RELEASE {savepoint}" if savepoint else "ROLLBACK", prepare=False)
        except psycopg.Error:
            # The server undoes everything for a connection that ends.
            self.close()


class _Number(Loader):
    """Loads sums and averages as `int` or `float`, as SQLite gives them, instead of `Decimal`."""

    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return float(text) if b"." in text else int(text)


class Address:
    """A database URL: connects to it, and turns the driver's errors into ours."""

    def __init__(self, url: str) -> None:
        try:
            parts = conninfo_to_dict(url)
        except (psycopg.Error, UnicodeError):
            parts = None
        place = {name: str((parts or {}).get(name, "")) for name in ("user", "host", "port", "dbname")}
        # A bare @ or / in the password spills the rest of it into these, and libpq's own complaints quote the URL.
        if parts is None or "@" in place["host"] + place["port"] + place["dbname"]:
            raise MindyouError("invalid_config", "store.postgres_bad_url", field="database_url")
        self._password = str(parts.get("password", ""))
        self._conninfo = make_conninfo("", **{**_DEFAULTS, **parts, "client_encoding": "UTF8"})  # type: ignore[arg-type]
        user, port = place["user"] and f"{place['user']}@", place["port"] and f":{place['port']}"
        self.location = f"postgresql://{user}{place['host']}{port}/{place['dbname']}"

    def connect(self) -> Connection:
        """Open a connection with our session settings, or raise `StoreUnreachableError`."""
        connection = None
        try:
            connection = Connection.connect(self._conninfo, autocommit=True, cursor_factory=psycopg.RawCursor)
            connection.adapters.register_loader("numeric", _Number)
            with time_limit(STALL_SECONDS):
                connection.execute(_SESSION)
        except (psycopg.Error, UnicodeError) as error:
            if connection:
                connection.close()
            cause = self._cause(error)
            raise StoreUnreachableError("store.postgres_unreachable", location=self.location, cause=cause) from None
        return connection

    def translate(self, error: psycopg.Error) -> MindyouError:
        """Our error for one that the driver raised on an open connection."""
        location, cause = self.location, self._cause(error)
        if isinstance(error, errors.LockNotAvailable):
            return StoreBusyError("store.postgres_locked", location=location)
        if isinstance(error, errors.DiskFull):
            return StoreUnwritableError("store.postgres_full", location=location, cause=cause)
        if isinstance(error, errors.ReadOnlySqlTransaction):
            return StoreUnwritableError("store.postgres_read_only", location=location, cause=cause)
        if isinstance(error, (errors.UndefinedTable, errors.UndefinedColumn, errors.DataCorrupted)):
            return MindyouError("store_damaged", "store.postgres_damaged", location=location, cause=cause)
        if isinstance(error, psycopg.DataError):
            return MindyouError("invalid_argument", "store.postgres_bad_value", cause=cause)
        # Class 08 is a connection failure, 57P a shutdown, and an error with no class never reached the server.
        if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(("08", "57P")):
            return StoreUnreachableError("store.postgres_lost", location=location, cause=cause)
        return StoreUnavailableError("store.postgres_refused", location=location, cause=cause)

    def _cause(self, error: Exception) -> str:
        """The error's first line, without the password. Later lines quote rows, which hold people's text."""
        cause = one_line(str(error).partition("\n")[0])
        return cause.replace(self._password, "***") if self._password else cause


class Pool:
    """A `psycopg_pool` that tells waiting callers why it cannot connect, instead of letting them time out.

    It connects on a thread of its own, which is what lets `time_limit` cut short a name lookup or a login.
    """

    def __init__(self, address: Address) -> None:
        self._location = address.location
        self._attempts = attempts = _Attempts()

        class Pooled(Connection):
            @classmethod
            def connect(cls, *_: Any, **__: Any) -> Any:
                attempts.under_way = True
                try:
                    return address.connect()
                except StoreUnreachableError as error:
                    attempts.last_failure = error
                    raise
                finally:
                    attempts.under_way = False

        # With no `reconnect_timeout` there is no back-off, so the first call after an outage connects at once.
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            connection_class=Pooled,
            min_size=0,
            max_size=MOST_CONNECTIONS,
            open=True,
            check=_require_alive,
            reconnect_timeout=0,
            num_workers=1,
        )
        # Also runs at exit, where a pool that was left open would wait seconds for its threads.
        self.close = weakref.finalize(self, self._pool.close, _POOL_CLOSE_SECONDS)

    @contextlib.contextmanager
    def borrowed(self) -> Iterator[Connection]:
        """Lend a connection for the block. One that comes back broken is replaced."""
        connection = self._take()
        try:
            yield connection
        finally:
            self._pool.putconn(connection)

    def _take(self) -> Connection:
        earlier_failure = self._attempts.last_failure
        with Wait() as wait:
            while left := wait.left(_POOL_TIMEOUT_SECONDS):
                try:
                    return self._pool.getconn(min(left, _POOL_POLL_SECONDS))
                except PoolClosed:
                    raise StoreUnavailableError("store.postgres_closed", location=self._location) from None
                except PoolTimeout:
                    failure = self._attempts.last_failure
                if failure and failure is not earlier_failure:
                    raise copy.copy(failure)
        if self._pool.get_stats()["pool_size"] == MOST_CONNECTIONS and not self._attempts.under_way:
            raise StoreBusyError("store.postgres_locked", location=self._location)
        raise StoreUnreachableError("store.postgres_silent", location=self._location)


class _Attempts:
    """What the pool's thread reports of its attempts to connect."""

    under_way = False
    last_failure: StoreUnreachableError | None = None


def _require_alive(connection: Connection) -> None:
    """Raise if the server has closed the connection. It only reads what has arrived, so it costs no round trip."""
    # The first read takes the server's last message, and the second finds the end of the stream.
    connection.pgconn.consume_input()
    connection.pgconn.consume_input()

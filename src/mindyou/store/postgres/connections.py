"""Where a PostgreSQL store is, how to reach it, and how to speak of its failures without its password."""

import contextlib
from collections.abc import Iterator
from threading import Lock, Semaphore

import psycopg
from psycopg import errors
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import TransactionStatus

from mindyou.model.errors import MindyouError, StoreBusyError, StoreUnavailableError, StoreUnreachableError
from mindyou.model.text import one_line
from mindyou.store.database import Row

Connection = psycopg.Connection[Row]

APPLICATION = "mindyou"
STALL_SECONDS = 10
"""How long a process may fall silent inside a transaction before the database undoes it."""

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
    SET lock_timeout = '{2 * STALL_SECONDS}s';
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET enable_incremental_sort = off;
    SET enable_hashjoin = off;
    SET enable_mergejoin = off;
    SET jit = off
"""


class _Number(Loader):
    """Sums and averages as SQLite gives them, and not as decimals."""

    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return float(text) if b"." in text else int(text)


class Address:
    def __init__(self, url: str) -> None:
        try:
            parts = conninfo_to_dict(url)
        except (psycopg.Error, UnicodeError):
            parts = None
        place = {name: str((parts or {}).get(name, "")) for name in ("user", "host", "port", "dbname")}
        # A bare @ or / in the password spills the rest of it into these, and libpq's own complaints quote the URL.
        if parts is None or "@" in place["host"] + place["port"] + place["dbname"]:
            raise MindyouError("invalid_config", "postgres.bad_url", field="database_url")
        self._password = str(parts.get("password", ""))
        self._conninfo = make_conninfo("", **{**_DEFAULTS, **parts, "client_encoding": "UTF8"})  # type: ignore[arg-type]
        user, port = place["user"] and f"{place['user']}@", place["port"] and f":{place['port']}"
        self.location = f"postgresql://{user}{place['host']}{port}/{place['dbname']}"

    def connect(self) -> Connection:
        connection = None
        try:
            connection = psycopg.connect(self._conninfo, autocommit=True, cursor_factory=psycopg.RawCursor)
            connection.adapters.register_loader("numeric", _Number)
            connection.execute(_SESSION)
        except (psycopg.Error, UnicodeError) as error:
            if connection:
                connection.close()
            raise StoreUnreachableError(
                "postgres.unreachable", location=self.location, cause=self._cause(error)
            ) from None
        return connection

    def refusal(self, error: psycopg.Error) -> MindyouError:
        if isinstance(error, errors.LockNotAvailable):
            return StoreBusyError("postgres.locked", location=self.location)
        if isinstance(error, (errors.UndefinedTable, errors.UndefinedColumn, errors.DataCorrupted)):
            return MindyouError("store_damaged", "postgres.damaged", location=self.location, cause=self._cause(error))
        if isinstance(error, psycopg.DataError):
            return MindyouError("invalid_argument", "postgres.bad_value", cause=self._cause(error))
        if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(("08", "57P")):
            return StoreUnreachableError("postgres.lost", location=self.location, cause=self._cause(error))
        return StoreUnavailableError("postgres.refused", location=self.location, cause=self._cause(error))

    def _cause(self, error: Exception) -> str:
        """The first line only: the details quote rows, which hold people's text."""
        cause = one_line(str(error).partition("\n")[0])
        return cause.replace(self._password, "***") if self._password else cause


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
            raise StoreBusyError("postgres.locked", location=self._address.location)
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
                raise StoreUnavailableError("postgres.closed", location=self._address.location)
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

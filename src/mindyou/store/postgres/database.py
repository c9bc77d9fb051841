"""The shared store. PostgreSQL does the coordinating: any number of processes may use it at once."""

import contextlib
import functools
import hashlib
import itertools
import json
import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime

import psycopg
from psycopg.pq import TransactionStatus

from mindyou.model.errors import StoreUnavailableError
from mindyou.store import migrations, state
from mindyou.store.database import WRITE_CHECK, Columns, Row, instant, plain
from mindyou.store.postgres import schema
from mindyou.store.postgres.connections import Address, Connection, Pool
from mindyou.store.postgres.listener import CHANNEL, Watch

_READ_FORMAT = "SELECT version FROM mindyou_schema"


class _Transaction(threading.local):
    connection: Connection | None = None
    depth = 0
    announces = False
    is_upgrading = False


class PostgreSQL:
    shared = True
    skip_locked = "FOR UPDATE SKIP LOCKED"
    # An owner's own transaction waits for the batch that holds them.
    batch = 150

    def __init__(self, url: str, later: bool = False) -> None:
        self._address = Address(url)
        self.location = self._address.location
        self._pool = Pool(self._address)
        self._watch = Watch(self._address)
        self._open = _Transaction()
        self._kinds: dict[str, dict[str, str]] = {}
        self._is_upgraded = False
        try:
            if not later:
                self._upgrade()
        except BaseException:
            self.close()
            raise

    @property
    def for_update(self) -> str:
        """Outside a transaction the lock would protect nothing, and make a mere look wait and write."""
        return "FOR UPDATE" if self._open.connection else ""

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        with self._connection() as connection:
            cursor = connection.execute(numbered(sql), plain(parameters))
            return cursor.fetchall() if cursor.rownumber is not None else []

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        with self._connection() as connection:
            return connection.execute(numbered(sql), plain(parameters)).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction(), self._connection() as connection:
            connection.cursor().executemany(numbered(sql), map(plain, rows))

    def relation(self, table: str, columns: Columns) -> tuple[str, Sequence[object]]:
        if table not in self._kinds:
            sql = "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = ?::regclass"
            self._kinds[table] = dict(self.rows(sql, (table,)))
        return unnested(columns, self._kinds[table])

    def insert_columns(self, table: str, columns: Columns, ending: str = "") -> None:
        given, arrays = self.relation(table, columns)
        self.run(f"INSERT INTO {table} ({', '.join(columns)}) {given} {ending}", arrays)

    def update_columns(self, table: str, keys: Columns, columns: Columns) -> None:
        given, arrays = self.relation(table, {**keys, **columns})
        assignments = ", ".join(f"{name} = given.{name}" for name in columns)
        matches = " AND ".join(f"{table}.{name} = given.{name}" for name in keys)
        self.run(f"UPDATE {table} SET {assignments} FROM {given} AS given WHERE {matches}", arrays)

    @contextlib.contextmanager
    def transaction(self, owner: str | None = None) -> Iterator[None]:
        savepoint = f"nested_{self._open.depth}" if self._open.depth else None
        with self._connection() as connection:
            self._open.connection = connection
            self._open.depth += 1
            try:
                self._begin(connection, savepoint, owner)
                yield
                self._finish(connection, savepoint)
            except BaseException:
                connection.undo(savepoint)
                raise
            finally:
                self._open.depth -= 1
                if not savepoint:
                    self._open.connection, self._open.announces = None, False

    def take_free(self, owners: Sequence[str]) -> Sequence[str]:
        keys = [lock_key(owner) for owner in owners]
        sql = "SELECT key FROM unnest(?::bigint[]) AS key WHERE pg_try_advisory_xact_lock(key)"
        taken = {key for (key,) in self.rows(sql, [array(keys, "bigint")])}
        return [owner for owner, key in zip(owners, keys, strict=True) if key in taken]

    def change_stamp(self) -> object:
        """Something is always changing."""
        return object()

    def lease_clock(self, now: datetime) -> datetime:
        return instant(self.rows("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint")[0][0])

    def yield_to_writers(self) -> None:
        """Writers queue for their owner and are served as a batch ends, so they need no gap."""

    def announce_change(self) -> None:
        if self._open.connection:
            self._open.announces = True
        else:
            self.run(f"NOTIFY {CHANNEL}")

    def wait_for_change(self, seconds: float) -> None:
        self._watch.wait(seconds)

    def erase_traces(self) -> None:
        """The server's vacuum and its log's retention decide this."""

    def check_format(self) -> None:
        for (version,) in self.rows(_READ_FORMAT):
            migrations.require_known(version, self.location)

    def check_writable(self) -> None:
        state.write(self, state.EVERYONE, WRITE_CHECK, True)
        state.erase(self, state.EVERYONE, WRITE_CHECK)

    def damage(self) -> list[str]:
        sql = "SELECT indexrelid::regclass::text FROM pg_index WHERE NOT indisvalid AND pg_table_is_visible(indrelid)"
        return [f"invalid index {name}" for (name,) in self.rows(sql)]

    def close(self) -> None:
        self._watch.close()
        self._pool.close()

    @contextlib.contextmanager
    def _connection(self) -> Iterator[Connection]:
        """Lend this thread's transaction's connection, or else one from the pool. Driver errors become ours."""
        if not self._is_upgraded and not self._open.is_upgrading:
            self._upgrade()
        try:
            held = self._open.connection
            with contextlib.nullcontext(held) if held else self._pool.borrowed() as connection:
                connection.limit_lock_waits()
                yield connection
        except psycopg.Error as error:
            raise self._address.translate(error) from error

    def _upgrade(self) -> None:
        self._open.is_upgrading = True
        try:
            schema.upgrade(self)
            self._is_upgraded = True
        finally:
            self._open.is_upgrading = False

    def _begin(self, connection: Connection, savepoint: str | None, owner: str | None) -> None:
        """Start a transaction or a savepoint, lock the owner and check the store's format, in one round trip."""
        statements = [f"SAVEPOINT {savepoint}" if savepoint else "BEGIN"]
        if owner is not None:
            statements.append(f"SELECT pg_advisory_xact_lock({lock_key(owner)})")
        if savepoint or self._open.is_upgrading:
            connection.execute("; ".join(statements), prepare=False)
            return
        for (version,) in connection.execute("; ".join([*statements, _READ_FORMAT]), prepare=False).set_result(-1):
            migrations.require_known(version, self.location)

    def _finish(self, connection: Connection, savepoint: str | None) -> None:
        if connection.pgconn.transaction_status == TransactionStatus.INERROR:
            # The caller went on after a failure, and PostgreSQL would answer COMMIT by quietly rolling back.
            raise StoreUnavailableError("store.postgres_undone", location=self.location)
        commit = f"NOTIFY {CHANNEL}; COMMIT" if self._open.announces else "COMMIT"
        connection.execute(f"RELEASE {savepoint}" if savepoint else commit, prepare=False)


_LITERAL_OR_PLACE = re.compile(r"'[^']*'|\?")


@functools.lru_cache(maxsize=256)
def numbered(sql: str) -> str:
    """With `$1`, `$2` and so on for the `?` placeholders."""
    numbers = itertools.count(1)
    return _LITERAL_OR_PLACE.sub(lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], sql)


def unnested(columns: Columns, kinds: Mapping[str, str]) -> tuple[str, list[object]]:
    """A subquery with these rows, and its parameters. A column that has one value throughout is sent as that value."""
    terms: list[str] = []
    parameters: list[object] = []
    for name, values in columns.items():
        # The first is always sent whole, which fixes the number of rows.
        is_constant = bool(terms) and values[0] == values[-1] and values.count(values[0]) == len(values)
        terms.append(f"?::{kinds[name]} AS {name}" if is_constant else f"unnest(?::{kinds[name]}[]) AS {name}")
        parameters.append(values[0] if is_constant else array(values, kinds[name]))
    return f"(SELECT {', '.join(terms)})", parameters


def array(values: Sequence[object], kind: str) -> str:
    """One parameter that holds a column. This is several times faster than the driver's general way with lists."""
    if kind != "text":
        return "{" + json.dumps(values, separators=(",", ":"))[1:-1] + "}"
    quoted = {value: _quoted(value) for value in set(values)}
    return "{" + ",".join(map(quoted.__getitem__, values)) + "}"


def _quoted(value: object) -> str:
    return "NULL" if value is None else '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'


def lock_key(owner: str) -> int:
    """Every version must agree on it, or their processes would not exclude one another."""
    return int.from_bytes(hashlib.blake2b(owner.encode(), digest_size=8, person=b"mindyou").digest()) >> 1

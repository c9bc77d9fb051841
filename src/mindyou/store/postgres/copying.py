"""Copying the rows of a SQLite store into a PostgreSQL one."""

from collections.abc import Iterator

from mindyou.model.errors import MindyouError
from mindyou.store.database import Columns, Database
from mindyou.store.state import EVERYONE

# Caches, what belongs to the old installation's server, and answers to events, which name deliveries by id.
_LEFT_BEHIND = ("rule_sets", "rule_indexes", "cached_rules", "sign_ins", "request_counts", "answers")
_PAGE = 2000


def copy_tables(source: Database, target: Database) -> dict[str, int]:
    """Copy in one transaction, and return each table's count of rows. A key that the target has refuses it all."""
    tables = source.rows(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid"
    )
    with target.transaction():
        counters = source.rows("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")
        # A column that is not copied gets its default: a new id, or a `woken_through` of 0.
        skipped = {table: "id" for table, last_id in counters if not _reserve_ids(target, table, last_id)}
        if "deliveries" in skipped:
            skipped["conversations"] = "woken_through"
        counts = {
            table: _copy(source, target, table, skipped.get(table)) for (table,) in tables if table not in _LEFT_BEHIND
        }
        target.announce_change()
    return counts


def _copy(source: Database, target: Database, table: str, skipped_column: str | None) -> int:
    names = [
        name for (name,) in source.rows("SELECT name FROM pragma_table_info(?)", (table,)) if name != skipped_column
    ]
    count = 0
    for size, columns in _pages(source, table, names):
        given, parameters = target.relation(table, columns)
        if target.run(f"INSERT INTO {table} ({', '.join(names)}) {given} ON CONFLICT DO NOTHING", parameters) < size:
            raise MindyouError("already_exists", "store.postgres_copy_clash", location=target.location, table=table)
        count += size
    return count


def _reserve_ids(target: Database, table: str, last_id: int) -> bool:
    """Reserve the ids up to `last_id` in the target. Return False if it has already given out any."""
    ((sequence,),) = target.rows("SELECT pg_get_serial_sequence(?, 'id')", (table,))
    return bool(target.rows(f"SELECT setval(?, ?) FROM {sequence} WHERE NOT is_called", (sequence, last_id)))


def _pages(source: Database, table: str, names: list[str]) -> Iterator[tuple[int, Columns]]:
    """Yield the table's rows in pages, each with its size. The installation's own state is left out."""
    owned = f"AND owner <> '{EVERYONE}'" if "owner" in names else ""
    sql = f"SELECT rowid, {', '.join(names)} FROM {table} WHERE rowid > ? {owned} ORDER BY rowid LIMIT {_PAGE}"
    after = 0
    while rows := source.rows(sql, (after,)):
        positions, *columns = zip(*rows, strict=True)
        yield len(rows), dict(zip(names, columns, strict=True))
        after = positions[-1]

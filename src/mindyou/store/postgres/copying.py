"""Copying the rows of a SQLite store into a PostgreSQL one."""

from collections.abc import Iterator

from mindyou.model.errors import MindyouError
from mindyou.store.database import Columns, Database
from mindyou.store.state import EVERYONE

# Caches, and what belongs to the old installation's server.
_LEFT_BEHIND = ("rule_sets", "rule_indexes", "cached_rules", "sign_ins", "request_counts")
_PAGE = 2000


def copy_tables(source: Database, target: Database) -> dict[str, int]:
    """Returns how many rows each table had. A key that the target already has refuses the whole copy."""
    tables = source.rows(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid"
    )
    with target.transaction():
        counts = {table: _copy(source, target, table) for (table,) in tables if table not in _LEFT_BEHIND}
        target.announce_change()
    return counts


def _copy(source: Database, target: Database, table: str) -> int:
    names = [name for (name,) in source.rows("SELECT name FROM pragma_table_info(?)", (table,))]
    for (last_id,) in source.rows("SELECT seq FROM sqlite_sequence WHERE name = ? AND seq > 0", (table,)):
        if not _reserve_ids(target, table, last_id):
            names.remove("id")
    count = 0
    for size, columns in _pages(source, table, names):
        given, parameters = target.relation(table, columns)
        if target.run(f"INSERT INTO {table} ({', '.join(names)}) {given} ON CONFLICT DO NOTHING", parameters) < size:
            raise MindyouError("already_exists", "store.postgres_copy_clash", location=target.location, table=table)
        count += size
    return count


def _reserve_ids(target: Database, table: str, last_id: int) -> bool:
    """Whether the rows can keep their numbers. If the target has given out any, it numbers these anew, in order."""
    ((sequence,),) = target.rows("SELECT pg_get_serial_sequence(?, 'id')", (table,))
    return bool(target.rows(f"SELECT setval(?, ?) FROM {sequence} WHERE NOT is_called", (sequence, last_id)))


def _pages(source: Database, table: str, names: list[str]) -> Iterator[tuple[int, Columns]]:
    """Without the installation's own state, such as its switch, which the target has for itself."""
    owned = f"AND owner <> '{EVERYONE}'" if "owner" in names else ""
    sql = f"SELECT rowid, {', '.join(names)} FROM {table} WHERE rowid > ? {owned} ORDER BY rowid LIMIT {_PAGE}"
    after = 0
    while rows := source.rows(sql, (after,)):
        positions, *columns = zip(*rows, strict=True)
        yield len(rows), dict(zip(names, columns, strict=True))
        after = positions[-1]

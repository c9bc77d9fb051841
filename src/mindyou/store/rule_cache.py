"""The cache of parsed rules and their indexes.

A set of rules is keyed by the fingerprint of its files, in the column `stamp`. Large sets are written and deleted in
batches, so that other writers do not wait long.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime

from mindyou.model.rule import Rule
from mindyou.store.database import Database, places

_BATCH = 400
_OF_SET = "WHERE owner = ? AND stamp = ?"


def named(db: Database, owner: str, fingerprint: str, names: Sequence[str]) -> list[Rule]:
    """Return those of the named rules that the set has, in the order given."""
    bodies: dict[str, str] = {}
    for start in range(0, len(names), _BATCH):
        batch = names[start : start + _BATCH]
        sql = f"SELECT name, body FROM cached_rules {_OF_SET} AND name IN ({places(batch)})"
        bodies.update(db.rows(sql, (owner, fingerprint, *batch)))
    return [Rule.from_json(bodies[name]) for name in names if name in bodies]


def everything(db: Database, owner: str, fingerprint: str) -> list[Rule]:
    return [
        Rule.from_json(body) for (body,) in db.rows(f"SELECT body FROM cached_rules {_OF_SET}", (owner, fingerprint))
    ]


def put(
    db: Database,
    owner: str,
    fingerprint: str,
    sources: str,
    now: datetime,
    rules: Sequence[Rule],
    indexes: Mapping[str, str],
) -> None:
    """Cache a set, its indexes last. Processes that do so at the same time write the same rows."""
    rows = sorted((owner, fingerprint, rule.name, rule.to_json()) for rule in rules)
    steps = [("cached_rules", "name", rows[start : start + _BATCH]) for start in range(0, len(rows), _BATCH)]
    steps.append(("rule_indexes", "kind", [(owner, fingerprint, kind, body) for kind, body in indexes.items()]))
    for table, key, batch in steps:
        with db.transaction(owner):
            # Register the set with every batch, so that `drop_others` finds the rows of an interrupted build.
            db.run(
                "INSERT INTO rule_sets VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", (owner, fingerprint, sources, now)
            )
            db.run_many(
                f"INSERT INTO {table} VALUES (?, ?, ?, ?)"
                f" ON CONFLICT (owner, stamp, {key}) DO UPDATE SET body = excluded.body",
                batch,
            )
        if len(batch) == _BATCH:
            db.yield_to_writers()


def drop_others(db: Database, owner: str, fingerprint: str, sources: str, built_before: datetime) -> None:
    """Delete the owner's other sets that have the same `sources`, and any built before `built_before`."""
    sql = "SELECT stamp FROM rule_sets WHERE owner = ? AND stamp <> ? AND (sources = ? OR built_at < ?)"
    for (other,) in db.rows(sql, (owner, fingerprint, sources, built_before)):
        while _drop_batch(db, owner, other):
            db.yield_to_writers()


def _drop_batch(db: Database, owner: str, fingerprint: str) -> bool:
    """Delete a set's indexes and one batch of its rules. Return whether more may be left."""
    with db.transaction(owner):
        db.run(f"DELETE FROM rule_indexes {_OF_SET}", (owner, fingerprint))
        some = f"SELECT name FROM cached_rules {_OF_SET} LIMIT {_BATCH}"
        if db.run(f"DELETE FROM cached_rules {_OF_SET} AND name IN ({some})", (owner, fingerprint) * 2) == _BATCH:
            return True
        db.run(f"DELETE FROM rule_sets {_OF_SET}", (owner, fingerprint))
    return False

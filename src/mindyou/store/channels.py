"""Queries on channels."""

from collections.abc import Sequence

from mindyou.store.database import Database, places


def names(db: Database, owner: str) -> list[str]:
    return [name for (name,) in db.rows("SELECT name FROM channels WHERE owner = ? ORDER BY name", (owner,))]


def defaults(db: Database, owners: Sequence[str]) -> dict[str, str]:
    """The name of the default channel, for each of these owners who has one."""
    sql = f"SELECT owner, name FROM channels WHERE is_default = 1 AND owner IN ({places(owners)})"
    return dict(db.rows(sql, owners)) if owners else {}

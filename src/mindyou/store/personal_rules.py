"""The texts of personal rules, for owners who have no rule folder. Names ignore letter case."""

from mindyou.store import state
from mindyou.store.database import Database
from mindyou.store.rule_agenda import REVISION


def texts(db: Database, owner: str) -> dict[str, str]:
    """Return the owner's rule texts by name."""
    return dict(sorted(db.rows("SELECT name, text FROM personal_rules WHERE owner = ?", (owner,))))


def text(db: Database, owner: str, name: str) -> str | None:
    rows = db.rows("SELECT text FROM personal_rules WHERE owner = ? AND folded = ?", (owner, name.casefold()))
    return rows[0][0] if rows else None


def count(db: Database, owner: str) -> int:
    return int(db.rows("SELECT COUNT(*) FROM personal_rules WHERE owner = ?", (owner,))[0][0])


def put(db: Database, owner: str, name: str, text: str) -> None:
    with db.transaction(owner):
        db.run(
            "INSERT INTO personal_rules (owner, folded, name, text) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (owner, folded) DO UPDATE SET name = excluded.name, text = excluded.text",
            (owner, name.casefold(), name, text),
        )
        _note_change(db, owner)


def delete(db: Database, owner: str, name: str) -> None:
    with db.transaction(owner):
        db.run("DELETE FROM personal_rules WHERE owner = ? AND folded = ?", (owner, name.casefold()))
        _note_change(db, owner)


def _note_change(db: Database, owner: str) -> None:
    """Raise the owner's revision, so that the cached rules are no longer used."""
    state.write(db, owner, REVISION, (state.read(db, owner, REVISION) or 0) + 1)

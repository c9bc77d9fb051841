"""Queries on rule drafts."""

from mindyou.model.rule import Rule
from mindyou.model.rule_draft import Draft
from mindyou.store import state
from mindyou.store.database import Database
from mindyou.store.table import Table
from mindyou.store.tool_failures import decode_event, encode_event

_TABLE = Table("rule_drafts", Draft, {"rule": (Rule.to_json, Rule.from_json), "example": (encode_event, decode_event)})
_LAST_ID = "last_draft_id"
_MOST = 100


def of(db: Database, owner: str) -> list[Draft]:
    """Newest first, cancelled ones included."""
    return _TABLE.select(db, "WHERE owner = ? ORDER BY id DESC", (owner,))


def add(db: Database, draft: Draft) -> Draft:
    """Gives it an id that is never reused, and drops the oldest."""
    with db.transaction(draft.owner):
        draft = draft._replace(id=(state.read(db, draft.owner, _LAST_ID) or 0) + 1)
        state.write(db, draft.owner, _LAST_ID, draft.id)
        db.run(_TABLE.insert_sql(_TABLE.fields), _TABLE.encode(draft, _TABLE.fields))
        db.run("DELETE FROM rule_drafts WHERE owner = ? AND id <= ?", (draft.owner, draft.id - _MOST))
    return draft


def save(db: Database, draft: Draft) -> None:
    _TABLE.update(db, [draft], ["rule", "example", "state"])


def delete(db: Database, draft: Draft) -> None:
    db.run("DELETE FROM rule_drafts WHERE owner = ? AND id = ?", (draft.owner, draft.id))

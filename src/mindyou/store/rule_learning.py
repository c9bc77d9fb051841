"""What learning stores: each conversation's latest failed tool calls, and the rule drafts made from their fixes."""

import json
from datetime import datetime

from mindyou.model.event import Event
from mindyou.model.rule import Draft, Rule
from mindyou.store import state
from mindyou.store.database import Database
from mindyou.store.table import Table

_MOST_FAILURES = 5
_OF_CONVERSATION = "WHERE owner = ? AND conversation = ?"
_LAST_ID = "last_draft_id"
_MOST_DRAFTS = 100


def failures_since(db: Database, owner: str, conversation_id: str, start: datetime) -> dict[int, Event]:
    """Return the calls that failed at or after `start`, by number, oldest first."""
    sql = f"SELECT number, event FROM tool_failures {_OF_CONVERSATION} AND failed_at >= ? ORDER BY number"
    return {number: _decode_event(event) for number, event in db.rows(sql, (owner, conversation_id, start))}


def add_failure(db: Database, owner: str, conversation_id: str, event: Event, now: datetime) -> None:
    """Record a failed call, and keep only the conversation's latest few. Call it inside a transaction."""
    key = (owner, conversation_id)
    ((number,),) = db.rows(f"SELECT COALESCE(MAX(number), 0) + 1 FROM tool_failures {_OF_CONVERSATION}", key)
    db.run("INSERT INTO tool_failures VALUES (?, ?, ?, ?, ?)", (*key, number, now, _encode_event(event)))
    db.run(f"DELETE FROM tool_failures {_OF_CONVERSATION} AND number <= ?", (*key, number - _MOST_FAILURES))


def delete_failure(db: Database, owner: str, conversation_id: str, number: int) -> None:
    db.run(f"DELETE FROM tool_failures {_OF_CONVERSATION} AND number = ?", (owner, conversation_id, number))


def clear_failures(db: Database, owner: str, conversation_id: str) -> None:
    db.run(f"DELETE FROM tool_failures {_OF_CONVERSATION}", (owner, conversation_id))


def _encode_event(event: Event) -> str:
    return json.dumps([event.kind, event.text, event.tool_names, event.arguments, event.folder])


def _decode_event(stored: str) -> Event:
    kind, text, tool_names, arguments, folder = json.loads(stored)
    return Event(kind, text, tuple(tool_names), arguments, folder)


_DRAFTS = Table(
    "rule_drafts", Draft, {"rule": (Rule.to_json, Rule.from_json), "example": (_encode_event, _decode_event)}
)


def drafts(db: Database, owner: str) -> list[Draft]:
    """Return the owner's drafts, newest first, cancelled ones included."""
    return _DRAFTS.select(db, "WHERE owner = ? ORDER BY id DESC", (owner,))


def add_draft(db: Database, draft: Draft) -> Draft:
    """Store a draft and return it with a new id, which is never reused. Only the latest hundred are kept."""
    with db.transaction(draft.owner):
        draft = draft._replace(id=(state.read(db, draft.owner, _LAST_ID) or 0) + 1)
        state.write(db, draft.owner, _LAST_ID, draft.id)
        db.run(_DRAFTS.insert_sql(_DRAFTS.fields), _DRAFTS.encode(draft, _DRAFTS.fields))
        db.run("DELETE FROM rule_drafts WHERE owner = ? AND id <= ?", (draft.owner, draft.id - _MOST_DRAFTS))
    return draft


def save_draft(db: Database, draft: Draft) -> None:
    _DRAFTS.update(db, [draft], ["rule", "example", "state"])


def delete_draft(db: Database, draft: Draft) -> None:
    db.run("DELETE FROM rule_drafts WHERE owner = ? AND id = ?", (draft.owner, draft.id))

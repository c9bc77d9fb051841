"""The latest failed tool calls of each conversation, kept until their fix is seen."""

import json
from datetime import datetime

from mindyou.model.event import Event
from mindyou.store.database import Database

_MOST = 5
_OF_CONVERSATION = "WHERE owner = ? AND conversation = ?"


def since(db: Database, owner: str, conversation_id: str, start: datetime) -> dict[int, Event]:
    """By number, oldest first."""
    sql = f"SELECT number, event FROM tool_failures {_OF_CONVERSATION} AND failed_at >= ? ORDER BY number"
    return {number: decode_event(event) for number, event in db.rows(sql, (owner, conversation_id, start))}


def add(db: Database, owner: str, conversation_id: str, event: Event, now: datetime) -> None:
    key = (owner, conversation_id)
    ((number,),) = db.rows(f"SELECT COALESCE(MAX(number), 0) + 1 FROM tool_failures {_OF_CONVERSATION}", key)
    db.run("INSERT INTO tool_failures VALUES (?, ?, ?, ?, ?)", (*key, number, now, encode_event(event)))
    db.run(f"DELETE FROM tool_failures {_OF_CONVERSATION} AND number <= ?", (*key, number - _MOST))


def delete(db: Database, owner: str, conversation_id: str, number: int) -> None:
    db.run(f"DELETE FROM tool_failures {_OF_CONVERSATION} AND number = ?", (owner, conversation_id, number))


def clear(db: Database, owner: str, conversation_id: str) -> None:
    db.run(f"DELETE FROM tool_failures {_OF_CONVERSATION}", (owner, conversation_id))


def encode_event(event: Event) -> str:
    return json.dumps([event.kind, event.text, event.tool_names, event.arguments, event.folder])


def decode_event(stored: str) -> Event:
    kind, text, tool_names, arguments, folder = json.loads(stored)
    return Event(kind, text, tuple(tool_names), arguments, folder)

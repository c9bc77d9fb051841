"""Queries on the answers that have been given to hosts."""

import json
from datetime import datetime

from mindyou.model.event import Answer, Effect, Handover, Injection
from mindyou.store.database import Database
from mindyou.store.table import Table


def _encoded(answer: Answer) -> str:
    return json.dumps([*answer, answer.injection.hold])


def _answer(text: str) -> Answer:
    fields, token, captured, hold = json.loads(text)
    injection = Injection(*fields)
    injection.hold = hold
    return Answer(injection, token, tuple(captured))


def _effects(text: str) -> tuple[Effect, ...]:
    return tuple(Effect(*each) for each in json.loads(text))


TABLE = Table("answers", Handover, {"answer": (_encoded, _answer), "effects": (json.dumps, _effects)})


def insert(db: Database, handover: Handover) -> None:
    db.run(TABLE.insert_sql(TABLE.fields), TABLE.encode(handover, TABLE.fields))


def get(db: Database, owner: str, token: str) -> Handover | None:
    return next(iter(TABLE.select(db, "WHERE owner = ? AND token = ?", (owner, token))), None)


def to_event(db: Database, owner: str, conversation: str, event_id: str) -> Answer | None:
    """Return the answer that the event with this id has had, if any."""
    found = TABLE.select(db, "WHERE owner = ? AND conversation = ? AND event_id = ?", (owner, conversation, event_id))
    return found[0].answer if found else None


def open_between(db: Database, owner: str, start: datetime, end: datetime) -> list[Handover]:
    return TABLE.select(db, "WHERE owner = ? AND state = 'open' AND created_at BETWEEN ? AND ?", (owner, start, end))


def lapse(db: Database, owner: str, conversation: str) -> None:
    """Stop waiting for this conversation's acknowledgements. One that comes late still counts."""
    sql = "UPDATE answers SET state = 'lapsed' WHERE owner = ? AND state = 'open' AND conversation = ?"
    db.run(sql, (owner, conversation))


def close(db: Database, handover: Handover) -> None:
    """Remove it or, if its event may be sent again, mark it acknowledged."""
    change = "UPDATE answers SET state = 'acknowledged'" if handover.event_id else "DELETE FROM answers"
    db.run(f"{change} WHERE owner = ? AND token = ?", (handover.owner, handover.token))

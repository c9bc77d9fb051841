"""Queries that read one page of many rows. Each follows an index from where the last page ended."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mindyou.model.conversation import Conversation
from mindyou.model.delivery import Delivery, State
from mindyou.model.reminder import Reminder
from mindyou.store import conversations, deliveries
from mindyou.store.database import Database, Row
from mindyou.store.reminders import OPEN, TABLE
from mindyou.store.table import UNREADABLE

Show = Literal["all", "enabled", "inactive"]
LARGEST = 2**63 - 1

# SQLite's parser takes only so many nested calls.
_MOST_FOLDED_LETTERS = 20
_OWN_WORDS = ("title", "text")
_SEARCHED = (*_OWN_WORDS, "COALESCE(conversation, '')")


class Query(NamedTuple):
    """Which reminders a listing shows."""

    search: str = ""
    """Each word is in the title, the text or the conversation's id, in either case. "#7" is also the id 7."""
    show: Show = "all"
    """`enabled` is active; `inactive` is paused or closed."""
    conversation: str | None = None


class Section(NamedTuple):
    """One part of a listing: an SQL condition, and the expressions that order its rows."""

    condition: str
    keys: tuple[str, ...]
    newest_first: bool = False


BY_ID = Section("1 = 1", ("id",))
# Each condition is spelled as in its index, or the planner would not use it.
_TRIGGERED = "status = 'active' AND schedule IS NULL AND outcome IS NOT NULL AND due_since IS NOT NULL"
_UNTIMED = "status = 'active' AND (schedule IS NULL OR COALESCE(due_since, next_at) IS NULL)"
COMING = Section("next_at IS NOT NULL", ("next_at", "id"))
ENABLED = (
    Section(_TRIGGERED, ("due_since", "id")),
    Section("status = 'active' AND schedule IS NOT NULL AND due_since IS NOT NULL", ("due_since", "id")),
    Section("next_at IS NOT NULL AND due_since IS NULL AND schedule IS NOT NULL", ("next_at", "id")),
    # An owner has few triggers, so these are found by the triggers' index and then sorted.
    Section("trigger_key > '' AND status = 'active' AND COALESCE(schedule, '') = ''", ("id + 0",), True),
    Section(f"{_UNTIMED} AND (schedule IS NOT NULL OR trigger_key IS NULL) AND NOT ({_TRIGGERED})", ("id",), True),
)
INACTIVE = (
    Section("status = 'paused'", ("id",), True),
    Section("status <> 'active' AND status <> 'paused'", ("COALESCE(closed_at, 0)", "id"), True),
)


def reminders_in(
    db: Database, owner: str, section: Section, query: Query, after: Sequence[int], limit: int
) -> list[tuple[Row, Reminder | None]]:
    """Return the section's matching reminders after the keys `after`, each with its own. A damaged one is None."""
    conditions, parameters = _matching(query)
    keys = ", ".join(section.keys)
    if after:
        sign = "<" if section.newest_first else ">"
        conditions += [f"{section.keys[0]} {sign}= ?", f"({keys}) {sign} ({', '.join('?' * len(after))})"]
        parameters += [after[0], *after]
    if query.conversation is not None and section is not BY_ID:
        # Sorting one conversation's few is quicker than finding them along the section's index.
        section = section._replace(keys=tuple(f"{key} + 0" for key in section.keys))
    sql = f"SELECT {keys}, {TABLE.columns} {_from(section, conditions)}"
    width = len(section.keys)
    return [(row[:width], _readable(row[width:])) for row in db.rows(sql, (owner, *parameters, limit))]


def count_in(db: Database, owner: str, section: Section, query: Query, limit: int) -> int:
    """Count the section's matching reminders, up to `limit`."""
    conditions, parameters = _matching(query)
    sql = f"SELECT COUNT(*) FROM (SELECT 1 {_from(section, conditions)}) AS counted"
    return int(db.rows(sql, (owner, *parameters, limit))[0][0])


def ids_holding(db: Database, owner: str, search: str) -> set[int]:
    """Return the ids of the reminders that a search finds by their ids, titles and texts alone."""
    conditions, parameters = _matching(Query(search), _OWN_WORDS)
    return {row[0] for row in db.rows(f"SELECT id {_from(BY_ID, conditions)}", (owner, *parameters, LARGEST))}


def states_in(db: Database, owner: str, section: Section, limit: int) -> list[Row]:
    """Return just enough of the section's first reminders to tell whether any has changed."""
    return db.rows(f"SELECT id, revision, status, next_at, due_since {_from(section, [])}", (owner, limit))


def delivery_states(db: Database, owner: str, reminder_id: int) -> list[Row]:
    """Return just enough of a reminder's deliveries to tell whether any has changed."""
    sql = "SELECT id, state, updated_at FROM deliveries WHERE owner = ? AND reminder_id = ? ORDER BY id"
    return db.rows(sql, (owner, reminder_id))


def deliveries_before(
    db: Database, owner: str, reminder_id: int | None, state: State | None, before: int, limit: int
) -> list[Delivery]:
    """Return the deliveries with ids below `before`, newest first. None matches any reminder or any state."""
    wanted = {name: value for name, value in (("reminder_id", reminder_id), ("state", state)) if value is not None}
    # `id + 0` stops the planner from walking every owner's deliveries by primary key.
    clauses = f"WHERE owner = ? {''.join(f'AND {name} = ? ' for name in wanted)}AND id + 0 < ? ORDER BY id + 0 DESC"
    return deliveries.TABLE.select(db, f"{clauses} LIMIT ?", (owner, *wanted.values(), before, limit))


def seen_conversations(db: Database, owner: str, after: tuple[int, str], limit: int) -> list[Conversation]:
    """Return the conversations that follow the (seen_at, id) key `after`, most recently seen first."""
    clauses = "WHERE owner = ? AND seen_at <= ? AND (seen_at, id) < (?, ?) ORDER BY seen_at DESC, id DESC LIMIT ?"
    return conversations.TABLE.select(db, clauses, (owner, after[0], *after, limit))


def unseen_conversations(db: Database, owner: str, after: str, limit: int) -> list[str]:
    """Return the ids, after `after`, of conversations that a reminder names but that have sent no event.

    The query jumps along the index from one id to the next, so its cost does not grow with the number of reminders.
    """
    following = "SELECT MIN(conversation) FROM reminders WHERE owner = ? AND conversation >"
    rows = db.rows(
        f"WITH RECURSIVE named (id) AS (SELECT ({following} ?)"
        f" UNION ALL SELECT ({following} named.id) FROM named WHERE named.id IS NOT NULL)"
        " SELECT id FROM named WHERE id IS NOT NULL"
        " AND NOT EXISTS (SELECT 1 FROM conversations WHERE owner = ? AND conversations.id = named.id) LIMIT ?",
        (owner, after, owner, owner, limit),
    )
    return [name for (name,) in rows]


def open_ids_in(db: Database, owner: str, conversation: str, limit: int) -> list[int]:
    """Return the ids of a conversation's newest open reminders: the soonest first, and those with no time last."""
    when = "CASE WHEN status = 'active' AND (schedule IS NOT NULL OR outcome IS NOT NULL)"
    sql = (
        f"SELECT id, {when} THEN COALESCE(due_since, next_at) END FROM reminders"
        f" WHERE owner = ? AND conversation = ? AND {OPEN} ORDER BY id DESC LIMIT ?"
    )
    rows = db.rows(sql, (owner, conversation, limit))
    return [row[0] for row in sorted(rows, key=lambda row: LARGEST if row[1] is None else row[1])]


def _from(section: Section, conditions: Sequence[str]) -> str:
    order = ", ".join(f"{key} DESC" if section.newest_first else key for key in section.keys)
    return (
        f"FROM reminders WHERE {' AND '.join(['owner = ?', section.condition, *conditions])} ORDER BY {order} LIMIT ?"
    )


def _matching(query: Query, columns: Sequence[str] = _SEARCHED) -> tuple[list[str], list[object]]:
    """Return the SQL conditions for the query, and their parameters."""
    conditions: list[str] = []
    parameters: list[object] = []
    if query.show != "all":
        conditions.append("status = 'active'" if query.show == "enabled" else "status <> 'active'")
    if query.conversation is not None:
        conditions.append("conversation = ?")
        parameters.append(query.conversation)
    for word in dict.fromkeys(query.search.split()):
        condition, values = _holding(word, columns)
        if re.fullmatch("#[0-9]{1,18}", word):
            condition, values = f"(id = ? OR {condition})", [int(word[1:]), *values]
        conditions.append(condition)
        parameters += values
    return conditions, parameters


def _holding(word: str, columns: Sequence[str]) -> tuple[str, list[object]]:
    """Return the SQL condition that one of the columns has this word in it, and its parameters."""
    searched = "LOWER(" + " || ' ' || ".join(columns) + ")"
    parameters: list[object] = []
    # LOWER may know only ASCII, so the other capitals that matter to this search are replaced one by one.
    capitals = {each: each.lower() for each in word + word.upper() if not each.isascii() and each.isupper()}
    for pair in list(capitals.items())[:_MOST_FOLDED_LETTERS]:
        searched = f"REPLACE({searched}, ?, ?)"
        parameters += pair
    pattern = "".join(f"!{each}" if each in "!%_" else each for each in word.lower())
    return f"{searched} LIKE ? ESCAPE '!'", [*parameters, f"%{pattern}%"]


def _readable(row: Row) -> Reminder | None:
    try:
        return TABLE.decode(row)
    except UNREADABLE:
        return None

"""What each rule has done: its mark in each conversation, and its tally over all of them."""

from datetime import datetime

from mindyou.model.rule import Mark, Tally
from mindyou.store.database import Database
from mindyou.store.table import Table

_MARKS = Table("rule_marks", Mark)
_TALLIES = Table("rule_tallies", Tally)
_OF_AGENT = "WHERE owner = ? AND conversation = ? AND agent = ?"


def of(db: Database, owner: str, conversation_id: str, agent: str) -> dict[str, Mark]:
    """Return the marks of one conversation or sub-agent, by the rule's name."""
    return {mark.name: mark for mark in _MARKS.select(db, _OF_AGENT, (owner, conversation_id, agent))}


def save(db: Database, mark: Mark) -> None:
    assignments = ", ".join(f"{field} = excluded.{field}" for field in _MARKS.fields[4:])
    key = "owner, conversation, agent, name"
    db.run(f"{_MARKS.insert_sql(_MARKS.fields)} ON CONFLICT ({key}) DO UPDATE SET {assignments}", mark)


def forget_firings(db: Database, owner: str, conversation_id: str, agent: str) -> None:
    """Let every rule fire again, as is needed once compaction has removed its advice from the context."""
    db.run(f"UPDATE rule_marks SET fired_at = NULL {_OF_AGENT}", (owner, conversation_id, agent))


def tallies(db: Database, owner: str) -> dict[str, Tally]:
    return {tally.name: tally for tally in _TALLIES.select(db, "WHERE owner = ?", (owner,))}


def count_firing(db: Database, owner: str, name: str, now: datetime) -> None:
    db.run(
        "INSERT INTO rule_tallies (owner, name, fired, last_fired_at) VALUES (?, ?, 1, ?) ON CONFLICT (owner, name)"
        " DO UPDATE SET fired = rule_tallies.fired + 1, last_fired_at = excluded.last_fired_at",
        (owner, name, now),
    )


def count_return(db: Database, owner: str, name: str) -> None:
    """Count that a rule's error happened again after its advice was given."""
    db.run("UPDATE rule_tallies SET came_back = came_back + 1 WHERE owner = ? AND name = ?", (owner, name))


def note_slow(db: Database, owner: str, name: str, conditions: str) -> None:
    """Record that the rule timed out with these conditions."""
    db.run(
        "INSERT INTO rule_tallies (owner, name, slow_conditions) VALUES (?, ?, ?)"
        " ON CONFLICT (owner, name) DO UPDATE SET slow_conditions = excluded.slow_conditions",
        (owner, name, conditions),
    )


def erase_tally(db: Database, owner: str, name: str) -> None:
    db.run("DELETE FROM rule_tallies WHERE owner = ? AND name = ?", (owner, name))


def forget_unused(db: Database, before: datetime) -> None:
    """Delete the marks and failures from before `before` whose conversation is no longer stored."""
    for table, column in (("rule_marks", "updated_at"), ("tool_failures", "failed_at")):
        known = f"SELECT 1 FROM conversations WHERE owner = {table}.owner AND id = {table}.conversation"
        db.run(f"DELETE FROM {table} WHERE {column} < ? AND NOT EXISTS ({known})", (before,))

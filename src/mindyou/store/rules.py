"""Queries on rules: personal rules' texts, the cache of parsed rules, what each rule has done, and drafts.

The few that the idle hook makes are in `agenda.py`, so that it does not load this module.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime

from mindyou.model.event import Event
from mindyou.model.rule import Draft, Mark, Rule, Tally
from mindyou.store import state
from mindyou.store.agenda import RULES_REVISION
from mindyou.store.database import Database, places
from mindyou.store.table import Table

# The texts of personal rules, for owners who have no rule folder. Names ignore letter case.


def personal_texts(db: Database, owner: str) -> dict[str, str]:
    """Return the owner's rule texts by name."""
    return dict(sorted(db.rows("SELECT name, text FROM personal_rules WHERE owner = ?", (owner,))))


def personal_text(db: Database, owner: str, name: str) -> str | None:
    rows = db.rows("SELECT text FROM personal_rules WHERE owner = ? AND folded = ?", (owner, name.casefold()))
    return rows[0][0] if rows else None


def count_personal(db: Database, owner: str) -> int:
    return int(db.rows("SELECT COUNT(*) FROM personal_rules WHERE owner = ?", (owner,))[0][0])


def put_personal(db: Database, owner: str, name: str, text: str) -> None:
    with db.transaction(owner):
        db.run(
            "INSERT INTO personal_rules (owner, folded, name, text) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (owner, folded) DO UPDATE SET name = excluded.name, text = excluded.text",
            (owner, name.casefold(), name, text),
        )
        _note_change(db, owner)


def delete_personal(db: Database, owner: str, name: str) -> None:
    with db.transaction(owner):
        db.run("DELETE FROM personal_rules WHERE owner = ? AND folded = ?", (owner, name.casefold()))
        _note_change(db, owner)


def _note_change(db: Database, owner: str) -> None:
    """Raise the owner's revision, so that the cached rules are no longer used."""
    state.write(db, owner, RULES_REVISION, (state.read(db, owner, RULES_REVISION) or 0) + 1)


# The cache of parsed rules and their indexes. A set of rules is keyed by the fingerprint of its files, in the column
# `stamp`. Large sets are written and deleted in batches, so that other writers do not wait long.

_BATCH = 400
_OF_SET = "WHERE owner = ? AND stamp = ?"


def cached_by_name(db: Database, owner: str, fingerprint: str, names: Sequence[str]) -> list[Rule]:
    """Return those of the named rules that the set has, in the order given."""
    bodies: dict[str, str] = {}
    for start in range(0, len(names), _BATCH):
        batch = names[start : start + _BATCH]
        sql = f"SELECT name, body FROM cached_rules {_OF_SET} AND name IN ({places(batch)})"
        bodies.update(db.rows(sql, (owner, fingerprint, *batch)))
    return [Rule.from_json(bodies[name]) for name in names if name in bodies]


def all_cached(db: Database, owner: str, fingerprint: str) -> list[Rule]:
    return [
        Rule.from_json(body) for (body,) in db.rows(f"SELECT body FROM cached_rules {_OF_SET}", (owner, fingerprint))
    ]


def cache_set(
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


def drop_other_sets(db: Database, owner: str, fingerprint: str, sources: str, built_before: datetime) -> None:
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


# What each rule has done: its mark in each conversation, and its tally over all of them.

_MARKS = Table("rule_marks", Mark)
_TALLIES = Table("rule_tallies", Tally)
_OF_AGENT = "WHERE owner = ? AND conversation = ? AND agent = ?"


def marks_of(db: Database, owner: str, conversation_id: str, agent: str) -> dict[str, Mark]:
    """Return the marks of one conversation or sub-agent, by the rule's name."""
    return {mark.name: mark for mark in _MARKS.select(db, _OF_AGENT, (owner, conversation_id, agent))}


def save_mark(db: Database, mark: Mark) -> None:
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


# Each conversation's latest failed tool calls, and the rule drafts made from their fixes.

_OF_CONVERSATION = "WHERE owner = ? AND conversation = ?"
_LAST_ID = "last_draft_id"
_MOST_DRAFTS = 100
_SIGHTINGS = "error_sightings"
_MOST_SIGHTINGS = 200


def failures_since(db: Database, owner: str, conversation_id: str, start: datetime) -> dict[int, Event]:
    """Return the calls that failed at or after `start`, by number, oldest first."""
    sql = f"SELECT number, event FROM tool_failures {_OF_CONVERSATION} AND failed_at >= ? ORDER BY number"
    return {number: _decode_event(event) for number, event in db.rows(sql, (owner, conversation_id, start))}


def add_failure(db: Database, owner: str, conversation_id: str, event: Event, now: datetime) -> None:
    """Record a failed call. Call it inside a transaction."""
    key = (owner, conversation_id)
    ((number,),) = db.rows(f"SELECT COALESCE(MAX(number), 0) + 1 FROM tool_failures {_OF_CONVERSATION}", key)
    db.run("INSERT INTO tool_failures VALUES (?, ?, ?, ?, ?)", (*key, number, now, _encode_event(event)))


def delete_failure(db: Database, owner: str, conversation_id: str, number: int) -> None:
    db.run(f"DELETE FROM tool_failures {_OF_CONVERSATION} AND number = ?", (owner, conversation_id, number))


def clear_failures(db: Database, owner: str, conversation_id: str) -> None:
    db.run(f"DELETE FROM tool_failures {_OF_CONVERSATION}", (owner, conversation_id))


def first_sightings(db: Database, owner: str) -> dict[str, str]:
    """Return, by an error's signature, the conversation in which it first happened."""
    return dict(state.read(db, owner, _SIGHTINGS) or {})


def note_sighting(db: Database, owner: str, signature: str, conversation_id: str) -> None:
    """Record that this error happened, and keep only the latest few hundred. Call it inside a transaction."""
    sightings = first_sightings(db, owner)
    sightings[signature] = sightings.pop(signature, conversation_id)
    state.write(db, owner, _SIGHTINGS, list(sightings.items())[-_MOST_SIGHTINGS:])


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
    _DRAFTS.update(db, [draft], ["rule", "example", "state", "conversation"])


def delete_draft(db: Database, draft: Draft) -> None:
    db.run("DELETE FROM rule_drafts WHERE owner = ? AND id = ?", (draft.owner, draft.id))

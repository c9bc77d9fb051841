"""BACH's `reminders` table or `reminders.json`. Every row becomes a rule."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from mindyou.catalogue import phrase
from mindyou.engine.reminders import fields
from mindyou.model.errors import MindyouError
from mindyou.model.rule import Rule, Trigger
from mindyou.rules.conditions import with_bach_condition
from mindyou.rules.writing import to_markdown
from mindyou.schedule.shown import shown
from mindyou.transfer.records import Record, peek
from mindyou.transfer.rows import IncomingRule, Row, Source, fingerprint, label

_TRIGGERS: dict[str, Trigger] = {
    "always": "always",
    "on_task": "on_task",
    "time_based": "time_based",
    "keyword_match": "user_intent",
    "keywords_match": "user_intent",
}
_USUAL_PRIORITY = 5
_HIGHEST = 100


def recognises(rows: Sequence[object]) -> bool:
    return any(peek(row, "message") is not None and peek(row, "trigger_condition") is not None for row in rows)


def read(path: str, rows: Sequence[object]) -> Source:
    priorities = _priorities(rows)
    return Source(
        path,
        [
            Row(label("id", peek(row, "id") or f"#{number}"), partial(_read_row, row, priorities))
            for number, row in enumerate(rows, start=1)
        ],
    )


def _priorities(rows: Sequence[object]) -> dict[float, int]:
    """Map each of BACH's priorities to a rule's. BACH puts the lowest first, and mindyou the highest.

    The usual 0 to 10 become 100 to 0. Any other numbers are spread over that range in order.
    """
    used = set()
    for row in rows:
        with suppress(MindyouError):
            used.add(_priority(Record(row)))
    if used <= set(range(11)):
        return {each: _HIGHEST - 10 * int(each) for each in used}
    return {each: _HIGHEST - rank * (_HIGHEST + 1) // len(used) for rank, each in enumerate(sorted(used))}


def _priority(record: Record) -> float:
    number = record.number("priority")
    return _USUAL_PRIORITY if number is None else number


def _read_row(row: object, priorities: Mapping[float, int]) -> IncomingRule:
    record = Record(row)
    record.require("trigger_condition")
    if not record.text("message"):
        raise MindyouError("invalid_file", "transfer.missing", name="message")
    trigger, advice = record.choice("trigger_condition", _TRIGGERS, "always"), fields.text(record.text("message"))
    rule = with_bach_condition(Rule("", trigger, advice), record.text("trigger_value"))
    if rule.lacks_condition:
        raise MindyouError("invalid_file", "transfer.bach_never_fires", value=shown(record.get("trigger_value")))
    # Rules of one priority go by name, as BACH's go by id. The hash keeps two installations apart.
    name = f"bach_{int(record.number('id') or 0):05}_{fingerprint(advice, trigger, rule.all_of, rule.any_of)[:6]}"
    rule = rule._replace(name=name, priority=priorities[_priority(record)], enabled=record.flag("active", True))
    crowded = len(priorities) > _HIGHEST + 1 and _priority(record) == min(priorities)
    return IncomingRule(to_markdown(rule), f"{name}.md", [phrase("transfer.bach_crowded")] if crowded else [])

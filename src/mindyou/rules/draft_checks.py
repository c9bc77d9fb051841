"""What must be true of a draft before it is offered or written."""

import os
from collections.abc import Sequence
from datetime import datetime
from functools import cache

from mindyou import files
from mindyou.catalogue import Phrase, phrase
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event
from mindyou.model.limits import RULE_FILE_BYTES
from mindyou.model.rule import Condition, Rule
from mindyou.rules.conditions import holds
from mindyou.rules.explaining import explain
from mindyou.rules.facts import Facts
from mindyou.rules.index import Index
from mindyou.rules.indexing import build_index
from mindyou.rules.literals import required
from mindyou.rules.matching import match
from mindyou.rules.patterns import Budget, OutOfTime
from mindyou.rules.reading import read_rule
from mindyou.rules.writing import file_name, to_markdown

_SHORTEST = 6
_CONTENT_FIELDS = ("event_text", "user_prompt")


def check_draft(draft: Rule, case: Event, existing: Sequence[Rule], now: datetime) -> list[Phrase]:
    """Its faults; none if it is sound. The advice may still be empty."""
    try:
        read_rule(to_markdown(draft._replace(advice=draft.advice or "-")), file_name(draft.name))
    except MindyouError as error:
        return [error.phrase]
    faults = []
    (verdict,) = explain([draft], Facts(case, lambda: now))
    if not verdict.fires:
        faults.append(phrase("rules.draft_misses", reason=verdict.reason))
    if too_broad := _too_broad(draft, now):
        faults.append(too_broad)
    same = [rule for rule in existing if rule.conditions == draft.conditions] or covering(case, existing, now)
    if same:
        faults.append(phrase("rules.draft_duplicates", name=same[0].name))
    if any(rule.name.casefold() == draft.name.casefold() for rule in existing):
        faults.append(phrase("rules.draft_name_taken", name=draft.name))
    return faults


def covering(case: Event, rules: Sequence[Rule], now: datetime) -> list[Rule]:
    """The rules that already answer what this event says. One that fires whatever it says does not count."""
    specific = {rule.name: rule for rule in rules if case.kind in rule.events and _on_content(rule)}
    facts = Facts(case, lambda: now)
    return match([specific[name] for name in Index(build_index(specific.values())).candidates(facts)], facts).rules


def _on_content(rule: Rule) -> list[Condition]:
    return [condition for condition in rule.all_of + rule.any_of if condition.field in _CONTENT_FIELDS]


def _too_broad(draft: Rule, now: datetime) -> Phrase | None:
    conditions = _on_content(draft)
    if not conditions or any(
        _length(condition, value) < _SHORTEST for condition in conditions for value in condition.values
    ):
        return phrase("rules.draft_too_short")
    for line in _ordinary_lines():
        facts = Facts(Event("prompt", line), lambda: now)
        try:
            if any(holds(condition, facts, Budget()) for condition in conditions):
                return phrase("rules.draft_too_broad", sample=line)
        except OutOfTime:
            return phrase("rules.too_slow")
    return None


def _length(condition: Condition, value: str) -> int:
    """The fixed text in the least that can match. A hanzi counts as two."""
    choices = required(value) if condition.operator == "regex_match" else [frozenset([value])]
    return sum(min(sum(1 + (letter >= "\u3400") for letter in text.strip()) for text in choice) for choice in choices)


@cache
def _ordinary_lines() -> list[str]:
    return files.read_text(os.path.join(os.path.dirname(__file__), "ordinary.txt"), RULE_FILE_BYTES).splitlines()

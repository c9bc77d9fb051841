"""Drafting a rule's name and condition from one event, and checking a draft. The agent or user writes the advice."""

import os
import re
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache
from typing import cast

from mindyou import files
from mindyou.catalogue import Phrase, phrase
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event, EventKind
from mindyou.model.limits import RULE_FILE_BYTES
from mindyou.model.rule import TEXT_FIELDS, Condition, Rule, Trigger
from mindyou.rules.causes import generalised, key_line
from mindyou.rules.explaining import explain
from mindyou.rules.facts import Facts, argument
from mindyou.rules.front_matter import NeverFires
from mindyou.rules.index import Index
from mindyou.rules.indexing import build_index, required
from mindyou.rules.matching import holds, match
from mindyou.rules.patterns import Budget, OutOfTime, escape
from mindyou.rules.reading import read_rule
from mindyou.rules.writing import file_name, to_markdown

TRIGGERS: dict[EventKind, Trigger] = {
    "tool_error": "tool_error",
    "tool_success": "post_tool",
    "prompt": "user_intent",
    "output": "pattern",
}
STANDING: dict[Trigger, EventKind] = {
    "always": "prompt",
    "time_based": "prompt",
    "conversation_start": "start",
    "pre_tool": "before_tool",
    "on_task": "before_tool",
}
"""The triggers that wait for no text, and the kind of event that stands as the case of each."""
_STOP_WORDS = frozenset(
    ["the", "a", "an", "is", "was", "to", "of", "in", "on", "for", "error", "fatal", "please", "me"]
)
_LEAST_FIXED_CHARACTERS = 6


def draft_rule(event: Event, advice: str = "", taken: Collection[str] = ()) -> Rule:
    """Return a rule that fires on events like this one, with a name that is not in `taken`.

    The caller must have masked the event's secrets.
    """
    if event.kind not in TRIGGERS:
        raise MindyouError("invalid_argument", "rules.cannot_draft_event", field="event")
    pattern, words = generalised(key_line(event))
    if not words.strip():
        raise MindyouError("invalid_argument", "rules.nothing_to_draft", field="text")
    name = _name(words, taken)
    if event.kind == "prompt":
        return Rule(name, "user_intent", advice, any_of=(Condition("user_prompt", "regex_match", (pattern,)),))
    conditions = [*_on_tool(event), Condition("event_text", "regex_match", (pattern,))]
    priority = 70 if event.kind == "tool_error" else 50
    return Rule(name, TRIGGERS[event.kind], advice, tuple(conditions), priority=priority)


def draft_standing(trigger: Trigger, event: Event, advice: str, taken: Collection[str] = ()) -> Rule:
    """Return a rule of one of the `STANDING` triggers, named after its advice, for the event's tool or command."""
    commands = [Condition("command", "runs", (command,)) for command in argument(event, "command")]
    return Rule(_name(advice[:200], taken), trigger, advice, tuple(commands or _on_tool(event)))


def _on_tool(event: Event) -> list[Condition]:
    return [Condition("tool_name", "regex_match", (escape(tool),)) for tool in event.tool_names[-1:]]


def with_pattern(draft: Rule, pattern: str) -> Rule:
    """Return the draft with a pattern for its text or its command, in place of what was drafted."""
    if draft.any_of:
        return draft._replace(any_of=(draft.any_of[-1]._replace(values=(pattern,)),))
    return with_condition(draft, Condition("event_text" if draft.tests_text else "command", "regex_match", (pattern,)))


def with_condition(draft: Rule, condition: Condition) -> Rule:
    """Return the draft with this condition, in place of any on the same field."""
    return draft._replace(all_of=tuple({each.field: each for each in (*draft.all_of, condition)}.values()))


def _name(words: str, taken: Collection[str]) -> str:
    """Make a name from the first few meaningful words, numbered if it is taken."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words).lower()
    parts = [part[:16] for part in re.findall(r"[^\W_]+", spaced.replace("'", "")) if part not in _STOP_WORDS]
    stem = "_".join(list(dict.fromkeys(parts))[:6])[:48].rstrip("_") or "rule"
    used = {name.casefold() for name in taken}
    name, number = stem, 1
    while name in used:
        number += 1
        name = f"{stem}_{number}"
    return name


def check_draft(draft: Rule, case: Event, existing: Sequence[Rule], now: datetime) -> list[Phrase]:
    """Return the reasons to refuse a draft, if any. Its advice may still be empty.

    It must be readable, fire on `case`, not fire on ordinary text, and repeat no existing rule or name.
    """
    try:
        _, warnings = read_rule(to_markdown(draft._replace(advice=draft.advice or "-")), file_name(draft.name))
    except MindyouError as error:
        return [error.phrase]
    faults = [cast(Phrase, each.values["cause"]) for each in warnings if isinstance(each, NeverFires)]
    if draft.tests_text or argument(case, "command"):
        # The case shows neither a time of day nor a file.
        shown = tuple(condition for condition in draft.all_of if condition.field not in ("local_time", "file_path"))
        (verdict,) = explain([draft._replace(all_of=shown)], Facts(case, lambda: now))
        faults += [] if verdict.fires else [phrase("rules.draft_misses", reason=verdict.reason)]
    if draft.trigger not in STANDING and (too_broad := _too_broad(draft, now)):
        faults.append(too_broad)
    if draft.trigger == "pre_tool" and all(condition.field == "local_time" for condition in draft.all_of):
        faults.append(phrase("rules.draft_needs_call"))
    same = [rule for rule in existing if rule.repeats(draft)]
    same = same or (covering(case, existing, now) if draft.tests_text else [])
    if same:
        faults.append(phrase("rules.draft_duplicates", name=same[0].name))
    if any(rule.name.casefold() == draft.name.casefold() for rule in existing):
        faults.append(phrase("rules.draft_name_taken", name=draft.name))
    return faults


def covering(case: Event, rules: Sequence[Rule], now: datetime) -> list[Rule]:
    """Return the rules that already fire on this event's text. Rules that do not test the text are left out."""
    specific = {rule.name: rule for rule in rules if case.kind in rule.events and rule.tests_text}
    facts = Facts(case, lambda: now)
    return match([specific[name] for name in Index(build_index(specific.values())).candidates(facts)], facts).rules


def _on_content(rule: Rule) -> list[Condition]:
    return [condition for condition in rule.all_of + rule.any_of if condition.field in TEXT_FIELDS]


def _too_broad(draft: Rule, now: datetime) -> Phrase | None:
    """Return why the draft would fire too often, or None: its pattern is too short, or matches ordinary text."""
    conditions = _on_content(draft)
    if not conditions or any(
        _length(condition, value) < _LEAST_FIXED_CHARACTERS for condition in conditions for value in condition.values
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
    """Return the least number of fixed characters in a match. A hanzi counts as two."""
    choices = required(value) if condition.operator == "regex_match" else [frozenset([value])]
    return sum(min(sum(1 + (letter >= "\u3400") for letter in text.strip()) for text in choice) for choice in choices)


@cache
def _ordinary_lines() -> list[str]:
    """Return samples of everyday prompts and output, on which no draft may fire."""
    return files.read_text(os.path.join(os.path.dirname(__file__), "ordinary.txt"), RULE_FILE_BYTES).splitlines()

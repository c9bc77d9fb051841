"""Deciding which rules fire for an event, by testing their conditions."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mindyou.model.rule import Condition, Rule
from mindyou.rules.facts import Facts, fold
from mindyou.rules.patterns import Budget, OutOfTime, from_glob, plain_alternatives


class Matches(NamedTuple):
    rules: list[Rule]
    """Higher priorities first; ties keep their order."""
    slow: list[str]
    """Rules whose pattern timed out."""
    skipped: list[str]
    """Rules left undecided because others had used up the event's time."""


def match(candidates: Iterable[Rule], facts: Facts, budget: Budget | None = None) -> Matches:
    """Return the candidates whose conditions hold. The caller passes only rules that wait for this kind of event."""
    budget = budget or Budget()
    matches = Matches([], [], [])
    for rule in sorted(candidates, key=lambda rule: -rule.priority):
        try:
            if rule.enabled and not rule.lacks_condition and not unmet(rule, facts, budget):
                matches.rules.append(rule)
        except OutOfTime as stop:
            (matches.slow if stop.slow else matches.skipped).append(rule.name)
    return matches


def redundant(rules: list[Rule]) -> list[Rule]:
    """Return the built-ins that add nothing to the other rules that match an error. Pass them by priority.

    A rule of the user's for this error knows better. And of several built-ins, the first names the cause.
    """
    on_error = [rule for rule in rules if rule.trigger == "tool_error" and rule.tests_text]
    built_ins = [rule for rule in on_error if rule.origin == "built-in"]
    return built_ins if len(built_ins) < len(on_error) else built_ins[1:]


def unmet(rule: Rule, facts: Facts, budget: Budget) -> tuple[Condition, ...]:
    """Return the conditions that keep the rule from firing. Raises OutOfTime if a slow pattern leaves that open."""
    if rule.origin == "built-in" and rule.trigger == "tool_error":
        facts = facts.unquoted()
    for condition in rule.all_of:
        if not holds(condition, facts, budget):
            return (condition,)
    unfinished = None
    for condition in rule.any_of:
        try:
            if holds(condition, facts, budget):
                return ()
        except OutOfTime as stop:
            unfinished = stop
    if unfinished:
        raise unfinished
    return rule.any_of


def holds(condition: Condition, facts: Facts, budget: Budget) -> bool:
    """Whether the event meets the condition. Raises OutOfTime if its pattern takes too long."""
    field, operator, values = condition
    texts = facts.values(field)
    if operator in _AS_WRITTEN:
        return any(_AS_WRITTEN[operator](text, value) for text in texts for value in values)
    folded = facts.folded(field)
    if operator == "runs":
        from mindyou.rules.shell import runs

        return any(runs(text, value) for text in texts for value in values)
    if operator == "one_of":
        return any(fold(value) in folded for value in values)
    if operator == "has_keyword":
        return any(_has_keyword(text, fold(value)) for text in folded for value in values)
    if operator == "not_regex_match":
        pairs = zip(texts, folded, strict=True)
        return any(not any(_found(pattern, *both, budget) for pattern in values) for both in pairs)
    patterns = values if operator == "regex_match" else map(from_glob, values)
    return any(_found(pattern, *both, budget) for pattern in patterns for both in zip(texts, folded, strict=True))


def _found(pattern: str, text: str, folded: str, budget: Budget) -> bool:
    """Whether the pattern is in the text. Plain alternatives are tested without loading the engine."""
    plain = plain_alternatives(pattern)
    if plain is not None:
        if not any(fold(alternative) in folded for alternative in plain):
            return False
        # Folding matches more than the engine for a few letters (ß becomes ss). If the text has any, ask the engine.
        if text.isascii() or (len(folded) == len(text) and not any(letter in text for letter in "İı\u0307")):
            return True
    return budget.search(pattern, text)


def _has_keyword(text: str, keyword: str) -> bool:
    """Whether the text holds the keyword as a whole word. Only ASCII letters and digits make word edges."""
    start = text.find(keyword) if keyword else -1
    while start >= 0:
        end = start + len(keyword)
        joined_before = _is_word(keyword[0]) and start > 0 and _is_word(text[start - 1])
        joined_after = _is_word(keyword[-1]) and _is_word(text[end : end + 1])
        if not joined_before and not joined_after:
            return True
        start = text.find(keyword, start + 1)
    return False


def _is_word(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _within(time: str, window: str) -> bool:
    """Whether `HH:MM` lies in `HH:MM-HH:MM`, ends included. The window may span midnight."""
    start, _, end = window.partition("-")
    return start <= time <= end if start <= end else time >= start or time <= end


_AS_WRITTEN: dict[str, Callable[[str, str], bool]] = {
    "contains": lambda text, value: value in text,
    "not_contains": lambda text, value: value not in text,
    "equals": lambda text, value: text == value,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
    "within": _within,
}

"""Which rules fire for an event."""

from collections.abc import Iterable
from typing import NamedTuple

from mindyou.model.rule import Rule
from mindyou.rules.conditions import unmet
from mindyou.rules.facts import Facts
from mindyou.rules.patterns import Budget, OutOfTime


class Matches(NamedTuple):
    rules: list[Rule]
    """Higher priorities first; ties keep their order."""
    slow: list[str]
    """Rules whose pattern timed out."""
    skipped: list[str]
    """Rules left undecided because others had used up the event's time."""


def match(candidates: Iterable[Rule], facts: Facts, budget: Budget | None = None) -> Matches:
    """Try rules that wait for this kind of event: those that its index names, or all of them."""
    budget = budget or Budget()
    matches = Matches([], [], [])
    for rule in sorted(candidates, key=lambda rule: -rule.priority):
        try:
            if rule.enabled and not rule.lacks_condition and not unmet(rule, facts, budget):
                matches.rules.append(rule)
        except OutOfTime as stop:
            (matches.slow if stop.slow else matches.skipped).append(rule.name)
    return matches

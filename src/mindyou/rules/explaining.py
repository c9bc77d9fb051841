"""Why each rule does or does not fire for an event."""

from collections.abc import Iterable
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.model.rule import Condition, Rule
from mindyou.model.text import one_line, shorten
from mindyou.rules.facts import Facts
from mindyou.rules.failures import failure_in, shows_error
from mindyou.rules.index import Index
from mindyou.rules.indexing import build_index
from mindyou.rules.matching import redundant, unmet
from mindyou.rules.patterns import Budget, OutOfTime


class Verdict(NamedTuple):
    rule: Rule
    fires: bool
    reason: Phrase


def explain(rules: Iterable[Rule], facts: Facts) -> list[Verdict]:
    """Return a verdict on each rule: those that fire first, by priority. Cooldowns and earlier firings are ignored."""
    failure = failure_in(facts.event)
    as_error = facts.of(failure) if failure else facts
    is_hidden = failure is not None and facts.event.kind != "tool_error" and not shows_error(failure.text)
    verdicts = [
        _verdict(rule, as_error if rule.trigger == "tool_error" and (rule.tests_text or not is_hidden) else facts)
        for rule in sorted(rules, key=lambda rule: -rule.priority)
    ]
    quiet = redundant([verdict.rule for verdict in verdicts if verdict.fires])
    verdicts = [
        Verdict(each.rule, False, phrase("rules.adds_nothing")) if each.rule in quiet else each for each in verdicts
    ]
    return sorted(verdicts, key=lambda verdict: (not verdict.fires, -verdict.rule.priority))


def _verdict(rule: Rule, facts: Facts) -> Verdict:
    if not rule.enabled:
        return Verdict(rule, False, phrase("rules.is_disabled"))
    if facts.event.kind not in rule.events:
        return Verdict(rule, False, phrase("rules.other_event", trigger=rule.trigger))
    if rule.lacks_condition:
        return Verdict(rule, False, phrase("rules.no_condition", trigger=rule.trigger))
    try:
        failed = unmet(rule, facts, Budget())
    except OutOfTime:
        # On a real event the index would skip this pattern if its literal is absent, so it would not time out.
        started = Index(build_index([rule])).candidates(facts)
        return Verdict(rule, False, phrase("rules.too_slow" if started else "rules.literal_absent"))
    if not failed:
        return Verdict(rule, True, phrase("rules.all_hold" if rule.all_of or rule.any_of else "rules.unconditional"))
    reason = _reason(failed[0], facts)
    for condition in failed[1:]:
        reason = phrase("rules.both", first=reason, second=_reason(condition, facts))
    return Verdict(rule, False, reason)


def _reason(condition: Condition, facts: Facts) -> Phrase:
    seen = facts.values(condition.field)
    if not seen:
        return phrase("rules.field_absent", field_name=condition.field)
    return phrase(
        f"rules.fails_{condition.operator}",
        seen=shorten(one_line(", ".join(seen)[:200]), 60),
        field_name=condition.field,
        wanted=shorten(one_line(", ".join(condition.values)), 120),
    )

"""The public JSON of rules, the same in every front end."""

from datetime import datetime
from typing import NamedTuple

from mindyou.engine.rules.storage import may_change
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.model.rule import Condition, Draft, Origin, Rule, Tally, Trigger
from mindyou.rules.explaining import Verdict
from mindyou.rules.reading import ParsedRule, Problem
from mindyou.rules.writing import to_markdown

View = dict[str, object]


class RuleSummary(NamedTuple):
    """A rule as the Python interface gives it."""

    name: str
    event: Trigger
    advice: str
    priority: int
    hold: bool
    enabled: bool
    origin: Origin
    path: str | None


def summary(rule: Rule) -> RuleSummary:
    return RuleSummary(
        rule.name, rule.trigger, rule.advice, rule.priority, rule.hold, rule.enabled, rule.origin, rule.path
    )


def rule_view(scope: Scope, rule: Rule) -> View:
    return {
        "name": rule.name,
        "trigger_event": rule.trigger,
        "all_of": [_condition(condition) for condition in rule.all_of],
        "any_of": [_condition(condition) for condition in rule.any_of],
        "advice": rule.advice,
        "priority": rule.priority,
        "enabled": rule.enabled,
        "inject_as": rule.inject_as,
        "repeat": rule.repeat,
        "cooldown": rule.cooldown,
        "continue_turn": rule.continue_turn,
        "hold": rule.hold,
        "origin": rule.origin,
        "removable": may_change(scope, rule.origin),
        # Only the server's operator may see its file paths.
        "path": rule.path if scope.owner in (LOCAL, scope.runtime.owner) else None,
    }


def saved_view(scope: Scope, saved: ParsedRule) -> View:
    """Return `rule_view` with the warnings that saving the rule gave."""
    warnings = [warning.say(scope.settings.language) for warning in saved.warnings]
    return {**rule_view(scope, saved.rule), "warnings": warnings}


def problem_view(scope: Scope, problem: Problem) -> View:
    message = problem.message.say(scope.settings.language)
    return {"path": problem.path, "broken": problem.broken, "never_fires": problem.never_fires, "message": message}


def verdict_view(scope: Scope, verdict: Verdict) -> View:
    rule, fires, reason = verdict
    return {"name": rule.name, "fires": fires, "reason": reason.say(scope.settings.language), "advice": rule.advice}


def draft_view(scope: Scope, draft: Draft) -> View:
    return {
        "id": draft.id,
        "name": draft.rule.name,
        "trigger_event": draft.rule.trigger,
        "pattern": draft.pattern,
        "advice": draft.rule.advice,
        "example": draft.example.text,
        "text": to_markdown(draft.rule),
        "conversation": draft.conversation,
        "created_at": _time(scope, draft.created_at),
    }


def tally_view(scope: Scope, tally: Tally) -> View:
    last = tally.last_fired_at and _time(scope, tally.last_fired_at)
    return {"name": tally.name, "fired": tally.fired, "came_back": tally.came_back, "last_fired_at": last}


def _condition(condition: Condition) -> View:
    return {"field": condition.field, "operator": condition.operator, "values": list(condition.values)}


def _time(scope: Scope, instant: datetime) -> str:
    return scope.local(instant).isoformat(timespec="seconds")

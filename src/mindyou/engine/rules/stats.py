"""How rules have fared: their tallies, and what `doctor` has to say about them."""

from mindyou.catalogue import phrase
from mindyou.engine.rules import library
from mindyou.engine.runtime import Scope
from mindyou.model.finding import Finding
from mindyou.model.rule_mark import Tally
from mindyou.store import rule_marks

_MOST_PROBLEMS = 20


def tallies(scope: Scope, project: str | None = None) -> list[Tally]:
    """Every rule in force here, and any other that has fired. The most fired comes first."""
    counted = rule_marks.tallies(scope.db, scope.owner)
    unfired = {rule.name: Tally(rule.name) for rule in library.listing(scope, project).rules}
    return sorted((unfired | counted).values(), key=lambda tally: (-tally.fired, tally.name.casefold()))


def findings(scope: Scope, project: str | None = None) -> list[Finding]:
    """Report how many rules are in force, which files are broken, and which patterns have timed out."""
    loaded = library.listing(scope, project)
    enabled = [rule for rule in loaded.rules if rule.enabled]
    broken = [problem.message for problem in loaded.problems if problem.broken]
    if len(broken) > _MOST_PROBLEMS:
        broken[_MOST_PROBLEMS:] = [phrase("rules.more_broken", count=len(broken) - _MOST_PROBLEMS)]
    counted = rule_marks.tallies(scope.db, scope.owner)
    slow = [
        phrase("rules.was_slow", name=rule.name, path=rule.path or rule.origin)
        for rule in enabled
        if rule.name in counted and counted[rule.name].slow_conditions == rule.conditions
    ]
    return [
        Finding("rules", "ok", phrase("rules.in_force", count=len(enabled))),
        *(Finding("rules", "warning", message) for message in broken + slow),
    ]

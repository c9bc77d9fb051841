"""Importing rules as personal ones. An existing rule is never replaced."""

from collections.abc import Iterator
from functools import cached_property, partial

from mindyou.catalogue import phrase
from mindyou.engine.rules import library, rule_set
from mindyou.engine.runtime import Scope
from mindyou.language.secrets import mask
from mindyou.model.errors import MindyouError, QuotaError
from mindyou.model.limits import RULES
from mindyou.model.rule import Rule
from mindyou.model.text import clean
from mindyou.rules.reading import Problem
from mindyou.transfer.rows import Comment, IncomingRule, Place, Report, Row, Source


class RuleImport:
    """Checks incoming rules one by one, and stores them together at the end."""

    def __init__(self, scope: Scope, report: Report, dry_run: bool) -> None:
        self._scope, self._report, self._dry_run = scope, report, dry_run
        self._queued: list[tuple[Place, IncomingRule]] = []

    @cached_property
    def _kept(self) -> dict[str, Rule]:
        rules, _ = personal_rules(self._scope)
        return {rule.name.casefold(): rule._replace(path=None) for rule in rules}

    def add(self, place: Place, incoming: IncomingRule) -> None:
        """Queue a rule. Count an identical one as present, and refuse a different one with the same name."""
        rule, warnings = library.check(incoming.text, incoming.file_name)
        earlier = self._kept.get(rule.name.casefold())
        if earlier == rule:
            self._report.present += 1
            return
        if earlier:
            raise MindyouError("already_exists", "transfer.rule_differs", name=rule.name)
        if len(self._kept) >= RULES:
            raise QuotaError("limit_exceeded", "rules.no_room", limit=RULES)
        self._kept[rule.name.casefold()] = rule
        if self._dry_run:
            self._report.rules += 1
            self._report.notes += [Comment(place, note) for note in (*incoming.notes, *warnings)]
        else:
            self._queued.append((place, incoming))

    def finish(self) -> None:
        """Store the queue in one call, because each call to the library reads every rule."""
        if not self._queued:
            return
        for (place, incoming), outcome in zip(self._queued, library.add_all(self._scope, self._texts()), strict=True):
            if isinstance(outcome, MindyouError):
                self._report.refused.append(Comment(place, outcome.phrase))
            else:
                self._report.rules += 1
                self._report.notes += [Comment(place, note) for note in (*incoming.notes, *outcome.warnings)]

    def _texts(self) -> Iterator[library.RuleText]:
        return (library.RuleText(incoming.text, incoming.file_name) for _, incoming in self._queued)


def personal_rules(scope: Scope) -> tuple[list[Rule], list[Problem]]:
    """Return the owner's personal rules, overridden ones too, and the rule files that could not be read."""
    loaded = rule_set.load(scope, None)
    own = {rule.name.casefold(): rule for rule in loaded.overridden + loaded.rules if rule.origin == "personal"}
    return list(own.values()), [problem for problem in loaded.problems if problem.broken]


def read_file(path: str, text: str) -> Source:
    """Read a rule file of mindyou or another tool. It is copied as written."""
    return Source(path, [Row("", partial(_read_row, path, text))])


def _read_row(path: str, text: str) -> IncomingRule:
    """Mask secrets in the advice only, since a pattern may describe a secret in order to warn of it."""
    advice = library.check(text, path).rule.advice
    if mask(advice) == advice:
        return IncomingRule(text, path)
    before, _, after = clean(text).rpartition(advice)
    return IncomingRule(before + mask(advice) + after, path, [phrase("transfer.rule_masked", path=path)])

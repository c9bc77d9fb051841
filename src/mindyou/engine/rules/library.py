"""Listing, checking and changing an owner's rules, and reporting how they have fared.

`project` is an absolute path on this machine. A front end that serves other machines leaves it None, and never takes it
from a request.
"""

import os
from collections.abc import Iterable
from typing import Literal, NamedTuple

from mindyou import files
from mindyou.catalogue import Phrase, phrase
from mindyou.engine.reminders import browsing
from mindyou.engine.rules import rule_set, storage
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError, QuotaError
from mindyou.model.event import Event
from mindyou.model.finding import Finding
from mindyou.model.limits import NAME_CHARACTERS, RULE_FILE_BYTES, RULES
from mindyou.model.rule import Rule, Tally
from mindyou.model.text import clean, one_line, shorten
from mindyou.rules.explaining import Verdict, explain
from mindyou.rules.facts import Facts
from mindyou.rules.finding import find_rule_files
from mindyou.rules.front_matter import normalised
from mindyou.rules.instructions import adopted
from mindyou.rules.reading import LoadedRules, ParsedRule, Problem, read_rule
from mindyou.rules.writing import off_switch, with_enabled
from mindyou.store import rules as stored_rules

Place = Literal["personal", "project"]
_UNNAMED = "rule.md"
_MOST_PROBLEMS = 20


class RuleText(NamedTuple):
    text: str
    source: str = _UNNAMED
    """The file name that messages show. It also gives the rule its name if the text does not."""


def listing(scope: Scope, project: str | None = None) -> LoadedRules:
    """Return the rules sorted by name, with the problems in their files.

    An off switch (a rule with only a name) is shown as the rule that it switches off, disabled.
    """
    loaded = rule_set.load(scope, project)
    overridden = {rule.name.casefold(): rule for rule in loaded.overridden if rule.advice}
    rules = [
        rule if rule.advice else overridden.get(rule.name.casefold(), rule)._replace(enabled=False)
        for rule in loaded.rules
    ]
    return loaded._replace(rules=sorted(rules, key=lambda rule: rule.name.casefold()))


def get(scope: Scope, name: str, project: str | None = None) -> Rule:
    """Return the rule of this name, in any letter case, as `listing` shows it."""
    return _find(listing(scope, project).rules, name)


def text_of(scope: Scope, rule: Rule) -> str:
    """Return the Markdown of a rule from `listing` or `get`."""
    text = storage.text_of(scope, rule)
    return text if rule.enabled else with_enabled(text, False, rule.name)


def check(text: str, source: str = _UNNAMED) -> ParsedRule:
    """Read a rule without saving it. A broken one raises, with its line and cause."""
    text = _normalised(text)
    if len(text.encode()) > RULE_FILE_BYTES:
        raise MindyouError("limit_exceeded", "store.file_too_large", path=source, limit=f"{RULE_FILE_BYTES // 1024} KB")
    return read_rule(text, source)


def add(
    scope: Scope,
    text: str,
    source: str = _UNNAMED,
    *,
    place: Place = "personal",
    project: str | None = None,
    replace: bool = False,
) -> ParsedRule:
    """Save one rule, as `add_all` does, but raise if it is refused."""
    (outcome,) = add_all(scope, [RuleText(text, source)], place=place, project=project, replace=replace)
    if isinstance(outcome, MindyouError):
        raise outcome
    return outcome


def add_all(
    scope: Scope,
    texts: Iterable[RuleText],
    *,
    place: Place = "personal",
    project: str | None = None,
    replace: bool = False,
) -> list[ParsedRule | MindyouError]:
    """Save rules, and return for each text the saved rule or its refusal. One refusal does not stop the rest.

    Adding the same rule again is harmless. A different rule of the same name is refused, unless `replace` is set.
    """
    target = storage.for_origin(scope, place, project)
    room = RULES - storage.count(scope, project)
    loaded = rule_set.load(scope, project)
    kept = {rule.name.casefold(): rule for rule in loaded.overridden + loaded.rules if rule.origin == place}
    elsewhere = {rule.name.casefold(): rule for rule in loaded.overridden + loaded.rules if rule.origin != place}
    outcomes: list[ParsedRule | MindyouError] = []
    for text, source in texts:
        try:
            rule, warnings = check(text, source)
            key = rule.name.casefold()
            earlier = kept.get(key)
            if earlier and not replace and earlier._replace(origin=rule.origin, path=None) != rule:
                raise MindyouError("already_exists", "rules.exists", field="name", name=rule.name)
            if not earlier and room <= 0:
                raise QuotaError("limit_exceeded", "rules.no_room", limit=RULES)
            kept[key] = target.put(rule, adopted(_normalised(text), source), earlier)
            room -= earlier is None
            outcomes.append(ParsedRule(kept[key], warnings + _override_warnings(kept[key], elsewhere.get(key))))
        except MindyouError as error:
            outcomes.append(error)
    return outcomes


def edit(scope: Scope, name: str, text: str, project: str | None = None) -> ParsedRule:
    """Give a rule a new text, which may rename it. If the owner may not change it, save a personal copy instead."""
    rules = rule_set.load(scope, project).rules
    earlier = _find(rules, name)
    rule, warnings = check(text, f"{earlier.name}.md")
    if rule.name.casefold() in {other.name.casefold() for other in rules if other is not earlier}:
        raise MindyouError("already_exists", "rules.draft_name_taken", field="name", name=rule.name)
    if _needs_override(scope, earlier):
        saved = add(scope, text, f"{earlier.name}.md", project=project)
    else:
        kept = storage.for_origin(scope, earlier.origin, project).put(rule, _normalised(text), earlier)
        saved = ParsedRule(kept, warnings)
    if rule.name.casefold() != earlier.name.casefold():
        # The renamed rule has taken the place of any built-in one of the old name, which must not fire as well.
        left = [each for each in rule_set.load(scope, project).rules if each.name.casefold() == name.casefold()]
        if left and left[0].origin == "built-in":
            set_enabled(scope, name, False, project)
    return saved


def broken_text(scope: Scope, path: str, project: str | None = None) -> str:
    """Return the text of a file that `listing` reports as broken. Raises unless it is one that the owner may change."""
    if path not in mendable(scope, listing(scope, project), project):
        raise MindyouError("not_found", "rules.not_found", field="name", name=shorten(one_line(path), NAME_CHARACTERS))
    return files.read_text(path, RULE_FILE_BYTES)


def mend(scope: Scope, path: str, text: str, project: str | None = None) -> ParsedRule:
    """Replace a broken file with a sound rule."""
    broken_text(scope, path, project)
    checked = check(text, path)
    files.write_text(path, _normalised(text))
    return checked


def mendable(scope: Scope, loaded: LoadedRules, project: str | None = None) -> list[str]:
    """Return the paths of a listing's broken files that the owner may change. Links are left out."""
    own = {each.path for each in rule_set.folders_of(scope, project) if storage.may_change(scope, each.origin)}
    paths = [each.path for each in loaded.problems if each.broken and os.path.dirname(each.path) in own]
    return [path for path in paths if os.path.isfile(path) and not os.path.islink(path)]


def known_projects(scope: Scope) -> list[str]:
    """Return the projects with rules that the owner's recent conversations were in, if the owner may change those."""
    recent = browsing.recent_conversations(scope) if storage.may_change(scope, "project") else []
    folders = [each for folder in {each.folder for each in recent} for each in rule_set.folders_of(scope, folder)]
    with_rules = {each.path for each in folders if each.origin == "project" and os.path.isdir(each.path)}
    return sorted(os.path.dirname(os.path.dirname(path)) for path in with_rules)


def set_enabled(scope: Scope, name: str, enabled: bool, project: str | None = None) -> Rule:
    """Switch a rule on or off. If the owner may not change it, a personal rule of the same name overrides it."""
    rule = _find(rule_set.load(scope, project).rules, name)
    if rule.enabled == enabled:
        return get(scope, name, project)
    if _needs_override(scope, rule):
        text = with_enabled(storage.text_of(scope, rule), True, rule.name) if enabled else off_switch(rule.name)
        add(scope, text, f"{rule.name}.md", project=project)
    elif not rule.advice and get(scope, name, project).advice:
        storage.for_origin(scope, rule.origin, project).remove(rule)
        return set_enabled(scope, name, enabled, project)
    else:
        edit(scope, name, with_enabled(storage.text_of(scope, rule), enabled, rule.name), project)
    return get(scope, name, project)


def remove(scope: Scope, name: str, project: str | None = None) -> Rule:
    """Erase a rule and its tally. A rule that it overrode is in force again."""
    rule = get(scope, name, project)
    if not storage.may_change(scope, rule.origin):
        raise MindyouError("not_allowed", "rules.cannot_remove", field="name", name=rule.name, origin=rule.origin)
    storage.for_origin(scope, rule.origin, project).remove(rule)
    stored_rules.erase_tally(scope.db, scope.owner, rule.name)
    return rule


def try_event(scope: Scope, event: Event) -> list[Verdict]:
    """Say which rules would fire on the event, and why the others would not. Nothing is recorded."""
    return explain(listing(scope, event.folder).rules, Facts(event, lambda: scope.local(scope.now)))


def try_rule(scope: Scope, rule: Rule, event: Event) -> Verdict:
    """Say whether a rule, which need not be saved or switched on, would fire on the event."""
    return explain([rule._replace(enabled=True)], Facts(event, lambda: scope.local(scope.now)))[0]


def _find(rules: Iterable[Rule], name: str) -> Rule:
    found = next((rule for rule in rules if rule.name.casefold() == name.casefold()), None)
    if found is None:
        raise MindyouError("not_found", "rules.not_found", field="name", name=shorten(one_line(name), NAME_CHARACTERS))
    return found


def _needs_override(scope: Scope, rule: Rule) -> bool:
    """Whether a change to this rule must be saved as a personal rule that overrides it."""
    # A personal rule cannot override an extra one. Saving is tried in the extra folder, and refused there.
    return rule.origin != "extra" and not storage.may_change(scope, rule.origin)


def _override_warnings(rule: Rule, namesake: Rule | None) -> list[Phrase]:
    """Warn that the rule overrides, or is overridden by, one of the same name from another origin."""
    if namesake is None or not rule.advice:
        return []
    key = "rules.is_replaced" if namesake.origin in ("personal", "extra") else "rules.replaces"
    return [phrase(key, name=rule.name, origin=namesake.origin)]


def _normalised(text: str) -> str:
    """Return the text fit to store: cleaned, with no byte order mark, and with LF for the CRLF that a form sends."""
    return normalised(clean(text))


def read_files(paths: Iterable[str]) -> tuple[list[RuleText], list[Problem]]:
    """Return the texts of the files that a user named, and a problem for each that is unreadable or left out.

    A folder stands for the rule files in it and below it.
    """
    texts, problems = [], []
    for given in paths:
        try:
            found, skipped = find_rule_files(given) if os.path.isdir(given) else ([given], [])
        except MindyouError as error:
            problems.append(Problem(given, error.phrase, broken=True))
            continue
        problems += [Problem(path, phrase("rules.skipped", path=path), broken=False) for path in skipped]
        if not found:
            problems.append(Problem(given, phrase("rules.no_files", path=given), broken=True))
        for path in found:
            try:
                texts.append(RuleText(files.read_text(path, RULE_FILE_BYTES), path))
            except MindyouError as error:
                problems.append(Problem(path, error.phrase, broken=True))
    return texts, problems


def check_files(paths: Iterable[str]) -> LoadedRules:
    """Read the files that a user named as rules, without saving them."""
    texts, problems = read_files(paths)
    rules = []
    for text, path in texts:
        try:
            rule, warnings = check(text, path)
        except MindyouError as error:
            problems.append(Problem(path, error.phrase, broken=True))
        else:
            rules.append(rule)
            problems += [Problem(path, warning, broken=False) for warning in warnings]
    return LoadedRules(rules, [], problems)


def tallies(scope: Scope, project: str | None = None) -> list[Tally]:
    """Return the tally of every rule in force here, and of any other that has fired. The most fired comes first."""
    counted = stored_rules.tallies(scope.db, scope.owner)
    unfired = {rule.name: Tally(rule.name) for rule in listing(scope, project).rules}
    return sorted((unfired | counted).values(), key=lambda tally: (-tally.fired, tally.name.casefold()))


def doubts(scope: Scope, project: str | None = None) -> dict[str, Literal["never_fired", "never_helps"]]:
    """Return, by name, what is doubtful about each enabled rule. A built-in that has had no cause to fire is sound."""
    counted = stored_rules.tallies(scope.db, scope.owner)
    found: dict[str, Literal["never_fired", "never_helps"]] = {}
    for rule in listing(scope, project).rules:
        tally = counted.get(rule.name) or Tally(rule.name)
        if rule.enabled and (tally.never_helps or not (tally.fired or rule.origin == "built-in")):
            found[rule.name] = "never_helps" if tally.fired else "never_fired"
    return found


def findings(scope: Scope, project: str | None = None) -> list[Finding]:
    """Report how many rules are in force, which files are broken, and which patterns have timed out."""
    loaded = listing(scope, project)
    enabled = [rule for rule in loaded.rules if rule.enabled]
    broken = [problem.message for problem in loaded.problems if problem.broken]
    if len(broken) > _MOST_PROBLEMS:
        broken[_MOST_PROBLEMS:] = [phrase("rules.more_broken", count=len(broken) - _MOST_PROBLEMS)]
    counted = stored_rules.tallies(scope.db, scope.owner)
    slow = [
        phrase("rules.was_slow", name=rule.name, path=rule.path or rule.origin)
        for rule in enabled
        if rule.name in counted and counted[rule.name].slow_conditions == rule.conditions
    ]
    return [
        Finding("rules", "ok", phrase("rules.in_force", count=len(enabled))),
        *(Finding("rules", "warning", message) for message in broken + slow),
    ]

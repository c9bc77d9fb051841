"""Making, revising and settling rule drafts.

Code drafts the name and the condition, the agent or the user writes the advice, and the user decides whether it is
saved.
"""

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.rules import library
from mindyou.engine.rules.examples import example_of
from mindyou.engine.rules.rule_set import RuleSet
from mindyou.engine.runtime import Scope
from mindyou.language.secrets import mask
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event
from mindyou.model.limits import TEXT_CHARACTERS
from mindyou.model.rule import Draft, Rule
from mindyou.model.text import clean, one_line
from mindyou.rules.drafting import check_draft, draft_rule, with_pattern
from mindyou.rules.reading import ParsedRule
from mindyou.rules.writing import to_markdown
from mindyou.store import rules as stored_rules


def listing(scope: Scope) -> list[Draft]:
    """Return the drafts that wait for an answer, newest first."""
    return [draft for draft in stored_rules.drafts(scope.db, scope.owner) if draft.state != "cancelled"]


def get(scope: Scope, draft_id: int) -> Draft:
    draft = next((draft for draft in listing(scope) if draft.id == draft_id), None)
    if draft is None:
        raise MindyouError("not_found", "rules.no_draft", field="draft", id=draft_id)
    return draft


def create(
    scope: Scope,
    case: Event,
    *,
    advice: str | None = None,
    name: str | None = None,
    pattern: str | None = None,
    conversation: str | None = None,
) -> Draft:
    """Draft a rule that fires on this event. If a waiting draft has the same condition, that one is revised."""
    example = example_of(case)
    existing = RuleSet(scope, case.folder).everything()
    rule = _changed(draft_rule(example, taken=[each.name for each in existing]), advice, name, pattern)
    if same := next((each for each in listing(scope) if each.rule.conditions == rule.conditions), None):
        return revise(scope, same.id, advice=advice, name=name)
    _require_valid(scope, rule, example, existing)
    return stored_rules.add_draft(scope.db, Draft(scope.owner, 0, rule, example, scope.now, "offered", conversation))


def propose(scope: Scope, example: Event, conversation: str) -> None:
    """Draft a rule to offer later. Do nothing if it fails the checks, or if the same has been offered."""
    existing = RuleSet(scope, example.folder).everything()
    try:
        rule = draft_rule(example, taken=[each.name for each in existing])
    except MindyouError:
        return
    if _faults(scope, rule, example, existing):
        return
    with scope.db.transaction(scope.owner):
        same = next((each for each in stored_rules.drafts(scope.db, scope.owner) if each.rule.repeats(rule)), None)
        if same is None:
            stored_rules.add_draft(scope.db, Draft(scope.owner, 0, rule, example, scope.now, "new", conversation))
        elif same.state == "new":
            stored_rules.save_draft(scope.db, same._replace(example=example, conversation=conversation))


def revise(
    scope: Scope, draft_id: int, *, advice: str | None = None, name: str | None = None, pattern: str | None = None
) -> Draft:
    """Change the parts of a draft that are given. Raises if the result fails the checks."""
    draft = get(scope, draft_id)
    draft = draft._replace(rule=_changed(draft.rule, advice, name, pattern), state="offered")
    _require_valid(scope, draft.rule, draft.example, RuleSet(scope, draft.example.folder).everything())
    stored_rules.save_draft(scope.db, draft)
    return draft


def accept(
    scope: Scope,
    draft_id: int,
    place: library.Place,
    *,
    advice: str | None = None,
    name: str | None = None,
    project: str | None = None,
) -> ParsedRule:
    """Save the draft as a rule. Its project is the one that it came from or, if it has none, `project`."""
    draft = revise(scope, draft_id, advice=advice, name=name)
    if not draft.rule.advice:
        raise MindyouError("invalid_argument", "rules.draft_needs_advice", field="advice", id=draft_id)
    saved = library.add(scope, to_markdown(draft.rule), place=place, project=draft.example.folder or project)
    stored_rules.delete_draft(scope.db, draft)
    return saved


def cancel(scope: Scope, draft_id: int) -> Draft:
    """Decline a draft. Its advice and example are erased, and its condition is kept so that it is not offered again."""
    draft = get(scope, draft_id)
    emptied = draft._replace(rule=draft.rule._replace(advice=""), example=Event(draft.example.kind), state="cancelled")
    stored_rules.save_draft(scope.db, emptied)
    return draft._replace(state="cancelled")


def _changed(rule: Rule, advice: str | None, name: str | None, pattern: str | None) -> Rule:
    if any(len(part or "") > TEXT_CHARACTERS for part in (advice, name, pattern)):
        raise MindyouError("limit_exceeded", "rules.draft_too_long", limit=TEXT_CHARACTERS)
    if advice:
        rule = rule._replace(advice=mask(clean(advice)).strip())
    if name:
        rule = rule._replace(name=one_line(mask(clean(name))))
    return with_pattern(rule, clean(pattern)) if pattern else rule


def _faults(scope: Scope, rule: Rule, example: Event, existing: list[Rule]) -> list[Phrase]:
    return check_draft(rule, example, existing, scope.local(scope.now))


def _require_valid(scope: Scope, rule: Rule, example: Event, existing: list[Rule]) -> None:
    if faults := _faults(scope, rule, example, existing):
        reason = faults[0]
        for fault in faults[1:]:
            reason = phrase("rules.both", first=reason, second=fault)
        raise MindyouError("invalid_argument", "rules.draft_refused", reason=reason)

"""Making, revising and settling rule drafts.

Code drafts the name and the condition, the agent or the user writes the advice, and the user decides whether it is
saved.
"""

from typing import TypedDict, Unpack, get_args

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.rules import library
from mindyou.engine.rules.examples import example_of
from mindyou.engine.rules.rule_set import RuleSet
from mindyou.engine.runtime import Scope
from mindyou.language.secrets import mask
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event, Role, tool_names
from mindyou.model.limits import TEXT_CHARACTERS
from mindyou.model.rule import Draft, Rule, Trigger
from mindyou.model.text import clean, one_line
from mindyou.rules.conditions import from_argument
from mindyou.rules.drafting import (
    STANDING,
    TRIGGERS,
    check_draft,
    draft_rule,
    draft_standing,
    with_condition,
    with_pattern,
)
from mindyou.rules.reading import ParsedRule
from mindyou.rules.writing import to_markdown
from mindyou.store import rules as stored_rules

EVENTS = {**STANDING, **{trigger: kind for kind, trigger in TRIGGERS.items()}}
"""The triggers for which a rule can be drafted, and the kind of event that is the case of each."""


class Changes(TypedDict, total=False):
    """What a person or an agent may say about a draft. None leaves a part as it is."""

    advice: str | None
    name: str | None
    pattern: str | None
    paths: str | None
    time_window: str | None
    priority: int | None
    inject_as: Role | None
    hold: bool | None


def case_for(trigger: str, example: str | None, tool: str | None, folder: str | None) -> tuple[Trigger, Event]:
    """Return the trigger of this name, and the event that a rule for it must match.

    `example` is the text to wait for or, before a tool and during a task, the command.
    """
    known = next((each for each in EVENTS if each == trigger), None)
    if known is None:
        raise MindyouError("invalid_argument", "advice.one_of", field="event", name="event", known=", ".join(EVENTS))
    kind = EVENTS[known]
    if known not in STANDING and not example:
        raise MindyouError("invalid_argument", "advice.needs_example", field="example")
    if kind == "before_tool" and example:
        return known, Event(kind, "", tool_names(tool or "bash"), {"command": example}, folder)
    names = tool_names(tool) if tool and kind in ("before_tool", "tool_error", "tool_success") else ()
    return known, Event(kind, "" if known in STANDING else example or "", names, folder=folder)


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
    trigger: Trigger | None = None,
    *,
    conversation: str | None = None,
    **changes: Unpack[Changes],
) -> Draft:
    """Draft a rule that fires on this event. If a waiting draft is the same lesson, that one is revised.

    `trigger` is needed only where the event does not imply it.
    """
    example = example_of(case)
    existing = RuleSet(scope, case.folder).everything()
    rule = _drafted(example, trigger, existing, changes)
    if same := next((each for each in listing(scope) if each.rule.repeats(rule)), None):
        return revise(scope, same.id, **changes)
    _require_valid(scope, rule, example, existing)
    return stored_rules.add_draft(scope.db, Draft(scope.owner, 0, rule, example, scope.now, "offered", conversation))


def write(scope: Scope, case: Event, trigger: Trigger, place: library.Place, **changes: Unpack[Changes]) -> ParsedRule:
    """Draft, check and save a rule in one step, for a user who has given all of it themselves."""
    if not (changes.get("advice") or "").strip():
        raise MindyouError("invalid_argument", "rules.needs_advice", field="advice")
    example = example_of(case)
    existing = RuleSet(scope, case.folder).everything()
    rule = _drafted(example, trigger, existing, changes)
    # The user has seen what the built-in says, and wants better.
    _require_valid(scope, rule, example, [each for each in existing if each.origin != "built-in"])
    return library.add(scope, to_markdown(rule), place=place, project=case.folder)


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


def revise(scope: Scope, draft_id: int, **changes: Unpack[Changes]) -> Draft:
    """Change the parts of a draft that are given. Raises if the result fails the checks."""
    draft = get(scope, draft_id)
    draft = draft._replace(rule=_changed(draft.rule, changes), state="offered")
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


def _drafted(example: Event, trigger: Trigger | None, existing: list[Rule], changes: Changes) -> Rule:
    taken = [each.name for each in existing]
    if trigger is None and example.kind in ("start", "before_tool"):
        trigger = "conversation_start" if example.kind == "start" else "pre_tool"
    if trigger in STANDING:
        advice = mask(clean(changes.get("advice") or "")[:TEXT_CHARACTERS])
        return _changed(draft_standing(trigger, example, advice, taken), changes)
    return _changed(draft_rule(example, taken=taken), changes)


def _changed(rule: Rule, changes: Changes) -> Rule:
    _check_values(rule, changes)
    if advice := changes.get("advice"):
        rule = rule._replace(advice=mask(clean(advice)).strip())
    if name := changes.get("name"):
        rule = rule._replace(name=one_line(mask(clean(name))))
    if pattern := changes.get("pattern"):
        rule = with_pattern(rule, clean(pattern))
    for key, text in (("paths", changes.get("paths")), ("time_window", changes.get("time_window"))):
        rule = with_condition(rule, from_argument(key, clean(text))) if text else rule
    if (priority := changes.get("priority")) is not None:
        rule = rule._replace(priority=priority)
    if (hold := changes.get("hold")) is not None:
        # Whoever asks for a hold means every such call, not only a conversation's first.
        rule = rule._replace(hold=hold, repeat=hold)
    return rule._replace(inject_as=changes.get("inject_as") or rule.inject_as)


def _check_values(rule: Rule, changes: Changes) -> None:
    """Raise for a value of the wrong type or size, or one that this rule's trigger cannot use."""
    for key, value in changes.items():
        if value is not None and key not in ("priority", "hold") and not isinstance(value, str):
            raise MindyouError("invalid_argument", "tools.not_text", field=key, name=key)
        if isinstance(value, str) and len(value) > TEXT_CHARACTERS:
            raise MindyouError("limit_exceeded", "rules.draft_too_long", limit=TEXT_CHARACTERS)
    priority, hold, role = changes.get("priority"), changes.get("hold"), changes.get("inject_as")
    if priority is not None and not (type(priority) is int and 0 <= priority <= 100):
        raise MindyouError("invalid_argument", "rules.draft_bad_priority", field="priority")
    if role is not None and role not in get_args(Role):
        raise MindyouError(
            "invalid_argument", "advice.one_of", field="inject_as", name="inject_as", known="user, assistant"
        )
    if hold is not None and type(hold) is not bool:
        raise MindyouError("invalid_argument", "rules.not_a_flag", field="hold", key="hold", value=hold)
    if hold and rule.trigger != "pre_tool":
        raise MindyouError("invalid_argument", "rules.nothing_to_hold", field="hold")
    if changes.get("paths") and rule.trigger not in ("pre_tool", "on_task", "tool_error", "post_tool"):
        raise MindyouError("invalid_argument", "rules.draft_no_paths", field="paths")


def _faults(scope: Scope, rule: Rule, example: Event, existing: list[Rule]) -> list[Phrase]:
    return check_draft(rule, example, existing, scope.local(scope.now))


def _require_valid(scope: Scope, rule: Rule, example: Event, existing: list[Rule]) -> None:
    if faults := _faults(scope, rule, example, existing):
        reason = faults[0]
        for fault in faults[1:]:
            reason = phrase("rules.both", first=reason, second=fault)
        raise MindyouError("invalid_argument", "rules.draft_refused", reason=reason)

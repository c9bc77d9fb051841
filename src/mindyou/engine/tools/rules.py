"""The `rule_draft` and `rule_save` tools, with which an agent drafts a rule and passes on the user's choice."""

from typing import cast, get_args

from mindyou.engine.conversations import presence
from mindyou.engine.rules import drafts
from mindyou.engine.runtime import Scope
from mindyou.engine.tools.results import View
from mindyou.engine.tools.tool import Arguments, Caller, Tool
from mindyou.model.errors import MindyouError
from mindyou.model.event import Role
from mindyou.rules.writing import condition_keys

_CHOICES = ("project", "personal", "cancel")


def _draft(scope: Scope, caller: Caller, arguments: Arguments) -> View:
    """`rule_draft`: revise the draft with this `id`, or make one from an example of the event."""
    _require_person(scope, caller)
    changes = cast(drafts.Changes, {key: arguments.get(key) for key in drafts.Changes.__annotations__})
    if "id" in arguments:
        draft = drafts.revise(scope, _id(arguments), **changes)
    else:
        event, example, tool = (_text(arguments, key) for key in ("event", "example", "tool"))
        trigger, case = drafts.case_for(event or "", example, tool, _folder(scope, caller))
        draft = drafts.create(scope, case, trigger, conversation=caller.conversation, **changes)
    keys, _ = condition_keys(draft.rule)
    return {
        "id": str(draft.id),
        "name": draft.rule.name,
        "event": draft.rule.trigger,
        "pattern": draft.pattern,
        **{key: ", ".join(keys[key].values) for key in ("paths", "time_window") if key in keys},
        "advice": draft.rule.advice,
        "priority": draft.rule.priority,
        "inject_as": draft.rule.inject_as,
        **({"hold": True} if draft.rule.hold else {}),
        "next": scope.say("advice.ask_now"),
    }


def _save(scope: Scope, caller: Caller, arguments: Arguments) -> View:
    """`rule_save`: save a draft as a project's or a personal rule, or discard it."""
    _require_person(scope, caller)
    draft_id, choice = _id(arguments), _one_of(arguments, "choice", _CHOICES)
    if choice == "cancel":
        return {"name": drafts.cancel(scope, draft_id).rule.name, "saved": False}
    rule, warnings = drafts.accept(
        scope,
        draft_id,
        "project" if choice == "project" else "personal",
        advice=_text(arguments, "advice"),
        project=_folder(scope, caller),
    )
    said = [warning.say(scope.settings.language) for warning in warnings]
    return {"name": rule.name, "saved": True, "place": choice, "path": rule.path, "warnings": said}


def _folder(scope: Scope, caller: Caller) -> str | None:
    return presence.known(scope, caller.conversation, caller.host).folder


def _require_person(scope: Scope, caller: Caller) -> None:
    """Refuse a call from an unattended conversation, where nobody can approve a rule."""
    if not caller.is_attended(scope):
        raise MindyouError("not_allowed", "advice.unattended")


def _id(arguments: Arguments) -> int:
    given = str(arguments.get("id"))
    if not (given.isascii() and given.isdigit() and len(given) < 19):
        raise MindyouError("invalid_argument", "tools.bad_id", field="id")
    return int(given)


def _text(arguments: Arguments, name: str) -> str | None:
    value = arguments.get(name)
    if value is not None and not isinstance(value, str):
        raise MindyouError("invalid_argument", "tools.not_text", field=name, name=name)
    return value


def _one_of(arguments: Arguments, name: str, known: tuple[str, ...]) -> str:
    value = _text(arguments, name)
    if value is None or value not in known:
        raise MindyouError("invalid_argument", "advice.one_of", field=name, name=name, known=", ".join(known))
    return value


TOOLS = (
    Tool(
        "rule_draft",
        "advice.rule_draft",
        {
            "id": {"type": "string"},
            "advice": {"type": "string", "description": "advice.advice"},
            "event": {"type": "string", "enum": tuple(drafts.EVENTS), "description": "advice.event"},
            "example": {"type": "string", "description": "advice.example"},
            "tool": {"type": "string"},
            "name": {"type": "string"},
            "pattern": {"type": "string", "description": "advice.pattern"},
            "paths": {"type": "string", "description": "advice.paths"},
            "time_window": {"type": "string", "description": "advice.time_window"},
            "priority": {"type": "integer", "minimum": 0, "maximum": 100},
            "inject_as": {"type": "string", "enum": get_args(Role)},
            "hold": {"type": "boolean", "description": "advice.hold"},
        },
        ("advice",),
        _draft,
    ),
    Tool(
        "rule_save",
        "advice.rule_save",
        {"id": {"type": "string"}, "choice": {"type": "string", "enum": _CHOICES}, "advice": {"type": "string"}},
        ("id", "choice"),
        _save,
    ),
)

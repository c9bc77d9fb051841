"""The `rule_draft` and `rule_save` tools, with which an agent drafts a rule and passes on the user's choice."""

from mindyou.engine.conversations import presence
from mindyou.engine.rules import drafts
from mindyou.engine.runtime import Scope
from mindyou.engine.tools.results import View
from mindyou.engine.tools.tool import Arguments, Caller, Tool
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event, tool_names
from mindyou.rules.drafting import TRIGGERS

_KINDS = {trigger: kind for kind, trigger in TRIGGERS.items()}
_CHOICES = ("project", "personal", "cancel")


def _draft(scope: Scope, caller: Caller, arguments: Arguments) -> View:
    """`rule_draft`: revise the draft with this `id`, or make one from an example of the event."""
    _require_person(scope, caller)
    advice, name, pattern = (_text(arguments, key) for key in ("advice", "name", "pattern"))
    if "id" in arguments:
        draft = drafts.revise(scope, _id(arguments), advice=advice, name=name, pattern=pattern)
    else:
        case = _example_event(scope, caller, arguments)
        draft = drafts.create(scope, case, advice=advice, name=name, pattern=pattern, conversation=caller.conversation)
    return {
        "id": str(draft.id),
        "name": draft.rule.name,
        "event": draft.rule.trigger,
        "pattern": draft.pattern,
        "advice": draft.rule.advice,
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


def _example_event(scope: Scope, caller: Caller, arguments: Arguments) -> Event:
    """Return the event that a new rule must match, built from the call's `event`, `example` and `tool`."""
    example = _text(arguments, "example")
    if not example:
        raise MindyouError("invalid_argument", "advice.needs_example", field="example")
    event = _one_of(arguments, "event", tuple(_KINDS))
    kind = next(kind for trigger, kind in _KINDS.items() if trigger == event)
    tool = _text(arguments, "tool") if kind in ("tool_error", "tool_success") else None
    return Event(kind, example, tool_names(tool) if tool else (), folder=_folder(scope, caller))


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
            "event": {"type": "string", "enum": tuple(_KINDS), "description": "advice.event"},
            "example": {"type": "string", "description": "advice.example"},
            "tool": {"type": "string"},
            "name": {"type": "string"},
            "pattern": {"type": "string", "description": "advice.pattern"},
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

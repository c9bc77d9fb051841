"""The `reminder_*` tools, for all the owner's reminders and to-dos, whichever conversation made them."""

from typing import TypeVar

from mindyou.engine.conversations import presence
from mindyou.engine.reminders import actions, creating, fields, lookup
from mindyou.engine.reminders.actions import Edit
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Scope
from mindyou.engine.tools import hookless, results
from mindyou.engine.tools.results import View
from mindyou.engine.tools.tool import Arguments, Caller, Schema, Tool
from mindyou.model.errors import MindyouError
from mindyou.model.limits import SHORTEST_INTERVAL_SECONDS
from mindyou.model.reminder import Reminder
from mindyou.schedule.arguments import whole
from mindyou.schedule.moments import local_time
from mindyou.store import channels

Value = TypeVar("Value")

_PAGE_SIZE = 25
_ACTION_ARGUMENTS = {
    "done": (),
    "cancel": (),
    "reopen": (),
    "delete": (),
    "snooze": ("when",),
    "skip": ("when",),
    "edit": ("text", "when", "ahead", "after_done", "exceptions", "on", "todo", "important", "channels", "nag_seconds"),
    "move": (),
    "pause": (),
    "resume": (),
}
_JSON_TYPES: dict[type, str] = {str: "string", bool: "boolean", list: "array"}


def _list(scope: Scope, caller: Caller, arguments: Arguments) -> View:
    """`reminder_list`: one page of the reminders that hold every search word."""
    _require_person(scope, caller)
    words = (_typed(arguments, "search", str) or "").casefold().split()
    offset = whole(arguments.get("offset", 0))
    if offset is None or offset < 0:
        raise MindyouError("invalid_argument", "tools.bad_offset", field="offset")
    found = [
        reminder
        for reminder in lookup.everything(scope, closed_too=bool(_typed(arguments, "include_closed", bool)))
        if all(word in " ".join(results.visible_words(reminder, caller.conversation)).casefold() for word in words)
    ]
    page = sorted(found, key=_soonest_first)[offset : offset + _PAGE_SIZE]
    return {
        "now": local_time(
            scope.now.replace(second=0, microsecond=0), scope.settings.time_zone, scope.settings.language
        ),
        "total": len(found),
        "items": [results.summary(scope, reminder, caller.conversation) for reminder in page],
    } | ({"channels": names} if (names := channels.names(scope.db, scope.owner)) else {})


def _add(scope: Scope, caller: Caller, arguments: Arguments) -> View:
    """`reminder_add`: add an unbound reminder or a to-do."""
    _require_person(scope, caller)
    new = NewReminder(
        _typed(arguments, "text", str) or "",
        _timing(arguments),
        conversation=caller.conversation,
        channels=_channels(arguments) or (),
        until_done=bool(_typed(arguments, "todo", bool)),
        important=bool(_typed(arguments, "important", bool)),
        nag=_nag(arguments) or None,
        author="agent",
        on=_typed(arguments, "on", str),
    )
    reminder, warnings = hookless.warned(scope, caller, creating.add(scope, new))
    return results.summary(scope, reminder, caller.conversation, warnings) | results.link(scope, reminder)


def _update(scope: Scope, caller: Caller, arguments: Arguments) -> View:
    """`reminder_update`: apply one action to a reminder. Another conversation's bound one cannot be edited."""
    _require_person(scope, caller)
    given_id, action = results.checked_id(arguments.get("id")), _typed(arguments, "action", str)
    if action not in _ACTION_ARGUMENTS:
        raise MindyouError("invalid_argument", "tools.bad_action", field="action", actions=", ".join(_ACTION_ARGUMENTS))
    if needless := sorted(arguments.keys() - {"id", "action", *_ACTION_ARGUMENTS[action]}):
        raise MindyouError("invalid_argument", "tools.needless_argument", name=", ".join(needless), action=action)
    reminder = results.find(scope, given_id)
    if reminder is None:
        raise MindyouError("schedule_not_found", "tools.no_reminder", field="id")
    if action == "delete":
        actions.delete(scope, reminder.id)
        return {"id": given_id, "deleted": True}
    if action == "edit" and results.is_foreign(reminder, caller.conversation):
        raise MindyouError("not_allowed", "tools.foreign", id=reminder.id)
    if action == "move":
        changed, warnings = _moved_here(scope, caller, reminder)
    else:
        receipt = _apply_action(scope, reminder.id, action, arguments)
        changed, warnings = hookless.warned(scope, caller, receipt) if "on" in arguments else receipt
    return results.summary(scope, changed, caller.conversation, warnings)


def _apply_action(scope: Scope, reminder_id: int, action: str, arguments: Arguments) -> Receipt:
    when = _typed(arguments, "when", str)
    if action == "edit":
        changes = Edit(
            _typed(arguments, "text", str),
            timing=_timing(arguments),
            channels=_channels(arguments),
            until_done=_typed(arguments, "todo", bool),
            important=_typed(arguments, "important", bool),
            nag=_nag(arguments),
            on=_typed(arguments, "on", str),
        )
        return actions.edit(scope, reminder_id, changes, by="agent")
    if action == "snooze":
        if when is None:
            raise MindyouError("unreadable_time", "tools.snooze_needs_when", field="when")
        return actions.snooze(scope, reminder_id, when)
    if action == "skip":
        return actions.skip(scope, reminder_id, when)
    if act := {"reopen": actions.reopen, "pause": actions.pause, "resume": actions.resume}.get(action):
        return Receipt(act(scope, reminder_id))
    if action == "done":
        return actions.done_with_receipt(scope, reminder_id, "agent")
    return Receipt(actions.cancel(scope, reminder_id, "agent"))


def _channels(arguments: Arguments) -> list[str] | None:
    names = _typed(arguments, "channels", list)
    return None if names is None else [fields.name(name, "channels") for name in names]


def _nag(arguments: Arguments) -> int | None:
    """Return the nag's interval. 0 means none."""
    nag = arguments.get("nag_seconds")
    return 0 if whole(nag) == 0 else fields.seconds(whole(nag) or nag, "nag_seconds", SHORTEST_INTERVAL_SECONDS)


def _timing(arguments: Arguments) -> Timing:
    when, after_done, exceptions = (_typed(arguments, name, str) for name in ("when", "after_done", "exceptions"))
    one = arguments.get("ahead")
    ahead = one if isinstance(one, str) else _typed(arguments, "ahead", list)
    return Timing(when=when, ahead=ahead, after_done=after_done, exceptions=exceptions)


def _moved_here(scope: Scope, caller: Caller, reminder: Reminder) -> Receipt:
    """Move a stranded reminder to the caller's conversation. One whose own is still open is refused."""
    if not reminder.bound or (
        results.is_foreign(reminder, caller.conversation) and not presence.is_gone(scope, reminder.conversation or "")
    ):
        raise MindyouError("not_allowed", "tools.not_stranded", id=reminder.id)
    return actions.edit(scope, reminder.id, Edit(conversation=caller.conversation))


def _require_person(scope: Scope, caller: Caller) -> None:
    """Refuse a call from an unattended conversation, where no person can have asked for it."""
    if not caller.is_attended(scope):
        raise MindyouError("not_allowed", "tools.unattended")


def _typed(arguments: Arguments, name: str, kind: type[Value]) -> Value | None:
    """Return an argument, or None if it is absent. Raises MindyouError if it has another type."""
    value = arguments.get(name)
    if value is None or isinstance(value, kind):
        return value
    raise MindyouError("invalid_argument", "tools.bad_type", field=name, name=name, kind=_JSON_TYPES[kind])


def _soonest_first(reminder: Reminder) -> tuple[int, float]:
    """Return a sort key: dated reminders by time, then undated ones by id, then closed ones, latest first."""
    if not reminder.is_open:
        return 2, -(reminder.closed_at or reminder.updated_at).timestamp()
    at = results.due_at(reminder)
    return (0, at.timestamp()) if at else (1, reminder.id)


_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}
_WHEN = {**_TEXT, "description": "tools.when"}
_LISTED_BY: dict[str, Schema] = {"search": _TEXT, "include_closed": _FLAG, "offset": {"type": "integer"}}
_ADDED_WITH: dict[str, Schema] = {
    "text": _TEXT,
    "when": _WHEN,
    "ahead": {"type": "array", "items": _TEXT, "description": "tools.ahead"},
    "after_done": {**_TEXT, "description": "tools.after_done"},
    "exceptions": {**_TEXT, "description": "tools.exceptions"},
    "on": {**_TEXT, "description": "tools.on"},
    "todo": {**_FLAG, "description": "tools.todo"},
    "important": _FLAG,
    "channels": {"type": "array", "items": _TEXT},
    "nag_seconds": {"type": "integer", "description": "tools.nag_seconds"},
}
_UPDATED_WITH: dict[str, Schema] = {
    "id": _TEXT,
    "action": {"type": "string", "enum": list(_ACTION_ARGUMENTS)},
    "when": {**_TEXT, "description": "tools.new_when"},
    "ahead": {"type": "array", "items": _TEXT},
    "after_done": _TEXT,
    "exceptions": _TEXT,
    "on": _TEXT,
    "text": _TEXT,
    "todo": _FLAG,
    "important": _FLAG,
    "channels": {"type": "array", "items": _TEXT},
    "nag_seconds": {"type": "integer"},
}

TOOLS = (
    Tool("reminder_list", "tools.reminder_list", _LISTED_BY, (), _list, read_only=True),
    Tool("reminder_add", "tools.reminder_add", _ADDED_WITH, ("text",), _add),
    Tool("reminder_update", "tools.reminder_update", _UPDATED_WITH, ("id", "action"), _update),
)

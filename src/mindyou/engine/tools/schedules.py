"""The four `schedule_*` tools, which follow dsh's, and the selectors with which a call gives a time.

Arguments are checked in dsh's order, so that a call with two mistakes gets the error code that dsh would give.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from mindyou.engine.reminders import actions, creating, fields, lookup
from mindyou.engine.reminders.actions import Edit
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Scope
from mindyou.engine.tools import hookless, results
from mindyou.engine.tools.results import View
from mindyou.engine.tools.tool import Arguments, Caller, Schema, Tool
from mindyou.model.errors import MindyouError
from mindyou.model.limits import TITLE_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.schedule import build
from mindyou.schedule.zones import canonical_name

_MISSES = ("schedule_not_found", "schedule_ended", "schedule_conflict")
_TEXT = {"type": "string"}
_SELECTOR_KEYS = {
    "at": ("date", "time", "time_zone"),
    "daily": ("time", "time_zone"),
    "weekly": ("time", "time_zone", "weekdays"),
    "cron": ("expression", "time_zone"),
}


def _create(scope: Scope, caller: Caller, arguments: Arguments) -> View:
    """`schedule_create`: add a reminder that is bound to the calling conversation."""
    given = _selectors_in(arguments)
    on = arguments.get("on")
    if len(given) > 1 or not (given or on):
        raise MindyouError("invalid_selector", "tools.one_selector", names=", ".join(_SELECTORS))
    prompt, title = _prompt(arguments.get("prompt")), _title(arguments.get("title"))
    timing = _timing_of(scope, given[0], arguments[given[0]], scope.settings.time_zone) if given else Timing()
    with _dsh_codes():
        receipt = creating.add(
            scope,
            NewReminder(
                prompt,
                timing,
                title,
                caller.conversation,
                bound=True,
                author="agent",
                on=None if on is None else fields.trigger(on),
            ),
        )
    reminder, warnings = hookless.warned(scope, caller, receipt)
    return results.schedule_view(scope, reminder, warnings) | results.link(scope, reminder)


def _list(scope: Scope, caller: Caller, _: Arguments) -> list[View]:
    """`schedule_list`: the reminders made in this conversation. An unattended one sees only its bound ones."""
    attended = caller.is_attended(scope)
    made_here = lookup.made_in(scope, caller.conversation)
    return [results.schedule_view(scope, reminder) for reminder in made_here if reminder.bound or attended]


def _update(scope: Scope, caller: Caller, arguments: Arguments) -> View:
    """`schedule_update`: edit a reminder. One that is missing, ended or changed meanwhile gives `updated: false`."""
    given = _selectors_in(arguments)
    if len(given) > 1:
        raise MindyouError("invalid_selector", "reminders.several", names=", ".join(given))
    given_id = results.checked_id(arguments.get("id"))
    if set(arguments) == {"id"}:
        raise MindyouError("invalid_selector", "tools.empty_update")
    title = _title(arguments["title"]) if "title" in arguments else None
    prompt = _prompt(arguments["prompt"]) if "prompt" in arguments else None
    if "every_seconds" in arguments:
        _timing_of(scope, "every_seconds", arguments["every_seconds"], "UTC")
    try:
        reminder = lookup.get_open(scope, _own(scope, caller, given_id).id)
        timing = _new_timing(scope, reminder, given[0], arguments[given[0]]) if given else Timing()
        with _dsh_codes():
            changes = Edit(prompt, title or reminder.title, timing)
            receipt = actions.edit(scope, reminder.id, changes, reminder.revision, "agent")
    except MindyouError as error:
        if error.code not in _MISSES:
            raise
        return {"id": given_id, "updated": False, "code": error.code}
    return results.schedule_view(scope, *receipt)


def _delete(scope: Scope, caller: Caller, arguments: Arguments) -> View:
    """`schedule_delete`: erase a reminder. One that is missing gives `deleted: false`."""
    given_id = results.checked_id(arguments.get("id"))
    try:
        actions.delete(scope, _own(scope, caller, given_id).id)
    except MindyouError as error:
        if error.code not in _MISSES:
            raise
        return {"id": given_id, "deleted": False, "code": error.code}
    return {"id": given_id, "deleted": True}


def _own(scope: Scope, caller: Caller, given_id: str) -> Reminder:
    """Return the reminder if `schedule_list` would show it to this caller, and otherwise raise not-found."""
    reminder = results.find(scope, given_id)
    if reminder and reminder.conversation == caller.conversation and (reminder.bound or caller.is_attended(scope)):
        return reminder
    raise lookup.not_found(given_id)


def _new_timing(scope: Scope, reminder: Reminder, selector: str, value: object) -> Timing:
    """Return the timing for an update. It is empty if the selector repeats the stored rule, even a past one."""
    zone = reminder.schedule.zone if reminder.schedule else scope.settings.time_zone
    timing = _timing_of(scope, selector, value, zone)
    return Timing() if timing.schedule and timing.schedule == reminder.schedule else timing


def _selectors_in(arguments: Arguments) -> list[str]:
    """Return the names of the selectors that a call uses."""
    return [name for name in _SELECTORS if name in arguments]


def _timing_of(scope: Scope, selector: str, value: object, zone: str) -> Timing:
    """Return the timing that a selector's value asks for. `zone` applies if the selector names none."""
    if selector not in ("when", "rrule"):
        return Timing(schedule=_schedule(scope, selector, value, zone))
    if not isinstance(value, str):
        raise MindyouError("invalid_rule", "tools.not_text", name=selector)
    return Timing(when=value) if selector == "when" else Timing(rrule=value)


def _schedule(scope: Scope, selector: str, value: object, zone: str) -> Schedule:
    if selector == "after_seconds":
        return build.after(value, scope.now, zone)
    if selector == "every_seconds":
        return build.every(value, scope.now, zone)
    if selector == "at" and isinstance(value, str):
        return build.at(value, zone, fraction_digits=3)
    if not isinstance(value, dict) or set(value) != set(_SELECTOR_KEYS[selector]):
        raise MindyouError(
            "invalid_rule", "tools.bad_selector", name=selector, keys=", ".join(_SELECTOR_KEYS[selector])
        )
    zone = canonical_name(value["time_zone"])
    if selector == "at":
        return build.at_local(value["date"], value["time"], zone)
    if selector == "daily":
        return build.daily(value["time"], zone)
    if selector == "weekly":
        return build.weekly(value["time"], value["weekdays"], zone)
    return build.strict_cron(value["expression"], zone)


def _prompt(value: object) -> str:
    """Check a prompt and return it unmasked, so that the engine can mask it and say so in the receipt."""
    fields.text(value)
    return str(value)


def _title(value: object) -> str:
    title = fields.title(value)
    # dsh measures a title's length as JavaScript does, in UTF-16 units.
    if len(title.encode("utf-16-le")) > 2 * TITLE_CHARACTERS:
        raise MindyouError("invalid_prompt", "reminders.long_title", field="title", limit=TITLE_CHARACTERS)
    return title


@contextmanager
def _dsh_codes() -> Iterator[None]:
    """Give unreadable time words the code `invalid_rule`, since dsh has no `unreadable_time`."""
    try:
        yield
    except MindyouError as error:
        if error.code == "unreadable_time":
            error.code = "invalid_rule"
        raise


def _object_schema(selector: str) -> dict[str, object]:
    days = {"type": "array", "items": {"type": "integer"}}
    properties = {key: days if key == "weekdays" else _TEXT for key in _SELECTOR_KEYS[selector]}
    return {"type": "object", "properties": properties, "required": _SELECTOR_KEYS[selector]}


_SELECTORS: Mapping[str, Schema] = {
    "when": {**_TEXT, "description": "tools.when"},
    "after_seconds": {"type": "number"},
    "at": {"anyOf": [_TEXT, _object_schema("at")], "description": "tools.at"},
    "every_seconds": {"type": "number", "description": "tools.every_seconds"},
    "daily": {**_object_schema("daily"), "description": "tools.daily"},
    "weekly": {**_object_schema("weekly"), "description": "tools.weekly"},
    "cron": _object_schema("cron"),
    "rrule": _TEXT,
}


_ID = {"id": {"type": "string"}}
_WORDS = {
    "title": {"type": "string"},
    "prompt": {"type": "string", "description": "tools.prompt"},
}
# `schedule_update` refers to `schedule_create` for its arguments' descriptions, which saves tokens in every request.
_UPDATABLE = {
    name: {key: value for key, value in schema.items() if key != "description"}
    for name, schema in {**_WORDS, **_SELECTORS}.items()
    if name != "after_seconds"
}

TOOLS = (
    Tool(
        "schedule_create",
        "tools.schedule_create",
        {**_WORDS, **_SELECTORS, "on": {**_TEXT, "description": "tools.on"}},
        ("title", "prompt"),
        _create,
    ),
    Tool("schedule_list", "tools.schedule_list", {}, (), _list, read_only=True),
    Tool("schedule_update", "tools.schedule_update", {**_ID, **_UPDATABLE}, ("id",), _update),
    Tool("schedule_delete", "tools.schedule_delete", _ID, ("id",), _delete),
)

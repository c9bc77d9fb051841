"""The ways in which `schedule_create` and `schedule_update` are told when."""

from collections.abc import Mapping

from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Scope
from mindyou.engine.tools.tool import Arguments, Schema
from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Schedule
from mindyou.schedule import build
from mindyou.schedule.zones import canonical_name

_TEXT = {"type": "string"}
_KEYS = {
    "at": ("date", "time", "time_zone"),
    "daily": ("time", "time_zone"),
    "weekly": ("time", "time_zone", "weekdays"),
    "cron": ("expression", "time_zone"),
}


def _object(selector: str) -> dict[str, object]:
    days = {"type": "array", "items": {"type": "integer"}}
    properties = {key: days if key == "weekdays" else _TEXT for key in _KEYS[selector]}
    return {"type": "object", "properties": properties, "required": _KEYS[selector]}


SCHEMAS: Mapping[str, Schema] = {
    "when": {**_TEXT, "description": "tools.when"},
    "after_seconds": {"type": "number", "description": "tools.after_seconds"},
    "at": {"anyOf": [_TEXT, _object("at")], "description": "tools.at"},
    "every_seconds": {"type": "number", "description": "tools.every_seconds"},
    "daily": {**_object("daily"), "description": "tools.daily"},
    "weekly": {**_object("weekly"), "description": "tools.weekly"},
    "cron": {**_object("cron"), "description": "tools.cron"},
    "rrule": {**_TEXT, "description": "tools.rrule"},
}


def given(arguments: Arguments) -> list[str]:
    return [name for name in SCHEMAS if name in arguments]


def timing_of(scope: Scope, selector: str, value: object, zone: str) -> Timing:
    """`zone` serves the selectors that name none."""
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
    if not isinstance(value, dict) or set(value) != set(_KEYS[selector]):
        raise MindyouError("invalid_rule", "tools.bad_selector", name=selector, keys=", ".join(_KEYS[selector]))
    zone = canonical_name(value["time_zone"])
    if selector == "at":
        return build.at_local(value["date"], value["time"], zone)
    if selector == "daily":
        return build.daily(value["time"], zone)
    if selector == "weekly":
        return build.weekly(value["time"], value["weekdays"], zone)
    return build.cron(value["expression"], zone)

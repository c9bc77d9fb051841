"""Checks on the values that a reminder is made from. They may come from JSON, so no type is taken for granted."""

import os
import re
from collections.abc import Sequence
from typing import get_args

from mindyou.engine.runtime import Scope
from mindyou.language.secrets import mask
from mindyou.model import limits
from mindyou.model.errors import MindyouError
from mindyou.model.text import clean, one_line
from mindyou.model.trigger import Trigger, TriggerKind
from mindyou.rules.folders import project_root
from mindyou.schedule.shown import shown

_LONGEST_SECONDS = 100 * 366 * 86_400
_TRIGGER_KINDS: dict[str, TriggerKind] = {kind: kind for kind in get_args(TriggerKind) if kind != "watch"}
_KINDS = ", ".join(_TRIGGER_KINDS)
_EXAMPLES = {
    "path": "path:auth.py",
    "command": "command:commit",
    "project": "project:billing",
    "topic": "topic:budget",
    "signal": "signal:deployed",
}


def text(value: object) -> str:
    """Check a reminder's text, and return it trimmed, with secrets masked."""
    if not isinstance(value, str) or not one_line(value[: limits.TEXT_CHARACTERS * 2]):
        raise MindyouError("invalid_prompt", "reminders.blank_text", field="text")
    if len(value.strip()) > limits.TEXT_CHARACTERS:
        raise MindyouError("invalid_prompt", "reminders.long_text", field="text", limit=limits.TEXT_CHARACTERS)
    return mask(clean(value.strip()))


def title(value: object) -> str:
    """Check a title, and return it as one line, with secrets masked."""
    if isinstance(value, str) and len(value.strip()) > limits.TITLE_CHARACTERS:
        raise MindyouError("invalid_prompt", "reminders.long_title", field="title", limit=limits.TITLE_CHARACTERS)
    if not isinstance(value, str) or not one_line(value):
        raise MindyouError("invalid_prompt", "reminders.blank_title", field="title")
    return mask(one_line(clean(value)))


def name(value: object, field: str) -> str:
    """Check an id or key that a caller chose. `field` names it in the error."""
    if not isinstance(value, str) or not 0 < len(value) <= limits.NAME_CHARACTERS or not value.isprintable():
        raise MindyouError(
            "invalid_argument", "reminders.bad_name", field=field, name=field, limit=limits.NAME_CHARACTERS
        )
    return value


def seconds(value: object, field: str, least: int) -> int | None:
    """Check an optional whole number of seconds."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= _LONGEST_SECONDS:
        raise MindyouError("invalid_argument", "reminders.bad_seconds", field=field, name=field, least=least)
    return value


def channel_names(scope: Scope, names: Sequence[str]) -> tuple[str, ...]:
    """Check that the owner has these channels, and return the names without repeats."""
    wanted = tuple(dict.fromkeys([names] if isinstance(names, str) else names))
    if not wanted:
        return ()
    from mindyou.store import channels

    known = channels.names(scope.db, scope.owner)
    for channel in wanted:
        if channel not in known:
            key = "reminders.other_channels" if known else "reminders.no_channel"
            raise MindyouError("invalid_argument", key, field="channels", name=repr(channel), known=", ".join(known))
    return wanted


def trigger(value: object) -> Trigger:
    """Read `KIND[:VALUE]`, or check a trigger that the grammar found."""
    if isinstance(value, Trigger):
        value = f"{value.kind}:{value.value or ''}"
    if not isinstance(value, str):
        raise MindyouError("invalid_argument", "triggers.unknown_kind", field="on", kind=shown(value), kinds=_KINDS)
    given_kind, _, given = (part.strip() for part in value.replace("：", ":", 1).partition(":"))
    kind = _TRIGGER_KINDS.get(given_kind.lower().replace("-", "_"))
    if kind is None:
        raise MindyouError(
            "invalid_argument", "triggers.unknown_kind", field="on", kind=shown(given_kind), kinds=_KINDS
        )
    if kind == "turn_end":
        if given:
            raise MindyouError("invalid_argument", "triggers.needless_value", field="on")
        return Trigger(kind)
    if not any(character.isalnum() or (character == "*" and kind == "path") for character in given):
        raise MindyouError("invalid_argument", "triggers.no_value", field="on", example=_EXAMPLES[kind])
    if kind == "path" and not set("[]{}").isdisjoint(given):
        _check_glob(name(given, "on"))
    return Trigger(kind, signal_name(given, "on") if kind == "signal" else mask(name(given, "on")))


def signal_name(value: object, field: str = "name") -> str:
    """Check a signal's name. It goes in a URL, so it has no space or slash."""
    if not isinstance(value, str) or not re.fullmatch(r"\w[\w.:-]{0,99}", value):
        raise MindyouError("invalid_argument", "triggers.bad_signal", field=field, name=shown(value))
    return value


def project(scope: Scope, folder: str | None) -> str | None:
    """Return the top of the project that a folder is in. The user's home folder and the root are no project."""
    root = project_root(folder, scope.runtime.user_home) if folder else None
    return None if root is None or root in (scope.runtime.user_home, os.path.dirname(root)) else clean(root)


def _check_glob(glob: str) -> None:
    from regex import error

    from mindyou.rules.patterns import compiled, from_glob

    try:
        is_sound = (
            glob.count("[") == glob.count("]") and glob.count("{") == glob.count("}") and compiled(from_glob(glob))
        )
    except error:
        is_sound = False
    if not is_sound:
        raise MindyouError("invalid_argument", "triggers.bad_glob", field="on", glob=shown(glob))

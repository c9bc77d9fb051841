"""Checks on the values that a reminder is made from. They may come from JSON, so no type is taken for granted."""

from collections.abc import Sequence

from mindyou.engine.runtime import Scope
from mindyou.language.secrets import mask
from mindyou.model import limits
from mindyou.model.errors import MindyouError
from mindyou.model.text import clean, one_line
from mindyou.store import channels

_LONGEST_SECONDS = 100 * 366 * 86_400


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
    known = channels.names(scope.db, scope.owner) if wanted else []
    for channel in wanted:
        if channel not in known:
            raise MindyouError("invalid_argument", "reminders.no_channel", field="channels", name=repr(channel))
    return wanted

"""The settings that can be configured, and what each accepts."""

import difflib
import unicodedata
from collections.abc import Callable

from mindyou.model.errors import MindyouError
from mindyou.model.limits import ACTIVE_REMINDERS
from mindyou.model.text import clean
from mindyou.schedule.build import read_clock
from mindyou.schedule.zones import canonical_name, zone_named

Reader = Callable[[object], object]
_LONGEST_TEXT = 2_000


def _text(value: object) -> str:
    if not isinstance(value, str) or len(value) > _LONGEST_TEXT:
        raise MindyouError("invalid_config", "setup.config_want_text", limit=_LONGEST_TEXT)
    return clean(value).strip()


def _word(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


def _zone(value: object) -> str:
    return canonical_name(zone_named(unicodedata.normalize("NFKC", _text(value))).key)


def _choice(*choices: str) -> Reader:
    def read(value: object) -> str:
        if _word(value) not in choices:
            raise MindyouError("invalid_config", "setup.config_want_choice", choices=", ".join(choices))
        return _word(value)

    return read


def _language(value: object) -> object:
    return _choice("en", "zh")(_word(value).replace("_", "-").partition("-")[0])


def _capture(value: object) -> object:
    return _choice("silent", "receipt", "off")("off" if _word(value) == "false" else value)


def _number(lowest: int, highest: int) -> Reader:
    def read(value: object) -> int:
        digits = _word(value)
        if not (digits.isascii() and digits.isdigit() and len(digits) < 12 and lowest <= int(digits) <= highest):
            raise MindyouError("invalid_config", "setup.config_want_number", lowest=lowest, highest=highest)
        return int(digits)

    return read


def _flag(value: object) -> bool:
    return _choice("true", "false", "yes", "no", "on", "off")(value) in ("true", "yes", "on")


def _switch(value: object) -> str:
    return "on" if _flag(value) else "off"


def _clock(value: object) -> str:
    return read_clock(_word(value)).strftime("%H:%M")


def _window(value: object) -> str:
    if not _word(value):
        return ""
    ends = _word(value).replace("–", "-").replace("~", "-").split("-")
    if len(ends) != 2 or _clock(ends[0]) == _clock(ends[1]):
        raise MindyouError("invalid_config", "setup.config_want_window")
    return "-".join(map(_clock, ends))


def _names(value: object) -> list[str]:
    items = value if isinstance(value, list) else _text(value).replace("，", ",").split(",")
    return [name for name in map(_text, items) if name]


def _sections(value: object) -> list[dict[str, str]]:
    if not isinstance(value, list) or not all(isinstance(section, dict) for section in value):
        raise MindyouError("invalid_config", "setup.config_want_sections")
    sections = [{_word(key): _text(text) for key, text in section.items()} for section in value]
    if any(section.keys() - {"title"} not in ({"note"}, {"command"}) for section in sections):
        raise MindyouError("invalid_config", "setup.config_want_sections")
    return sections


OWNERS_KEYS: dict[str, Reader] = {
    "time_zone": _zone,
    "language": _language,
    "day_starts": _clock,
    "capture": _capture,
    "settle": _switch,
    "max_wakes": _number(0, 100_000),
    "quiet_hours": _window,
    "weather_place": _text,
    "digest_note": _text,
}
OPERATORS_KEYS: dict[str, Reader] = {
    "history_days": _number(1, 3650),
    "history_records": _number(1, 10_000),
    "digest_sections": _sections,
    "weather_url": _text,
    "local_senders": _names,
    "allow_private_channels": _flag,
    "requests_per_minute": _number(1, 10_000_000),
    "max_reminders": _number(1, ACTIVE_REMINDERS),
}
KEYS = OWNERS_KEYS | OPERATORS_KEYS


def spelled(key: str) -> str:
    return _word(key).replace("-", "_")


def known(key: str) -> str:
    if spelled(key) not in KEYS:
        nearest = difflib.get_close_matches(spelled(key)[:100], KEYS, n=1, cutoff=0)[0]
        raise MindyouError(
            "invalid_config", "setup.config_unknown_key", field="key", key=repr(key[:100]), nearest=nearest
        )
    return spelled(key)


def read_value(key: str, value: object) -> object:
    try:
        return KEYS[key](value)
    except MindyouError as error:
        raise MindyouError(
            "invalid_config", "setup.config_bad_value", field=key, key=key, cause=error.phrase
        ) from error

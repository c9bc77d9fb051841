"""The settings that can be configured and what each accepts; reading and changing `config.toml`."""

import difflib
import locale
import os
import re
import tomllib
import unicodedata
from collections.abc import Callable
from typing import Any

from mindyou import files
from mindyou.catalogue import Language
from mindyou.model.errors import MindyouError
from mindyou.model.limits import ACTIVE_REMINDERS, CONFIG_FILE_BYTES, NESTING_DEPTH
from mindyou.model.text import clean
from mindyou.schedule.build import read_clock
from mindyou.schedule.zones import canonical_name, zone_named

Reader = Callable[[object], object]
_LONGEST_TEXT = 2_000


def read(path: str) -> dict[str, Any]:
    """Parse the file into keywords for `Settings`. Errors are returned in `warnings` and `faults`, never raised."""
    values: dict[str, Any] = {}
    warnings: list[MindyouError] = []
    faults: list[MindyouError] = []
    try:
        table = _parse(path, _file_text(path))
    except MindyouError as error:
        table = {}
        faults.append(error)
    for written, value in table.items():
        try:
            key = known(written)
            values[key] = read_value(key, value)
        except MindyouError as error:
            found = MindyouError("invalid_config", "setup.config_in_file", path=path, cause=error.phrase)
            (warnings if error.field == "key" else faults).append(found)
    if "time_zone" not in values:
        try:
            values["time_zone"] = _machine_zone()
        except MindyouError as error:
            faults.append(error)
    language = values.setdefault("language", machine_language())
    values["warnings"] = [error.explain(language) for error in warnings]
    values["faults"] = [error.explain(language) for error in faults]
    return values


def write(path: str, key: str, value: object) -> None:
    """Set one key, and keep the comments and the order of the rest."""
    import tomlkit

    text = _file_text(path)
    _parse(path, text)
    document = tomlkit.parse(text)
    for written in [written for written in document if written != key and spelled(written) == key]:
        del document[written]
    document[key] = value
    files.write_text(path, tomlkit.dumps(document))


def machine_language() -> Language:
    """The language of this process's locale."""
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None) or locale.getlocale()[0]
    return "zh" if (name or "").lower().startswith(("zh", "chinese")) else "en"


def _file_text(path: str) -> str:
    return files.read_text(path, CONFIG_FILE_BYTES) if os.path.lexists(path) else ""


def _parse(path: str, text: str) -> dict[str, Any]:
    # Deep brackets exhaust the parser's stack, and long dotted keys its time.
    if re.search(rf"(?:[\[{{]\s*){{{NESTING_DEPTH + 1}}}|^(?:[^.=#\n]*+\.){{{NESTING_DEPTH}}}", text, re.MULTILINE):
        raise MindyouError("limit_exceeded", "setup.config_too_deep", path=path, limit=NESTING_DEPTH)
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise MindyouError("limit_exceeded", "setup.config_too_deep", path=path, limit=NESTING_DEPTH) from error
    except ValueError as error:
        raise MindyouError("invalid_config", "setup.config_not_toml", path=path, cause=error) from error


def _machine_zone() -> object:
    name = os.environ.get("TZ", "").lstrip(":")
    if not name or os.path.isabs(name):
        import tzlocal

        try:
            name = (tzlocal.reload_localzone() and tzlocal.get_localzone_name()) or "UTC"
        except (LookupError, ValueError, OSError) as error:
            raise MindyouError("invalid_config", "setup.config_no_zone", cause=error) from error
    try:
        return read_value("time_zone", _ZONE_OF_TZ.get(name, name))
    except MindyouError as error:
        raise MindyouError("invalid_config", "setup.config_no_zone", cause=f"TZ={name}") from error


# Common values of TZ that are not Area/Location names.
_ZONE_OF_TZ = {
    **dict.fromkeys(("GMT", "GMT0", "UTC0", "UCT", "Universal", "Zulu"), "UTC"),
    **dict.fromkeys(("PRC", "CST-8"), "Asia/Shanghai"),
    "Hongkong": "Asia/Hong_Kong",
    "ROC": "Asia/Taipei",
    "Singapore": "Asia/Singapore",
    "Japan": "Asia/Tokyo",
}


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


def _clock_or_off(value: object) -> str:
    return "off" if _word(value) in ("", "off", "false", "no", "never") else _clock(value)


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
    "push_dates_at": _clock_or_off,
    "digest_unchanged": _choice("send", "skip"),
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
    """The key in its standard spelling: lower case, with underscores."""
    return _word(key).replace("-", "_")


def known(key: str) -> str:
    """The key in its standard spelling. Raises, naming the nearest, if there is no such setting."""
    if spelled(key) not in KEYS:
        nearest = difflib.get_close_matches(spelled(key)[:100], KEYS, n=1, cutoff=0)[0]
        raise MindyouError(
            "invalid_config", "setup.config_unknown_key", field="key", key=repr(key[:100]), nearest=nearest
        )
    return spelled(key)


def read_value(key: str, value: object) -> object:
    """Check a value for a known key, and return it in its standard form."""
    try:
        return KEYS[key](value)
    except MindyouError as error:
        raise MindyouError(
            "invalid_config", "setup.config_bad_value", field=key, key=key, cause=error.phrase
        ) from error

"""Reading and changing `config.toml`, and the defaults that come from the machine."""

import locale
import os
import re
import tomllib
from typing import Any

from mindyou import files
from mindyou.catalogue import Language
from mindyou.engine.settings import config_keys
from mindyou.model.errors import MindyouError
from mindyou.model.limits import CONFIG_FILE_BYTES, NESTING_DEPTH


def read(path: str) -> dict[str, Any]:
    """Keywords for `Settings`. Whatever is wrong is returned among them, never raised."""
    values: dict[str, Any] = {}
    warnings: list[MindyouError] = []
    faults: list[MindyouError] = []
    try:
        table = _parse(path, _text(path))
    except MindyouError as error:
        table = {}
        faults.append(error)
    for written, value in table.items():
        try:
            key = config_keys.known(written)
            values[key] = config_keys.read_value(key, value)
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

    text = _text(path)
    _parse(path, text)
    document = tomlkit.parse(text)
    for written in [written for written in document if written != key and config_keys.spelled(written) == key]:
        del document[written]
    document[key] = value
    files.write_text(path, tomlkit.dumps(document))


def machine_language() -> Language:
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None) or locale.getlocale()[0]
    return "zh" if (name or "").lower().startswith(("zh", "chinese")) else "en"


def _text(path: str) -> str:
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
        return config_keys.read_value("time_zone", _ZONE_OF_TZ.get(name, name))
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

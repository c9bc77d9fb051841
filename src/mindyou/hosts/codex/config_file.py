"""Editing Codex's config.toml. Each edit is read back, because tomlkit misplaces keys in some layouts."""

import contextlib
import re
import tomllib
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mindyou.hosts.codex.environment import config_path
from mindyou.model.errors import MindyouError

_SERVERS = "mcp_servers"
_HEADER = f"[{_SERVERS}.mindyou]"
_MARK = "# mindyou"


def read(text: str, *keys: str) -> dict[str, Any]:
    """The table that the keys lead to. Empty if it is absent."""
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise MindyouError("invalid_file", "hosts.unparsable", path=config_path(), cause=error) from error
    for key in keys:
        if not isinstance(table := table.get(key, {}), dict):
            raise MindyouError("invalid_file", "hosts.wrong_shape", path=config_path(), place=key)
    return table


def server(text: str) -> dict[str, Any]:
    return read(text, _SERVERS, "mindyou")


def with_server(text: str, wanted: Mapping[str, object]) -> str:
    """Other keys that the user gave our server stay."""
    entry = {**server(text), **wanted}
    if entry == server(text):
        return text
    appended = (text and text.removesuffix("\n") + "\n\n") + f"{_HEADER}\n{tomlkit.dumps(wanted)}"
    return _first_right(text, entry, appended)


def without_server(text: str) -> str:
    # tomlkit would also take the comments above the next table, which it counts as this one's.
    cut = re.sub(rf"(?m)(?:^\r?\n)?^{re.escape(_HEADER)}\r?\n(?:\w+ = .*\n)+", "", text, count=1)
    return _first_right(text, None, cut) if server(text) else text


def with_defaults(text: str, settings: Mapping[str, int]) -> str:
    """At the very top, a key is in no table and comes between no comment and its subject."""
    return "".join(f"{key} = {value} {_MARK}\n" for key, value in settings.items() if key not in read(text)) + text


def without_defaults(text: str, settings: Mapping[str, int]) -> str:
    for key, value in settings.items():
        text = re.sub(rf"(?m)^{key} = {value} {_MARK}\r?\n", "", text)
    return text


def _first_right(text: str, entry: dict[str, Any] | None, spliced: str) -> str:
    for candidate in (spliced, _by_tomlkit(text, entry)):
        with contextlib.suppress(MindyouError):
            if server(candidate) == (entry or {}) and _rest(candidate) == _rest(text):
                return candidate
    raise MindyouError("invalid_file", "hosts.wrong_shape", path=config_path(), place=_SERVERS)


def _by_tomlkit(text: str, entry: dict[str, Any] | None) -> str:
    with contextlib.suppress(TOMLKitError, ValueError):
        document = tomlkit.parse(text)
        servers: Any = document.get(_SERVERS, {})
        if entry is None:
            del servers["mindyou"]
        elif "mindyou" in servers:
            servers["mindyou"].update({key: value for key, value in entry.items() if server(text).get(key) != value})
        else:
            servers["mindyou"] = entry
        return document.as_string()
    return text


def _rest(text: str) -> dict[str, Any]:
    others = {name: entry for name, entry in read(text, _SERVERS).items() if name != "mindyou"}
    return read(text) | {_SERVERS: others}

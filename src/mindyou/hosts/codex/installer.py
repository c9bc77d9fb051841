"""Installing mindyou in Codex: hooks in hooks.json, the MCP server and two settings in config.toml, and skills.

The user must still tell Codex to trust the hooks.
"""

import contextlib
import os
import re
import shutil
import sys
import tomllib
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.service import CONNECTION_VARIABLES
from mindyou.hosts import entries, record, served_hooks
from mindyou.hosts.changes import Changes
from mindyou.hosts.codex.environment import NAME, UNLOAD_DELAY, config_path, folder
from mindyou.hosts.codex.payloads import EVENTS
from mindyou.hosts.json_file import Path
from mindyou.model.errors import MindyouError
from mindyou.model.finding import Finding

_HOOK_SECONDS = 30
# Codex gives these events at most 3 seconds, and warns about a longer timeout.
_BRIEF_EVENTS = dict.fromkeys(("Interrupt", "SessionEnd"), 3)
_STARTUP_SECONDS = 30
# The grace period makes the first turn wait for the MCP server, instead of starting without its tools.
_DEFAULTS = {UNLOAD_DELAY: 0, "mcp_optional_startup_grace_ms": 5000}
_SERVERS = "mcp_servers"
_HEADER = f"[{_SERVERS}.mindyou]"
_MARK = "# mindyou"
_HOOK_VARIABLES = ("CODEX_HOME", "MINDYOU_ATTENDED", "MINDYOU_REMINDERS_DIR")
_SERVED = served_hooks.Requirement(NAME, NAME, "@openai/codex", "0.177.3")
_SERVED_FIELDS = {
    "PreToolUse": ("transcript_path",),
    "PostToolUse": ("transcript_path", "tool_use_id", "tool_response"),
}


def is_present() -> bool:
    return bool(shutil.which(NAME)) or os.path.isdir(folder())


def install(changes: Changes) -> list[Phrase]:
    is_served = served_hooks.is_met(_SERVED)
    groups = {event: [{"hooks": [_handler(event, is_served)]}] for event in EVENTS}
    entries.install_hooks(changes, _hooks_path(), NAME, groups)
    server = {
        **entries.server_entry(NAME),
        # Codex passes a server only the variables listed here. It does a hook's work too, and sends pushes.
        "env_vars": [*_HOOK_VARIABLES, *record.STORE_VARIABLES, *CONNECTION_VARIABLES],
        "startup_timeout_sec": _STARTUP_SECONDS,
    }
    before = changes.read(config_path())
    config = _with_defaults(_with_server(before, server), _DEFAULTS)
    changes.write(config_path(), config)
    changes.add_skill("mindyou-rules", os.path.join(folder(), "skills"))
    changes.add_skill("mindyou-watch", os.path.join(folder(), "skills"))
    notes = [] if UNLOAD_DELAY in _table(before) else [phrase("hosts.codex_unloads", key=UNLOAD_DELAY)]
    return [phrase("hosts.codex_trust"), *notes, *(finding.message for finding in _settings_findings(config))]


def uninstall(changes: Changes) -> None:
    entries.uninstall_hooks(changes, _hooks_path(), NAME)
    before = changes.read(config_path())
    config = _without_server(_without_defaults(before, _DEFAULTS))
    if config != before:
        changes.write(config_path(), config if config or os.path.islink(config_path()) else None)


def findings() -> list[Finding]:
    current = Changes(folder())
    config, hooks = current.read(config_path()), current.json(_hooks_path())
    complete = {_hooks_path(): entries.has_hooks(hooks, NAME, EVENTS), config_path(): bool(_our_server(config))}
    found = entries.missing_findings(NAME, complete)
    found = found or [served_hooks.route_finding(_SERVED, entries.has_served_hooks(hooks, NAME))]
    found += _settings_findings(config)
    approvals = _table(config, "hooks", "state")
    trusted = {key.partition("hooks.json:")[2] for key, state in approvals.items() if "trusted_hash" in str(state)}
    if not trusted.issuperset(map(_trust_key, entries.our_hooks(hooks, NAME))):
        found.append(Finding(NAME, "problem", phrase("hosts.codex_untrusted")))
    return found


def _handler(event: str, is_served: bool) -> dict[str, object]:
    if is_served and event in _SERVED_FIELDS:
        return served_hooks.handler(_SERVED_FIELDS[event])
    lines = {"command": entries.hook_line(NAME, event=event)}
    if sys.platform == "win32":
        lines["commandWindows"] = entries.powershell_hook_line(NAME, event=event)
    return {"type": "command", **lines, "timeout": _BRIEF_EVENTS.get(event, _HOOK_SECONDS)}


def _settings_findings(config: str) -> list[Finding]:
    """Report settings that prevent wakes or turn hooks off."""
    found = []
    if _table(config).get(UNLOAD_DELAY) != 0:
        found.append(Finding(NAME, "warning", phrase("hosts.codex_never_wakes", key=UNLOAD_DELAY, path=config_path())))
    if not _table(config, "features").get("hooks", True):
        found.append(Finding(NAME, "problem", phrase("hosts.codex_hooks_disabled", path=config_path())))
    return found


def _trust_key(place: Path) -> str:
    """Return the key under which Codex records trust in a handler, such as `session_start:0:0`."""
    _, event, group, _, handler = place
    return f"{re.sub('(?<=.)(?=[A-Z])', '_', str(event)).lower()}:{group}:{handler}"


def _hooks_path() -> str:
    return os.path.join(folder(), "hooks.json")


def _table(text: str, *keys: str) -> dict[str, Any]:
    """Parse TOML and return the table that the keys lead to, or {} if it is absent."""
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise MindyouError("invalid_file", "hosts.unparsable", path=config_path(), cause=error) from error
    for key in keys:
        if not isinstance(table := table.get(key, {}), dict):
            raise MindyouError("invalid_file", "hosts.wrong_shape", path=config_path(), place=key)
    return table


def _our_server(text: str) -> dict[str, Any]:
    return _table(text, _SERVERS, "mindyou")


def _with_server(text: str, wanted: Mapping[str, object]) -> str:
    """Return the config with mindyou's server entry set. Other keys that the user added to the entry are kept."""
    entry = {**_our_server(text), **wanted}
    if entry == _our_server(text):
        return text
    appended = (text and text.removesuffix("\n") + "\n\n") + f"{_HEADER}\n{tomlkit.dumps(wanted)}"
    return _verified_edit(text, entry, appended)


def _without_server(text: str) -> str:
    # Try a plain text cut first: tomlkit would also remove the comments above the next table.
    cut = re.sub(rf"(?m)(?:^\r?\n)?^{re.escape(_HEADER)}\r?\n(?:\w+ = .*\n)+", "", text, count=1)
    return _verified_edit(text, None, cut) if _our_server(text) else text


def _with_defaults(text: str, settings: Mapping[str, int]) -> str:
    """Return the config with each setting that it lacks added, and marked as ours.

    They go at the very top, where they fall into no table and separate no comment from its subject.
    """
    return "".join(f"{key} = {value} {_MARK}\n" for key, value in settings.items() if key not in _table(text)) + text


def _without_defaults(text: str, settings: Mapping[str, int]) -> str:
    """Return the config without the lines that `_with_defaults` added, unless the user has changed them."""
    for key, value in settings.items():
        text = re.sub(rf"(?m)^{key} = {value} {_MARK}\r?\n", "", text)
    return text


def _verified_edit(text: str, entry: dict[str, Any] | None, spliced: str) -> str:
    """Return `spliced`, or else tomlkit's edit, whichever sets our server to `entry` and changes nothing else.

    Each is parsed again to check, because tomlkit misplaces keys in some layouts. Raises MindyouError if neither is
    right.
    """
    for candidate in (spliced, _by_tomlkit(text, entry)):
        with contextlib.suppress(MindyouError):
            if _our_server(candidate) == (entry or {}) and _other_settings(candidate) == _other_settings(text):
                return candidate
    raise MindyouError("invalid_file", "hosts.wrong_shape", path=config_path(), place=_SERVERS)


def _by_tomlkit(text: str, entry: dict[str, Any] | None) -> str:
    """Set our server to `entry` with tomlkit, or remove it for None. Returns the text unchanged if that fails."""
    with contextlib.suppress(TOMLKitError, ValueError):
        document = tomlkit.parse(text)
        servers: Any = document.get(_SERVERS, {})
        if entry is None:
            del servers["mindyou"]
        elif "mindyou" in servers:
            servers["mindyou"].update(
                {key: value for key, value in entry.items() if _our_server(text).get(key) != value}
            )
        else:
            servers["mindyou"] = entry
        return document.as_string()
    return text


def _other_settings(text: str) -> dict[str, Any]:
    others = {name: entry for name, entry in _table(text, _SERVERS).items() if name != "mindyou"}
    return _table(text) | {_SERVERS: others}

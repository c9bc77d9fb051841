"""mindyou's entries in Codex's hooks.json and config.toml. Trusting the hooks is left to the user."""

import os
import re
import shutil
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mindyou.catalogue import Phrase, phrase
from mindyou.hosts import checks, command, hook_entries, record
from mindyou.hosts.changes import Changes
from mindyou.hosts.codex.environment import NAME, UNLOAD_DELAY, config_path, folder
from mindyou.hosts.codex.payloads import EVENTS
from mindyou.model.errors import MindyouError
from mindyou.model.finding import Finding

_SERVERS = "mcp_servers"
_HOOK_SECONDS = 30
# Codex allows these no longer, and warns of a timeout above that.
_BRIEF_EVENTS = dict.fromkeys(("Interrupt", "SessionEnd"), 3)
_STARTUP_SECONDS = 30
# Without the grace, a first turn that comes at once goes without the tools.
_SETTINGS = {UNLOAD_DELAY: 0, "mcp_optional_startup_grace_ms": 5000}
_OURS = "# mindyou"


def is_present() -> bool:
    return bool(shutil.which(NAME)) or os.path.isdir(folder())


def install(changes: Changes) -> list[Phrase]:
    line = command.line("hook", NAME)
    handlers = {
        event: [{"type": "command", "command": line, "timeout": _BRIEF_EVENTS.get(event, _HOOK_SECONDS)}]
        for event in EVENTS
    }
    hook_entries.install(changes, _hooks_path(), NAME, handlers)
    config = _config(changes)
    _add_server(config)
    # At the very top, a key is in no table and comes between no comment and its subject.
    added = "".join(f"{key} = {value} {_OURS}\n" for key, value in _SETTINGS.items() if key not in config)
    changes.write(config_path(), added + config.as_string())
    changes.add_skill("mindyou-rules", os.path.join(folder(), "skills"))
    notes = [phrase("codex.unloads", key=UNLOAD_DELAY)] if UNLOAD_DELAY in added else []
    return [phrase("codex.trust"), *notes, *(each.message for each in _on_settings(_config(changes)))]


def uninstall(changes: Changes) -> None:
    hook_entries.uninstall(changes, _hooks_path(), NAME)
    config, before = _config(changes), changes.read(config_path())
    text = before
    if "mindyou" in _table(config, _SERVERS):
        text = _without_server(config)
    for key, value in _SETTINGS.items():
        text = re.sub(rf"(?m)^{key} = {value} {_OURS}\r?\n", "", text)
    if text != before:
        changes.write(config_path(), text if text.strip() or os.path.islink(config_path()) else None)


def findings() -> list[Finding]:
    current = Changes(folder())
    config, hooks = _config(current), current.json(_hooks_path())
    complete = {
        _hooks_path(): checks.has_hooks(hooks, NAME, EVENTS),
        config_path(): "mindyou" in _table(config, _SERVERS),
    }
    found = checks.incomplete(NAME, complete) + _on_settings(config)
    approvals = _table(_table(config, "hooks"), "state")
    trusted = {key.partition("hooks.json:")[2] for key in approvals if _table(approvals, key).get("trusted_hash")}
    if any(_trust_key(*place[1:]) not in trusted for place in hook_entries.ours(hooks, NAME)):
        found.append(Finding(NAME, "problem", phrase("codex.untrusted")))
    return found


def _add_server(config: tomlkit.TOMLDocument) -> None:
    wanted = {
        **command.server_entry(NAME),
        # Codex hands a server only the variables named, and the server must use the same store as the hooks.
        "env_vars": ["CODEX_HOME", *record.PLACES],
        "startup_timeout_sec": _STARTUP_SECONDS,
    }
    if _SERVERS not in config:
        config[_SERVERS] = tomlkit.table(is_super_table=True)
    servers = _table(config, _SERVERS)
    if "mindyou" not in servers:
        servers["mindyou"] = wanted
    entry = _table(_table(config, _SERVERS), "mindyou")
    entry.update({key: value for key, value in wanted.items() if entry.get(key) != value})


def _without_server(config: tomlkit.TOMLDocument) -> str:
    """Comments after a table's last key count as the table's, but are about what follows."""
    entry = _table(_table(config, _SERVERS), "mindyou")
    block = re.compile(r"(?m)(?:^\r?\n)?^\[mcp_servers\.mindyou\]\r?\n(?:\w+ = .*\n)+")
    cut = block.sub("", config.as_string(), count=1)
    is_plain = all(not isinstance(value, Mapping) for value in entry.values())
    del _table(config, _SERVERS)["mindyou"]
    try:
        if is_plain and tomlkit.parse(cut).unwrap() == tomlkit.parse(config.as_string()).unwrap():
            return cut
    except TOMLKitError:
        pass
    return config.as_string()


def _on_settings(config: tomlkit.TOMLDocument) -> list[Finding]:
    found = []
    if config.get(UNLOAD_DELAY) != 0:
        found.append(Finding(NAME, "warning", phrase("codex.never_wakes", key=UNLOAD_DELAY, path=config_path())))
    if not _table(config, "features").get("hooks", True):
        found.append(Finding(NAME, "problem", phrase("codex.hooks_disabled", path=config_path())))
    return found


def _trust_key(event: object, group: object, _: object, handler: object) -> str:
    return f"{re.sub('(?<=.)(?=[A-Z])', '_', str(event)).lower()}:{group}:{handler}"


def _config(changes: Changes) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(changes.read(config_path()))
    except TOMLKitError as error:
        raise MindyouError("invalid_file", "hosts.unparsable", path=config_path(), cause=error) from error


def _table(container: Mapping[str, Any], key: str) -> MutableMapping[str, Any]:
    """Empty if it is absent."""
    table = container.get(key, {})
    if not isinstance(table, MutableMapping):
        raise MindyouError("invalid_file", "hosts.wrong_shape", path=config_path(), place=key)
    return table


def _hooks_path() -> str:
    return os.path.join(folder(), "hooks.json")

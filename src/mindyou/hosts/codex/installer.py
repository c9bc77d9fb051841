"""mindyou's entries in Codex's hooks.json and config.toml. Trusting the hooks is left to the user."""

import os
import re
import shutil

from mindyou.catalogue import Phrase, phrase
from mindyou.hosts import checks, command, hook_entries, record
from mindyou.hosts.changes import Changes
from mindyou.hosts.codex import config_file
from mindyou.hosts.codex.environment import NAME, UNLOAD_DELAY, config_path, folder
from mindyou.hosts.codex.payloads import EVENTS
from mindyou.hosts.json_file import Path
from mindyou.model.finding import Finding

_HOOK_SECONDS = 30
# Codex allows these no longer, and warns of a timeout above that.
_BRIEF_EVENTS = dict.fromkeys(("Interrupt", "SessionEnd"), 3)
_STARTUP_SECONDS = 30
# Without the grace, a first turn that comes at once goes without the tools.
_DEFAULTS = {UNLOAD_DELAY: 0, "mcp_optional_startup_grace_ms": 5000}


def is_present() -> bool:
    return bool(shutil.which(NAME)) or os.path.isdir(folder())


def install(changes: Changes) -> list[Phrase]:
    line = command.line("hook", NAME)
    handlers = {
        event: [{"type": "command", "command": line, "timeout": _BRIEF_EVENTS.get(event, _HOOK_SECONDS)}]
        for event in EVENTS
    }
    hook_entries.install(changes, _hooks_path(), NAME, handlers)
    server = {
        **command.server_entry(NAME),
        # Codex hands a server only the variables named, and the server must use the same store as the hooks.
        "env_vars": ["CODEX_HOME", *record.PLACES],
        "startup_timeout_sec": _STARTUP_SECONDS,
    }
    before = changes.read(config_path())
    config = config_file.with_defaults(config_file.with_server(before, server), _DEFAULTS)
    changes.write(config_path(), config)
    changes.add_skill("mindyou-rules", os.path.join(folder(), "skills"))
    notes = [] if UNLOAD_DELAY in config_file.read(before) else [phrase("codex.unloads", key=UNLOAD_DELAY)]
    return [phrase("codex.trust"), *notes, *(finding.message for finding in _on_settings(config))]


def uninstall(changes: Changes) -> None:
    hook_entries.uninstall(changes, _hooks_path(), NAME)
    before = changes.read(config_path())
    config = config_file.without_server(config_file.without_defaults(before, _DEFAULTS))
    if config != before:
        changes.write(config_path(), config if config or os.path.islink(config_path()) else None)


def findings() -> list[Finding]:
    current = Changes(folder())
    config, hooks = current.read(config_path()), current.json(_hooks_path())
    complete = {_hooks_path(): checks.has_hooks(hooks, NAME, EVENTS), config_path(): bool(config_file.server(config))}
    found = checks.incomplete(NAME, complete) + _on_settings(config)
    approvals = config_file.read(config, "hooks", "state")
    trusted = {key.partition("hooks.json:")[2] for key, state in approvals.items() if "trusted_hash" in str(state)}
    if not trusted.issuperset(map(_trust_key, hook_entries.ours(hooks, NAME))):
        found.append(Finding(NAME, "problem", phrase("codex.untrusted")))
    return found


def _on_settings(config: str) -> list[Finding]:
    found = []
    if config_file.read(config).get(UNLOAD_DELAY) != 0:
        found.append(Finding(NAME, "warning", phrase("codex.never_wakes", key=UNLOAD_DELAY, path=config_path())))
    if not config_file.read(config, "features").get("hooks", True):
        found.append(Finding(NAME, "problem", phrase("codex.hooks_disabled", path=config_path())))
    return found


def _trust_key(place: Path) -> str:
    _, event, group, _, handler = place
    return f"{re.sub('(?<=.)(?=[A-Z])', '_', str(event)).lower()}:{group}:{handler}"


def _hooks_path() -> str:
    return os.path.join(folder(), "hooks.json")

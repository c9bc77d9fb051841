"""Installing mindyou in Gemini CLI: hooks and the MCP server in settings.json, and skills."""

import os
import shutil
import sys

from mindyou.catalogue import Phrase, phrase
from mindyou.hosts import entries
from mindyou.hosts.changes import Changes
from mindyou.hosts.gemini.payloads import EVENTS, NAME, folder
from mindyou.model.finding import Finding

_SERVER = ("mcpServers", "mindyou")
_HOOK_MILLISECONDS = 30_000


def is_present() -> bool:
    return bool(shutil.which(NAME)) or os.path.isdir(folder())


def install(changes: Changes) -> list[Phrase]:
    entries.install_hooks(changes, _settings_path(), NAME, {event: [{"hooks": [_handler(event)]}] for event in EVENTS})
    for key, value in entries.server_entry(NAME).items():
        changes.put_json(_settings_path(), (*_SERVER, key), value)
    changes.add_skill("mindyou-rules", os.path.join(folder(), "skills"))
    changes.add_skill("mindyou-watch", os.path.join(folder(), "skills"))
    return [phrase("hosts.gemini_restart"), *(finding.message for finding in _settings_findings(changes))]


def uninstall(changes: Changes) -> None:
    entries.uninstall_hooks(changes, _settings_path(), NAME)
    changes.remove_json(_settings_path(), _SERVER)


def findings() -> list[Finding]:
    current = Changes(folder())
    settings = current.json(_settings_path())
    is_complete = entries.has_hooks(settings, NAME, EVENTS) and bool(settings.get(_SERVER))
    found = entries.missing_findings(NAME, {_settings_path(): is_complete}) or entries.unguarded_findings(
        settings, NAME
    )
    return found + _settings_findings(current)


def _handler(event: str) -> dict[str, object]:
    line = (entries.powershell_hook_line if sys.platform == "win32" else entries.hook_line)(NAME, event=event)
    return {"name": "mindyou", "type": "command", "command": line, "timeout": _HOOK_MILLISECONDS}


def _settings_findings(changes: Changes) -> list[Finding]:
    switches = changes.json(_settings_path()).get(("hooksConfig",), dict) or {}
    is_off = switches.get("enabled") is False or "mindyou" in (switches.get("disabled") or ())
    return [Finding(NAME, "problem", phrase("hosts.gemini_hooks_disabled", path=_settings_path()))] if is_off else []


def _settings_path() -> str:
    return os.path.join(folder(), "settings.json")

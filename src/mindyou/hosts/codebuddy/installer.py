"""Installing mindyou's hooks and skills in CodeBuddy, and in WorkBuddy if its folder exists."""

import os
import shutil

from mindyou.catalogue import Phrase, phrase
from mindyou.hosts import entries
from mindyou.hosts.changes import Changes
from mindyou.hosts.claude_code.payloads import KINDS
from mindyou.hosts.codebuddy.payloads import NAME, folder
from mindyou.model.finding import Finding

_HOOK_SECONDS = 30


def is_present() -> bool:
    return bool(shutil.which(NAME)) or any(map(os.path.isdir, _folders()))


def install(changes: Changes) -> list[Phrase]:
    groups = {
        event: [
            {"hooks": [{"type": "command", "command": entries.hook_line(NAME, event=event), "timeout": _HOOK_SECONDS}]}
        ]
        for event in KINDS
    }
    for each in _folders():
        entries.install_hooks(changes, _settings_in(each), NAME, groups)
        changes.add_skill("smart-reminder", os.path.join(each, "skills"))
        changes.add_skill("mindyou-watch", os.path.join(each, "skills"))
    return [
        phrase("hosts.codebuddy_review"),
        *(each.message for each in _path_findings()),
    ]


def uninstall(changes: Changes) -> None:
    for each in _folders():
        entries.uninstall_hooks(changes, _settings_in(each), NAME)


def findings() -> list[Finding]:
    current = Changes(folder())
    paths = map(_settings_in, _folders())
    complete = {path: entries.has_hooks(current.json(path), NAME, KINDS) for path in paths}
    return entries.missing_findings(NAME, complete) + _path_findings()


def _path_findings() -> list[Finding]:
    """Warn if mindyou is not on PATH, where the skill's script looks for it."""
    is_found = shutil.which("reminder-engine") or shutil.which("mindyou")
    return [] if is_found else [Finding(NAME, "warning", phrase("hosts.codebuddy_not_on_path"))]


def _folders() -> list[str]:
    """Return CodeBuddy's folder, and WorkBuddy's if it exists. Reports differ on which one WorkBuddy reads."""
    workbuddy = os.path.abspath(os.environ.get("WORKBUDDY_CONFIG_DIR") or os.path.expanduser("~/.workbuddy"))
    return [folder(), workbuddy] if os.path.isdir(workbuddy) and workbuddy != folder() else [folder()]


def _settings_in(host_folder: str) -> str:
    return os.path.join(host_folder, "settings.json")

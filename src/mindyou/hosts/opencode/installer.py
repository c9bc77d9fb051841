"""Installing mindyou in OpenCode: a copy of the plugin, which it loads without being told to, and skills."""

import os
import shutil
from pathlib import Path

from mindyou.catalogue import Phrase, phrase
from mindyou.hosts import entries
from mindyou.hosts.changes import Changes
from mindyou.hosts.opencode.payloads import NAME, folder
from mindyou.model.finding import Finding


def is_present() -> bool:
    return bool(shutil.which(NAME)) or os.path.isdir(folder())


def install(changes: Changes) -> list[Phrase]:
    changes.add_file(_plugin_path(), _plugin())
    for skill in ("mindyou-rules", "mindyou-watch"):
        changes.add_skill(skill, os.path.join(folder(), "skills"))
    return [phrase("hosts.opencode_restart")]


def uninstall(changes: Changes) -> None:
    """None of the user's files was changed."""


def findings() -> list[Finding]:
    is_intact = entries.is_intact_copy(Changes(folder()).read(_plugin_path()), _plugin())
    return entries.missing_findings(NAME, {_plugin_path(): is_intact})


def _plugin() -> str:
    return entries.javascript_plugin(Path(__file__).with_name("plugin.mjs"))


def _plugin_path() -> str:
    return os.path.join(folder(), "plugins", "mindyou.js")

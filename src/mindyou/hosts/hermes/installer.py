"""Installing mindyou in Hermes: a copy of the plugin, its entry in config.yaml, two cron scripts and skills."""

import os
import shutil
from pathlib import Path

from mindyou.catalogue import Phrase, phrase, say
from mindyou.hosts import entries, yaml_list
from mindyou.hosts.changes import Changes
from mindyou.hosts.hermes.payloads import NAME, folder
from mindyou.model.finding import Finding

_ENABLED = ("plugins", "enabled")
_PLUGIN = "mindyou"


def is_present() -> bool:
    return bool(shutil.which(NAME)) or os.path.isdir(folder())


def install(changes: Changes) -> list[Phrase]:
    for path, text in _files().items():
        changes.add_file(path, text)
    changes.add_skill("mindyou-rules", os.path.join(folder(), "skills"))
    changes.add_skill("mindyou-watch", os.path.join(folder(), "skills"))
    if not _is_listed(changes, _ENABLED):
        changes.write(_config_path(), yaml_list.added(_config_path(), changes.read(_config_path()), _ENABLED, _PLUGIN))
    return [
        phrase("hosts.hermes_restart"),
        phrase("hosts.hermes_gateway"),
        *(each.message for each in _config_findings(changes)),
    ]


def uninstall(changes: Changes) -> None:
    path, before = _config_path(), changes.read(_config_path())
    text = yaml_list.removed(path, before, _ENABLED, lambda item: item == _PLUGIN)
    if text != before:
        changes.write(path, text if text or os.path.islink(path) else None)


def findings() -> list[Finding]:
    current = Changes(folder())
    complete = {path: entries.is_intact_copy(current.read(path), text) for path, text in _files().items()}
    found = entries.missing_findings(NAME, complete | {_config_path(): _is_listed(current, _ENABLED)})
    plugin = current.read(os.path.join(folder(), "plugins", _PLUGIN, "__init__.py"))
    return found + _config_findings(current) or entries.outdated_findings(NAME, plugin)


def _config_findings(changes: Changes) -> list[Finding]:
    is_off = _is_listed(changes, ("plugins", "disabled"))
    return [Finding(NAME, "problem", phrase("hosts.hermes_disabled", path=_config_path()))] if is_off else []


def _is_listed(changes: Changes, keys: yaml_list.Keys) -> bool:
    return _PLUGIN in yaml_list.items(_config_path(), changes.read(_config_path()), keys)


def _files() -> dict[str, str]:
    """Return the text of each plugin file and cron script, by the path that it is installed at."""
    plugin, script = (Path(__file__).with_name(name).read_text("utf-8") for name in ("plugin.py", "cron_script.py"))
    texts = {
        ("plugins", _PLUGIN, "__init__.py"): plugin,
        ("plugins", _PLUGIN, "plugin.yaml"): f"name: {_PLUGIN}\ndescription: {say('en', 'hosts.hermes_description')}\n",
        ("scripts", "mindyou-due.py"): script,
        ("scripts", "mindyou-digest.py"): script.replace('REQUEST = "due"', 'REQUEST = "digest"'),
    }
    return {os.path.join(folder(), *parts): text for parts, text in texts.items()}


def _config_path() -> str:
    return os.path.join(folder(), "config.yaml")

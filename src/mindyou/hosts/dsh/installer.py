"""Installing mindyou in dsh: a skill, a copy of the plugin, and its entry in the patch file of every profile."""

import os
import shutil
from pathlib import Path

from mindyou.catalogue import Phrase, phrase
from mindyou.hosts import entries, yaml_list
from mindyou.hosts.changes import Changes
from mindyou.hosts.dsh.payloads import NAME, folder
from mindyou.model.finding import Finding

_ENTRY = "{insert: [{id: mindyou, name: ./mindyou.mjs}]}"


def is_present() -> bool:
    return bool(shutil.which(NAME)) or os.path.isdir(folder())


def install(changes: Changes) -> list[Phrase]:
    changes.add_file(_plugin_path(), _plugin())
    changes.add_skill("mindyou-watch", os.path.join(folder(), "skills"))
    if not _is_listed(changes):
        changes.write(_patch_path(), yaml_list.added(_patch_path(), changes.read(_patch_path()), (), _ENTRY))
    return [phrase("hosts.dsh_restart")]


def uninstall(changes: Changes) -> None:
    path, before = _patch_path(), changes.read(_patch_path())
    text = yaml_list.removed(path, before, (), _is_ours)
    if text == before:
        return
    # dsh refuses to start on a patch file that holds no list.
    if all(not line.strip() or line.lstrip().startswith(("#", "---")) for line in text.splitlines()):
        changes.write(path, f"{text}[]\n" if text.strip() or os.path.islink(path) else None)
    else:
        changes.write(path, text)


def findings() -> list[Finding]:
    current = Changes(folder())
    is_intact = entries.is_intact_copy(current.read(_plugin_path()), _plugin())
    complete = {_plugin_path(): is_intact, _patch_path(): _is_listed(current)}
    return entries.missing_findings(NAME, complete) or entries.outdated_findings(NAME, current.read(_plugin_path()))


def _is_listed(changes: Changes) -> bool:
    return any(map(_is_ours, yaml_list.items(_patch_path(), changes.read(_patch_path()), ())))


def _is_ours(patch: object) -> bool:
    inserted = patch.get("insert") if isinstance(patch, dict) else None
    ids = [each.get("id") for each in inserted if isinstance(each, dict)] if isinstance(inserted, list) else []
    return ids == ["mindyou"]


def _plugin() -> str:
    return entries.javascript_plugin(Path(__file__).with_name("plugin.mjs"))


def _plugin_path() -> str:
    return os.path.join(folder(), "mindyou.mjs")


def _patch_path() -> str:
    return os.path.join(folder(), "cordis.patch.yml")

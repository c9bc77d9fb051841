"""Finding the rule files in a folder that a user named, at any depth, and naming everything that is left out."""

import os
from typing import NamedTuple

from mindyou import files
from mindyou.model.errors import MindyouError
from mindyou.model.limits import RULE_FILE_BYTES, RULES
from mindyou.rules.instructions import is_instruction_file

_TOOLS_FOLDERS = (".claude", ".cursor", ".github", ".openhands")


class Found(NamedTuple):
    files: list[str]
    skipped: list[str]
    """Files that are no rules, and folders that were not entered."""


def find_rule_files(folder: str) -> Found:
    """Return the paths in the folder and below it, sorted.

    Any Markdown file at the top counts, so that a mistake in it is reported. Below, only one that has front matter
    or is another tool's instruction file does.
    """
    found = Found([], [])
    waiting, seen = [folder], {os.path.realpath(folder)}
    for here in waiting:
        try:
            names = sorted(os.listdir(here))
        except OSError as error:
            raise MindyouError("file_unavailable", "store.file_unreadable", path=here, cause=error.strerror) from error
        for name in names:
            path = os.path.join(here, name)
            if os.path.isdir(path) and _may_hold_rules(name) and os.path.realpath(path) not in seen:
                seen.add(os.path.realpath(path))
                waiting.append(path)
            else:
                (found.files if _is_rule_file(path, at_top=here == folder) else found.skipped).append(path)
        if len(found.files) > RULES:
            raise MindyouError("limit_exceeded", "rules.too_many", path=folder, limit=RULES)
    return found


def _may_hold_rules(name: str) -> bool:
    return name in _TOOLS_FOLDERS or not (name.startswith(".") or name in ("node_modules", "__pycache__"))


def _is_rule_file(path: str, at_top: bool) -> bool:
    name = os.path.basename(path).lower()
    is_markdown = name.endswith((".md", ".mdc")) and not name.startswith(".") and name != "readme.md"
    # Opening a pipe would wait for ever.
    if not (os.path.isfile(path) and (is_markdown or name == ".cursorrules")):
        return False
    try:
        return at_top or is_instruction_file(path) or files.read_text(path, RULE_FILE_BYTES).lstrip().startswith("---")
    except MindyouError:
        return True

"""Rule files that someone names, which are not in a rule folder yet."""

import glob
import os
from collections.abc import Iterable

from mindyou import files
from mindyou.engine.rules import library
from mindyou.engine.rules.library import RuleText
from mindyou.model.errors import MindyouError
from mindyou.model.limits import RULE_FILE_BYTES, RULES
from mindyou.rules.folders import Folder, rule_files
from mindyou.rules.loading import Loaded, Problem


def read(paths: Iterable[str]) -> tuple[list[RuleText], list[Problem]]:
    """A folder stands for its Markdown files, and for the `SKILL.md` of each folder in it."""
    texts, problems = [], []
    for given in paths:
        try:
            found = _files_in(given) if os.path.isdir(given) else [given]
        except MindyouError as error:
            problems.append(Problem(given, error.phrase, broken=True))
            continue
        for path in found:
            try:
                texts.append(RuleText(files.read_text(path, RULE_FILE_BYTES), path))
            except MindyouError as error:
                problems.append(Problem(path, error.phrase, broken=True))
    return texts, problems


def check(paths: Iterable[str]) -> Loaded:
    texts, problems = read(paths)
    rules = []
    for text, path in texts:
        try:
            rule, warnings = library.check(text, path)
        except MindyouError as error:
            problems.append(Problem(path, error.phrase, broken=True))
        else:
            rules.append(rule)
            problems += [Problem(path, warning, broken=False) for warning in warnings]
    return Loaded(rules, [], problems)


def _files_in(folder: str) -> list[str]:
    try:
        names = rule_files(Folder("extra", folder)) + sorted(glob.glob("*/SKILL.md", root_dir=folder))
    except OSError as error:
        raise MindyouError("file_unavailable", "files.unreadable", path=folder, cause=error.strerror) from error
    if len(names) > RULES:
        raise MindyouError("limit_exceeded", "rules.too_many", path=folder, limit=RULES)
    # Opening a pipe would wait for ever.
    found = [path for name in names if os.path.isfile(path := os.path.join(folder, name))]
    if not found:
        raise MindyouError("not_found", "rules.no_files", path=folder)
    return found

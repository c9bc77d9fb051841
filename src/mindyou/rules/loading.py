"""Loading folders of rule files. A broken file is reported and never stops the others."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.model.errors import MindyouError
from mindyou.model.limits import RULES
from mindyou.model.rule import Rule
from mindyou.rules.folders import Folder, rule_files
from mindyou.rules.reading import read_rule_file


class Problem(NamedTuple):
    path: str
    message: Phrase
    broken: bool
    """The file or folder was left out. Otherwise this is a warning."""


class Loaded(NamedTuple):
    rules: list[Rule]
    """One for each name, disabled ones included."""
    overridden: list[Rule]
    problems: list[Problem]


def load_rules(folders: Iterable[Folder]) -> Loaded:
    """A rule replaces any earlier one of the same name."""
    rules: dict[str, Rule] = {}
    overridden: list[Rule] = []
    problems: list[Problem] = []
    room = RULES
    for folder in folders:
        paths = _paths(folder, room, problems)
        room -= 0 if folder.origin == "built-in" else len(paths)
        for path in paths:
            try:
                rule, warnings = read_rule_file(path, folder.origin)
            except MindyouError as error:
                problems.append(Problem(path, error.phrase, broken=True))
                continue
            if earlier := rules.get(rule.name.casefold()):
                overridden.append(earlier)
                if earlier.origin == rule.origin:
                    warnings.append(phrase("rules.same_name", path=path, name=rule.name, other=earlier.path))
            problems += [Problem(path, warning, broken=False) for warning in warnings]
            rules[rule.name.casefold()] = rule
    return Loaded(list(rules.values()), overridden, problems)


def _paths(folder: Folder, room: int, problems: list[Problem]) -> list[str]:
    try:
        names = rule_files(folder)
    except OSError as error:
        message = phrase("files.unreadable", path=folder.path, cause=error.strerror)
    else:
        if folder.origin == "extra" and not os.path.isdir(folder.path):
            message = phrase("rules.no_folder", path=folder.path)
        elif len(names) > room:
            message = phrase("rules.too_many", path=folder.path, limit=RULES)
        else:
            return [os.path.join(folder.path, name) for name in names]
    problems.append(Problem(folder.path, message, broken=True))
    return []

"""Loading folders of rule files. A broken file is reported and never stops the others."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple, get_args

from mindyou.catalogue import Phrase, phrase
from mindyou.model.errors import MindyouError
from mindyou.model.limits import RULES
from mindyou.model.rule import Origin, Rule
from mindyou.rules.folders import Folder, rule_files
from mindyou.rules.reading import Reading, read_rule, read_rule_file

_WEAKEST_FIRST = get_args(Origin)
_Reader = tuple[Origin, str, Callable[[], Reading]]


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


def load_rules(folders: Iterable[Folder], stored: Mapping[str, str] | None = None) -> Loaded:
    """A rule replaces any earlier one of the same name. `stored` has the texts of personal rules that have no file."""
    problems: list[Problem] = []
    readers: list[_Reader] = [
        ("personal", name, partial(read_rule, text, f"{name}.md")) for name, text in (stored or {}).items()
    ]
    room = RULES - len(readers)
    for folder in folders:
        paths = _paths(folder, RULES if folder.origin == "built-in" else room, problems)
        room -= 0 if folder.origin == "built-in" else len(paths)
        readers += [(folder.origin, path, partial(read_rule_file, path, folder.origin)) for path in paths]
    rules: dict[str, Rule] = {}
    overridden: list[Rule] = []
    for _, path, read in sorted(readers, key=lambda reader: _WEAKEST_FIRST.index(reader[0])):
        try:
            rule, warnings = read()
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

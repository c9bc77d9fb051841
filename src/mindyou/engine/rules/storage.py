"""Saving and removing rules, whether they are files in a folder or texts in the store."""

import contextlib
import os
from typing import Protocol

from mindyou import files
from mindyou.engine.rules.rule_set import folders_of, has_personal_folder
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import RULE_FILE_BYTES
from mindyou.model.rule import Origin, Rule
from mindyou.rules.folders import Folder, rule_files
from mindyou.rules.reading import read_rule
from mindyou.rules.writing import file_name, with_keys
from mindyou.store import rules as stored_rules


class Storage(Protocol):
    """Where the rules of one origin are saved."""

    def put(self, rule: Rule, text: str, earlier: Rule | None) -> Rule:
        """Save the text, in place of `earlier`'s if that is given. Return the rule with its origin and path."""

    def remove(self, rule: Rule) -> None: ...


def for_origin(scope: Scope, origin: Origin, project: str | None) -> Storage:
    """Return where the owner's rules of this origin are saved. Raises if the owner may not change them."""
    if origin == "personal" and not has_personal_folder(scope):
        return _InStore(scope)
    if not may_change(scope, origin):
        raise MindyouError("not_allowed", "rules.not_yours", field="place", origin=origin)
    folder = next((each for each in folders_of(scope, project) if each.origin == origin), None)
    if folder is None:
        raise MindyouError("invalid_argument", "rules.no_project", field="place")
    return _InFolder(folder)


def may_change(scope: Scope, origin: Origin) -> bool:
    """Whether the owner may change rules of this origin.

    Project and extra rules reach everyone whom this process serves, so only the user who runs it may change them.
    """
    return origin == "personal" or (origin != "built-in" and scope.owner in (LOCAL, scope.runtime.owner))


def count(scope: Scope, project: str | None) -> int:
    """Count the owner's rules for the limit: broken files are included, and built-ins are not."""
    total = stored_rules.count_personal(scope.db, scope.owner)
    for folder in folders_of(scope, project):
        with contextlib.suppress(OSError):
            total += 0 if folder.origin == "built-in" else len(rule_files(folder))
    return total


def text_of(scope: Scope, rule: Rule) -> str:
    """Return a rule's Markdown as it is saved."""
    if rule.path:
        return files.read_text(rule.path, RULE_FILE_BYTES)
    text = stored_rules.personal_text(scope.db, scope.owner, rule.name)
    if text is None:
        raise MindyouError("not_found", "rules.not_found", field="name", name=rule.name)
    return text


class _InFolder:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def put(self, rule: Rule, text: str, earlier: Rule | None) -> Rule:
        path = earlier.path if earlier and earlier.path else self._free_path(rule.name)
        # A rule without a name is named after its file, so write the name in if the file's would differ.
        named = text if read_rule(text, path).rule.name == rule.name else with_keys(text, {"name": rule.name}, path)
        files.write_text(path, named)
        return rule._replace(origin=self._folder.origin, path=path)

    def remove(self, rule: Rule) -> None:
        try:
            os.unlink(rule.path or "")
        except OSError as error:
            raise MindyouError(
                "file_unavailable", "store.file_unwritable", path=rule.path, cause=error.strerror
            ) from error

    def _free_path(self, name: str) -> str:
        stem = os.path.join(self._folder.path, file_name(name).removesuffix(".md"))
        path, number = f"{stem}.md", 1
        while os.path.lexists(path):
            number += 1
            path = f"{stem}_{number}.md"
        return path


class _InStore:
    def __init__(self, scope: Scope) -> None:
        self._db = scope.db
        self._owner = scope.owner

    def put(self, rule: Rule, text: str, earlier: Rule | None) -> Rule:
        with self._db.transaction(self._owner):
            if earlier:
                self.remove(earlier)
            stored_rules.put_personal(self._db, self._owner, rule.name, text)
        return rule._replace(origin="personal", path=None)

    def remove(self, rule: Rule) -> None:
        stored_rules.delete_personal(self._db, self._owner, rule.name)

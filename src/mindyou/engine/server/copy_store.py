"""Moving from the local store to a shared one."""

import os
import tempfile
from contextlib import closing
from typing import NamedTuple

from mindyou import files
from mindyou.catalogue import Phrase
from mindyou.engine.runtime import LOCAL
from mindyou.model.errors import MindyouError
from mindyou.model.limits import RULE_FILE_BYTES
from mindyou.rules.folders import rule_folders
from mindyou.rules.reading import load_rules
from mindyou.store import rules as stored_rules
from mindyou.store.database import Database
from mindyou.store.opening import connect, connect_shared, local_path
from mindyou.store.postgres import copying
from mindyou.store.sqlite.file import snapshot


class Copied(NamedTuple):
    location: str
    rows: dict[str, int]
    """How many rows were copied, by table."""
    rule_files: int
    warnings: list[Phrase]


def copy_store(home: str, url: str) -> Copied:
    """Copy the local store and the personal rules to PostgreSQL, in one transaction.

    The local store is only read: if its format is older, a snapshot of it is upgraded instead.
    """
    if not os.path.exists(local_path(home)):
        raise MindyouError("not_found", "store.postgres_nothing_to_copy", path=local_path(home))
    texts, warnings = _rule_files(home)
    with tempfile.TemporaryDirectory(prefix="mindyou-") as scratch:
        snapshot(local_path(home), local_path(scratch))
        with closing(connect(scratch, None)) as source, closing(connect_shared(url)) as target, target.transaction():
            rows = copying.copy_tables(source, target)
            _store_rules(target, texts)
    return Copied(target.location, rows, len(texts), warnings)


class _RuleFiles(NamedTuple):
    texts: dict[str, str]
    """By the rule's name."""
    warnings: list[Phrase]
    """Why any file was left out."""


def _rule_files(home: str) -> _RuleFiles:
    """Read the personal rule files. They must be copied, because a shared store reads no personal folder."""
    loaded = load_rules(folder for folder in rule_folders("en", home=home) if folder.origin == "personal")
    texts = {rule.name: files.read_text(rule.path, RULE_FILE_BYTES) for rule in loaded.rules if rule.path}
    return _RuleFiles(texts, [problem.message for problem in loaded.problems if problem.broken])


def _store_rules(target: Database, texts: dict[str, str]) -> None:
    """Save the rules as the local owner's. Raises MindyouError if one is already there with another text."""
    for name, text in texts.items():
        if stored_rules.personal_text(target, LOCAL, name) not in (None, text):
            raise MindyouError("already_exists", "store.postgres_copy_rule_clash", location=target.location, name=name)
        stored_rules.put_personal(target, LOCAL, name, text)

"""Finding the rules in force for an owner, through a cache in the store.

The idle hook loads this module, so the code that reads and matches rules is imported only where it is used.
"""

from __future__ import annotations

import json
from datetime import timedelta
from typing import TYPE_CHECKING, get_args

from mindyou.engine.runtime import LOCAL, Scope
from mindyou.model.errors import MindyouError
from mindyou.model.event import EventKind
from mindyou.model.limits import MATCHED_END_CHARACTERS
from mindyou.rules import folders
from mindyou.store import agenda, state
from mindyou.store.database import UNLIMITED, time_limit

if TYPE_CHECKING:
    from mindyou.model.event import Event
    from mindyou.model.rule import Rule
    from mindyou.rules.facts import Facts
    from mindyou.rules.index import Index
    from mindyou.rules.reading import LoadedRules

_CACHE_WAIT_SECONDS = 0.1
_CACHE_LIFETIME = timedelta(days=7)
_MOST_INDEXES = 32
_indexes: dict[str, Index] = {}


def has_personal_folder(scope: Scope) -> bool:
    """Whether the owner's personal rules are files. Only the local owner's are, and only on SQLite."""
    return scope.owner == LOCAL and not scope.db.shared


def folders_of(scope: Scope, project: str | None) -> list[folders.Folder]:
    """Return the owner's rule folders in a project. A request from the network gets no project folder."""
    found = folders.rule_folders(
        scope.settings.language,
        project=folders.project_root(project, scope.runtime.user_home) if project and not scope.is_remote else None,
        home=scope.runtime.home,
        extra=scope.runtime.extra_rules,
    )
    return [folder for folder in found if folder.origin != "personal" or has_personal_folder(scope)]


def load(scope: Scope, project: str | None) -> LoadedRules:
    """Read the owner's rules from their files and stored texts, without the cache."""
    from mindyou.rules.reading import load_rules
    from mindyou.store import rules as stored_rules

    stored = {} if has_personal_folder(scope) else stored_rules.personal_texts(scope.db, scope.owner)
    return load_rules(folders_of(scope, project), stored)


class RuleSet:
    """The rules in force for one owner in one project, as they are now.

    Its methods may fill the cache, which takes transactions of its own, so use it outside any transaction.
    """

    def __init__(self, scope: Scope, project: str | None) -> None:
        self.scope = scope
        self.project = project
        self.folders = folders_of(scope, project)
        revision = None if has_personal_folder(scope) else state.read(scope.db, scope.owner, agenda.RULES_REVISION)
        self.fingerprint = f"{folders.fingerprint(self.folders)} {revision or 0}"
        # Owners with no rules of their own share one cached set.
        self.cache_owner = scope.owner if revision or has_personal_folder(scope) else state.EVERYONE
        self._built: dict[str, Rule] | None = None

    def index(self, event: Event) -> Index | None:
        """Return the index for this kind of event, or None if its gate shows that no rule can match the event."""
        gate_line, _, index = self._stored(event.kind).partition("\n")
        gate = json.loads(gate_line)
        if gate == []:
            return None
        # The gate is not tried on a long text, since rules see only the ends of that.
        if (
            gate
            and len(event.text) <= MATCHED_END_CHARACTERS
            and not any(map(event.text.casefold().__contains__, gate))
        ):
            return None
        return _parsed(index)

    def candidates(self, index: Index, facts: Facts) -> list[Rule]:
        """Return the rules that could fire on the event, highest priority first."""
        names = index.candidates(facts)
        rules = self.named(names)
        if len(rules) < len(names):
            # Another process dropped the set after its index was read.
            self._rebuild()
            return self.named(names)
        return rules

    def named(self, names: list[str]) -> list[Rule]:
        """Return those of the named rules that exist, in the order given. Call `index` first, to fill the cache."""
        if self._built is not None or not names:
            return [self._built[name] for name in names if self._built and name in self._built]
        from mindyou.store import rules as stored_rules

        return stored_rules.cached_by_name(self.scope.db, self.cache_owner, self.fingerprint, names)

    def everything(self) -> list[Rule]:
        """Return all the rules, disabled ones included."""
        from mindyou.store import rules as stored_rules

        self._stored("end")
        if self._built is not None:
            return list(self._built.values())
        return stored_rules.all_cached(self.scope.db, self.cache_owner, self.fingerprint)

    def _stored(self, kind: EventKind) -> str:
        """Return the gate and the index for a kind of event, one to a line. Fill the cache if it lacks them."""
        return agenda.rule_index(self.scope.db, self.cache_owner, self.fingerprint, kind) or self._rebuild()[kind]

    def _rebuild(self) -> dict[str, str]:
        """Read and cache the rules, and return what `_stored` gives for each kind of event."""
        from mindyou.rules.indexing import build_indexes, gate_of

        rules = load(self.scope, self.project).rules
        built = {kind: f"{json.dumps(gate_of(index))}\n{index}" for kind, index in build_indexes(rules).items()}
        indexes = {kind: built.get(kind, "[]\n") for kind in get_args(EventKind)}
        # Do not cache the rules if a file changed while they were read: they may be a mix of old and new.
        if RuleSet(self.scope, self.project).fingerprint == self.fingerprint:
            self._cache(rules, indexes)
        self._built = {rule.name: rule for rule in rules}
        return indexes

    def _cache(self, rules: list[Rule], indexes: dict[str, str]) -> None:
        """Store this set, and drop the sets that it replaces."""
        from mindyou.store import rules as stored_rules

        db, now, sources = self.scope.db, self.scope.now, self._sources()
        try:
            with time_limit(UNLIMITED, lock_seconds=_CACHE_WAIT_SECONDS):
                stored_rules.cache_set(db, self.cache_owner, self.fingerprint, sources, now, rules, indexes)
                stored_rules.drop_other_sets(db, self.cache_owner, self.fingerprint, sources, now - _CACHE_LIFETIME)
        except MindyouError as error:
            # The rules can be used without the cache, as on a full disk or behind a long writer.
            if error.code != "store_unavailable":
                raise

    def _sources(self) -> str:
        """Name the machine and the folders that this set was read from, so that its next version can replace it."""
        import platform

        no_files = folders.fingerprint([])
        used = [
            each.path for each in self.folders if each.origin != "project" or folders.fingerprint([each]) != no_files
        ]
        return json.dumps([platform.node(), *used])


def _parsed(stored: str) -> Index:
    """Parse an index, or reuse the result of an earlier call. `lru_cache` would cost the hook more to set up."""
    from mindyou.rules.index import Index

    if len(_indexes) >= _MOST_INDEXES:
        _indexes.clear()
    return _indexes.get(stored) or _indexes.setdefault(stored, Index(stored))

"""Where an owner's rules come from, and the way to them through the store's cache. The idle hook loads this."""

from __future__ import annotations

import json
from datetime import timedelta
from typing import TYPE_CHECKING, get_args

from mindyou.engine.runtime import LOCAL, Scope
from mindyou.model.errors import MindyouError
from mindyou.model.event import EventKind
from mindyou.model.limits import MATCHED_END_CHARACTERS
from mindyou.rules import folders
from mindyou.store import rule_agenda, state

if TYPE_CHECKING:
    from mindyou.model.event import Event
    from mindyou.model.rule import Rule
    from mindyou.rules.facts import Facts
    from mindyou.rules.index import Index
    from mindyou.rules.reading import LoadedRules

_KEPT = timedelta(days=7)
_MOST_INDEXES = 32
_indexes: dict[str, Index] = {}


def has_personal_folder(scope: Scope) -> bool:
    """Everyone else keeps personal rules in the store."""
    return scope.owner == LOCAL and not scope.db.shared


def folders_of(scope: Scope, project: str | None) -> list[folders.Folder]:
    found = folders.rule_folders(
        scope.settings.language,
        project=folders.project_root(project, scope.runtime.user_home) if project and not scope.is_remote else None,
        home=scope.runtime.home,
        extra=scope.runtime.extra_rules,
    )
    return [folder for folder in found if folder.origin != "personal" or has_personal_folder(scope)]


def load(scope: Scope, project: str | None) -> LoadedRules:
    from mindyou.rules.reading import load_rules
    from mindyou.store import personal_rules

    stored = {} if has_personal_folder(scope) else personal_rules.texts(scope.db, scope.owner)
    return load_rules(folders_of(scope, project), stored)


class RuleSet:
    """The rules in force for one owner in one project, as they are now. Use it outside any transaction."""

    def __init__(self, scope: Scope, project: str | None) -> None:
        self.scope = scope
        self.project = project
        self.folders = folders_of(scope, project)
        revision = None if has_personal_folder(scope) else state.read(scope.db, scope.owner, rule_agenda.REVISION)
        self.fingerprint = f"{folders.fingerprint(self.folders)} {revision or 0}"
        # Owners with no rules of their own share one copy of the rest.
        self.cache_owner = scope.owner if revision or has_personal_folder(scope) else state.EVERYONE
        self._built: dict[str, Rule] | None = None

    def index(self, event: Event) -> Index | None:
        """None if its gate shows that no rule can match, which spares the hook loading any code for matching."""
        gate_line, _, index = self._stored(event.kind).partition("\n")
        gate = json.loads(gate_line)
        if gate == []:
            return None
        # Past this length, only the ends of a text are matched.
        if (
            gate
            and len(event.text) <= MATCHED_END_CHARACTERS
            and not any(map(event.text.casefold().__contains__, gate))
        ):
            return None
        return _parsed(index)

    def candidates(self, index: Index, facts: Facts) -> list[Rule]:
        names = index.candidates(facts)
        rules = self.named(names)
        if len(rules) < len(names):
            # Another process dropped the set after its index was read.
            self._rebuild()
            return self.named(names)
        return rules

    def named(self, names: list[str]) -> list[Rule]:
        """Call `index` first, which fills the cache."""
        if self._built is not None or not names:
            return [self._built[name] for name in names if self._built and name in self._built]
        from mindyou.store import rule_cache

        return rule_cache.named(self.scope.db, self.cache_owner, self.fingerprint, names)

    def everything(self) -> list[Rule]:
        from mindyou.store import rule_cache

        self._stored("end")
        if self._built is not None:
            return list(self._built.values())
        return rule_cache.everything(self.scope.db, self.cache_owner, self.fingerprint)

    def _stored(self, kind: EventKind) -> str:
        return rule_agenda.index(self.scope.db, self.cache_owner, self.fingerprint, kind) or self._rebuild()[kind]

    def _rebuild(self) -> dict[str, str]:
        from mindyou.rules.indexing import build_indexes, gate_of

        rules = load(self.scope, self.project).rules
        built = {kind: f"{json.dumps(gate_of(index))}\n{index}" for kind, index in build_indexes(rules).items()}
        indexes = {kind: built.get(kind, "[]\n") for kind in get_args(EventKind)}
        # If anything changed meanwhile, what was read belongs to neither fingerprint.
        if RuleSet(self.scope, self.project).fingerprint == self.fingerprint:
            self._cache(rules, indexes)
        self._built = {rule.name: rule for rule in rules}
        return indexes

    def _cache(self, rules: list[Rule], indexes: dict[str, str]) -> None:
        from mindyou.store import rule_cache

        db, now, sources = self.scope.db, self.scope.now, self._sources()
        try:
            rule_cache.put(db, self.cache_owner, self.fingerprint, sources, now, rules, indexes)
            rule_cache.drop_others(db, self.cache_owner, self.fingerprint, sources, now - _KEPT)
        except MindyouError as error:
            # On a full disk the rules are still good.
            if error.code != "store_unavailable":
                raise

    def _sources(self) -> str:
        import platform

        no_files = folders.fingerprint([])
        used = [
            each.path for each in self.folders if each.origin != "project" or folders.fingerprint([each]) != no_files
        ]
        return json.dumps([platform.node(), *used])


def _parsed(stored: str) -> Index:
    """Remembered for a process that lives on. `lru_cache` would cost the hook more to set up."""
    from mindyou.rules.index import Index

    if len(_indexes) >= _MOST_INDEXES:
        _indexes.clear()
    return _indexes.get(stored) or _indexes.setdefault(stored, Index(stored))

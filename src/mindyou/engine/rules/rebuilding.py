"""Reading rules afresh, and filling the cache."""

import json
import platform
from datetime import timedelta
from typing import get_args

from mindyou.engine.rules.sources import RuleSet, folders_of, has_personal_folder
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.event import EventKind
from mindyou.model.rule import Rule
from mindyou.rules import folders
from mindyou.rules.indexing import build_indexes, gate_of
from mindyou.rules.loading import Loaded, load_rules
from mindyou.store import personal_rules, rule_cache

_KEPT = timedelta(days=7)


def load(scope: Scope, project: str | None) -> Loaded:
    stored = {} if has_personal_folder(scope) else personal_rules.texts(scope.db, scope.owner)
    return load_rules(folders_of(scope, project), stored)


def rebuild(rule_set: RuleSet) -> tuple[list[Rule], dict[str, str]]:
    """The rules, and for every kind of event a line with its gate and a line with its index."""
    scope = rule_set.scope
    rules = load(scope, rule_set.project).rules
    built = {kind: f"{json.dumps(gate_of(index))}\n{index}" for kind, index in build_indexes(rules).items()}
    indexes = {kind: built.get(kind, "[]\n") for kind in get_args(EventKind)}
    # If anything changed meanwhile, what was read belongs to neither stamp.
    if RuleSet(scope, rule_set.project).stamp == rule_set.stamp:
        sources = _sources(rule_set)
        try:
            rule_cache.put(scope.db, rule_set.keeper, rule_set.stamp, sources, scope.now, rules, indexes)
            rule_cache.drop_others(scope.db, rule_set.keeper, rule_set.stamp, sources, scope.now - _KEPT)
        except MindyouError as error:
            # On a full disk the rules are still good.
            if error.code != "store_unavailable":
                raise
    return rules, indexes


def _sources(rule_set: RuleSet) -> str:
    """What stays the same from one version of a set to the next. Machines that share a store share no files."""
    no_files = folders.stamp([])
    used = [each.path for each in rule_set.folders if each.origin != "project" or folders.stamp([each]) != no_files]
    return json.dumps([platform.node(), *used])

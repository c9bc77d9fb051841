"""The settings and rules that are an owner's own, as opposed to those that are merely in force."""

import os
import tomllib

from mindyou import files
from mindyou.engine.rules import rebuilding
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.engine.settings import config_keys
from mindyou.engine.settings.settings_cache import OWN_SETTINGS, config_path
from mindyou.model.limits import CONFIG_FILE_BYTES
from mindyou.model.rule import Rule
from mindyou.rules.loading import Problem
from mindyou.store import state


def chosen_settings(scope: Scope) -> list[str]:
    """The config file must be sound."""
    keys = set(state.read(scope.db, scope.owner, OWN_SETTINGS) or ())
    path = config_path(scope.runtime.home)
    if scope.owner == LOCAL and os.path.exists(path):
        keys |= set(map(config_keys.spelled, tomllib.loads(files.read_text(path, CONFIG_FILE_BYTES))))
    return [key for key in config_keys.OWNERS_KEYS if key in keys]


def personal_rules(scope: Scope) -> tuple[list[Rule], list[Problem]]:
    """One for each name, and the files that could not be read."""
    loaded = rebuilding.load(scope, None)
    own = {rule.name.casefold(): rule for rule in loaded.overridden + loaded.rules if rule.origin == "personal"}
    return list(own.values()), [problem for problem in loaded.problems if problem.broken]

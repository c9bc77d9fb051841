"""Reading and changing settings, and the on/off switch."""

from mindyou.engine import retiming
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.engine.settings import config
from mindyou.engine.settings.loading import OWN_SETTINGS, config_path
from mindyou.model.errors import MindyouError
from mindyou.store import state


def settings(scope: Scope) -> dict[str, object]:
    """The settings in force, by key. Only the owner `local` sees the operator's keys."""
    keys = config.KEYS if scope.owner == LOCAL else config.OWNERS_KEYS
    return {key: getattr(scope.settings, key) for key in keys}


def setting(scope: Scope, key: str) -> object:
    return getattr(scope.settings, config.known(key))


def set_own(scope: Scope, key: str, value: object) -> object:
    """Change one of the owner's own settings, and return the value stored. This is safe for network requests."""
    key = config.known(key)
    if key not in config.OWNERS_KEYS:
        raise MindyouError("not_allowed", "setup.config_operators_key", field=key, key=key)
    value = config.read_value(key, value)
    if scope.owner == LOCAL and not scope.db.shared:
        config.write(config_path(scope.runtime.home), key, value)
    else:
        with scope.db.transaction(scope.owner):
            own = state.read(scope.db, scope.owner, OWN_SETTINGS) or {}
            state.write(scope.db, scope.owner, OWN_SETTINGS, {**own, key: value})
    if key in retiming.KEYS:
        retiming.retime(scope.runtime.scope(scope.owner))
    return value


def set_any(scope: Scope, key: str, value: object) -> object:
    """Change any setting, and return the value stored. Only for callers who could write the config file anyway."""
    key = config.known(key)
    if key in config.OWNERS_KEYS:
        return set_own(scope, key, value)
    value = config.read_value(key, value)
    config.write(config_path(scope.runtime.home), key, value)
    return value


def switch(scope: Scope, on: bool) -> None:
    """Switch mindyou on or off: the whole installation for the owner `local`, and otherwise only this owner."""
    whose = state.EVERYONE if scope.owner == LOCAL else scope.owner
    if on:
        state.erase(scope.db, whose, state.OFF)
    else:
        state.write(scope.db, whose, state.OFF, True)

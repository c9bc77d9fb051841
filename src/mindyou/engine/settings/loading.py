"""Settings for one owner: the config file, then the owner's own choices from the store.

Parsing TOML and finding the system's zone cost more than the rest of a hook, so the result is kept in the store
for as long as the files behind it stand still.
"""

import os
from typing import Any

from mindyou.model.errors import MindyouError
from mindyou.model.settings import Settings
from mindyou.store import state
from mindyou.store.database import Database

OWN_SETTINGS = "settings"
_CACHE = "config_cache"
_ENVIRONMENT = ("TZ", "LC_ALL", "LC_MESSAGES", "LANG")

_remembered: dict[str, tuple[str, dict[str, Any]]] = {}


def config_path(home: str) -> str:
    return os.path.join(home, "config.toml")


def load(db: Database, home: str, owner: str) -> Settings:
    own = state.read(db, owner, OWN_SETTINGS) or {}
    return Settings(**{**_from_file(db, config_path(home)), **own})


def _from_file(db: Database, path: str) -> dict[str, Any]:
    files = [file_stamp(name) for name in (path, "/etc/localtime", __file__)]
    stamp = repr([files, [os.environ.get(name) for name in _ENVIRONMENT], len(Settings._fields), _system_offset()])
    if _remembered.get(path, ("",))[0] != stamp:
        _remembered[path] = (stamp, _from_store(db, path, stamp))
    return _remembered[path][1]


def _from_store(db: Database, path: str, stamp: str) -> dict[str, Any]:
    cached = state.read(db, state.EVERYONE, _CACHE)
    if cached and cached["stamp"] == stamp:
        return dict(cached["values"])
    from mindyou.engine.settings import config_file

    values = config_file.read(path)
    try:
        state.write(db, state.EVERYONE, _CACHE, {"stamp": stamp, "values": values})
    except MindyouError as error:
        # On a full disk the settings are still good, and so is everything that only reads.
        if error.code != "store_unavailable":
            raise
    return values


def file_stamp(path: str) -> tuple[int, ...] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def _system_offset() -> int:
    """Windows keeps its zone in no file, so a change there shows only as another offset."""
    import time

    return time.localtime().tm_gmtoff

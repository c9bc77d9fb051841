"""Loading one owner's settings: the config file, overlaid with the owner's own choices from the store.

Parsing TOML and finding the system's zone cost more than the rest of a hook. So the result is cached in a private file
beside the config, with one entry for each combination of locale and `TZ` that this machine's hosts run under.
"""

import contextlib
import json
import os
import time
from typing import Any

from mindyou.model.errors import MindyouError
from mindyou.model.settings import Settings
from mindyou.store import state
from mindyou.store.database import Database

OWN_SETTINGS = "settings"
_CACHE = "config-cache.json"
_ENVIRONMENT = ("TZ", "LC_ALL", "LC_MESSAGES", "LANG")
_MOST_ENVIRONMENTS = 16

_remembered: dict[str, tuple[tuple[str, str], Settings]] = {}


def config_path(home: str) -> str:
    return os.path.join(home, "config.toml")


def load(db: Database, home: str, owner: str) -> Settings:
    """The settings in force for the owner."""
    own = state.read(db, owner, OWN_SETTINGS) or {}
    # With PostgreSQL nothing else need have made the folder.
    return Settings(**from_file(home, make_home=db.shared)._asdict() | own)


def from_file(home: str, make_home: bool = False) -> Settings:
    """The config file's settings and the machine's defaults. This needs no store.

    If the folder `home` is missing, nothing is cached on disk unless `make_home` is set.
    """
    files = repr([*map(file_stamp, (config_path(home), "/etc/localtime", __file__)), Settings._fields])
    # Windows keeps its zone in no file, so a change there shows only as another offset.
    environment = repr([*map(os.environ.get, _ENVIRONMENT), time.localtime().tm_gmtoff])
    remembered = _remembered.get(home)
    if remembered is None or remembered[0] != (files, environment):
        remembered = _remembered[home] = ((files, environment), _cached(home, files, environment, make_home))
    return remembered[1]


def file_stamp(path: str) -> tuple[int, ...] | None:
    """A value that changes whenever the file does. None if there is no such file."""
    try:
        found = os.stat(path)
    except OSError:
        return None
    return (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def _cached(home: str, files: str, environment: str, make_home: bool) -> Settings:
    """Read this environment's entry from the cache, or parse the config and add it. A damaged cache is replaced."""
    path = os.path.join(home, _CACHE)
    entries: dict[str, Any] = {}
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError), open(path, "rb") as file:
        entries = dict(json.loads(file.read())[files])
        return Settings(**entries[environment])
    from mindyou.engine.settings import config
    from mindyou.files import write_text

    values = config.read(config_path(home))
    if make_home or os.path.isdir(home):
        kept = dict([*entries.items(), (environment, values)][-_MOST_ENVIRONMENTS:])
        # On a full or read-only disk the settings are still good.
        with contextlib.suppress(MindyouError):
            write_text(path, json.dumps({files: kept}))
    return Settings(**values)

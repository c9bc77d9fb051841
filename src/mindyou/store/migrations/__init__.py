"""Numbered changes to the schema. A released one is never edited; a store's version is the last one applied."""

import functools
import os

from mindyou.model.errors import MindyouError

_FOLDER = os.path.dirname(__file__)


def latest() -> int:
    """The format that this mindyou reads and writes."""
    return max(_files())


def require_known(version: int, location: str) -> None:
    """Raise `store_too_new` if a store's format is later than `latest`."""
    if version > latest():
        raise MindyouError("store_too_new", "store.too_new", path=location, found=version, known=latest())


def statements(after: int, serial: str) -> list[str]:
    """What brings a store from version `after` to the latest. `serial` spells a self-numbering primary key."""
    found = []
    for number, name in sorted(_files().items()):
        if number > after:
            with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
                script = "".join(line for line in file if not line.lstrip().startswith("--"))
            found += [part for part in script.replace("{serial}", serial).split(";") if part.strip()]
    return found


@functools.cache
def _files() -> dict[int, str]:
    """File names by number. They are read once, since upgrading the package adds files that running code predates."""
    return {int(name[:4]): name for name in os.listdir(_FOLDER) if name.endswith(".sql")}

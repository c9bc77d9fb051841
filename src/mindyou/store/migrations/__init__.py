"""Numbered changes to the schema. A released one is never edited; a store's version is the last one applied."""

import os

_FOLDER = os.path.dirname(__file__)


def latest() -> int:
    return max(_files())


def statements(after: int, serial: str) -> list[str]:
    """What brings a store from version `after` to the latest. `serial` spells a self-numbering primary key."""
    found = []
    for number, name in sorted(_files().items()):
        if number > after:
            with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
                script = "".join(line for line in file if not line.lstrip().startswith("--"))
            found += [part for part in script.replace("{serial}", serial).split(";") if part.strip()]
    return found


def _files() -> dict[int, str]:
    return {int(name[:4]): name for name in os.listdir(_FOLDER) if name.endswith(".sql")}

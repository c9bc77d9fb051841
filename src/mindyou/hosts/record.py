"""The installation record: a private `mindyou.json` in a host's folder."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mindyou.model.errors import MindyouError

STORE_VARIABLES = ("MINDYOU_HOME", "MINDYOU_OWNER", "MINDYOU_DATABASE_URL")


class Record(NamedTuple):
    """What an installation did. The field names are the file's keys, and installed plugins read `program`."""

    program: Sequence[str] = ()
    """The command that starts mindyou."""
    places: Mapping[str, str] = {}
    """The environment variables that select the store."""
    files: Sequence[str] = ()
    """The files that were added."""
    found_empty: Sequence[list[str | int]] = ()
    """The JSON containers that were already empty, each as a file's path and then the keys within it."""


def path_in(folder: str) -> str:
    return os.path.join(folder, "mindyou.json")


def read(folder: str) -> Record | None:
    """Return the record in a host's folder, or None if mindyou is not installed there."""
    try:
        with open(path_in(folder), "rb") as file:
            fields = dict(json.loads(file.read()))
        return Record(**{name: fields[name] for name in Record._fields if name in fields})
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, TypeError) as error:
        raise MindyouError("invalid_file", "hosts.bad_record", path=path_in(folder)) from error


def restore_store_variables(folder: str) -> None:
    """Set the store's environment variables to their values at installation, unless they are already set.

    They are kept in the record because a database password must not appear in a command line or in shared settings.
    """
    for name, value in (read(folder) or Record()).places.items():
        if name in STORE_VARIABLES:
            os.environ.setdefault(name, value)

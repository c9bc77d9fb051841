"""The private file in a host's folder that says how mindyou was installed there."""

import json
import os
from typing import Any

from mindyou.model.errors import MindyouError

STORE_VARIABLES = ("MINDYOU_HOME", "MINDYOU_OWNER", "MINDYOU_DATABASE_URL")


def path_in(folder: str) -> str:
    return os.path.join(folder, "mindyou.json")


def read(folder: str) -> dict[str, Any]:
    """Empty if mindyou is not installed there."""
    try:
        with open(path_in(folder), "rb") as file:
            return dict(json.loads(file.read()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, TypeError) as error:
        raise MindyouError("invalid_file", "hosts.bad_record", path=path_in(folder)) from error


def restore_store_variables(folder: str) -> None:
    """Use the store that was in use at installation, unless the host's environment names another.

    The values are kept here because a database's password must not stand in a command line or in shared settings.
    """
    for name, value in read(folder).get("places", {}).items():
        if name in STORE_VARIABLES:
            os.environ.setdefault(name, value)

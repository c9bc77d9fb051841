"""The installation record: a private `mindyou.json` in a host's folder.

It holds the command that starts mindyou (`program`), the variables that select the store (`places`), the files that
were added (`files`), and the JSON containers that were already empty (`found_empty`).
"""

import json
import os
from typing import Any

from mindyou.model.errors import MindyouError

STORE_VARIABLES = ("MINDYOU_HOME", "MINDYOU_OWNER", "MINDYOU_DATABASE_URL")


def path_in(folder: str) -> str:
    return os.path.join(folder, "mindyou.json")


def read(folder: str) -> dict[str, Any]:
    """Return the record in a host's folder, or {} if mindyou is not installed there."""
    try:
        with open(path_in(folder), "rb") as file:
            return dict(json.loads(file.read()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, TypeError) as error:
        raise MindyouError("invalid_file", "hosts.bad_record", path=path_in(folder)) from error


def restore_store_variables(folder: str) -> None:
    """Set the store's environment variables to their values at installation, unless they are already set.

    They are kept in the record because a database password must not appear in a command line or in shared settings.
    """
    for name, value in read(folder).get("places", {}).items():
        if name in STORE_VARIABLES:
            os.environ.setdefault(name, value)

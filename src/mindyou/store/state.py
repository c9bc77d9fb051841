"""Small named JSON values, per owner or for the whole installation."""

import json
from typing import Any

from mindyou.store.database import Database

EVERYONE = "*"
OFF = "off"

SWITCHED_ON = (
    f"NOT EXISTS (SELECT 1 FROM state WHERE state.name = '{OFF}' AND state.owner = '{EVERYONE}')"
    f" AND {{table}}.owner NOT IN (SELECT owner FROM state WHERE name = '{OFF}')"
)
"""A condition on `{table}` that leaves out the rows of owners who are switched off."""


def read(db: Database, owner: str, name: str) -> Any:
    """Return the value, or None if there is none."""
    rows = db.rows("SELECT value FROM state WHERE name = ? AND owner = ?", (name, owner))
    return json.loads(rows[0][0]) if rows else None


def write(db: Database, owner: str, name: str, value: object) -> None:
    db.run(
        "INSERT INTO state (name, owner, value) VALUES (?, ?, ?)"
        " ON CONFLICT (name, owner) DO UPDATE SET value = excluded.value",
        (name, owner, json.dumps(value)),
    )


def erase(db: Database, owner: str, name: str) -> None:
    db.run("DELETE FROM state WHERE name = ? AND owner = ?", (name, owner))


def is_on(db: Database, owner: str) -> bool:
    """Whether neither the owner nor the whole installation is switched off."""
    return not db.rows("SELECT 1 FROM state WHERE name = ? AND owner IN (?, ?)", (OFF, owner, EVERYONE))

"""BACH's `ReminderInjector`: its interface and its own storage, on mindyou's matcher."""

import contextlib
import json
import os
import re
import sqlite3
import warnings
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import Any

from mindyou import files
from mindyou.catalogue import phrase, say
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event
from mindyou.model.limits import IMPORT_BYTES
from mindyou.model.rule import Rule, Trigger
from mindyou.model.text import clean
from mindyou.rules.conditions import with_bach_condition
from mindyou.rules.facts import Facts
from mindyou.rules.matching import match

Row = dict[str, Any]

_CONDITIONAL: dict[str, Trigger] = {"time_based": "time_based", "keyword_match": "user_intent"}
_TRIGGERS = ("always", "on_task", "time_based", "keyword_match")
_UPDATABLE = ("message", "trigger_condition", "trigger_value", "active", "priority")
_DEFAULTS: Row = {"trigger_condition": "always", "trigger_value": None, "active": 1, "priority": 5}
_TAG = re.compile(r"\[(\s*/?\s*BACH-REMINDERS\s*)\]", re.IGNORECASE)
_TABLE = """
    CREATE TABLE IF NOT EXISTS reminders (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        trigger_condition TEXT NOT NULL DEFAULT 'always',
        trigger_value TEXT,
        message TEXT NOT NULL,
        active INTEGER DEFAULT 1,
        priority INTEGER DEFAULT 5,
        last_triggered TEXT,
        created_at TEXT DEFAULT CURRENT_TIMESTAMP,
        updated_at TEXT DEFAULT CURRENT_TIMESTAMP
    )"""


class _InvalidValue(MindyouError, ValueError):
    """A refusal that is also a ValueError, which is what BACH's callers catch."""


class ReminderInjector:
    """Standing notes put before a prompt. Lower priorities come first."""

    def __init__(
        self,
        base_path: files.Location,
        db: sqlite3.Connection | None = None,
        *,
        clock: Callable[[], datetime] = datetime.now,
    ) -> None:
        self.base_path = base_path
        self.db = db
        self._clock = clock
        self._file = _File(os.path.join(base_path, "data", "reminders.json"))
        self._storage()

    def list_reminders(self, active_only: bool = True) -> list[Row]:
        rows = [row for row in self._storage().rows() if not active_only or _is_active(row)]
        return sorted(rows, key=lambda row: (_priority(row), row["id"]))

    def add_reminder(
        self, message: str, trigger_condition: str = "always", trigger_value: str | None = None, priority: int = 5
    ) -> Row:
        given = {"trigger_condition": trigger_condition, "trigger_value": trigger_value, "message": message}
        row = _checked(given | {"active": 1, "priority": priority})
        if _rule(row).lacks_condition:
            warnings.warn(
                say("en", "rules.bach_never_fires", value=trigger_value, trigger=trigger_condition), stacklevel=2
            )
        now = self._clock().isoformat()
        return self._storage().add(row | {"last_triggered": None, "created_at": now, "updated_at": now})

    def update_reminder(self, reminder_id: int, **kwargs: object) -> bool:
        changes = _checked({key: value for key, value in kwargs.items() if key in _UPDATABLE})
        return bool(changes) and self._storage().update(
            reminder_id, changes | {"updated_at": self._clock().isoformat()}
        )

    def delete_reminder(self, reminder_id: int) -> bool:
        return self._storage().delete(reminder_id)

    def get_active_reminders(self, context: Mapping[str, object] | None = None) -> list[str]:
        context = context or {}
        triggers = [trigger for trigger in _TRIGGERS if trigger != "on_task" or context.get("active_task")]
        rules = [_rule(row) for row in self.list_reminders() if row["trigger_condition"] in triggers]
        facts = Facts(Event("prompt", str(context.get("user_input") or "")), self._clock)
        return [rule.advice for rule in match(rules, facts).rules]

    def inject(self, prompt: str, context: Mapping[str, object] | None = None) -> str:
        messages = self.get_active_reminders(context)
        if not messages:
            return prompt
        # On one line and without the tag, a message can neither pose as another nor close the block.
        inert = [_TAG.sub(r"(\1)", " ".join(message.splitlines())) for message in messages]
        items = "".join(f"  {number}. {message}\n" for number, message in enumerate(inert, start=1))
        return f"[BACH-REMINDERS]\n{items}[/BACH-REMINDERS]\n{prompt}"

    def _storage(self) -> "_Table | _File":
        """Return the caller's table or, with a warning if that cannot be read, the JSON file.

        A table that can be read but not written is still used. Rows saved to the file instead would never be listed.
        """
        if self.db is None:
            return self._file
        try:
            self.db.execute(_TABLE)
            self.db.execute("SELECT id, message, trigger_condition FROM reminders LIMIT 1").fetchall()
        except sqlite3.Error as error:
            warnings.warn(say("en", "rules.bach_using_file", problem=error, path=self._file.path), stacklevel=3)
            return self._file
        return _Table(self.db)


def _rule(row: Row) -> Rule:
    rule = Rule("bach", _CONDITIONAL.get(row["trigger_condition"], "always"), str(row["message"]))
    return with_bach_condition(rule, str(row["trigger_value"] or ""))


def _checked(values: Row) -> Row:
    if values.get("trigger_condition", "always") not in _TRIGGERS:
        wrong, known = values["trigger_condition"], ", ".join(_TRIGGERS)
        raise _InvalidValue(
            "invalid_argument", "rules.bach_unknown_trigger", field="trigger_condition", value=wrong, known=known
        )
    kinds = {"message": (str,), "trigger_value": (str, type(None)), "priority": (int, float), "active": (int,)}
    for key, value in values.items():
        if not isinstance(value, kinds.get(key, object)):
            raise _InvalidValue("invalid_argument", "rules.bach_bad_value", field=key, key=key, value=value)
    checked = {key: clean(value) if isinstance(value, str) else value for key, value in values.items()}
    return checked | {"active": int(values["active"])} if "active" in values else checked


def _is_active(row: Row) -> bool:
    return bool(row["active"]) and str(row["active"]).lower() not in ("0", "false")


def _priority(row: Row) -> float:
    try:
        return float(row["priority"])
    except (TypeError, ValueError):
        return 5


class _Table:
    """BACH's rows in the caller's database."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def rows(self) -> list[Row]:
        cursor = self._db.cursor()
        cursor.row_factory = sqlite3.Row
        return [_DEFAULTS | dict(row) for row in cursor.execute("SELECT * FROM reminders")]

    def add(self, row: Row) -> Row:
        statement = f"INSERT INTO reminders ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return {"id": self._write(statement, *row.values()).lastrowid} | row

    def update(self, reminder_id: int, changes: Row) -> bool:
        statement = f"UPDATE reminders SET {', '.join(f'{key} = ?' for key in changes)} WHERE id = ?"
        return self._write(statement, *changes.values(), reminder_id).rowcount > 0

    def delete(self, reminder_id: int) -> bool:
        return self._write("DELETE FROM reminders WHERE id = ?", reminder_id).rowcount > 0

    def _write(self, statement: str, *values: object) -> sqlite3.Cursor:
        was_in_transaction = self._db.in_transaction
        try:
            cursor = self._db.execute(statement, values)
            self._db.commit()
        except sqlite3.Error as error:
            # A transaction that the caller opened is not rolled back, because it holds the caller's work too.
            if not was_in_transaction:
                self._db.rollback()
            raise MindyouError("store_unavailable", "rules.bach_not_saved", problem=error) from error
        return cursor


class _File:
    """BACH's rows in `reminders.json`."""

    def __init__(self, path: str) -> None:
        self.path = path

    def rows(self) -> list[Row]:
        text = files.read_text(self.path, IMPORT_BYTES) if os.path.lexists(self.path) else ""
        try:
            rows = json.loads(text.strip() or "[]")
        except (ValueError, RecursionError) as error:
            raise MindyouError("invalid_file", "rules.bach_damaged", path=self.path, problem=error) from error
        if not isinstance(rows, list) or not all(map(_is_row, rows)):
            raise MindyouError(
                "invalid_file", "rules.bach_damaged", path=self.path, problem=phrase("rules.bach_not_rows")
            )
        return [row | {key: value for key, value in _DEFAULTS.items() if key not in row} for row in rows]

    def add(self, row: Row) -> Row:
        with self._locked():
            rows = self.rows()
            added = {"id": max((other["id"] for other in rows), default=0) + 1} | row
            self._save([*rows, added])
        return added

    def update(self, reminder_id: int, changes: Row) -> bool:
        return self._replace(reminder_id, lambda row: [row | changes])

    def delete(self, reminder_id: int) -> bool:
        return self._replace(reminder_id, lambda _: [])

    def _replace(self, reminder_id: int, change: Callable[[Row], list[Row]]) -> bool:
        with self._locked():
            rows = self.rows()
            for position, row in enumerate(rows):
                if row["id"] == reminder_id:
                    self._save(rows[:position] + change(row) + rows[position + 1 :])
                    return True
        return False

    def _save(self, rows: list[Row]) -> None:
        files.write_text(self.path, clean(json.dumps(rows, ensure_ascii=False, indent=2)) + "\n")

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold a lock on the file. SQLite's is used: it works on every system, and ends with a process that dies."""
        try:
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            with contextlib.closing(sqlite3.connect(self.path + ".lock", timeout=30)) as lock:
                lock.execute("BEGIN EXCLUSIVE")
                yield
        except (OSError, sqlite3.Error) as error:
            raise MindyouError("file_unavailable", "store.file_unwritable", path=self.path, cause=error) from error


def _is_row(row: object) -> bool:
    return isinstance(row, dict) and isinstance(row.get("id"), int) and isinstance(row.get("message"), str)

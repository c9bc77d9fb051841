"""The `tasks` table of Hermes's `life_log.db`. Every task becomes a to-do."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.runtime import Scope
from mindyou.transfer import import_reminders
from mindyou.transfer.records import Record
from mindyou.transfer.rows import IncomingReminder, Row, Source, fingerprint, label

_STATUSES: dict[str, Literal["active", "done", "cancelled"]] = {
    "pending": "active",
    "completed": "done",
    "done": "done",
    "cancelled": "cancelled",
    "canceled": "cancelled",
}


def read(scope: Scope, path: str, tasks: Sequence[dict[str, object]]) -> Source:
    in_order = sorted(tasks, key=lambda task: (not _number(task), _number(task)))
    rows = [Row(label("id", task.get("id")), partial(_read_row, scope, task)) for task in in_order]
    return Source(path, rows)


def _number(task: dict[str, object]) -> int:
    written = str(task.get("id")).strip()
    return int(written) if written.isdecimal() and len(written) < 20 else 0


def _read_row(scope: Scope, task: dict[str, object]) -> IncomingReminder:
    record, zone = Record(task), scope.settings.time_zone
    status, day = record.choice("status", _STATUSES, "active"), record.day("task_date", zone)
    new = NewReminder(record.text("content"), until_done=True, important=(record.number("priority") or 0) > 0)
    reminder = import_reminders.plan(
        scope, new, import_reminders.on_day(scope, day), record.incidental_instant("created_at", zone)
    )
    # Every database numbers from 1, and its path changes when it is moved, so only the content tells tasks apart.
    reminder = reminder._replace(id=_number(task), alias=f"hermes:{_number(task)}:{fingerprint(reminder.text, day)}")
    if status != "active":
        reminder = import_reminders.finished(scope, reminder, status, record.incidental_instant("completed_at", zone))
    return import_reminders.caught_up(scope, IncomingReminder(reminder, notes=record.notes))

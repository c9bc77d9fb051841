"""dsh's `schedule.json`, versions 1 and 2, and the same tasks in its SQLite backend."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Literal

from mindyou.catalogue import phrase
from mindyou.engine.reminders import fields
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.delivery import Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.schedule import arguments, build
from mindyou.schedule.shown import shown
from mindyou.transfer import import_reminders
from mindyou.transfer.records import Record, parse_json, peek
from mindyou.transfer.rows import IncomingReminder, Row, Source, fingerprint, label

_VERSIONS = ("1", "2")
_KINDS = {kind: kind for kind in ("after", "at", "every", "daily", "weekly", "cron", "rrule")}
_TARGETS = {kind: kind for kind in ("session", "new_once", "new")}
_STATUSES: dict[str, Literal["active", "paused", "ended"]] = {
    "active": "active",
    "paused": "paused",
    "inactive": "ended",
    "ended": "ended",
}
_UNIQUE_ID = re.compile(r"schedule-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def recognises(document: object) -> bool:
    return str(peek(peek(document, "unit"), "name")).strip().lower() == "schedule"


def read(scope: Scope, path: str, document: object) -> Source:
    version, tables = peek(peek(document, "unit"), "version"), peek(document, "tables")
    if str(version).strip().removesuffix(".0") not in _VERSIONS:
        raise MindyouError("invalid_file", "transfer.unknown_version", path=path, version=shown(version))
    tasks = {} if tables == {} else peek(tables, "tasks")
    if not isinstance(tasks, dict):
        raise MindyouError("invalid_file", "transfer.no_list", path=path, name="tables.tasks")
    return Source(path, [Row(label(key) or "?", partial(_read_row, scope, key, tasks[key])) for key in tasks])


def read_table(scope: Scope, path: str, rows: Sequence[dict[str, object]]) -> Source:
    return Source(path, [Row(label(row["key"]) or "?", partial(_from_table, scope, row)) for row in rows])


def _from_table(scope: Scope, row: dict[str, object]) -> IncomingReminder:
    record = Record(row)
    return _read_row(scope, record.text("key"), parse_json(record.text("value"), "value"))


def _read_row(scope: Scope, key: str, value: object) -> IncomingReminder:
    task = Record(value)
    task.require("record")
    record = Record(task.get("record"))
    status, due, conversation = task.choice("status", _STATUSES, "active"), record.instant("scheduledAt"), _home(task)
    new = NewReminder(
        record.text("prompt"), title=record.text("title") or None, conversation=conversation, bound=bool(conversation)
    )
    reading = Reading(_schedule(record, due, scope.settings.time_zone), due)
    reminder = import_reminders.plan(scope, new, reading, task.incidental_instant("createdAt", "UTC"))
    old_id = (record.text("id") or key).lower()
    alias = old_id if _UNIQUE_ID.fullmatch(old_id) else f"dsh:{fingerprint(old_id, conversation, reminder.text)}"
    reminder, history = _with_history(task, reminder._replace(alias=alias))
    if status == "ended":
        reminder = lifecycle.imported_run_out(reminder, history[-1].created_at if history else None, scope.now)
    elif status == "paused":
        reminder = import_reminders.paused(reminder)
    if task.get("pendingDelivery") and due > scope.now:
        task.notes.append(phrase("transfer.dsh_pending"))
    return import_reminders.caught_up(scope, IncomingReminder(reminder, history, task.notes))


def _home(task: Record) -> str | None:
    """Return the conversation that the task is bound to, or None if dsh would open a new one."""
    task.require("sessionId", "target")
    target = Record(task.get("target")) if task.get("target") else task
    kind = target.choice("kind", _TARGETS, "session")
    if kind == "session" or (kind == "new_once" and target.text("sessionId")):
        return fields.name(target.text("sessionId"), "sessionId")
    task.notes.append(phrase("transfer.dsh_new_conversation"))
    return None


def _schedule(record: Record, due: datetime, own_zone: str) -> Schedule:
    """Build the schedule around `due`, which is one of its occurrences, so that an interval keeps its grid."""
    kind = record.choice("kind", _KINDS)
    if kind == "at":
        return build.at(due, own_zone)
    if kind == "after":
        return build.after(record.number("afterSeconds"), due, own_zone)._replace(start=due)
    if kind == "every":
        return build.every(record.number("everySeconds"), due, own_zone, start=due)
    if kind == "rrule":
        return build.rrule(record.text("rrule"), due, own_zone)
    zone = record.text("timeZone")
    if kind == "cron":
        return build.strict_cron(record.text("expression"), zone)
    written = record.word("time")
    clock = arguments.as_clock(written) if "." in written else build.read_clock(written)
    return build.daily(clock, zone) if kind == "daily" else build.weekly(clock, _weekdays(record), zone)


def _weekdays(record: Record) -> object:
    days = record.get("weekdays")
    return [Record({"weekdays": day}).number("weekdays") for day in days] if isinstance(days, list) else days


def _with_history(task: Record, reminder: Reminder) -> tuple[Reminder, list[Delivery]]:
    """Read the task's delivery records, and note on the reminder that it has been delivered."""
    kept = task.get("deliveryHistory")
    written = peek(kept, "records") or ([task.get("lastDelivery")] if task.get("lastDelivery") else [])
    history: list[Delivery] = []
    rounds: Counter[datetime] = Counter()
    for value in written if isinstance(written, list) else [None]:
        try:
            delivery = _delivery(reminder, Record(value))
        except MindyouError as error:
            task.notes.append(phrase("transfer.delivery_dropped", cause=error.phrase))
            continue
        history.append(delivery._replace(round=rounds[delivery.occurrence_at]))
        rounds[delivery.occurrence_at] += 1
    if not history:
        return reminder, []
    incomplete = peek(kept, "earlierRecordsUnavailable") is True or peek(kept, "earlierRecordsPruned") is True
    return lifecycle.imported_history(reminder, history, is_complete=not incomplete), history


def _delivery(reminder: Reminder, record: Record) -> Delivery:
    """Read a delivery record, which dsh writes once the message has arrived."""
    at = record.instant("deliveredAt")
    text = fields.text(record.text("prompt")) if record.text("prompt") else reminder.text
    return lifecycle.imported_arrival(reminder, record.instant("scheduledAt"), text, at)

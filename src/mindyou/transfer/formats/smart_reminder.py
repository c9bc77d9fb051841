"""Smart Reminder's `pending.json` and `history.json`."""

import os
from datetime import datetime
from functools import partial

from mindyou.catalogue import phrase
from mindyou.engine.reminders import fields
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NAME_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.model.text import one_line, shorten
from mindyou.schedule import wall
from mindyou.schedule.zones import zone_named
from mindyou.transfer import import_reminders
from mindyou.transfer.records import Record, peek
from mindyou.transfer.rows import Arrival, Row, Source, Twin, digest, identifier, label, origin_of

FILES = {"pending": "pending.json", "history": "history.json"}
PREFIX = "rem_"
_IS_DONE = {"pending": False, "done": True}


def recognises(document: object) -> bool:
    """An empty list could be BACH's as well, and it makes no difference."""
    if isinstance(document, dict):
        return bool(document) and document.keys() <= FILES.keys() and all(map(_is_list, document.values()))
    return _is_list(document)


def read(scope: Scope, path: str, document: object) -> Source:
    """`document` is one file's list, or both lists by name."""
    named = "history" if os.path.basename(path).lower() == FILES["history"] else "pending"
    lists = Record(document if isinstance(document, dict) else {named: document})
    rows = [
        Row(label(f"#{number}", peek(value, "id")), partial(_arrival, scope, value, name == "history"))
        for name in FILES
        for number, value in enumerate(lists.items(name), start=1)
    ]
    return Source(path, rows)


def id_of(reminder: Reminder) -> str:
    return reminder.alias if reminder.alias and reminder.alias.startswith(PREFIX) else identifier(reminder)


def record_of(scope: Scope, reminder: Reminder) -> dict[str, object]:
    schedule = reminder.schedule
    instant = schedule and (reminder.due_since or reminder.next_at or reminder.scheduled_at or reminder.occurrence_at)
    zone = schedule.zone if schedule and schedule.all_day else scope.settings.time_zone
    local = wall.local(instant, zone_named(zone)) if instant else None
    written = local.strftime("%Y-%m-%d %H:%M" if reminder.timed else "%Y-%m-%d") if local else ""
    record: dict[str, object] = {
        "id": id_of(reminder),
        "time_raw": reminder.time_text or written,
        "time_parsed": local.date().isoformat() if local else None,
        "action": reminder.text,
        "created_at": _without_zone(scope, reminder.created_at),
        "status": "pending" if reminder.is_open else "done",
    }
    if not reminder.is_open:
        record["triggered_at"] = reminder.closed_at and _without_zone(scope, reminder.closed_at)
    return record


def time_words(words: str) -> str | None:
    return shorten(one_line(fields.text(words[: NAME_CHARACTERS * 2])), NAME_CHARACTERS) if one_line(words) else None


def _is_list(value: object) -> bool:
    return isinstance(value, list) and (not value or any(map(_is_record, value)))


def _is_record(value: object) -> bool:
    timed = peek(value, "time_raw") is not None or str(peek(value, "id")).lower().startswith(PREFIX)
    return timed and peek(value, "action") is not None


def _arrival(scope: Scope, value: object, in_history: bool) -> Arrival:
    record, zone = Record(value), scope.settings.time_zone
    record.require("action")
    words = time_words(record.text("time_raw") or record.text("time"))
    new = NewReminder(record.text("action") or words or "")
    reading = _reading(scope, record)._replace(time_text=words)
    reminder = import_reminders.planned(scope, new, reading, record.incidental_instant("created_at", zone))
    source = f"{words or ''} {reminder.text}".strip()
    alias = _alias(record.text("id"), source, record.text("created_at"))
    reminder = reminder._replace(source=source, alias=alias)
    if record.choice("status", _IS_DONE, in_history or record.has("triggered_at")):
        reminder = import_reminders.finished(scope, reminder, "done", record.incidental_instant("triggered_at", zone))
    elif reminder.schedule is None:
        reminder = reminder._replace(raise_at=scope.now, raise_elsewhere=False)
    twin = Twin(partial(_came_from, scope, reminder), f"{alias}-{digest(source)[:8]}")
    return import_reminders.caught_up(scope, Arrival(reminder, (), record.notes, origin_of(alias), twin))


def _reading(scope: Scope, record: Record) -> Reading:
    record.require("time_parsed")
    try:
        return import_reminders.on_day(scope, record.day("time_parsed", scope.settings.time_zone))
    except MindyouError as error:
        # The original stores 2026-13-45 as it was typed. That is unreadable words, not a damaged file.
        if error.phrase.key != "transfer.bad_date" or record.text("time_parsed") != record.text("time_raw"):
            raise
        record.notes.append(phrase("transfer.kept_undated", cause=error.phrase))
        return Reading(None)


def _alias(old_id: str, source: str, created: str) -> str:
    if old_id.lower().startswith(PREFIX) and len(old_id) <= NAME_CHARACTERS // 2 and old_id.isprintable():
        return old_id.lower()
    return PREFIX + digest(old_id, source, created)


def _came_from(scope: Scope, incoming: Reminder, holder: Reminder) -> bool:
    """`source` outlives edits. A reminder that was made here and exported has none."""
    exported = record_of(scope, holder)
    return incoming.source in (holder.source, f"{exported['time_raw']} {exported['action']}".strip())


def _without_zone(scope: Scope, instant: datetime) -> str:
    return scope.local(instant).replace(tzinfo=None).isoformat(timespec="microseconds")

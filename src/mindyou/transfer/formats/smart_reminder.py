"""Smart Reminder's `pending.json` and `history.json`."""

import os
from datetime import datetime
from functools import partial

from mindyou.catalogue import phrase
from mindyou.engine.reminders import fields, views
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NAME_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.model.text import one_line, shorten
from mindyou.schedule import wall
from mindyou.schedule.zones import zone_named
from mindyou.transfer import import_reminders
from mindyou.transfer.records import Record, peek
from mindyou.transfer.rows import IncomingReminder, Row, Source, Twin, fingerprint, identifier, label, origin_of

FILES = {"pending": "pending.json", "history": "history.json"}
PREFIX = "rem_"
_IS_DONE = {"pending": False, "done": True}


def recognises(document: object) -> bool:
    """Whether it is a list of Smart Reminder's records, or both lists by name. An empty list counts."""
    if isinstance(document, dict):
        return bool(document) and document.keys() <= FILES.keys() and all(map(_is_list, document.values()))
    return _is_list(document)


def read(scope: Scope, path: str, document: object) -> Source:
    """Turn one file's list, or both lists by name, into rows."""
    named = "history" if os.path.basename(path).lower() == FILES["history"] else "pending"
    lists = Record(document if isinstance(document, dict) else {named: document})
    rows = [
        Row(label(f"#{number}", peek(value, "id")), partial(_read_row, scope, value, name == "history"))
        for name in FILES
        for number, value in enumerate(lists.items(name), start=1)
    ]
    return Source(path, rows)


def id_of(reminder: Reminder) -> str:
    """Return the reminder's `rem_` id: the one that it was imported with, or else one made from its own."""
    return reminder.alias if reminder.alias and reminder.alias.startswith(PREFIX) else identifier(reminder)


def record_of(scope: Scope, reminder: Reminder) -> dict[str, object]:
    """Write a reminder as Smart Reminder's record."""
    schedule = reminder.schedule
    instant = schedule and (reminder.due_since or reminder.next_at or reminder.scheduled_at or reminder.occurrence_at)
    instant = views.event_of(reminder) or instant
    zone = schedule.zone if schedule and schedule.all_day else scope.settings.time_zone
    local = wall.local(instant, zone_named(zone)) if instant else None
    written = local.strftime("%Y-%m-%d %H:%M" if schedule and not schedule.all_day else "%Y-%m-%d") if local else ""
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
    """Mask and shorten the user's words for a time. Return None if they are blank."""
    return shorten(one_line(fields.text(words[: NAME_CHARACTERS * 2])), NAME_CHARACTERS) if one_line(words) else None


def _is_list(value: object) -> bool:
    return isinstance(value, list) and (not value or any(map(_is_record, value)))


def _is_record(value: object) -> bool:
    timed = peek(value, "time_raw") is not None or str(peek(value, "id")).lower().startswith(PREFIX)
    return timed and peek(value, "action") is not None


def _read_row(scope: Scope, value: object, in_history: bool) -> IncomingReminder:
    record, zone = Record(value), scope.settings.time_zone
    record.require("action")
    words = time_words(record.text("time_raw") or record.text("time"))
    new = NewReminder(record.text("action") or words or "")
    reading = _reading(scope, record)._replace(time_text=words)
    reminder = import_reminders.plan(scope, new, reading, record.incidental_instant("created_at", zone))
    source = f"{words or ''} {reminder.text}".strip()
    alias = _alias(record.text("id"), source, record.text("created_at"))
    reminder = reminder._replace(source=source, alias=alias)
    if record.choice("status", _IS_DONE, in_history or record.has("triggered_at")):
        reminder = import_reminders.finished(scope, reminder, "done", record.incidental_instant("triggered_at", zone))
    elif reminder.schedule is None:
        reminder = lifecycle.imported_undated(reminder, scope.now)
    twin = Twin(partial(_came_from, scope, reminder), f"{alias}-{fingerprint(source)[:8]}")
    return import_reminders.caught_up(scope, IncomingReminder(reminder, (), record.notes, origin_of(alias), twin))


def _reading(scope: Scope, record: Record) -> Reading:
    record.require("time_parsed")
    try:
        return import_reminders.on_day(scope, record.day("time_parsed", scope.settings.time_zone))
    except MindyouError as error:
        # Smart Reminder stores a date such as 2026-13-45 just as it was typed, so the record is kept undated.
        if record.text("time_parsed") != record.text("time_raw"):
            raise
        record.notes.append(phrase("transfer.kept_undated", cause=error.phrase))
        return Reading(None)


def _alias(old_id: str, source: str, created: str) -> str:
    """Keep a usable `rem_` id, or else make one from the record's content."""
    if old_id.lower().startswith(PREFIX) and len(old_id) <= NAME_CHARACTERS // 2 and old_id.isprintable():
        return old_id.lower()
    return PREFIX + fingerprint(old_id, source, created)


def _came_from(scope: Scope, incoming: Reminder, holder: Reminder) -> bool:
    """Whether the stored reminder came from this record.

    An imported one keeps the record's words in `source`, even after an edit. One that was made here has none, so it is
    compared as it would be exported.
    """
    exported = record_of(scope, holder)
    return incoming.source in (holder.source, f"{exported['time_raw']} {exported['action']}".strip())


def _without_zone(scope: Scope, instant: datetime) -> str:
    return scope.local(instant).replace(tzinfo=None).isoformat(timespec="microseconds")

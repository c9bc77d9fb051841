"""Smart Reminder's commands on mindyou's store, and the import of its files on first use.

No command sees a reminder that is bound to a conversation.
"""

import os
from datetime import timedelta

from mindyou import files
from mindyou.engine import faults
from mindyou.engine.reminders import actions, creating, lookup, timing
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading, Timing
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import IMPORT_BYTES, NAME_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.schedule import occurrences
from mindyou.schedule.shown import shown
from mindyou.store import reminders, state
from mindyou.transfer import import_reminders
from mindyou.transfer.formats import smart_reminder
from mindyou.transfer.rows import IncomingReminder, id_digits, identifier, origin_of

_FOLDER = os.path.join("~", ".workbuddy", "smart-reminder")
_STATE_KEY = "adopted:{name}"
_DURING = "adopting Smart Reminder's files"
_MOST_NAMED = 5


def add(scope: Scope, time_raw: str, action: str) -> Reminder:
    """Add a reminder. If the time cannot be read it is undated, and if the time has passed it is due."""
    words = smart_reminder.time_words(time_raw)
    planned = creating.plan(scope, NewReminder(action.strip() or time_raw, author="agent"), _reading(scope, words))
    planned = (
        import_reminders.caught_up(scope, IncomingReminder(planned)).reminder
        if _has_passed(scope, planned)
        else planned
    )
    with scope.db.transaction(scope.owner):
        return creating.keep(scope, planned._replace(alias=_free_id(scope)))


def pending(scope: Scope) -> list[Reminder]:
    """List the open reminders, oldest first."""
    return sorted((each for each in lookup.everything(scope) if not each.bound), key=lambda each: each.created_at)


def due(scope: Scope) -> list[Reminder]:
    """List what is due. Nothing is changed, so each is listed again until it is closed."""
    return [each for reminder in pending(scope) if (each := _if_due(scope, reminder))] if scope.is_on else []


def close(scope: Scope, given_id: str, *, for_good: bool) -> None:
    """Mark a reminder done, so that one that repeats goes on, or with `for_good` cancel it."""
    with scope.db.transaction(scope.owner):
        reminder = _find(scope, given_id.strip())
        if reminder is None or reminder.bound or not reminder.is_open:
            raise MindyouError("schedule_not_found", "transfer.script_not_found", id=shown(given_id))
        (actions.cancel if for_good else actions.done)(scope, reminder.id, "agent")


def _reading(scope: Scope, words: str | None) -> Reading:
    """Read the time words. Unlike elsewhere, a past time is accepted, and unreadable words give no time."""
    try:
        return timing.read(scope, Timing(when=words))
    except MindyouError as error:
        if error.code == "invalid_config":
            raise
    from mindyou.language.times import parse_time

    when = parse_time(words or "", now=scope.local(scope.now), day_starts=scope.day_starts, on_gap="shift")
    if when is None or when.schedule.kind not in ("at", "after"):
        return Reading(None, time_text=words)
    return Reading(when.schedule, when.schedule.start, words)


def _has_passed(scope: Scope, reminder: Reminder) -> bool:
    if reminder.schedule is None or reminder.scheduled_at is None:
        return False
    return reminder.scheduled_at <= occurrences.counts_from(reminder.schedule, scope.now)


def _free_id(scope: Scope) -> str:
    """Make an unused `rem_` id from the present time."""
    moment = scope.local(scope.now)
    while reminders.by_alias(scope.db, scope.owner, alias := smart_reminder.PREFIX + id_digits(moment)):
        moment += timedelta(milliseconds=1)
    return alias


def _if_due(scope: Scope, reminder: Reminder) -> Reminder | None:
    """Return the reminder as it would be once fired, or None if it is not due."""
    if reminder.status != "active":
        return None
    if reminder.next_at and reminder.next_at <= scope.now:
        fired = import_reminders.caught_up(scope, IncomingReminder(reminder)).reminder
        has_expired = fired == reminder
        return None if has_expired and not reminder.until_done else fired
    is_due = reminder.due_since or (reminder.raise_at and reminder.raise_at <= scope.now)
    return reminder if is_due else None


def _find(scope: Scope, given_id: str) -> Reminder | None:
    """Find a reminder by its number, its exported id or its imported one."""
    if not 0 < len(given_id) <= NAME_CHARACTERS or not given_id.isprintable():
        return None
    if given_id.isdecimal():
        return reminders.get(scope.db, scope.owner, int(given_id))
    origin = origin_of(given_id)
    numbered = origin and reminders.get(scope.db, scope.owner, origin.id)
    if numbered and identifier(numbered) == given_id:
        return numbered
    return reminders.by_alias(scope.db, scope.owner, given_id)


def adopt(scope: Scope) -> list[str]:
    """Import Smart Reminder's two files, once. Return what is wrong with them, until they are mended or removed.

    Processes that start together may all import, but aliases ensure that each record is stored once.
    """
    return [complaint for name in smart_reminder.FILES.values() for complaint in _adopt(scope, name)]


def _adopt(scope: Scope, name: str) -> list[str]:
    path, key = os.path.join(os.path.expanduser(_FOLDER), name), _STATE_KEY.format(name=name)
    # The files are one person's, so on a local store only the first owner to use the drop-in gets them.
    whose = scope.owner if scope.db.shared else state.EVERYONE
    earlier = state.read(scope.db, whose, key)
    if (earlier and not earlier["complaints"]) or (stamp := _size_and_mtime(path)) is None:
        return []
    # Reading the same file again would bring back whatever has been deleted since.
    if earlier and earlier["stamp"] == stamp:
        return list(earlier["complaints"])
    try:
        complaints = _take(scope, path)
    except MindyouError as error:
        if error.code.startswith("store_"):
            raise
        faults.record(scope.runtime.home, _DURING, error)
        return [scope.say("transfer.script_not_adopted", cause=error.phrase)]
    state.write(scope.db, whose, key, {"stamp": stamp, "complaints": complaints})
    return complaints


def _take(scope: Scope, path: str) -> list[str]:
    """Import one file, and return messages about its refused rows."""
    from mindyou.transfer import importing
    from mindyou.transfer.records import parse_json

    document = parse_json(files.read_text(path, IMPORT_BYTES), path)
    if not smart_reminder.recognises(document):
        raise MindyouError("invalid_file", "transfer.script_not_records", path=path)
    refused = importing.import_sources(scope, [smart_reminder.read(scope, path, document)]).refused
    complaints = [each.say(scope.settings.language) for each in refused[:_MOST_NAMED]]
    if refused:
        summary = MindyouError("invalid_file", "transfer.script_rows_left", count=len(refused), path=path)
        faults.record(scope.runtime.home, _DURING, summary)
        complaints.append(summary.explain(scope.settings.language))
    return complaints


def _size_and_mtime(path: str) -> list[int] | None:
    """Return what shows whether the file has changed, or None if there is no file."""
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        # Reading it will fail too, and say why.
        return []
    return [status.st_size, status.st_mtime_ns]

"""Finding a reminder by the id that a model gives, and building the JSON that the tools return for it."""

from datetime import datetime
from typing import NamedTuple

from mindyou.engine.heartbeat import page_url
from mindyou.engine.reminders import trigger_words
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NAME_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.model.text import shorten
from mindyou.schedule.describe import describe
from mindyou.schedule.moments import local_time
from mindyou.schedule.occurrences import is_date_only
from mindyou.store import reminders

View = dict[str, object]

_SUMMARY_CHARACTERS = 300


class VisibleWords(NamedTuple):
    title: str
    text: str


def checked_id(value: object) -> str:
    """Return an id argument as text, or raise MindyouError. A number is accepted, since injections show ids so."""
    text = str(value) if type(value) is int else value
    if not isinstance(text, str) or not text or text != text.strip():
        raise MindyouError("invalid_rule", "tools.bad_id", field="id")
    return text


def find(scope: Scope, given_id: str) -> Reminder | None:
    """Return the reminder with this id, or None. An imported one is also found by its id in the old system."""
    if len(given_id) > NAME_CHARACTERS or not given_id.isprintable():
        return None
    if given_id.isascii() and (number := given_id.removeprefix("#")).isdigit():
        return reminders.get(scope.db, scope.owner, int(number))
    return reminders.by_alias(scope.db, scope.owner, given_id)


def due_at(reminder: Reminder) -> datetime | None:
    """Return when the open occurrence fell due, or else when the reminder comes next.

    None if it is closed, undated, or waits only for a trigger.
    """
    if not reminder.is_open or (reminder.schedule is None and not reminder.was_triggered):
        return None
    return reminder.due_since or reminder.next_at or reminder.raise_at or reminder.scheduled_at


def schedule_view(scope: Scope, reminder: Reminder, warnings: tuple[str, ...] = ()) -> View:
    """Return a reminder as the `schedule_*` tools show it, with dsh's field names."""
    schedule, at = reminder.schedule, due_at(reminder)
    if reminder.status == "paused":
        warnings = (*warnings, scope.say("tools.paused"))
    elif reminder.bound and schedule and not reminder.timed and not reminder.trigger:
        warnings = (*warnings, scope.say("tools.starts_no_turn"))
    view: View = {
        "id": str(reminder.id),
        "kind": schedule.kind if schedule else "trigger" if reminder.trigger else "undated",
        "title": reminder.title,
        "prompt": reminder.text,
        **(_rule(scope, schedule) if schedule else {}),
        "scheduledAt": at and at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "state": "overdue" if at and scope.now >= at else "scheduled",
        "deliveryMode": "host",
    }
    return view | _without_empty(
        {"localTime": _local_time(scope, reminder), **_trigger(scope, reminder), "warnings": warnings}
    )


def summary(scope: Scope, reminder: Reminder, conversation: str, warnings: tuple[str, ...] = ()) -> View:
    """Return a reminder as the `reminder_*` tools show it to this conversation. Empty fields are left out."""
    title, text = visible_words(reminder, conversation)
    schedule, at = reminder.schedule, due_at(reminder)
    return _without_empty(
        {
            "id": str(reminder.id),
            "title": title,
            "text": shorten(text, _SUMMARY_CHARACTERS),
            "status": reminder.status,
            "localTime": _local_time(scope, reminder),
            "due": bool(at and scope.now >= at),
            **_trigger(scope, reminder),
            "repeats": schedule and schedule.repeats and describe(schedule, scope.settings.language),
            "warnsOf": schedule
            and schedule.ahead
            and not schedule.repeats
            and describe(schedule, scope.settings.language),
            "timeWords": schedule is None and reminder.trigger is None and reminder.time_text,
            "todo": reminder.until_done,
            "important": reminder.important,
            "nagSeconds": reminder.nag,
            "channels": reminder.channels,
            "boundTo": reminder.bound and ("other" if is_foreign(reminder, conversation) else "this"),
            "warnings": warnings,
        }
    )


def is_foreign(reminder: Reminder, conversation: str) -> bool:
    """Whether the reminder is bound to a different conversation."""
    return reminder.bound and reminder.conversation != conversation


def visible_words(reminder: Reminder, conversation: str) -> VisibleWords:
    """Return the title and text that this conversation may see.

    The text is empty if the reminder is bound elsewhere, and the title is empty if it was made from the text.
    """
    title = reminder.title if reminder.has_own_title else ""
    return VisibleWords(title, "" if is_foreign(reminder, conversation) else reminder.text)


def link(scope: Scope, reminder: Reminder) -> View:
    """Return the `url` field for the reminder's page, or no field if no page is served."""
    page = page_url(scope)
    return {"url": f"{page}/reminders/{reminder.id}"} if page else {}


def _rule(scope: Scope, schedule: Schedule) -> View:
    """Return the fields that describe a schedule's rule."""
    if schedule.kind in ("after", "every"):
        rule: View = {f"{schedule.kind}Seconds": schedule.seconds}
    elif schedule.kind == "at":
        rule = {}
    else:
        rule = {
            "time": schedule.clock and schedule.clock.isoformat(timespec="milliseconds"),
            "rrule" if schedule.kind == "rrule" else "expression": schedule.expression,
            "timeZone": schedule.zone,
            "weekdays": schedule.weekdays,
        }
    # dsh's fields cannot express lunar dates, working days, exceptions or an end, so describe such a rule in words too.
    is_bounded = schedule.kind != "rrule" and (schedule.workdays or schedule.until)
    if is_bounded or schedule.kind == "lunar" or not schedule.is_plain:
        rule["warnsOf" if schedule.ahead and not schedule.repeats else "repeats"] = describe(
            schedule, scope.settings.language
        )
    return _without_empty(rule)


def _trigger(scope: Scope, reminder: Reminder) -> View:
    """Return what an open reminder waits for, or else what made it due, or how its watch ended."""
    language = scope.settings.language
    awaited = trigger_words.waits_for(reminder, language) if reminder.is_open else None
    return {"waitsFor": awaited} if awaited else {"because": trigger_words.came_by(reminder, language)}


def _local_time(scope: Scope, reminder: Reminder) -> str | None:
    schedule, at = reminder.schedule, due_at(reminder)
    if at is None:
        return None
    zone = schedule.zone if schedule else scope.settings.time_zone
    all_day = bool(schedule and not reminder.was_triggered and at != reminder.again_at and is_date_only(schedule, at))
    return f"{local_time(at, zone, scope.settings.language, all_day=all_day)} {zone}"


def _without_empty(view: View) -> View:
    """Return the view without its empty fields."""
    return {key: value for key, value in view.items() if value}

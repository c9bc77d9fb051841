"""The form that edits a reminder: filling it in from a reminder, and turning the user's changes into an `Edit`.

The fields cannot express every schedule, so a schedule is never rebuilt from fields that the user did not change.
"""

import re
import unicodedata
from datetime import timedelta
from typing import Literal, TypeVar

from pydantic import BaseModel

from mindyou.engine.reminders.actions import Edit
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.schedule import build, wall
from mindyou.schedule.describe import describe
from mindyou.schedule.lengths import length_text
from mindyou.schedule.rrule_text import parse_rrule
from mindyou.schedule.zones import zone_named

Value = TypeVar("Value")
FormKind = Literal["none", "once", "date", "every", "daily", "weekly", "cron", "rrule", "words"]
Unit = Literal["days", "hours", "minutes", "seconds"]

_SECONDS: dict[Unit, int] = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
FIELDS: dict[FormKind, tuple[str, ...]] = {
    "none": (),
    "once": ("date", "clock"),
    "date": ("date",),
    "every": ("count", "unit"),
    "daily": ("clock",),
    "weekly": ("clock", "weekdays"),
    "cron": ("cron",),
    "rrule": ("rrule",),
    "words": ("words",),
}


class ScheduleForm(BaseModel):
    """The schedule's fields. `FIELDS` says which of them each `kind` uses."""

    kind: FormKind = "none"
    zone: str = ""
    """Empty until the browser fills in its own."""
    date: str = ""
    clock: str = "09:00"
    count: str = "1"
    unit: Unit = "hours"
    weekdays: tuple[int, ...] = ()
    cron: str = "0 9 * * 1-5"
    rrule: str = "FREQ=MONTHLY;BYMONTHDAY=1;BYHOUR=9"
    words: str = ""
    """The schedule in plain words. Left empty, the present schedule is kept."""
    ahead: str = ""
    after_done: str = ""
    exceptions: str = ""
    """In plain words. Left empty, the present ones are kept."""
    summary: str = ""
    """The whole schedule in words. It is not edited, but shows what was changed elsewhere."""


class ReminderForm(ScheduleForm):
    title: str
    text: str
    important: bool = False
    until_done: bool = False
    channels: tuple[str, ...] = ()
    trigger: str = "none"
    """The kind of trigger that it waits for."""
    on: str = ""
    """That trigger's value."""


def of(scope: Scope, reminder: Reminder) -> ReminderForm:
    """Return the form filled in from a reminder."""
    awaited = reminder.trigger if reminder.armed else None
    return ReminderForm(
        **_schedule_fields(scope, snoozed_schedule(reminder) or reminder.schedule).model_dump(),
        title=reminder.title,
        # As a browser gives a text area's value.
        text=re.sub("\r\n?", "\n", reminder.text),
        trigger=awaited.kind if awaited else "none",
        on=(awaited and awaited.value) or "",
        important=reminder.important,
        until_done=reminder.until_done,
        channels=reminder.channels,
    )


def snoozed_schedule(reminder: Reminder) -> Schedule | None:
    """Return a snoozed one-shot's new time, which the form shows in place of its schedule. None for any other."""
    if reminder.schedule is None or reminder.repeats or reminder.warns or reminder.again_reason != "snooze":
        return None
    return Schedule("at", reminder.schedule.zone, start=reminder.again_at)


def edit_of(scope: Scope, schedule: Schedule | None, original: ReminderForm, draft: ReminderForm) -> Edit:
    """Return an edit with only the fields that differ between the two forms."""
    timing = timing_of(scope, schedule, original, draft)
    return Edit(
        title=_changed(original.title, draft.title),
        text=_changed(original.text, draft.text),
        timing=timing,
        # The form showed the snoozed time, so going back to the first time is a change too.
        ends_snooze=draft.kind == "once" and timing != Timing(),
        important=_changed(original.important, draft.important),
        until_done=_changed(original.until_done, draft.until_done),
        channels=None if set(original.channels) == set(draft.channels) else draft.channels,
        on=_changed(_on(original), _on(draft)),
    )


def field_at_fault(error: MindyouError, form: ReminderForm) -> str | None:
    """Return the form's field for the engine's argument that an error names."""
    if error.field == "time_zone" or error.code == "invalid_time_zone":
        return "zone"
    if error.field in ReminderForm.model_fields:
        return error.field
    if error.phrase.key == "schedule.bad_clock" or (form.kind == "once" and error.phrase.key == "schedule.in_gap"):
        return "clock"
    is_of_time = error.field in Timing._fields or error.phrase.key.startswith("schedule.")
    return next(iter(FIELDS[form.kind]), None) if is_of_time else None


def _on(form: ReminderForm) -> str:
    return form.trigger if form.trigger in ("none", "turn_end") else f"{form.trigger}:{form.on.strip()}"


def _changed(old: Value, new: Value) -> Value | None:
    return None if new == old else new


def _schedule_fields(scope: Scope, schedule: Schedule | None) -> ScheduleForm:
    """Return the fields for a schedule. Those of other kinds get defaults, in case the user switches kind."""
    tomorrow = scope.local(scope.now).date() + timedelta(days=1)
    form = ScheduleForm(date=str(tomorrow), weekdays=(tomorrow.isoweekday(),))
    if schedule is None:
        return form
    form.kind, form.zone, form.weekdays = _kind_of(schedule), schedule.zone, schedule.weekdays or form.weekdays
    form.summary = f"{describe(schedule, scope.settings.language)} · {schedule.zone}"
    form.ahead = ", ".join(filter(None, (length_text(each) for each in schedule.ahead if any(each[:3]))))
    form.after_done = length_text(schedule.interval) if schedule.interval else ""
    if schedule.clock is not None:
        form.clock = wall.clock_text(schedule.clock)
    if form.kind in ("once", "date") and schedule.start:
        local = wall.local(schedule.start, zone_named(schedule.zone))
        form.date = str(local.date())
        form.clock = form.clock if schedule.all_day else wall.clock_text(local.time().replace(microsecond=0))
    if schedule.kind == "every" and schedule.seconds:
        form.unit = next(unit for unit, size in _SECONDS.items() if schedule.seconds % size == 0)
        form.count = str(schedule.seconds // _SECONDS[form.unit])
    if schedule.expression:
        setattr(form, schedule.kind, schedule.expression)
    return form


def timing_of(scope: Scope, schedule: Schedule | None, original: ScheduleForm, draft: ScheduleForm) -> Timing:
    """Return the timing that the user's changes to `schedule` ask for, or an empty `Timing` if it was not touched."""
    rule = _rule_of(scope, original, draft)
    if rule.rrule and schedule:
        rule = rule._replace(rrule=build.rrule_on_days_of(schedule, rule.rrule))
    return rule._replace(
        ahead=None if draft.ahead == original.ahead else re.split("[,、]", _plain(draft.ahead)),
        after_done=_changed(original.after_done, draft.after_done),
        exceptions=draft.exceptions.strip() or None,
    )


def _rule_of(scope: Scope, original: ScheduleForm, draft: ScheduleForm) -> Timing:
    same_rule = all(getattr(original, name) == getattr(draft, name) for name in ("kind", *FIELDS[draft.kind]))
    if draft.kind == "none" or (same_rule and draft.zone == original.zone):
        return Timing()
    if same_rule and not _is_rebuilt_in_a_new_zone(draft):
        return Timing(time_zone=draft.zone)
    return _timing_from_fields(scope, draft)._replace(time_zone=draft.zone)


def _kind_of(schedule: Schedule) -> FormKind:
    """Return the kind of form that can show a schedule, or "words" if no other can express its rule.

    Exceptions and warnings have fields of their own, and the engine keeps them through a change of the rule.
    """
    if schedule.shift or schedule.kind == "several" or schedule.kind == "after_done":
        return "words"
    if schedule.kind == "after" or schedule.kind == "at":
        return "date" if schedule.all_day else "once"
    if schedule.kind == "lunar" or schedule.workdays or schedule.all_day:
        return "words"
    if schedule.kind == "rrule":
        rule = parse_rrule(schedule.expression or "")
        return "words" if schedule.until and not (rule.times or rule.until) else "rrule"
    bounded = schedule.until or schedule.count or (schedule.start and schedule.kind != "every")
    return "words" if bounded else schedule.kind


def _is_rebuilt_in_a_new_zone(form: ScheduleForm) -> bool:
    """Whether a change of zone must rebuild the schedule, so that the date and time shown apply in the new zone.

    For other kinds, the engine moves the schedule to the zone or refuses.
    """
    return form.kind == "once" or (form.kind == "rrule" and parse_rrule(form.rrule).zone is None)


def _timing_from_fields(scope: Scope, form: ScheduleForm) -> Timing:
    match form.kind:
        case "once":
            return Timing(schedule=build.at_local(_plain(form.date), build.read_clock(_plain(form.clock)), form.zone))
        case "date":
            return Timing(schedule=build.on_day(_plain(form.date), form.zone, scope.day_starts))
        case "every":
            return Timing(every=_count(form) * _SECONDS[form.unit])
        case "daily":
            return Timing(daily=_plain(form.clock))
        case "weekly" if not form.weekdays:
            raise MindyouError("invalid_rule", "page.editor_no_weekday", field="weekdays")
        case "weekly":
            return Timing(daily=_plain(form.clock), weekdays=form.weekdays)
        case "cron":
            return Timing(cron=form.cron)
        case "rrule":
            return Timing(rrule=form.rrule)
    if not form.words.strip():
        raise MindyouError("unreadable_time", "page.editor_no_words", field="words")
    return Timing(when=form.words)


def _plain(text: str) -> str:
    """Trim text and normalise the full-width digits and colons that Chinese keyboards produce."""
    return unicodedata.normalize("NFKC", text).strip()


def _count(form: ScheduleForm) -> int:
    if not re.fullmatch("[0-9]{1,12}", _plain(form.count)):
        raise MindyouError("invalid_rule", "page.editor_bad_count", field="count")
    return int(_plain(form.count))

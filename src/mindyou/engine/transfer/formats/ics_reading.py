"""iCalendar events and to-dos. An event that is over has ended; a to-do whose time has passed is overdue."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import NoReturn

from mindyou.catalogue import Language, Phrase, phrase, say
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.engine.transfer import arriving, origins
from mindyou.engine.transfer.formats import ics_parts
from mindyou.engine.transfer.formats.ics_parts import Component
from mindyou.engine.transfer.formats.ics_times import Plan, Times, first_occurrence
from mindyou.engine.transfer.formats.ics_zones import Zones
from mindyou.engine.transfer.record import Record
from mindyou.engine.transfer.rows import Arrival, Row, Source, digest, label
from mindyou.language.secrets import mask
from mindyou.model.errors import MindyouError
from mindyou.model.limits import TEXT_CHARACTERS, TITLE_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.model.text import clean, language_of, one_line, shorten
from mindyou.schedule.moments import duration, local_time

UID_SUFFIX = "@mindyou"
PAUSED = "X-MINDYOU-PAUSED"

_STATUSES = {
    **dict.fromkeys(("needs-action", "in-process", "confirmed", "tentative"), "active"),
    **dict.fromkeys(("cancelled", "canceled"), "cancelled"),
    "completed": "done",
}
_LEFT_OUT = {"EXDATE": "transfer.ics_exdate", "EXRULE": "transfer.ics_exdate", "RDATE": "transfer.ics_rdate"}
# Hand-made files number their items, so a UID shorter than this may be another file's too.
_UNIQUE_UID_CHARACTERS = 20
_IMPORTANT = ("1", "2", "3", "4")


def read(scope: Scope, path: str, text: str) -> Source:
    outermost = ics_parts.components(text, path)
    calendars = [each for each in outermost if each.name == "VCALENDAR"]
    parts = [part for each in outermost for part in (each.children if each.name == "VCALENDAR" else [each])]
    zones = Zones(scope, [part for part in parts if part.name == "VTIMEZONE"])
    rows: list[Row] = []
    seen: set[tuple[str, str]] = set()
    for item in (part for part in parts if part.name != "VTIMEZONE"):
        key = (item.text("UID"), item.text("RECURRENCE-ID"))
        unique = len(key[0]) >= _UNIQUE_UID_CHARACTERS and key not in seen
        seen.add(key)
        name = label(f"{item.name}:{item.line}", mask(clean(item.text("SUMMARY")[:TEXT_CHARACTERS])))
        rows.append(Row(name, partial(_arrival, scope, zones, item, unique)))
    rows += [Row(f"VCALENDAR:{each.line}", partial(_refuse_damaged, each)) for each in calendars if _is_damaged(each)]
    return Source(path, rows)


def _is_damaged(component: Component) -> bool:
    return component.bad_line is not None or not component.closed


def _refuse_damaged(component: Component) -> NoReturn:
    if component.bad_line:
        raise MindyouError("invalid_file", "transfer.ics_bad_line", line=component.bad_line)
    raise MindyouError("invalid_file", "transfer.ics_unclosed", name=component.name)


def _arrival(scope: Scope, zones: Zones, item: Component, has_unique_uid: bool) -> Arrival:
    if item.name not in ("VEVENT", "VTODO"):
        raise MindyouError("invalid_file", "transfer.ics_other_kind")
    for part in filter(_is_damaged, (item, *item.children)):
        _refuse_damaged(part)
    is_todo, times, uid = item.name == "VTODO", Times(scope, zones, item), item.text("UID")
    if not is_todo and times.main is None:
        raise MindyouError("invalid_file", "transfer.missing", name="DTSTART")
    record = Record({name: item.text(name) for name in ("STATUS", "CREATED", "COMPLETED", PAUSED)})
    origin = origins.origin_of(uid.removesuffix(UID_SUFFIX))
    plan = times.plan()
    text = (item.text("DESCRIPTION") or item.text("SUMMARY")) if origin else _text(item, times, plan, record.notes)
    title = shorten(one_line(mask(clean(item.text("SUMMARY")[:TEXT_CHARACTERS]))), TITLE_CHARACTERS)
    new = NewReminder(text, title=title or None, until_done=is_todo, important=item.text("PRIORITY") in _IMPORTANT)
    first = plan.schedule and first_occurrence(plan.schedule, scope.now, keeps_overdue=is_todo)
    reminder = arriving.planned(scope, new, Reading(plan.schedule, first), record.incidental_instant("CREATED", "UTC"))
    content = () if has_unique_uid else (title, item.text("DTSTART"), item.text("DUE"))
    reminder = reminder._replace(alias=f"ics:{digest(uid, item.text('RECURRENCE-ID'), *content)}")
    reminder = _with_status(scope, item, record, reminder)
    notes = [*record.notes, *(plan.notes if reminder.is_open else ()), *_left_out(item)]
    return arriving.caught_up(scope, Arrival(reminder, notes=notes, origin=origin))


def _with_status(scope: Scope, item: Component, record: Record, reminder: Reminder) -> Reminder:
    completed = item.text("COMPLETED") or item.text("PERCENT-COMPLETE") == "100"
    status = record.choice("STATUS", _STATUSES, "done" if completed else "active")
    if reminder.schedule and reminder.scheduled_at is None and not reminder.repeats:
        reminder = reminder._replace(occurrence_at=reminder.schedule.start)
    if status == "done":
        return arriving.finished(scope, reminder, "done", record.incidental_instant("COMPLETED", "UTC"))
    if status == "cancelled":
        return arriving.finished(scope, reminder, "cancelled")
    if reminder.schedule and reminder.scheduled_at is None:
        return arriving.finished(scope, reminder, "ended", reminder.schedule.until or reminder.schedule.start)
    return reminder._replace(status="paused") if record.flag(PAUSED) else reminder


def _text(item: Component, times: Times, plan: Plan, notes: list[Phrase]) -> str:
    summary, description = item.text("SUMMARY"), item.text("DESCRIPTION")
    language = language_of(summary or description[:TEXT_CHARACTERS])
    lines = [
        summary,
        _when(times, plan, language),
        item.text("LOCATION"),
        description if description != summary else "",
    ]
    # Masked before it is cut, or half of a secret could stay.
    text = mask(clean("\n".join(filter(None, lines))[: 2 * TEXT_CHARACTERS])) if summary or description else ""
    if len(text) > TEXT_CHARACTERS:
        notes.append(phrase("transfer.text_cut", limit=TEXT_CHARACTERS))
    return shorten(text, TEXT_CHARACTERS)


def _when(times: Times, plan: Plan, language: Language) -> str:
    """A reminder that comes at an alarm must still tell the time of the thing itself."""
    if not plan.lead or not plan.schedule or not times.main:
        return ""
    if not plan.schedule.repeats:
        zone = plan.schedule.zone
        written = local_time(times.main.instant, zone, language, all_day=times.main.all_day)
        return say(language, "transfer.ics_time", time=written if times.main.all_day else f"{written} {zone}")
    if plan.lead < timedelta():
        return ""
    return say(language, "transfer.ics_lead", length=duration(plan.lead.total_seconds(), language))


def _left_out(item: Component) -> Iterator[Phrase]:
    for name, key in _LEFT_OUT.items():
        if found := item.properties.get(name):
            yield phrase(key, name=name, dates=label(",".join(each.value[:200] for each in found[:10])))
    if len(item.properties.get("RRULE", ())) > 1:
        yield phrase("transfer.ics_one_rule")
    if item.get("RECURRENCE-ID"):
        yield phrase("transfer.ics_override", date=label(item.text("RECURRENCE-ID")))

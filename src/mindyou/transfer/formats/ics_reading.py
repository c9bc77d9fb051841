"""Importing iCalendar events and to-dos. A past event has ended, and a past to-do is overdue."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple, NoReturn

from icalendar import vDuration

from mindyou.catalogue import Language, Phrase, phrase, say
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.language.secrets import mask
from mindyou.model.errors import MindyouError
from mindyou.model.limits import TEXT_CHARACTERS, TITLE_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.model.text import clean, language_of, one_line, shorten
from mindyou.schedule import arguments, build, occurrences
from mindyou.schedule.moments import duration, local_time
from mindyou.schedule.rrule_text import parse_rrule
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import zone_named
from mindyou.transfer import import_reminders
from mindyou.transfer.formats import ics_parser
from mindyou.transfer.formats.ics_parser import Component, Property, Zones
from mindyou.transfer.records import Record, read_date
from mindyou.transfer.rows import IncomingReminder, Row, Source, fingerprint, label, origin_of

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

_LONGEST_LENGTH = timedelta(days=36_600)


class Moment(NamedTuple):
    local: datetime
    """Midnight, if it is a whole day."""
    zone: str
    all_day: bool

    @property
    def instant(self) -> datetime:
        return arguments.in_utc(self.local)


class Plan(NamedTuple):
    """The schedule on which an item is brought up."""

    schedule: Schedule | None
    lead: timedelta | None = None
    """How long before the event its alarm comes."""
    notes: tuple[Phrase, ...] = ()


class Times:
    """Works out when to bring up an event or a to-do, from its start or due time, its rule and its alarms."""

    def __init__(self, scope: Scope, zones: Zones, item: Component) -> None:
        self._scope, self._zones, self._item = scope, zones, item
        self._start = self.moment("DTSTART")
        self._end = self.moment("DUE") if item.name == "VTODO" else None
        # Some programs spell "for ever" as the last year that there is.
        self._rule = re.sub(r"\s|UNTIL=9999\w+;?", "", item.text("RRULE").upper())
        self.main = self._end or self._start
        """A to-do's due time, or else the start."""

    def moment(self, name: str) -> Moment | None:
        found = self._item.get(name)
        return self._read(found) if found else None

    def plan(self) -> Plan:
        """Use the first alarm that is still to come, or else the item's own time."""
        if self._rule:
            return self._repeating()
        alarms = self._alarms()
        notes = (phrase("transfer.ics_one_alarm", count=len(alarms)),) if len(alarms) > 1 else ()
        ahead = next((alarm for alarm in alarms if alarm > self._scope.now), None)
        if alarm := ahead or (alarms[-1] if alarms and not self.main else None):
            lead = self.main.instant - alarm if self.main else None
            if not (self.main and self.main.all_day and lead == timedelta()):
                return Plan(build.at(alarm, self._shown_zone()), lead, notes)
        if self.main is None:
            return Plan(None)
        if self.main.all_day:
            return Plan(build.on_day(self.main.local.date(), self.main.zone, self._scope.day_starts))
        return Plan(build.at(self.main.instant, self._shown_zone()))

    def _repeating(self) -> Plan:
        """Use the item's rule, shifted to its first alarm or its due time where the rule allows that."""
        anchor = self._start or self._end
        if anchor is None or self.main is None:
            raise MindyouError("invalid_file", "transfer.missing", name="DTSTART")
        alarms = self._alarms()
        notes = [phrase("transfer.ics_one_alarm", count=len(alarms))] if len(alarms) > 1 else []
        series = self._series(anchor, self._rule)
        target = self.main
        if alarms and alarms[0] != target.instant:
            target = Moment(alarms[0].astimezone(anchor.local.tzinfo), anchor.zone, all_day=False)
        if target == anchor:
            return Plan(series, None, tuple(notes))
        local = target.local.astimezone(anchor.local.tzinfo)
        if not _can_move(self._rule, local.date() == anchor.local.date()):
            return Plan(series, None, (*notes, phrase("transfer.ics_at_start")))
        moved = self._series(Moment(local, anchor.zone, target.all_day), re.sub(r";?UNTIL=[^;]*", "", self._rule))
        if series.until and not series.count and series.start and moved.start:
            moved = moved._replace(until=series.until + (moved.start - series.start))
        return Plan(moved, self.main.instant - target.instant, tuple(notes))

    def _series(self, anchor: Moment, rule: str) -> Schedule:
        now, rule = self._scope.now, rule.strip(";")
        if seconds := re.fullmatch(r"FREQ=SECONDLY;(?:UNTIL=(\w+);)?INTERVAL=([0-9]{1,9})", rule):
            grid = build.every(int(seconds[2]), now, anchor.zone, start=anchor.instant)
            return grid._replace(until=self._read(Property("UNTIL", {}, seconds[1])).instant if seconds[1] else None)
        wall = anchor.local
        if anchor.all_day:
            wall = datetime.combine(wall.date(), self._scope.day_starts)
            rule = re.sub(r"(UNTIL=[0-9]{8})T\w+", r"\1", rule)
        text = f"DTSTART;TZID={anchor.zone}:{wall:%Y%m%dT%H%M%S}\nRRULE:{rule}"
        return build.rrule(text, now, anchor.zone, "shift")._replace(all_day=anchor.all_day)

    def _alarms(self) -> list[datetime]:
        """Return the alarms of the first occurrence, earliest first."""
        alarms = [each for each in self._item.children if each.name == "VALARM"]
        triggers = [each.get("TRIGGER") for each in alarms if each.text("ACTION").upper() != "NONE"]
        return sorted({instant for trigger in triggers if trigger and (instant := self._alarm(trigger))})

    def _alarm(self, trigger: Property) -> datetime | None:
        if trigger.value.strip()[0].isdecimal():
            return None if self._rule else self._read(trigger).instant
        base = self._start or self._end
        length = _length(trigger)
        if trigger.parameter("RELATED").upper() == "END":
            end, duration = self._end or self.moment("DTEND"), self._item.get("DURATION")
            base, length = end or base, length + (_length(duration) if duration and not end else timedelta())
        if base is None:
            return None
        # Days are counted on the calendar, and hours on the clock.
        days = timedelta(days=int(length / timedelta(days=1)) if "D" in trigger.value.upper() else 0)
        return arguments.in_utc(base.local + days) + (length - days)

    def _read(self, found: Property) -> Moment:
        stamp, zone = read_date(found.value.strip(), found.name), self._scope.settings.time_zone
        written, tzid = stamp.moment(), found.parameter("TZID")
        if stamp.clock is None:
            return Moment(written.replace(tzinfo=zone_named(zone)), zone, all_day=True)
        if tzid or written.tzinfo:
            zone = self._zones.named(tzid) if tzid else "UTC"
        local = written.astimezone(zone_named(zone)) if written.tzinfo else written.replace(tzinfo=zone_named(zone))
        return Moment(local, zone, all_day=False)

    def _shown_zone(self) -> str:
        """Return the item's zone or, for UTC, the owner's: calendars write single events in UTC anywhere."""
        return self.main.zone if self.main and self.main.zone != "UTC" else self._scope.settings.time_zone


def read(scope: Scope, path: str, text: str) -> Source:
    outermost = ics_parser.components(text, path)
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
        rows.append(Row(name, partial(_read_row, scope, zones, item, unique)))
    rows += [Row(f"VCALENDAR:{each.line}", partial(_refuse_damaged, each)) for each in calendars if _is_damaged(each)]
    return Source(path, rows)


def _is_damaged(component: Component) -> bool:
    return component.bad_line is not None or not component.closed


def _refuse_damaged(component: Component) -> NoReturn:
    if component.bad_line:
        raise MindyouError("invalid_file", "transfer.ics_bad_line", line=component.bad_line)
    raise MindyouError("invalid_file", "transfer.ics_unclosed", name=component.name)


def _read_row(scope: Scope, zones: Zones, item: Component, has_unique_uid: bool) -> IncomingReminder:
    if item.name not in ("VEVENT", "VTODO"):
        raise MindyouError("invalid_file", "transfer.ics_other_kind")
    for part in filter(_is_damaged, (item, *item.children)):
        _refuse_damaged(part)
    is_todo, times, uid = item.name == "VTODO", Times(scope, zones, item), item.text("UID")
    if not is_todo and times.main is None:
        raise MindyouError("invalid_file", "transfer.missing", name="DTSTART")
    record = Record({name: item.text(name) for name in ("STATUS", "CREATED", "COMPLETED", PAUSED)})
    origin = origin_of(uid.removesuffix(UID_SUFFIX))
    plan = times.plan()
    text = (item.text("DESCRIPTION") or item.text("SUMMARY")) if origin else _text(item, times, plan, record.notes)
    title = shorten(one_line(mask(clean(item.text("SUMMARY")[:TEXT_CHARACTERS]))), TITLE_CHARACTERS)
    new = NewReminder(text, title=title or None, until_done=is_todo, important=item.text("PRIORITY") in _IMPORTANT)
    first = plan.schedule and _first_occurrence(plan.schedule, scope.now, keeps_overdue=is_todo)
    reminder = import_reminders.plan(
        scope, new, Reading(plan.schedule, first), record.incidental_instant("CREATED", "UTC")
    )
    content = () if has_unique_uid else (title, item.text("DTSTART"), item.text("DUE"))
    reminder = reminder._replace(alias=f"ics:{fingerprint(uid, item.text('RECURRENCE-ID'), *content)}")
    reminder = _with_status(scope, item, record, reminder)
    notes = [*record.notes, *(plan.notes if reminder.is_open else ()), *_left_out(item)]
    return import_reminders.caught_up(scope, IncomingReminder(reminder, notes=notes, origin=origin))


def _with_status(scope: Scope, item: Component, record: Record, reminder: Reminder) -> Reminder:
    """Close or pause the reminder as the item says, and end one that has no occurrence left."""
    completed = item.text("COMPLETED") or item.text("PERCENT-COMPLETE") == "100"
    status = record.choice("STATUS", _STATUSES, "done" if completed else "active")
    if status == "done":
        return import_reminders.finished(scope, reminder, "done", record.incidental_instant("COMPLETED", "UTC"))
    if status == "cancelled":
        return import_reminders.finished(scope, reminder, "cancelled")
    if reminder.schedule and reminder.scheduled_at is None:
        return import_reminders.finished(scope, reminder, "ended", reminder.schedule.until or reminder.schedule.start)
    return import_reminders.paused(reminder) if record.flag(PAUSED) else reminder


def _text(item: Component, times: Times, plan: Plan, notes: list[Phrase]) -> str:
    """Join the summary, time, place and description into the reminder's text."""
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
    """Say when the event itself is, for a reminder that comes at an alarm. Otherwise return nothing."""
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
    """Yield a note for each part of the item that is not imported."""
    for name, key in _LEFT_OUT.items():
        if found := item.properties.get(name):
            yield phrase(key, name=name, dates=label(",".join(each.value[:200] for each in found[:10])))
    if len(item.properties.get("RRULE", ())) > 1:
        yield phrase("transfer.ics_one_rule")
    if item.get("RECURRENCE-ID"):
        yield phrase("transfer.ics_override", date=label(item.text("RECURRENCE-ID")))


def _first_occurrence(schedule: Schedule, now: datetime, keeps_overdue: bool) -> datetime | None:
    """Return the occurrence to wait for, or None if all are past. `keeps_overdue` returns the first anyway."""
    assert schedule.start
    since = occurrences.counts_from(schedule, now)
    # DTSTART is an occurrence even where the rule would not give it.
    return schedule.start if keeps_overdue or schedule.start > since else occurrences.next_after(schedule, since)


def _can_move(rule: str, within_the_day: bool) -> bool:
    """Whether moving DTSTART moves every occurrence by as much."""
    if "SECONDLY" in rule:
        return True
    parts = parse_rrule(rule).recurrence
    if parts.hours or parts.minutes or parts.seconds:
        return False
    return (within_the_day and not parts.within_day) or (
        "BY" not in rule and parts.frequency not in ("MONTHLY", "YEARLY")
    )


def _length(found: Property) -> timedelta:
    try:
        length: timedelta = vDuration.from_ical(found.value.strip().upper())  # type: ignore[no-untyped-call]
        if abs(length) <= _LONGEST_LENGTH:
            return length
    except (ValueError, OverflowError):
        pass
    raise MindyouError("invalid_file", "transfer.bad_value", name=found.name, value=shown(found.value))

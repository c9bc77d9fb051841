"""Exporting reminders as iCalendar. What lies ahead is an event, since many calendars show no to-dos."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

import icalendar

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.runtime import Scope
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.schedule import occurrences
from mindyou.schedule.cron import parse_cron
from mindyou.schedule.wall import local
from mindyou.schedule.zones import zone_named
from mindyou.transfer.formats.ics_reading import PAUSED, UID_SUFFIX
from mindyou.transfer.rows import identifier

_LISTED = 100
_YEAR = timedelta(days=366)
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_UNITS = (("DAILY", 86_400), ("HOURLY", 3_600), ("MINUTELY", 60), ("SECONDLY", 1))
_STATUSES = {"done": "COMPLETED", "ended": "COMPLETED", "cancelled": "CANCELLED"}


class Written(NamedTuple):
    text: str
    notes: list[Phrase]


class _Text(icalendar.vText):
    """Text with our own escaping: icalendar turns the `\\N` of `C:\\New` into a line break, and passes controls."""

    def to_ical(self) -> bytes:
        escaped = re.sub(r"\r\n?|\n", r"\\n", re.sub(r"[\\;,]", r"\\\g<0>", self))
        return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", " ", escaped).encode()


def write(scope: Scope, reminders: list[Reminder]) -> Written:
    """Return the calendar, and a note for each series that had to be written as a list of dates."""
    notes: list[Phrase] = []
    items = [_item(scope, reminder, notes) for reminder in reminders]
    calendar = icalendar.Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//mindyou//mindyou//EN")
    calendar.subcomponents += items
    first = min([scope.now, *(each.scheduled_at for each in reminders if each.scheduled_at and each.repeats)])
    # RFC 5545 requires at least one component, so an empty calendar gets a time zone.
    zones = sorted(calendar.get_used_tzids()) if items else ["UTC"]
    calendar.subcomponents[:0] = [
        icalendar.Timezone.from_tzid(zone, first_date=first.date() - _YEAR, last_date=scope.now.date() + 30 * _YEAR)
        for zone in zones
    ]
    return Written(calendar.to_ical().decode(), notes)


def _item(scope: Scope, reminder: Reminder, notes: list[Phrase]) -> icalendar.Component:
    ahead = reminder.scheduled_at if reminder.is_open and reminder.repeats else reminder.next_at
    is_event = (
        reminder.status == "active"
        and not reminder.until_done
        and ahead is not None
        and (reminder.repeats or ahead > scope.now)
    )
    item = icalendar.Event() if is_event else icalendar.Todo()
    item.add("UID", identifier(reminder) + UID_SUFFIX)
    item.add("DTSTAMP", reminder.updated_at)
    item.add("CREATED", reminder.created_at)
    item["SUMMARY"] = _Text(reminder.title)
    if reminder.text != reminder.title:
        item["DESCRIPTION"] = _Text(reminder.text)
    if reminder.important:
        item.add("PRIORITY", 1)
    if not is_event:
        item.add("STATUS", _STATUSES.get(reminder.status, "NEEDS-ACTION"))
    if item.get("STATUS") == "COMPLETED" and reminder.closed_at:
        item.add("COMPLETED", reminder.closed_at)
    if reminder.status == "paused":
        item.add(PAUSED, "TRUE")
    schedule = reminder.schedule
    if schedule and ahead and reminder.repeats and reminder.scheduled_at:
        _add_series(scope, item, reminder, schedule, reminder.scheduled_at, notes)
    elif schedule and (instant := ahead or reminder.scheduled_at or reminder.occurrence_at or schedule.start):
        item.add("DTSTART" if is_event else "DUE", _value(schedule, instant, "UTC"))
    if reminder.status == "active" and reminder.timed and ahead:
        item.add_component(_alarm(reminder, "DTSTART" in item))
    return item


def _add_series(
    scope: Scope,
    item: icalendar.Component,
    reminder: Reminder,
    schedule: Schedule,
    start: datetime,
    notes: list[Phrase],
) -> None:
    """Add the series from its next occurrence on: as an RRULE if one fits, or else as a list of dates."""
    rule = _rule(schedule, start)
    # An interval counts elapsed time, so it is written in UTC, which has no clock changes.
    zone = schedule.zone if rule and schedule.kind != "every" else "UTC"
    item.add("DTSTART", _value(schedule, start, zone))
    if rule:
        parts = icalendar.vRecur.from_ical(rule)
        if schedule.until:
            parts["UNTIL"] = [_value(schedule, schedule.until, "UTC")]
        item.add("RRULE", parts)
        return
    later = occurrences.upcoming(schedule, start, _LISTED)
    listed = later[: _LISTED - 1]
    for instant in listed:
        item.add("RDATE", _value(schedule, instant, "UTC"), {"VALUE": "DATE"} if schedule.all_day else {})
    if later != listed:
        last = scope.local(listed[-1], schedule.zone).date()
        notes.append(phrase("transfer.ics_listed", id=reminder.id, count=_LISTED, last=last))
        item["COMMENT"] = _Text(notes[-1].say(reminder.language))


def _rule(schedule: Schedule, start: datetime) -> str | None:
    """Return the RRULE, without its end, that gives the schedule's occurrences from `start`, or None."""
    on_the_rule = occurrences.next_after(schedule._replace(on_gap="skip"), occurrences.just_before(start)) == start
    if not schedule.is_plain or schedule.workdays or schedule.kind == "lunar" or not on_the_rule:
        return None
    if schedule.kind == "every" and (seconds := schedule.seconds):
        if schedule.all_day:
            return None
        return next(f"FREQ={name};INTERVAL={seconds // unit}" for name, unit in _UNITS if seconds % unit == 0)
    if schedule.kind == "daily":
        return "FREQ=DAILY"
    if schedule.kind == "weekly":
        return f"FREQ=WEEKLY;BYDAY={','.join(_WEEKDAYS[day - 1] for day in schedule.weekdays)}"
    expression = schedule.expression or ""
    if schedule.kind == "cron":
        return _from_cron(expression, schedule.all_day)
    line = next(word for word in expression.upper().replace("\\N", " ").split() if "FREQ=" in word)
    dropped = ("COUNT", "UNTIL", *(("BYHOUR", "BYMINUTE", "BYSECOND") if schedule.all_day else ()))
    return ";".join(part for part in line.removeprefix("RRULE:").split(";") if part and not part.startswith(dropped))


def _from_cron(expression: str, all_day: bool) -> str | None:
    """Return the RRULE for a cron expression, or None for one that sets both day fields."""
    cron = parse_cron(expression)
    if cron.either_day or cron.last_weekday or cron.counted_weekdays or -1 in cron.month_days:
        return None
    parts = {
        "BYMONTH": cron.months if len(cron.months) < 12 else (),
        "BYMONTHDAY": cron.month_days if len(cron.month_days) < 31 else (),
        "BYDAY": [_WEEKDAYS[day - 1] for day in cron.weekdays] if len(cron.weekdays) < 7 else (),
        # With one time a day DTSTART says it, and more calendars understand that.
        "BYHOUR": cron.hours if len(cron.clocks) > 1 and not all_day else (),
        "BYMINUTE": cron.minutes if len(cron.clocks) > 1 and not all_day else (),
    }
    return ";".join(["FREQ=DAILY", *(f"{name}={','.join(map(str, each))}" for name, each in parts.items() if each)])


def _value(schedule: Schedule, instant: datetime, zone: str) -> date | datetime:
    return local(instant, zone_named(schedule.zone)).date() if schedule.all_day else local(instant, zone_named(zone))


def _alarm(reminder: Reminder, has_start: bool) -> icalendar.Alarm:
    alarm = icalendar.Alarm()
    alarm.add("ACTION", "DISPLAY")
    alarm["DESCRIPTION"] = _Text(reminder.title)
    alarm.add("TRIGGER", timedelta(), {} if has_start else {"RELATED": "END"})
    return alarm

"""Exporting reminders as iCalendar. What lies ahead is an event, since many calendars show no to-dos."""

import json
import re
from datetime import date, datetime, timedelta
from itertools import islice, takewhile
from typing import NamedTuple

import icalendar

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.runtime import Scope
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Length, Schedule
from mindyou.model.text import with_controls_escaped
from mindyou.schedule import lengths, occurrences
from mindyou.schedule.cron import parse_cron
from mindyou.schedule.exceptions import Exceptions
from mindyou.schedule.wall import end_of_day, local, start_of_day
from mindyou.schedule.zones import zone_named
from mindyou.transfer.formats.ics_parser import Calendar
from mindyou.transfer.formats.ics_reading import PAUSED, SCHEDULE, UID_SUFFIX, timing_fingerprint
from mindyou.transfer.formats.native_models import ScheduleV2
from mindyou.transfer.rows import identifier

_LISTED = 100
_MOST_EXCLUDED = 1_000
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
        escaped = re.sub(
            r"\r\n?|\n", r"\\n", re.sub(r"[\\;,]", r"\\\g<0>", with_controls_escaped(self.replace("\x7f", " ")))
        )
        return re.sub(r"[\x00-\x08\x0b-\x1f]", " ", escaped).encode()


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
    reached = ahead or reminder.scheduled_at or reminder.occurrence_at or (schedule and schedule.start)
    if schedule is None or reached is None:
        return item
    event = occurrences.occasion_at(schedule, reached).event if schedule.ahead else reached
    if schedule.ahead and not schedule.repeats:
        event = next(occurrences.events(schedule, reminder.created_at - 100 * _YEAR), event)
    if ahead and reminder.repeats and reminder.scheduled_at:
        _add_series(scope, item, reminder, schedule, event, notes)
    else:
        item.add("DTSTART" if is_event else "DUE", _value(schedule, event, "UTC"))
    if reminder.status == "active" and ahead:
        for length in schedule.ahead or [Length()] * reminder.timed:
            item.add_component(_alarm(reminder, _trigger(schedule, event, length), "DTSTART" in item))
    if schedule.repeats or schedule.ahead:
        _add_exact_schedule(item, schedule, reached)
    return item


def _add_series(
    scope: Scope,
    item: icalendar.Component,
    reminder: Reminder,
    schedule: Schedule,
    start: datetime,
    notes: list[Phrase],
) -> None:
    """Add the series from its next event on: as an RRULE if one fits, or else as a list of dates."""
    bare, since = schedule._replace(exceptions=(), extra=(), ahead=()), occurrences.just_before(start)
    anchor = start if schedule.is_plain else occurrences.next_after(bare, since)
    rule, excluded = anchor and _rule(bare, anchor), _excluded(schedule, bare, since)
    dates = {"VALUE": "DATE"} if schedule.all_day else {}
    if anchor and rule and excluded is not None:
        # An interval counts elapsed time, so it is written in UTC, which has no clock changes.
        zone = schedule.zone if schedule.kind != "every" else "UTC"
        item.add("DTSTART", _value(schedule, anchor, zone))
        parts = icalendar.vRecur.from_ical(rule)
        if schedule.until:
            parts["UNTIL"] = [_value(schedule, schedule.until, "UTC")]
        item.add("RRULE", parts)
        for name, instants in (("EXDATE", excluded), ("RDATE", [each for each in schedule.extra if each > since])):
            for instant in instants:
                item.add(name, _value(schedule, instant, zone), dates)
        return
    item.add("DTSTART", _value(schedule, start, "UTC"))
    later = occurrences.upcoming(schedule._replace(ahead=()), start, _LISTED)
    listed = later[: _LISTED - 1]
    for instant in listed:
        item.add("RDATE", _value(schedule, instant, "UTC"), dates)
    if later != listed:
        last = scope.local(listed[-1], schedule.zone).date()
        notes.append(phrase("transfer.ics_listed", id=reminder.id, count=_LISTED, last=last))
        item["COMMENT"] = _Text(notes[-1].say(reminder.language))


def _excluded(schedule: Schedule, bare: Schedule, since: datetime) -> list[datetime] | None:
    """The rule's events that the exceptions leave out, or None if they never end or are too many to list."""
    zone, found = zone_named(schedule.zone), set[datetime]()
    for skip in schedule.exceptions:
        if skip.instant:
            first, last = skip.instant, skip.instant
        elif skip.first_day and skip.last_day:
            first, last = start_of_day(skip.first_day, zone), end_of_day(skip.last_day, zone)
        else:
            return None
        opening = max(occurrences.just_before(first), since)
        given = set(islice(takewhile(last.__ge__, occurrences.events(bare, opening)), _MOST_EXCLUDED + 1))
        if len(found) + len(given) > _MOST_EXCLUDED:
            return None
        meets = Exceptions(schedule._replace(exceptions=(skip,))).left_out_through
        found |= set(filter(meets, given))
    return sorted(found - set(schedule.extra))


def _add_exact_schedule(item: icalendar.Component, schedule: Schedule, reached: datetime) -> None:
    """Add what only mindyou reads, so that the schedule comes back as it is."""
    written = Calendar(item.to_ical().replace(b"\r\n", b"\n"), "").part(0)
    exact = {
        "schedule": ScheduleV2.of(schedule).model_dump(exclude_defaults=True, warnings=False),
        "next": reached.isoformat(),
        "timing": timing_fingerprint(written),
    }
    item[SCHEDULE] = _Text(json.dumps(exact, separators=(",", ":")))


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
    """Return the RRULE for a cron expression, or None for one that no RRULE is like."""
    cron = parse_cron(expression)
    if cron.either_day or cron.last_weekday:
        return None
    weekdays = [_WEEKDAYS[day - 1] for day in cron.weekdays]
    counted = [f"{nth}{_WEEKDAYS[day - 1]}" for day, nth in cron.counted_weekdays]
    if weekdays and counted:
        return None
    parts = {
        "BYMONTH": cron.months if len(cron.months) < 12 else (),
        "BYMONTHDAY": cron.month_days if cron.month_days != tuple(range(1, 32)) else (),
        "BYDAY": counted or (weekdays if len(weekdays) < 7 else ()),
        # With one time a day DTSTART says it, and more calendars understand that.
        "BYHOUR": cron.hours if len(cron.clocks) > 1 and not all_day else (),
        "BYMINUTE": cron.minutes if len(cron.clocks) > 1 and not all_day else (),
    }
    return ";".join(
        [
            "FREQ=MONTHLY" if counted else "FREQ=DAILY",
            *(f"{name}={','.join(map(str, each))}" for name, each in parts.items() if each),
        ]
    )


def _value(schedule: Schedule, instant: datetime, zone: str) -> date | datetime:
    return local(instant, zone_named(schedule.zone)).date() if schedule.all_day else local(instant, zone_named(zone))


def _trigger(schedule: Schedule, event: datetime, length: Length) -> timedelta:
    """How far an alarm is from its event. For a calendar, a whole day begins at midnight."""
    zone = zone_named(schedule.zone)
    if not lengths.is_on_the_calendar(length):
        return timedelta(seconds=-length.seconds)
    begins = start_of_day(local(event, zone).date(), zone) if schedule.all_day else event
    return local(lengths.before(begins, length, zone), zone) - local(begins, zone)


def _alarm(reminder: Reminder, trigger: timedelta, has_start: bool) -> icalendar.Alarm:
    alarm = icalendar.Alarm()
    alarm.add("ACTION", "DISPLAY")
    alarm["DESCRIPTION"] = _Text(reminder.title)
    alarm.add("TRIGGER", trigger, {} if has_start else {"RELATED": "END"})
    return alarm

"""When an event or a to-do should be brought up: its start or due time, its rule and its alarms."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from icalendar import vDuration

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.runtime import Scope
from mindyou.engine.settings.day_clock import day_starts
from mindyou.engine.transfer.dates import read_stamp
from mindyou.engine.transfer.formats.ics_parts import Component, Property
from mindyou.engine.transfer.formats.ics_zones import Zones
from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Schedule
from mindyou.schedule import arguments, build, occurrences
from mindyou.schedule.rrule_text import parse_rrule
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import zone_named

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
    schedule: Schedule | None
    lead: timedelta | None = None
    """How long before the event its alarm comes."""
    notes: tuple[Phrase, ...] = ()


class Times:
    def __init__(self, scope: Scope, zones: Zones, item: Component) -> None:
        self._scope, self._zones, self._item = scope, zones, item
        self._start = self.moment("DTSTART")
        self._end = self.moment("DUE") if item.name == "VTODO" else None
        # Some programs spell "for ever" as the last year that there is.
        self._rule = re.sub(r"\s|UNTIL=9999\w+;?", "", item.text("RRULE").upper())
        self.main = self._end or self._start
        """The time that the item is about."""

    def moment(self, name: str) -> Moment | None:
        found = self._item.get(name)
        return self._read(found) if found else None

    def plan(self) -> Plan:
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
            return Plan(build.on_day(self.main.local.date(), self.main.zone, day_starts(self._scope)))
        return Plan(build.at(self.main.instant, self._shown_zone()))

    def _repeating(self) -> Plan:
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
            wall = datetime.combine(wall.date(), day_starts(self._scope))
            rule = re.sub(r"(UNTIL=[0-9]{8})T\w+", r"\1", rule)
        text = f"DTSTART;TZID={anchor.zone}:{wall:%Y%m%dT%H%M%S}\nRRULE:{rule}"
        return build.rrule(text, now, anchor.zone, "shift")._replace(all_day=anchor.all_day)

    def _alarms(self) -> list[datetime]:
        """For the first occurrence, earliest first."""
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
        stamp, zone = read_stamp(found.value.strip(), found.name), self._scope.settings.time_zone
        written, tzid = stamp.moment(), found.parameter("TZID")
        if stamp.clock is None:
            return Moment(written.replace(tzinfo=zone_named(zone)), zone, all_day=True)
        if tzid or written.tzinfo:
            zone = self._zones.named(tzid) if tzid else "UTC"
        local = written.astimezone(zone_named(zone)) if written.tzinfo else written.replace(tzinfo=zone_named(zone))
        return Moment(local, zone, all_day=False)

    def _shown_zone(self) -> str:
        """Calendars write single events in UTC wherever their owner lives."""
        return self.main.zone if self.main and self.main.zone != "UTC" else self._scope.settings.time_zone


def first_occurrence(schedule: Schedule, now: datetime, keeps_overdue: bool) -> datetime | None:
    """None if nothing is left of it."""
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

"""The schedule of a calendar's event or to-do: its rules, extra and excluded dates, changed occurrences and alarms."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from icalendar import vDuration

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import SCHEDULE_EXCEPTIONS, SCHEDULE_PARTS, SCHEDULE_WARNINGS
from mindyou.model.schedule import Length, Schedule, Skip
from mindyou.schedule import arguments, build, compose, lengths, occurrences
from mindyou.schedule.shown import shown
from mindyou.schedule.wall import local
from mindyou.schedule.zones import zone_named
from mindyou.transfer.formats import ics_rules
from mindyou.transfer.formats.ics_parser import Component, Property, Zones
from mindyou.transfer.formats.ics_rules import Moment
from mindyou.transfer.records import read_date

_LONGEST_LENGTH = timedelta(days=36_600)
_LONGEST_WARNING = timedelta(days=3_660)
_DAY = timedelta(days=1)


class Override(NamedTuple):
    """What another component with the same UID does to a series."""

    original: Moment
    """The occurrence that it is about."""
    start: Moment | None
    """Where that occurrence now is. None if it has left the series."""
    and_later: bool = False
    """Every later occurrence moves by as much."""


class Plan(NamedTuple):
    """The schedule on which an item is brought up."""

    schedule: Schedule | None
    notes: tuple[Phrase, ...] = ()
    complete_until: date | None = None
    """Set if it has more exceptions than a schedule holds, so that only those before this day are kept."""
    is_empty: bool = False
    """It has dates, and excludes them all."""


class Times:
    """Reads the times of one event or to-do."""

    def __init__(self, scope: Scope, zones: Zones, item: Component) -> None:
        self._scope, self._zones, self._item = scope, zones, item
        self._start = self.moment("DTSTART")
        self._due = self.moment("DUE") if item.name == "VTODO" else None
        self.main = self._due or self._start
        """A to-do's due time, or else the start."""

    def moment(self, name: str) -> Moment | None:
        found = self._item.get(name)
        return self._read(found) if found else None

    def plan(self, overrides: Sequence[Override] = ()) -> Plan:
        notes: list[Phrase] = []
        anchor, is_series = self._start or self._due, bool(self._item.get("RRULE") or self._item.get("RDATE"))
        if anchor is None or self.main is None:
            if is_series:
                raise MindyouError("invalid_file", "transfer.missing", name="DTSTART")
            return self._alarms_alone()
        schedule: Schedule | None
        if is_series or overrides or self._item.get("EXDATE"):
            schedule, complete_until = self._events(anchor, self.main, overrides, notes)
        else:
            schedule, complete_until = self._listed([self._instant(self.main)], self.main, notes)
        if schedule is None:
            return Plan(None, is_empty=True)
        ahead = self.warnings(notes)
        return Plan(compose.warned(schedule, ahead) if ahead else schedule, tuple(notes), complete_until)

    def warnings(self, notes: list[Phrase]) -> set[Length]:
        """How long before its time each alarm comes."""
        assert self.main is not None
        found: set[Length] = set()
        for alarm, is_fixed in self._alarms():
            if is_fixed and (self._item.get("RRULE") or self._item.get("RDATE")):
                notes += [phrase("transfer.ics_fixed_alarm")] * (alarm > self._scope.now)
            elif abs(self.main.instant - alarm) <= _LONGEST_WARNING:
                found.add(self._length_to(alarm, self.main))
            elif alarm > self._scope.now:
                notes.append(phrase("transfer.ics_far_alarm"))
        if len(found - {Length()}) > SCHEDULE_WARNINGS:
            notes.append(phrase("transfer.ics_many_alarms", limit=SCHEDULE_WARNINGS))
            in_order = sorted(found, key=lambda each: (-lengths.rough_seconds(each), each.clock or time.min))
            return {*in_order[: SCHEDULE_WARNINGS - 1], in_order[-1]}
        return found

    def _events(
        self, anchor: Moment, main: Moment, overrides: Sequence[Override], notes: list[Phrase]
    ) -> tuple[Schedule | None, date | None]:
        """Its schedule without alarms, or None if every date is excluded.

        The calendar gives starts, which a to-do's due time follows at a distance.
        """
        texts = [each.value for each in self._item.properties.get("RRULE", ()) if each.value.strip()]
        onward = sorted((each for each in overrides if each.and_later and each.start), key=lambda each: each.original)
        try:
            rules = self._rules(texts, anchor, main, onward, notes)
        except ics_rules.CannotMoveError:
            notes.append(phrase("transfer.ics_one_occurrence" if onward else "transfer.ics_at_start"))
            main, onward = anchor, []
            rules = self._rules(texts, anchor, anchor, onward, notes)

        def placed(original: Moment) -> datetime:
            """Where the occurrence that the calendar knows by this start is in the schedule."""
            original = original.like(anchor)
            change = next((each for each in reversed(onward) if each.original.like(anchor) <= original), None)
            if change and change.start:
                return self._instant(original.moved(change.original.like(anchor), change.start))
            return self._instant(original.moved(anchor, main))

        series = compose.several(rules) if rules else None
        zone = zone_named(main.seen_from(anchor).zone)
        skipped = {placed(each) for each in self._dates("EXDATE") if each.all_day <= anchor.all_day}
        skipped |= {placed(each.original) for each in overrides if each not in onward}
        skipped |= {placed(each) for each in self._excluded_by_rule(anchor)}
        days = {local(placed(each), zone).date() for each in self._dates("EXDATE") if each.all_day}
        added = {placed(each) for each in (anchor, *self._dates("RDATE"))} - skipped
        added = {each for each in added if local(each, zone).date() not in days}
        added |= {self._instant(each.start) for each in overrides if each.start and each not in onward}
        if series is None:
            return self._listed(sorted(added), main, notes) if added else (None, None)
        given = {
            each for each in added if next(occurrences.events(series, occurrences.just_before(each)), None) == each
        }
        given = {each for each in given if each not in skipped and local(each, zone).date() not in days}
        return self._with_changes(series, skipped, days, added - given, notes)

    def _rules(
        self, texts: list[str], anchor: Moment, main: Moment, onward: list[Override], notes: list[Phrase]
    ) -> list[Schedule]:
        """One rule for each RRULE and each stretch between changes to "this and all later" occurrences."""
        openings = [(anchor, main)]
        openings += [(each.original.like(anchor), each.start) for each in onward if each.start]
        closings = [original for original, _ in openings[1:]]
        return [
            rule
            for text in texts[: SCHEDULE_PARTS + 1]
            for index, (opening, target) in enumerate(openings[: SCHEDULE_PARTS + 1])
            for rule in ics_rules.stretch(
                self._scope, text, anchor, opening, closings[index] if index < len(closings) else None, target, notes
            )
        ]

    def _with_changes(
        self, series: Schedule, skipped: set[datetime], days: set[date], added: set[datetime], notes: list[Phrase]
    ) -> tuple[Schedule, date | None]:
        """The series with the changes that still matter, the nearest first if there are too many."""
        zone, since = zone_named(series.zone), self._matters_since()
        changes = [(local(each, zone).date(), each, None) for each in added]
        skips = [(day, None, compose.on_dates(day)) for day in days]
        if series.all_day:
            skips += [
                (day, None, compose.on_dates(day)) for day in {local(each, zone).date() for each in skipped} - days
            ]
        else:
            skips += [(local(each, zone).date(), None, Skip(instant=each)) for each in sorted(skipped)]
        coming = sorted((each for each in (*changes, *skips) if each[0] >= since), key=lambda each: each[0])
        kept, complete_until = coming[:SCHEDULE_EXCEPTIONS], None
        if kept != coming:
            complete_until = coming[SCHEDULE_EXCEPTIONS][0]
            notes.append(phrase("transfer.ics_many_dates", limit=f"{SCHEDULE_EXCEPTIONS:,}", date=complete_until))
        # A rule with COUNT=1 is no series until it has extra dates, and must take exceptions all the same.
        whole = compose.excepting(series._replace(count=None), [skip for _, _, skip in kept if skip])
        count = series.count if series.count != 1 or not kept else None
        return compose.with_extra(whole, [extra for _, extra, _ in kept if extra])._replace(count=count), complete_until

    def _listed(self, instants: list[datetime], main: Moment, notes: list[Phrase]) -> tuple[Schedule, date | None]:
        """An item with no rule."""
        zone = main.zone if main.zone != "UTC" or main.all_day else self._scope.settings.time_zone

        def once(instant: datetime) -> Schedule:
            return build.at(instant, zone)._replace(all_day=main.all_day)

        if len(instants) == 1:
            return once(instants[0]), None
        since = self._matters_since()
        coming = [each for each in instants if local(each, zone_named(zone)).date() >= since] or instants[-1:]
        if len(coming) <= SCHEDULE_PARTS:
            return compose.several(map(once, coming)), None
        schedule, rest = compose.with_extra(once(coming[0]), coming[1:2]), set(coming[1:])
        return self._with_changes(schedule._replace(extra=()), set(), set(), rest, notes)

    def _matters_since(self) -> date:
        """An event's past is over, but a to-do's first occurrence may be overdue."""
        return date.min if self._item.name == "VTODO" else (self._scope.now - 2 * _DAY).date()

    def _excluded_by_rule(self, anchor: Moment) -> Iterator[Moment]:
        """The coming starts that an EXRULE gives, up to one more than a schedule can leave out."""
        for found in self._item.properties.get("EXRULE", ())[:SCHEDULE_PARTS]:
            for rule in ics_rules.stretch(self._scope, found.value, anchor, anchor, None, anchor, []):
                for each in islice(occurrences.events(rule, self._scope.now - _DAY), SCHEDULE_EXCEPTIONS + 1):
                    yield Moment(local(each, zone_named(anchor.zone)), anchor.zone, all_day=False)

    def _dates(self, name: str) -> Iterator[Moment]:
        """Of a period, its start."""
        for found in self._item.properties.get(name, ()):
            is_period = found.parameter("VALUE").upper() == "PERIOD"
            for value in filter(str.strip, re.split("[,，]", found.value)):
                yield self._read(found._replace(value=value.partition("/")[0] if is_period else value))

    def _instant(self, moment: Moment) -> datetime:
        """A whole day counts from when the owner's day starts."""
        if not moment.all_day:
            return moment.instant
        start = build.on_day(moment.local.date(), moment.zone, self._scope.day_starts).start
        assert start is not None
        return start

    def _alarms_alone(self) -> Plan:
        """A to-do with no time of its own comes at its alarms."""
        alarms = sorted({alarm for alarm, _ in self._alarms()})
        if not alarms:
            return Plan(None)
        zone, notes = self._scope.settings.time_zone, list[Phrase]()
        coming = [alarm for alarm in alarms if alarm > self._scope.now] or alarms[-1:]
        schedule, complete_until = self._listed(coming, Moment(coming[0], zone, all_day=False), notes)
        return Plan(schedule, tuple(notes), complete_until)

    def _alarms(self) -> Iterator[tuple[datetime, bool]]:
        """When each alarm of the first occurrence rings, and whether that is a fixed time rather than a distance."""
        for alarm in self._item.children:
            trigger = alarm.get("TRIGGER")
            if alarm.name != "VALARM" or trigger is None or alarm.text("ACTION").upper() == "NONE":
                continue
            is_fixed = trigger.value.strip()[0].isdecimal()
            first = self._read(trigger).instant if is_fixed else self._relative(trigger)
            again, pause = alarm.text("REPEAT"), alarm.get("DURATION")
            repeats = min(int(again[:9]), SCHEDULE_WARNINGS + 1) if pause and again.isdecimal() else 0
            for number in range(repeats + 1 if first else 0):
                assert first is not None
                yield first + (number * _length(pause) if number and pause else timedelta()), is_fixed

    def _relative(self, trigger: Property) -> datetime | None:
        base, length = self._start or self._due, _length(trigger)
        if trigger.parameter("RELATED").upper() == "END":
            end, duration = self._due or self.moment("DTEND"), self._item.get("DURATION")
            base, length = end or base, length + (_length(duration) if duration and not end else timedelta())
        if base is None:
            return None
        if base.all_day:
            return arguments.in_utc(base.local + length)
        # Days are counted on the calendar, and hours on the clock.
        days = timedelta(days=int(length / _DAY) if re.search("[DW]", trigger.value.upper()) else 0)
        return arguments.in_utc(base.local + days) + (length - days)

    def _length_to(self, alarm: datetime, main: Moment) -> Length:
        wall = local(alarm, zone_named(main.zone))
        if main.all_day:
            # Midnight is where a whole day begins, and no time at which anyone asked to be woken.
            return Length(
                days=(main.local.date() - wall.date()).days, clock=wall.time() if wall.time() != time.min else None
            )
        distance = main.local.replace(tzinfo=None) - wall.replace(tzinfo=None)
        days = int(distance / _DAY)
        seconds = int((arguments.in_utc(main.local - days * _DAY) - alarm).total_seconds())
        if days * seconds < 0:
            return Length(seconds=int((main.instant - alarm).total_seconds()))
        return Length(days=days, seconds=seconds)

    def _read(self, found: Property) -> Moment:
        stamp, zone = read_date(found.value.strip(), found.name), self._scope.settings.time_zone
        written, tzid = stamp.moment(), found.parameter("TZID")
        if stamp.clock is None:
            return Moment(written.replace(tzinfo=zone_named(zone)), zone, all_day=True)
        if tzid or written.tzinfo:
            zone = self._zones.named(tzid) if tzid else "UTC"
        wall = written.astimezone(zone_named(zone)) if written.tzinfo else written.replace(tzinfo=zone_named(zone))
        return Moment(wall, zone, all_day=False, floating=not (tzid or written.tzinfo))


def _length(found: Property) -> timedelta:
    try:
        length: timedelta = vDuration.from_ical(found.value.strip().upper())  # type: ignore[no-untyped-call]
        if abs(length) <= _LONGEST_LENGTH:
            return length
    except (ValueError, OverflowError):
        pass
    raise MindyouError("invalid_file", "transfer.bad_value", name=found.name, value=shown(found.value))

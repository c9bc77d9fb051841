"""Parsing iCalendar text into components and properties, and finding the time zones that it names.

icalendar reads each line. Its own grouping is not used, because one bad to-do makes it give up the whole file.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from io import StringIO
from typing import NamedTuple

from dateutil.tz import tzical
from icalendar.parser import Contentline
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NESTING_DEPTH
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import canonical_name, zone_named, zone_names
from mindyou.transfer.records import too_deep

_WIDE_COLON = re.compile(r"[A-Za-z-]+(?:;[^:：]*)?：")
_ITEMS = ("VEVENT", "VTODO", "VJOURNAL")

_NAMES = {name.lower(): zone for name, zone in WINDOWS_TO_OLSON.items()} | {"gmt": "UTC", "z": "UTC"}
_DEFINING = ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE", "RDATE")
# Only yearly rules are expanded. Any other could make dateutil walk through centuries by the second.
_YEARLY = re.compile(r"FREQ=YEARLY(;(INTERVAL=1|WKST=\w\w|UNTIL=\w+|BYMONTH=\d\d?|BY(MONTH)?DAY=[-+\w,]{1,30}))*")
_MOST_OBSERVANCES = 400
_MOST_DEFINITIONS = 50
_DAYS_COMPARED = 366


class Property(NamedTuple):
    name: str
    parameters: Mapping[str, object]
    value: str

    def parameter(self, name: str) -> str:
        value = self.parameters.get(name, "")
        return (",".join(value) if isinstance(value, list) else str(value)).strip()


@dataclass
class Component:
    name: str
    line: int
    properties: dict[str, list[Property]] = field(default_factory=dict)
    children: list["Component"] = field(default_factory=list)
    bad_line: int | None = None
    closed: bool = False

    def get(self, name: str) -> Property | None:
        """Return the first property of this name that has a value."""
        return next((each for each in self.properties.get(name, ()) if each.value.strip()), None)

    def text(self, name: str) -> str:
        return found.value.strip() if (found := self.get(name)) else ""


def components(text: str, path: str) -> list[Component]:
    """Parse the text, and return its outermost components. Damage is marked on them, not raised."""
    stack = [Component("", 0)]
    for number, line in _unfolded(text):
        found = _property(line)
        if found is None:
            stack[-1].bad_line = stack[-1].bad_line or number
        elif found.name == "BEGIN":
            _begin(stack, Component(found.value.strip().upper(), number))
            if len(stack) > NESTING_DEPTH:
                raise too_deep(path)
        elif found.name == "END":
            _end(stack, found.value.strip().upper(), number)
        else:
            stack[-1].properties.setdefault(found.name, []).append(found)
    return stack[0].children


def _begin(stack: list[Component], component: Component) -> None:
    # An event or a to-do that lacks its END must not swallow those that follow.
    while component.name in _ITEMS and stack[-1].name not in ("", "VCALENDAR"):
        stack.pop()
    stack[-1].children.append(component)
    stack.append(component)


def _end(stack: list[Component], name: str, line: int) -> None:
    if not any(component.name == name for component in stack[1:]):
        stack[-1].bad_line = stack[-1].bad_line or line
        return
    while (ended := stack.pop()).name != name:
        pass
    ended.closed = True


def _unfolded(text: str) -> list[tuple[int, str]]:
    """Join continued lines, and return each with the number of the line on which it begins."""
    pieces: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if pieces and line[:1] in (" ", "\t"):
            pieces[-1][1].append(line[1:])
        elif line.strip():
            pieces.append((number, [line]))
    return [(number, "".join(parts)) for number, parts in pieces]


def _property(line: str) -> Property | None:
    if wide := _WIDE_COLON.match(line):
        line = f"{wide[0][:-1]}:{line[wide.end() :]}"
    try:
        name, parameters, value = Contentline(line).parts()  # type: ignore[no-untyped-call]
    except ValueError:
        return None
    return Property(name.upper(), parameters, value)


class Zones:
    """Finds the IANA zone that a calendar's TZID stands for."""

    def __init__(self, scope: Scope, definitions: list[Component]) -> None:
        self._scope = scope
        self._definitions = {each.text("TZID"): each for each in definitions}
        self._matched: dict[str, str | None] = {}

    def named(self, tzid: str) -> str:
        """Return the zone by its IANA or Windows name, or failing that by the calendar's own definition."""
        definition = self._definitions.get(tzid)
        # Some programs put a prefix before the name: /mozilla.org/20050126_1/Asia/Shanghai.
        tails = ["/".join(tzid.split("/")[-parts:]) for parts in (3, 2)]
        for name in (
            tzid,
            _NAMES.get(tzid.lower(), ""),
            *tails,
            definition.text("X-LIC-LOCATION") if definition else "",
        ):
            with suppress(MindyouError):
                return canonical_name(name)
        if definition and tzid not in self._matched and len(self._matched) < _MOST_DEFINITIONS:
            self._matched[tzid] = self._with_the_same_clocks(definition)
        if zone := self._matched.get(tzid):
            return zone
        raise MindyouError("invalid_time_zone", "transfer.unknown_zone", name=shown(tzid))

    def _with_the_same_clocks(self, definition: Component) -> str | None:
        """Find a zone whose offsets match the definition for the next year, trying the owner's first."""
        today = self._scope.now.replace(hour=12, minute=0, tzinfo=None)
        days = [today + timedelta(days=ahead) for ahead in range(_DAYS_COMPARED)]
        try:
            offsets = _offsets(definition, days)
        except (ValueError, TypeError, IndexError, OverflowError):
            return None
        for name in (self._scope.settings.time_zone, *zone_names()):
            zone = zone_named(name)
            if all(zone.utcoffset(day) == offset for day, offset in zip(days, offsets, strict=True)):
                return name
        return None


def _offsets(definition: Component, days: list[datetime]) -> list[timedelta | None]:
    """Return the definition's UTC offset on each of the days."""
    lines = ["BEGIN:VTIMEZONE", "TZID:defined"]
    for observance in definition.children:
        found = [each for name in _DEFINING for each in observance.properties.get(name, ())]
        lines += [f"BEGIN:{observance.name}", *(f"{each.name}:{each.value.strip().upper()}" for each in found)]
        lines.append(f"END:{observance.name}")
    rules = [line.removeprefix("RRULE:") for line in lines if line.startswith("RRULE:")]
    if len(rules) > _MOST_OBSERVANCES or any("\n" in line for line in lines) or not all(map(_YEARLY.fullmatch, rules)):
        raise ValueError("not a zone's rules")
    zone: tzinfo | None = tzical(StringIO("\n".join([*lines, "END:VTIMEZONE"]))).get()
    return [day.replace(tzinfo=zone).utcoffset() for day in days]

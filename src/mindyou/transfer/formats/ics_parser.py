"""Parsing iCalendar, one component at a time, and finding the time zones that it names.

icalendar reads each line's name, parameters and escapes. Its own grouping is not used: one bad to-do makes it give up
the whole file, and it holds all of a file at once.
"""

import re
from array import array
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from io import StringIO
from typing import NamedTuple

from dateutil.tz import tzical
from icalendar.parser import Contentline, unescape_backslash
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NESTING_DEPTH
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import canonical_name, zone_named, zone_names
from mindyou.transfer.records import too_deep

_WIDE_COLON = re.compile(r"[A-Za-z-]+(?:;[^:：]*)?：")
_ITEMS = ("VEVENT", "VTODO", "VJOURNAL")
_MARKER = re.compile(r"^(BEGIN|END)[ \t]*(?::|：)([^\n]{0,200})".encode(), re.IGNORECASE | re.MULTILINE)
_LINE_END = re.compile(rb"\n(?=[^ \t\n])|\Z")
_FOLD = re.compile(rb"(?<!\n)\n+[ \t]")
# The bulk of a real calendar, none of which is imported.
_UNUSED = re.compile(
    rb"(?:ATTACH|ATTENDEE|ORGANIZER|DTSTAMP|TRANSP|CLASS|X-(?!MINDYOU|LIC-)[A-Z0-9-]+)[;:]", re.IGNORECASE
)
_PROSE = re.compile(rb"(?:DESCRIPTION|SUMMARY|LOCATION|COMMENT)[;:]", re.IGNORECASE)
_LONGEST_PROSE_BYTES = 256 * 1024
LARGEST_COMPONENT_BYTES = 4 * 1024 * 1024

_NAMES = {name.lower(): zone for name, zone in WINDOWS_TO_OLSON.items()} | {"gmt": "UTC", "z": "UTC"}
_DEFINING = ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE", "RDATE")
# Only yearly rules are expanded. Any other could make dateutil walk through centuries by the second.
_YEARLY = re.compile(
    r"(?=.*FREQ=YEARLY)(;?(FREQ=YEARLY|INTERVAL=1|WKST=\w\w|UNTIL=\w+|COUNT=\d{1,4}"
    r"|BY(MONTH|HOUR|MINUTE|SECOND)=\d\d?|BY(MONTH)?DAY=[-+\w,]{1,30})(?=;|$))+"
)
# Many places keep the same clocks. These are tried first, then the rest of those that Windows names, then all.
_WELL_KNOWN = (
    *("Asia/Shanghai", "Asia/Tokyo", "Asia/Kolkata", "Asia/Bangkok", "Asia/Dubai", "Australia/Sydney"),
    *("Europe/London", "Europe/Berlin", "Europe/Athens", "Europe/Moscow", "America/Sao_Paulo", "UTC"),
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Phoenix"),
)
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
    too_large: bool = False

    def get(self, name: str) -> Property | None:
        """Return the first property of this name that has a value."""
        return next((each for each in self.properties.get(name, ()) if each.value.strip()), None)

    def text(self, name: str) -> str:
        return found.value.strip() if (found := self.get(name)) else ""


class Calendar:
    """A file of UTF-8 with `\\n` line ends. Only the places of its parts are held; each is parsed when asked for.

    Its parts are the components directly inside a VCALENDAR, or outside any. Damage is marked on them, not raised.
    """

    def __init__(self, data: bytes, path: str) -> None:
        self._data = data
        self._starts, self._ends, self._lines = array("I"), array("I"), array("I")
        self.faults: list[Component] = []
        """The first few VCALENDARs that have a bad line of their own, or no end."""
        self.cancelled: set[int] = set()
        """The parts that are in a cancellation, as an invitation's sender mails one."""
        self._index(path)

    def __len__(self) -> int:
        return len(self._starts)

    def part(self, index: int) -> Component:
        stack, size = [Component("", 0)], 0
        for number, line in self._unfolded(self._starts[index], self._ends[index], self._lines[index]):
            if (size := size + len(line)) > LARGEST_COMPONENT_BYTES:
                stack[0].children[0].too_large = True
                break
            found = _property(line)
            if found is None:
                stack[-1].bad_line = stack[-1].bad_line or number
            elif found.name == "BEGIN":
                stack[-1].children.append(Component(found.value.strip().upper(), number))
                stack.append(stack[-1].children[-1])
            elif found.name == "END":
                _end(stack, found.value.strip().upper(), number)
            else:
                stack[-1].properties.setdefault(found.name, []).append(found)
        return next(iter(stack[0].children), None) or Component("", self._lines[index], bad_line=self._lines[index])

    def has(self, index: int, pattern: re.Pattern[bytes]) -> bool:
        """Whether a part's text has a match, which costs far less than parsing it."""
        return pattern.search(self._data, self._starts[index], self._ends[index]) is not None

    def value(self, index: int, opening: re.Pattern[bytes]) -> str:
        """The value of a part's first line that begins so."""
        found = opening.search(self._data, self._starts[index], self._ends[index])
        _, line = next(self._unfolded(found.start(), self._ends[index], 0), (0, "")) if found else (0, "")
        return read.value.strip() if (read := _property(line)) else ""

    def _index(self, path: str) -> None:
        data, line, counted = self._data, 1, 0
        opening = len(data[:4096]) - len(data[:4096].lstrip())
        calendar: Component | None = None
        inside: list[str] = []
        for start, end, is_begin, name in _markers(data, opening):
            if calendar and not inside:
                self._read_own_lines(calendar, counted, start, line)
            line, counted = line + data.count(b"\n", counted, start), start
            # An event or a to-do that lacks its END must not swallow those that follow.
            if inside and (name == "VCALENDAR" or (is_begin and name in _ITEMS)):
                self._ends.append(start)
                inside.clear()
            if name == "VCALENDAR":
                self._close(calendar, closed=not is_begin)
                calendar = Component(name, line) if is_begin else None
            elif is_begin:
                if not inside:
                    self._starts.append(start)
                    self._lines.append(line)
                    if calendar and calendar.text("METHOD").upper() == "CANCEL":
                        self.cancelled.add(len(self) - 1)
                inside.append(name)
                if len(inside) + 2 > NESTING_DEPTH:
                    raise too_deep(path)
            elif name in inside:
                while inside.pop() != name:
                    pass
                self._ends.extend([] if inside else [end])
            elif calendar and not inside:
                calendar.bad_line = calendar.bad_line or line
        self._ends.extend([len(data)] if inside else [])
        self._close(calendar, closed=False)

    def _read_own_lines(self, calendar: Component, start: int, end: int, line: int) -> None:
        if self._data.count(b"\n", start, end) < 2:
            return
        for number, text in self._unfolded(start, end, line):
            if (found := _property(text)) is None:
                calendar.bad_line = calendar.bad_line or number
            elif found.name == "METHOD":
                calendar.properties[found.name] = [found]

    def _close(self, calendar: Component | None, closed: bool) -> None:
        if calendar and (calendar.bad_line or not closed) and len(self.faults) < _MOST_DEFINITIONS:
            calendar.closed = closed
            self.faults.append(calendar)

    def _unfolded(self, start: int, end: int, number: int) -> Iterator[tuple[int, str]]:
        """Join continued lines, and yield each that may matter with the number of the line on which it begins."""
        data = self._data
        for ending in _LINE_END.finditer(data, start, end):
            if not _UNUSED.match(data, start):
                longest = _LONGEST_PROSE_BYTES if _PROSE.match(data, start) else 2 * LARGEST_COMPONENT_BYTES
                line = data[start : min(ending.start(), start + longest)].rstrip(b"\n")
                if text := (_FOLD.sub(b"", line) if b"\n" in line else line).decode(errors="ignore").lstrip():
                    yield number, text
            number, start = number + data.count(b"\n", start, ending.end()), ending.end()


def _markers(data: bytes, opening: int) -> Iterator[tuple[int, int, bool, str]]:
    """Each BEGIN and END line: where it starts and ends, whether it is a BEGIN, and its component's name."""
    if opening and data[opening - 1 : opening] != b"\n" and (found := _MARKER.match(data[opening : opening + 256])):
        yield opening, opening + found.end(), True, found[2].decode(errors="ignore").strip().upper()
    for found in _MARKER.finditer(data):
        yield found.start(), found.end(), len(found[1]) == 5, found[2].decode(errors="ignore").strip().upper()


def _end(stack: list[Component], name: str, line: int) -> None:
    if not any(component.name == name for component in stack[1:]):
        stack[-1].bad_line = stack[-1].bad_line or line
        return
    while (ended := stack.pop()).name != name:
        pass
    ended.closed = True


def _property(line: str) -> Property | None:
    if "：" in line and (wide := _WIDE_COLON.match(line)):
        line = f"{wide[0][:-1]}:{line[wide.end() :]}"
    head, colon, value = line.partition(":")
    if not colon or len(head) > 200 or head.count('"') % 2 or "\\" in head:
        return _parsed(line)
    # A file has few different heads, and reading one is most of the cost of a line.
    found = _parsed_head(head)
    return found and Property(found.name, found.parameters, unescape_backslash(value) if "\\" in value else value)


@lru_cache(maxsize=1024)
def _parsed_head(head: str) -> Property | None:
    return _parsed(f"{head}:")


def _parsed(line: str) -> Property | None:
    try:
        name, parameters, value = Contentline(line).parts()  # type: ignore[no-untyped-call]
    except ValueError:
        return None
    return Property(name.upper(), dict(parameters), value)


class Zones:
    """Finds the IANA zone that a calendar's TZID stands for."""

    def __init__(self, scope: Scope, calendar: Calendar, definitions: dict[str, int]) -> None:
        """`definitions` gives, for each TZID, which part of the calendar defines it."""
        self._scope, self._calendar, self._definitions = scope, calendar, definitions
        self._known: dict[str, str | None] = {}
        self._compared = 0

    def named(self, tzid: str) -> str:
        """Return the zone by its IANA or Windows name, or failing that by the calendar's own definition."""
        if tzid not in self._known:
            self._known[tzid] = self._find(tzid)
        if zone := self._known[tzid]:
            return zone
        raise MindyouError("invalid_time_zone", "transfer.unknown_zone", name=shown(tzid))

    def _find(self, tzid: str) -> str | None:
        definition = self._calendar.part(self._definitions[tzid]) if tzid in self._definitions else None
        # Some programs put a prefix before the name: /mozilla.org/20050126_1/Asia/Shanghai.
        tails = ["/".join(tzid.split("/")[-parts:]) for parts in (3, 2)]
        location = definition.text("X-LIC-LOCATION") if definition else ""
        for name in (tzid, _NAMES.get(tzid.lower(), ""), *tails, location):
            with suppress(MindyouError):
                return canonical_name(name)
        if definition is None or self._compared == _MOST_DEFINITIONS:
            return None
        self._compared += 1
        return self._with_the_same_clocks(definition)

    def _with_the_same_clocks(self, definition: Component) -> str | None:
        """Find a zone whose offsets match the definition for the next year, trying the owner's first."""
        today = self._scope.now.replace(hour=12, minute=0, tzinfo=None)
        days = [today + timedelta(days=ahead) for ahead in range(_DAYS_COMPARED)]
        try:
            offsets = _offsets(definition, days)
        except (ValueError, TypeError, IndexError, OverflowError):
            return None
        places, of_windows = zone_names(), set(_NAMES.values())
        for name in (self._scope.settings.time_zone, *_WELL_KNOWN, *filter(of_windows.__contains__, places), *places):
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

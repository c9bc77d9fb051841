"""The IANA zone that a calendar's TZID stands for."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo
from io import StringIO

from dateutil.tz import tzical
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from mindyou.engine.runtime import Scope
from mindyou.engine.transfer.formats.ics_parts import Component
from mindyou.model.errors import MindyouError
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import canonical_name, zone_named, zone_names

_NAMES = {name.lower(): zone for name, zone in WINDOWS_TO_OLSON.items()} | {"gmt": "UTC", "z": "UTC"}
_DEFINING = ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE", "RDATE")
# Any other rule could have dateutil walk through centuries by the second.
_YEARLY = re.compile(r"FREQ=YEARLY(;(INTERVAL=1|WKST=\w\w|UNTIL=\w+|BYMONTH=\d\d?|BY(MONTH)?DAY=[-+\w,]{1,30}))*")
_MOST_OBSERVANCES = 400
_MOST_DEFINITIONS = 50
_DAYS_COMPARED = 366


class Zones:
    def __init__(self, scope: Scope, definitions: list[Component]) -> None:
        self._scope = scope
        self._definitions = {each.text("TZID"): each for each in definitions}
        self._matched: dict[str, str | None] = {}

    def named(self, tzid: str) -> str:
        """A calendar's own definition counts only for a name that is not known."""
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

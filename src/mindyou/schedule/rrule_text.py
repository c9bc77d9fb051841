"""Reads an RFC 5545 recurrence: an optional DTSTART line and one RRULE line.

dateutil's own reader is not used: it accepts values that later make it spin or crash, and hides what it has read.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from mindyou.model.errors import MindyouError
from mindyou.model.limits import SHORTEST_INTERVAL_SECONDS
from mindyou.schedule.arguments import as_count
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import canonical_name

LONGEST_RRULE = 4000
_FREQUENCIES = ("YEARLY", "MONTHLY", "WEEKLY", "DAILY", "HOURLY", "MINUTELY")
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
# A range that includes negative numbers counts from the end too, and has no zero.
_RANGES = {
    "BYMONTH": (1, 12),
    "BYWEEKNO": (-53, 53),
    "BYYEARDAY": (-366, 366),
    "BYMONTHDAY": (-31, 31),
    "BYHOUR": (0, 23),
    "BYMINUTE": (0, 59),
    "BYSECOND": (0, 59),
    "BYSETPOS": (-366, 366),
}
_PARTS = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY", *_RANGES}
_ONLY_WITH = {
    "BYWEEKNO": ("YEARLY",),
    "BYYEARDAY": ("YEARLY", "HOURLY", "MINUTELY"),
    "BYMONTHDAY": ("YEARLY", "MONTHLY", "DAILY", "HOURLY", "MINUTELY"),
}


class Weekday(NamedTuple):
    day: int
    """1 is Monday, 7 is Sunday."""
    nth: int = 0
    """Which one in the month or year: -1 is the last, 0 is each."""


class Recurrence(NamedTuple):
    frequency: str
    interval: int = 1
    week_start: int = 1
    months: tuple[int, ...] = ()
    week_numbers: tuple[int, ...] = ()
    year_days: tuple[int, ...] = ()
    month_days: tuple[int, ...] = ()
    weekdays: tuple[Weekday, ...] = ()
    hours: tuple[int, ...] = ()
    minutes: tuple[int, ...] = ()
    seconds: tuple[int, ...] = ()
    positions: tuple[int, ...] = ()

    @property
    def within_day(self) -> bool:
        return self.frequency in ("HOURLY", "MINUTELY")


class Stamp(NamedTuple):
    """A DTSTART or UNTIL value."""

    wall: datetime
    utc: bool
    date_only: bool


class RuleText(NamedTuple):
    recurrence: Recurrence
    start: Stamp | None
    zone: str | None
    times: int | None
    until: Stamp | None


@lru_cache(maxsize=4096)
def parse_rrule(text: str) -> RuleText:
    # A shell leaves "\n" as two characters.
    lines = text.replace("\\n", "\n").split()
    starts = [line for line in lines if line.upper().startswith("DTSTART")]
    rules = [line.upper().removeprefix("RRULE:") for line in lines if line not in starts]
    if len(starts) > 1 or len(rules) != 1 or "FREQ=" not in rules[0]:
        raise MindyouError("invalid_rule", "schedule.bad_rrule", value=shown(text))
    start, zone = _start(starts[0]) if starts else (None, None)
    parts = _parts(rules[0])
    if "COUNT" in parts and "UNTIL" in parts:
        raise MindyouError("invalid_rule", "schedule.rrule_count_and_until")
    return RuleText(
        _recurrence(parts),
        start,
        zone,
        times=as_count(_positive("COUNT", parts["COUNT"])) if "COUNT" in parts else None,
        until=_stamp("UNTIL", parts["UNTIL"]) if "UNTIL" in parts else None,
    )


def _start(line: str) -> tuple[Stamp, str | None]:
    head, _, value = line.rpartition(":")
    name, *parameters = head.upper().split(";")
    zones = [parameter[5:].strip('"') for parameter in head.split(";") if parameter.upper().startswith("TZID=")]
    others = {parameter for parameter in parameters if not parameter.startswith("TZID=")}
    if name != "DTSTART" or not others <= {"VALUE=DATE", "VALUE=DATE-TIME"}:
        raise _bad_part(line)
    stamp = _stamp("DTSTART", value.upper())
    if len(zones) + stamp.utc > 1:
        raise _bad_part(line)
    return stamp, "UTC" if stamp.utc else canonical_name(zones[0]) if zones else None


def _stamp(name: str, value: str) -> Stamp:
    if re.fullmatch(r"[0-9]{8}(?:T(?:[01][0-9]|2[0-3])[0-9]{4}Z?)?", value):
        with suppress(ValueError):
            moment = datetime.fromisoformat(value)
            return Stamp(moment.replace(tzinfo=None), utc=moment.tzinfo is UTC, date_only="T" not in value)
    raise MindyouError("invalid_rule", "schedule.bad_rrule_time", name=name, value=shown(value))


def _parts(rule: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for part in rule.removesuffix(";").split(";"):
        name, _, value = part.partition("=")
        if name not in _PARTS or name in parts:
            raise _bad_part(part)
        parts[name] = value
    return parts


def _recurrence(parts: dict[str, str]) -> Recurrence:
    frequency = parts.get("FREQ", "")
    numbers = {name: _numbers(name, parts[name]) if name in parts else () for name in _RANGES}
    if frequency == "SECONDLY" or len(numbers["BYSECOND"]) > 1:
        raise MindyouError("frequency_too_high", "schedule.rrule_too_often", limit=SHORTEST_INTERVAL_SECONDS)
    if frequency not in _FREQUENCIES:
        raise _bad_part(f"FREQ={frequency}")
    for name, frequencies in _ONLY_WITH.items():
        if name in parts and frequency not in frequencies:
            raise MindyouError("invalid_rule", "schedule.rrule_mismatch", name=name, frequency=frequency)
    week_start = parts.get("WKST", "MO")
    if week_start not in _WEEKDAYS:
        raise _bad_part(f"WKST={week_start}")
    return Recurrence(
        frequency,
        interval=_positive("INTERVAL", parts.get("INTERVAL", "1")),
        week_start=_WEEKDAYS.index(week_start) + 1,
        months=numbers["BYMONTH"],
        week_numbers=numbers["BYWEEKNO"],
        year_days=numbers["BYYEARDAY"],
        month_days=numbers["BYMONTHDAY"],
        weekdays=_weekdays(parts["BYDAY"], _highest_nth(parts)) if "BYDAY" in parts else (),
        hours=numbers["BYHOUR"],
        minutes=numbers["BYMINUTE"],
        seconds=numbers["BYSECOND"],
        positions=numbers["BYSETPOS"],
    )


def _positive(name: str, value: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", value) or not int(value):
        raise _bad_part(f"{name}={value}")
    return int(value)


def _numbers(name: str, value: str) -> tuple[int, ...]:
    low, high = _RANGES[name]
    if re.fullmatch(r"[+-]?[0-9]{1,3}(?:,[+-]?[0-9]{1,3})*", value):
        numbers = sorted({int(item) for item in value.split(",")})
        if low <= numbers[0] and numbers[-1] <= high and (low >= 0 or 0 not in numbers):
            return tuple(numbers)
    raise _bad_part(f"{name}={value}")


def _highest_nth(parts: dict[str, str]) -> int:
    if parts["FREQ"] not in ("MONTHLY", "YEARLY") or "BYWEEKNO" in parts:
        return 0
    return 5 if parts["FREQ"] == "MONTHLY" or "BYMONTH" in parts else 53


def _weekdays(value: str, highest_nth: int) -> tuple[Weekday, ...]:
    weekdays = set()
    for item in value.split(","):
        nth, name = item[:-2], item[-2:]
        counted = re.fullmatch(r"[+-]?[0-9]{1,2}", nth) and 1 <= abs(int(nth)) <= highest_nth
        if name not in _WEEKDAYS or (nth and not counted):
            raise _bad_part(f"BYDAY={value}")
        weekdays.add(Weekday(_WEEKDAYS.index(name) + 1, int(nth or 0)))
    return tuple(sorted(weekdays))


def _bad_part(part: str) -> MindyouError:
    return MindyouError("invalid_rule", "schedule.bad_rrule_part", value=shown(part))

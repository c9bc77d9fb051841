"""A calendar's RRULE as schedules: Gregorian or lunar (RFC 7529), and moved if its occurrences are to be."""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Schedule
from mindyou.schedule import arguments, build, compose, lunar, occurrences
from mindyou.schedule.rrule_text import parse_rrule
from mindyou.schedule.shown import shown
from mindyou.schedule.wall import local
from mindyou.schedule.zones import zone_named

_LUNAR_PARTS = {"FREQ", "BYMONTH", "BYMONTHDAY", "COUNT", "UNTIL", "WKST"}


class Moment(NamedTuple):
    """A time as a calendar gives it."""

    local: datetime
    """Midnight, if it is a whole day."""
    zone: str
    all_day: bool
    floating: bool = False
    """It named no zone."""

    @property
    def instant(self) -> datetime:
        return arguments.in_utc(self.local)

    def like(self, anchor: "Moment") -> "Moment":
        """The same occurrence in the terms of a series' start, which a careless program may not have kept to."""
        zone = zone_named(anchor.zone)
        if self.all_day or anchor.all_day:
            return anchor._replace(local=datetime.combine(self.local.date(), anchor.local.time(), zone))
        return anchor._replace(local=self.local.replace(tzinfo=zone) if self.floating else self.local.astimezone(zone))

    def moved(self, origin: "Moment", target: "Moment") -> "Moment":
        """This moment, moved on the wall clock as far as `target` is from `origin`."""
        if origin == target:
            return self
        target = target.seen_from(origin)
        distance = target.local.replace(tzinfo=None) - origin.local.replace(tzinfo=None)
        return target._replace(local=(self.local + distance).replace(tzinfo=target.local.tzinfo))

    def seen_from(self, other: "Moment") -> "Moment":
        """In the other's zone, if both have clock times."""
        if self.all_day or other.all_day:
            return self
        return other._replace(local=self.local.astimezone(zone_named(other.zone)))


class CannotMoveError(Exception):
    """No schedule gives a rule's occurrences moved by that much."""


def stretch(
    scope: Scope,
    text: str,
    anchor: Moment,
    opening: Moment,
    closing: Moment | None,
    target: Moment,
    notes: list[Phrase],
) -> list[Schedule]:
    """The occurrences of a rule from `opening` until before `closing`, moved as far as `target` is from `opening`."""
    # Some programs spell "for ever" as the last year that there is.
    rule = re.sub(r"\s|UNTIL=9999\w+;?", "", text.upper()).strip(";")
    found, zone = [], zone_named(anchor.zone)
    for index, whole in enumerate(_schedules(scope, rule, anchor, notes)):
        until = whole.until
        if closing:
            before_closing = closing.instant - timedelta(seconds=1)
            until = min(until or before_closing, before_closing)
        if (opening, target) == (anchor, anchor):
            found.append(whole if until == whole.until else whole._replace(count=None, until=until))
            continue
        moved = _moved(
            scope, re.sub(r";?(?:UNTIL|COUNT)=[^;]*", "", rule).strip(";"), opening, target.seen_from(opening)
        )
        if until:
            last = Moment(local(until, zone), anchor.zone, all_day=False)
            end = last._replace(local=datetime.combine(last.local.date(), time.min, zone)) if anchor.all_day else last
            end = end.moved(opening, target)
            until = end.instant + timedelta(days=target.all_day, seconds=-target.all_day)
        found.append(moved[index]._replace(until=until))
    return found


def _moved(scope: Scope, rule: str, opening: Moment, target: Moment) -> list[Schedule]:
    """The rule from `opening` on, with its days shifted and its clock time changed."""
    days = (target.local.date() - opening.local.date()).days
    if "SECONDLY" in rule or not re.search("BY|MONTHLY|YEARLY", rule):
        return _schedules(scope, rule, target, [])
    if re.search("BYHOUR|BYMINUTE|BYSECOND|HOURLY|MINUTELY", rule) or abs(days) > compose.MOST_STEPS:
        raise CannotMoveError
    rules = _schedules(scope, rule, target._replace(local=target.local - timedelta(days)), [])
    if days and any(each.shift or each.kind == "lunar" for each in rules):
        raise CannotMoveError
    direction = "after" if days > 0 else "before"
    return [compose.shifted(each, direction, compose.EVERY_DAY, abs(days)) if days else each for each in rules]


def _schedules(scope: Scope, rule: str, anchor: Moment, notes: list[Phrase]) -> list[Schedule]:
    now, wall = scope.now, anchor.local
    if seconds := re.fullmatch(r"FREQ=SECONDLY;(?:UNTIL=(\w+);)?INTERVAL=([0-9]{1,9})", rule):
        grid = build.every(int(seconds[2]), now, anchor.zone, start=anchor.instant)
        return [grid._replace(until=_until(scope, seconds[1], anchor))]
    if anchor.all_day:
        wall = datetime.combine(wall.date(), scope.day_starts)
        rule = re.sub(r"(UNTIL=[0-9]{8})T\w+", r"\1", rule)
    if "RSCALE=" in rule:
        parts = dict(part.partition("=")[::2] for part in rule.split(";") if part != "INTERVAL=1")
        scale, skip = parts.pop("RSCALE", ""), parts.pop("SKIP", "OMIT")
        if scale == "CHINESE" and skip in ("OMIT", "BACKWARD", "FORWARD") and parts.keys() <= _LUNAR_PARTS:
            return _lunar(scope, parts, skip, anchor._replace(local=wall), notes)
        rule = _gregorian(parts, skip, wall.date()) if scale == "GREGORIAN" else _refuse(rule)
    text = f"DTSTART;TZID={anchor.zone}:{wall:%Y%m%dT%H%M%S}\nRRULE:{rule}"
    return [build.rrule(text, now, anchor.zone, "shift")._replace(all_day=anchor.all_day)]


def _gregorian(parts: dict[str, str], skip: str, start: date) -> str:
    """The rule without RSCALE. SKIP=BACKWARD puts a day that a month lacks on its last."""
    rule = ";".join(f"{name}={value}" for name, value in parts.items())
    read = parse_rrule(rule).recurrence
    days = read.month_days or (() if read.weekdays or read.year_days else (start.day,))
    if skip == "OMIT" or read.frequency not in ("MONTHLY", "YEARLY") or max(days, default=0) <= 28:
        return rule
    if skip != "BACKWARD" or len(days) > 1 or parts.keys() - {"INTERVAL"} - _LUNAR_PARTS:
        return _refuse(f"{rule};SKIP={skip}")
    if read.frequency == "YEARLY":
        parts = parts | {"BYMONTH": parts.get("BYMONTH", str(start.month))}
        if len(read.months) > 1:
            return _refuse(f"{rule};SKIP={skip}")
    latest = {"BYMONTHDAY": ",".join(map(str, range(28, days[0] + 1))), "BYSETPOS": "-1"}
    return ";".join(f"{name}={value}" for name, value in (parts | latest).items())


def _lunar(scope: Scope, parts: dict[str, str], skip: str, anchor: Moment, notes: list[Phrase]) -> list[Schedule]:
    rule, start = ";".join(map("=".join, parts.items())), lunar.to_lunar(anchor.local.date())
    yearly = parts.get("FREQ") == "YEARLY"
    months = parts.get("BYMONTH", f"{start.month}{'L' * start.leap}" if yearly and "BYMONTHDAY" not in parts else "")
    days = parts.get("BYMONTHDAY", str(start.day))
    if not (yearly or parts.get("FREQ") == "MONTHLY") or not re.fullmatch(
        r"(\d\d?L?(,\d\d?L?){,11})?;-?\d\d?(,-?\d\d?){,19}", f"{months};{days}"
    ):
        _refuse(f"RSCALE=CHINESE;{rule}")
    if "L" in months:
        notes.append(phrase("transfer.ics_leap_month"))
    first = build.at_local(anchor.local.date(), anchor.local.time(), anchor.zone, "shift").start
    found = []
    for month in [int(each.removesuffix("L")) for each in months.split(",")] if months else [None]:
        for day in map(int, days.split(",")):
            # Day 30 of a short month moves back to its last day, or on to the day after its 29th.
            number = {"BACKWARD": -1, "FORWARD": 29}.get(skip, day) if day == 30 else day
            each = build.lunar(month, number, anchor.local.time(), anchor.zone)
            each = each._replace(start=first, all_day=anchor.all_day, on_gap="shift")
            found.append(compose.shifted(each, "after", compose.EVERY_DAY, 1) if (day, number) == (30, 29) else each)
    until = _until(scope, parts.get("UNTIL"), anchor)
    if "COUNT" in parts and first:
        count = parse_rrule(f"FREQ=DAILY;COUNT={parts['COUNT']}").times or 1
        counted = occurrences.upcoming(compose.several(found), occurrences.just_before(first), min(count, 2_400))
        until = counted[-1] if len(counted) == count else None
    return [each._replace(until=until) for each in found]


def _until(scope: Scope, value: str | None, anchor: Moment) -> datetime | None:
    return build.rrule(f"FREQ=DAILY;UNTIL={value}", scope.now, anchor.zone).until if value else None


def _refuse(rule: str) -> str:
    raise MindyouError("invalid_file", "transfer.ics_other_scale", value=shown(rule))

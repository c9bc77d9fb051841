"""Time zone names. The `tzdata` package decides which exist, so that every machine accepts the same ones."""

import os
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import tzdata  # type: ignore[import-untyped]

from mindyou.model.errors import MindyouError
from mindyou.schedule.shown import shown

# Several zones share these offsets; most people who send one live here.
_LIKELIEST = ("Asia/Kolkata", "Australia/Darwin")


def zone_named(name: str) -> ZoneInfo:
    """The zone called `UTC` or `Area/Location`, in any letter case."""
    return _zone(_spelled(name))


def canonical_name(name: str) -> str:
    """Today's name for a zone: `US/Eastern` gives `America/New_York`."""
    return _followed(_spelled(name))


def name_of(now: datetime) -> str:
    """A name that `zone_named` accepts for the zone of an aware datetime."""
    key = getattr(now.tzinfo, "key", None)
    if isinstance(key, str) and (known := _spellings().get(key.lower())):
        name = known if "/" in known else _followed(known)
        if name == "UTC" or "/" in name:
            return name
    offset = now.utcoffset()
    if offset is None:
        raise MindyouError("invalid_time_zone", "schedule.naive", value=now.isoformat())
    return _name_at_offset(offset, now)


def zone_names() -> list[str]:
    """What a picker offers: UTC, then each inhabited zone once."""
    return ["UTC", *sorted(_places())]


def _spelled(name: object) -> str:
    known = _spellings().get(name.lower()) if isinstance(name, str) else None
    # Bare names are refused because people mean different things by them: EST, CST, GMT.
    if known is None or ("/" not in known and known != "UTC"):
        raise MindyouError("invalid_time_zone", "schedule.bad_zone", value=shown(name))
    return known


def _followed(name: str) -> str:
    # tzdata links places whose clocks agree (Oslo to Berlin), but a place keeps its own name.
    if name == "UTC" or name in _places():
        return name
    target = _links().get(name, name)
    return "UTC" if target in ("Etc/UTC", "Etc/GMT") else target


def _name_at_offset(offset: timedelta, now: datetime) -> str:
    hours, rest = divmod(offset, timedelta(hours=1))
    if not offset:
        return "UTC"
    if not rest and -12 <= hours <= 14:
        return f"Etc/GMT{-hours:+d}"  # POSIX signs: Etc/GMT-8 is eight hours ahead.
    for name in (*_LIKELIEST, *sorted(_places())):
        if now.astimezone(ZoneInfo(name)).utcoffset() == offset:
            return name
    raise MindyouError("invalid_time_zone", "schedule.bad_zone", value=now.strftime("%z"))


@cache
def _zone(name: str) -> ZoneInfo:
    """ZoneInfo itself keeps only eight zones loaded."""
    return ZoneInfo(name)


@cache
def _spellings() -> dict[str, str]:
    return {name.lower(): name for name in _lines("zones")}


@cache
def _places() -> frozenset[str]:
    return frozenset(line.split("\t")[2] for line in _lines("zoneinfo", "zone.tab") if not line.startswith("#"))


@cache
def _links() -> dict[str, str]:
    rows = (line.split() for line in _lines("zoneinfo", "tzdata.zi") if line.startswith("L "))
    return {alias: target for _, target, alias in rows}


def _lines(*path: str) -> list[str]:
    # importlib.resources would cost more to import than a whole capture from chat may take.
    with open(os.path.join(os.path.dirname(tzdata.__file__), *path), encoding="utf-8") as file:
        return file.read().splitlines()

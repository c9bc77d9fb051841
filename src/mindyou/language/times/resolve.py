"""From what the words say to a schedule."""

from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from itertools import product
from math import prod
from typing import Any

from mindyou.catalogue import Phrase, phrase
from mindyou.language.times import days
from mindyou.language.times.once import read_once
from mindyou.language.times.parts import DAY, Parts, merge
from mindyou.language.times.when import Reading, Setting, When
from mindyou.model.errors import MindyouError
from mindyou.schedule import build, occurrences
from mindyou.schedule.zones import name_of, zone_named

_LISTS = ("months", "days", "weekdays", "nth", "clocks")
_MOST_LISTED = 62


def resolve(parts: Parts, setting: Setting) -> When | None:
    if parts.vague or parts.further_shifts:
        return None
    try:
        reading = _read(parts, _in_named_zone(parts, setting))
        if reading is None:
            return None
        if reading.schedule.kind not in ("after", "at"):
            occurrences.first(reading.schedule, setting.now)
        notes = [*reading.notes, *_form_notes(parts, setting)]
        return When(
            reading.schedule, tuple(note for at, note in enumerate(notes) if note not in notes[:at]), setting.now
        )
    except (MindyouError, OverflowError, ValueError):
        # The calendar or the schedule refused: 13月, the year 99999, a time in a gap, a repeat with nothing left.
        return None


def _form_notes(parts: Parts, setting: Setting) -> list[Phrase]:
    keys = [*parts.guesses, *(["times.range"] if parts.window and not (parts.step or parts.minutes) else [])]
    if "times.next_weekday" in keys and min(parts.weekdays, default=0) <= setting.today.isoweekday():
        keys.remove("times.next_weekday")
    return [phrase(key) for key in keys]


def _in_named_zone(parts: Parts, setting: Setting) -> Setting:
    sources = [source for source in (parts, parts.starting, parts.until) if source]
    name = next((source.zone for source in sources if source.zone), None)
    if name is None or not any(source.clocks or source.period or source.window for source in sources):
        return setting
    if name == "CST":
        name = "Asia/Shanghai" if setting.now.utcoffset() == timedelta(hours=8) else "America/Chicago"
    elif name[0] in "+-":
        offset = timedelta(hours=int(name[:3]), minutes=int(name[0] + name[4:]))
        name = name_of(setting.now.astimezone(timezone(offset)))
    return setting._replace(now=setting.now.astimezone(zone_named(name)), zone=name)


def _read(parts: Parts, setting: Setting) -> Reading | None:
    if parts.offsets:
        return _read_offsets(parts, setting)
    if parts.quarters_ahead is not None:
        parts = _in_quarter(parts, parts.quarters_ahead, setting)
    if not parts.repeats and implies_a_repeat(parts):
        parts = _as_daily(parts)
    if parts.cycle and not (parts.step or parts.starting):
        parts = _from_its_day(parts)
    if parts.repeats:
        from mindyou.language.times.repeating import read_repeating

        return read_repeating(parts, setting)
    if parts.skipped or ((parts.until or parts.starting) and days.day_fields(parts)):
        return None
    if parts.lasting and not parts.lasting.seconds and parts.clocks:
        return None
    if (parts.times or 1) > 1:
        # "Twice tomorrow, at 10 and 4" only counts what it lists.
        reading = _read(parts._replace(times=None), setting)
        return (
            reading
            if reading and len(occurrences.asked_for(reading.schedule, setting.now, 99)) == parts.times
            else None
        )
    if bound := parts.starting or parts.until:
        # Alone, "until Friday" and "starting Friday" just name Friday.
        merged = merge(parts._replace(starting=None, until=None), bound)
        return _read(merged, setting) if merged and not merged.vague else None
    if parts.window:
        parts = parts._replace(clocks=parts.clocks or parts.window[:1], window=None)
    if any(len(getattr(parts, name)) > 1 for name in _LISTS):
        return _read_each(parts, setting)
    return read_once(parts, setting)


def _from_its_day(parts: Parts) -> Parts:
    """In "tomorrow at 9, weekly from then on" one day cannot hold the repeat, so it starts it."""
    if parts.days_ahead is not None:
        return parts._replace(days_ahead=None, starting=Parts(days_ahead=parts.days_ahead))
    is_one_date = len(parts.months) == len(parts.days) == 1 and not (parts.lunar or parts.last_day)
    if is_one_date and parts.cycle and not parts.cycle.months:
        start = Parts(year=parts.year, months=parts.months, days=parts.days)
        return parts._replace(year=None, months=(), days=(), starting=start)
    return parts


def _read_offsets(parts: Parts, setting: Setting) -> Reading | None:
    from mindyou.schedule.compose import several

    bare = parts._replace(offsets=())
    each = [
        _read(bare._replace(offset=span) if any(span) else bare._replace(days_ahead=0), setting)
        for span in parts.offsets
    ]
    if None in each or parts.repeats:
        return None
    readings = list(filter(None, each))
    return Reading(several(reading.schedule for reading in readings), readings[0].notes)


def _in_quarter(parts: Parts, ahead: int, setting: Setting) -> Parts:
    """Days are counted from the start of the quarter's first month, or from the end of its last."""
    from_end = min(parts.days or parts.nth or (1,)) < 0
    months_ahead = 3 * ahead - (setting.today.month - 1) % 3 + 2 * from_end
    return parts._replace(quarters_ahead=None, months_ahead=months_ahead)


def implies_a_repeat(parts: Parts) -> bool:
    """周一到周五早上8点 and "at 9 for three days" repeat without a word for "every"."""
    if len(parts.weekdays) > 2 and days.day_fields(parts) == {"weekdays"} and parts.nearest is None:
        return True
    if parts.until and (parts.starting or (parts.clocks and not parts.until.clocks and not days.day_fields(parts))):
        return True
    return bool(parts.lasting and not parts.lasting.seconds and parts.clocks and not days.day_fields(parts))


def _as_daily(parts: Parts) -> Parts:
    return parts._replace(repeats=True, cycle=DAY)


def _with_lists(parts: Parts, lists: Sequence[Any]) -> Parts:
    return parts._replace(**dict(zip(_LISTS, lists, strict=True)))


def _read_each(parts: Parts, setting: Setting) -> Reading | None:
    """Several days or clock times, each meant once: a repeat that ends with the last of them."""
    from mindyou.language.times.repeating import read_repeating

    lists = [[(value,) for value in getattr(parts, name)] or [()] for name in _LISTS]
    if prod(map(len, lists)) > _MOST_LISTED:
        return None
    each = [read_once(_with_lists(parts, choice), setting) for choice in product(*lists)]
    readings = {reading.schedule.start: reading for reading in each if reading and reading.schedule.start}
    if None in each:
        return None
    counted_from = occurrences.counts_from(next(iter(readings.values())).schedule, setting.now)
    instants: list[datetime] = sorted(instant for instant in readings if instant > counted_from) or [max(readings)]
    if len(instants) == 1 or parts.times == 1:
        return readings[instants[0]]
    pattern = Parts(repeats=True, lunar=parts.lunar, period=parts.period, shift=parts.shift)
    repeat = read_repeating(_with_lists(pattern, [getattr(parts, name) for name in _LISTS]), setting)
    if repeat is not None:
        schedule = build.limited(repeat.schedule._replace(start=instants[0]), setting.now, count=len(instants))
        if occurrences.upcoming(schedule, counted_from, len(instants)) == instants:
            return Reading(schedule, repeat.notes)
    from mindyou.schedule.compose import several

    notes = [note for instant in instants for note in readings[instant].notes]
    return Reading(several(readings[instant].schedule for instant in instants), notes)

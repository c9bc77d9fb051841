"""Instants and lengths of time, as people read them."""

from datetime import UTC, datetime

from mindyou.catalogue import Language, say
from mindyou.schedule.wall import clock_text, local
from mindyou.schedule.zones import zone_named

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_UNITS = ((_DAY, "schedule.days"), (_HOUR, "schedule.hours"), (_MINUTE, "schedule.minutes"), (1, "schedule.seconds"))
# Below each distance, the unit that it is rounded to.
_ROUNDING = ((_MINUTE, 1), (6 * _HOUR, _MINUTE), (2 * _DAY, _HOUR))


def local_time(instant: datetime, zone: str, language: Language, *, all_day: bool = False) -> str:
    """`Mon 2027-01-04 10:30`."""
    wall = local(instant, zone_named(zone))
    weekday = say(language, "schedule.short_weekday_names").split("|")[wall.weekday()]
    day = say(language, "schedule.dated", weekday=weekday, date=wall.date())
    return day if all_day else f"{day} {clock_text(wall.time())}"


def relative(instant: datetime, now: datetime, language: Language) -> str:
    """`in 3 h`, `2 days ago`: rounded, more coarsely with distance."""
    # Within one zone Python subtracts wall times, which is wrong across a clock change.
    ahead = (instant.astimezone(UTC) - now.astimezone(UTC)).total_seconds()
    unit = next((unit for below, unit in _ROUNDING if abs(ahead) < below), _DAY)
    rounded = int(abs(ahead) / unit + 0.5) * unit
    if not rounded:
        return say(language, "schedule.now")
    return say(language, "schedule.ahead" if ahead > 0 else "schedule.ago", duration=duration(rounded, language))


def duration(seconds: float, language: Language) -> str:
    """`1 h 30 min`: exact to the second."""
    parts, rest = [], round(abs(seconds))
    for size, key in _UNITS:
        count, rest = divmod(rest, size)
        if count:
            parts.append(say(language, "schedule.one_day" if (count, size) == (1, _DAY) else key, n=count))
    return " ".join(parts) or say(language, "schedule.seconds", n=0)

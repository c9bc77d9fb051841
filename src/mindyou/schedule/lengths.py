"""Lengths of time: reading them, and counting them forward or back from an instant."""

import re
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Length
from mindyou.schedule import arguments
from mindyou.schedule.shown import shown
from mindyou.schedule.wall import clock_text, instant_of, local

_DAY_SECONDS = 86_400
_LONGEST_SECONDS = 3_720 * _DAY_SECONDS
_UNITS = {
    "y|yrs?|years?|年": Length(months=12),
    "mo|months?|个月|月": Length(months=1),
    "w|wks?|weeks?|周|个?星期": Length(days=7),
    "d|days?|天|日": Length(days=1),
    "h|hrs?|hours?|个?小时": Length(seconds=3600),
    "m|mins?|minutes?|分钟|分": Length(seconds=60),
    "s|secs?|seconds?|秒": Length(seconds=1),
}
_PIECE = r"([0-9]{1,9}) ?([^0-9 @]+) ?"


def read_length(value: object) -> Length:
    """A `Length` from one, a timedelta, whole seconds, or text: `30m`, `1d12h`, `2 weeks`, `3天`, `1d@20:00`."""
    length = (
        value if isinstance(value, Length) else _from_text(value) if isinstance(value, str) else _from_seconds(value)
    )
    if length is None or not _is_sound(length):
        raise MindyouError("invalid_rule", "schedule.bad_length", value=shown(value))
    return length if length.clock is None else length._replace(clock=arguments.as_clock(length.clock))


def length_text(length: Length) -> str:
    """The short form that `read_length` reads back: `3d`, `1h30m`, `1d@20:00`."""
    hours, rest = divmod(abs(length.seconds), 3600)
    counts = {"mo": length.months, "d": length.days, "h": hours, "m": rest // 60, "s": rest % 60}
    text = "".join(f"{abs(count)}{unit}" for unit, count in counts.items() if count) or "0d"
    return "-" * (rough_seconds(length) < 0) + text + (f"@{clock_text(length.clock)}" if length.clock else "")


def rough_seconds(length: Length) -> int:
    """Its size, for ordering and limits, with a month as 31 days."""
    return (length.months * 31 + length.days) * _DAY_SECONDS + length.seconds


def is_on_the_calendar(length: Length) -> bool:
    return bool(length.months or length.days or length.clock is not None)


def day_before(day: date, length: Length) -> date:
    """Raises OverflowError outside the years 1 to 9999, as the rest of this module does."""
    return _months_on(day, -length.months) - timedelta(length.days)


def first_day_reaching(day: date, length: Length) -> date:
    """No day earlier than this one is `length` after `day` or a later day."""
    return _months_on(day + timedelta(length.days), length.months)


def before(instant: datetime, length: Length, zone: ZoneInfo) -> datetime:
    if is_on_the_calendar(length):
        instant = _on(day_before(local(instant, zone).date(), length), instant, length, zone)
    return instant.astimezone(UTC) - timedelta(seconds=length.seconds)


def after(instant: datetime, length: Length, zone: ZoneInfo) -> datetime:
    if is_on_the_calendar(length):
        day = _months_on(local(instant, zone).date(), length.months) + timedelta(length.days)
        instant = _on(day, instant, length, zone)
    return instant.astimezone(UTC) + timedelta(seconds=length.seconds)


def _on(day: date, instant: datetime, length: Length, zone: ZoneInfo) -> datetime:
    clock = local(instant, zone).time().replace(fold=0) if length.clock is None else length.clock
    found = instant_of(day, clock, zone, "shift")
    assert found is not None
    return found


def _months_on(day: date, months: int) -> date:
    """A day that the month lacks becomes its last."""
    if not months:
        return day
    from calendar import monthrange

    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    if not 1 <= year <= date.max.year:
        raise OverflowError(year)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _from_text(text: str) -> Length | None:
    amount, at, clock = text.strip().lower().partition("@")
    sign, amount = -1 if amount.startswith("-") else 1, amount.removeprefix("-")
    if amount == "0" and not at:
        return Length()
    if len(text) > 80 or not re.fullmatch(f"(?:{_PIECE})+", amount):
        return None
    months = days = seconds = 0
    for digits, name in re.findall(_PIECE, amount):
        unit = next((unit for names, unit in _UNITS.items() if re.fullmatch(names, name)), None)
        if unit is None:
            return None
        count = sign * int(digits)
        months, days, seconds = months + count * unit.months, days + count * unit.days, seconds + count * unit.seconds
    return Length(months, days, seconds, arguments.read_clock(clock) if at else None)


def _from_seconds(value: object) -> Length | None:
    seconds = arguments.whole(value.total_seconds() if isinstance(value, timedelta) else value)
    if seconds is None:
        return None
    return Length(seconds=seconds) if seconds % _DAY_SECONDS else Length(days=seconds // _DAY_SECONDS)


def _is_sound(length: Length) -> bool:
    counts = length[:3]
    if any(type(count) is not int for count in counts) or min(counts) < 0 < max(counts):
        return False
    return abs(rough_seconds(length)) <= _LONGEST_SECONDS and not (length.seconds and length.clock is not None)

"""Readers for the parts of a schedule. They take anything that JSON can hold, and refuse with dsh's codes."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from mindyou.model.errors import MindyouError
from mindyou.model.schedule import OnGap
from mindyou.schedule.shown import shown

MOST_OCCURRENCES = 10_000
_LARGEST_SAFE_INTEGER = 2**53 - 1
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]"
_OFFSET = r"Z|(?!-00:00)[+-](?:[01][0-9]|2[0-3]):[0-5][0-9]"


def read_clock(text: object) -> time:
    """A clock time as people write it: `9:00`, `21:30:15`."""
    found = isinstance(text, str) and re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?", text.strip())
    if not found:
        raise MindyouError("invalid_rule", "schedule.bad_clock", value=shown(text))
    return time(int(found[1]), int(found[2]), int(found[3] or 0))


def read_instant(text: object, fraction_digits: int = 9) -> datetime:
    """Strict RFC 3339: seconds and an offset are required. Digits finer than a millisecond are dropped."""
    pattern = rf"{_DATE}T{_CLOCK}(?:\.[0-9]{{1,{fraction_digits}}})?(?:{_OFFSET})"
    if isinstance(text, str) and re.fullmatch(pattern, text):
        with suppress(ValueError):
            return in_utc(datetime.fromisoformat(text))
    raise MindyouError("invalid_rule", "schedule.bad_instant", value=shown(text), digits=fraction_digits)


def as_instant(value: object, fraction_digits: int = 9) -> datetime:
    return in_utc(value) if isinstance(value, datetime) else read_instant(value, fraction_digits)


def in_utc(moment: datetime, later_by_seconds: int = 0) -> datetime:
    """An aware datetime in UTC, cut to whole milliseconds."""
    if moment.utcoffset() is None:
        raise MindyouError("invalid_rule", "schedule.naive", value=moment.isoformat())
    try:
        instant = moment.astimezone(UTC) + timedelta(seconds=later_by_seconds)
    except OverflowError:
        raise out_of_range() from None
    return instant.replace(microsecond=instant.microsecond // 1000 * 1000)


def as_clock(value: object) -> time:
    if isinstance(value, time) and value.tzinfo is None:
        return value.replace(microsecond=value.microsecond // 1000 * 1000, fold=0)
    if isinstance(value, str) and re.fullmatch(_CLOCK + r"(?:\.[0-9]{1,3})?", value):
        return time.fromisoformat(value)
    raise MindyouError("invalid_rule", "schedule.bad_strict_clock", value=shown(value))


def as_date(value: object) -> date:
    if isinstance(value, date) and not isinstance(value, datetime):
        return value
    if isinstance(value, str) and re.fullmatch(_DATE, value):
        with suppress(ValueError):
            return date.fromisoformat(value)
    raise MindyouError("invalid_rule", "schedule.bad_date", value=shown(value))


def as_weekdays(value: object) -> tuple[int, ...]:
    if isinstance(value, list | tuple | set | frozenset | range) and 1 <= len(value) <= 7:
        days = {day for day in map(whole, value) if day is not None and 1 <= day <= 7}
        if len(days) == len(value):
            return tuple(sorted(days))
    raise MindyouError("invalid_rule", "schedule.bad_weekdays", value=shown(value))


def as_count(value: object) -> int:
    count = whole(value)
    if count is None or not 1 <= count <= MOST_OCCURRENCES:
        raise MindyouError("invalid_rule", "schedule.bad_count", value=shown(value), limit=MOST_OCCURRENCES)
    return count


def as_on_gap(value: object) -> OnGap:
    if value not in ("skip", "shift"):
        raise MindyouError("invalid_rule", "schedule.bad_on_gap", value=shown(value))
    return "shift" if value == "shift" else "skip"


def whole(value: object) -> int | None:
    """JSON has one kind of number, so 60.0 is whole. True is not, nor is a number that a double cannot hold exactly."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) <= _LARGEST_SAFE_INTEGER:
        return value
    return None


def out_of_range() -> MindyouError:
    return MindyouError("time_out_of_range", "schedule.out_of_range")

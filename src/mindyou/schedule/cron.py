"""Five-field cron, as dsh has it and as people write it.

cronsim reads the fields and matches days; clock changes are handled in `wall`.
"""

import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, time
from functools import lru_cache
from typing import NamedTuple

from mindyou.catalogue import phrase
from mindyou.model.errors import MindyouError
from mindyou.schedule.shown import shown
from mindyou.schedule.wall import clocks_of

_LONGEST = 1000
_ITEM = r"([0-9]+)|(?:\*|([0-9]+)-([0-9]+))(?:/0*[1-9][0-9]*)?"
_FIELDS = (
    ("schedule.cron_minute", 0, 59),
    ("schedule.cron_hour", 0, 23),
    ("schedule.cron_day", 1, 31),
    ("schedule.cron_month", 1, 12),
    ("schedule.cron_weekday", 0, 7),
)
_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_MONTH_NAMES = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"
_WEEKDAY_NAMES = "SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY"
_DAY, _MONTH, _WEEKDAY = 2, 3, 4
_FURTHER_FORMS = {
    _DAY: "schedule.cron_day_forms",
    _MONTH: "schedule.cron_month_forms",
    _WEEKDAY: "schedule.cron_weekday_forms",
}


class Cron(NamedTuple):
    minutes: tuple[int, ...]
    hours: tuple[int, ...]
    month_days: tuple[int, ...]
    """-1 is the month's last."""
    months: tuple[int, ...]
    weekdays: tuple[int, ...]
    """1 is Monday, 7 is Sunday."""
    either_day: bool
    """One of `month_days` and `weekdays` is enough, because neither field begins with a star."""
    clocks: tuple[time, ...]
    matches_day: Callable[[date], bool]
    counted_weekdays: tuple[tuple[int, int], ...] = ()
    """A weekday and which one in the month, -1 for the last."""
    last_weekday: bool = False
    """The day field is LW, so `month_days` is empty."""


def checked_everyday_cron(expression: object) -> str:
    """Also takes names, macros, `?`, `L`, `LW`, `#`, `0/15` and ranges that wrap. Returns it as spelled, trimmed."""
    if not isinstance(expression, str) or len(expression) > _LONGEST:
        raise _not_cron(expression)
    parse_cron(expression.strip())
    return expression.strip()


def checked_strict_cron(expression: object) -> str:
    """Refuses what cronsim would accept beyond the strict dialect: seconds, names, L, #, `5/2`."""
    if not isinstance(expression, str) or len(expression) > _LONGEST:
        raise MindyouError("invalid_rule", "schedule.bad_cron", value=shown(expression))
    fields = expression.split()
    if len(fields) != len(_FIELDS) or expression != expression.strip():
        raise MindyouError("invalid_rule", "schedule.bad_cron", value=shown(expression))
    for text, (name, low, high) in zip(fields, _FIELDS, strict=True):
        if not all(_is_item(item, low, high) for item in text.split(",")):
            raise MindyouError(
                "invalid_rule", "schedule.bad_cron_field", name=phrase(name), value=shown(text), low=low, high=high
            )
    parse_cron(expression)
    return expression


@lru_cache(maxsize=4096)
def parse_cron(expression: str) -> Cron:
    from cronsim import CronSim, CronSimError

    try:
        fields = CronSim(_for_cronsim(expression), datetime.min)
    except CronSimError:
        # With the grammar checked, all that is left to object to is a day that none of the months has.
        raise MindyouError("time_out_of_range", "schedule.cron_never", value=shown(expression)) from None
    minutes, hours = tuple(sorted(fields.minutes)), tuple(sorted(fields.hours))
    counted = [each for each in fields.weekdays if isinstance(each, tuple)]
    return Cron(
        minutes,
        hours,
        month_days=tuple(sorted(-1 if day == CronSim.LAST else day for day in fields.days - {CronSim.LAST_WEEKDAY})),
        months=tuple(sorted(fields.months)),
        weekdays=tuple(day for day in range(1, 8) if {day, day % 7} & fields.weekdays),
        either_day=not fields.day_and,
        clocks=clocks_of(hours, minutes, 0),
        matches_day=fields.match_day,
        counted_weekdays=tuple(sorted({(day or 7, -1 if nth == CronSim.LAST else nth) for day, nth in counted})),
        last_weekday=CronSim.LAST_WEEKDAY in fields.days,
    )


def cron_days(cron: Cron, first: date, last: date) -> Iterator[date]:
    for day in map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1)):
        if day.month in cron.months and cron.matches_day(day):
            yield day


def _is_item(item: str, low: int, high: int) -> bool:
    found = re.fullmatch(_ITEM, item)
    if not found:
        return False
    bounds = [low, *(int(number) for number in found.groups() if number), high]
    return bounds == sorted(bounds)


def _for_cronsim(expression: str) -> str:
    """The expression in the forms that cronsim reads as they are meant. Any other is refused by its field."""
    fields = _MACROS.get(expression.lower(), expression).split()
    if len(fields) != len(_FIELDS):
        raise _not_cron(expression)
    plain = []
    for index, (text, (name, low, high)) in enumerate(zip(fields, _FIELDS, strict=True)):
        if (text == "?" and index in (_DAY, _WEEKDAY)) or (text.upper() == "LW" and index == _DAY):
            plain.append(text.upper().replace("?", "*"))
            continue
        items = [_plain_item(item, index, low, high) for item in text.upper().split(",")]
        if not all(items):
            more = phrase(_FURTHER_FORMS[index]) if index in _FURTHER_FORMS else ""
            key = "schedule.bad_everyday_cron_field"
            raise MindyouError("invalid_rule", key, name=phrase(name), value=shown(text), low=low, high=high, more=more)
        plain.append(",".join(items))
    return " ".join(plain)


def _plain_item(item: str, field: int, low: int, high: int) -> str:
    """Empty if it is not valid."""
    if field in (_MONTH, _WEEKDAY) and any(map(str.isalpha, item)):
        for number, name in enumerate((_MONTH_NAMES if field == _MONTH else _WEEKDAY_NAMES).split(), low):
            item = re.sub(rf"(?<![A-Z0-9/#])(?:{name}|{name[:3]})(?![0-9])", str(number), item)
    if _is_item(item, low, high) or (field, item) == (_DAY, "L"):
        return item
    if field == _WEEKDAY and re.fullmatch("[0-7](?:L|#[1-5])", item):
        return item
    if (found := re.fullmatch(r"([0-9]+)(/[0-9]+)", item)) and _is_item(
        item := f"{found[1]}-{high}{found[2]}", low, high
    ):
        return item
    found = re.fullmatch(r"([0-9]+)-([0-9]+)(?:/0*([1-9][0-9]*))?", item)
    if not found or not low <= int(found[2]) < int(found[1]) <= high:
        return ""
    # FRI-MON and 22-6 run over the end. Sunday is both 0 and 7, and must be stepped over once.
    wrapped = [*range(int(found[1]), high + (field != _WEEKDAY)), *range(low, int(found[2]) + 1)]
    return ",".join(map(str, wrapped[:: int(found[3] or 1)]))


def _not_cron(expression: object) -> MindyouError:
    return MindyouError(
        "invalid_rule", "schedule.bad_everyday_cron", value=shown(expression), macros=", ".join(_MACROS)
    )

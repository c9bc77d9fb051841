"""Strict five-field cron. cronsim reads the fields and matches days; clock changes are handled in `wall`."""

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


class Cron(NamedTuple):
    minutes: tuple[int, ...]
    hours: tuple[int, ...]
    month_days: tuple[int, ...]
    months: tuple[int, ...]
    weekdays: tuple[int, ...]
    """1 is Monday, 7 is Sunday."""
    either_day: bool
    """One of `month_days` and `weekdays` is enough, because neither field begins with a star."""
    clocks: tuple[time, ...]
    matches_day: Callable[[date], bool]


def checked_cron(expression: object) -> str:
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
        fields = CronSim(expression, datetime.min)
    except CronSimError:
        # With the grammar checked, all that is left to object to is a day that none of the months has.
        raise MindyouError("time_out_of_range", "schedule.cron_never", value=shown(expression)) from None
    minutes, hours = tuple(sorted(fields.minutes)), tuple(sorted(fields.hours))
    return Cron(
        minutes,
        hours,
        month_days=tuple(sorted(fields.days)),
        months=tuple(sorted(fields.months)),
        weekdays=tuple(day for day in range(1, 8) if {day, day % 7} & fields.weekdays),
        either_day=not fields.day_and,
        clocks=clocks_of(hours, minutes, 0),
        matches_day=fields.match_day,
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

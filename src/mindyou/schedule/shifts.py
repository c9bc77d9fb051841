"""Moves a rule's days to a working day or a weekday nearby."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, time
from itertools import groupby

from mindyou.model.schedule import Shift
from mindyou.schedule.workdays import is_holiday, is_workday

Days = Iterator[tuple[date, Sequence[time]]]

_LAST_ORDINAL = date.max.toordinal()


def shifted_day(shift: Shift, day: date) -> date:
    """Where the day lands. A later day never lands before an earlier one."""
    step, ordinal = 1 if shift.direction == "after" else -1, day.toordinal()
    left = shift.steps or int(not _may_land(shift, day))
    while left and 1 <= ordinal + step <= _LAST_ORDINAL:
        ordinal += step
        left -= _may_land(shift, date.fromordinal(ordinal))
    return date.fromordinal(ordinal)


def shifted_days(shift: Shift, days: Callable[[date, date], Days], first: date, last: date) -> Days:
    """The days that land from `first` to `last`. Several that land on one day give it all their clock times."""
    if shift.direction == "after":
        unshifted = days(date.fromordinal(max(first.toordinal() - reach(shift), 1)), last)
    else:
        unshifted = days(first, date.fromordinal(min(last.toordinal() + reach(shift), _LAST_ORDINAL)))
    for day, rows in groupby(unshifted, lambda row: shifted_day(shift, row[0])):
        if first <= day <= last:
            yield day, sorted({clock for _, clocks in rows for clock in clocks})


def reach(shift: Shift) -> int:
    """No day moves by more days than this: a week for each step, and the longest holiday."""
    return 7 * shift.steps + 14


def _may_land(shift: Shift, day: date) -> bool:
    if shift.weekdays:
        return day.isoweekday() in shift.weekdays
    # Before a year's arrangements are published, the holidays that the law fixes are known all the same.
    return is_workday(day) and not is_holiday(day)

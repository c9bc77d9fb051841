"""The plainest kind of schedule that holds a set of days and clock times."""

from collections.abc import Iterable, Sequence
from datetime import time

from mindyou.language.times.parts import MONDAY_TO_FRIDAY, Parts
from mindyou.language.times.when import Setting
from mindyou.model.schedule import Schedule
from mindyou.schedule import build

_DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_MOST_POSITIONS = 150


def plainest(parts: Parts, clocks: Sequence[time], setting: Setting, interval: int = 1) -> Schedule | None:
    """`interval` counts days, weeks, months or years: the largest unit that fits `parts.cycle`."""
    zone = setting.zone
    if parts.lunar:
        if len(clocks) > 1 or len(parts.days) != 1 or len(parts.months) > 1 or parts.weekdays or interval > 1:
            return None
        return build.lunar((*parts.months, None)[0], parts.days[0], clocks[0], zone)
    if interval == 1 and len(clocks) == 1 and not (parts.days or parts.nth or parts.months):
        return build.weekly(clocks[0], sorted(parts.weekdays), zone) if parts.weekdays else build.daily(clocks[0], zone)
    hours, minutes = sorted({clock.hour for clock in clocks}), sorted({clock.minute for clock in clocks})
    seconds = {clock.second for clock in clocks}
    every_pairing = len(hours) * len(minutes) == len(clocks)
    cron_has_the_days = not parts.nth and min(parts.days, default=1) > 0 and not (parts.days and parts.weekdays)
    if interval == 1 and every_pairing and seconds == {0} and cron_has_the_days:
        weekdays = [day % 7 for day in parts.weekdays]
        fields = ((minutes, 60), (hours, 24), (parts.days, 31), (parts.months, 12), (weekdays, 7))
        return build.cron(" ".join(_cron_field(*field) for field in fields), zone)
    pairings = [(hour, minute) for hour in hours for minute in minutes]
    positions = [] if every_pairing else [pairings.index((clock.hour, clock.minute)) + 1 for clock in clocks]
    if (
        len(seconds) > 1
        or len(positions) > _MOST_POSITIONS
        or not (days := _days(parts, interval, positions, len(clocks)))
    ):
        return None
    rule = {**days, "BYHOUR": _listed(hours), "BYMINUTE": _listed(minutes), "BYSECOND": _listed(seconds - {0})}
    text = ";".join(f"{name}={value}" for name, value in rule.items() if value)
    return build.rrule(text, setting.now, zone, setting.on_gap)


def _listed(numbers: Iterable[object]) -> str:
    return ",".join(map(str, numbers))


def _cron_field(values: Sequence[int], size: int) -> str:
    ordered = sorted(values)
    if len(ordered) in (0, size):
        return "*"
    if len(ordered) > 2 and ordered == list(range(0, size, ordered[1] or 1)) and size > 7:
        return f"*/{ordered[1]}"
    if len(ordered) > 2 and ordered == list(range(ordered[0], ordered[-1] + 1)):
        return f"{ordered[0]}-{ordered[-1]}"
    return _listed(ordered)


def _days(parts: Parts, interval: int, positions: list[int], clock_count: int) -> dict[str, str] | None:
    """BYSETPOS counts within one period, so uneven clock times need a period of one day."""
    codes = [_DAY_CODES[day - 1] for day in sorted(parts.weekdays)]
    frequency = "DAILY" if positions else _frequency(parts)
    if positions and (parts.nth or (interval > 1 and _frequency(parts) != "DAILY")):
        return None
    if parts.nth and parts.working:
        if clock_count > 1:
            return None
        codes, positions = [_DAY_CODES[day - 1] for day in MONDAY_TO_FRIDAY], list(parts.nth)
    elif parts.nth:
        codes = [f"{nth}{code}" for nth in parts.nth for code in codes]
    return {
        "FREQ": frequency,
        "INTERVAL": str(interval) if interval > 1 else "",
        "BYMONTH": _listed(parts.months),
        "BYMONTHDAY": _listed(parts.days),
        "BYDAY": _listed(codes),
        "BYSETPOS": _listed(positions),
    }


def _frequency(parts: Parts) -> str:
    cycle = parts.cycle
    if cycle and cycle.months:
        return "YEARLY" if cycle.months % 12 == 0 else "MONTHLY"
    if parts.days or parts.nth:
        return "MONTHLY"
    return "WEEKLY" if cycle and cycle.days % 7 == 0 else "DAILY"


def interval_of(parts: Parts) -> int:
    if not parts.cycle:
        return 1
    months, days = parts.cycle.months, parts.cycle.days
    return {"YEARLY": months // 12, "MONTHLY": months or 1, "WEEKLY": days // 7, "DAILY": days}[_frequency(parts)]

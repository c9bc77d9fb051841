"""Makes schedules from arguments of any type. Whether one still lies ahead is for `occurrences.first` to say."""

from datetime import UTC, date, datetime, time
from itertools import islice
from typing import TYPE_CHECKING

from mindyou.model.errors import MindyouError
from mindyou.model.limits import SHORTEST_INTERVAL_SECONDS
from mindyou.model.schedule import OnGap, Schedule
from mindyou.schedule import arguments, occurrences, wall, wall_series
from mindyou.schedule.arguments import read_clock, read_instant
from mindyou.schedule.cron import checked_everyday_cron, checked_strict_cron
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import canonical_name, zone_named

if TYPE_CHECKING:
    from mindyou.schedule.rrule_text import Recurrence, Stamp

__all__ = [
    "after",
    "at",
    "at_local",
    "cron",
    "daily",
    "every",
    "limited",
    "lunar",
    "on_day",
    "read_clock",
    "read_instant",
    "rrule",
    "rrule_on_days_of",
    "strict_cron",
    "weekly",
]


def after(seconds: object, now: datetime, zone: str) -> Schedule:
    delay = arguments.whole(seconds)
    if delay is None or delay < 1:
        raise MindyouError("invalid_rule", "schedule.bad_delay", value=shown(seconds))
    return Schedule("after", canonical_name(zone), start=arguments.in_utc(now, delay), seconds=delay)


def at(instant: object, zone: str, *, fraction_digits: int = 9) -> Schedule:
    """`instant` is RFC 3339 text or an aware datetime."""
    return Schedule("at", canonical_name(zone), start=arguments.as_instant(instant, fraction_digits))


def at_local(day: object, clock: object, zone: str, on_gap: str = "skip") -> Schedule:
    """A wall time that clocks jump over is refused, unless `on_gap` is "shift"; a repeated one is its first instant."""
    day, clock, on_gap = arguments.as_date(day), arguments.as_clock(clock), arguments.as_on_gap(on_gap)
    zone = canonical_name(zone)
    return Schedule("at", zone, start=_instant(day, clock, zone, on_gap), on_gap=on_gap)


def on_day(day: object, zone: str, day_starts: time) -> Schedule:
    """A date with no clock time."""
    return at_local(day, day_starts, zone, "shift")._replace(all_day=True, on_gap="skip")


def every(seconds: object, now: datetime, zone: str, start: datetime | None = None) -> Schedule:
    """Its grid begins at `start`, or one interval from now."""
    interval = arguments.whole(seconds)
    if interval is None:
        raise MindyouError("invalid_rule", "schedule.bad_interval", value=shown(seconds))
    if interval < SHORTEST_INTERVAL_SECONDS:
        raise MindyouError("frequency_too_high", "schedule.too_often", value=interval, limit=SHORTEST_INTERVAL_SECONDS)
    # Worked out even when there is a start, to refuse an interval longer than the calendar.
    one_interval_on = arguments.in_utc(now, interval)
    origin = one_interval_on if start is None else arguments.as_instant(start)
    return Schedule("every", canonical_name(zone), start=origin, seconds=interval)


def daily(clock: object, zone: str) -> Schedule:
    return Schedule("daily", clock=arguments.as_clock(clock), zone=canonical_name(zone))


def weekly(clock: object, weekdays: object, zone: str) -> Schedule:
    return daily(clock, zone)._replace(kind="weekly", weekdays=arguments.as_weekdays(weekdays))


def cron(expression: object, zone: str) -> Schedule:
    """Cron as people write it."""
    return Schedule("cron", canonical_name(zone), expression=checked_everyday_cron(expression))


def strict_cron(expression: object, zone: str) -> Schedule:
    """Cron as dsh takes it: numbers only."""
    return Schedule("cron", canonical_name(zone), expression=checked_strict_cron(expression))


def lunar(month: object, day: object, clock: object, zone: str) -> Schedule:
    """`month` is None for every month; `day` is -1 for the last."""
    lunar_month, lunar_day = arguments.whole(month), arguments.whole(day)
    if (month is not None and lunar_month not in range(1, 13)) or lunar_day not in (-1, *range(1, 31)):
        raise MindyouError("invalid_rule", "schedule.bad_lunar", month=shown(month), day=shown(day))
    return daily(clock, zone)._replace(kind="lunar", lunar_month=lunar_month, lunar_day=lunar_day)


def rrule(text: object, now: datetime, zone: str, on_gap: str = "skip") -> Schedule:
    """An RFC 5545 rule. `on_gap` is needed here because it decides what COUNT counts, and whether DTSTART exists."""
    from mindyou.schedule.rrule_text import LONGEST_RRULE, parse_rrule

    if not isinstance(text, str) or len(text) > LONGEST_RRULE:
        raise MindyouError("invalid_rule", "schedule.bad_rrule", value=shown(text))
    rule, on_gap = parse_rrule(text), arguments.as_on_gap(on_gap)
    parts, dtstart, zone = rule.recurrence, rule.start, rule.zone or canonical_name(zone)
    if dtstart:
        start = _instant(dtstart.wall.date(), dtstart.wall.time(), zone, "shift" if dtstart.date_only else on_gap)
    else:
        start = _anchor(parts, now, zone)
    all_day = bool(dtstart and dtstart.date_only and not (parts.hours or parts.minutes or parts.within_day))
    schedule = Schedule("rrule", zone, start=start, expression=text, all_day=all_day, on_gap=on_gap)
    _require_a_day(schedule, start, now)
    if rule.times:
        counted_from = occurrences.just_before(start) if dtstart else now
        return _counted(schedule, rule.times, counted_from, now)
    return schedule._replace(until=_until(rule.until, zone)) if rule.until else schedule


def rrule_on_days_of(old: Schedule, text: str) -> str:
    """Return a rule that is to replace `old`, with a DTSTART if it would otherwise fall on other weeks or months.

    A rule such as "every other Friday" counts from its start, which a new hour or zone must not move.
    """
    from mindyou.schedule.rrule_text import parse_rrule

    if old.kind != "rrule" or old.start is None:
        return text
    was, new = parse_rrule(old.expression or ""), parse_rrule(text)
    rule = new.recurrence
    if was.start or new.start or rule[:2] != was.recurrence[:2]:
        return text
    names_days = rule.frequency == "DAILY" or rule.weekdays or rule.month_days or rule.year_days
    if rule.interval == 1 and names_days and rule.hours and not new.times:
        return text
    start = wall.local(old.start, zone_named(old.zone))
    return f"DTSTART:{start:%Y%m%dT}{'000000' if rule.hours else f'{start:%H%M%S}'}\n{text.strip()}"


def limited(schedule: Schedule, now: datetime, *, count: object = None, until: object = None) -> Schedule:
    """Ends a repeating schedule after `count` more occurrences or at `until` (an instant, or a date to its end).

    Set `workdays`, `all_day`, `on_gap`, `start` and the exceptions first: they decide which events are counted.
    """
    if count is None and until is None:
        return schedule
    if schedule.kind in ("after", "at"):
        raise MindyouError("invalid_rule", "schedule.limit_on_one_shot")
    if schedule.kind == "after_done" and count is not None:
        raise MindyouError("invalid_rule", "schedule.count_after_done")
    if count is not None and schedule.count is not None:
        schedule = schedule._replace(count=None, until=None)
    if until is not None:
        is_date = isinstance(until, date) and not isinstance(until, datetime)
        end = _end_of_day(arguments.as_date(until), schedule.zone) if is_date else arguments.as_instant(until)
        if schedule.until is None or end < schedule.until:
            schedule = schedule._replace(count=None, until=end)
        schedule = schedule._replace(extra=tuple(each for each in schedule.extra if each <= end))
    if count is None:
        return schedule
    return _counted(schedule, arguments.as_count(count), occurrences.counts_from(schedule, now), now)


def _counted(schedule: Schedule, count: int, counted_from: datetime, now: datetime) -> Schedule:
    last = next(islice(occurrences.events(schedule, counted_from, search_from=now), count - 1, None), None)
    if last is None and schedule.until:
        return schedule
    # A count that outlasts the search leaves the end open.
    return schedule._replace(count=count, until=last)


def _instant(day: date, clock: time, zone: str, on_gap: OnGap) -> datetime:
    try:
        instant = wall.instant_of(day, clock, zone_named(zone), on_gap)
    except OverflowError:
        raise arguments.out_of_range() from None
    if instant is None:
        raise MindyouError("invalid_rule", "schedule.in_gap", time=f"{day} {wall.clock_text(clock)}", zone=zone)
    return instant


def _end_of_day(day: date, zone: str) -> datetime:
    return wall.end_of_day(day, zone_named(zone))


def _anchor(parts: "Recurrence", now: datetime, zone: str) -> datetime:
    """Stands in for DTSTART. BYHOUR=9 alone means 09:00, not nine o'clock plus the minute at which it was typed."""
    anchor = arguments.in_utc(now).astimezone(zone_named(zone)).replace(second=0, microsecond=0)
    if parts.hours and not parts.minutes:
        anchor = anchor.replace(minute=0)
    return anchor.astimezone(UTC)


def _until(stamp: "Stamp", zone: str) -> datetime:
    if stamp.date_only:
        return _end_of_day(stamp.wall.date(), zone)
    return _instant(stamp.wall.date(), stamp.wall.time(), "UTC" if stamp.utc else zone, "shift")


def _require_a_day(schedule: Schedule, start: datetime, now: datetime) -> None:
    opening = wall.local(max(start, now), zone_named(schedule.zone))
    if not any(wall_series.days(schedule, opening.date(), occurrences.search_limit(opening).date())):
        raise occurrences.never_occurs()

"""A time that repeats."""

from datetime import UTC, date, datetime, timedelta

from mindyou.catalogue import Phrase, phrase
from mindyou.language.times import days, hours
from mindyou.language.times.hours import DAY_SECONDS
from mindyou.language.times.once import read_once
from mindyou.language.times.parts import DAY, MONDAY_TO_FRIDAY, WEEKEND, Parts, Span
from mindyou.language.times.repeat_bounds import Bounds, bounded
from mindyou.language.times.repeat_clocks import times_of_day
from mindyou.language.times.repeat_rules import interval_of, plainest
from mindyou.language.times.when import Reading, Setting
from mindyou.model.schedule import Schedule, Shift
from mindyou.schedule import build, occurrences, wall
from mindyou.schedule.zones import zone_named

# A count is walked to its end, which a hook cannot afford for any number that turns up in a prompt.
_MOST_TIMES = 1000


def read_repeating(parts: Parts, setting: Setting) -> Reading | None:
    if (parts.times or 0) > _MOST_TIMES:
        return None
    ruled = days.with_festival_rule(_with_clock_of_bound(parts))
    if not ruled or ruled.festival or ruled.week_of_month or ruled.leap or not (found := bounded(ruled, setting)):
        return None
    parts, bounds = found
    parts, hop = _without_hop(parts, setting)
    notes: list[Phrase] = []
    by_the_clock = parts.window or parts.period or parts.minutes or parts.skipped or days.day_fields(parts)
    if parts.step and not by_the_clock and parts.cycle in (None, DAY):
        schedule = _interval(parts, parts.step, bounds, setting)
    else:
        schedule = _on_calendar(parts, bounds, setting, notes)
    if schedule and hop:
        from mindyou.schedule.compose import shifted

        schedule = shifted(schedule, *hop)
    return schedule and Reading(_ended(schedule, parts, bounds, setting), notes)


def _without_hop(parts: Parts, setting: Setting) -> tuple[Parts, Shift | None]:
    """The move in "the Friday after the 15th" and "two working days before the 1st", which each month has anew."""
    weekdays: tuple[int, ...]
    if parts.hop:
        weekdays, steps = parts.hop[:1], parts.hop[1]
        parts = parts._replace(hop=None)
    elif parts.shift and parts.shift == Span(workdays=parts.shift.workdays) != Span():
        weekdays, steps = () if setting.chinese else MONDAY_TO_FRIDAY, parts.shift.workdays
        parts = parts._replace(shift=None)
    else:
        return parts, None
    return parts, Shift("after" if steps > 0 else "before", weekdays, abs(steps))


def _with_clock_of_bound(parts: Parts) -> Parts:
    """In "every two weeks starting Monday at 9" the clock is the repeat's own."""
    first, last = parts.starting, parts.until
    if parts.step and first and last and first.clocks and last.clocks and not days.day_fields(last):
        # "Every 3 hours, first at 8 and last at 8pm" gives each day's hours.
        window = (first.clocks[0]._replace(period=first.clocks[0].period or first.period), last.clocks[0])
        if parts.cycle or days.day_fields(parts) or not days.day_fields(first):
            return parts._replace(window=window, starting=None, until=None)
    if parts.clocks or parts.period or parts.window or parts.step or parts.minutes:
        return parts
    bound = next((bound for bound in (parts.starting, parts.until) if bound and (bound.clocks or bound.period)), None)
    return parts._replace(clocks=bound.clocks, period=bound.period) if bound else parts


def _interval(parts: Parts, step: int, bounds: Bounds, setting: Setting) -> Schedule | None:
    start = bounds.start if bounds.start and bounds.start > setting.now else None
    if parts.clocks:
        first = read_once(
            Parts(clocks=parts.clocks), setting._replace(now=(start or setting.now).astimezone(setting.now.tzinfo))
        )
        if not first or len(parts.clocks) > 1:
            return None
        start = first.schedule.start
    return None if parts.shift or (parts.per_cycle or 1) > 1 else build.every(step, setting.now, setting.zone, start)


def _on_calendar(parts: Parts, bounds: Bounds, setting: Setting, notes: list[Phrase]) -> Schedule | None:
    seconds = times_of_day(parts, notes)
    if seconds is None or (not seconds and (parts.step or parts.minutes)):
        return None
    origin = max(bounds.start or setting.now, setting.now).astimezone(setting.now.tzinfo).date()
    if not seconds and not bounds.start and parts.cycle and parts.cycle != DAY and not days.day_fields(parts):
        # With no day or hour named, "every three days" starts three days on.
        origin = days.moved(origin, parts.cycle, official=False)
        bounds = bounds._replace(start=wall.start_of_day(origin, zone_named(setting.zone)))
    filled = _with_days(parts, origin, notes)
    if not filled or not (placed := _shifted(filled, seconds)):
        return None
    parts, seconds = placed
    if (parts.per_cycle or 1) not in (1, max(len(seconds), 1) * max(len(parts.weekdays), len(parts.days), 1)):
        return None
    clocks = sorted({hours.as_time(second) for second in seconds}) or [setting.day_starts]

    def schedule_from(start: datetime | None, interval: int) -> Schedule | None:
        schedule = plainest(parts, clocks, setting, interval)
        official = parts.working == "official" and not parts.nth
        if schedule and schedule.kind == "rrule" and not start:
            start = wall.start_of_day(origin, zone_named(setting.zone))
        return schedule and schedule._replace(
            start=start and start.astimezone(UTC), workdays=official, all_day=not seconds, on_gap=setting.on_gap
        )

    schedule = schedule_from(bounds.start, 1)
    if schedule and interval_of(parts) > 1:
        # The count of weeks or months runs from the first day that fits.
        return schedule_from(occurrences.first(schedule, setting.now), interval_of(parts))
    return schedule


def _with_days(parts: Parts, origin: date, notes: list[Phrase]) -> Parts | None:
    """Spells out the days. What a cycle leaves unsaid is taken from the day on which it starts."""
    cycle = parts.cycle or Span()
    names_a_day = bool(parts.days or parts.nth)
    if parts.nth and parts.working == "official":
        notes.append(phrase("times.plain_weekdays"))
    if parts.quarters:
        from_end = min(parts.days or parts.nth or (1,)) < 0
        parts = parts._replace(
            months=(3, 6, 9, 12) if from_end else (1, 4, 7, 10), days=parts.days if names_a_day else (1,)
        )
    elif cycle.months and not names_a_day:
        if parts.weekdays or parts.lunar:
            return None
        notes.append(phrase("times.same_day"))
        month_end = origin.day > 28 and cycle.months % 12
        parts = parts._replace(days=(1 if parts.months else -1 if month_end else origin.day,))
    if cycle.months and cycle.months % 12 == 0 and not parts.months:
        if names_a_day:
            return None
        parts = parts._replace(months=(origin.month,))
    weekdays = parts.weekdays or (WEEKEND if parts.weekend else ())
    if parts.working == "weekdays" and not parts.nth:
        weekdays = weekdays or MONDAY_TO_FRIDAY
    if cycle.days and cycle.days % 7 == 0 and not weekdays and not parts.working:
        notes.append(phrase("times.same_day"))
        weekdays = (origin.isoweekday(),)
    if parts.skipped and not (weekdays := tuple(day for day in weekdays or range(1, 8) if day not in parts.skipped)):
        return None
    return parts._replace(weekdays=weekdays)


def _shifted(parts: Parts, seconds: list[int]) -> tuple[Parts, list[int]] | None:
    """Applies a lead time, and moves the days along with clock times that cross midnight."""
    shift = parts.shift or Span()
    if shift.months or shift.workdays or (shift.seconds and not seconds):
        return None
    seconds = [second + shift.seconds for second in seconds]
    if not days.day_fields(parts):
        return parts, seconds
    if len(seconds) > 1 and parts.window and seconds[-1] == DAY_SECONDS:
        seconds.pop()
    spills = {second // DAY_SECONDS + shift.days for second in seconds or [0]}
    if spills == {0}:
        return parts, seconds
    if len(spills) > 1 or parts.nth or parts.working == "official":
        return None
    by = spills.pop()
    moved = tuple(_moved_day(day, by, whole_year=not parts.months) for day in parts.days)
    weekdays = tuple((day - 1 + by) % 7 + 1 for day in parts.weekdays)
    return None if 0 in moved else (parts._replace(days=moved, weekdays=weekdays), seconds)


def _moved_day(day: int, by: int, *, whole_year: bool) -> int:
    """0 where the answer would depend on the length of the month."""
    moved = day + by
    if (day > 0) == (moved > 0) and moved != 0:
        return moved if abs(moved) <= max(28, abs(day)) else 0
    return (moved - 1 if day > 0 else moved + 1) if whole_year and abs(moved) < 28 else 0


def _ended(schedule: Schedule, parts: Parts, bounds: Bounds, setting: Setting) -> Schedule:
    until: date | datetime | None = bounds.until
    if parts.lasting and not parts.lasting.seconds:
        first = occurrences.first(schedule, setting.now).astimezone(setting.now.tzinfo)
        if schedule.kind == "every":
            until = max(bounds.start or setting.now, setting.now) + (
                days.moved(first.date(), parts.lasting, official=setting.chinese) - first.date()
            )
        else:
            until = days.moved(first.date(), parts.lasting, official=setting.chinese) - timedelta(1)
    elif parts.lasting and schedule.kind == "every":
        until = max(bounds.start or setting.now, setting.now).astimezone(UTC) + timedelta(
            parts.lasting.days, parts.lasting.seconds
        )
    return build.limited(schedule, setting.now, count=parts.times, until=until)

"""Builds on the schedules that `build` makes: several at once, shifts, exceptions, warnings, repeats from completion.

Each function checks its arguments and the limits, and returns a new schedule. Apply them in this order, with
`build.limited` after the exceptions if a count is to leave those out:

    several([weekdays_at_7, weekends_at_9])
    shifted(monthly_on_the_10th, "after")                              # 遇节假日顺延
    shifted(monthly_on_the_15th, "before", MONDAY_TO_FRIDAY, steps=1)  # the last weekday before the 15th
    excepting(hourly, [Skip(weekdays=(6, 7)), Skip(from_clock=time(23), to_clock=time(8)), Skip(holidays=True)])
    warned(birthday, ["3d", Length(days=1, clock=time(20))])
    after_done("7d", now, zone, day_starts)
"""

from collections.abc import Iterable
from datetime import date, datetime, time
from itertools import islice

from mindyou.model.errors import MindyouError
from mindyou.model.limits import SCHEDULE_EXCEPTIONS, SCHEDULE_PARTS, SCHEDULE_WARNINGS, SHORTEST_INTERVAL_SECONDS
from mindyou.model.schedule import Length, Schedule, Shift, Skip
from mindyou.schedule import arguments, build, lengths, occurrences
from mindyou.schedule.exceptions import Exceptions
from mindyou.schedule.shifts import shifted_day
from mindyou.schedule.shown import shown
from mindyou.schedule.wall import LAST_INSTANT, instant_of, local, wall_text
from mindyou.schedule.zones import canonical_name, zone_named

MONDAY_TO_FRIDAY = (1, 2, 3, 4, 5)
EVERY_DAY = (1, 2, 3, 4, 5, 6, 7)
MOST_STEPS = 31
_DAY_SECONDS = 86_400


def several(schedules: Iterable[Schedule]) -> Schedule:
    """One schedule that occurs whenever any of these does, in the zone of the first. One alone is returned as it is."""
    parts: list[Schedule] = []
    for each in schedules:
        is_only_a_list = each == Schedule("several", each.zone, all_day=each.all_day, parts=each.parts)
        for part in each.parts if is_only_a_list else (each,):
            if part.parts or part.ahead or part.interval:
                raise MindyouError("invalid_rule", "schedule.bad_part")
            parts += [part] * (part not in parts)
        if len(parts) > SCHEDULE_PARTS:
            raise MindyouError("limit_exceeded", "schedule.too_many_parts", limit=SCHEDULE_PARTS)
    if not parts:
        raise MindyouError("invalid_rule", "schedule.no_parts")
    return parts[0] if len(parts) == 1 else _within_limit(_holding(parts))


def shifted(schedule: Schedule, direction: object, weekdays: object = (), steps: object = 0) -> Schedule:
    """Move each day "before" or "after", onto one of `weekdays`, or with none onto one of China's working days.

    With `steps` 0, a day that is already such a day stays. With 1 it moves to the nearest other, with 2 to the next.
    """
    count = arguments.whole(steps)
    if direction not in ("before", "after") or count is None or not 0 <= count <= MOST_STEPS:
        raise MindyouError("invalid_rule", "schedule.bad_shift", value=shown([direction, steps]), limit=MOST_STEPS)
    days = arguments.as_weekdays(weekdays) if weekdays else ()
    return _with_shift(schedule, Shift("after" if direction == "after" else "before", days, count))


def excepting(schedule: Schedule, skips: Iterable[Skip]) -> Schedule:
    """Add exceptions to a series. They also remove its extra dates that they meet. Its end stays where it is."""
    added = tuple(map(checked_skip, islice(skips, SCHEDULE_EXCEPTIONS + 1)))
    if len(added) > SCHEDULE_EXCEPTIONS:
        raise _too_many_exceptions()
    if not added:
        return schedule
    if not schedule.repeats:
        raise MindyouError("invalid_rule", "schedule.exception_on_one_shot")
    if schedule.all_day and any(skip.from_clock is not None for skip in added):
        raise MindyouError("invalid_rule", "schedule.hours_on_dates")
    meets = Exceptions(schedule._replace(exceptions=added)).left_out_through
    extra = tuple(each for each in schedule.extra if not meets(each))
    return _within_limit(schedule._replace(exceptions=tuple(dict.fromkeys(schedule.exceptions + added)), extra=extra))


def on_dates(first: object, last: object = None) -> Skip:
    """The exception for one date, or for a range with both ends included."""
    return checked_skip(Skip(first_day=arguments.as_date(first), last_day=arguments.as_date(last or first)))


def with_extra(schedule: Schedule, instants: Iterable[datetime]) -> Schedule:
    """Add single events, which no exception or end of the rule takes away."""
    extra = tuple(sorted({*schedule.extra, *map(arguments.in_utc, instants)}))
    if extra == schedule.extra:
        return schedule
    if schedule.interval:
        raise MindyouError("invalid_rule", "schedule.bad_part")
    if schedule.kind in ("after", "at"):
        schedule = _holding([schedule._replace(ahead=())])._replace(ahead=schedule.ahead)
    return _within_limit(schedule._replace(extra=extra))


def moved(schedule: Schedule, event: datetime, to: datetime) -> Schedule:
    """Move one event of a series."""
    if next(occurrences.events(schedule, occurrences.just_before(event)), None) != event:
        raise MindyouError("not_found", "schedule.no_such_occurrence", time=wall_text(event, zone_named(schedule.zone)))
    return with_extra(excepting(schedule, [Skip(instant=event)]), [to])


def warned(schedule: Schedule, ahead: Iterable[object]) -> Schedule:
    """Come these lengths before each event, in place of any warnings that it had. See `lengths.read_length`.

    The length 0 asks for the event itself. Unasked, it still comes if no warning falls on its day.
    """
    asked = {lengths.read_length(each) for each in islice(ahead, 2 * SCHEDULE_WARNINGS)}
    if len(asked - {Length()}) > SCHEDULE_WARNINGS:
        raise MindyouError("limit_exceeded", "schedule.too_many_warnings", limit=SCHEDULE_WARNINGS)
    if asked <= {Length()}:
        return schedule._replace(ahead=())
    if schedule.interval:
        raise MindyouError("invalid_rule", "schedule.ahead_after_done")
    if any(rule.all_day for rule in (schedule, *schedule.parts)) and any(each.seconds for each in asked):
        raise MindyouError("invalid_rule", "schedule.hours_ahead_of_date")
    earliest_first = sorted(asked, key=lambda each: (-lengths.rough_seconds(each), each.clock or time.max, each[:3]))
    return schedule._replace(ahead=tuple(earliest_first))


def after_done(length: object, now: datetime, zone: str, day_starts: time, first: Schedule | None = None) -> Schedule:
    """A repeat that comes `length` after each completion. It first comes when `first` does, or `length` from now.

    A length in days keeps the clock time of `first`. With none, and no clock of its own, it is a date.
    """
    interval, zone = lengths.read_length(length), first.zone if first else canonical_name(zone)
    if (seconds := lengths.rough_seconds(interval)) < SHORTEST_INTERVAL_SECONDS:
        raise MindyouError("frequency_too_high", "schedule.too_often", value=seconds, limit=SHORTEST_INTERVAL_SECONDS)
    if first and first.ahead:
        raise MindyouError("invalid_rule", "schedule.ahead_after_done")
    start = first and occurrences.first(first, now)
    in_days = not interval.seconds and interval.clock is None
    all_day = in_days and (first is None or first.all_day)
    if in_days:
        interval = interval._replace(clock=local(start, zone_named(zone)).time() if start else day_starts)
    schedule = Schedule("after_done", zone, start, all_day=all_day, interval=interval)
    if first and first.repeats:
        shift, until = first.shift, None if first.count else first.until
        schedule = schedule._replace(exceptions=first.exceptions, shift=shift, until=until)
    return schedule if start else restarted(schedule, now)


def restarted(schedule: Schedule, done_at: datetime) -> Schedule:
    """A repeat from completion, as it is once it has been done at this instant."""
    assert schedule.interval is not None
    try:
        start = arguments.in_utc(lengths.after(done_at, schedule.interval, zone_named(schedule.zone)))
    except OverflowError:
        raise arguments.out_of_range() from None
    moved_start = _shifted_instant(start, schedule.shift, schedule.zone) if schedule.shift else start
    return schedule._replace(start=moved_start if moved_start > done_at else start)


def checked_skip(skip: Skip) -> Skip:
    """The exception with its values in order. One with no condition, or with half of one, is refused."""
    if not isinstance(skip, Skip):
        raise MindyouError("invalid_rule", "schedule.bad_exception", value=shown(skip))
    if skip.instant and skip == Skip(instant=skip.instant):
        return Skip(instant=arguments.in_utc(skip.instant))
    first, last = (day and arguments.as_date(day) for day in (skip.first_day, skip.last_day or skip.first_day))
    opens, closes = (None if each is None else arguments.as_clock(each) for each in (skip.from_clock, skip.to_clock))
    is_sound = (
        skip.instant is None
        and skip != Skip()
        and (last is None or (first or date.max) <= last)
        and (opens is None) == (closes is None)
        and (opens is None or opens != closes)
        and set(skip.in_months) <= set(range(1, 13))
        and set(skip.month_days) <= {-1, *range(1, 32)}
    )
    if not is_sound:
        given = [str(value) for value in skip if value or isinstance(value, time)]
        raise MindyouError("invalid_rule", "schedule.bad_exception", value=shown(given))
    weekdays = arguments.as_weekdays(set(skip.weekdays)) if skip.weekdays else ()
    months, month_days = tuple(sorted(set(skip.in_months))), tuple(sorted(set(skip.month_days)))
    return Skip(weekdays, months, month_days, first, last, opens, closes, bool(skip.holidays))


def _holding(parts: list[Schedule]) -> Schedule:
    if not any(part.repeats for part in parts):
        parts = sorted(parts, key=lambda part: part.until or part.start or LAST_INSTANT)
    return Schedule("several", parts[0].zone, all_day=all(part.all_day for part in parts), parts=tuple(parts))


def _with_shift(schedule: Schedule, shift: Shift) -> Schedule:
    if schedule.parts:
        return schedule._replace(parts=tuple(_with_shift(part, shift) for part in schedule.parts))
    if schedule.kind in ("after", "at", "after_done"):
        assert schedule.start is not None
        start = _shifted_instant(schedule.start, shift, schedule.zone)
        if schedule.interval:
            return schedule._replace(start=start, shift=shift)
        return schedule if start == schedule.start else schedule._replace(kind="at", start=start, seconds=None)
    if schedule.kind == "every":
        schedule = _by_days(schedule)
    # The end of a count is its last event, and moves with it.
    until = _shifted_instant(schedule.until, shift, schedule.zone) if schedule.count and schedule.until else None
    return schedule._replace(shift=shift, until=until or schedule.until)


def _by_days(schedule: Schedule) -> Schedule:
    """An interval of whole days as a rule on the calendar."""
    assert schedule.start is not None and schedule.seconds is not None
    if schedule.seconds % _DAY_SECONDS:
        raise MindyouError("invalid_rule", "schedule.shift_on_interval")
    wall = local(schedule.start, zone_named(schedule.zone))
    text = f"DTSTART:{wall:%Y%m%dT%H%M%S}\nRRULE:FREQ=DAILY;INTERVAL={schedule.seconds // _DAY_SECONDS}"
    rule = build.rrule(text, schedule.start, schedule.zone, "shift")
    return schedule._replace(kind="rrule", expression=text, start=rule.start, seconds=None)


def _shifted_instant(instant: datetime, shift: Shift, zone: str) -> datetime:
    wall = local(instant, zone_named(zone))
    day = shifted_day(shift, wall.date())
    return instant if day == wall.date() else instant_of(day, wall.time(), zone_named(zone), "shift") or instant


def _within_limit(schedule: Schedule) -> Schedule:
    if sum(len(each.exceptions) + len(each.extra) for each in (schedule, *schedule.parts)) > SCHEDULE_EXCEPTIONS:
        raise _too_many_exceptions()
    return schedule


def _too_many_exceptions() -> MindyouError:
    return MindyouError("limit_exceeded", "schedule.too_many_exceptions", limit=SCHEDULE_EXCEPTIONS)

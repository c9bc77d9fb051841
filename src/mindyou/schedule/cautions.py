"""What a person should hear when a schedule is made: the ways in which it may not do what they expect."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from mindyou.catalogue import Phrase, phrase
from mindyou.model.schedule import Schedule
from mindyou.schedule import wall_series
from mindyou.schedule.cron import parse_cron
from mindyou.schedule.occurrences import counts_from, next_after, occasions
from mindyou.schedule.wall import LAST_INSTANT, clock_text, local, moment_of_change
from mindyou.schedule.workdays import has_workday_table
from mindyou.schedule.zones import zone_named

_DAY = timedelta(days=1)
_WEEK = timedelta(weeks=1)
_WEEKS_AHEAD = 53
# China publishes a year's holidays in the November or December before; to warn sooner would be to warn always.
_SOON = timedelta(days=45)
_SHORTEST_MONTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


class _Change(NamedTuple):
    """A clock change, and what the wall clock reads at that instant by the old offset and by the new."""

    instant: datetime
    old: datetime
    new: datetime


def cautions(schedule: Schedule, now: datetime) -> list[Phrase]:
    now = now.astimezone(UTC)
    found = [*_missing_holidays(schedule, now), *_passed_warnings(schedule, now)]
    for rule in schedule.parts or (schedule,):
        rule = rule._replace(workdays=rule.workdays or schedule.workdays, ahead=())
        found += [*_clock_changes(rule, now), *_missing_table(rule, now), *_missing_days(rule)]
    return [each for index, each in enumerate(found) if each not in found[:index]]


def _clock_changes(schedule: Schedule, now: datetime) -> Iterator[Phrase]:
    if schedule.all_day or schedule.kind in ("after", "after_done"):
        return
    for change in _changes(zone_named(schedule.zone), now):
        if schedule.kind == "every":
            if _drifts(schedule, change):
                yield _about(change, "schedule.caution_drift", schedule)
                return
        elif _falls_in(schedule, change):
            gap = "schedule.caution_shifted" if schedule.on_gap == "shift" else "schedule.caution_skipped"
            yield _about(change, gap if change.new > change.old else "schedule.caution_overlap", schedule)


def _changes(zone: ZoneInfo, now: datetime) -> Iterator[_Change]:
    for week in range(min(_WEEKS_AHEAD, (LAST_INSTANT - now) // _WEEK - 1)):
        before = now.replace(microsecond=0) + week * _WEEK
        old, new = before.astimezone(zone).utcoffset(), (before + _WEEK).astimezone(zone).utcoffset()
        if old is not None and new is not None and old != new:
            instant = moment_of_change(before, before + _WEEK, zone)
            yield _Change(instant, (instant + old).replace(tzinfo=None), (instant + new).replace(tzinfo=None))


def _drifts(schedule: Schedule, change: _Change) -> bool:
    """People take an interval of whole days to keep its clock time."""
    assert schedule.start is not None and schedule.seconds is not None
    whole_days = schedule.seconds % _DAY.total_seconds() == 0
    return whole_days and schedule.start < change.instant and next_after(schedule, change.instant) is not None


def _falls_in(schedule: Schedule, change: _Change) -> bool:
    """Whether one of its wall times is among those that the change skips or repeats."""
    low, high = sorted((change.old, change.new))
    if schedule.kind == "at":
        assert schedule.start is not None
        if change.new > change.old:
            return schedule.on_gap == "shift" and schedule.start == change.instant
        return change.instant - (high - low) <= schedule.start < change.instant
    for day, clocks in wall_series.days(schedule, low.date(), high.date()):
        for wall in (datetime.combine(day, clock) for clock in clocks):
            instant = change.instant - max(change.old - wall, timedelta(0))
            if low <= wall < high and (schedule.start or instant) <= instant <= (schedule.until or instant):
                return True
    return False


def _about(change: _Change, key: str, schedule: Schedule) -> Phrase:
    old, new = clock_text(change.old.time()), clock_text(change.new.time())
    return phrase(key, date=change.old.date().isoformat(), zone=schedule.zone, old=old, new=new)


def _missing_table(schedule: Schedule, now: datetime) -> Iterator[Phrase]:
    if schedule.workdays and (year := _unpublished_year(schedule, now)):
        yield phrase("schedule.caution_no_table", year=year)


def _missing_holidays(schedule: Schedule, now: datetime) -> Iterator[Phrase]:
    rules = (schedule, *schedule.parts)
    shifts = any(rule.shift and not rule.shift.weekdays for rule in rules)
    skips = any(skip.holidays for rule in rules for skip in rule.exceptions)
    if (shifts or skips) and (year := _unpublished_year(schedule, now)):
        yield phrase("schedule.caution_no_holidays", year=year)


def _passed_warnings(schedule: Schedule, now: datetime) -> Iterator[Phrase]:
    if not schedule.ahead or schedule.repeats:
        return
    for warning in schedule.ahead:
        alone = schedule._replace(ahead=(warning,))
        if not any(each.asked for each in occasions(alone, counts_from(alone, now))):
            yield phrase("schedule.caution_warning_passed")
            return


def _unpublished_year(schedule: Schedule, now: datetime) -> int | None:
    if not (soonest := next_after(schedule, now)):
        return None
    reached = min(max(soonest - _SOON, now) + _SOON, schedule.until or LAST_INSTANT)
    zone = zone_named(schedule.zone)
    years = range(local(soonest, zone).year, local(reached, zone).year + 1)
    return next((year for year in years if not has_workday_table(year)), None)


def _missing_days(schedule: Schedule) -> Iterator[Phrase]:
    if not schedule.repeats:
        return
    if schedule.lunar_day == 30:
        yield phrase("schedule.caution_lunar_30")
    days, months = _days_and_months(schedule)
    shortest = min(_SHORTEST_MONTHS[month - 1] for month in months or range(1, 13))
    # A day in a run, as in `28-31` or `*/2`, was not asked for by itself.
    lacking = [day for day in days if day > shortest and not {day - 1, day - 2, -1} & set(days)]
    if lacking:
        leap_day = (lacking[0], months) == (29, (2,))
        yield phrase("schedule.caution_leap_day" if leap_day else "schedule.caution_short_months", day=lacking[0])


def _days_and_months(schedule: Schedule) -> tuple[tuple[int, ...], tuple[int, ...]]:
    if schedule.kind == "cron":
        assert schedule.expression is not None
        cron = parse_cron(schedule.expression)
        return cron.month_days, cron.months
    if schedule.kind == "rrule":
        from mindyou.schedule.rrule_days import anchored_rule

        rule, anchor = anchored_rule(schedule)
        months = rule.months
        if rule.frequency == "MONTHLY" and not months:
            months = tuple(sorted({(anchor.month - 1 + step * rule.interval) % 12 + 1 for step in range(12)}))
        return () if rule.positions else rule.month_days, months
    return (), ()

"""Any schedule in plain Chinese or English. Times are local; the zone is for the caller to name."""

import re
from collections.abc import Sequence
from datetime import datetime, time
from itertools import pairwise
from typing import NamedTuple

from mindyou.catalogue import Language
from mindyou.model.schedule import Schedule
from mindyou.schedule.cron import Cron, parse_cron
from mindyou.schedule.describe_additions import (
    describe_exceptions,
    describe_interval,
    describe_shift,
    describe_warnings,
)
from mindyou.schedule.describe_days import describe_days, describe_position
from mindyou.schedule.moments import local_time
from mindyou.schedule.rrule_text import Recurrence, Weekday, parse_rrule
from mindyou.schedule.wall import clock_text, clocks_of
from mindyou.schedule.words import Words

_MOST_CLOCKS_LISTED = 4
# Any letter beyond ASCII. The range of all hanzi would take milliseconds to compile.
_HAN = r"[^\W\x00-\x7f]"
_BETWEEN_HAN_AND_DIGIT = rf"(?<={_HAN})(?=[0-9])|(?<=[0-9])(?={_HAN})"


class _Parts(NamedTuple):
    days: str
    conditions: Sequence[str] = ()
    clocks: Sequence[time] = ()
    pace: str = ""
    """Stands in for `clocks` where they differ from day to day."""


def describe(schedule: Schedule, language: Language) -> str:
    words = Words(language)
    text = words.say("schedule.clause_comma").join(_clauses(schedule, words))
    return re.sub(_BETWEEN_HAN_AND_DIGIT, " ", text)


def _clauses(schedule: Schedule, words: Words) -> list[str]:
    if only := _only_instant(schedule):
        time = local_time(only, schedule.zone, words.language, all_day=schedule.all_day)
        rule = [time if schedule.ahead else words.say("schedule.once", time=time)]
    elif schedule.kind == "several":
        workdays = [words.say("schedule.only_workdays")] * schedule.workdays
        rule = [_several(schedule, words), *workdays, *_limits(schedule, words)]
    elif schedule.interval:
        rule = [describe_interval(schedule, words), *describe_shift(schedule, words), *_limits(schedule, words)]
    else:
        rule = [*_rule(schedule, words), *describe_shift(schedule, words), *_limits(schedule, words)]
    return [*rule, *describe_exceptions(schedule, words), *describe_warnings(schedule, words)]


def _only_instant(schedule: Schedule) -> datetime | None:
    return schedule.start if schedule.kind in ("after", "at") else schedule.until if schedule.count == 1 else None


def _several(schedule: Schedule, words: Words) -> str:
    def one(part: Schedule) -> str:
        if only := _only_instant(part):
            return local_time(only, schedule.zone, words.language, all_day=part.all_day)
        text = words.say("schedule.clause_comma").join(_clauses(part, words))
        return text if part.zone == schedule.zone else f"{text} ({part.zone})"

    return words.say("schedule.semicolon").join(map(one, schedule.parts))


def _rule(schedule: Schedule, words: Words) -> list[str]:
    parts = _parts(schedule, words)
    every_day = parts.days == words.every("DAILY")
    if schedule.workdays and every_day:
        parts = parts._replace(days=words.say("schedule.every_workday"))
    elif schedule.workdays:
        parts = parts._replace(conditions=[*parts.conditions, words.say("schedule.only_workdays")])
    if schedule.all_day:
        parts = parts._replace(clocks=())
    return [*_days_and_times(parts, words), *parts.conditions]


def _parts(schedule: Schedule, words: Words) -> _Parts:
    if schedule.kind == "every":
        assert schedule.seconds is not None
        return _Parts(words.every("DAILY"), pace=words.every_seconds(schedule.seconds))
    if schedule.kind == "rrule":
        return _rrule_parts(schedule, words)
    if schedule.kind == "cron":
        assert schedule.expression is not None
        return _cron_parts(parse_cron(schedule.expression), words)
    assert schedule.clock is not None
    if schedule.kind == "lunar":
        return _Parts(_lunar_days(schedule, words), clocks=[schedule.clock])
    rule = Recurrence("DAILY", weekdays=tuple(map(Weekday, schedule.weekdays)))
    return _Parts(*describe_days(rule, words), [schedule.clock])


def _cron_parts(cron: Cron, words: Words) -> _Parts:
    weekdays = (*map(Weekday, cron.weekdays), *(Weekday(*each) for each in cron.counted_weekdays))
    month_days = () if cron.month_days == tuple(range(1, 32)) else cron.month_days
    rule = Recurrence("DAILY", months=cron.months, month_days=month_days, weekdays=weekdays)
    if not (cron.either_day or cron.last_weekday):
        return _Parts(*describe_days(rule, words), cron.clocks)
    _, months = describe_days(Recurrence("DAILY", months=cron.months), words)
    if cron.either_day and (len(set(cron.month_days) - {-1}) == 31 or len(cron.weekdays) == 7):
        return _Parts(words.every("DAILY"), months, cron.clocks)
    dated, _ = describe_days(Recurrence("DAILY", month_days=cron.month_days), words)
    weekly, _ = describe_days(Recurrence("DAILY", weekdays=weekdays), words)
    if cron.last_weekday:
        dated = words.say("schedule.period_on", period=words.every("MONTHLY"), days=words.say("schedule.last_weekday"))
    if not cron.either_day:
        only = [words.say("schedule.only_on", days=weekly)] if len(cron.weekdays) < 7 else []
        return _Parts(dated, months + only, cron.clocks)
    return _Parts(words.say("schedule.as_well_as", some=dated, last=weekly), months, cron.clocks)


def _rrule_parts(schedule: Schedule, words: Words) -> _Parts:
    from mindyou.schedule.rrule_days import anchored_rule, same_clocks_each_day

    rule, anchor = anchored_rule(schedule)
    if rule.within_day:
        days, conditions = describe_days(rule._replace(frequency="DAILY", interval=1, positions=()), words)
        if clocks := same_clocks_each_day(rule, anchor):
            return _Parts(days, conditions, clocks)
        conditions += _clock_conditions(rule, words) + _positions(rule, words)
        return _Parts(days, conditions, pace=words.every(rule.frequency, rule.interval))
    clocks = clocks_of(rule.hours, rule.minutes, rule.seconds[0])
    if rule.positions and rule.frequency == "DAILY":
        # Within one day, positions only pick among the clock times.
        picked = {clocks[n - 1 if n > 0 else n] for n in rule.positions if abs(n) <= len(clocks)}
        rule, clocks = rule._replace(positions=()), tuple(sorted(picked))
    if rule.positions and len(clocks) == 1:
        usual = describe_position(rule._replace(hours=(), minutes=(), seconds=()), words)
        if usual:
            return _Parts(usual, clocks=clocks)
    days, conditions = describe_days(rule, words)
    return _Parts(days, conditions + _positions(rule, words), clocks)


def _positions(rule: Recurrence, words: Words) -> list[str]:
    if not rule.positions:
        return []
    positions = words.listed([words.position(number) for number in rule.positions])
    return [words.say("schedule.only_positions", positions=positions, period=words.every(rule.frequency))]


def _clock_conditions(rule: Recurrence, words: Words) -> list[str]:
    found = []
    if len(rule.hours) < 24:
        found.append(words.say("schedule.only_hours", hours=words.listed(words.spans(rule.hours))))
    if len(rule.minutes) < 60:
        found.append(words.say("schedule.only_minutes", minutes=words.listed(words.spans(rule.minutes))))
    return found


def _lunar_days(schedule: Schedule, words: Words) -> str:
    assert schedule.lunar_day is not None
    if schedule.lunar_day == -1:
        day = words.say("schedule.last_day")
    else:
        day = words.say("schedule.lunar_day", name=words.name("schedule.lunar_day_names", schedule.lunar_day))
    if schedule.lunar_month is None:
        return words.say("schedule.lunar_monthly", day=day)
    return words.say(
        "schedule.lunar_yearly", day=day, month=words.name("schedule.lunar_month_names", schedule.lunar_month)
    )


def _days_and_times(parts: _Parts, words: Words) -> list[str]:
    pace = parts.pace or _pace(parts.clocks, words)
    if pace:
        return [pace] if parts.days == words.every("DAILY") else [parts.days, pace]
    if not parts.clocks:
        return [parts.days]
    return [words.say("schedule.days_at", days=parts.days, clocks=words.listed(list(map(clock_text, parts.clocks))))]


def _pace(clocks: Sequence[time], words: Words) -> str:
    """Many clock times in a few words. Empty if they have to be listed, or are few enough to be."""
    if len(clocks) <= _MOST_CLOCKS_LISTED:
        return ""
    steps = {(late.hour - early.hour) * 60 + late.minute - early.minute for early, late in pairwise(clocks)}
    if len(steps) == 1:
        (step,) = steps
        period = words.every_seconds(step * 60)
        if step * len(clocks) == 24 * 60 and clocks[0] == time.min:
            return period
        if step == 60 and len(clocks) == 24 and not clocks[0].second:
            return words.say("schedule.hourly_at", minutes=clocks[0].minute)
        return words.say("schedule.from_to", period=period, first=clock_text(clocks[0]), last=clock_text(clocks[-1]))
    hours, minutes = sorted({clock.hour for clock in clocks}), sorted({clock.minute for clock in clocks})
    if len(hours) * len(minutes) != len(clocks) or clocks[0].second or len(clocks) <= 2 * _MOST_CLOCKS_LISTED:
        return ""
    key = "schedule.hourly_at" if len(hours) == 24 else "schedule.minutes_of_hours"
    return words.say(key, minutes=words.listed(words.spans(minutes)), hours=words.listed(words.spans(hours)))


def _limits(schedule: Schedule, words: Words) -> list[str]:
    def moment(instant: datetime) -> str:
        text = local_time(instant, schedule.zone, words.language, all_day=schedule.all_day)
        return text.removesuffix(" 00:00").removesuffix(" 23:59:59")

    found = []
    if schedule.start and _start_matters(schedule):
        found.append(words.say("schedule.starting", time=moment(schedule.start)))
    if schedule.count:
        found.append(words.say("schedule.times", n=schedule.count))
    if schedule.until:
        found.append(words.say("schedule.until", time=moment(schedule.until)))
    return found


def _start_matters(schedule: Schedule) -> bool:
    """An interval's start, and an RRULE's without DTSTART, usually only record when it was made."""
    if schedule.kind == "rrule":
        assert schedule.expression is not None
        return parse_rrule(schedule.expression).start is not None
    return schedule.kind not in ("every", "after_done")

"""Says what a schedule adds to its rule: a shift, exceptions, extra dates, warnings, a repeat from completion."""

from datetime import date

from mindyou.model.schedule import Length, Schedule, Skip
from mindyou.schedule.lengths import rough_seconds
from mindyou.schedule.moments import duration, local_time
from mindyou.schedule.wall import clock_text
from mindyou.schedule.words import Words

_MOST_LISTED = 6


def describe_interval(schedule: Schedule, words: Words) -> str:
    assert schedule.interval is not None
    length, clock = describe_length(schedule.interval, words), schedule.interval.clock
    if clock is None or schedule.all_day:
        return words.say("schedule.after_done", length=length)
    return words.say("schedule.after_done_at", length=length, clock=clock_text(clock))


def describe_shift(schedule: Schedule, words: Words) -> list[str]:
    if not (shift := schedule.shift):
        return []
    if len(shift.weekdays) == 7:
        key = "schedule.days_after" if shift.direction == "after" else "schedule.days_before"
        return [words.say(key, length=describe_length(Length(days=shift.steps), words))] if shift.steps else []
    if shift.weekdays == (1, 2, 3, 4, 5):
        day = words.say("schedule.monday_to_friday")
    elif shift.weekdays:
        day = words.listed([words.name("schedule.weekday_names", each) for each in shift.weekdays], "schedule.or")
    else:
        day = words.say("schedule.workday")
    keys = {
        "before": ("schedule.or_before", "schedule.step_before", "schedule.steps_before"),
        "after": ("schedule.or_after", "schedule.step_after", "schedule.steps_after"),
    }
    return [words.say(keys[shift.direction][min(shift.steps, 2)], day=day, nth=words.ordinal(shift.steps))]


def describe_exceptions(schedule: Schedule, words: Words) -> list[str]:
    """Of many single dates, the last few are named, since those are the likeliest to lie ahead."""
    dated = [skip for skip in schedule.exceptions if skip.instant or skip.last_day]
    dated.sort(key=lambda skip: skip.instant.date() if skip.instant else skip.last_day or date.min)
    standing = [
        describe_skip(skip, schedule, words) for skip in schedule.exceptions if not (skip.instant or skip.last_day)
    ]
    if len(standing) > _MOST_LISTED:
        standing[_MOST_LISTED:] = [words.say("schedule.and_more", n=len(standing) - _MOST_LISTED)]
    skipped = standing + _with_rest(
        [describe_skip(skip, schedule, words) for skip in dated[-_MOST_LISTED:]], len(dated), words
    )
    times = [
        local_time(each, schedule.zone, words.language, all_day=schedule.all_day)
        for each in schedule.extra[-_MOST_LISTED:]
    ]
    lists = (("schedule.except", skipped), ("schedule.also", _with_rest(times, len(schedule.extra), words)))
    return [words.say(key, what=words.listed(items)) for key, items in lists if items]


def describe_skip(skip: Skip, schedule: Schedule, words: Words) -> str:
    if skip.instant:
        return local_time(skip.instant, schedule.zone, words.language, all_day=schedule.all_day)
    conditions = []
    if skip.first_day:
        span = words.say("schedule.range", first=skip.first_day, last=skip.last_day)
        conditions.append(str(skip.first_day) if skip.first_day == skip.last_day else span)
    if skip.in_months:
        months = words.listed(words.spans(skip.in_months, lambda month: words.name("schedule.month_names", month)))
        conditions.append(words.say("schedule.in_months", months=months))
    if skip.holidays:
        conditions.append(words.say("schedule.holidays"))
    if skip.month_days:
        days = words.spans(
            [day for day in skip.month_days if day > 0],
            lambda day: words.say("schedule.month_day", nth=words.ordinal(day)),
        )
        conditions.append(words.listed(days + [words.say("schedule.last_day")] * (-1 in skip.month_days)))
    if skip.weekdays == (6, 7):
        conditions.append(words.say("schedule.weekends"))
    elif skip.weekdays:
        conditions.append(
            words.listed(words.spans(skip.weekdays, lambda day: words.name("schedule.weekday_names", day)))
        )
    if skip.from_clock is not None and skip.to_clock is not None:
        first, last = clock_text(skip.from_clock), clock_text(skip.to_clock)
        conditions.append(words.say("schedule.hours_between", first=first, last=last))
    text = conditions[0]
    for condition in conditions[1:]:
        text = words.say("schedule.both", one=text, other=condition)
    return text


def describe_warnings(schedule: Schedule, words: Words) -> list[str]:
    def one(length: Length) -> str:
        if size := rough_seconds(length):
            key = "schedule.length_before" if size > 0 else "schedule.length_after"
            when = words.say(key, length=describe_length(length, words))
        else:
            when = words.say("schedule.on_the_day" if schedule.all_day or length.clock else "schedule.at_the_time")
        return (
            when if length.clock is None else words.say("schedule.at_clock", when=when, clock=clock_text(length.clock))
        )

    return [words.say("schedule.warned", when=words.listed(list(map(one, schedule.ahead))))] if schedule.ahead else []


def describe_length(length: Length, words: Words) -> str:
    months, rest = abs(length.months), rough_seconds(length._replace(months=0))
    parts = [words.say("schedule.one_month" if months == 1 else "schedule.months", n=months)] if months else []
    return " ".join(parts + [duration(rest, words.language)] * bool(rest or not months))


def _with_rest(named: list[str], count: int, words: Words) -> list[str]:
    return named + [words.say("schedule.and_earlier", n=count - len(named))] * (count > len(named))

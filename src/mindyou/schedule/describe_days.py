"""Says on which days a recurrence occurs. Weekly and cron schedules are put in RRULE's terms first."""

from mindyou.schedule.rrule_text import Recurrence, Weekday
from mindyou.schedule.words import Words

_MONDAY_TO_FRIDAY = tuple(Weekday(day) for day in range(1, 6))
_EVERY_WEEKDAY = tuple(Weekday(day) for day in range(1, 8))


def describe_days(rule: Recurrence, words: Words) -> tuple[str, list[str]]:
    """The days, and further conditions on them. BYSETPOS is left to the caller."""
    rule = _plainest(rule)
    period = words.every(rule.frequency, rule.interval)
    if rule.frequency == "DAILY":
        return period, _conditions(rule, words)
    if rule.frequency == "WEEKLY":
        key = "schedule.every_weekday" if rule.interval == 1 else "schedule.weeks_on"
        days = words.say(key, period=period, weekdays=words.listed(_weekdays(rule, words)))
        return days, _conditions(rule._replace(weekdays=()), words)
    which, rest = _which_days(rule, words)
    if rule.frequency == "YEARLY" and not rule.year_days:
        which, rest = _within_year(which, rule, words), rest._replace(months=())
    key = "schedule.period_on" if rule.interval == 1 else "schedule.periods_on"
    return words.say(key, period=period, days=which), _conditions(rest, words)


def describe_position(rule: Recurrence, words: Words) -> str | None:
    """The usual uses of BYSETPOS with one time a day: "the last weekday", "the second Tuesday"."""
    if rule != Recurrence("MONTHLY", rule.interval, rule.week_start, weekdays=rule.weekdays, positions=rule.positions):
        return None
    if rule.weekdays == _MONDAY_TO_FRIDAY:
        name = words.say("schedule.monday_to_friday")
    elif len(rule.weekdays) == 1 and not rule.weekdays[0].nth:
        name = words.name("schedule.weekday_names", rule.weekdays[0].day)
    else:
        return None
    days = [words.say("schedule.nth_weekday", position=words.position(n), weekday=name) for n in rule.positions]
    key = "schedule.period_on" if rule.interval == 1 else "schedule.periods_on"
    return words.say(key, period=words.every("MONTHLY", rule.interval), days=words.listed(days))


def _plainest(rule: Recurrence) -> Recurrence:
    """With an interval of one, the frequency changes no day, so take the one that reads best."""
    if rule.interval > 1 or rule.positions or rule.week_numbers:
        return rule
    counted = any(weekday.nth for weekday in rule.weekdays)
    rule = rule._replace(
        weekdays=() if rule.weekdays == _EVERY_WEEKDAY else rule.weekdays,
        month_days=() if rule.month_days == tuple(range(1, 32)) and not counted else rule.month_days,
    )
    if rule.year_days or (counted and rule.frequency == "YEARLY" and not rule.months):
        return rule._replace(frequency="YEARLY")
    months = rule.months if len(rule.months) < 12 else ()
    if rule.month_days or counted:
        return rule._replace(frequency="YEARLY" if months else "MONTHLY", months=months)
    return rule._replace(frequency="WEEKLY" if rule.weekdays else "DAILY", months=months)


def _which_days(rule: Recurrence, words: Words) -> tuple[str, Recurrence]:
    """The part that names the days, and the rule without that part."""
    if rule.year_days:
        return words.listed(_year_days(rule, words)), rule._replace(year_days=())
    if rule.month_days:
        return words.listed(_month_days(rule, words)), rule._replace(month_days=())
    weekdays = words.listed(_weekdays(rule, words))
    if not (rule.week_numbers or all(weekday.nth for weekday in rule.weekdays)):
        weekdays = words.say("schedule.each_weekday", weekdays=weekdays)
    return weekdays, rule._replace(weekdays=())


def _within_year(which: str, rule: Recurrence, words: Words) -> str:
    if rule.months:
        return words.say("schedule.of_months", days=which, months=_months(rule, words))
    return words.say("schedule.of_each_month", days=which) if rule.month_days else which


def _conditions(rule: Recurrence, words: Words) -> list[str]:
    found = [
        words.say("schedule.only_on", days=words.listed(days, "schedule.or"))
        for days in (_month_days(rule, words), _weekdays(rule, words))
        if days
    ]
    if rule.months:
        found.append(words.say("schedule.only_in", span=_months(rule, words)))
    if rule.week_numbers:
        weeks = [words.say("schedule.nth_week", position=words.position(number)) for number in rule.week_numbers]
        found.append(words.say("schedule.only_in", span=words.listed(weeks)))
    return found


def _months(rule: Recurrence, words: Words) -> str:
    return words.listed(words.spans(rule.months, lambda month: words.name("schedule.month_names", month)))


def _weekdays(rule: Recurrence, words: Words) -> list[str]:
    def name(day: int) -> str:
        return words.name("schedule.weekday_names", day)

    return words.spans([day for day, nth in rule.weekdays if not nth], name) + [
        words.say("schedule.nth_weekday", position=words.position(nth), weekday=name(day))
        for day, nth in rule.weekdays
        if nth
    ]


def _month_days(rule: Recurrence, words: Words) -> list[str]:
    def name(day: int) -> str:
        return words.say("schedule.month_day", nth=words.ordinal(day))

    from_end = [_counted_day(day, words) for day in rule.month_days if day < 0]
    return words.spans([day for day in rule.month_days if day > 0], name) + from_end


def _year_days(rule: Recurrence, words: Words) -> list[str]:
    return [_counted_day(day, words) for day in rule.year_days]


def _counted_day(day: int, words: Words) -> str:
    if day == -1:
        return words.say("schedule.last_day")
    return words.say("schedule.nth_day" if day > 0 else "schedule.nth_last_day", nth=words.ordinal(abs(day)))

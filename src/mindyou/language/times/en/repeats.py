"""Repeats and their bounds: "every other Friday", "weekdays", "hourly", "until March", "10 times"."""

from mindyou.language.times.parts import (
    ALONE,
    DAY,
    DOUBTFUL,
    FOLLOWS,
    MONDAY_TO_FRIDAY,
    NIGHT,
    NOTHING,
    WEEK,
    WEEKEND,
    YEAR,
    Clock,
    Parts,
    Period,
    Span,
    every,
    merge,
    union,
    usual_clocks,
    weekday_range,
)
from mindyou.language.times.patterns import Forms

FORMS = Forms()
_REPEATS = Parts(repeats=True)

FORMS.alias("piece", "{moment}")
FORMS.piece(Parts(repeats=True, quarters=True), "[every] quarter !hour|of", "quarterly &[pause]")
FORMS.alias("every", "once? every|each", "repeat|repeating|recurring every", "every single")
FORMS.rule("piece", every, "[every] {span}", "[every] !quarter {unit}", "[every] {short_unit}", "once a|an|per {unit}")
FORMS.rule("piece", lambda unit: every(unit.times(1.5)), "[every] {unit} and a half")
FORMS.rule("multiple", lambda: 2, "[every] other|alternate", "alternate|alternating")
FORMS.rule("piece", lambda count, unit: every(unit.times(count)), "{multiple} {unit}")
FORMS.rule("piece", lambda count, unit: every(unit.times(count)), "[every] {ordinal} {unit} !of|in")
FORMS.piece(NOTHING, "{frequency} &[pause]", "{frequency} &[digits]", "on a {frequency} basis", "&everyday {frequency}")
FORMS.piece(Parts(doubt=ALONE), "{frequency}")


@FORMS.builds("piece", "{how_often} a|an|per|every|each {unit}")
def _times_per(count: int, unit: Span) -> Parts | None:
    parts = every(unit)
    return parts and parts._replace(per_cycle=count)


FORMS.piece(NOTHING, "{per_cycle:how_often} {frequency}")
FORMS.alias("how_often", "{times_word}", "{number} times|x")

FORMS.rule("habit_run", lambda day: (day,), "{plural_weekday}")
FORMS.rule("habit_run", weekday_range, "{plural_weekday} -|to|through|thru {plural_weekday}")
FORMS.rule("habit_run", lambda: WEEKEND, "weekends")
FORMS.rule("habit_run", lambda: MONDAY_TO_FRIDAY, "[working_days]")
FORMS.rule("habit_run", lambda: MONDAY_TO_FRIDAY, "m-f")
FORMS.rule("habit_run", lambda: (1, 3, 5), "mwf|m/w/f")
FORMS.piece(Parts(repeats=True, weekdays=MONDAY_TO_FRIDAY, period=NIGHT), "[every] weeknight", "weeknights")
FORMS.piece(Parts(repeats=True, cycle=DAY), "[every] day of the week", "on all days", "all days &other|except|but")
FORMS.rule("any_run", lambda: WEEKEND, "the? weekend day?")
FORMS.rule("any_run", lambda: MONDAY_TO_FRIDAY, "[working_day]")
FORMS.alias("any_run", "{habit_run}", "{weekday_run}")
FORMS.alias("between_runs", "[comma] every|on?", "or", "[nothing]")
FORMS.rule("any_weekdays", union, "{any_run,between_runs}")
FORMS.piece(
    _REPEATS,
    "[every] {weekdays:any_weekdays}",
    "&[habit_run] {weekdays:any_weekdays} only?",
    "{weekdays:any_weekdays} {period:plural_period}",
    "[every] {period}",
    "in_the? {period:plural_period}",
    "[every] {nth:rank,comma} {weekdays} of|in &[a_month]",
    "[every] {days:rank,comma} day? of|in &[a_month]",
    "[every] {days:rank,comma} &[pause] !of|in",
    "[every] &[clock]",
)
FORMS.piece(Parts(repeats=True, working="weekdays"), "[every] {nth:rank,comma} [working_day] of|in &[a_month]")
FORMS.piece(Parts(repeats=True, cycle=YEAR), "[every] {festival}", "[every] &[month]", "[every] &[day_of_year]")
FORMS.piece(Parts(repeats=True, cycle=YEAR), "[every] {months:month,comma}")
FORMS.alias("day_of_year", "[day] of? [month]", "[short_date]")
FORMS.piece(Parts(repeats=True, days=(-1,)), "[every] month_end|month-end|end_of_month|end_of_the_month")
FORMS.rule(
    "piece",
    lambda count, days: Parts(repeats=True, cycle=WEEK.times(count), weekdays=days),
    "{multiple} {any_weekdays}",
)
FORMS.rule(
    "piece", lambda count, period: Parts(repeats=True, cycle=DAY.times(count), period=period), "{multiple} {period}"
)


@FORMS.builds("piece", "[every] {rank,comma} {weekdays}")
def _ranked_weekday(ranks: tuple[int, ...], weekdays: tuple[int, ...]) -> Parts:
    if ranks == (2,):
        return Parts(repeats=True, cycle=WEEK.times(2), weekdays=weekdays, guesses=("times.every_second",))
    return Parts(repeats=True, nth=ranks, weekdays=weekdays)


@FORMS.builds("piece", "[every] {period} and {period} at {any_clock}")
def _twice_a_day(first: Period, second: Period, clock: Clock) -> Parts:
    return Parts(repeats=True, clocks=(clock._replace(period=first), clock._replace(period=second)))


FORMS.rule(
    "piece",
    lambda clock, first, second: _twice_a_day(first, second, clock),
    "at? {any_clock} every? {period} and {period} !at",
)


@FORMS.builds("piece", "[every] {period} and every? {period} !at")
def _morning_and_evening(first: Period, second: Period) -> Parts:
    return Parts(repeats=True, clocks=usual_clocks(first, second), guesses=("times.usual_clocks",))


FORMS.piece(Parts(minutes=(0,)), "on the hour", "the? top of the|every|each hour")
FORMS.piece(Parts(step=60, doubt=FOLLOWS), "on the minute")
FORMS.piece(Parts(minutes=(30,)), "on the half hour")
FORMS.piece(Parts(minutes=(0, 30)), "on the hour and the? half hour")
FORMS.alias("past_hour", "{minutes_past} the_hour?", ": ~{two_digits}", "minute {integer}")
FORMS.rule("past_hour", lambda minutes: 60 - minutes, "{some_minutes} to the_hour")
FORMS.piece(Parts(doubt=FOLLOWS), "{minutes:past_hour,comma}")
FORMS.piece(NOTHING, "{minutes:past_hour} &[every]")

FORMS.piece(
    Parts(doubt=FOLLOWS),
    "{times:how_often} in_total|total? !a|an|per",
    "{times:number} occurrences",
    "x ~{times:integer}",
)
FORMS.piece(Parts(doubt=DOUBTFUL), "{times:how_often} &[listed_times]")
FORMS.rule("days_long", lambda span: None if span.seconds else span, "{span}")
FORMS.piece(
    NOTHING, "&[after_comma] just|only? for {lasting:days_long} only? &[stop]", "{lasting:days_long} in? total &[stop]"
)
FORMS.alias("listed_times", ",|-? at|on|today|tomorrow|tonight")
FORMS.piece(Parts(doubt=FOLLOWS), "for the_next? {lasting:span}", "for the_next {lasting:unit}")
FORMS.piece(NOTHING, "for|over the_next {lasting:span}")
FORMS.piece(NOTHING, "except|excluding on|for? {skipped:any_weekdays}")
FORMS.piece(Parts(doubt=FOLLOWS), "but|but_not|other_than on|for? {skipped:any_weekdays}")

FORMS.alias("bound", "{moment}")
FORMS.rule("bound", merge, "{moment} ,|at|on|of? {moment}")
FORMS.rule("day_bound", lambda parts: None if parts.clocks or parts.window or parts.period else parts, "{bound}")
FORMS.piece(NOTHING, "until|till|til|up_to|up_until|ending|ends|ending_on {until:bound}")
FORMS.piece(
    NOTHING,
    "stop|stopping|end|ending|finishing after|on|at {until:bound}",
    "the? last one|time|reminder? at|on {until:bound}",
)
FORMS.piece(NOTHING, "up to and including {until:bound}", "the? first one|time|reminder at|on {starting:bound}")
FORMS.piece(
    NOTHING, "stop|stopping after {times:number} times|reminders", "{times:how_often} only|in_total|total|in_all"
)
FORMS.piece(NOTHING, "only|just? {times:how_often} ,? and? then stop", "only|just {times:several_times} &[stop]")
FORMS.rule("several_times", lambda count: count if count > 1 else None, "{how_often}")
FORMS.rule("piece", lambda count: Parts(lasting=DAY.times(count)), "for the_next {number} nights|evenings|mornings")
FORMS.piece(Parts(weeks_ahead=0), "for the rest of the|this week")
FORMS.piece(Parts(months_ahead=0), "for the rest of the|this month")
FORMS.piece(Parts(days_ahead=0), "for the rest of the_day|today")
FORMS.piece(Parts(doubt=FOLLOWS), "through|thru {until:day_bound}")
FORMS.piece(NOTHING, "starting|beginning|commencing|starts|as_of on|from|at? {starting:bound} on|onwards|onward?")
FORMS.piece(
    NOTHING,
    "from {starting:day_bound} to|until|till|through|- {until:day_bound}",
    "from {starting:bound} on|onwards|onward &[pause]",
)
FORMS.piece(NOTHING, "from {starting:day_bound} &[every]", "between {starting:day_bound} and {until:day_bound}")
FORMS.piece(Parts(doubt=FOLLOWS), "from {starting:day_bound}")

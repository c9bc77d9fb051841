"""Days: "tomorrow", "next Friday", "March 3rd", "the last Monday of May", "Christmas"."""

from mindyou.language.times.numeric import year_of
from mindyou.language.times.parts import (
    ALONE,
    DOUBTFUL,
    FOLLOWS,
    NIGHT,
    NOTHING,
    WEEK,
    WORKDAY,
    Parts,
    union,
    weekday_range,
)
from mindyou.language.times.patterns import Forms

FORMS = Forms()

FORMS.alias("pause", "[stop]", "[function_word]")
FORMS.moment(NOTHING, "{days_ahead:day_word}")
FORMS.moment(Parts(days_ahead=0, period=NIGHT), "later? tonight|tonite|2nite")
FORMS.moment(Parts(days_ahead=0), "later? this {period}")
FORMS.moment(Parts(days_ahead=-1, period=NIGHT), "last night")

# Weekdays.
FORMS.rule("weekday_run", lambda day: (day,), "{weekday}")
FORMS.alias("weekday_run", "{weekday_range}")
FORMS.rule("weekday_range", weekday_range, "{weekday} -|to|through|thru|till|until {weekday}")
FORMS.rule("weekdays", union, "{weekday_run,comma_or_nothing}")
FORMS.moment(NOTHING, "![also_a_word] {weekdays}", "( {weekdays:weekday} )")
FORMS.moment(Parts(doubt=DOUBTFUL), "{weekdays}")
FORMS.moment(NOTHING, "from {weekdays:weekday_range}")
FORMS.moment(Parts(nearest="this"), "this {weekdays}")
FORMS.moment(Parts(nearest="coming"), "this|the? coming|upcoming {weekdays}")
FORMS.moment(Parts(weeks_ahead=1, guesses=("times.next_weekday",)), "the|this? next|nxt|following {weekdays}")
FORMS.moment(Parts(weeks_ahead=2), "the? {weekdays} after next", "the? week after next", "next next week? {weekdays}?")
FORMS.moment(Parts(nearest="last"), "last|this_past|past|previous {weekdays:weekday} !of|in")
FORMS.moment(Parts(working="weekdays", nearest="coming"), "the? next [working_day]")
FORMS.moment(NOTHING, "{weekdays:weekday} the? {days:day_number} &[clock]")
FORMS.moment(NOTHING, "{weekdays:weekday} ,? ![dotted] {short_date} &[pause] !to")
FORMS.moment(NOTHING, "{weekdays:weekday} ,? {days:late_day} &[stop] !:|.|-")
FORMS.rule("late_day", lambda day: day if 12 < day <= 31 else None, "{integer}")
FORMS.rule("piece", lambda nth, day: Parts(hop=(day, nth or 1)), "the? {ordinal}? {weekday} after &[distant_day]")
FORMS.rule("piece", lambda nth, day: Parts(hop=(day, -(nth or 1))), "the? {ordinal}? {weekday} before &[distant_day]")
FORMS.rule("piece", lambda day: Parts(hop=(day, -1)), "the? last {weekday} before &[distant_day]")
FORMS.piece(Parts(shift=WORKDAY.times(-1)), "the? last [working_day] before &[distant_day]")
FORMS.piece(Parts(shift=WORKDAY), "the? next [working_day] after &[distant_day]")
FORMS.alias("distant_day", "[festival]", "[month]", "the [ordinal]", "[day_word]", "the? end|last_day of")
FORMS.moment(Parts(nearest="coming"), "{weekdays:weekday} next &[stop]")


@FORMS.builds("moment", "{number} {plural_weekday} from now|today", "in {number} {plural_weekday}")
def _weekdays_on(count: int, weekday: int) -> Parts:
    return Parts(weekdays=(weekday,), nearest="coming", shift=WEEK.times(count - 1))


# Weeks, months and years.
FORMS.moment(NOTHING, "later? {weeks_ahead:ahead} week|wk", "{weeks_ahead:ahead} week's {weekdays}")
FORMS.moment(NOTHING, "later? {months_ahead:ahead} month", "later? {years_ahead:ahead} year")
FORMS.moment(Parts(months_ahead=2), "the? month after next")
FORMS.moment(Parts(days_ahead=2), "the? day after next &[pause]")
FORMS.moment(Parts(days_ahead=2), "the {period} after next &[pause]")
FORMS.moment(Parts(days_ahead=-2), "the {period} before last &[pause]")
FORMS.moment(Parts(weekend=True, weeks_ahead=2), "the? weekend after next")
FORMS.moment(Parts(weekend=True), "{weeks_ahead:this_or_next} weekend", "over|at|on the? weekend")
FORMS.moment(Parts(weekend=True, doubt=DOUBTFUL), "the? coming? weekend", "this coming weekend")
FORMS.rule("this_or_next", lambda ahead: ahead, "!the|coming|this_coming|upcoming {ahead}")
FORMS.moment(Parts(weekdays=(5,), guesses=("times.stretch",)), "the? end of the? week", "eow", "the? end of &[a_week]")
FORMS.moment(Parts(weekdays=(1,), guesses=("times.stretch",)), "the? start|beginning of &[a_week]", "early &[a_week]")
FORMS.moment(Parts(weekdays=(7,)), "the? last day of the? week", "the? last day of &[a_week]")
FORMS.moment(Parts(weekdays=(1,)), "the? first day of &[a_week]")
FORMS.alias("a_week", "[ahead] week")
FORMS.moment(Parts(days=(-1,)), "the? end of the? month", "eom|month_end|month-end", "the? end of &[a_month]")
FORMS.moment(Parts(days=(1,)), "the? start|beginning of the? month", "bom", "the? start|beginning of &[a_month]")
FORMS.moment(Parts(days=(15,), guesses=("times.stretch",)), "the? middle of &[a_month]", "mid -? &[a_month]")
FORMS.moment(Parts(days=(1,), guesses=("times.stretch",)), "early &[a_month]")
FORMS.moment(
    Parts(months=(12,), days=(-1,)),
    "the? end|last_day of the? year",
    "eoy|year_end|year-end",
    "the? end|last_day of &[a_year]",
)
FORMS.moment(Parts(months=(1,), days=(1,)), "the? start|beginning|first_day of &[a_year]")
FORMS.rule("a_quarter", NOTHING, "{quarters_ahead:ahead} quarter")
FORMS.rule("a_quarter", Parts(quarters_ahead=0), "the? quarter")
FORMS.moment(Parts(days=(-1,)), "the? end|last_day of {a_quarter}")
FORMS.moment(Parts(days=(1,)), "the? start|beginning|first_day of {a_quarter}")
FORMS.moment(Parts(working="weekdays"), "{nth:rank} [working_day] of {a_quarter}")
FORMS.moment(Parts(quarters_ahead=1, days=(1,), guesses=("times.stretch",)), "the? next quarter &[pause]")
FORMS.rule("moment", lambda month: Parts(months=(month + 2,), days=(-1,)), "the? end|last_day of {quarter_start}")
FORMS.rule("moment", lambda month: Parts(months=(month,), days=(1,)), "the? start|beginning of {quarter_start}")
FORMS.moment(Parts(days_ahead=0, doubt=DOUBTFUL), "this|the_same|same day|date")
FORMS.alias("a_year", "[ahead]? year", "[full_year]", "every|each|the year")
FORMS.alias(
    "a_month", "[month]", "the? month", "[ahead] month", "[ahead] [month]", "every|each [number]? other? [long_unit]"
)
FORMS.alias("long_unit", "month|months|quarter", "[month]")
FORMS.moment(NOTHING, "in|during {months:month} {year:full_year}?", "{months:month} ,|of? {year:full_year}")
FORMS.moment(NOTHING, "this|next|coming {months:month} !i|be|not|have")
FORMS.moment(
    Parts(doubt=FOLLOWS), "of {months:month} ![plain_day]", "{months:month} &[stop]", "!may {months:month} ![plain_day]"
)
FORMS.moment(Parts(doubt=FOLLOWS), "of? the month", "{year:full_year} ![counted] !:")
FORMS.moment(Parts(doubt=ALONE), "{months:month}")

# Days of the month.
FORMS.rule("day_number", lambda day: day if 1 <= day <= 31 else None, "{number}")
FORMS.rule("day", lambda day: day if day < 100 else None, "{ordinal}", "{number} !:|am|pm|o'clock")
FORMS.rule(
    "plain_day", lambda day: day if day <= 31 else None, "the? {ordinal}", "{integer} !:|.|/|am|pm|o'clock ![counted]"
)
FORMS.rule(
    "day_list",
    lambda days, last: (*days, last) if days[-1] < last else None,
    "{plain_day,comma} ,? and|& {plain_day} &[list_end]",
)
FORMS.alias("list_end", "[pause]", "[month]")
FORMS.alias("listed_day", "{day_number}", "{rank}")
FORMS.alias("rank", "the? {ordinal}")
FORMS.rule("rank", lambda: -1, "the? last|final")
FORMS.rule("rank", lambda rank: -rank, "the? {ordinal} -? to? -? last")
FORMS.rule("rank", lambda: -2, "the? penultimate|next_to_last")
FORMS.alias("year", "{full_year} !:|hours|hrs|am|pm", "{spelled_year}")
FORMS.rule("year", year_of, "' ~{two_digits}")
FORMS.rule("short_year", year_of, "{two_digits} &[stop] !:|-|/")
FORMS.moment(
    NOTHING,
    "{months:month} ,|-|/? the? {days:day} ~!-",
    "{months:month} ,|-|/? the? {days:day} ,|-|/|of? {year}",
    "{months:month} {days:rank,comma}",
    "{months:month} {days:day_list}",
    "the? {days:day_list} of? {months:month}",
    "the? {days:day} day? of|-|/|.|,? {months:month} !i|be|not|have",
    "the? {days:day} day? of|-|/|.|,? {months:month} ,|-|/|.|of? {year}",
    "the? {days:day} of|-|/|.? {months:month} -|/|.? {year:short_year}",
    "{months:month} ~-|/ {days:day} ~-|/ {year:short_year}",
    "{months:month} {days:day} , {year:late_short_year}",
    "{months:month} {days:ordinal} {year:late_short_year}",
    "{year:full_year} ,|-|/|.? {months:month} -|/|.? {days:day}",
    "{year:full_year} ~-|/|. ~{days:day} ~-|/|. ~{months:month}",
    "{days:rank,comma} day|days? of|in &[a_month]",
    "{days:rank,comma} day &[a_month]",
)
FORMS.rule("late_short_year", lambda year: year if year % 100 > 12 else None, "{short_year}")
FORMS.moment(Parts(doubt=DOUBTFUL), "!first|second|last {days:rank,comma} day? &[pause] !of")
FORMS.moment(Parts(doubt=FOLLOWS), "{days:rank,comma} day|days? &[pause] !of", "day|days {days:listed_day,comma}")
FORMS.moment(Parts(doubt=FOLLOWS), "the? {days:day_number} of &[a_month]")


@FORMS.builds("moment", "{month} {day_number} -|to|through {day_number} &[pause]")
@FORMS.builds("moment", "{month} {ordinal} -|to|through {ordinal}")
def _first_of_range(month: int, first: int, last: int) -> Parts | None:
    return Parts(months=(month,), days=(first,), last_day=last, guesses=("times.range",)) if first < last else None


FORMS.rule("moment", lambda first, last, month: _first_of_range(month, first, last), "{day} -|to {day} of? {month}")

# The nth weekday or working day.
FORMS.moment(NOTHING, "{nth:rank,comma} {weekdays} of|in? &[a_month]")
FORMS.moment(Parts(working="weekdays"), "{nth:rank,comma} [working_day] of|in? &[a_month]")
FORMS.moment(Parts(doubt=FOLLOWS), "{nth:rank,comma} {weekdays}")
FORMS.moment(Parts(working="weekdays", doubt=FOLLOWS), "{nth:rank,comma} [working_day]")
FORMS.moment(NOTHING, "{week_of_month:rank} week of|in &[a_month]")
FORMS.moment(Parts(weekdays=(6,), guesses=("times.stretch",)), "{nth:rank} weekend of|in &[a_month]")

# A festival that describes a noun ("Christmas cards") is no time.
FORMS.moment(Parts(doubt=DOUBTFUL), "the? {festival} &[pause]")
FORMS.moment(NOTHING, "this|next|this_coming {festival} &[pause]", "{festival} {period}", "{festival} ,|of? {year}")
FORMS.moment(Parts(nearest="last"), "last {festival} &[pause]")
FORMS.moment(NOTHING, "{festival} &[clock]")

FORMS.piece(Parts(guesses=("times.deadline",)), "before|no_later_than &[anchor]")

# "Sam's 30th" is a birthday.
FORMS.alias("decoy", "[set_phrase]", "'s|happy|my|his|her|their|our [ordinal] !of ![month]")

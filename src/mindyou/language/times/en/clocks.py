"""Clock times, parts of the day and zones: "7pm", "quarter to five", "in the morning", "Pacific time"."""

from mindyou.language.times.numeric import digital, with_meridiem, with_period
from mindyou.language.times.parts import AM, DOUBTFUL, FOLLOWS, LATE_NIGHT, MIDDAY, NOTHING, Clock, Parts
from mindyou.language.times.patterns import Forms, Match, Reader
from mindyou.language.verbs import opens_with_verb

FORMS = Forms()


def _after_joint(text: str, at: int) -> list[Match]:
    """Not after a number, as in "chapters 8 and 9"."""
    before = text[max(0, at - 8) : at]
    joint = next((word for word in (", and ", " and ", " but ", ", ") if before.endswith(word)), None)
    return [(at, True)] if joint and not before.removesuffix(joint)[-1:].isdecimal() else []


def _after_comma(text: str, at: int) -> list[Match]:
    return [(at, True)] if text.endswith((", ", ","), 0, at) else []


def _clause_start(text: str, at: int) -> list[Match]:
    before = text[max(0, at - 8) : at].rstrip(" ")
    return [(at, True)] if not before or before.endswith((*",;:.\n", " and", " then", " also")) else []


def _verb(text: str, at: int) -> list[Match]:
    return [(at, True)] if opens_with_verb(text[at : at + 16]) else []


TERMS = {
    "after_joint": Reader(_after_joint),
    "after_comma": Reader(_after_comma),
    "clause_start": Reader(_clause_start),
    "verb": Reader(_verb),
}

# A `bare` number is a clock time only where its surroundings say so; a `clock` always is.
FORMS.rule("hour", lambda hour: Clock(hour) if hour <= 24 else None, "{spelled}")
FORMS.rule("minute", lambda minute: minute if 10 <= minute < 60 else None, "{spelled}")
FORMS.rule("minute", lambda minute: minute if minute < 60 else None, "{two_digits}", "oh|o|zero -? {ones}")
FORMS.alias("bare", "{figures}", "{dotted}", "{hour}")
FORMS.rule("bare", lambda hour, minute: Clock(hour, minute) if hour <= 24 else None, "{spelled} -? {minute}")
FORMS.rule("bare", lambda hour, minute: Clock(hour, minute) if hour <= 12 else None, "{integer} {minute} !:|/|-")

FORMS.alias("face", "{digital}", "{digital} h|hrs|hours|o'clock", "{bare} o'clock|oclock|o_clock|o'_clock|o_'_clock")
FORMS.alias("face", "{bare} -? ish")
FORMS.rule(
    "face", lambda hour: Clock(hour, exact=True) if hour <= 24 else None, "oh|zero? {spelled} hundred hours? &[stop]"
)
FORMS.rule("moment", lambda hour: Parts(clocks=(Clock(hour, exact=True),)), "at {two_digits} hours|hrs &[stop]")
FORMS.alias("plain", "{marked}", "{face}", "{named_clock}", "12|twelve|12:00 o'clock|am|pm? {named_clock}")
FORMS.rule("plain", with_meridiem, "{bare} {meridiem}", "{face} {meridiem}")
FORMS.alias("in_period", "in the? {period}", "in the {meridiem}", "at {period}")
FORMS.rule("plain", with_period, "{bare} {in_period}", "{face} {in_period}")
FORMS.alias("clock", "{plain}")
FORMS.alias("any_plain", "{plain}", "{bare}", "{terse}")
FORMS.alias("any_clock", "{clock}", "{terse}", "{bare} ![counted]")
FORMS.rule("terse", with_period, "{figures} ~{short_meridiem}")


@FORMS.builds("terse", "{digits} ~h ~{two_digits}?")
def _with_h(hour: str, minute: int | None) -> Clock | None:
    clock = digital(hour, minute or 0)
    return clock and clock._replace(exact=True)


@FORMS.builds("clock", "{digits} hours|hrs|h !ago|later|from")
def _military(digits: str) -> Clock | None:
    clock = digital(digits[:2], int(digits[2:])) if len(digits) == 4 else None
    return clock and clock._replace(exact=True)


FORMS.rule("some_minutes", lambda: 45, "three quarters")
FORMS.rule("some_minutes", lambda: 15, "a? quarter")
FORMS.rule("some_minutes", lambda minutes: minutes if minutes < 60 else None, "{number} minute|minutes|min|mins")
FORMS.rule("some_minutes", lambda minutes: minutes if minutes in (5, 10, 20, 25) else None, "{spelled}")
FORMS.rule("some_minutes", lambda minutes: minutes if minutes in (20, 25) else None, "{integer}")
FORMS.rule("some_minutes", lambda minutes: minutes if 12 < minutes < 30 else None, "{number} &[to_dial]")
FORMS.alias("to_dial", "to|till|before [named_clock]", "to|till|before [marked]")
FORMS.rule("minutes_past", lambda: 30, "half -? past|after")
FORMS.alias("minutes_past", "{some_minutes} past|after", "{number} past")


@FORMS.builds("clock", "{minutes_past} {any_plain} ![counted]")
def _past(minutes: int, clock: Clock) -> Clock | None:
    return None if clock.minute else clock._replace(minute=minutes)


FORMS.rule(
    "clock",
    lambda minutes, clock: _past(-minutes, clock),
    "{some_minutes} to|till|til|before|of {any_plain} ![counted]",
)
FORMS.rule(
    "moment",
    lambda minutes, clock: Parts(clocks=(clock._replace(minute=-minutes),)),
    "at &5|10 {integer} to &[figures] {bare} &[stop] !:|.",
)
FORMS.rule("terse", lambda clock: _past(30, clock), "half {hour}", "half {figures}")


@FORMS.builds("clocks", "{listed_clock,between_clocks}")
def _share_period(clocks: tuple[Clock, ...]) -> tuple[Clock, ...]:
    """In "2, 4 and 6pm" the last says it for all."""
    last = clocks[-1]
    if any(clock.hour > 12 for clock in clocks):
        return tuple(clock._replace(exact=not clock.period) for clock in clocks)
    rising = all(clock.hour % 12 <= last.hour % 12 for clock in clocks)
    if last.period and rising and not any(clock.period for clock in clocks[:-1]):
        return tuple(clock._replace(period=last.period) for clock in clocks)
    return clocks


FORMS.alias("listed_clock", "{clock}", "{terse}", "{bare} &[pause]")
FORMS.alias("between_clocks", "[comma] again? at?", "[nothing] &[digital]")
FORMS.moment(NOTHING, "about|approximately|exactly? {clocks:clock}", "at|@? &[clock] {clocks}")
FORMS.moment(NOTHING, "at|@ about|around|approximately|exactly|like? {clocks}")
FORMS.moment(NOTHING, "after {clocks:clock}", "around|by {clocks:bare} &[stop]")
FORMS.moment(
    Parts(doubt=DOUBTFUL),
    "at|@|around|by {clocks:bare} ![counted]",
    "&[terse_letter] {clocks:terse}",
    "&half {clocks:terse}",
)
# The 6 of "and at 6 take it out", but not of "look at 6 test files".
FORMS.moment(NOTHING, "&[clause_start] at|@|around {clocks:bare} &[verb]")
# The 9 of "at 7 on weekdays and 9 on weekends".
FORMS.moment(NOTHING, "&[after_joint] {clocks:bare} &[on_days]")
FORMS.alias("on_days", "on|at? [habit_run]", "on [weekday]")
FORMS.alias("terse_letter", "[figures] ~[short_meridiem]")
FORMS.moment(Parts(doubt=DOUBTFUL, guesses=("times.hour_or_length",)), "![hours_long] {clocks:terse}")
FORMS.rule("hours_long", lambda hours: hours if not 12 < hours < 24 else None, "{integer} ~h ~![digits]")
FORMS.moment(Parts(doubt=FOLLOWS), "![full_year] {clocks:bare} &[pause] ![counted]")


@FORMS.builds("window", "from? {any_clock} -|to|till|until|til|through|~ {clock}")
@FORMS.builds("window", "from {any_clock} -|to|till|until|til|through {listed_clock}")
@FORMS.builds("window", "between {any_clock} and|-|to {listed_clock}")
def _window(first: Clock, last: Clock) -> tuple[Clock, Clock]:
    if first.period is None and last.period and not first.exact and first.hour <= 12:
        return first._replace(period=last.period if first.hour % 12 <= last.hour % 12 else AM), last
    return first, last


FORMS.moment(NOTHING, "{window}")
FORMS.moment(Parts(doubt=FOLLOWS), "{window:bare_window}")
FORMS.rule("bare_window", _window, "{bare} -|to {bare} &[pause]")
FORMS.rule("window", lambda: (Clock(9, exact=True), Clock(17)), "during business|working|work|office hours")

FORMS.moment(NOTHING, "early|later? {period:in_period}", "by? the? &eod|cob|end|close|first {period}")
FORMS.moment(NOTHING, "early|late {days_ahead:day_word} {period}?")
FORMS.moment(Parts(days_ahead=0, period=LATE_NIGHT), "late tonight")
FORMS.moment(Parts(days_ahead=1), "the? next|following {period}")
FORMS.moment(Parts(doubt=FOLLOWS), "{period}", "{period:meridiem} &[pause] !i")
FORMS.moment(Parts(doubt=DOUBTFUL), "the? {period} &[pause]")
FORMS.moment(Parts(period=MIDDAY), "at lunch")
FORMS.moment(Parts(same_time=True, doubt=DOUBTFUL), "this|the_same|same time")
FORMS.moment(Parts(routine=True), "after|before [routine]", "at bedtime|breakfast|dinner|dawn|sunrise|sunset")

FORMS.moment(Parts(doubt=FOLLOWS), "{zone:zone_letters} time?", "( {zone:zone_letters} )")
FORMS.moment(Parts(doubt=DOUBTFUL), "{zone:place} standard|daylight|summer? time")

# A clock that cannot be, or is in a zone that is not known, spoils the day beside it instead of being passed over.
FORMS.moment(Parts(vague=True), "at|@ [digits] ~: ~[digits]", "[clock] [unknown_place] time &[pause]")
FORMS.alias("unknown_place", "![place] ![function_word] ![day_word] ![weekday] !local|same [word] [word]?")

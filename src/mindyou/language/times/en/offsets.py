"""Lengths of time, and times counted from now or from another time: "in 1h30m", "two days before"."""

from mindyou.language.times.parts import (
    ALONE,
    AM,
    DAY,
    DOUBTFUL,
    HOUR,
    MINUTE,
    MONTH,
    NOTHING,
    WEEK,
    Parts,
    Span,
    total,
)
from mindyou.language.times.patterns import Forms

FORMS = Forms()

FORMS.rule("length", lambda amount, unit: unit.times(amount), "{amount} -|more? {unit}", "{amount} {short_unit}")
FORMS.rule("length", lambda amount, unit: unit.times(amount + 0.5), "{amount} {unit} and a|an half !hour|day")
FORMS.rule("length", lambda amount: HOUR.times(amount + 0.25), "{amount} hour|hours and a quarter !hour|of")
FORMS.rule("length", lambda hours, minutes: total(HOUR.times(hours), MINUTE.times(minutes)), "{integer} ~h ~{integer}")
FORMS.rule(
    "span", lambda hours, minutes: Span(seconds=hours * 3600 + minutes * 60), "{number} hour|hours {number} &[stop]"
)
FORMS.alias("between_lengths", ",|and", ", and", "[nothing]")
FORMS.alias("roughly", "about|around|approximately|approx|roughly|like|exactly|just|~|another|maybe|say")

FORMS.moment(
    NOTHING,
    "in|within|after [roughly]? {offset:span} '|'s? time? from_now?",
    "in|within the_next {offset:span}",
    "in|within the_next {offset:unit}",
    "in? [roughly]? {offset:span} from right? now",
    "[roughly]? {offset:span} later|hence|afterwards",
    "now +|plus {offset:span}",
)
FORMS.moment(Parts(doubt=DOUBTFUL), "{offset:span} out|away|on &[stop]", "{offset:span} after &[stop]")
FORMS.rule("moment", lambda span: Parts(offset=span.times(-1)), "{span} ago")


@FORMS.builds("moment", "in {integer} &[pause] !of ![counted]")
def _minutes_unsaid(minutes: int) -> Parts | None:
    return (
        Parts(offset=MINUTE.times(minutes), guesses=("times.minutes",), doubt=DOUBTFUL) if 0 < minutes <= 90 else None
    )


@FORMS.builds("moment", "in|after {amount,comma} {unit} time?", "{amount,comma} {unit} from now")
def _several_offsets(amounts: tuple[float, ...], unit: Span) -> Parts | None:
    return (
        Parts(offsets=tuple(map(unit.times, amounts)))
        if list(amounts) == sorted(set(amounts)) and amounts[1:] and amounts[0] >= 1
        else None
    )


@FORMS.builds("moment", "in {length,comma} from_now?")
def _several_lengths(spans: tuple[Span, ...]) -> Parts | None:
    """They grow, unlike those of "2 hours and 30 minutes"."""
    return Parts(offsets=spans) if spans[1:] and list(spans) == sorted(set(spans)) else None


FORMS.moment(Parts(offset=HOUR, doubt=DOUBTFUL), "next hour")
FORMS.moment(Parts(offset=Span(), doubt=ALONE), "now|right_now")

# What the length is counted from is the piece that comes next.
FORMS.piece(NOTHING, "in? {shift:span} from|after &[anchor]", "the? {shift:unit} after &[anchor]")
FORMS.rule("piece", lambda count, unit: Parts(shift=unit.times(count)), "the? {ordinal} {unit} after|from &[anchor]")
FORMS.moment(Parts(shift=WEEK), "{days_ahead:day_word} week &[stop]")
FORMS.moment(Parts(shift=WEEK, nearest="coming"), "{weekdays:weekday} week &[stop]")
FORMS.alias("anchor", "the? [moment]")


@FORMS.builds("moment", "{span} on? &[named_day]")
def _weeks_on(span: Span) -> Parts | None:
    """As in "a week on Monday" and "a fortnight today"."""
    return Parts(shift=span, doubt=DOUBTFUL) if span in (WEEK, WEEK.times(2), MONTH) else None


@FORMS.builds("moment", "{length,comma} before|beforehand|ahead|earlier|in_advance|prior")
def _several_earlier(spans: tuple[Span, ...]) -> Parts | None:
    """The last word is said of each, but "an hour and 15 minutes before" is one length."""
    if len(spans) < 2 or (len(spans) == 2 and spans[0].seconds >= 3600 > spans[1].seconds):
        return None
    return Parts(shift=spans[0].times(-1), further_shifts=tuple(span.times(-1) for span in spans[1:]))


@FORMS.builds("moment", "{amount,comma} {unit} before|beforehand|ahead|earlier|early|in_advance|prior|out")
def _several_amounts_earlier(amounts: tuple[float, ...], unit: Span) -> Parts | None:
    return (
        _several_earlier(tuple(map(unit.times, amounts)))
        if min(amounts) >= 1 and (amounts[2:] or not unit.seconds)
        else None
    )


FORMS.moment(Parts(shift=Span()), "on the due? date itself? &[after_day]", "on the day it's|it_is due")


@FORMS.builds("piece", "{span} before|prior_to|ahead_of &[anchor]", "the? {unit} before &[anchor]")
@FORMS.builds(
    "moment", "{span} early|earlier|before|beforehand|in_advance|ahead|ahead_of_time|prior", "the {unit} before"
)
def _earlier(span: Span) -> Parts:
    return Parts(shift=span.times(-1))


FORMS.moment(
    Parts(shift=Span()), "on the day itself|of? !before|after|of|i|we|you", "the day itself", "the? day of &[after_day]"
)
FORMS.moment(Parts(shift=Span(), period=AM), "the morning of &[after_day]", "that morning")
FORMS.alias("after_day", "[stop]", "at|to|and|too")
FORMS.alias("named_day", "[weekday]", "[day_word]")
FORMS.piece(Parts(shift=DAY.times(-1)), "the? eve of &[anchor]")
FORMS.rule("moment", lambda period: Parts(shift=DAY.times(-1), period=period), "the {period} before")

FORMS.moment(
    Parts(vague=True),
    "[vague]",
    "in|after|within|every [few] [unit]",
    "[few] [unit] later|from_now",
    "in [number] or|to|- [number] [unit]",
)
FORMS.moment(Parts(routine=True, doubt=DOUBTFUL), "later|soon|shortly")

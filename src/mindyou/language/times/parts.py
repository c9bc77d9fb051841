"""What time words say, before any of it is set against the clock."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    _Bound: TypeAlias = "Parts | None"
else:
    # NamedTuple compiles a quoted annotation, and a process's first compilation costs milliseconds.
    _Bound = object

# How far a piece can be trusted inside a sentence. In a phrase that is nothing but a time, every piece counts.
SURE = 0
DOUBTFUL = 1  # "sat", "4/5": only beside a preposition, a word that asks for a reminder, or another piece
FOLLOWS = 2  # "for 3 days": only after another piece
ALONE = 3  # "may", "10 minutes": never in a sentence


class Span(NamedTuple):
    """A length of time. Its fields stay apart because months, days and working days vary in length."""

    months: int = 0
    days: int = 0
    seconds: int = 0
    workdays: int = 0

    def times(self, amount: float) -> "Span":
        months, part_month = divmod(self.months * abs(amount), 1)
        days, part_day = divmod(self.days * abs(amount) + round(part_month * 30), 1)
        seconds = self.seconds * abs(amount) + (part_day * 86400 if self.days == 1 else 0)
        sign = -1 if amount < 0 else 1
        return Span(*(sign * round(value) for value in (months, days, seconds, self.workdays * abs(amount))))


SECOND = Span(seconds=1)
MINUTE = Span(seconds=60)
HOUR = Span(seconds=3600)
DAY = Span(days=1)
WEEK = Span(days=7)
MONTH = Span(months=1)
QUARTER = Span(months=3)
YEAR = Span(months=12)
WORKDAY = Span(workdays=1)

MONDAY_TO_FRIDAY = (1, 2, 3, 4, 5)
WEEKEND = (6, 7)


class Period(NamedTuple):
    """A part of the day: the hours that it can hold, and the one taken when none is said. 24 is the next midnight."""

    first: int
    last: int
    usual: int


AM = Period(0, 11, 9)
PM = Period(12, 23, 15)
SMALL_HOURS = Period(0, 8, 5)
EARLY_MORNING = Period(1, 12, 8)
FORENOON = Period(1, 12, 9)
MIDDAY = Period(10, 15, 12)
AFTERNOON = Period(12, 23, 15)
CLOSE_OF_DAY = Period(15, 23, 17)
DUSK = Period(16, 21, 18)
EVENING = Period(16, 27, 19)
NIGHT = Period(17, 28, 20)
LATE_NIGHT = Period(19, 30, 23)
DEAD_OF_NIGHT = Period(19, 30, 24)
MIDNIGHT = Period(0, 0, 0)


class Clock(NamedTuple):
    hour: int
    minute: int = 0
    """Negative in "ten to five"."""
    second: int = 0
    period: Period | None = None
    exact: bool = False
    """Written for the 24-hour clock, as 09:30 is."""


class Parts(NamedTuple):
    year: int | None = None
    months: tuple[int, ...] = ()
    days: tuple[int, ...] = ()
    """Of the month; -1 is its last."""
    last_day: int | None = None
    """Of the month, where a range of days ends: "March 8-12"."""
    weekdays: tuple[int, ...] = ()
    nth: tuple[int, ...] = ()
    """Which of the month's `weekdays` or `working` days; -1 is the last."""
    week_of_month: int | None = None
    working: Literal["weekdays", "official"] | None = None
    festival: str | None = None
    lunar: bool = False
    leap: bool = False
    years_ahead: int | None = None
    quarters_ahead: int | None = None
    months_ahead: int | None = None
    weeks_ahead: int | None = None
    days_ahead: int | None = None
    nearest: Literal["this", "coming", "last"] | None = None
    """The first such day from today on, the first after today, or the latest before it."""
    weekend: bool = False
    hop: tuple[int, int] | None = None
    """A weekday, and which one after the day named: (1, -1) is the Monday before it."""

    clocks: tuple[Clock, ...] = ()
    period: Period | None = None
    window: tuple[Clock, Clock] | None = None
    minutes: tuple[int, ...] = ()
    """Past each hour."""
    same_time: bool = False
    zone: str | None = None

    offset: Span | None = None
    """From now."""
    offsets: tuple[Span, ...] = ()
    """Several times from now: "in 1, 3 and 7 days"."""
    shift: Span | None = None
    """From the time that the other fields name."""
    further_shifts: tuple[Span, ...] = ()
    """Each asks for another warning: "a week, 3 days and an hour before"."""

    repeats: bool = False
    cycle: Span | None = None
    """Days or months between repeats."""
    quarters: bool = False
    """Once in each quarter of the calendar."""
    step: int | None = None
    """Seconds between repeats."""
    per_cycle: int | None = None
    skipped: tuple[int, ...] = ()
    """Weekdays left out."""
    times: int | None = None
    """How many occurrences in all."""
    lasting: Span | None = None
    starting: _Bound = None
    until: _Bound = None

    instead: bool = False
    """On its day it takes the place of the series before it: "but on the 16th at 2"."""
    vague: bool = False
    """No time can be read from it: "in a few days"."""
    routine: bool = False
    """It gives no hour, but leaves a date standing: "after work", "later"."""
    guesses: tuple[str, ...] = ()
    """Catalogue keys that name how an ambiguous form was read."""
    doubt: int = SURE


NOTHING = Parts()
_GUESSES = Parts._fields.index("guesses")
_SAYING = [index for index, name in enumerate(Parts._fields) if name not in ("guesses", "doubt")]


def merge(first: Parts, second: Parts) -> Parts | None:
    """Both as one, with the doubt of the first; None if they give one field two values."""
    if first.period and second.period and abs(first.period.usual - second.period.usual) <= 4:
        second = second._replace(period=None)
    merged: list[Any] = list(first)
    for index in _SAYING:
        # Compared by identity, because zero says something: today, or this week.
        if (value := second[index]) is not NOTHING[index]:
            if merged[index] is not NOTHING[index] and merged[index] != value:
                return None
            merged[index] = value
    merged[_GUESSES] += second.guesses
    return Parts._make(merged)


def total(*spans: Span | None) -> Span | None:
    """Of lengths said one after another, which run from long to short: "a day and 2 hours"."""
    given = [span for span in spans if span is not None]
    sizes = [(span.months, span.days + span.workdays, span.seconds) for span in given]
    if any(later >= earlier and any(earlier) for earlier, later in pairwise(sizes)):
        return None
    return Span(*map(sum, zip(*given, strict=True)))


def weekday_range(first: int, last: int) -> tuple[int, ...]:
    return tuple((first - 1 + ahead) % 7 + 1 for ahead in range((last - first) % 7 + 1))


def union(groups: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(number for group in groups for number in group))


def every(span: Span) -> Parts:
    if span == WORKDAY:
        return Parts(repeats=True, working="weekdays")
    if span.workdays or (span.months and (span.days or span.seconds)) or not any(span):
        return Parts(vague=True)
    if span.seconds:
        return Parts(repeats=True, step=span.days * 86400 + span.seconds)
    return Parts(repeats=True, cycle=span)


def usual_clocks(*periods: Period) -> tuple[Clock, ...]:
    return tuple(Clock(period.usual, exact=True) for period in periods)

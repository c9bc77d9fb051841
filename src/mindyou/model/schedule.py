"""The schedule value. `mindyou.schedule` builds and evaluates it.

A schedule is worked out in this order: its rule (or the rules in `parts`), the `shift`, the `exceptions`, the `extra`
instants. That gives its events. With no `ahead` the events are its occurrences; otherwise their warnings are.
"""

from datetime import date, datetime, time
from typing import Literal, NamedTuple

Kind = Literal["after", "at", "every", "daily", "weekly", "cron", "rrule", "lunar", "several", "after_done"]
OnGap = Literal["skip", "shift"]


class Length(NamedTuple):
    """A distance in time. Months and days are counted on the calendar, and seconds as elapsed time."""

    months: int = 0
    days: int = 0
    seconds: int = 0
    clock: time | None = None
    """The clock time on the day that is reached. None keeps the one that it is counted from."""


class Skip(NamedTuple):
    """An exception. It leaves out the events that meet all of its conditions, read in the schedule's zone."""

    weekdays: tuple[int, ...] = ()
    in_months: tuple[int, ...] = ()
    month_days: tuple[int, ...] = ()
    """-1 is the month's last."""
    first_day: date | None = None
    last_day: date | None = None
    """Included. It is set whenever `first_day` is."""
    from_clock: time | None = None
    to_clock: time | None = None
    """Not included. If it is earlier than `from_clock`, the hours run over midnight."""
    holidays: bool = False
    """China's public holidays, with the weekend days that join them."""
    instant: datetime | None = None
    """One event. No other condition goes with it."""


class Shift(NamedTuple):
    """Moves each of a rule's days to a nearby one."""

    direction: Literal["before", "after"]
    weekdays: tuple[int, ...] = ()
    """The days that it may land on. Empty for China's working days."""
    steps: int = 0
    """0 moves only a day that is not one of those. 1 is the nearest other such day, 2 the next, and so on."""


class Schedule(NamedTuple):
    """When a reminder falls due. Instants are aware, in UTC, and whole milliseconds."""

    kind: Kind
    zone: str
    start: datetime | None = None
    """after, at: the instant. every: the first point of its grid. after_done: the coming or the open occurrence.

    Other kinds: nothing occurs before it.
    """
    seconds: int | None = None
    """after, every."""
    clock: time | None = None
    """daily, weekly, lunar."""
    weekdays: tuple[int, ...] = ()
    """weekly: 1 is Monday, 7 is Sunday."""
    expression: str | None = None
    """cron, rrule: as the user spelled it."""
    lunar_month: int | None = None
    """lunar: None for every month."""
    lunar_day: int | None = None
    """lunar: -1 for the month's last day."""
    workdays: bool = False
    """Keep only occurrences on China's official working days."""
    all_day: bool = False
    """No clock time was given: it is due from the start of its day, and wakes nothing."""
    until: datetime | None = None
    """The rule gives nothing after it. A count is resolved into this when the schedule is built."""
    count: int | None = None  # type: ignore[assignment]  # It hides tuple.count, which nothing needs.
    on_gap: OnGap = "skip"
    parts: "tuple[Schedule, ...]" = ()
    """several: its rules and times. None of them has parts or warnings of its own."""
    interval: Length | None = None
    """after_done: how long after each completion it comes again."""
    shift: Shift | None = None
    exceptions: tuple[Skip, ...] = ()
    extra: tuple[datetime, ...] = ()
    """Further events, in order. A moved one is an exception and one of these."""
    ahead: tuple[Length, ...] = ()
    """Warnings, earliest first. `Length()` asks for the event itself, which also comes if no warning is on its day."""

    @property
    def repeats(self) -> bool:
        """It has more than one event. Warnings do not count."""
        return self.kind not in ("after", "at") and (self.count != 1 or bool(self.extra))

    @property
    def is_plain(self) -> bool:
        """One rule or time says all of it."""
        return not (self.parts or self.interval or self.shift or self.exceptions or self.extra or self.ahead)

    @property
    def timed(self) -> bool:
        """Some of its occurrences have a clock time."""
        return not self.all_day or any(warning.clock is not None for warning in self.ahead)


class Occasion(NamedTuple):
    """An occurrence, and the event that it is for. They are the same instant unless it is a warning."""

    at: datetime
    event: datetime
    all_day: bool
    """The occurrence has no clock time."""
    asked: bool = True
    """False for an event that comes only because no warning falls on its day."""

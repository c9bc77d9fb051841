"""The schedule value. `mindyou.schedule` builds and evaluates it."""

from datetime import datetime, time
from typing import Literal, NamedTuple

Kind = Literal["after", "at", "every", "daily", "weekly", "cron", "rrule", "lunar"]
OnGap = Literal["skip", "shift"]


class Schedule(NamedTuple):
    """When a reminder falls due. Instants are aware, in UTC, and whole milliseconds."""

    kind: Kind
    zone: str
    start: datetime | None = None
    """after, at: the instant. every: the first point of its grid. Other kinds: nothing occurs before it."""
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
    """Nothing occurs after it. A count is resolved into this when the schedule is built."""
    count: int | None = None  # type: ignore[assignment]  # It hides tuple.count, which nothing needs.
    on_gap: OnGap = "skip"

    @property
    def repeats(self) -> bool:
        return self.kind not in ("after", "at") and self.count != 1

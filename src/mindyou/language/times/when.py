"""What time words come to, and the circumstances in which they are read."""

import datetime as dt
from typing import NamedTuple

from mindyou.catalogue import Phrase
from mindyou.model.schedule import OnGap, Schedule
from mindyou.schedule import occurrences


class Setting(NamedTuple):
    now: dt.datetime
    """In the zone that the words are read in."""
    zone: str
    today: dt.date
    """The speaker's, who may name another zone."""
    small_hours: bool
    """It is after the speaker's midnight and before `day_starts`."""
    day_starts: dt.time
    on_gap: OnGap
    chinese: bool
    """Working days then follow China's official calendar."""

    @property
    def in_china(self) -> bool:
        """Public holidays are China's, the only ones that are known."""
        return self.chinese or self.zone in ("Asia/Shanghai", "Asia/Urumqi")


class Reading(NamedTuple):
    schedule: Schedule
    notes: list[Phrase]


class When:
    """A time that was read: its first `date`, its clock `time` (None if none was given), and its `schedule`.

    `notes` name each guess that was made.
    """

    __slots__ = ("_now", "date", "notes", "schedule", "time")

    def __init__(self, schedule: Schedule, notes: tuple[Phrase, ...], now: dt.datetime) -> None:
        self.schedule = schedule
        self.notes = notes
        self._now = now
        first = self.upcoming(1)[0]
        self.date: dt.date = first.date()
        self.time: dt.time | None = None if occurrences.occasion_at(schedule, first).all_day else first.time()

    def upcoming(self, count: int) -> list[dt.datetime]:
        """The first occurrences, in the zone of `now`. A time that occurs once is given even if it has passed."""
        instants = occurrences.asked_for(self.schedule, self._now, count)
        return [instant.astimezone(self._now.tzinfo) for instant in instants]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, When) and (self.schedule, self.date) == (other.schedule, other.date)

    def __hash__(self) -> int:
        return hash((self.schedule, self.date))

    def __repr__(self) -> str:
        return f"When(date={self.date}, time={self.time}, kind={self.schedule.kind!r})"

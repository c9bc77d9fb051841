"""The small pieces that descriptions are made of: lists, ranges, ordinals, names and periods."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from mindyou.catalogue import Language, say

_PERIODS = {
    "MINUTELY": ("schedule.every_minute", "schedule.every_n_minutes"),
    "HOURLY": ("schedule.every_hour", "schedule.every_n_hours"),
    "DAILY": ("schedule.every_day", "schedule.every_n_days"),
    "WEEKLY": ("schedule.every_week", "schedule.every_n_weeks"),
    "MONTHLY": ("schedule.every_month", "schedule.every_n_months"),
    "YEARLY": ("schedule.every_year", "schedule.every_n_years"),
}


class Words(NamedTuple):
    language: Language

    def say(self, key: str, /, **values: object) -> str:
        return say(self.language, key, **values)

    def name(self, key: str, number: int) -> str:
        """From a catalogue entry that lists names, the first of which is number 1."""
        return self.say(key).split("|")[number - 1]

    def ordinal(self, number: int) -> str:
        ending = number % 10 if number % 10 <= 3 and number % 100 // 10 != 1 else 0
        return self.say("schedule.ordinals", n=number).split("|")[ending]

    def position(self, number: int) -> str:
        """Negative numbers count from the end."""
        if number == -1:
            return self.say("schedule.last")
        return self.say("schedule.nth" if number > 0 else "schedule.nth_last", nth=self.ordinal(abs(number)))

    def listed(self, items: Sequence[str], last_key: str = "schedule.and") -> str:
        if len(items) == 1:
            return items[0]
        return self.say(last_key, some=self.say("schedule.comma").join(items[:-1]), last=items[-1])

    def spans(self, numbers: Sequence[int], name: Callable[[int], str] = str) -> list[str]:
        """Sorted numbers by name, with three or more in a row as one range."""
        items: list[str] = []
        for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            run = [name(number) for _, number in pairs]
            items += [self.say("schedule.range", first=run[0], last=run[-1])] if len(run) > 2 else run
        return items

    def every(self, frequency: str, interval: int = 1) -> str:
        return self.say(_PERIODS[frequency][interval > 1], n=interval)

    def every_seconds(self, seconds: int) -> str:
        """In the largest unit that fits exactly. One day is "24 hours", which unlike "every day" ignores the clock."""
        if seconds % 86400 == 0 and seconds > 86400:
            return self.every("DAILY", seconds // 86400)
        if seconds % 3600 == 0:
            return self.every("HOURLY", seconds // 3600)
        if seconds % 60 == 0:
            return self.every("MINUTELY", seconds // 60)
        return self.say("schedule.every_n_seconds", n=seconds)

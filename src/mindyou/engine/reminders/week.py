"""What is coming on each of seven days, with every occurrence of a series."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice, takewhile
from typing import NamedTuple

from mindyou.engine.runtime import Scope
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Occasion
from mindyou.schedule import occurrences, wall
from mindyou.schedule.zones import zone_named
from mindyou.store import browsing

MOST_REMINDERS = 500
_MOST_TIMES = 4
_DAYS = 7


class Entry(NamedTuple):
    """One reminder on one day."""

    reminder: Reminder
    occasions: list[Occasion]
    """Its first few of that day."""
    has_more: bool


class Week(NamedTuple):
    days: dict[date, list[Entry]]
    is_partial: bool
    """Only the `MOST_REMINDERS` that come soonest were looked at, and others may fall in it."""


def starting(scope: Scope, first: date) -> Week:
    """Return the seven days from `first`, in the owner's zone. What has already fallen due is not in them."""
    days: dict[date, list[Entry]] = {first + timedelta(days=number): [] for number in range(_DAYS)}
    rows = browsing.reminders_in(scope.db, scope.owner, browsing.COMING, browsing.Query(), (), MOST_REMINDERS + 1)
    # A date in another zone may start a day after ours does.
    end = wall.end_of_day(max(days) + timedelta(days=1), zone_named(scope.settings.time_zone))
    found = [each for _, each in rows if each and each.next_at and each.next_at <= end]
    for day, entries in days.items():
        for reminder in found[:MOST_REMINDERS]:
            if that_day := list(islice(_on(scope, reminder, day), _MOST_TIMES + 1)):
                entries.append(Entry(reminder, that_day[:_MOST_TIMES], len(that_day) > _MOST_TIMES))
        entries.sort(key=lambda entry: (not entry.occasions[0].all_day, entry.occasions[0].at))
    return Week(days, len(found) > MOST_REMINDERS)


def _on(scope: Scope, reminder: Reminder, day: date) -> Iterator[Occasion]:
    """The end of its snooze, if that is on this day, and then that day's occurrences. Nags are left out."""
    if reminder.again_at and reminder.again_reason == "snooze" and scope.local(reminder.again_at).date() == day:
        yield Occasion(reminder.again_at, reminder.again_at, all_day=False)
    schedule, coming = reminder.schedule, reminder.scheduled_at
    if schedule is None or coming is None:
        return
    zone = zone_named(scope.settings.time_zone if schedule.timed else schedule.zone)
    start: datetime = max(wall.start_of_day(day, zone), coming)
    end = wall.end_of_day(day, zone)
    if start <= end:
        yield from takewhile(
            lambda each: each.at <= end, occurrences.occasions(schedule, occurrences.just_before(start))
        )

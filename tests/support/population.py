"""Many reminders of mixed kinds across many owners, written straight into a store."""

import itertools
from datetime import time, timedelta

from mindyou.model.delivery import ANY_CONVERSATION, Delivery
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.schedule.occurrences import next_after
from mindyou.store import deliveries, reminders

_ZONES = ("Asia/Shanghai", "America/New_York", "Europe/Berlin")
_TEXTS = ("send the weekly report to the team before the review", "给李总打电话，确认下周的合同和出差安排")
_CHUNK = 5000
_TIMING = ("next_at", "scheduled_at", "occurrence_at", "due_since", "first_delivery_at")


class Population:
    """Reminder number `n` is the same whenever it is made. Neighbours belong to different owners, as in life."""

    def __init__(self, owners, now):
        self.owners = owners
        self.now = now

    def owner(self, number):
        return f"owner-{number % self.owners:05}"

    def reminder(self, number):
        """It is not due for a day or more."""
        text = f"{_TEXTS[number % 2]} {number}"
        ahead = self.now + timedelta(days=1, seconds=number * 7919 % 2_000_000)
        made = self.now - timedelta(days=7)
        identity = (self.owner(number), number // self.owners + 1, text, text, ("en", "zh")[number % 2], "user")
        return Reminder(*identity, made, made, schedule=self._schedule(number, ahead), scheduled_at=ahead)

    def rests_for(self, number, length):
        """Whether its schedule has no occurrence in that time from now, which a real clock would fire as well."""
        following = next_after(self.reminder(number).schedule, self.now)
        return following is None or following > self.now + length

    def store(self, db, numbers):
        for chunk in _chunks(numbers):
            reminders.insert(db, [self.reminder(number) for number in chunk])

    def multiply(self, db, count, times):
        """Copy the first `count` inside the database until there are `times` as many, which is quicker than `store`.

        If `count` is a multiple of ten times the owners, each copy has the owner, id and kind of its own number.
        """
        names = (*reminders.TABLE.fields, "next_at")
        ids = count // self.owners
        for copy in range(1, times):
            shifts = {"id": copy * ids, "scheduled_at": copy * 1000, "next_at": copy * 1000}
            terms = ", ".join(f"{name} + {shifts[name]}" if name in shifts else name for name in names)
            originals = "FROM reminders WHERE id <= ? ORDER BY id, owner"
            db.run(f"INSERT INTO reminders ({', '.join(names)}) SELECT {terms} {originals}", (ids,))

    def make_due(self, db, numbers, at):
        """Those that repeat have fired before, and a quarter of them still wait from then."""
        yesterday = at - timedelta(days=1)
        for chunk in _chunks(numbers):
            due = [self.reminder(number)._replace(scheduled_at=at) for number in chunk]
            due = [
                each._replace(occurrence_at=yesterday, first_delivery_at=yesterday) if each.repeats else each
                for each in due
            ]
            history = [
                _earlier(each, "confirmed" if index % 4 else "waiting")
                for index, each in enumerate(due)
                if each.repeats
            ]
            with db.transaction():
                reminders.TABLE.update(db, due, _TIMING)
                deliveries.insert(db, history)

    def _schedule(self, number, ahead):
        zone, clock = _ZONES[number % 3], time(number % 24, number % 59)
        match (number + number // self.owners) % 10:
            case 0:
                return Schedule("every", zone, start=ahead - timedelta(days=30), seconds=3600 * (1 + number % 8))
            case 1 | 2:
                return Schedule("daily", zone, clock=clock)
            case 3:
                return Schedule("weekly", zone, clock=clock, weekdays=(1 + number % 7,))
            case 4:
                return Schedule("cron", zone, expression=f"{number % 4 * 15} {number % 24} * * 1-5")
            case 5:
                start = ahead.replace(microsecond=0) - timedelta(days=60)
                return Schedule("rrule", zone, start=start, expression=f"FREQ=MONTHLY;BYMONTHDAY={1 + number % 28}")
        return Schedule("at", zone, start=ahead)


def _earlier(reminder, state):
    at = reminder.occurrence_at
    return Delivery(reminder.owner, reminder.id, at, ANY_CONVERSATION, 0, "due", reminder.text, at, at, state=state)


def _chunks(numbers):
    numbers = iter(numbers)
    while chunk := list(itertools.islice(numbers, _CHUNK)):
        yield chunk

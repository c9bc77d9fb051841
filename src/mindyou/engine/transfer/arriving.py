"""The state in which an imported reminder starts. Whatever is overdue comes up in conversation, and is never pushed."""

from datetime import date, datetime, timedelta
from typing import Literal

from mindyou.engine.reminders import closing, creating
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.engine.settings.day_clock import day_starts, next_nag
from mindyou.engine.transfer.rows import Arrival
from mindyou.model.delivery import Delivery, to_conversation
from mindyou.model.reminder import Reminder
from mindyou.schedule import build, occurrences


def planned(scope: Scope, new: NewReminder, reading: Reading, created_at: datetime | None = None) -> Reminder:
    """Checked and masked like any new reminder. Its time may be past."""
    reminder = creating.plan(scope, new._replace(author="import"), reading)
    return reminder._replace(created_at=created_at or scope.now)


def on_day(scope: Scope, day: date | None) -> Reading:
    schedule = build.on_day(day, scope.settings.time_zone, day_starts(scope)) if day else None
    return Reading(schedule, schedule.start if schedule else None)


def finished(
    scope: Scope, reminder: Reminder, status: Literal["done", "cancelled", "ended"], at: datetime | None = None
) -> Reminder:
    reminder = closing.at_rest(reminder)._replace(status=status, closed_at=at or scope.now)
    if reminder.scheduled_at and reminder.scheduled_at <= scope.now and not reminder.repeats:
        # Reopened, it is then due at once.
        reminder = reminder._replace(scheduled_at=None, occurrence_at=reminder.scheduled_at)
    return reminder._replace(closed_by=None if status == "ended" else "user")


def caught_up(scope: Scope, arrival: Arrival) -> Arrival:
    """Do now what firing would do with whatever is overdue, but without the pushes."""
    reminder, now = arrival.reminder, scope.now
    if reminder.next_at is None or reminder.next_at > now:
        return arrival
    occurrence, missed, due_at = reminder.occurrence_at or reminder.next_at, 0, reminder.next_at
    if reminder.schedule and reminder.scheduled_at and reminder.scheduled_at <= now:
        occurrence, missed, following = occurrences.catch_up(reminder.schedule, reminder.scheduled_at, now)
        reminder, due_at = reminder._replace(scheduled_at=following), occurrence
    expires_at = due_at + timedelta(seconds=reminder.expires_after) if reminder.expires_after else None
    if expires_at and expires_at < now:
        # Firing records it as missed, and pushes nothing either.
        return arrival
    reminder = closing.at_rest(reminder)._replace(
        occurrence_at=occurrence, due_since=occurrence, closed_at=None, closed_by=None
    )
    if reminder.nag:
        reminder = reminder._replace(again_at=next_nag(scope, now, reminder.nag), again_reason="nag")
    history = [_superseded(delivery, now) for delivery in arrival.deliveries]
    if not reminder.bound:
        return arrival._replace(reminder=reminder._replace(raise_at=now, raise_elsewhere=False), deliveries=history)
    number = max((each.round + 1 for each in history if each.occurrence_at == occurrence), default=0)
    home = to_conversation(reminder.conversation or "")
    waiting = Delivery(scope.owner, reminder.id, occurrence, home, number, "due", reminder.text, now, now)
    return arrival._replace(
        reminder=reminder._replace(first_delivery_at=reminder.first_delivery_at or now),
        deliveries=[*history, waiting._replace(missed=missed, expires_at=expires_at)],
    )


def _superseded(delivery: Delivery, now: datetime) -> Delivery:
    outstanding = delivery.state == "waiting" or (delivery.state == "sent" and delivery.route)
    return closing.withdrawn(delivery, "superseded", now) if outstanding else delivery

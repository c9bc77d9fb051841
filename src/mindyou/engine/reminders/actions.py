"""What a person or an agent does to a reminder once it exists."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Literal

from mindyou.engine.reminders import closing, lookup, receipts, rounds, timing
from mindyou.engine.reminders.creating import require_room
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.timing import Reading, Timing
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import ACTIVE_REMINDERS
from mindyou.model.reminder import Reminder
from mindyou.schedule import occurrences
from mindyou.schedule.shown import shown
from mindyou.store import reminders

Actor = Literal["user", "agent"]


def change(scope: Scope, reminder_id: int, how: Callable[[Reminder], Reminder]) -> Reminder:
    """Apply `how` to the stored reminder in one transaction, and count it as a revision if it made a difference."""
    with scope.db.transaction(scope.owner):
        before = lookup.get(scope, reminder_id)
        after = how(before)
        if after != before:
            after = after._replace(revision=before.revision + 1, updated_at=scope.now)
            reminders.save(scope.db, after)
        return after


def done(scope: Scope, reminder_id: int, by: Actor = "user") -> Reminder:
    """Of a repeating reminder, only the occurrence that has come. Saying it twice changes nothing more."""

    def how(reminder: Reminder) -> Reminder:
        if not reminder.is_open:
            return reminder
        closing.withdraw_deliveries(scope, reminder, "closed")
        if reminder.repeats:
            return closing.occurrence_closed(_skipped_to(reminder, scope.now), by, scope.now)
        return closing.at_rest(reminder)._replace(status="done", closed_at=scope.now, closed_by=by)

    return change(scope, reminder_id, how)


def cancel(scope: Scope, reminder_id: int, by: Actor = "user") -> Reminder:
    def how(reminder: Reminder) -> Reminder:
        if reminder.status == "cancelled":
            return reminder
        closing.withdraw_deliveries(scope, lookup.get_open(scope, reminder_id), "closed")
        return closing.at_rest(reminder)._replace(status="cancelled", closed_at=scope.now, closed_by=by)

    return change(scope, reminder_id, how)


def reopen(scope: Scope, reminder_id: int) -> Reminder:
    """It waits for its time again or, if that has passed, is due."""

    def how(reminder: Reminder) -> Reminder:
        if reminder.is_open and reminder.closed_by is None:
            return reminder
        if not reminder.is_open:
            require_room(scope, ACTIVE_REMINDERS + 1)
        was_open, reminder = reminder.is_open, reminder._replace(closed_at=None, closed_by=None)
        if not was_open:
            reminder = _restarted(scope, reminder)
        if reminder.scheduled_at is not None and not (was_open and reminder.occurrence_at):
            return reminder
        occurrence = reminder.occurrence_at or scope.now
        reminder = reminder._replace(occurrence_at=occurrence, due_since=occurrence)
        if reminder.bound or reminder.nag:
            return reminder._replace(again_at=scope.now, again_reason="snooze")
        return reminder._replace(raise_at=scope.now, raise_elsewhere=False)

    return change(scope, reminder_id, how)


def pause(scope: Scope, reminder_id: int) -> Reminder:
    return change(scope, reminder_id, lambda _: lookup.get_open(scope, reminder_id)._replace(status="paused"))


def resume(scope: Scope, reminder_id: int) -> Reminder:
    """A repeating reminder goes on from now. A one-shot whose time has passed is delivered late."""

    def how(reminder: Reminder) -> Reminder:
        return _restarted(scope, reminder) if lookup.get_open(scope, reminder_id).status == "paused" else reminder

    return change(scope, reminder_id, how)


def run(scope: Scope, reminder_id: int) -> Reminder:
    """Deliver it now as well. Its schedule does not move."""

    def how(reminder: Reminder) -> Reminder:
        if lookup.get_open(scope, reminder_id).status == "paused":
            raise MindyouError("not_allowed", "lifecycle.paused", id=reminder_id)
        if not scope.is_on:
            raise MindyouError("not_allowed", "lifecycle.switched_off")
        return rounds.by_hand(scope, reminder)

    return change(scope, reminder_id, how)


def snooze(scope: Scope, reminder_id: int, words: str) -> Receipt:
    """Bring the open occurrence back later, and keep quiet until then."""
    reading = _snooze_time(scope, lookup.get(scope, reminder_id), words)

    def how(reminder: Reminder) -> Reminder:
        # Someone who has just been reminded may well ask to hear it again, though arriving has closed it.
        if reminder.status == "cancelled" or reminder.closed_by in ("user", "agent"):
            lookup.get_open(scope, reminder_id)
        closing.withdraw_deliveries(scope, reminder, "snoozed")
        return _snoozed(scope, reminder, reading)._replace(status="active", closed_at=None, closed_by=None)

    return receipts.issue(scope, change(scope, reminder_id, how), reading.notes)


def delete(scope: Scope, reminder_id: int) -> None:
    """Erase it and its deliveries. This works on a damaged row too."""
    if not reminders.delete(scope.db, scope.owner, lookup.checked_id(reminder_id)):
        raise lookup.not_found(reminder_id)


def _restarted(scope: Scope, reminder: Reminder) -> Reminder:
    reminder = reminder._replace(status="active")
    if not reminder.repeats or reminder.scheduled_at is None:
        return reminder
    ahead = _skipped_to(reminder, scope.now).scheduled_at
    # A series that ran out meanwhile still gets its last occurrence, which is what closes it.
    return reminder._replace(scheduled_at=ahead or reminder.scheduled_at)


def _skipped_to(reminder: Reminder, instant: datetime) -> Reminder:
    """With every occurrence up to the instant counted as having come."""
    if reminder.schedule is None or reminder.scheduled_at is None or reminder.scheduled_at > instant:
        return reminder
    caught = occurrences.catch_up(reminder.schedule, reminder.scheduled_at, instant)
    return reminder._replace(occurrence_at=caught.occurrence, scheduled_at=caught.next)


def _snooze_time(scope: Scope, reminder: Reminder, words: str) -> Reading:
    """People give a snooze as a bare length too: "10 minutes", "半小时"."""
    for attempt in (words, f"in {words}", f"{words}后"):
        try:
            reading = timing.read(scope, Timing(when=attempt), reminder.schedule)
        except MindyouError as error:
            if error.code == "unreadable_time":
                continue
            raise
        if reading.schedule and reading.schedule.repeats:
            raise MindyouError("invalid_rule", "lifecycle.snooze_repeats", field="when")
        return reading
    raise MindyouError("unreadable_time", "lifecycle.snooze_unreadable", field="when", words=shown(words))


def _snoozed(scope: Scope, reminder: Reminder, reading: Reading) -> Reminder:
    assert reading.schedule and reading.first
    if not reminder.timed and not reminder.repeats:
        rested = closing.at_rest(reminder)
        return rested._replace(schedule=reading.schedule, scheduled_at=reading.first, time_text=reading.time_text)
    reminder, until = _skipped_to(reminder, scope.now), reading.first
    if reading.schedule.all_day and reminder.timed:
        usual = scope.local(reminder.occurrence_at or reminder.scheduled_at or scope.now, reading.schedule.zone)
        until = datetime.combine(scope.local(until, reading.schedule.zone).date(), usual.timetz()).astimezone(UTC)
    if until <= scope.now:
        raise MindyouError("not_future", "lifecycle.snooze_past", field="when")
    occurrence, passed = reminder.occurrence_at, until
    ahead = None if reminder.due_since or reminder.again_at else reminder.scheduled_at
    if ahead and (ahead <= until or not reminder.repeats):
        # With nothing open, it is the coming occurrence that moves.
        occurrence, passed = ahead, max(ahead, until)
    rested = closing.at_rest(_skipped_to(reminder, passed))._replace(occurrence_at=occurrence)
    if reading.schedule.all_day and not reminder.timed and not reminder.bound:
        return rested._replace(raise_at=until, raise_elsewhere=False)
    return rested._replace(again_at=until, again_reason="snooze")

"""Changing a reminder's words, time or options. Its id and history stay."""

from collections.abc import Sequence
from typing import NamedTuple

from mindyou.catalogue import phrase
from mindyou.engine.reminders import actions, closing, fields, lookup, receipts, timing
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.timing import Reading, Timing
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import SHORTEST_INTERVAL_SECONDS
from mindyou.model.reminder import Author, Reminder, title_from
from mindyou.model.schedule import Schedule
from mindyou.model.text import language_of


class Edit(NamedTuple):
    """None leaves a field alone. 0 removes `expires_after` or `nag`."""

    text: str | None = None
    title: str | None = None
    timing: Timing = Timing()
    channels: Sequence[str] | None = None
    until_done: bool | None = None
    important: bool | None = None
    expires_after: int | None = None
    nag: int | None = None


def edit(scope: Scope, reminder_id: int, changes: Edit, revision: int | None = None, by: Author = "user") -> Receipt:
    """`revision` is the one that the editor last saw; the edit is refused if there has been another since."""
    if changes == Edit():
        raise MindyouError("invalid_selector", "lifecycle.empty_edit")
    notes = []

    def how(reminder: Reminder) -> Reminder:
        if revision not in (None, lookup.get_open(scope, reminder_id).revision):
            raise MindyouError("schedule_conflict", "lifecycle.conflict", field="revision", id=reminder_id)
        reminder = _reworded(reminder, changes, by)
        if changes.text is not None and reminder.text != changes.text.strip():
            notes.append(phrase("receipts.masked"))
        if changes.timing != Timing():
            reading = timing.read(scope, changes.timing, reminder.schedule)
            notes.extend(reading.notes)
            reminder = _retimed(scope, reminder, reading)
        return _with_options(scope, reminder, changes)

    return receipts.issue(scope, actions.change(scope, reminder_id, how), notes)


def _reworded(reminder: Reminder, changes: Edit, by: Author) -> Reminder:
    title = None if changes.title is None else fields.title(changes.title)
    text = reminder.text if changes.text is None else fields.text(changes.text)
    if title is None or title == reminder.title:
        title = reminder.title if reminder.has_own_title else title_from(text)
    author = reminder.author if text == reminder.text else by
    return reminder._replace(text=text, title=title, language=language_of(text), author=author)


def _retimed(scope: Scope, reminder: Reminder, reading: Reading) -> Reminder:
    if reading.schedule is None or (reminder.schedule and _same_rule(reminder.schedule, reading.schedule)):
        return reminder
    # A one-shot that is moved is no longer due. An occurrence of a series that has come still is.
    if not reminder.repeats:
        closing.withdraw_deliveries(scope, reminder, "rescheduled")
        reminder = closing.at_rest(reminder)._replace(occurrence_at=None)
    return reminder._replace(schedule=reading.schedule, scheduled_at=reading.first, time_text=reading.time_text)


def _same_rule(old: Schedule, new: Schedule) -> bool:
    """Giving the same interval again must not start a new grid."""
    return old == new or (new.kind in ("every", "rrule") and old._replace(start=new.start) == new)


def _with_options(scope: Scope, reminder: Reminder, changes: Edit) -> Reminder:
    if changes.channels is not None:
        reminder = reminder._replace(channels=fields.channel_names(scope, changes.channels))
    if changes.important is not None:
        reminder = reminder._replace(important=bool(changes.important))
    if changes.expires_after is not None:
        reminder = reminder._replace(expires_after=fields.seconds(changes.expires_after or None, "expires_after", 1))
    if changes.until_done is not None:
        reminder = reminder._replace(until_done=bool(changes.until_done))
    nag = reminder.nag if reminder.until_done else None
    if changes.nag is not None:
        nag = fields.seconds(changes.nag or None, "nag", SHORTEST_INTERVAL_SECONDS)
    return reminder if nag == reminder.nag else _with_nag(scope, reminder, nag)


def _with_nag(scope: Scope, reminder: Reminder, nag: int | None) -> Reminder:
    reminder = reminder._replace(nag=nag, until_done=reminder.until_done or nag is not None)
    if reminder.again_reason == "snooze":
        return reminder
    if nag is None or (reminder.schedule and reminder.due_since is None):
        return reminder._replace(again_at=None, again_reason=None)
    return reminder._replace(again_at=scope.next_nag(nag), again_reason="nag")

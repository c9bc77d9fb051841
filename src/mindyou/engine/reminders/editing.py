"""Changing a reminder's words, time or options. Its id and history stay."""

from collections.abc import Sequence
from typing import NamedTuple

from mindyou.catalogue import phrase
from mindyou.engine.reminders import fields, receipts, saving, timing
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.timing import Reading, Timing
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.errors import MindyouError
from mindyou.model.lifecycle import ReminderState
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
    ends_snooze: bool = False
    """`timing` replaces a snooze even if it is the schedule that the reminder already has."""


def edit(scope: Scope, reminder_id: int, changes: Edit, revision: int | None = None, by: Author = "user") -> Receipt:
    """`revision` is the one that the editor last saw; the edit is refused if there has been another since."""
    if changes == Edit():
        raise MindyouError("invalid_selector", "reminders.empty_edit")
    notes = []

    def transition(state: ReminderState) -> ReminderState:
        reminder = _reworded(lifecycle.require_open(state.reminder), changes, by)
        if changes.text is not None and reminder.text != changes.text.strip():
            notes.append(phrase("reminders.receipt_masked"))
        state = state._replace(reminder=reminder)
        if changes.timing != Timing():
            reading = timing.read(scope, changes.timing, reminder.schedule)
            notes.extend(reading.notes)
            state = _retimed(scope, state, reading, changes.ends_snooze)
            if reminder.is_snoozed and not state.reminder.is_snoozed:
                notes.append(phrase("reminders.receipt_snooze_ended"))
            elif reminder.is_snoozed:
                notes.append(phrase("reminders.receipt_still_snoozed", id=reminder_id))
        return _with_options(scope, state, changes)

    return receipts.issue(scope, saving.change(scope, reminder_id, transition, revision), notes)


def _reworded(reminder: Reminder, changes: Edit, by: Author) -> Reminder:
    title = None if changes.title is None else fields.title(changes.title)
    text = reminder.text if changes.text is None else fields.text(changes.text)
    if title is None or title == reminder.title:
        title = reminder.title if reminder.has_own_title else title_from(text)
    author = reminder.author if text == reminder.text else by
    return reminder._replace(text=text, title=title, language=language_of(text), author=author)


def _retimed(scope: Scope, state: ReminderState, reading: Reading, ends_snooze: bool) -> ReminderState:
    old, new = state.reminder.schedule, reading.schedule
    if new is None or reading.first is None:
        return state
    if old and _same_rule(old, new) and not (ends_snooze and state.reminder.is_snoozed):
        return lifecycle.with_same_rule(state, scope, old._replace(zone=new.zone))
    return lifecycle.rescheduled(state, scope, new, reading.first, reading.time_text)


def _same_rule(old: Schedule, new: Schedule) -> bool:
    """Whether the occurrences stay. The same interval keeps its grid, and an instant is the same in any zone."""
    if old.kind in ("after", "at", "every") and not (old.all_day or old.workdays):
        old = old._replace(zone=new.zone)
    return old == new or (new.kind in ("every", "rrule") and old._replace(start=new.start) == new)


def _with_options(scope: Scope, state: ReminderState, changes: Edit) -> ReminderState:
    reminder = state.reminder
    if changes.channels is not None:
        reminder = reminder._replace(channels=fields.channel_names(scope, changes.channels))
    if changes.important is not None:
        reminder = reminder._replace(important=bool(changes.important))
    state = state._replace(reminder=reminder)
    if changes.expires_after is not None:
        state = lifecycle.with_expiry(state, fields.seconds(changes.expires_after or None, "expires_after", 1))
    nag = fields.seconds(changes.nag or None, "nag", SHORTEST_INTERVAL_SECONDS)
    if changes.until_done is not None and not nag:
        state = lifecycle.with_until_done(state, scope, bool(changes.until_done))
    return state if changes.nag is None or nag == state.reminder.nag else lifecycle.with_nag(state, scope, nag)

"""What a person or an agent does to a reminder once it exists. Each action returns it as it is afterwards."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from math import ceil
from typing import Literal, NamedTuple

from mindyou.catalogue import phrase
from mindyou.engine import watch_files
from mindyou.engine.reminders import additions, fields, lookup, receipts, saving, timing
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
from mindyou.schedule.shown import shown
from mindyou.store import channels, reminders

Actor = Literal["user", "agent"]


def done(scope: Scope, reminder_id: int, by: Actor = "user", occurrence: datetime | None = None) -> Reminder:
    """Close the reminder or its open occurrence. With `occurrence`, nothing changes if a later one has come since."""
    transition = _for(scope, occurrence, lambda state: lifecycle.done(state, scope, by))
    return saving.change(scope, reminder_id, transition)


def done_with_receipt(scope: Scope, reminder_id: int, by: Actor = "user") -> Receipt:
    """Like `done`, with a warning if it is a series that had nothing due, whose next time therefore still comes."""
    before = lookup.get(scope, reminder_id)
    after = done(scope, reminder_id, by)
    if not after.is_open or lifecycle.can_be_done(before, scope.now) or lifecycle.was_just_done(before, scope.now):
        return Receipt(after)
    return Receipt(after, (scope.warning(phrase("reminders.receipt_nothing_due"), after.language),))


def cancel(scope: Scope, reminder_id: int, by: Actor = "user") -> Reminder:
    return saving.change(scope, reminder_id, lambda state: lifecycle.cancelled(state, scope, by))


def reopen(scope: Scope, reminder_id: int) -> Reminder:
    """Undo the latest done, cancel, snooze or skip, or make due again what settled or expired."""

    def transition(state: ReminderState) -> ReminderState:
        return lifecycle.reopened(state if state.reminder.undo else lifecycle.with_expiry_applied(state, scope), scope)

    return saving.change(scope, reminder_id, transition)


def pause(scope: Scope, reminder_id: int) -> Reminder:
    return saving.change(scope, reminder_id, lifecycle.paused)


def resume(scope: Scope, reminder_id: int) -> Reminder:
    return saving.change(scope, reminder_id, lambda state: lifecycle.resumed(state, scope))


def run(scope: Scope, reminder_id: int) -> Reminder:
    """Deliver an extra occurrence now. Refused while mindyou is off."""

    def transition(state: ReminderState) -> ReminderState:
        state = lifecycle.run(state, scope, escalates=bool(channels.defaults(scope.db, [scope.owner])))
        if not scope.is_on:
            raise MindyouError("not_allowed", "reminders.switched_off")
        return state

    return saving.change(scope, reminder_id, transition)


def snooze(
    scope: Scope,
    reminder_id: int,
    when: str | timedelta | datetime,
    occurrence: datetime | None = None,
    asked_at: datetime | None = None,
) -> Receipt:
    """Silence the reminder until `when`. With `occurrence`, nothing changes if a later one has come since.

    With `asked_at`, `when` counts from then. If it has passed since, the reminder comes back in a second.
    """
    reading = _snooze_time(scope.at(asked_at) if asked_at else scope, lookup.get(scope, reminder_id).schedule, when)

    def transition(state: ReminderState) -> ReminderState:
        assert reading.schedule and reading.first
        until = reading.first
        if reading.schedule.all_day and state.reminder.timed:
            until = _at_its_usual_time(scope, state.reminder, scope.local(until, reading.schedule.zone))
        if asked_at:
            until = max(until, scope.now + timedelta(seconds=1))
        return lifecycle.snoozed(state, scope, until, reading.schedule, reading.time_text)

    return receipts.issue(scope, saving.change(scope, reminder_id, _for(scope, occurrence, transition)), reading.notes)


def skip(
    scope: Scope, reminder_id: int, when: str | datetime | None = None, to: str | datetime | None = None
) -> Receipt:
    """Leave out a series' next event, or those that `when` names. With `to`, move that one event there instead."""
    notes = []

    def transition(state: ReminderState) -> ReminderState:
        planned = additions.skipping(scope, lifecycle.require_open(state.reminder), when, to)
        notes.extend(planned.notes)
        return lifecycle.skipped(state, scope, planned.schedule, planned.first, planned.closes)

    reminder = saving.change(scope, reminder_id, transition)
    return Receipt(reminder, tuple(scope.warning(note, reminder.language) for note in notes))


def each_of(scope: Scope, act: Callable[[Scope, int], Receipt], reminder_ids: Sequence[int]) -> list[Receipt]:
    """Apply one action to several reminders. If any is refused, none changes."""
    with scope.db.transaction(scope.owner):
        return [act(scope, reminder_id) for reminder_id in dict.fromkeys(reminder_ids)]


def delete(scope: Scope, reminder_id: int) -> None:
    """Erase it, its deliveries and a watch's output. This works on a damaged row too."""
    found = reminders.by_id(scope.db, scope.owner, [reminder_id] if 0 < lookup.checked_id(reminder_id) < 2**63 else [])
    if not reminders.delete(scope.db, scope.owner, reminder_id):
        raise lookup.not_found(reminder_id)
    if found and (files := watch_files.of(scope, found[reminder_id])):
        files.erase()


def _for(scope: Scope, occurrence: datetime | None, transition: saving.Transition) -> saving.Transition:
    """The transition, made to do nothing once an occurrence later than this one has come."""
    return lambda state: state if occurrence and lifecycle.is_past(state, scope, occurrence) else transition(state)


def _snooze_time(scope: Scope, current: Schedule | None, when: object) -> Reading:
    """Read an instant, a length, or words for either, such as "3pm", "10 minutes" or "半小时"."""
    if isinstance(when, timedelta) and when <= timedelta(0):
        raise MindyouError("not_future", "reminders.snooze_past", field="when")
    if isinstance(when, timedelta | datetime):
        given = Timing(at=when) if isinstance(when, datetime) else Timing(after=ceil(when.total_seconds()))
        return timing.read(scope, given, current)
    if not isinstance(when, str):
        raise MindyouError("invalid_argument", "reminders.snooze_type", field="when", kind=type(when).__name__)
    for attempt in (when, f"in {when}", f"{when}后"):
        try:
            reading = timing.read(scope, Timing(when=attempt), current)
        except MindyouError as error:
            if error.code == "unreadable_time":
                continue
            raise
        if reading.schedule and reading.schedule.repeats:
            raise MindyouError("invalid_rule", "reminders.snooze_repeats", field="when")
        return reading
    raise MindyouError("unreadable_time", "reminders.snooze_unreadable", field="when", words=shown(when))


def _at_its_usual_time(scope: Scope, reminder: Reminder, day: datetime) -> datetime:
    """That day, at the clock time of the reminder's latest occurrence, or else of its first."""
    usual = reminder.occurrence_at or reminder.scheduled_at or scope.now
    if reminder.schedule and reminder.scheduled_at and reminder.scheduled_at <= scope.now:
        usual, _, _ = scope.catch_up(reminder.schedule, reminder.scheduled_at, scope.now)
    return datetime.combine(day.date(), usual.astimezone(day.tzinfo).timetz()).astimezone(UTC)


class Edit(NamedTuple):
    """The changes to make. None leaves a field alone, and 0 removes `expires_after` or `nag`."""

    text: str | None = None
    title: str | None = None
    timing: Timing = Timing()
    channels: Sequence[str] | None = None
    until_done: bool | None = None
    important: bool | None = None
    expires_after: int | None = None
    nag: int | None = None
    conversation: str | None = None
    """Bind it to this one."""
    on: str | None = None
    """`KIND[:VALUE]`, or "none" to take its trigger away."""
    ends_snooze: bool = False
    """`timing` replaces a snooze even if it is the schedule that the reminder already has."""


def edit(scope: Scope, reminder_id: int, changes: Edit, revision: int | None = None, by: Author = "user") -> Receipt:
    """Apply the changes, keeping the id and history. With `revision`, refuse if there has been another since."""
    if changes == Edit():
        raise MindyouError("invalid_selector", "reminders.empty_edit")
    notes = []

    def transition(state: ReminderState) -> ReminderState:
        reminder = _reworded(lifecycle.require_open(state.reminder), changes, by)
        if changes.text is not None and reminder.text != changes.text.strip():
            notes.append(phrase("reminders.receipt_masked"))
        state = state._replace(reminder=reminder)
        if changes.timing != Timing():
            reading = additions.for_edit(scope, reminder, changes.timing)
            notes.extend(reading.notes)
            state = _retimed(scope, state, reading, changes.ends_snooze)
            if reminder.is_snoozed and not state.reminder.is_snoozed:
                notes.append(phrase("reminders.receipt_snooze_ended"))
            elif reminder.is_snoozed:
                notes.append(phrase("reminders.receipt_still_snoozed", id=reminder_id))
        return _with_options(scope, state, changes)

    return receipts.issue(scope, saving.change(scope, reminder_id, transition, revision), notes)


def _reworded(reminder: Reminder, changes: Edit, by: Author) -> Reminder:
    """Apply a new text or title. A title that was derived from the text follows it."""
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
    if old and (old.interval or new.interval) and reading.first == old.start and reading.first <= scope.now:
        # Only what follows its completion changes. The occurrence that has come stays as it is.
        return lifecycle.with_same_rule(state, scope, new)
    if old and _same_rule(old, new) and not (ends_snooze and state.reminder.is_snoozed):
        return lifecycle.with_same_rule(state, scope, old._replace(zone=new.zone))
    return lifecycle.rescheduled(state, scope, new, reading.first, reading.time_text)


def _same_rule(old: Schedule, new: Schedule) -> bool:
    """Whether both give the same occurrences. The same interval keeps its grid, and an instant ignores its zone."""
    if old.kind in ("after", "at", "every") and old.is_plain and not (old.all_day or old.workdays):
        old = old._replace(zone=new.zone)
    return old == new or (new.kind in ("every", "rrule") and old._replace(start=new.start) == new)


def _with_options(scope: Scope, state: ReminderState, changes: Edit) -> ReminderState:
    reminder = state.reminder
    if changes.channels is not None:
        reminder = reminder._replace(channels=fields.channel_names(scope, changes.channels))
    if changes.important is not None:
        reminder = reminder._replace(important=bool(changes.important))
    state = state._replace(reminder=reminder)
    if changes.on is not None:
        state = lifecycle.with_trigger(state, scope, None if changes.on == "none" else fields.trigger(changes.on))
    if changes.conversation is not None:
        state = lifecycle.bound_to(state, scope, fields.name(changes.conversation, "conversation"))
    if changes.expires_after is not None:
        state = lifecycle.with_expiry(state, fields.seconds(changes.expires_after or None, "expires_after", 1))
    nag = fields.seconds(changes.nag or None, "nag", SHORTEST_INTERVAL_SECONDS)
    if changes.until_done is not None and not nag:
        state = lifecycle.with_until_done(state, scope, bool(changes.until_done))
    return state if changes.nag is None or nag == state.reminder.nag else lifecycle.with_nag(state, scope, nag)

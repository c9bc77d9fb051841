"""Keeping a reminder in step with the calendar that it was imported from, until the user changes it."""

from typing import Literal, NamedTuple

from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.lifecycle import ReminderState
from mindyou.model.reminder import Reminder
from mindyou.schedule import occurrences
from mindyou.store.reminder_json import encode_schedule
from mindyou.transfer.rows import fingerprint

Verdict = Literal["same", "follow", "edited"]


class Version(NamedTuple):
    """What is remembered of an item from one import to the next. Stored as text, in `Reminder.source_version`."""

    sequence: int
    modified: int
    """The digits of its last change, or 0. With `sequence`, it tells an older file from a newer one."""
    file: str
    """A fingerprint of the file's path, for an item whose id may be another file's too."""
    said: str
    """A fingerprint of the item."""
    made: str = ""
    """A fingerprint of the reminder that was made of it."""
    status: str = ""


def versioned(reminder: Reminder, version: Version) -> Reminder:
    """The reminder, remembering that it was made of this version of its item."""
    whole = version._replace(made=_made(reminder), status=reminder.status)
    return reminder._replace(source_version=" ".join(map(str, whole)))


def version_of(reminder: Reminder) -> Version | None:
    """None for a reminder that an earlier release imported."""
    match (reminder.source_version or "").split():
        case [sequence, modified, file, said, made, status] if len(numbers := sequence + modified) < 40:
            return Version(int(sequence), int(modified), file, said, made, status) if numbers.isdecimal() else None
    return None


def verdict(stored: Reminder, incoming: Reminder) -> Verdict:
    """Whether the item has changed since it was imported and, if so, whether the user has changed its reminder."""
    old, new = version_of(stored), version_of(incoming)
    if new is None:
        return "same"
    if old is None:
        if not (stored.is_open or incoming.is_open) or (_made(stored), stored.is_open) == (new.made, incoming.is_open):
            return "same"
        return "follow" if stored.revision == 1 else "edited"
    if (
        old.said == new.said
        or new.sequence < old.sequence
        or (old.sequence == new.sequence and 0 < new.modified < old.modified)
    ):
        return "same"
    closed_by_user = not stored.is_open and stored.closed_by in ("user", "agent") and stored.status != old.status
    reopened_by_user = stored.is_open and old.status in ("done", "cancelled")
    if _made(stored) == old.made and not (closed_by_user or reopened_by_user):
        return "follow"
    return "edited" if stored.is_open or incoming.is_open else "same"


def follow(scope: Scope, stored: Reminder, incoming: Reminder) -> Reminder:
    """Give the stored reminder what the calendar now says. Its id, history, channels and the like stay."""

    def transition(state: ReminderState) -> ReminderState:
        held, schedule = state.reminder, incoming.schedule
        first = incoming.due_since or incoming.scheduled_at
        if schedule and schedule.repeats and held.repeats and held.is_open and incoming.is_open:
            # Go on from where it had got to: neither repeat what is done, nor drop what is about to fire.
            reached = occurrences.just_before(min(held.scheduled_at or scope.now, scope.now))
            first = occurrences.next_after(schedule, max(reached, held.occurrence_at or reached))
        return lifecycle.followed(state, scope, incoming, first)

    return saving.change(scope, stored.id, transition)


def _made(reminder: Reminder) -> str:
    return fingerprint(reminder.title, reminder.text, reminder.schedule and encode_schedule(reminder.schedule))[:12]

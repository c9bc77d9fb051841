"""The changes that a reply can make to one reminder, each with the line that tells the person what came of it.

They take two scopes: `scope` is now, and `sent` is when the reply was sent, from which its words are read.
"""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import actions, lookup, timing
from mindyou.engine.replies import wording
from mindyou.engine.runtime import Scope
from mindyou.language.phone import is_clock_alone
from mindyou.language.times import parse_time
from mindyou.model import lifecycle
from mindyou.model.lifecycle import ReminderState
from mindyou.model.reminder import Reminder

# A service's clock is not ours, so a reply that seems a little older than an occurrence may still be about it.
CLOCK_SKEW = timedelta(seconds=30)


class Result(NamedTuple):
    line: str
    changed: Reminder | None = None
    """The reminder as the reply left it. None if nothing changed."""


def done(scope: Scope, sent: Scope, reminder: Reminder, occurrence: datetime | None, language: Language) -> Result:
    if refusal := why_not(scope, sent, reminder, occurrence, language):
        return refusal
    closed = actions.done(scope, reminder.id) if _can_be_done(scope, reminder) else reminder
    if closed.revision == reminder.revision:
        return Result(_line(scope, "nothing_due", reminder, language))
    return Result(_line(scope, "done_for_now" if closed.is_open else "done", closed, language), closed)


def cancel(scope: Scope, reminder: Reminder, language: Language) -> Result:
    if not reminder.is_open:
        return _closed(scope, reminder, language)
    closed = actions.cancel(scope, reminder.id)
    return Result(_line(scope, "cancelled_series" if closed.repeats else "cancelled", closed, language), closed)


def snooze(
    scope: Scope, sent: Scope, reminder: Reminder, occurrence: datetime | None, when: str, language: Language
) -> Result:
    """Snooze it as of when the reply was sent. If that time has passed meanwhile, it comes back at once."""
    if refusal := why_not(scope, sent, reminder, occurrence, language, may_have_ended=True):
        return refusal
    if reminder.status == "paused":
        return Result(_line(scope, "paused", reminder, language))
    asked_at = sent.now
    if (coming := _not_yet_due(scope, reminder)) and occurrence is None:
        read = parse_time(when, now=sent.local(sent.now), day_starts=sent.day_starts)
        if read and read.schedule.kind == "after" and read.upcoming(1)[0] < coming:
            # "An hour" could count from now, and bring it forward, or from its own time.
            return Result(_line(scope, "not_due_yet", reminder, language))
        its_day = datetime.combine((local := scope.local(coming)).date(), scope.day_starts, local.tzinfo)
        if its_day > sent.now and is_clock_alone(when, its_day):
            asked_at = its_day.astimezone(UTC)
    later = actions.snooze(scope, reminder.id, when, asked_at=asked_at).reminder
    if later.raise_at and (hour := timing.date_push_time(scope, later, later.raise_at)):
        # Snoozed to a day, a series of dates would only come up in a conversation.
        actions.reopen(scope, reminder.id)
        later = actions.snooze(scope, reminder.id, hour, asked_at=sent.now).reminder
    is_over = later.next_at is not None and later.next_at <= scope.now + timedelta(seconds=1)
    return Result(_line(scope, "snooze_over" if is_over else "snoozed", later, language), later)


def undo(scope: Scope, reminder: Reminder, revision: int | None, language: Language) -> Result:
    """Take back its latest done, cancel or snooze. With `revision`, only if nothing has happened to it since.

    A first revision has had none, so there it is the making of the reminder that is taken back.
    """
    if revision == 1 == reminder.revision:
        return cancel(scope, reminder, language)
    if revision is not None and (revision != reminder.revision or reminder.undo is None):
        return Result(_line(scope, "too_late_to_undo", reminder, language))
    opened = actions.reopen(scope, reminder.id)
    if opened.revision == reminder.revision:
        return Result(_line(scope, "nothing_to_undo_for", reminder, language))
    waits = opened.due_since is None and wording.next_time(scope, opened, language)
    return Result(_line(scope, "reopened_for" if waits else "reopened", opened, language), opened)


def why_not(
    scope: Scope,
    sent: Scope,
    reminder: Reminder,
    occurrence: datetime | None,
    language: Language,
    may_have_ended: bool = False,
) -> Result | None:
    """The answer to a reply about an occurrence that is closed or past. None if it can be acted on."""
    by_a_person = reminder.closed_by in ("user", "agent")
    if not reminder.is_open and (by_a_person or not may_have_ended):
        return _closed(scope, reminder, language)
    meant = occurrence or (sent.now + CLOCK_SKEW if reminder.repeats else None)
    if meant and lifecycle.is_past(ReminderState(lookup.stored(scope, reminder.id)), scope, meant):
        return Result(_line(scope, "past", reminder, language))
    if occurrence and by_a_person:
        return Result(_line(scope, "nothing_due", reminder, language))
    return None


def _can_be_done(scope: Scope, reminder: Reminder) -> bool:
    """Whether a done would close anything. A series on a fixed schedule needs an occurrence that has come."""
    if not (reminder.schedule and reminder.repeats) or reminder.schedule.interval:
        return True
    has_come = reminder.next_at is not None and reminder.next_at <= scope.now
    return bool(has_come or reminder.due_since or reminder.is_snoozed or reminder.closed_by in ("settled", "delivery"))


def _not_yet_due(scope: Scope, reminder: Reminder) -> datetime | None:
    """The time that it waits for, unless it is due or snoozed."""
    waits = reminder.next_at and reminder.next_at > scope.now and not (reminder.due_since or reminder.is_snoozed)
    return reminder.next_at if waits and reminder.closed_by not in ("settled", "delivery") else None


def _closed(scope: Scope, reminder: Reminder, language: Language) -> Result:
    return Result(_line(scope, f"already_{reminder.status}", reminder, language))


def _line(scope: Scope, key: str, reminder: Reminder, language: Language) -> str:
    when = wording.next_time(scope, reminder, language) or say(language, "replies.no_time")
    return say(language, f"replies.{key}", item=wording.named(reminder, language), id=reminder.id, when=when)

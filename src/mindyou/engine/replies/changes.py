"""The changes that a reply can make to one reminder, each with the line that tells the person what came of it.

They take two scopes: `scope` is now, and `sent` is when the reply was sent, from which its words are read.
"""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import actions, lookup, timing, undoing, views
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.replies import wording
from mindyou.engine.runtime import Scope
from mindyou.language.phone import is_clock_alone
from mindyou.language.times import parse_time
from mindyou.model import lifecycle
from mindyou.model.lifecycle import ReminderState
from mindyou.model.reminder import Reminder
from mindyou.schedule.cautions import cautions
from mindyou.schedule.describe import describe
from mindyou.store import state

# A service's clock is not ours, so a reply that seems a little older than an occurrence may still be about it.
CLOCK_SKEW = timedelta(seconds=30)

_MOVES = "reply_moves"
"""The name in the store's `state` of the latest moves, each as [id, the revision that it left, its undo ticket]."""
_MOST_MOVES = 50
# "In two days" is read as a date, but it is a length all the same.
_DAYS = r"\b(?:day|week|month)s?$|后$"


class Result(NamedTuple):
    line: str
    changed: Reminder | None = None
    """The reminder as the reply left it. None if nothing changed."""


def done(scope: Scope, sent: Scope, reminder: Reminder, occurrence: datetime | None, language: Language) -> Result:
    if refusal := why_not(scope, sent, reminder, occurrence, language):
        return refusal
    closed = actions.done(scope, reminder.id) if lifecycle.can_be_done(reminder, scope.now) else reminder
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
    """Snooze it as of when the reply was sent. If that time has passed meanwhile, it comes back at once.

    A one-shot that is not due yet is moved instead, if it is given a day or a clock time.
    """
    if refusal := why_not(scope, sent, reminder, occurrence, language, may_have_ended=True):
        return refusal
    if reminder.status == "paused":
        return Result(_line(scope, "paused", reminder, language))
    asked_at = sent.now
    if (coming := _not_yet_due(scope, reminder)) and occurrence is None:
        read = parse_time(when, now=sent.local(sent.now), day_starts=sent.day_starts)
        is_length = read is not None and (read.schedule.kind == "after" or bool(re.search(_DAYS, when)))
        if read and is_length and read.upcoming(1)[0] < coming:
            # "An hour" could count from now, and bring it forward, or from its own time.
            return Result(_line(scope, "not_due_yet", reminder, language))
        event = views.event_of(reminder) or coming
        its_day = datetime.combine((local := scope.local(event)).date(), scope.day_starts, local.tzinfo)
        if its_day > sent.now and is_clock_alone(when, its_day):
            asked_at = its_day.astimezone(UTC)
        if read and not is_length and (moved := _moved(scope, scope.at(asked_at), reminder, event, when, language)):
            return moved
    later = actions.snooze(scope, reminder.id, when, asked_at=asked_at).reminder
    if later.raise_at and (hour := timing.date_push_time(scope, later, later.raise_at)):
        # Snoozed to a day, a series of dates would only come up in a conversation.
        actions.reopen(scope, reminder.id)
        later = actions.snooze(scope, reminder.id, hour, asked_at=sent.now).reminder
    is_over = later.next_at is not None and later.next_at <= scope.now + timedelta(seconds=1)
    lines = [_line(scope, "snooze_over" if is_over else "snoozed", later, language)]
    if stays := views.coming_event(scope, later):
        lines.append(say(language, "replies.event_stays", when=wording.event_time(scope, later, stays, language)))
    elif coming and later.repeats:
        lines.append(say(language, "replies.series_stays"))
    return Result("\n".join(lines), later)


def _moved(
    scope: Scope, asked: Scope, reminder: Reminder, event: datetime, when: str, language: Language
) -> Result | None:
    """Give a one-shot a new time, which its warnings follow. A day alone keeps its clock time.

    None where a snooze does the job: for a series or a plain date, and for a time that has passed meanwhile.
    """
    old = reminder.schedule
    if old is None or reminder.repeats or reminder.trigger or not (reminder.timed or reminder.warns):
        return None
    reading = timing.read(asked, Timing(when=when), old)
    if (new := reading.schedule) is None or new.start is None:
        return None
    given, start = Timing(schedule=new), new.start
    if new.all_day and not old.all_day:
        start = datetime.combine(scope.local(start, new.zone).date(), scope.local(event, new.zone).timetz())
        given = Timing(at=start, time_zone=new.zone)
    if start <= scope.now:
        return None
    before = lookup.stored(scope, reminder.id)
    moved = actions.edit(scope, reminder.id, actions.Edit(timing=given)).reminder
    if moved.revision == before.revision:
        return Result(_line(scope, "not_moved", moved, language))
    latest = [moved.id, moved.revision, undoing.ticket(scope, [undoing.Step(before, moved)])]
    state.write(scope.db, scope.owner, _MOVES, [*_moves(scope), latest][-_MOST_MOVES:])
    lines = [_line(scope, "moved", moved, language)]
    if moved.schedule and moved.warns:
        lines.append(say(language, "replies.schedule", schedule=describe(moved.schedule, language)))
    notes = [*reading.notes, *cautions(moved.schedule or new, scope.now)]
    return Result("\n".join([*lines, *(note.say(language) for note in notes)]), moved)


def _moves(scope: Scope) -> list[tuple[int, int, str]]:
    return state.read(scope.db, scope.owner, _MOVES) or []


def not_yet(scope: Scope, reminder: Reminder, language: Language) -> Result:
    """Change nothing, and say whether it is in fact still open."""
    is_closed = reminder.closed_by in ("user", "agent") or not reminder.is_open
    return Result(_line(scope, "not_yet_but_closed" if is_closed else "not_yet", reminder, language))


def undo(scope: Scope, reminder: Reminder, revision: int | None, language: Language) -> Result:
    """Take back its latest done, cancel, snooze or move. With `revision`, only if nothing has happened to it since.

    A first revision has had none, so there it is the making of the reminder that is taken back.
    """
    if revision == 1 == reminder.revision:
        return cancel(scope, reminder, language)
    for number, left, ticket in _moves(scope):
        if (number, left) == (reminder.id, reminder.revision) and revision in (None, left):
            (back,) = undoing.take_back(scope, ticket)
            return Result(_line(scope, "reopened_for", back, language), back)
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


def _not_yet_due(scope: Scope, reminder: Reminder) -> datetime | None:
    """The time that it waits for, unless it is due or snoozed."""
    waits = reminder.next_at and reminder.next_at > scope.now and not (reminder.due_since or reminder.is_snoozed)
    return reminder.next_at if waits and reminder.closed_by not in ("settled", "delivery") else None


def _closed(scope: Scope, reminder: Reminder, language: Language) -> Result:
    return Result(_line(scope, f"already_{reminder.status}", reminder, language))


def _line(scope: Scope, key: str, reminder: Reminder, language: Language) -> str:
    when = wording.next_time(scope, reminder, language) or say(language, "replies.no_time")
    return say(language, f"replies.{key}", item=wording.named(reminder, language), id=reminder.id, when=when)

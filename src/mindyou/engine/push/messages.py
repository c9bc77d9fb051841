"""What a push says."""

from datetime import timedelta

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import trigger_words, views
from mindyou.engine.replies import hints, wording
from mindyou.engine.runtime import Scope
from mindyou.model.channel import Channel, Message
from mindyou.model.delivery import DIGEST, Delivery
from mindyou.model.reminder import Reminder, title_from
from mindyou.model.text import language_of
from mindyou.schedule import occurrences
from mindyou.schedule.moments import relative

_DETAIL_CHARACTERS = 400
_DETAIL_LINES = 5
_LATE = timedelta(minutes=2)


def message(scope: Scope, push: Delivery, reminder: Reminder | None, push_id: str, channel: Channel | None) -> Message:
    """The title and lines of a push, ending with how to answer it on that channel.

    `reminder` is None for a digest, and for a reminder whose row is damaged. `channel` is None for a relay.
    """
    if push.reminder_id == DIGEST:
        title, *lines = push.text.split("\n")
        return Message(push_id, title, tuple(hints.for_digest(scope, channel, lines)))
    language = reminder.language if reminder else language_of(push.text)
    title = reminder.title if reminder else title_from(push.text)
    lines = [] if title == push.text else push.text.split("\n")
    if lines and title == title_from(push.text):
        title = say(language, "deliveries.untitled")
    if reminder and reminder.important:
        title = f"⭐ {title}"
    lines += _what_happened(reminder, language) if reminder else []
    # Only these lines change between attempts. They come last, so that the parts before them stay as they were.
    footer = " ".join(_notes(scope, push, reminder, language))
    how_to_answer, offered = hints.for_push(scope, channel, reminder, push) if reminder else ([], ())
    return Message(push_id, title, (*lines, footer, *how_to_answer), push.reminder_id, push.occurrence_at, offered)


def _what_happened(reminder: Reminder, language: Language) -> list[str]:
    """The lines on what made a reminder with a trigger due, with the end of its detail."""
    cause = trigger_words.came_by(reminder, language)
    detail = reminder.outcome.detail if reminder.outcome and reminder.outcome.detail else ""
    return [cause[0].upper() + cause[1:], *detail[-_DETAIL_CHARACTERS:].splitlines()[-_DETAIL_LINES:]] if cause else []


def _notes(scope: Scope, push: Delivery, reminder: Reminder | None, language: Language) -> list[str]:
    """The footer's sentences: when it was due, whether it is late, and how many occurrences were missed."""
    if reminder and (left := views.countdown(scope, reminder, language, push.occurrence_at)):
        return [say(language, "deliveries.warning", id=push.reminder_id, left=left)]
    schedule = reminder.schedule if reminder else None
    due_at = push.occurrence_at if push.reason == "due" else push.created_at
    if reminder and push.reason == "due":
        # A warning that is sent once its event has come speaks of the event.
        due_at = views.event_of(reminder, due_at) or due_at
    is_by_time = push.reason == "due" and not (reminder and reminder.was_triggered)
    all_day = is_by_time and schedule is not None and occurrences.is_all_day(schedule, due_at)
    when = wording.moment(scope, due_at, reminder, language, timed=not all_day)
    notes = [say(language, f"deliveries.{_occasion(push, reminder)}", id=push.reminder_id, when=when)]
    if scope.now - due_at >= (timedelta(days=1) if all_day else _LATE):
        notes.append(say(language, "deliveries.late", ago=relative(due_at, scope.now, language)))
    if push.missed:
        notes.append(say(language, "deliveries.missed", count=push.missed))
    return notes


def _occasion(push: Delivery, reminder: Reminder | None) -> str:
    """The name of the sentence that says why this push has come."""
    if push.reason == "nag":
        return "nag"
    if push.reason == "snooze":
        return "snoozed"
    if push.reason != "due" or reminder is None:
        return "due"
    if reminder.was_triggered:
        return "happened"
    return "asked" if reminder.author in ("user", "phone") and not (reminder.repeats or reminder.warns) else "due"

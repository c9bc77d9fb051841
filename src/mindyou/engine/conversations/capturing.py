"""Storing what the user asked for in chat, and telling the model so that it does not store it again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mindyou.catalogue import Language, phrase, say
from mindyou.engine.conversations import records
from mindyou.engine.conversations.injection import Item
from mindyou.engine.reminders import creating, receipts, timing
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.language.overlap import same_errand
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.model.text import language_of, shorten
from mindyou.store import reminders

if TYPE_CHECKING:
    from mindyou.language.detect import Request
    from mindyou.language.todos import TodoCommand

_PRIORITY = 100
_COMPARED = 100
_SOURCE_CHARACTERS = 500


def capture(scope: Scope, conversation: Conversation, request: Request) -> Item:
    language = language_of(request.sentence)
    try:
        scope.require_sound_config()
        reading = _reading(scope, request)
        new = NewReminder(request.action or request.sentence, conversation=conversation.id)
        planned = creating.plan(scope, new, reading)
        planned = planned._replace(source=shorten(request.sentence, _SOURCE_CHARACTERS), language=language)
        reminder = _said_before(scope, planned) or creating.keep(scope, planned)
    except MindyouError as error:
        return _refused(error, language)
    record = records.record(scope, reminder)
    if reminder.schedule and reminder.repeats:
        from mindyou.schedule.describe import describe

        record["repeats"] = describe(reminder.schedule, language)
    if scope.settings.capture == "receipt":
        record["warnings"] = receipts.issue(scope, reminder, reading.notes).warnings
        return Item(_PRIORITY, say(language, "framing.captured_receipt"), record)
    if reading.notes:
        record["doubts"] = [note.say(language) for note in reading.notes]
    return Item(_PRIORITY, say(language, "framing.captured_silent"), record)


def obey(scope: Scope, conversation: Conversation, command: TodoCommand) -> Item:
    language = language_of(command.text) if command.text else scope.settings.language
    try:
        reminder = _add_todo(scope, conversation, command) if command.number is None else _close(scope, command)
    except MindyouError as error:
        return _refused(error, language)
    key = {"add": "framing.todo_added", "done": "framing.todo_done", "cancel": "framing.todo_cancelled"}[command.kind]
    title = reminder.title if reminder.conversation == conversation.id else reminder.title_elsewhere
    line = say(reminder.language, key, id=reminder.id, title=title or "…")
    return Item(_PRIORITY, say(reminder.language, "framing.acknowledge"), {"id": reminder.id, "say": line})


def _reading(scope: Scope, request: Request) -> Reading:
    """A time that cannot be used costs the time, never the reminder."""
    if request.when is None:
        unread = (phrase("reminders.receipt_time_unread", words=request.time_text),) if request.time_text else ()
        return Reading(None, time_text=request.time_text or None, notes=unread)
    try:
        return timing.reading_of(scope, request.when.schedule, request.time_text, request.when.notes)
    except MindyouError as error:
        return Reading(
            None, time_text=request.time_text, notes=(phrase("reminders.receipt_kept_undated", cause=error.phrase),)
        )


def _said_before(scope: Scope, planned: Reminder) -> Reminder | None:
    for other in reminders.newest_open(scope.db, scope.owner, _COMPARED):
        alike = other.status == "active" and not other.bound and other.until_done == planned.until_done
        if alike and _same_time(other, planned) and same_errand(other.text, planned.text):
            return other
    return None


def _same_time(one: Reminder, other: Reminder) -> bool:
    if one.schedule == other.schedule:
        return True
    if one.scheduled_at is None or other.scheduled_at is None or one.repeats != other.repeats:
        return False
    if one.schedule and other.schedule and one.repeats:
        return one.schedule._replace(start=None) == other.schedule._replace(start=None)
    return creating.same_moment(one, other)


def _add_todo(scope: Scope, conversation: Conversation, command: TodoCommand) -> Reminder:
    new = NewReminder(command.text, conversation=conversation.id, until_done=True, important=command.important)
    try:
        planned = creating.preview(scope, new).reminder
    except MindyouError as error:
        if error.code != "not_future":
            raise
        planned = creating.plan(scope, new, Reading(None))
    if not planned.timed:
        # Only a clock time is lifted out. A date in a to-do ("准备周五的会") is what it is about, not when it starts.
        planned = creating.plan(scope, new, Reading(None))
    planned = planned._replace(source=planned.text)
    return _said_before(scope, planned) or creating.keep(scope, planned)


def _close(scope: Scope, command: TodoCommand) -> Reminder:
    from mindyou.engine.reminders import actions, lookup

    reminder = lookup.get_open(scope, command.number or 0)
    return (actions.done if command.kind == "done" else actions.cancel)(scope, reminder.id)


def _refused(error: MindyouError, language: Language) -> Item:
    return Item(_PRIORITY, say(language, "framing.refused"), {"cause": error.explain(language)})

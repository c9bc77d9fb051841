"""Planning the reminder that a typed request or to-do asks for, whether it was typed to an agent or on the phone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mindyou.catalogue import phrase
from mindyou.engine.reminders import creating, timing
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading, Timing
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.model.text import language_of, shorten

if TYPE_CHECKING:
    from mindyou.language.detect import Request
    from mindyou.language.todos import TodoCommand

SOURCE_CHARACTERS = 500


def plan_request(scope: Scope, request: Request, place: NewReminder) -> tuple[Reminder, Reading]:
    """The reminder as it would be stored, and how its time was read. `place` gives the fields that words do not."""
    scope.require_sound_config()
    reading = _reading(scope, request)
    new = place._replace(text=request.action or request.sentence, on=request.trigger, nag=request.nag)
    source, language = shorten(request.sentence, SOURCE_CHARACTERS), language_of(request.sentence)
    return creating.plan(scope, new, reading)._replace(source=source, language=language), reading


def plan_todo(scope: Scope, command: TodoCommand, place: NewReminder) -> Reminder:
    """The to-do as it would be stored. `place` gives the fields that words do not."""
    new = place._replace(text=command.text, until_done=True, important=command.important)
    try:
        planned = creating.preview(scope, new._replace(text=f"{command.day} {command.text}")).reminder
    except MindyouError as error:
        if error.code != "not_future":
            raise
        planned = creating.plan(scope, new, Reading(None))
    if not planned.timed:
        # Only a clock time is lifted out. A date in a to-do ("准备周五的会") is what it is about, not when it starts.
        planned = creating.plan(scope, new, timing.read(scope, Timing(when=command.day or None)))
    return planned._replace(source=planned.text)


def _reading(scope: Scope, request: Request) -> Reading:
    """Read the request's time. If it cannot be used, the reminder is kept without one, and a note says why."""
    if request.when is None and request.trigger:
        return Reading(None, time_text=request.time_text)
    if request.when is None:
        unread = (phrase("reminders.receipt_time_unread", words=request.time_text),) if request.time_text else ()
        return Reading(None, time_text=request.time_text or None, notes=unread)
    try:
        return timing.reading_of(scope, request.when.schedule, request.time_text, request.when.notes)
    except MindyouError as error:
        return Reading(
            None, time_text=request.time_text, notes=(phrase("reminders.receipt_kept_undated", cause=error.phrase),)
        )

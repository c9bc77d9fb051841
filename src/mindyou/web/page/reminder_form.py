"""The Rule tab's form: from a reminder, and back to an edit."""

from typing import TypeVar

from mindyou.engine.reminders.editing import Edit
from mindyou.engine.runtime import Scope
from mindyou.model.reminder import Reminder
from mindyou.web.page import schedule_form
from mindyou.web.page.schedule_form import ScheduleForm

Value = TypeVar("Value")


class ReminderForm(ScheduleForm):
    title: str
    text: str
    important: bool = False
    until_done: bool = False
    channels: tuple[str, ...] = ()


def of(scope: Scope, reminder: Reminder) -> ReminderForm:
    return ReminderForm(
        **schedule_form.of(scope, reminder.schedule).model_dump(),
        title=reminder.title,
        text=reminder.text,
        important=reminder.important,
        until_done=reminder.until_done,
        channels=reminder.channels,
    )


def edit_of(scope: Scope, original: ReminderForm, draft: ReminderForm) -> Edit:
    return Edit(
        title=_changed(original.title, draft.title),
        text=_changed(original.text, draft.text),
        timing=schedule_form.timing_of(scope, original, draft),
        important=_changed(original.important, draft.important),
        until_done=_changed(original.until_done, draft.until_done),
        channels=_changed(original.channels, draft.channels),
    )


def _changed(old: Value, new: Value) -> Value | None:
    return None if new == old else new

"""One reminder: its Rule tab and its History tab."""

import hashlib
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel
from starlette.responses import HTMLResponse

from mindyou.engine import channels
from mindyou.engine.reminders import browsing, editing, lookup, timing
from mindyou.engine.reminders.editing import Edit
from mindyou.engine.reminders.timing import Timing
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.schedule.cautions import cautions
from mindyou.web.access import SignedIn
from mindyou.web.page import previews, reminder_form, schedule_form
from mindyou.web.page.reminder_form import ReminderForm
from mindyou.web.page.rendering import screen
from mindyou.web.page.routing import Answer, PageRoute
from mindyou.web.page.wording import Wording

router = APIRouter(route_class=PageRoute)
_HISTORY_PAGE = 20


class Draft(BaseModel):
    """Only what differs between the two forms is changed."""

    original: ReminderForm
    draft: ReminderForm
    revision: int | None


@router.get("/reminders/{reminder_id}")
def detail(
    scope: SignedIn,
    reminder_id: int,
    tab: Literal["rule", "history"] = "rule",
    before: Annotated[int | None, Query(gt=0, lt=2**63)] = None,
) -> HTMLResponse:
    reminder = lookup.get(scope, reminder_id)
    known = [channel.name for channel in channels.listing(scope)]
    return screen(
        scope,
        "detail.html",
        reminder=reminder,
        group=browsing.group_of(scope, reminder),
        tab=tab,
        before=before,
        history=lookup.history(scope, reminder, _HISTORY_PAGE, before),
        form=reminder_form.of(scope, reminder),
        basis=_basis(reminder),
        today=scope.local(scope.now).date(),
        channels=list(dict.fromkeys([*known, *reminder.channels])),
    )


@router.post("/reminders/{reminder_id}/preview")
def preview(scope: SignedIn, reminder_id: int, body: Draft) -> Answer:
    try:
        reminder = lookup.get(scope, reminder_id)
        wanted = schedule_form.timing_of(scope, body.original, body.draft)
        if wanted == Timing():
            return previews.of_schedule(scope, reminder.schedule, reminder.scheduled_at)
        schedule, first, _, guesses = timing.read(scope, wanted, reminder.schedule)
    except MindyouError as error:
        return previews.refused(scope, error)
    notes = [*guesses, *(cautions(schedule, scope.now) if schedule else ())]
    return previews.of_schedule(scope, schedule, first, [note.say(scope.settings.language) for note in notes])


@router.post("/reminders/{reminder_id}/save")
def save(scope: SignedIn, reminder_id: int, body: Draft) -> Answer:
    changes = reminder_form.edit_of(scope, body.original, body.draft)
    if changes == Edit():
        return Answer(scope.say("page_editor.unchanged"))
    reminder, warnings = editing.edit(scope, reminder_id, changes, body.revision)
    return Answer(Wording(scope).receipt("page.did_save", reminder), warnings, revision=reminder.revision)


def _basis(reminder: Reminder) -> str:
    """Of all that the form edits. A revision that leaves this alone, as a pause does, conflicts with no draft."""
    options = (reminder.important, reminder.until_done, reminder.channels)
    return hashlib.sha256(ascii((reminder.title, reminder.text, reminder.schedule, options)).encode()).hexdigest()[:16]

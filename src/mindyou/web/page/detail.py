"""Routes for one reminder: its Rule and History tabs, and previewing and saving an edit."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from starlette.responses import HTMLResponse

from mindyou.engine import channels
from mindyou.engine.reminders import actions, additions, browsing, lookup
from mindyou.engine.reminders.actions import Edit
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.reminders.undoing import Step
from mindyou.model import lifecycle
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.schedule import occurrences
from mindyou.schedule.cautions import cautions
from mindyou.web.page import merging, reminder_form
from mindyou.web.page.acting import undo_of
from mindyou.web.page.reminder_form import ReminderForm
from mindyou.web.page.rendering import (
    Answer,
    PageRoute,
    Viewer,
    fingerprint,
    fragment,
    refusal_preview,
    schedule_preview,
    screen,
)
from mindyou.web.page.wording import Wording

router = APIRouter(route_class=PageRoute)
_HISTORY_PAGE = 20


class Draft(BaseModel):
    """The edit form as it was loaded and as it is now. Only the fields that differ are changed."""

    original: ReminderForm
    draft: ReminderForm
    revision: int | None
    """The latest revision that the person has been shown."""


@router.get("/reminders/{reminder_id}")
def detail(
    scope: Viewer,
    reminder_id: int,
    before: Annotated[list[Annotated[int, Field(gt=0, lt=2**63)]], Query(default_factory=list)],
    tab: Literal["rule", "history"] = "rule",
) -> HTMLResponse:
    reminder = lookup.get(scope, reminder_id)
    known = [channel.name for channel in channels.listing(scope)]
    recent = browsing.recent_conversations(scope) if reminder.bound and reminder.is_open else []
    return screen(
        scope,
        "detail.html",
        reminder=reminder,
        group=browsing.group_of(scope, reminder),
        tab=tab,
        before=before,
        history=lookup.history(scope, reminder, _HISTORY_PAGE, before[-1] if before else None),
        form=reminder_form.of(scope, reminder),
        basis=_editable_hash(reminder),
        today=scope.local(scope.now).date(),
        channels=list(dict.fromkeys([*known, *reminder.channels])),
        known_channels=known,
        other_homes=[each for each in recent if each.id != reminder.conversation],
    )


@router.post("/reminders/{reminder_id}/preview")
def preview(scope: Viewer, reminder_id: int, body: Draft) -> Answer:
    """Show the next occurrences of the schedule in the form, without saving it."""
    try:
        reminder = lookup.get(scope, reminder_id)
        current = reminder_form.of(scope, reminder)
        merged = merging.merged(body.original, body.draft, current)
        wanted = reminder_form.timing_of(scope, reminder.schedule, current, merged)
        if wanted == Timing():
            if snoozed := reminder_form.snoozed_schedule(reminder):
                return schedule_preview(scope, snoozed, snoozed.start)
            schedule, first = reminder.schedule, reminder.scheduled_at
            if schedule and first and first <= scope.now and reminder.repeats and reminder.status != "active":
                first = occurrences.next_after(schedule, scope.now)
            return schedule_preview(scope, schedule, first)
        reading = additions.for_edit(scope, reminder, wanted)
    except MindyouError as error:
        return refusal_preview(scope, error)
    notes = [*reading.notes, *(cautions(reading.schedule, scope.now) if reading.schedule else ())]
    return schedule_preview(scope, reading.schedule, reading.first, [scope.warning(note) for note in notes])


@router.post("/reminders/{reminder_id}/save")
def save(scope: Viewer, reminder_id: int, body: Draft) -> Answer:
    """Save the draft on top of the reminder. If that has been edited elsewhere, first show what changed."""
    with scope.db.transaction(scope.owner):
        before = lifecycle.require_open(lookup.stored(scope, reminder_id))
        current = reminder_form.of(scope, before)
        theirs = merging.differences(body.original, body.draft, current)
        if theirs and body.revision not in (None, before.revision):
            return Answer(conflict=fragment(scope, "parts/differences.html", found=theirs), revision=before.revision)
        merged = merging.merged(body.original, body.draft, current)
        try:
            changes = reminder_form.edit_of(scope, before.schedule, current, merged)
            if changes == Edit():
                return Answer(scope.say("page.editor_unchanged"))
            reminder, warnings = actions.edit(scope, reminder_id, changes)
        except MindyouError as error:
            error.field = reminder_form.field_at_fault(error, merged)
            raise
    undo = undo_of(scope, [Step(before, reminder)])
    return Answer(Wording(scope).receipt("page.did_save", reminder), warnings, undo, revision=reminder.revision)


def _editable_hash(reminder: Reminder) -> str:
    """Return a hash of the fields that the form edits.

    The browser keeps its form while this stays the same, so a change such as a pause does not conflict with a draft.
    """
    options = (reminder.important, reminder.until_done, reminder.channels, reminder.armed and reminder.trigger)
    schedule = reminder_form.snoozed_schedule(reminder) or reminder.schedule
    return fingerprint(reminder.title, reminder.text, schedule, options)

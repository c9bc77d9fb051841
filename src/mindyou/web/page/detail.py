"""Routes for one reminder: its Rule and History tabs, saving an edit, and actions such as done and snooze."""

import hashlib
from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel
from starlette.responses import HTMLResponse

from mindyou.engine import channels
from mindyou.engine.reminders import actions, additions, browsing, lookup
from mindyou.engine.reminders.actions import Edit
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.schedule.cautions import cautions
from mindyou.web.access import SignedIn
from mindyou.web.page import reminder_form
from mindyou.web.page.reminder_form import ReminderForm
from mindyou.web.page.rendering import Answer, PageRoute, refusal_preview, schedule_preview, screen
from mindyou.web.page.wording import Wording

router = APIRouter(route_class=PageRoute)
_HISTORY_PAGE = 20
Verb = Literal["done", "cancel", "reopen", "pause", "resume"]


class Draft(BaseModel):
    """The edit form as it was loaded and as it is now. Only the fields that differ are changed."""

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
        basis=_editable_hash(reminder),
        today=scope.local(scope.now).date(),
        channels=list(dict.fromkeys([*known, *reminder.channels])),
    )


@router.post("/reminders/{reminder_id}/preview")
def preview(scope: SignedIn, reminder_id: int, body: Draft) -> Answer:
    """Show the next occurrences of the schedule in the form, without saving it."""
    try:
        reminder = lookup.get(scope, reminder_id)
        wanted = reminder_form.timing_of(scope, body.original, body.draft)
        if wanted == Timing():
            if snoozed := reminder_form.snoozed_schedule(reminder):
                return schedule_preview(scope, snoozed, snoozed.start)
            return schedule_preview(scope, reminder.schedule, reminder.scheduled_at)
        reading = additions.for_edit(scope, reminder, wanted)
    except MindyouError as error:
        return refusal_preview(scope, error)
    notes = [*reading.notes, *(cautions(reading.schedule, scope.now) if reading.schedule else ())]
    return schedule_preview(
        scope, reading.schedule, reading.first, [note.say(scope.settings.language) for note in notes]
    )


@router.post("/reminders/{reminder_id}/save")
def save(scope: SignedIn, reminder_id: int, body: Draft) -> Answer:
    changes = reminder_form.edit_of(scope, body.original, body.draft)
    if changes == Edit():
        return Answer(scope.say("page.editor_unchanged"))
    reminder, warnings = actions.edit(scope, reminder_id, changes, body.revision)
    return Answer(Wording(scope).receipt("page.did_save", reminder), warnings, revision=reminder.revision)


def _editable_hash(reminder: Reminder) -> str:
    """Return a hash of the fields that the form edits.

    The browser keeps its form while this stays the same, so a change such as a pause does not conflict with a draft.
    """
    options = (reminder.important, reminder.until_done, reminder.channels)
    schedule = reminder_form.snoozed_schedule(reminder) or reminder.schedule
    return hashlib.sha256(ascii((reminder.title, reminder.text, schedule, options)).encode()).hexdigest()[:16]


class _Change(NamedTuple):
    """A one-click action: its engine function, the catalogue key of its message, and the action that undoes it."""

    apply: Callable[[Scope, int], Reminder]
    message: str
    undo: Verb | None = None


_CHANGES: dict[Verb, _Change] = {
    "done": _Change(actions.done, "page.did_done", "reopen"),
    "cancel": _Change(actions.cancel, "page.did_cancel", "reopen"),
    "reopen": _Change(actions.reopen, "page.did_reopen"),
    "pause": _Change(actions.pause, "page.did_pause", "resume"),
    "resume": _Change(actions.resume, "page.did_resume"),
}


@router.post("/reminders/{reminder_id}/snooze")
def snooze(scope: SignedIn, reminder_id: int, when: Annotated[str, Body(embed=True)]) -> Answer:
    reminder, warnings = actions.snooze(scope, reminder_id, when)
    return Answer(
        Wording(scope).receipt("page.did_snooze", reminder), warnings, undo=f"/reminders/{reminder_id}/reopen"
    )


@router.post("/reminders/{reminder_id}/run")
def run(scope: SignedIn, reminder_id: int) -> Answer:
    return Answer(scope.say("page.did_run", title=actions.run(scope, reminder_id).title))


@router.post("/reminders/{reminder_id}/delete")
def delete(scope: SignedIn, reminder_id: int) -> Answer:
    title = lookup.get(scope, reminder_id).title
    actions.delete(scope, reminder_id)
    return Answer(scope.say("page.did_delete", title=title))


@router.post("/reminders/{reminder_id}/{verb}")
def change(scope: SignedIn, reminder_id: int, verb: Verb) -> Answer:
    apply, message, undo = _CHANGES[verb]
    receipt = Wording(scope).receipt(message, apply(scope, reminder_id))
    return Answer(receipt, undo=undo and f"/reminders/{reminder_id}/{undo}")

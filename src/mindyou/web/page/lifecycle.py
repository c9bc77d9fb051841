"""What one click does to a reminder."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Body

from mindyou.engine.reminders import actions, lookup
from mindyou.engine.runtime import Scope
from mindyou.model.reminder import Reminder
from mindyou.web.access import SignedIn
from mindyou.web.page.routing import Answer, PageRoute
from mindyou.web.page.wording import Wording

router = APIRouter(route_class=PageRoute)
Verb = Literal["done", "cancel", "reopen", "pause", "resume"]


class _Change(NamedTuple):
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
    return Answer(Wording(scope).receipt("page.did_snooze", reminder), warnings)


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

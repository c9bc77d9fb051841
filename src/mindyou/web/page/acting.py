"""Routes for what is done to reminders with one click, to one or to several, and for undoing it."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Body
from pydantic import AwareDatetime, BaseModel, Field

from mindyou.engine.reminders import actions, browsing, lookup, undoing
from mindyou.engine.reminders.actions import Edit
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.undoing import Step
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError, is_store_failure
from mindyou.model.limits import HTTP_BODY_BYTES
from mindyou.web.page.rendering import Answer, PageRoute, Post, Viewer
from mindyou.web.page.wording import Wording

router = APIRouter(route_class=PageRoute)
Verb = Literal["done", "cancel", "reopen", "pause", "resume", "run", "snooze", "skip", "move", "delete"]
_MOST_REFUSALS = 3


class Options(BaseModel):
    when: str = ""
    """For snooze."""
    conversation: str = ""
    """For move."""
    occurrence: AwareDatetime | None = None
    """For done: the one that the page showed."""


class Selection(Options):
    ids: list[int] = Field(min_length=1, max_length=browsing.PAGE_SIZE)
    verb: Verb


def _delete(scope: Scope, reminder_id: int, options: Options) -> Receipt:
    reminder = lookup.get(scope, reminder_id)
    actions.delete(scope, reminder_id)
    return Receipt(reminder)


_ACTIONS: dict[Verb, Callable[[Scope, int, Options], Receipt]] = {
    "done": lambda scope, id, options: Receipt(actions.done(scope, id, occurrence=options.occurrence)),
    "cancel": lambda scope, id, _: Receipt(actions.cancel(scope, id)),
    "reopen": lambda scope, id, _: Receipt(actions.reopen(scope, id)),
    "pause": lambda scope, id, _: Receipt(actions.pause(scope, id)),
    "resume": lambda scope, id, _: Receipt(actions.resume(scope, id)),
    "run": lambda scope, id, _: Receipt(actions.run(scope, id)),
    "snooze": lambda scope, id, options: actions.snooze(scope, id, options.when),
    "skip": lambda scope, id, _: actions.skip(scope, id),
    "move": lambda scope, id, options: actions.edit(scope, id, Edit(conversation=options.conversation)),
    "delete": _delete,
}


def undo_of(scope: Scope, steps: Sequence[Step]) -> Post | None:
    """Return the request that takes these steps back, unless it would be too large to send."""
    ticket = undoing.ticket(scope, steps)
    return Post("/reminders/undo", {"ticket": ticket}) if len(ticket.encode()) < HTTP_BODY_BYTES // 2 else None


@router.post("/reminders/undo")
def undo(scope: Viewer, ticket: Annotated[str, Body(embed=True)]) -> Answer:
    first, *others = undoing.take_back(scope, ticket)
    if others:
        return Answer(scope.say("page.did_undo_several", count=1 + len(others)))
    return Answer(Wording(scope).receipt("page.did_undo", first) if first.revision > 1 else scope.say("page.undone"))


@router.post("/reminders/several")
def act_on_several(scope: Viewer, selection: Selection) -> Answer:
    """Act on each reminder that allows it, and say why any other did not."""
    steps: list[Step] = []
    left = []
    for reminder_id in dict.fromkeys(selection.ids):
        try:
            step, _ = _act(scope, reminder_id, selection.verb, selection)
        except MindyouError as error:
            if is_store_failure(error) and not steps:
                raise
            left.append(scope.warning(error.phrase))
        else:
            steps.append(step)
    message = scope.say(f"page.several_{selection.verb}", count=len(steps))
    notes = [scope.say("page.several_left", count=len(left)), *left[:_MOST_REFUSALS]] if left else []
    return Answer(message, notes, undo_of(scope, steps) if steps and selection.verb != "delete" else None)


@router.post("/reminders/{reminder_id}/{verb}")
def act(scope: Viewer, reminder_id: int, verb: Verb, options: Options | None = None) -> Answer:
    step, warnings = _act(scope, reminder_id, verb, options or Options())
    if verb == "delete":
        return Answer(scope.say("page.did_delete", title=step.after.title))
    if verb == "run":
        return Answer(scope.say("page.did_run", title=step.after.title), warnings, undo_of(scope, [step]))
    return Answer(Wording(scope).receipt(f"page.did_{verb}", step.after), warnings, undo_of(scope, [step]))


def _act(scope: Scope, reminder_id: int, verb: Verb, options: Options) -> tuple[Step, Sequence[str]]:
    """Do it, and return the step with its warnings. Raises if it changed nothing, so that nothing false is claimed."""
    if verb == "delete":
        return Step(None, _ACTIONS[verb](scope, reminder_id, options).reminder), ()
    with scope.db.transaction(scope.owner):
        before = lookup.stored(scope, reminder_id)
        after, warnings = _ACTIONS[verb](scope, reminder_id, options)
        comes = before.due_since or before.next_at
        if verb == "snooze" and comes and after.next_at and after.next_at < comes:
            raise MindyouError("schedule_conflict", "page.snooze_sooner", title=before.title)
    if after == before:
        status = Wording(scope).status(after).lower()
        raise MindyouError("schedule_conflict", "page.did_nothing", title=after.title, status=status)
    return Step(before, after), warnings

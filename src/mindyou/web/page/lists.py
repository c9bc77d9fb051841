"""Routes for the list of reminders with quick add, the week, the list of conversations, and one conversation."""

from datetime import date, timedelta
from typing import Annotated

from fastapi import APIRouter
from fastapi import Query as Parameter
from pydantic import BaseModel
from starlette.responses import HTMLResponse

from mindyou.engine.reminders import browsing, creating, idempotency, week
from mindyou.engine.reminders.browsing import Query, Show
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.undoing import Step
from mindyou.model.errors import MindyouError
from mindyou.web.page.acting import undo_of
from mindyou.web.page.rendering import Answer, PageRoute, Viewer, refusal_preview, schedule_preview, screen
from mindyou.web.page.wording import Wording, marked

router = APIRouter(route_class=PageRoute)
Trail = Annotated[list[str], Parameter(default_factory=list)]
"""Where each page before this one ended, so that Previous can go back."""
_MOST_IN_CLOCK_MENU = 10
_MOST_WEEKS_AHEAD = 520


class QuickAdd(BaseModel):
    text: str
    until_done: bool = False
    important: bool = False
    key: str = ""
    """The same until the form is changed, so that sending it again adds nothing."""

    def reminder(self) -> NewReminder:
        return NewReminder(self.text, until_done=self.until_done, important=self.important)


@router.get("/")
def agenda(scope: Viewer, after: Trail, search: str = "", show: Show = "all") -> HTMLResponse:
    query = Query(search, show)
    found = browsing.agenda(scope, query, _last(after))
    start = len(after) * browsing.PAGE_SIZE
    total = browsing.count(scope, query) if found.next else start + len(found.items)
    is_more = found.next and total == browsing.MOST_LISTED
    counted = scope.say(
        "page.counted", first=start + 1, last=start + len(found.items), total=f"{total:,}{'+' if is_more else ''}"
    )
    groups = browsing.grouped(scope, found.items)
    return screen(
        scope, "agenda.html", groups=groups, search=search, show=show, after=after, next=found.next, counted=counted
    )


@router.get("/week")
def coming_week(scope: Viewer, ahead: Annotated[int, Parameter(ge=0, le=_MOST_WEEKS_AHEAD)] = 0) -> HTMLResponse:
    """Show the seven days that start today, or `ahead` weeks from today."""
    today: date = scope.local(scope.now).date()
    first = browsing.agenda(scope, Query(show="enabled"), limit=1).items
    has_due = any(each.due_since and browsing.group_of(scope, each) != "undated" for each in first)
    found = week.starting(scope, today + timedelta(weeks=ahead))
    return screen(scope, "week.html", week=found, ahead=ahead, today=today, has_due=has_due, most=week.MOST_REMINDERS)


@router.post("/reminders/preview")
def preview_new(scope: Viewer, form: QuickAdd) -> Answer:
    """Show how the quick-add text is understood, without storing it."""
    if not form.text.strip():
        return Answer(html="")
    try:
        reminder, warnings = creating.preview(scope, form.reminder())
    except MindyouError as error:
        return refusal_preview(scope, error)
    pieces = marked(form.text, creating.unplaced(scope, form.text))
    return schedule_preview(scope, reminder.schedule, reminder.scheduled_at, warnings, reminder=reminder, marked=pieces)


@router.post("/reminders")
def add(scope: Viewer, form: QuickAdd) -> Answer:
    new = form.reminder()
    reminder, warnings = (
        idempotency.add_once(scope, new, form.key, form.model_dump_json()) if form.key else creating.add(scope, new)
    )
    undo = undo_of(scope, [Step(None, reminder)]) if reminder.revision == 1 else None
    return Answer(Wording(scope).receipt("page.added", reminder), warnings, undo)


@router.get("/conversations")
def conversations(scope: Viewer, after: Trail) -> HTMLResponse:
    return screen(scope, "conversations.html", found=browsing.conversation_page(scope, _last(after)), after=after)


@router.get("/conversation")
def conversation(scope: Viewer, id: str, after: Trail) -> HTMLResponse:
    made = browsing.agenda(scope, Query(conversation=id), _last(after))
    return screen(
        scope,
        "conversation.html",
        summary=browsing.conversation_summary(scope, id),
        active=browsing.agenda(scope, Query(show="enabled", conversation=id), limit=_MOST_IN_CLOCK_MENU),
        groups=browsing.grouped(scope, made.items),
        after=after,
        next=made.next,
    )


def _last(trail: list[str]) -> str | None:
    return trail[-1] if trail else None

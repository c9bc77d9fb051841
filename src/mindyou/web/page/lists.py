"""Routes for the list of reminders with its quick-add box, the list of conversations, and one conversation."""

from typing import Annotated

from fastapi import APIRouter, Body
from starlette.responses import HTMLResponse

from mindyou.engine.reminders import browsing, creating
from mindyou.engine.reminders.browsing import Query, Show
from mindyou.engine.reminders.creating import NewReminder
from mindyou.model.errors import MindyouError
from mindyou.web.access import SignedIn
from mindyou.web.page.rendering import Answer, PageRoute, refusal_preview, schedule_preview, screen
from mindyou.web.page.wording import Wording

router = APIRouter(route_class=PageRoute)
Text = Annotated[str, Body(embed=True)]
_MOST_IN_CLOCK_MENU = 10


@router.get("/")
def agenda(scope: SignedIn, search: str = "", show: Show = "all", after: str | None = None) -> HTMLResponse:
    found = browsing.agenda(scope, Query(search, show), after)
    groups = browsing.grouped(scope, found.items)
    return screen(scope, "agenda.html", groups=groups, search=search, show=show, after=after, next=found.next)


@router.post("/reminders/preview")
def preview_new(scope: SignedIn, text: Text) -> Answer:
    """Show how the quick-add text is understood, without storing it."""
    if not text.strip():
        return Answer(html="")
    try:
        reminder, warnings = creating.preview(scope, NewReminder(text))
    except MindyouError as error:
        return refusal_preview(scope, error)
    return schedule_preview(scope, reminder.schedule, reminder.scheduled_at, warnings, reminder.title)


@router.post("/reminders")
def add(scope: SignedIn, text: Text) -> Answer:
    reminder, warnings = creating.add(scope, NewReminder(text))
    return Answer(Wording(scope).receipt("page.added", reminder), warnings)


@router.get("/conversations")
def conversations(scope: SignedIn, after: str | None = None) -> HTMLResponse:
    return screen(scope, "conversations.html", found=browsing.conversation_page(scope, after), after=after)


@router.get("/conversation")
def conversation(scope: SignedIn, id: str, after: str | None = None) -> HTMLResponse:
    made = browsing.agenda(scope, Query(conversation=id), after)
    return screen(
        scope,
        "conversation.html",
        summary=browsing.conversation_summary(scope, id),
        active=browsing.agenda(scope, Query(show="enabled", conversation=id), limit=_MOST_IN_CLOCK_MENU),
        groups=browsing.grouped(scope, made.items),
        after=after,
        next=made.next,
    )

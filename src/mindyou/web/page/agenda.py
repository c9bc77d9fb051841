"""The list of reminders, and quick add."""

from typing import Annotated

from fastapi import APIRouter, Body
from starlette.responses import HTMLResponse

from mindyou.engine.reminders import browsing, creating
from mindyou.engine.reminders.browsing import Query, Show
from mindyou.engine.reminders.creating import NewReminder
from mindyou.model.errors import MindyouError
from mindyou.web.access import SignedIn
from mindyou.web.page import previews
from mindyou.web.page.rendering import screen
from mindyou.web.page.routing import Answer, PageRoute
from mindyou.web.page.wording import Wording

router = APIRouter(route_class=PageRoute)
Text = Annotated[str, Body(embed=True)]


@router.get("/")
def agenda(scope: SignedIn, search: str = "", show: Show = "all", after: str | None = None) -> HTMLResponse:
    found = browsing.agenda(scope, Query(search, show), after)
    groups = browsing.grouped(scope, found.items)
    return screen(scope, "agenda.html", groups=groups, search=search, show=show, after=after, next=found.next)


@router.post("/reminders/preview")
def preview_new(scope: SignedIn, text: Text) -> Answer:
    if not text.strip():
        return Answer(html="")
    try:
        reminder, warnings = creating.preview(scope, NewReminder(text))
    except MindyouError as error:
        return previews.refused(scope, error)
    return previews.of_schedule(scope, reminder.schedule, reminder.scheduled_at, warnings, reminder.title)


@router.post("/reminders")
def add(scope: SignedIn, text: Text) -> Answer:
    reminder, warnings = creating.add(scope, NewReminder(text))
    return Answer(Wording(scope).receipt("page.added", reminder), warnings)

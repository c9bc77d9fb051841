"""All conversations, and one with its reminders."""

from fastapi import APIRouter
from starlette.responses import HTMLResponse

from mindyou.engine.reminders import browsing
from mindyou.engine.reminders.browsing import Query
from mindyou.web.access import SignedIn
from mindyou.web.page.rendering import screen
from mindyou.web.page.routing import PageRoute

router = APIRouter(route_class=PageRoute)
_UNDER_THE_CLOCK = 10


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
        active=browsing.agenda(scope, Query(show="enabled", conversation=id), limit=_UNDER_THE_CLOCK),
        groups=browsing.grouped(scope, made.items),
        after=after,
        next=made.next,
    )

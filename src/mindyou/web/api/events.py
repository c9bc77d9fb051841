"""Events and wakes: what a host's hooks and timer do, for an agent on another machine."""

import time
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.responses import JSONResponse, Response

from mindyou.engine.conversations import events, waking
from mindyou.engine.reminders import fields
from mindyou.model.event import Event, EventKind, Host, tool_names
from mindyou.web.access import TokenHolder
from mindyou.web.api.shapes import Body
from mindyou.web.long_poll import AdmittedPoll

router = APIRouter(tags=["events"])

_INJECTABLE_EVENTS: frozenset[EventKind] = frozenset(get_args(EventKind)) - {"end"}


class Happening(Body):
    """It names no folder, so no request can have the server read a project's rules."""

    kind: EventKind
    text: str = Field("", description="The prompt, the tool's output or the assistant's reply.")
    tool: str | None = None
    arguments: Mapping[str, Any] | None = None
    compacted: bool = False

    def event(self) -> Event:
        names = tool_names(self.tool) if self.tool else ()
        return Event(self.kind, self.text, names, self.arguments, compacted=self.compacted)


class _InConversation(Body):
    conversation: str
    attended: bool = Field(True, description="False when no person is there.")

    def host(self) -> Host:
        return Host("rest", _INJECTABLE_EVENTS, self.attended, takes_assistant_role=True)


class EventToHandle(Happening, _InConversation):
    pass


class WakeWanted(_InConversation):
    wait: Annotated[int, Field(ge=0, le=55, description="Seconds.")] = 25


class Injection(BaseModel):
    text: str
    messages: list[dict[str, str]]
    stale_wake: bool


class Wake(BaseModel):
    text: str


@router.post("/events")
def post_event(scope: TokenHolder, body: EventToHandle) -> Injection:
    """Put the answer before the model: either `text`, or the same as `messages`. Both are empty if there is none."""
    conversation = fields.name(body.conversation, "conversation")
    return Injection(**events.handle(scope, conversation, body.event(), body.host())._asdict())


@router.post("/wakes", response_model=Wake, responses={204: {"description": "Nothing fell due in that time"}})
async def wait_for_wake(poll: AdmittedPoll, body: WakeWanted, request: Request) -> Response:
    """The conversation's next turn, once it is idle and a reminder is due. Posting it as a prompt confirms it."""
    conversation, deadline = fields.name(body.conversation, "conversation"), time.monotonic() + body.wait
    while not await request.is_disconnected():
        text = await poll.query(lambda scope: waking.next_wake(scope, conversation, body.host()))
        if text is not None:
            if await request.is_disconnected():
                await poll.query(partial(waking.wake_failed, conversation_id=conversation, text=text))
            return JSONResponse({"text": text})
        if poll.must_end or time.monotonic() >= deadline:
            break
        await poll.pause(deadline - time.monotonic())
    return Response(status_code=204)

"""Events and wakes: what a host's hooks and timer do, for an agent on another machine."""

import time
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.responses import JSONResponse, Response

from mindyou.engine.conversations import events, injection, waking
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
        return Host("rest", _INJECTABLE_EVENTS, self.attended, takes_assistant_role=True, holds=True)


class EventToHandle(Happening, _InConversation):
    event_id: str | None = Field(
        None, description="Unique in the conversation. Sending it again within a day gives the same answer."
    )
    acknowledge: bool = Field(
        False, description="Count nothing as sent until the answer's `token` is posted to `/acknowledgements`."
    )


class Acknowledgement(Body):
    token: str


class WakeWanted(_InConversation):
    wait: Annotated[int, Field(ge=0, le=55, description="Seconds.")] = 25


class Injection(BaseModel):
    text: str
    messages: list[dict[str, str]]
    stale_wake: bool
    hold: bool = Field(description="After `before_tool`: do not run this call, and give `text` as its result.")
    token: str | None = Field(
        None, description="Given only with `acknowledge`, and only if there is something to record."
    )


class Wake(BaseModel):
    text: str


@router.post("/events", response_model_exclude_unset=True)
def post_event(scope: TokenHolder, body: EventToHandle) -> Injection:
    """Put the answer before the model: either `text`, or the same as `messages`. Both are empty if there is none."""
    conversation = fields.name(body.conversation, "conversation")
    answer = events.handle(scope, conversation, body.event()._replace(id=body.event_id), body.host())
    if body.acknowledge:
        return Injection(**answer.injection._asdict(), hold=answer.injection.hold, token=answer.token)
    # A client with event ids asks again for an answer that it has lost, so its next event confirms this one.
    injection.acknowledge(scope, answer.token, arrived=body.event_id is None)
    return Injection(**answer.injection._asdict(), hold=answer.injection.hold)


@router.post("/acknowledgements", status_code=204)
def acknowledge(scope: TokenHolder, body: Acknowledgement) -> None:
    """Say that the model has been given an answer. Saying so again changes nothing."""
    injection.acknowledge(scope, fields.name(body.token, "token"))


@router.post("/wakes", response_model=Wake, responses={204: {"description": "Nothing fell due in that time"}})
async def wait_for_wake(poll: AdmittedPoll, body: WakeWanted, request: Request) -> Response:
    """The conversation's next turn, once it is idle and a reminder is due. Posting it as a prompt confirms it."""
    conversation, deadline = fields.name(body.conversation, "conversation"), time.monotonic() + body.wait
    while not await request.is_disconnected():
        wake = await poll.query(lambda scope: waking.next_wake(scope, conversation, body.host()))
        if wake is not None:
            if await request.is_disconnected():
                await poll.query(partial(waking.wake_failed, wake=wake))
            else:
                await poll.query(partial(injection.acknowledge, token=wake.token))
            return JSONResponse({"text": wake.injection.text})
        if poll.must_end or time.monotonic() >= deadline:
            break
        await poll.pause(deadline - time.monotonic())
    return Response(status_code=204)

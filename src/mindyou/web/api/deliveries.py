"""Routes for deliveries: their history, a stream of the waiting ones, and acknowledgement."""

import contextlib
import json
import time
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response, StreamingResponse

from mindyou.engine.conversations import streaming
from mindyou.engine.conversations.streaming import Stream
from mindyou.engine.reminders import browsing
from mindyou.engine.reminders.browsing import PAGE_SIZE, Page
from mindyou.engine.reminders.views import DeliveryView, as_json, delivery_view
from mindyou.model.delivery import Delivery, State
from mindyou.model.errors import MindyouError
from mindyou.web.access import TokenHolder
from mindyou.web.api.shapes import LARGEST_ID, After, Id, Limit, many, one
from mindyou.web.long_poll import AdmittedPoll, LongPoll
from mindyou.web.refusals import Refusal

router = APIRouter(prefix="/deliveries", tags=["deliveries"])

# Proxies close a connection that has been silent for a minute.
_KEEP_ALIVE_SECONDS = 15


class _EventStream(StreamingResponse):
    media_type = "text/event-stream"


@router.get("", response_model=Page[DeliveryView])
def list_deliveries(
    scope: TokenHolder,
    reminder_id: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None,
    state: State | None = None,
    after: After = None,
    limit: Limit = PAGE_SIZE,
) -> Response:
    """List deliveries, newest first."""
    page = browsing.delivery_page(scope, reminder_id, state, after, limit)
    return many(map(delivery_view, page.items), page.next)


@router.get("/stream", response_class=_EventStream, status_code=200)
async def stream_deliveries(poll: AdmittedPoll, conversation: str | None = None) -> Response:
    """Stream the deliveries that wait for a conversation, as Server-Sent Events. Each repeats until acknowledged."""
    return _EventStream(_events(poll, Stream(conversation)), headers={"X-Accel-Buffering": "no"})


@router.get("/{id}", response_model=DeliveryView)
def get_delivery(scope: TokenHolder, id: Id) -> Response:
    return one(delivery_view(browsing.delivery(scope, id)))


@router.post("/{id}/ack", response_model=DeliveryView)
def acknowledge_delivery(scope: TokenHolder, id: Id) -> Response:
    """Confirm that a delivery arrived. Repeating the request changes nothing."""
    return one(delivery_view(streaming.acknowledge(scope, id)))


async def _events(poll: LongPoll, stream: Stream) -> AsyncIterator[str]:
    yield "retry: 2000\n\n"
    spoke_at = time.monotonic()
    # The status is already sent, so just end the stream. The client gets the error when it reconnects.
    with contextlib.suppress(Refusal, MindyouError):
        while not poll.must_end:
            offers = await poll.query(stream.offers)
            if offers or time.monotonic() - spoke_at >= _KEEP_ALIVE_SECONDS:
                yield "".join(map(_event, offers)) or ": waiting\n\n"
                spoke_at = time.monotonic()
            if len(offers) < streaming.AT_ONCE:
                await poll.pause()


def _event(delivery: Delivery) -> str:
    # Escape to ASCII, because some clients split lines at Unicode separators that JSON leaves unescaped.
    data = json.dumps({**as_json(delivery_view(delivery)), "quiet": delivery.quiet})
    return f"id: {delivery.id}\nevent: delivery\ndata: {data}\n\n"

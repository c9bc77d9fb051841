"""Routes for channels and the digest. None composes a digest, because that may run the operator's commands."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel

from mindyou.engine import channels
from mindyou.engine.digest import scheduling
from mindyou.engine.listeners.status import State
from mindyou.engine.reminders.browsing import Page
from mindyou.model.channel import Kind, Status
from mindyou.model.errors import MindyouError
from mindyou.web.access import TokenHolder
from mindyou.web.api.shapes import Body

router = APIRouter(tags=["pushes"])


class Channel(BaseModel):
    """A push channel. `address` has only the scheme and host: the rest is secret, and is never returned."""

    name: str
    kind: Kind
    address: str
    signed: bool
    default: bool
    fallback: str | None
    daily_quota: int | None
    sent_today: int | None
    warnings: tuple[str, ...]
    replies: State | None
    needs_pairing: bool


class ChannelToAdd(Body):
    name: str
    url: str
    kind: Kind | None = None
    secret: str | None = None
    default: bool = False
    fallback: str | None = None
    daily_quota: int | None = None
    replies: bool = False
    api_url: str | None = None
    replace: bool = False


class PairingCode(BaseModel):
    """A one-time code to send to the channel's bot. `link` sends it, on a service that has such links."""

    code: str
    expires_at: datetime
    link: str | None


class Tested(BaseModel):
    status: Status


class Digest(BaseModel):
    cron: str
    schedule: str
    channel: str | None
    next_at: datetime
    warnings: tuple[str, ...]


class DigestWanted(Body):
    cron: str | None = None
    channel: str | None = None


@router.get("/channels")
def list_channels(scope: TokenHolder) -> Page[Channel]:
    return Page([Channel(**each._asdict()) for each in channels.listing(scope)], None)


@router.post("/channels", status_code=201)
def add_channel(scope: TokenHolder, body: ChannelToAdd) -> Channel:
    """Add a channel. No message is sent to it."""
    return Channel(**channels.add(scope, **body.model_dump())._asdict())


@router.delete("/channels/{name}")
def remove_channel(scope: TokenHolder, name: str) -> Channel:
    return Channel(**channels.remove(scope, name)._asdict())


@router.post("/channels/{name}/pair")
def pair_channel(scope: TokenHolder, name: str) -> PairingCode:
    """Issue a code. Whoever sends it to the bot becomes the one person who is heard there."""
    return PairingCode(**channels.pair(scope, name)._asdict())


@router.post("/channels/{name}/test")
def test_channel(scope: TokenHolder, name: str) -> Tested:
    """Send one message now. If the service does not take it, the answer is 424 with the cause."""
    return Tested(status=channels.test(scope, name).status)


@router.get("/digest")
def get_digest(scope: TokenHolder) -> Digest:
    """Get the digest's schedule, or 404 if it is not enabled."""
    current = scheduling.current(scope)
    if current is None:
        raise MindyouError("not_found", "web.no_digest")
    return Digest(**current._asdict())


@router.put("/digest")
def enable_digest(scope: TokenHolder, body: DigestWanted) -> Digest:
    return Digest(**scheduling.enable(scope, body.cron, body.channel)._asdict())


@router.delete("/digest", status_code=204)
def disable_digest(scope: TokenHolder) -> None:
    scheduling.disable(scope)

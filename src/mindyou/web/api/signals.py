"""Signals: how a CI job, a webhook or any other program says that something has happened."""

from typing import Annotated

from fastapi import APIRouter, Header
from pydantic import BaseModel, Field

from mindyou.engine.triggers import signals
from mindyou.web.access import SignalSender
from mindyou.web.api.shapes import Body

router = APIRouter(tags=["signals"])


class Signal(Body):
    detail: str | None = Field(None, description="At most 4 KB. The model is given it as untrusted data.")


class SignalResult(BaseModel):
    """It names no reminder, since a token that may only send signals must not read any."""

    fired: int
    repeated: bool


@router.post("/signals/{name}")
def send_signal(
    scope: SignalSender, name: str, body: Signal | None = None, idempotency_key: Annotated[str | None, Header()] = None
) -> SignalResult:
    """Make due every reminder that waits for this signal. A key that the name has already had does nothing."""
    fired, is_repeat = signals.send(scope, name, body.detail if body else None, idempotency_key)
    return SignalResult(fired=len(fired), repeated=is_repeat)

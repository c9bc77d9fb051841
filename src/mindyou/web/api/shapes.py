"""Parameter types, body models and response builders that the API's routes share."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import Path, Query
from pydantic import BaseModel, ConfigDict
from starlette.responses import JSONResponse

from mindyou.engine.reminders.views import DeliveryView, ReminderView, as_json

LARGEST_ID = 2**63 - 1

Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
After = Annotated[str | None, Query(description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=500)]


class Body(BaseModel):
    """A strict request body: unknown fields and wrong types are refused, since a guess could set the wrong time."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Error(BaseModel):
    code: str
    message: str
    field: str | None


class Refused(BaseModel):
    error: Error


def one(view: ReminderView | DeliveryView, status: int = 200) -> JSONResponse:
    """Return a view as JSON in the same form as `--json`. FastAPI's own encoder would format instants differently."""
    return JSONResponse(as_json(view), status)


def many(views: Iterable[ReminderView | DeliveryView], following: str | None) -> JSONResponse:
    """Return one page of views. `following` is the cursor for the next page, or None on the last."""
    return JSONResponse({"items": [as_json(view) for view in views], "next": following})

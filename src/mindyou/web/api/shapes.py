"""What the routes' requests and responses have in common."""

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
    """A misspelt field or a value of another type is refused, since a guess could set the wrong time."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Error(BaseModel):
    code: str
    message: str
    field: str | None


class Refused(BaseModel):
    error: Error


def one(view: ReminderView | DeliveryView, status: int = 200) -> JSONResponse:
    """Spelled exactly as `--json` spells it, which FastAPI's own encoding of instants would not be."""
    return JSONResponse(as_json(view), status)


def many(views: Iterable[ReminderView | DeliveryView], following: str | None) -> JSONResponse:
    return JSONResponse({"items": [as_json(view) for view in views], "next": following})

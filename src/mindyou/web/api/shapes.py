"""What the routes' requests and responses have in common."""

from typing import Annotated

from fastapi import Path, Query
from pydantic import BaseModel, ConfigDict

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

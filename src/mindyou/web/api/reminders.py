"""Routes for reminders: adding, listing, editing, deleting, and actions such as done and snooze."""

from typing import Annotated, Literal

from fastapi import APIRouter, Header, Response

from mindyou.engine.reminders import actions, browsing, creating, idempotency, lookup
from mindyou.engine.reminders.actions import Edit
from mindyou.engine.reminders.browsing import PAGE_SIZE, Page, Query, Show
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.reminders.views import ReminderView, receipt_view, reminder_view
from mindyou.model.errors import MindyouError
from mindyou.model.schedule import OnGap
from mindyou.web.access import TokenHolder
from mindyou.web.api.shapes import After, Body, Id, Limit, many, one

router = APIRouter(prefix="/reminders", tags=["reminders"])


class _Fields(Body):
    when: str | None = None
    at: str | None = None
    after: int | None = None
    every: int | None = None
    daily: str | None = None
    weekdays: list[int] | None = None
    cron: str | None = None
    rrule: str | None = None
    time_zone: str | None = None
    on_gap: OnGap | None = None
    on: str | None = None
    ahead: str | int | list[str | int] | None = None
    after_done: str | int | None = None
    exceptions: str | list[str] | None = None
    title: str | None = None
    conversation: str | None = None
    channels: list[str] | None = None
    until_done: bool | None = None
    important: bool | None = None
    expires_after: int | None = None
    nag: int | None = None

    def timing(self) -> Timing:
        selectors = (self.when, self.at, self.after, self.every, self.daily, self.cron, self.rrule)
        return Timing(
            *selectors,
            weekdays=self.weekdays or (),
            time_zone=self.time_zone,
            on_gap=self.on_gap,
            ahead=self.ahead,
            after_done=self.after_done,
            exceptions=self.exceptions,
        )


class ReminderToAdd(_Fields):
    """A new reminder. Give at most one of when, at, after, every, daily, cron and rrule.

    With none of them, the time is read from the text.
    """

    text: str
    idempotency_key: str | None = None


class ReminderChanges(_Fields):
    """The fields to change. Omitted fields keep their values, and 0 removes `expires_after` or `nag`.

    An empty `ahead`, `after_done` or `exceptions` removes that.
    """

    text: str | None = None
    revision: int | None = None


class Skip(Body):
    """With no `when`, the next occurrence. With `to`, that occurrence moves there."""

    when: str | None = None
    to: str | None = None


class Snooze(Body):
    when: str


@router.post("", status_code=201, response_model=ReminderView)
def add_reminder(
    scope: TokenHolder, body: ReminderToAdd, idempotency_key: Annotated[str | None, Header()] = None
) -> Response:
    """Add a reminder. A repeated request with the same idempotency key returns the first one, and adds nothing."""
    keys = {idempotency_key, body.idempotency_key} - {None}
    if len(keys) > 1:
        raise MindyouError("invalid_argument", "web.keys_differ", field="idempotency_key")
    new = NewReminder(
        body.text,
        body.timing(),
        title=body.title,
        conversation=body.conversation,
        bound=body.conversation is not None,
        channels=body.channels or (),
        until_done=bool(body.until_done),
        important=bool(body.important),
        expires_after=body.expires_after,
        nag=body.nag,
        on=body.on,
    )
    if (key := next(iter(keys), None)) is None:
        receipt = creating.add(scope, new)
    else:
        asked = ascii(sorted(body.model_dump(exclude={"idempotency_key"}, exclude_none=True).items()))
        receipt = idempotency.add_once(scope, new, key, asked)
    response = one(receipt_view(receipt), 201)
    response.headers["Location"] = f"/api/v1/reminders/{receipt.reminder.id}"
    return response


@router.get("", response_model=Page[ReminderView])
def list_reminders(
    scope: TokenHolder,
    search: str = "",
    show: Show = "all",
    conversation: str | None = None,
    after: After = None,
    limit: Limit = PAGE_SIZE,
) -> Response:
    """List reminders in order of id. `search` looks in the title, the text and the conversation's id."""
    page = browsing.by_id(scope, Query(search, show, conversation), after, limit)
    return many(map(reminder_view, page.items), page.next)


@router.get("/{id}", response_model=ReminderView)
def get_reminder(scope: TokenHolder, id: Id) -> Response:
    return one(reminder_view(lookup.get(scope, id)))


@router.patch("/{id}", response_model=ReminderView)
def edit_reminder(scope: TokenHolder, id: Id, body: ReminderChanges) -> Response:
    """Edit a reminder. If `revision` is given and is no longer the latest, the edit is refused."""
    changes = Edit(
        body.text,
        body.title,
        body.timing(),
        body.channels,
        body.until_done,
        body.important,
        body.expires_after,
        body.nag,
        body.conversation,
        body.on,
    )
    return one(receipt_view(actions.edit(scope, id, changes, body.revision)))


@router.delete("/{id}", status_code=204)
def delete_reminder(scope: TokenHolder, id: Id) -> None:
    """Erase a reminder and its deliveries."""
    actions.delete(scope, id)


@router.post("/{id}/snooze", response_model=ReminderView)
def snooze_reminder(scope: TokenHolder, id: Id, body: Snooze) -> Response:
    return one(receipt_view(actions.snooze(scope, id, body.when)))


@router.post("/{id}/skip", response_model=ReminderView)
def skip_reminder(scope: TokenHolder, id: Id, body: Skip | None = None) -> Response:
    """Leave out occurrences of a repeating reminder, or move one. `reopen` undoes it."""
    asked = body or Skip()
    return one(receipt_view(actions.skip(scope, id, asked.when, asked.to)))


@router.post("/{id}/{action}", response_model=ReminderView)
def act_on_reminder(
    scope: TokenHolder, id: Id, action: Literal["done", "cancel", "reopen", "pause", "resume", "run"]
) -> Response:
    """Apply an action to a reminder. Each does the same as the command of that name."""
    return one(reminder_view(getattr(actions, action)(scope, id)))

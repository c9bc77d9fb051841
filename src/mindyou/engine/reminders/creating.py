"""Making reminders."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from mindyou.catalogue import phrase
from mindyou.engine.reminders import fields, receipts, timing
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.timing import Reading, Timing
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import SHORTEST_INTERVAL_SECONDS
from mindyou.model.reminder import Author, Reminder, title_from
from mindyou.model.text import language_of
from mindyou.store import conversations, reminders

_UNDATED_REST = timedelta(hours=1)
_SAME_MOMENT = timedelta(minutes=2)


class NewReminder(NamedTuple):
    text: str
    timing: Timing = Timing()
    title: str | None = None
    conversation: str | None = None
    bound: bool = False
    channels: Sequence[str] = ()
    until_done: bool = False
    important: bool = False
    expires_after: int | None = None
    nag: int | None = None
    author: Author = "user"
    alias: str | None = None
    """If the owner already has a reminder with it, that one is returned and nothing is made."""


def add(scope: Scope, new: NewReminder) -> Receipt:
    """With no selector, the time is read from the text."""
    with scope.db.transaction(scope.owner):
        earlier = new.alias and reminders.by_alias(scope.db, scope.owner, fields.name(new.alias, "idempotency_key"))
        if earlier:
            return Receipt(earlier)
        planned = preview(scope, new)
        return planned._replace(reminder=keep(scope, planned.reminder))


def preview(scope: Scope, new: NewReminder) -> Receipt:
    """What `add` would make, with the id 0. Nothing is stored."""
    text = fields.text(new.text)
    notes = () if text == new.text.strip() else (phrase("receipts.masked"),)
    if new.title is not None:
        fields.title(new.title)
    reading = timing.read(scope, new.timing)
    if reading.schedule is None:
        text, reading = _time_in_text(scope, text, new.timing)
    if reading.schedule is None and new.bound:
        raise MindyouError("unreadable_time", "timing.bound_needs_time", field="when")
    return receipts.issue(scope, plan(scope, new._replace(text=text), reading), (*notes, *reading.notes))


def plan(scope: Scope, new: NewReminder, reading: Reading) -> Reminder:
    """The reminder as it would be stored, before it has an id."""
    text = fields.text(new.text)
    nag = fields.seconds(new.nag, "nag", SHORTEST_INTERVAL_SECONDS)
    reminder = Reminder(
        owner=scope.owner,
        id=0,
        title=title_from(text) if new.title is None else fields.title(new.title),
        text=text,
        language=language_of(text),
        author=new.author,
        created_at=scope.now,
        updated_at=scope.now,
        schedule=reading.schedule,
        time_text=reading.time_text,
        alias=new.alias,
        conversation=None if new.conversation is None else fields.name(new.conversation, "conversation"),
        bound=new.bound,
        channels=fields.channel_names(scope, new.channels),
        until_done=bool(new.until_done or nag),
        important=bool(new.important),
        expires_after=fields.seconds(new.expires_after, "expires_after", 1),
        nag=nag,
        scheduled_at=reading.first,
    )
    return reminder if reading.schedule else _undated(scope, reminder)


def keep(scope: Scope, planned: Reminder) -> Reminder:
    with scope.db.transaction(scope.owner):
        captured = _captured_twin(scope, planned)
        if captured:
            reminder = planned._replace(id=captured.id, source=captured.source, revision=captured.revision + 1)
            reminders.save(scope.db, reminder)
            return reminder
        reminder = planned._replace(id=reminders.next_id(scope.db, scope.owner))
        require_room(scope, reminder.id)
        reminders.insert(scope.db, [reminder])
        return reminder


def require_room(scope: Scope, ever_made: int) -> None:
    """Counting is slow for a large owner, and needless until as many have been made as may be open."""
    limit = scope.settings.max_reminders
    if ever_made > limit and reminders.count_open(scope.db, scope.owner) >= limit:
        raise MindyouError("limit_exceeded", "fields.too_many_reminders", limit=f"{limit:,}")


def _time_in_text(scope: Scope, text: str, options: Timing) -> tuple[str, Reading]:
    from mindyou.language.detect import split_time

    now = scope.local(scope.now, timing.zone_of(scope, options))
    on_gap = timing.on_gap_of(options)
    request = split_time(text, now=now, day_starts=scope.day_starts, on_gap=on_gap)
    if request.when is None:
        notes = (phrase("receipts.time_unread", words=request.time_text),) if request.time_text else ()
        return (text if request.time_text else request.action or text), Reading(None, notes=notes)
    schedule = request.when.schedule._replace(on_gap=on_gap)
    try:
        return request.action or text, timing.reading_of(scope, schedule, request.time_text, request.when.notes)
    except MindyouError as error:
        error.field = "text"
        raise


def _undated(scope: Scope, reminder: Reminder) -> Reminder:
    if not reminder.until_done:
        return reminder._replace(raise_at=scope.now + _UNDATED_REST, raise_elsewhere=True)
    # A to-do that was just said in a conversation has had its showing for today.
    raise_at = scope.next_day_start() if reminder.conversation else scope.now
    reminder = reminder._replace(occurrence_at=scope.now, due_since=scope.now, raise_at=raise_at)
    if reminder.nag:
        return reminder._replace(again_at=scope.next_nag(reminder.nag), again_reason="nag")
    return reminder


def _captured_twin(scope: Scope, planned: Reminder) -> Reminder | None:
    """What was captured from the prompt that the agent is now acting on, if the agent is storing it again."""
    if planned.author != "agent" or planned.conversation is None:
        return None
    conversation = conversations.get(scope.db, scope.owner, planned.conversation)
    if conversation is None or conversation.turn != "typed" or conversation.typed_at is None:
        return None
    from mindyou.language.overlap import mentions

    captured = [
        reminder
        for reminder in reminders.of_conversation(scope.db, scope.owner, conversation.id)
        if reminder.source and reminder.author == "user" and reminder.created_at >= conversation.typed_at
    ]
    # One occurrence never stands in for a series, or for a to-do.
    captured = [each for each in captured if each.repeats <= planned.repeats and each.until_done <= planned.until_done]
    restated = [reminder for reminder in captured if mentions(f"{planned.title} {planned.text}", reminder.text)]
    twins = [reminder for reminder in restated or captured if same_moment(reminder, planned)]
    twins += [reminder for reminder in restated if _only_adds_a_time(scope, reminder, planned)]
    return next(iter(twins), None)


def same_moment(one: Reminder, other: Reminder) -> bool:
    if one.scheduled_at is None or other.scheduled_at is None:
        return False
    return abs(one.scheduled_at - other.scheduled_at) <= _SAME_MOMENT


def _only_adds_a_time(scope: Scope, captured: Reminder, planned: Reminder) -> bool:
    if captured.scheduled_at is None:
        return True
    day = scope.local(captured.scheduled_at).date()
    return not captured.timed and planned.scheduled_at is not None and scope.local(planned.scheduled_at).date() == day

"""Making reminders: from a request to a stored reminder, and only once if the request is repeated."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from mindyou.catalogue import phrase
from mindyou.engine.reminders import fields, receipts, saving, timing
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.reminders.timing import Reading, Timing
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.errors import MindyouError
from mindyou.model.limits import SHORTEST_INTERVAL_SECONDS
from mindyou.model.reminder import Author, Reminder, title_from
from mindyou.model.text import language_of
from mindyou.model.trigger import Trigger
from mindyou.store import conversations, reminders, state

_SAME_MOMENT = timedelta(minutes=2)
_IMMINENT = timedelta(hours=1)
_COMPARED = 200
_UNSURE = "unsure_captures"
_MOST_UNSURE = 20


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
    on: str | Trigger | None = None
    """`KIND[:VALUE]`. Only a watch passes a `Trigger` of its own kind."""
    folder: str | None = None
    """Where it is being made, if not in its conversation's folder."""


def add(scope: Scope, new: NewReminder) -> Receipt:
    """Store a new reminder, and return it with its warnings. With no time given, the time is read from the text."""
    with scope.db.transaction(scope.owner):
        earlier = new.alias and reminders.by_alias(scope.db, scope.owner, fields.name(new.alias, "idempotency_key"))
        if earlier:
            return Receipt(earlier)
        planned = preview(scope, new)
        twin = said_before(scope, planned.reminder)
        kept = keep(scope, planned.reminder)
        twins = [phrase("reminders.receipt_twin", id=twin.id)] if twin and twin.id != kept.id else []
        return Receipt(kept, (*(scope.warning(note, kept.language) for note in twins), *planned.warnings))


def preview(scope: Scope, new: NewReminder) -> Receipt:
    """What `add` would make, with the id 0. Nothing is stored."""
    text = fields.text(new.text)
    notes = () if text == new.text.strip() else (phrase("reminders.receipt_masked"),)
    if new.title is not None:
        fields.title(new.title)
    reading = timing.read(scope, new.timing)
    text, new = _todo_in_text(text, new)
    if reading.schedule is None and new.on is None:
        text, reading, nag = _time_in_text(scope, text, new.timing)
        new = new._replace(nag=nag) if new.nag is None else new
    if new.timing.has_additions:
        from mindyou.engine.reminders import additions

        reading = additions.for_new(scope, reading, new.timing)
    if reading.schedule is None and new.bound and new.on is None and reading.trigger is None:
        raise MindyouError("unreadable_time", "reminders.bound_needs_time", field="when")
    return receipts.issue(scope, plan(scope, new._replace(text=text), reading), (*notes, *reading.notes))


def plan(scope: Scope, new: NewReminder, reading: Reading) -> Reminder:
    """The reminder as it would be stored, before it has an id."""
    text = fields.text(new.text)
    nag = fields.seconds(new.nag, "nag", SHORTEST_INTERVAL_SECONDS)
    home = None if new.conversation is None else fields.name(new.conversation, "conversation")
    conversation = conversations.get(scope.db, scope.owner, home) if home else None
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
        conversation=home,
        bound=new.bound,
        channels=fields.channel_names(scope, new.channels),
        until_done=bool(new.until_done or nag),
        important=bool(new.important),
        expires_after=fields.seconds(new.expires_after, "expires_after", 1),
        nag=nag,
        trigger=_trigger(new.on, reading),
        project=fields.project(scope, new.folder or (conversation.folder if conversation else None)),
    )
    if reminder.repeats:
        from mindyou.language.stopping import stop_condition

        typed = conversation.stop_condition if conversation and conversation.turn == "typed" else None
        reminder = reminder._replace(stop_condition=typed or stop_condition(text))
    return lifecycle.started(reminder, reading.first, scope)


def keep(scope: Scope, planned: Reminder) -> Reminder:
    """Store a planned reminder. If an agent is repeating one that was just captured, it replaces that one."""
    with scope.db.transaction(scope.owner):
        if captured := _captured_twin(scope, planned):
            planned = planned._replace(bound=planned.bound and (captured.bound or _is_imminent(scope, planned)))
            return saving.change(scope, captured.id, lambda old: lifecycle.replaced(old, planned, scope.now))
        return saving.create(scope, planned)


def _is_imminent(scope: Scope, planned: Reminder) -> bool:
    """Whether it comes once, and so soon that binding the user's errand to this conversation will not strand it."""
    if planned.scheduled_at is None:
        return planned.trigger is not None and planned.trigger.kind == "turn_end"
    return not planned.repeats and planned.scheduled_at - scope.now <= _IMMINENT


def _trigger(on: str | Trigger | None, reading: Reading) -> Trigger | None:
    if isinstance(on, Trigger) and on.kind == "watch":
        return on
    given = reading.trigger if on is None else on
    return None if given is None else fields.trigger(given)


def mark_unsure(scope: Scope, captured: Reminder) -> None:
    """Let the agent's own wording of this capture replace it in this turn, whatever time the agent gives."""
    latest = state.read(scope.db, scope.owner, _UNSURE) or []
    state.write(scope.db, scope.owner, _UNSURE, [*latest, captured.id][-_MOST_UNSURE:])


def said_before(scope: Scope, planned: Reminder) -> Reminder | None:
    """An active reminder of the same errand, for the same time and the same place."""
    from mindyou.language.overlap import same_errand

    texts = reminders.newest_open_texts(scope.db, scope.owner, _COMPARED)
    ids = [number for number, text in texts if same_errand(text, planned.text)]
    for _, other in sorted(reminders.by_id(scope.db, scope.owner, ids).items(), reverse=True):
        same_place = other.bound == planned.bound and (not other.bound or other.conversation == planned.conversation)
        alike = other.status == "active" and same_place and other.until_done == planned.until_done
        alike = alike and other.trigger_key == planned.trigger_key
        if alike and _same_time(other, planned):
            return other
    return None


def _same_time(one: Reminder, other: Reminder) -> bool:
    if one.schedule == other.schedule:
        return True
    if one.scheduled_at is None or other.scheduled_at is None or one.repeats != other.repeats:
        return False
    if one.schedule and other.schedule and one.repeats:
        return one.schedule._replace(start=None) == other.schedule._replace(start=None)
    return same_moment(one, other)


def unplaced(scope: Scope, text: str) -> tuple[str, ...]:
    """The words of a reminder's text that may bear on when it is due, and that `add` would not use."""
    from mindyou.language.detect import split_time

    text, _ = _todo_in_text(fields.text(text), NewReminder(text))
    request = split_time(text, now=scope.local(scope.now), day_starts=scope.day_starts)
    unread = (request.time_text,) if request.time_text and not (request.when or request.trigger) else ()
    return tuple(dict.fromkeys((*request.unsure, *unread)))


def _todo_in_text(text: str, new: NewReminder) -> tuple[str, NewReminder]:
    """Read one line such as "todo: fix it ⭐" as chat does: return its errand, and `new` as a to-do."""
    from mindyou.language.todos import read_todo_commands

    commands = [] if "\n" in text else read_todo_commands(text)
    if len(commands) != 1 or commands[0].kind != "add":
        return text, new
    return commands[0].text, new._replace(until_done=True, important=new.important or commands[0].important)


def _time_in_text(scope: Scope, text: str, options: Timing) -> tuple[str, Reading, int | None]:
    """Split the text into the errand, its time and its nag. If no time can be read, the reading has no schedule."""
    from mindyou.language.detect import split_time

    now = scope.local(scope.now, timing.zone_of(scope, options))
    on_gap = timing.on_gap_of(options)
    request = split_time(text, now=now, day_starts=scope.day_starts, on_gap=on_gap)
    unplaced = tuple(
        phrase("reminders.receipt_unplaced", words=each) for each in request.unsure if each != request.time_text
    )
    if request.when is None and request.trigger:
        reading = Reading(None, time_text=request.time_text, notes=unplaced, trigger=request.trigger)
        return request.action or text, reading, request.nag
    if request.when is None:
        notes = (phrase("reminders.receipt_time_unread", words=request.time_text),) if request.time_text else ()
        return (text if request.time_text else request.action or text), Reading(None, notes=notes + unplaced), None
    schedule = request.when.schedule._replace(on_gap=on_gap)
    try:
        reading = timing.reading_of(scope, schedule, request.time_text, request.when.notes + unplaced)
        return request.action or text, reading._replace(trigger=request.trigger), request.nag
    except MindyouError as error:
        error.field = "text"
        raise


def _captured_twin(scope: Scope, planned: Reminder) -> Reminder | None:
    """The reminder captured from the running turn's prompt that the agent is now storing again, if there is one."""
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
    unsure = state.read(scope.db, scope.owner, _UNSURE) or [] if captured else []
    for each in captured:
        # The captured text may end with the words that were not placed.
        is_shortened = each.text.casefold().startswith(planned.text.casefold().rstrip(".。"))
        if each.id in unsure and (is_shortened or mentions(f"{planned.title} {planned.text}", each.text)):
            return each
    # A one-shot must not replace a captured series, nor a plain reminder a captured to-do.
    captured = [each for each in captured if each.repeats <= planned.repeats and each.until_done <= planned.until_done]
    restated = [reminder for reminder in captured if mentions(f"{planned.title} {planned.text}", reminder.text)]
    twins = [reminder for reminder in restated or captured if same_moment(reminder, planned)]
    twins += [reminder for reminder in restated if _only_adds_a_time(scope, reminder, planned)]
    return next(iter(twins), None)


def same_moment(one: Reminder, other: Reminder) -> bool:
    """Whether both are next scheduled within two minutes of each other, or else wait for the same trigger."""
    if one.scheduled_at is None or other.scheduled_at is None:
        return one.trigger is not None and one.trigger == other.trigger
    return abs(one.scheduled_at - other.scheduled_at) <= _SAME_MOMENT


def _only_adds_a_time(scope: Scope, captured: Reminder, planned: Reminder) -> bool:
    """Whether the planned reminder gives a time to an undated capture, or a clock time to one on the same date."""
    if captured.scheduled_at is None:
        return True
    day = scope.local(captured.scheduled_at).date()
    return not captured.timed and planned.scheduled_at is not None and scope.local(planned.scheduled_at).date() == day

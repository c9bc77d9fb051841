"""Capture: reading what a typed prompt asks of mindyou, carrying it out, and telling the model what was done."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mindyou.catalogue import Language, phrase, say
from mindyou.engine.conversations import delivery
from mindyou.engine.reminders import creating, receipts, timing
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.engine.settings.almanac_cache import Almanac
from mindyou.language import cues
from mindyou.language.overlap import is_about, same_errand
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError
from mindyou.model.event import Item
from mindyou.model.reminder import Reminder, title_from
from mindyou.model.text import language_of, shorten
from mindyou.store import reminders

if TYPE_CHECKING:
    from datetime import datetime, time

    from mindyou.language.detect import Request
    from mindyou.language.replies import Reply
    from mindyou.language.todos import TodoCommand

_PRIORITY = 100
_REPLY_PRIORITY = 95
_COMPARED = 200
_MOST_CANDIDATES = 5
_SOURCE_CHARACTERS = 500


class Parsed(NamedTuple):
    """What a prompt asks for."""

    commands: Sequence[TodoCommand] = ()
    requests: Sequence[Request] = ()
    reply: Reply | None = None
    """Its answer to a reminder: done, cancel or change."""
    almanac: Almanac | None = None

    @property
    def asks(self) -> bool:
        return bool(self.commands or self.requests)


class Outcome(NamedTuple):
    item: Item
    """What to tell the model."""
    stored: int | None = None
    """The id of the reminder that holds the request."""
    refusal: str | None = None
    """Why nothing was done."""


def parse_prompt(scope: Scope, prompt: str) -> Parsed | None:
    """Read a typed prompt. This can be slow, so call it before the store is locked. None if it asks nothing."""
    captures = scope.settings.capture != "off"
    almanac = Almanac(scope.db) if captures and cues.may_hold_request(prompt) else None
    parsed = parse_requests(prompt, scope.local(scope.now), scope.day_starts, captures)._replace(almanac=almanac)
    if not parsed.commands and cues.may_hold_reply(prompt):
        from mindyou.language.replies import read_reply

        parsed = parsed._replace(reply=read_reply(prompt))
    return parsed if parsed.asks or parsed.reply else None


def parse_requests(prompt: str, now: datetime, day_starts: time, captures: bool = True) -> Parsed:
    """Read a prompt's to-do commands or else, if `captures`, its requests. This needs no store."""
    if cues.may_hold_todo(prompt):
        from mindyou.language.todos import read_todo_commands

        if commands := read_todo_commands(prompt):
            return Parsed(commands)
    if not (captures and cues.may_hold_request(prompt)):
        return Parsed()
    from mindyou.language.detect import detect

    # A bare "set a reminder" leaves the model to ask what for.
    return Parsed(
        requests=[each for each in detect(prompt, now=now, day_starts=day_starts) if each.action or each.when]
    )


def carry_out(scope: Scope, conversation: Conversation, parsed: Parsed) -> list[Outcome]:
    """Do what was asked, in the caller's transaction. A refusal is an outcome; a failure of the store is raised."""
    outcomes = [Outcome(item) for item in _act_on_reply(scope, conversation, parsed.reply)] if parsed.reply else []
    outcomes += [_run_todo_command(scope, conversation, command) for command in parsed.commands]
    outcomes += [_store_request(scope, conversation, request) for request in parsed.requests]
    if parsed.almanac:
        parsed.almanac.keep()
    return outcomes


def _store_request(scope: Scope, conversation: Conversation, request: Request) -> Outcome:
    language = language_of(request.sentence)
    try:
        scope.require_sound_config()
        reading = _reading(scope, request)
        new = NewReminder(
            request.action or request.sentence,
            conversation=conversation.id,
            folder=conversation.folder,
            on=request.trigger,
        )
        planned = creating.plan(scope, new, reading)
        planned = planned._replace(source=shorten(request.sentence, _SOURCE_CHARACTERS), language=language)
        reminder = _said_before(scope, planned) or creating.keep(scope, planned)
    except MindyouError as error:
        return _refused(error, language)
    record = delivery.record(scope, reminder)
    if reminder.schedule and reminder.repeats:
        from mindyou.schedule.describe import describe

        record["repeats"] = describe(reminder.schedule, language)
    if scope.settings.capture == "receipt":
        record["warnings"] = receipts.issue(scope, reminder, reading.notes).warnings
        return Outcome(Item(_PRIORITY, say(language, "framing.captured_receipt"), record), reminder.id)
    if doubts := (*reading.notes, *receipts.on_trigger(scope, reminder)):
        record["doubts"] = [note.say(language) for note in doubts]
    return Outcome(Item(_PRIORITY, say(language, "framing.captured_silent"), record), reminder.id)


def _run_todo_command(scope: Scope, conversation: Conversation, command: TodoCommand) -> Outcome:
    language = language_of(command.text) if command.text else scope.settings.language
    try:
        reminder = _add_todo(scope, conversation, command) if command.number is None else _close(scope, command)
    except MindyouError as error:
        return _refused(error, language)
    key = {"add": "framing.todo_added", "done": "framing.todo_done", "cancel": "framing.todo_cancelled"}[command.kind]
    title = reminder.title if reminder.conversation == conversation.id else reminder.title_elsewhere
    line = say(reminder.language, key, id=reminder.id, title=title or "…")
    item = Item(_PRIORITY, say(reminder.language, "framing.acknowledge"), {"id": reminder.id, "say": line})
    return Outcome(item, reminder.id if command.kind == "add" else None)


def _act_on_reply(scope: Scope, conversation: Conversation, reply: Reply) -> list[Item]:
    """Close the one reminder that a plain "done" must mean. In any other case, name the candidates to the model."""
    raised = reminders.raised_in(scope.db, scope.owner, conversation.id)
    candidates = _candidates(scope, conversation, reply, raised)
    just_heard = [each for each in raised if each.just_raised and each.attention != "offered" and each in candidates]
    if reply.kind == "done" and len(just_heard) == 1:
        from mindyou.engine.reminders import actions

        closed = actions.done(scope, just_heard[0].id)
        return [Item(_REPLY_PRIORITY, say(closed.language, "framing.closed"), {"id": closed.id, "title": closed.title})]
    key = "framing.done_candidates" if reply.kind == "done" else "framing.change_candidates"
    records = [
        {**delivery.record(scope, each), "text": title_from(each.text)} for each in candidates[:_MOST_CANDIDATES]
    ]
    return [Item(_REPLY_PRIORITY, say(candidates[0].language, key), record) for record in records]


def _candidates(scope: Scope, conversation: Conversation, reply: Reply, raised: list[Reminder]) -> list[Reminder]:
    raised_ids = {reminder.id for reminder in raised}
    others = [
        reminder
        for reminder in reminders.newest_open(scope.db, scope.owner, _COMPARED)
        if reminder.id not in raised_ids and (not reminder.bound or reminder.conversation == conversation.id)
    ]
    if reply.subject:
        return [each for each in (*raised, *others) if is_about(reply.subject, f"{each.title} {each.text}")]
    made_here_counts = reply.kind != "done"
    return raised + [
        each for each in others if each.due_since or (made_here_counts and each.conversation == conversation.id)
    ]


def _reading(scope: Scope, request: Request) -> Reading:
    """Read the request's time. If it cannot be used, the reminder is kept without one, and a note says why."""
    if request.when is None and request.trigger:
        return Reading(None, time_text=request.time_text)
    if request.when is None:
        unread = (phrase("reminders.receipt_time_unread", words=request.time_text),) if request.time_text else ()
        return Reading(None, time_text=request.time_text or None, notes=unread)
    try:
        return timing.reading_of(scope, request.when.schedule, request.time_text, request.when.notes)
    except MindyouError as error:
        return Reading(
            None, time_text=request.time_text, notes=(phrase("reminders.receipt_kept_undated", cause=error.phrase),)
        )


def _said_before(scope: Scope, planned: Reminder) -> Reminder | None:
    for other in reminders.newest_open(scope.db, scope.owner, _COMPARED):
        alike = (
            other.status == "active"
            and not other.bound
            and (other.until_done, other.trigger_key) == (planned.until_done, planned.trigger_key)
        )
        if alike and _same_time(other, planned) and same_errand(other.text, planned.text):
            return other
    return None


def _same_time(one: Reminder, other: Reminder) -> bool:
    if one.schedule == other.schedule:
        return True
    if one.scheduled_at is None or other.scheduled_at is None or one.repeats != other.repeats:
        return False
    if one.schedule and other.schedule and one.repeats:
        return one.schedule._replace(start=None) == other.schedule._replace(start=None)
    return creating.same_moment(one, other)


def _add_todo(scope: Scope, conversation: Conversation, command: TodoCommand) -> Reminder:
    new = NewReminder(command.text, conversation=conversation.id, until_done=True, important=command.important)
    try:
        planned = creating.preview(scope, new).reminder
    except MindyouError as error:
        if error.code != "not_future":
            raise
        planned = creating.plan(scope, new, Reading(None))
    if not planned.timed:
        # Only a clock time is lifted out. A date in a to-do ("准备周五的会") is what it is about, not when it starts.
        planned = creating.plan(scope, new, Reading(None))
    planned = planned._replace(source=planned.text)
    return _said_before(scope, planned) or creating.keep(scope, planned)


def _close(scope: Scope, command: TodoCommand) -> Reminder:
    from mindyou.engine.reminders import actions, lookup

    reminder = lookup.get_open(scope, command.number or 0)
    return (actions.done if command.kind == "done" else actions.cancel)(scope, reminder.id)


def _refused(error: MindyouError, language: Language) -> Outcome:
    if error.code == "store_unavailable":
        raise error
    cause = error.explain(language)
    return Outcome(Item(_PRIORITY, say(language, "framing.refused"), {"cause": cause}), refusal=cause)

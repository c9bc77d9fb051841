"""Capture: reading what a typed prompt asks of mindyou, carrying it out, and telling the model what was done."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from mindyou.catalogue import Language, say
from mindyou.engine.conversations import delivery
from mindyou.engine.reminders import creating, receipts, requested
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.runtime import LOCAL, Scope
from mindyou.engine.settings.almanac_cache import Almanac
from mindyou.language import cues
from mindyou.language.overlap import is_about
from mindyou.model.conversation import Conversation
from mindyou.model.errors import MindyouError
from mindyou.model.event import Item
from mindyou.model.reminder import Reminder, title_from
from mindyou.model.text import language_of, shorten
from mindyou.store import digests, reminders

if TYPE_CHECKING:
    from datetime import datetime, time

    from mindyou.language.detect import Request
    from mindyou.language.replies import Reply
    from mindyou.language.todos import TodoCommand

_PRIORITY = 100
_REPLY_PRIORITY = 95
_COMPARED = 200
_MOST_CANDIDATES = 5
_UNPLACED_CHARACTERS = 120
_JUST_DUE = timedelta(minutes=30)
_TOGETHER = timedelta(minutes=2)


class Parsed(NamedTuple):
    """What a prompt asks for."""

    commands: Sequence[TodoCommand] = ()
    requests: Sequence[Request] = ()
    reply: Reply | None = None
    """Its answer to a reminder: done, cancel or change."""
    almanac: Almanac | None = None
    outside: Sequence[str] = ()
    """Events that the user wants to be told of, which only a watch can see."""
    unread: Sequence[str] = ()
    """Sentences that seem to ask for a reminder, and gave none."""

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
    return parsed if parsed.asks or parsed.reply or parsed.outside or parsed.unread else None


def parse_requests(prompt: str, now: datetime, day_starts: time, captures: bool = True) -> Parsed:
    """Read a prompt's to-do commands or else, if `captures`, its requests. This needs no store."""
    if cues.may_hold_todo(prompt):
        from mindyou.language.todos import read_todo_commands

        if commands := read_todo_commands(prompt):
            return Parsed(commands)
    if not (captures and cues.may_hold_request(prompt)):
        return Parsed()
    from mindyou.language.detect import understand

    read = understand(prompt, now=now, day_starts=day_starts)
    # A bare "set a reminder" leaves the model to ask what for.
    requests = [each for each in read.requests if each.action or each.when]
    return Parsed(requests=requests, outside=read.outside, unread=read.unread)


def carry_out(scope: Scope, conversation: Conversation, parsed: Parsed) -> list[Outcome]:
    """Do what was asked, in the caller's transaction. A refusal is an outcome; a failure of the store is raised."""
    outcomes = [Outcome(item) for item in _act_on_reply(scope, conversation, parsed.reply)] if parsed.reply else []
    outcomes += [_run_todo_command(scope, conversation, each) for each in parsed.commands if _is_meant(scope, each)]
    outcomes += [_store_request(scope, conversation, request) for request in parsed.requests]
    outcomes += [_not_stored("framing.outside", words) for words in parsed.outside]
    outcomes += [_not_stored("framing.unread", words) for words in parsed.unread if not parsed.reply]
    if parsed.almanac:
        parsed.almanac.keep()
    return outcomes


def _store_request(scope: Scope, conversation: Conversation, request: Request) -> Outcome:
    language = language_of(request.sentence)
    try:
        place = NewReminder("", conversation=conversation.id, folder=conversation.folder)
        planned, reading = requested.plan_request(scope, request, place)
        reminder = creating.said_before(scope, planned) or creating.keep(scope, planned)
    except MindyouError as error:
        return _refused(error, language)
    record = delivery.record(scope, reminder)
    if reminder.schedule and (reminder.repeats or reminder.warns):
        from mindyou.schedule.describe import describe

        record["repeats"] = describe(reminder.schedule, language)
    if reminder.nag:
        record["nag_seconds"] = reminder.nag
    if request.unsure:
        creating.mark_unsure(scope, reminder)
        record |= {
            "user_said": planned.source,
            "unplaced": [shorten(each, _UNPLACED_CHARACTERS) for each in request.unsure],
        }
        record |= {"doubts": [note.say(language) for note in reading.notes]} if reading.notes else {}
        return Outcome(Item(_PRIORITY, say(language, "framing.captured_unsure"), record), reminder.id)
    if scope.settings.capture == "receipt":
        record["warnings"] = receipts.issue(scope, reminder, reading.notes).warnings
        return Outcome(Item(_PRIORITY, say(language, "framing.captured_receipt"), record), reminder.id)
    if doubts := (*reading.notes, *receipts.on_trigger(scope, reminder)):
        record["doubts"] = [note.say(language) for note in doubts]
    return Outcome(Item(_PRIORITY, say(language, "framing.captured_silent"), record), reminder.id)


def _not_stored(key: str, words: str) -> Outcome:
    record = {"text": shorten(words, requested.SOURCE_CHARACTERS), "written_by": "user"}
    return Outcome(Item(_PRIORITY, say(language_of(words), key), record))


def _is_meant(scope: Scope, command: TodoCommand) -> bool:
    """完成2 may be about any numbered list, so it closes only a to-do or a reminder that is due."""
    if not command.is_loose:
        return True
    reminder = reminders.get(scope.db, scope.owner, command.number or 0)
    return reminder is not None and reminder.is_open and bool(reminder.until_done or reminder.due_since)


def _run_todo_command(scope: Scope, conversation: Conversation, command: TodoCommand) -> Outcome:
    language = language_of(command.text) if command.text else scope.settings.language
    try:
        reminder = _add_todo(scope, conversation, command) if command.number is None else _close(scope, command)
    except MindyouError as error:
        if error.code == "schedule_not_found" and _is_unpaired(scope, conversation):
            error = MindyouError(error.code, "listeners.gateway_not_found", id=command.number)
        return _refused(error, language)
    key = {"add": "framing.todo_added", "done": "framing.todo_done", "cancel": "framing.todo_cancelled"}[command.kind]
    title = reminder.title if reminder.conversation == conversation.id else reminder.title_elsewhere
    line = say(reminder.language, key, id=reminder.id, title=title or "…")
    if command.kind == "add" and _is_unpaired(scope, conversation) and not digests.get(scope.db, scope.owner):
        line += f"\n{say(reminder.language, 'listeners.gateway_no_digest')}" if digests.get(scope.db, LOCAL) else ""
    item = Item(_PRIORITY, say(reminder.language, "framing.acknowledge"), {"id": reminder.id, "say": line})
    return Outcome(item, reminder.id if command.kind == "add" else None)


def _is_unpaired(scope: Scope, conversation: Conversation) -> bool:
    """Whether the owner is a sender on Hermes's gateway who could be paired with this machine's reminders."""
    return conversation.host == "hermes" and ":" in scope.owner and not scope.db.shared


def _act_on_reply(scope: Scope, conversation: Conversation, reply: Reply) -> list[Item]:
    """Close the one reminder that a plain "done" must mean. In any other case, name the candidates to the model."""
    raised = reminders.raised_in(scope.db, scope.owner, conversation.id)
    candidates = _candidates(scope, conversation, reply, raised)
    just_heard = [each for each in raised if each.just_raised and each.attention != "offered" and each in candidates]
    if reply.kind == "done" and len(just_heard) == 1:
        from mindyou.engine.reminders import actions

        closed = actions.done(scope, just_heard[0].id)
        return [Item(_REPLY_PRIORITY, say(closed.language, "framing.closed"), {"id": closed.id, "title": closed.title})]
    if reply.until and (snoozed := _snooze(scope, candidates, reply.until)):
        return [snoozed]
    key = "framing.done_candidates" if reply.kind == "done" else "framing.change_candidates"
    records = [
        {**delivery.record(scope, each), "text": title_from(each.text)} for each in candidates[:_MOST_CANDIDATES]
    ]
    return [Item(_REPLY_PRIORITY, say(candidates[0].language, key), record) for record in records]


def _snooze(scope: Scope, candidates: list[Reminder], until: str) -> Item | None:
    """Snooze the reminder that has just fallen due. None if no one reminder has, or the words give no later time."""
    due = {each.id: each.due_since for each in candidates if each.due_since and each.timed}
    latest = max(due.values(), default=None)
    meant = [number for number, since in due.items() if latest and latest - since < _TOGETHER]
    if latest is None or scope.now - latest > _JUST_DUE or len(meant) > 1:
        return None
    from mindyou.engine.reminders import actions

    try:
        reminder = actions.snooze(scope, meant[0], until).reminder
    except MindyouError as error:
        if error.code not in ("unreadable_time", "not_future"):
            raise
        return None
    return Item(_REPLY_PRIORITY, say(reminder.language, "framing.snoozed"), delivery.record(scope, reminder))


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


def _add_todo(scope: Scope, conversation: Conversation, command: TodoCommand) -> Reminder:
    planned = requested.plan_todo(scope, command, NewReminder("", conversation=conversation.id))
    return creating.said_before(scope, planned) or creating.keep(scope, planned)


def _close(scope: Scope, command: TodoCommand) -> Reminder:
    from mindyou.engine.reminders import actions, lookup

    reminder = lookup.get_open(scope, command.number or 0)
    return (actions.done if command.kind == "done" else actions.cancel)(scope, reminder.id)


def _refused(error: MindyouError, language: Language) -> Outcome:
    if error.code == "store_unavailable":
        raise error
    cause = error.explain(language)
    return Outcome(Item(_PRIORITY, say(language, "framing.refused"), {"cause": cause}), refusal=cause)

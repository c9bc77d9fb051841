"""New reminders and to-dos that are typed on the phone. None is ever bound, and each is marked as from the phone."""

from collections.abc import Callable, Sequence
from functools import partial

from mindyou.catalogue import Language, Phrase, phrase, say
from mindyou.engine.reminders import creating, requested, trigger_words
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.replies import wording
from mindyou.engine.replies.changes import Result
from mindyou.engine.runtime import Scope
from mindyou.language.detect import Request, understand
from mindyou.language.phone import as_todo
from mindyou.language.todos import TodoCommand, read_todo_commands
from mindyou.model.errors import MindyouError, is_store_failure
from mindyou.model.reminder import Reminder
from mindyou.model.text import shorten
from mindyou.schedule.cautions import cautions
from mindyou.schedule.describe import describe
from mindyou.schedule.moments import duration
from mindyou.store import channels

_Planned = tuple[Reminder, Sequence[Phrase]]
"""A reminder that is not stored yet, and the guesses that were made in reading it."""

_QUOTED_CHARACTERS = 80


def store_asked(scope: Scope, sent: Scope, channel: str | None, text: str, language: Language) -> list[Result]:
    """Store the message's to-dos or requests, read as of when it was `sent`. Empty if it asks for none."""
    place = _place(scope, channel)
    if todos := read_todo_commands(as_todo(text)):
        return [_store_todo(scope, sent, place, each, language) for each in todos]
    read = understand(text, now=sent.local(sent.now), day_starts=sent.day_starts)
    results = [_store_request(scope, sent, place, each, language) for each in read.requests]
    return results + [_not_stored(words, language) for words in (*read.outside, *read.unread)]


def store_stated(scope: Scope, sent: Scope, channel: str | None, request: Request, language: Language) -> Result:
    """Store an errand that was only named with its time, as in 明天3点开会."""
    return _store_request(scope, sent, _place(scope, channel), request, language)


def _place(scope: Scope, channel: str | None) -> NewReminder:
    """With no default channel, a reminder goes back to the channel that it came from."""
    needs_one = not _has_default(scope) and channel in channels.names(scope.db, scope.owner)
    return NewReminder("", author="phone", channels=[channel] if channel and needs_one else [])


def _has_default(scope: Scope) -> bool:
    return bool(channels.defaults(scope.db, [scope.owner]))


def _store_todo(scope: Scope, sent: Scope, place: NewReminder, command: TodoCommand, language: Language) -> Result:
    if command.kind != "add":
        return Result(say(language, "replies.send_apart", id=command.number))
    return _stored(scope, lambda: (requested.plan_todo(sent, command, place), ()), (), language)


def _store_request(scope: Scope, sent: Scope, place: NewReminder, request: Request, language: Language) -> Result:
    if not request.action:
        return Result(say(language, "replies.what_about"))
    if request.trigger and request.trigger.kind == "turn_end":
        return _not_stored(request.sentence, language)
    return _stored(scope, partial(_planned, sent, place, request), request.unsure, language)


def _planned(sent: Scope, place: NewReminder, request: Request) -> _Planned:
    """With no time or trigger it is a to-do, since otherwise it would come up only in a conversation."""
    planned, reading = requested.plan_request(sent, request, place)
    if planned.schedule is None and planned.trigger is None:
        planned, _ = requested.plan_request(sent, request, place._replace(until_done=True))
    return planned, reading.notes


def _stored(scope: Scope, plan: Callable[[], _Planned], unsure: Sequence[str], language: Language) -> Result:
    """Store it unless it is there already, and give its reading back, with the words that were not placed."""
    try:
        planned, notes = plan()
        if twin := creating.said_before(scope, planned):
            return Result(say(language, "replies.have_it", item=wording.named(twin, language)))
        reminder = creating.keep(scope, planned)
    except MindyouError as error:
        if is_store_failure(error):
            raise
        return Result(say(language, "replies.not_added", cause=error.phrase))
    notes = [*notes, *(cautions(reminder.schedule, scope.now) if reminder.schedule else ())]
    notes += [] if scope.is_on else [phrase("reminders.receipt_switched_off")]
    if reminder.schedule and not (reminder.channels or _has_default(scope)):
        notes.append(phrase("replies.no_channel"))
    lines = [_reading(scope, reminder, language), *(note.say(language) for note in notes)]
    if unsure:
        words = say(language, "replies.and").join(_quoted(each, language) for each in unsure)
        lines.append(say(language, "replies.unplaced", words=words, id=reminder.id))
    return Result("\n".join(lines), reminder)


def _reading(scope: Scope, reminder: Reminder, language: Language) -> str:
    """What was stored, and all that decides when it comes."""
    item, schedule = wording.named(reminder, language), reminder.schedule
    when = wording.next_time(scope, reminder, language) if schedule else None
    lines = [say(language, "replies.added" if when else "replies.added_todo", item=item, when=when)]
    if waits := trigger_words.waits_for(reminder, language):
        key = "replies.added_either" if when else "replies.added_waiting"
        lines = [say(language, key, item=item, when=when, waits=waits)]
    if schedule and (reminder.repeats or reminder.warns):
        lines.append(say(language, "replies.schedule", schedule=describe(schedule, language)))
    if reminder.nag:
        lines.append(say(language, "replies.nags", length=duration(reminder.nag, language)))
    return "\n".join(lines)


def _not_stored(words: str, language: Language) -> Result:
    return Result(say(language, "replies.not_stored", words=shorten(words, _QUOTED_CHARACTERS)))


def _quoted(words: str, language: Language) -> str:
    return say(language, "replies.quoted", words=shorten(words, _QUOTED_CHARACTERS))

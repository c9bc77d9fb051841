"""New reminders and to-dos that are typed on the phone. None is ever bound, and each is marked as from the phone."""

from collections.abc import Callable, Sequence
from functools import partial

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import creating, timing
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.replies import wording
from mindyou.engine.replies.changes import Result
from mindyou.engine.runtime import Scope
from mindyou.language.detect import Request, split_time, understand
from mindyou.language.todos import read_todo_commands
from mindyou.model.errors import MindyouError, is_store_failure
from mindyou.schedule.describe import describe
from mindyou.store import channels


def store_asked(scope: Scope, sent: Scope, channel: str | None, text: str, language: Language) -> list[Result]:
    """Store the message's to-dos or requests. Empty if it asks for none."""
    if todos := [each for each in read_todo_commands(text) if each.kind == "add"]:
        made = [_new(scope, channel, each.text)._replace(until_done=True, important=each.important) for each in todos]
        return [_told(scope, partial(creating.add, sent, new), (), language) for new in made]
    read = understand(text, now=sent.local(sent.now), day_starts=sent.day_starts)
    results = [_store(scope, sent, channel, each, language) for each in read.requests if each.action]
    results += [Result(say(language, "replies.not_stored", words=words)) for words in (*read.outside, *read.unread)]
    return results or [Result(say(language, "replies.what_about")) for _ in read.requests[:1]]


def store_stated(scope: Scope, sent: Scope, channel: str | None, text: str, language: Language) -> list[Result]:
    """Store a line that only names an errand and its time, as in 明天3点开会. Empty if it is not one."""
    if "\n" in text or text.endswith(("?", "？", "吗")):
        return []
    request = split_time(text, now=sent.local(sent.now), day_starts=sent.day_starts)
    return [_store(scope, sent, channel, request, language)] if request.when and request.action != text else []


def _store(scope: Scope, sent: Scope, channel: str | None, request: Request, language: Language) -> Result:
    def add() -> Receipt:
        when = request.when
        reading = timing.reading_of(
            sent, when.schedule if when else None, request.time_text, when.notes if when else ()
        )
        new = _new(scope, channel, request.action)._replace(nag=request.nag, until_done=when is None)
        planned = creating.plan(sent, new, reading)._replace(source=request.sentence)
        return Receipt(creating.keep(scope, planned), tuple(note.say(language) for note in reading.notes))

    return _told(scope, add, request.unsure, language)


def _new(scope: Scope, channel: str | None, text: str) -> NewReminder:
    """With no default channel, the reminder goes back to the one that it came from."""
    has_default = bool(channels.defaults(scope.db, [scope.owner]))
    known = channel in channels.names(scope.db, scope.owner)
    return NewReminder(text, author="phone", channels=[channel] if channel and known and not has_default else [])


def _told(scope: Scope, add: Callable[[], Receipt], unsure: Sequence[str], language: Language) -> Result:
    """Store it, and give its reading back, with the words that were not placed."""
    try:
        reminder, warnings = add()
    except MindyouError as error:
        if is_store_failure(error):
            raise
        return Result(say(language, "replies.not_added", cause=error.phrase))
    when = wording.next_time(scope, reminder, language) if reminder.schedule else None
    if reminder.schedule and reminder.repeats:
        when = say(language, "replies.repeating", schedule=describe(reminder.schedule, language), when=when)
    lines = [
        say(
            language,
            "replies.added" if when else "replies.added_todo",
            item=wording.named(reminder, language),
            when=when,
        ),
        *warnings,
    ]
    if unsure:
        words = say(language, "replies.and").join(say(language, "replies.quoted", words=each) for each in unsure)
        lines.append(say(language, "replies.unplaced", words=words, id=reminder.id))
    return Result("\n".join(lines), reminder)

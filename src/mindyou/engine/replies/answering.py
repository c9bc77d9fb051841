"""The one use case for a reply from the phone, which every listener and the signed links call.

The caller has checked who sent it, and drops repeats of the same event. Call `answer` inside the transaction that
records the event, so that its effect happens once.
"""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import lookup, trigger_words, views
from mindyou.engine.replies import buttons, changes, requests, statements, wording
from mindyou.engine.replies.changes import Result
from mindyou.engine.runtime import Scope
from mindyou.language.overlap import is_about
from mindyou.language.phone import Command, read_commands
from mindyou.language.replies import read_reply
from mindyou.model.channel import Button
from mindyou.model.delivery import DIGEST
from mindyou.model.errors import MindyouError, is_store_failure
from mindyou.model.reminder import Reminder
from mindyou.model.reply import Answer, Grant, Tapped, Typed
from mindyou.model.text import clean, language_of
from mindyou.store import reminders, replies, state
from mindyou.store.database import instant, milliseconds

_LAST_CHANGE = "last_reply"
"""The name in the store's `state` of when a reply last changed anything, and of the [id, revision] pairs it left."""

_SNOOZES = {"hour": "in 1 hour", "tomorrow": "tomorrow"}
_LONGEST_MESSAGE = 2000
_MOST_LISTED = 20
_MOST_OFFERED = 5
_MOST_COMPARED = 200
_TITLE_OPENING = 12
_MOST_BUTTONS = 3
_IN_MIND = timedelta(hours=12)
"""How long "done", with no number, may still mean the latest push."""
_TOGETHER = timedelta(minutes=10)
"""Of pushes this close, it could mean any."""


class _Target(NamedTuple):
    id: int
    occurrence: datetime | None = None


def answer(scope: Scope, channel: str | None, reply: Typed | Tapped) -> Answer:
    """Do what the reply asks, and return what to tell its sender. `channel` is where it came from, or None for a link.

    Whatever cannot be done is explained in the answer. Only a failure of the store is raised.
    """
    sent = scope.at(min(reply.sent_at.astimezone(UTC), scope.now))
    with scope.db.transaction(scope.owner):
        if isinstance(reply, Tapped):
            return _tapped(scope, sent, reply.value)
        return _typed(scope, sent, channel, reply._replace(text=clean(reply.text).strip()))


def why_unusable(scope: Scope, grant: Grant) -> Literal["expired", "used", "orphaned"] | None:
    """Why a genuine button can no longer be pressed, or None if it can."""
    if grant.expires_at < scope.now:
        return "expired"
    if buttons.is_used(scope, grant):
        return "used"
    return None if reminders.by_id(scope.db, scope.owner, [grant.reminder_id]) else "orphaned"


def _tapped(scope: Scope, sent: Scope, value: str) -> Answer:
    grant = buttons.grant_of(scope, value)
    if grant is None:
        return Answer(scope.say("replies.button_invalid"), "invalid")
    language = language_for(scope, [grant.reminder_id])
    if cause := why_unusable(scope, grant):
        return Answer(say(language, f"replies.button_{cause}"))
    buttons.mark_used(scope, grant)
    target = _Target(grant.reminder_id, grant.occurrence_at)
    if grant.action == "undo":
        return _answer_of(scope, [_undone(scope, target.id, grant.revision, language)], language, undid=True)
    command = Command("done") if grant.action == "done" else Command("snooze", when=_SNOOZES[grant.action])
    return _answer_of(scope, [_applied(scope, sent, command, target, language)], language)


def _typed(scope: Scope, sent: Scope, channel: str | None, message: Typed) -> Answer:
    text = message.text
    quoted = _quoted(scope, channel, message)
    commands = read_commands(text, sent.local(sent.now))
    about = [number for command in commands for number in command.numbers] or [each.id for each in quoted or ()]
    language = language_of(text) if re.search(r"[^\W\d_]{2}|[\u3400-\u9fff]", text) else language_for(scope, about)
    if len(text) > _LONGEST_MESSAGE:
        return Answer(say(language, "replies.too_long", limit=f"{_LONGEST_MESSAGE:,}"))
    if commands:
        results = [result for command in commands for result in _obey(scope, sent, command, quoted, language)]
        return _answer_of(scope, results, language, undid=any(command.kind == "undo" for command in commands))
    results = (
        requests.store_asked(scope, sent, channel, text, language)
        or _said_in_words(scope, sent, text, quoted, language)
        or _stated(scope, sent, channel, text, quoted, language)
    )
    return _answer_of(scope, results or [Result(say(language, "replies.not_understood"))], language)


def _obey(
    scope: Scope, sent: Scope, command: Command, quoted: list[_Target] | None, language: Language
) -> list[Result]:
    if command.kind == "list":
        return [Result(_listing(scope, language))]
    if command.kind == "not_yet" and len(meant := _in_mind(scope, sent) if quoted is None else quoted) == 1:
        return [_attempted(scope, meant[0].id, lambda each: changes.not_yet(scope, each, language), language)]
    if command.kind in ("help", "thanks", "not_yet"):
        return [Result(say(language, f"replies.{command.kind}"))]
    one = quoted[0] if quoted and len(quoted) == 1 else None
    if command.kind == "undo":
        numbers = command.numbers or ((one.id,) if one else ())
        pairs = [(number, None) for number in numbers] or _last_change(scope)[1]
        undone = [_undone(scope, number, revision, language) for number, revision in pairs]
        return undone or [Result(say(language, "replies.nothing_to_undo"))]
    is_bare_snooze = command.kind == "snooze" and not command.when and len(command.numbers) == 1
    if one and is_bare_snooze and command.numbers[0] != one.id:
        # Under a quoted push, "snooze 10" is ten minutes.
        command = Command("snooze", when=f"{command.numbers[0]} minutes")
    if command.numbers:
        targets = [one if one and one.id == number else _Target(number) for number in command.numbers]
    else:
        targets = _in_mind(scope, sent) if quoted is None else quoted
        if len(targets) != 1:
            return [_which(scope, command, [target.id for target in targets], language)]
    return [_applied(scope, sent, command, target, language) for target in targets]


def _said_in_words(
    scope: Scope, sent: Scope, text: str, quoted: list[_Target] | None, language: Language
) -> list[Result]:
    """Act on 电话打完了 if it can mean only one reminder. To cancel or move one named in words, ask for its number."""
    said = read_reply(text)
    if said is None:
        return []
    command = Command("snooze" if said.kind == "change" else said.kind)
    if said.subject:
        open_ones = replies.most_pressing(scope.db, scope.owner, _MOST_COMPARED)
        found = [_Target(each.id) for each in open_ones if is_about(said.subject, each.title_elsewhere or "")]
        found = [each for each in quoted or () if _Target(each.id) in found] or found
    else:
        found = _in_mind(scope, sent) if quoted is None else quoted
    if command.kind == "done" and len(found) == 1:
        return [_applied(scope, sent, command, found[0], language)]
    return [_which(scope, command, [target.id for target in found], language)]


def _stated(
    scope: Scope, sent: Scope, channel: str | None, text: str, quoted: list[_Target] | None, language: Language
) -> list[Result]:
    """Act on a line that only has a time and a few words: a new errand, or a new time for one that exists."""
    meant = statements.read(sent, text)
    if isinstance(meant, Command):
        return _obey(scope, sent, meant, quoted, language)
    return [requests.store_stated(scope, sent, channel, meant, language)] if meant else []


def _applied(scope: Scope, sent: Scope, command: Command, target: _Target, language: Language) -> Result:
    def change(reminder: Reminder) -> Result:
        if command.kind == "done":
            return changes.done(scope, sent, reminder, target.occurrence, language)
        if command.kind == "cancel":
            return changes.cancel(scope, reminder, language)
        return changes.snooze(scope, sent, reminder, target.occurrence, command.when or _SNOOZES["hour"], language)

    return _attempted(scope, target.id, change, language)


def _undone(scope: Scope, number: int, revision: int | None, language: Language) -> Result:
    return _attempted(scope, number, lambda reminder: changes.undo(scope, reminder, revision, language), language)


def _attempted(scope: Scope, number: int, change: Callable[[Reminder], Result], language: Language) -> Result:
    """The result of changing that reminder, or a line that says why it was refused."""
    try:
        return change(lookup.get(scope, number))
    except MindyouError as error:
        if is_store_failure(error) and error.code != "store_damaged":
            raise
        key = "replies.not_found" if error.code == "schedule_not_found" else "replies.refused"
        return Result(say(language, key, id=number, cause=error.phrase))


def _answer_of(scope: Scope, results: Sequence[Result], language: Language, undid: bool = False) -> Answer:
    """Join the lines, and offer the way back: Undo after a change, and a push's own buttons after an undo."""
    text = "\n".join(result.line for result in results)
    changed = list({result.changed.id: result.changed for result in results if result.changed}.values())
    if not changed:
        return Answer(text)
    pairs = [[each.id, None if undid else each.revision] for each in changed]
    state.write(scope.db, scope.owner, _LAST_CHANGE, [milliseconds(scope.now), pairs])
    offered: Sequence[Button] = ()
    if undid and len(changed) == 1 and changed[0].due_since:
        offered = buttons.for_occurrence(scope, changed[0], changed[0].due_since, scope.now, language)
    elif not undid and len(changed) <= _MOST_BUTTONS:
        label = "replies.button_undo" if len(changed) == 1 else "replies.button_undo_one"
        offered = [buttons.undo(scope, each, say(language, label, id=each.id)) for each in changed]
    return Answer(text, "changed", tuple(offered))


def _last_change(scope: Scope) -> tuple[datetime | None, list[tuple[int, int | None]]]:
    """When a reply last changed anything, and each reminder that it changed, with the revision that it left."""
    at, pairs = state.read(scope.db, scope.owner, _LAST_CHANGE) or (None, [])
    return at and instant(at), [(number, revision) for number, revision in pairs]


def _quoted(scope: Scope, channel: str | None, message: Typed) -> list[_Target] | None:
    """The reminders that the quoted message is about, which may be none. None if nothing is quoted."""
    push = replies.quoted(scope.db, scope.owner, channel, message.quoted_id) if channel and message.quoted_id else None
    if push and push[0] != DIGEST:
        return [_Target(*push)]
    if not (message.quoted_id or message.quoted_text):
        return None
    text = message.quoted_text or ""
    numbers = [int(number) for number in re.findall(r"#([0-9]{1,9})", text)[:_MOST_LISTED]]
    # "PR #12" is not reminder 12, so its title must be there too.
    named = reminders.by_id(scope.db, scope.owner, numbers).values() if numbers else ()
    return [_Target(each.id) for each in named if each.title[:_TITLE_OPENING] in text]


def _in_mind(scope: Scope, sent: Scope) -> list[_Target]:
    """What a reply with no number or quote may mean: whatever was last pushed or last changed by a reply."""
    since = sent.now - _IN_MIND
    pushes = replies.pushed_between(scope.db, scope.owner, since, sent.now + timedelta(seconds=1), _MOST_LISTED)
    changed_at, changed = _last_change(scope)
    if changed_at and changed_at >= (pushes[0].updated_at if pushes else since):
        return [_Target(number) for number, _ in changed]
    together = [push for push in pushes if pushes[0].updated_at - push.updated_at <= _TOGETHER]
    targets = {push.reminder_id: _Target(push.reminder_id, push.occurrence_at) for push in reversed(together)}
    if targets.pop(DIGEST, None):
        due = [each for each in replies.most_pressing(scope.db, scope.owner, _MOST_OFFERED) if each.due_since]
        targets = {each.id: _Target(each.id) for each in due} | targets
    return list(targets.values())


def _which(scope: Scope, command: Command, numbers: Sequence[int], language: Language) -> Result:
    """Ask for a number, and name the likely ones."""
    likely = [each for each in reminders.by_id(scope.db, scope.owner, numbers[:_MOST_OFFERED]).values() if each.is_open]
    likely = likely or replies.most_pressing(scope.db, scope.owner, _MOST_OFFERED)
    if not likely:
        return Result(say(language, "replies.nothing_open"))
    question = say(language, f"replies.which_{command.kind}", id=likely[0].id)
    return Result("\n".join([question, *(wording.named(each, language) for each in likely)]))


def _listing(scope: Scope, language: Language) -> str:
    listed = [
        each
        for each in lookup.as_of_now(scope, replies.most_pressing(scope.db, scope.owner, _MOST_LISTED))
        if each.is_open
    ]
    if not listed:
        return say(language, "replies.nothing_open")
    count = max(len(listed), reminders.count_open(scope.db, scope.owner))
    lines = [say(language, "replies.open", count=count), *(_listed(scope, each, language) for each in listed)]
    if count > _MOST_LISTED:
        lines.append(say(language, "digest.more", count=count - len(listed)))
    return "\n".join(lines)


def _listed(scope: Scope, reminder: Reminder, language: Language) -> str:
    note = wording.next_time(scope, reminder, language) or trigger_words.waits_for(reminder, language)
    if reminder.status == "paused":
        note = say(language, "replies.note_paused")
    elif reminder.due_since and (left := views.countdown(scope, reminder, language)):
        note = left
    elif not reminder.is_snoozed and (event := views.event_of(reminder)):
        when = wording.event_time(scope, reminder, event, language)
        note = say(language, "replies.note_due", when=when) if reminder.due_since else when
    elif reminder.due_since and reminder.schedule:
        timed = not views.is_date_only(reminder, reminder.due_since)
        when = wording.moment(scope, reminder.due_since, reminder, language, timed)
        note = say(language, "replies.note_due", when=when)
    item = wording.named(reminder, language)
    return say(language, "digest.noted", item=item, notes=note) if note else item


def language_for(scope: Scope, numbers: Sequence[int]) -> Language:
    """The language of the first of these reminders, for a reply that has no words. Else the owner's."""
    found = reminders.by_id(scope.db, scope.owner, numbers[:1]) if numbers else {}
    return next((each.language for each in found.values()), scope.settings.language)

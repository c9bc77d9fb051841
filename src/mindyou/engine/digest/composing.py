"""Writing a digest from the store: a brief if it is the day's first, and otherwise a progress check."""

from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta
from functools import cache, partial
from typing import Literal, NamedTuple

from mindyou.catalogue import Language, say
from mindyou.engine.digest import sections
from mindyou.engine.reminders import lookup, views
from mindyou.engine.replies.wording import named
from mindyou.engine.runtime import Scope
from mindyou.model.reminder import STALE_TODO, Reminder
from mindyou.model.schedule import Schedule
from mindyou.schedule import build, occurrences
from mindyou.schedule.moments import local_time
from mindyou.store import conversations, digests

_MOST_TODOS = 200
_MOST_OTHERS = 50
_MOST_DONE = 50
_MOST_STRANDED = 10
_MOST_SETTLED = 50
_NOON = time(12)
DEFAULT_CRON = "0 8,10,12,14,16,18,20,22 * * *"


class Digest(NamedTuple):
    kind: Literal["brief", "progress"]
    title: str
    lines: tuple[str, ...]
    todo_ids: tuple[int, ...]
    is_empty: bool
    """True for a progress check that is not sent: nothing was done or settled since the last one, and nothing is left
    or, if the owner skips those, nothing is new."""

    @property
    def text(self) -> str:
        return "\n".join((self.title, *self.lines))


def compose(scope: Scope, due_at: datetime | None = None) -> Digest:
    """Write the digest from the store as it is now. `due_at` only decides between a brief and a progress check.

    A brief can take seconds, for the weather and the owner's commands, so never call this inside a transaction.
    """
    place, local = place_of(scope, due_at or scope.now), scope.local(scope.now)
    midnight = datetime.combine(local.date() + timedelta(days=1), time(), local.tzinfo).astimezone(UTC)
    todos = digests.todos_by(scope.db, scope.owner, midnight, _MOST_TODOS)
    left = len(todos) if len(todos) < _MOST_TODOS else digests.count_todos_by(scope.db, scope.owner, midnight)
    done = digests.todos_done(scope.db, scope.owner, place.day_start) if place.previous else []
    stranded, coming = _stranded(scope), _coming(scope, midnight)
    others, unlisted = _others(scope, midnight, coming)
    last_sent_at = digests.last_sent_at(scope.db, scope.owner)
    settled = digests.settled_since(scope.db, scope.owner, last_sent_at or scope.now - timedelta(days=1))
    language = _language(scope, [*todos, *others, *done, *coming, *stranded, *settled])
    heading = "digest.left" if place.previous else "digest.today"
    todo_lines, other_lines = ([_item_line(scope, each, language) for each in group] for group in (todos, others))
    stranded_lines, closable = [named(each, language) for each in stranded], [*todos, *others]
    lines = [
        *([] if place.previous else sections.of_brief(scope, language)),
        *_listed(language, "digest.done", len(done), [f"✓ {named(each, language)}" for each in done[:_MOST_DONE]]),
        *_listed(language, heading, left, todo_lines),
        *([] if closable else [say(language, "digest.all_done" if done else "digest.no_todos")]),
        *_listed(language, "digest.reminders", len(others) + unlisted, other_lines),
        *_listed(language, "digest.coming", len(coming), [_coming_line(scope, each, language) for each in coming]),
        *_listed(language, "digest.stranded", len(stranded), stranded_lines),
        *([say(language, "digest.how_to_close", id=closable[0].id)] if closable else []),
        *_listed(language, "digest.settled", len(settled), [named(each, language) for each in settled[:_MOST_SETTLED]]),
        *([say(language, "digest.how_to_reopen", id=settled[0].id)] if settled else []),
    ]
    ids = tuple(todo.id for todo in todos)
    when = local_time(local.replace(second=0, microsecond=0), scope.settings.time_zone, language)
    if place.previous is None:
        title = say(language, "digest.morning_brief" if local.time() < _NOON else "digest.brief", when=when)
        return Digest("brief", title, tuple(lines), ids, is_empty=False)
    # A digest that is only printed leaves no record, so there the schedule says which settled reminders are news.
    has_news = any(each.closed_at and each.closed_at >= place.previous for each in (*done, *settled))
    has_news = has_news or bool(last_sent_at and settled)
    title = say(language, "digest.progress", when=when)
    # A reminder for later today will come by itself, so it is no reason to send a progress check.
    due_lines = [line for each, line in zip(others, other_lines, strict=True) if _has_come(scope, each)]
    left_lines = [*todo_lines, *due_lines, *stranded_lines]
    if scope.settings.digest_unchanged == "skip":
        told = "".join(digests.texts_sent(scope.db, scope.owner, place.day_start)[:1]).split("\n")
        left_lines = [line for line in left_lines if line not in told]
    return Digest("progress", title, tuple(lines), ids, is_empty=not (left_lines or has_news))


def _others(scope: Scope, midnight: datetime, coming: Sequence[Reminder]) -> tuple[list[Reminder], int]:
    """The plain reminders that are due today or overdue, today's first, and how many more there are."""
    found = digests.others_by(scope.db, scope.owner, midnight, _MOST_OTHERS)
    unlisted = (
        digests.count_others_by(scope.db, scope.owner, midnight) - len(found) if len(found) == _MOST_OTHERS else 0
    )
    today, skipped = midnight - timedelta(days=1), {each.id for each in coming}
    current = [each for each in lookup.as_of_now(scope, found) if each.is_open and _since(scope, each) < midnight]
    current.sort(key=lambda each: (not each.important, _since(scope, each) < today, _since(scope, each), each.id))
    return [each for each in current if each.id not in skipped], unlisted


def _since(scope: Scope, reminder: Reminder) -> datetime:
    """When it fell due, or will. A plain series that comes again today counts from then, and is not overdue."""
    due, following = reminder.due_since, _occurrence(scope, reminder) or reminder.next_at
    if due and following and not reminder.until_done:
        is_replaced = scope.local(due).date() < scope.local(scope.now).date() >= scope.local(following).date()
        return following if is_replaced else due
    return due or following or reminder.raise_at or scope.now


def _has_come(scope: Scope, reminder: Reminder) -> bool:
    return _since(scope, reminder) <= scope.now


def _stranded(scope: Scope) -> list[Reminder]:
    """The first few bound reminders that are due in conversations that are gone."""
    home_of = cache(partial(conversations.get, scope.db, scope.owner))
    return [
        reminder
        for reminder in digests.bound_and_waiting(scope.db, scope.owner, scope.now, _MOST_TODOS)
        if (home := home_of(reminder.conversation or "")) is None or home.is_gone(scope.now)
    ][:_MOST_STRANDED]


def _coming(scope: Scope, midnight: datetime) -> list[Reminder]:
    """The reminders whose warnings have begun or begin today, until the day of the event is over. Soonest first."""
    today = scope.local(scope.now).date()
    found = [(_event(scope, each), each) for each in digests.warned_by(scope.db, scope.owner, midnight, _MOST_TODOS)]
    return [each for event, each in sorted(found, key=lambda pair: (pair[0], pair[1].id)) if event.date() >= today]


def _occurrence(scope: Scope, reminder: Reminder) -> datetime | None:
    """Its latest occurrence if that has come and nothing has fired it yet."""
    if reminder.schedule and reminder.scheduled_at and reminder.scheduled_at <= scope.now:
        return scope.catch_up(reminder.schedule, reminder.scheduled_at, scope.now)[0]
    return None


def _event(scope: Scope, reminder: Reminder) -> datetime:
    """The local time of the event that a reminder warns of. A date is in its own zone."""
    event = views.event_of(reminder, _occurrence(scope, reminder)) or scope.now
    return scope.local(event, reminder.schedule.zone if reminder.schedule and reminder.schedule.all_day else None)


def _coming_line(scope: Scope, reminder: Reminder, language: Language) -> str:
    is_date = reminder.schedule and reminder.schedule.all_day
    today = say(language, "cli.today") if is_date else f"{_event(scope, reminder):%H:%M}"
    left = views.countdown(scope, reminder, language, _occurrence(scope, reminder))
    return say(language, "digest.warning", item=named(reminder, language), left=left or today)


def _language(scope: Scope, listed: Sequence[Reminder]) -> Language:
    """Chinese if most of the items are, else the owner's language. A service often runs under the C locale."""
    return "zh" if 2 * sum(each.language == "zh" for each in listed) > len(listed) else scope.settings.language


def _listed(language: Language, heading: str, count: int, lines: list[str]) -> list[str]:
    """A heading with its count, the lines, and how many were left out. Empty if there are no lines."""
    more = [say(language, "digest.more", count=count - len(lines))] if count > len(lines) else []
    return [say(language, heading, count=count), *lines, *more] if lines else []


def _item_line(scope: Scope, item: Reminder, language: Language) -> str:
    since = _since(scope, item)
    if item.schedule and item.warns:
        if views.coming_event(scope, item, _occurrence(scope, item)):
            return _coming_line(scope, item, language)
        since, item = _event(scope, item), item._replace(schedule=item.schedule._replace(ahead=()))
    # A date with no clock time is a date in its own zone.
    due = scope.local(since, item.schedule.zone if item.schedule and not item.timed else None)
    days = (scope.local(scope.now).date() - due.date()).days
    notes = []
    if days > 0:
        notes.append(say(language, "digest.overdue" if item.schedule else "digest.open_since", date=due.date()))
    elif item.timed:
        notes.append(f"{due:%H:%M}")
    if days >= STALE_TODO.days:
        notes.append(say(language, "digest.still_wanted", days=days))
    if not notes:
        return named(item, language)
    return say(language, "digest.noted", item=named(item, language), notes=say(language, "digest.and").join(notes))


def has_listed(scope: Scope, reminder: Reminder, occurrence: datetime) -> bool:
    """Whether a digest that was sent on the occurrence's day, or since, has a line for the reminder."""
    since = datetime.combine((day := scope.local(occurrence)).date(), time(), day.tzinfo).astimezone(UTC)
    openings = (f"\n#{reminder.id} ", f"\n⭐ #{reminder.id} ")
    sent = digests.texts_sent(scope.db, scope.owner, since) if reminder.title_elsewhere else []
    return any(opening in text for text in sent for opening in openings)


class Place(NamedTuple):
    """Where a moment falls among the day's digests."""

    day_start: datetime
    previous: datetime | None
    """When the digest before this one was due. None for the day's first, which is the brief."""


def schedule_of(scope: Scope, cron: str) -> Schedule:
    """The digest's schedule in the owner's present zone. A time that a clock change skips is shifted, not lost."""
    return build.cron(cron, scope.settings.time_zone)._replace(on_gap="shift")


def place_of(scope: Scope, moment: datetime) -> Place:
    """Place the moment by the schedule alone, whatever was sent, so that a preview changes nothing."""
    plan = digests.get(scope.db, scope.owner)
    day_start, passed = start_of_day(scope, moment), []
    schedule = schedule_of(scope, plan.cron if plan else DEFAULT_CRON)
    for occurrence in occurrences.following(schedule, occurrences.just_before(day_start)):
        if occurrence > moment:
            break
        passed.append(occurrence)
    return Place(day_start, passed[-2] if len(passed) > 1 else None)


def start_of_day(scope: Scope, moment: datetime) -> datetime:
    """The latest `day_starts` at or before the moment."""
    local, clock = scope.local(moment), scope.day_starts
    day = local.date() - timedelta(days=local.time() < clock)
    return datetime.combine(day, clock, local.tzinfo).astimezone(UTC)

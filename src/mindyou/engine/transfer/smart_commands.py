"""What Smart Reminder's commands mean on mindyou's store. None of them sees a reminder bound to a conversation."""

from datetime import timedelta

from mindyou.engine.reminders import creating, lifecycle, lookup, timing
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading, Timing
from mindyou.engine.runtime import Scope
from mindyou.engine.settings.day_clock import day_starts
from mindyou.engine.transfer import arriving, origins
from mindyou.engine.transfer.formats import smart_reminder
from mindyou.engine.transfer.rows import Arrival
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NAME_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.schedule import occurrences
from mindyou.schedule.shown import shown
from mindyou.store import reminders


def add(scope: Scope, time_raw: str, action: str) -> Reminder:
    """Words that give no time cost the time, never the reminder. A time that has passed makes it due."""
    words = smart_reminder.time_words(time_raw)
    planned = creating.plan(scope, NewReminder(action.strip() or time_raw, author="agent"), _reading(scope, words))
    planned = arriving.caught_up(scope, Arrival(planned)).reminder if _has_passed(scope, planned) else planned
    with scope.db.transaction(scope.owner):
        return creating.keep(scope, planned._replace(alias=_free_id(scope)))


def pending(scope: Scope) -> list[Reminder]:
    return sorted((each for each in lookup.everything(scope) if not each.bound), key=lambda each: each.created_at)


def due(scope: Scope) -> list[Reminder]:
    """Fires nothing, so each is listed again until it is closed."""
    return [each for reminder in pending(scope) if (each := _if_due(scope, reminder))] if scope.is_on else []


def close(scope: Scope, given_id: str, *, for_good: bool) -> None:
    """`for_good` cancels it. Otherwise it is done, and one that repeats goes on."""
    with scope.db.transaction(scope.owner):
        reminder = _find(scope, given_id.strip())
        if reminder is None or reminder.bound or not reminder.is_open:
            raise MindyouError("schedule_not_found", "reminder_engine.not_found", id=shown(given_id))
        (lifecycle.cancel if for_good else lifecycle.done)(scope, reminder.id, "agent")


def _reading(scope: Scope, words: str | None) -> Reading:
    try:
        return timing.read(scope, Timing(when=words))
    except MindyouError as error:
        if error.code == "invalid_config":
            raise
    from mindyou.language.times import parse_time

    when = parse_time(words or "", now=scope.local(scope.now), day_starts=day_starts(scope), on_gap="shift")
    if when is None or when.schedule.kind not in ("at", "after"):
        return Reading(None, time_text=words)
    return Reading(when.schedule, when.schedule.start, words)


def _has_passed(scope: Scope, reminder: Reminder) -> bool:
    if reminder.schedule is None or reminder.scheduled_at is None:
        return False
    return reminder.scheduled_at <= occurrences.counts_from(reminder.schedule, scope.now)


def _free_id(scope: Scope) -> str:
    moment = scope.local(scope.now)
    while reminders.by_alias(scope.db, scope.owner, alias := smart_reminder.PREFIX + origins.stamp(moment)):
        moment += timedelta(milliseconds=1)
    return alias


def _if_due(scope: Scope, reminder: Reminder) -> Reminder | None:
    """As it would be once fired."""
    if reminder.status != "active":
        return None
    if reminder.next_at and reminder.next_at <= scope.now:
        fired = arriving.caught_up(scope, Arrival(reminder)).reminder
        has_expired = fired == reminder
        return None if has_expired and not reminder.until_done else fired
    is_due = reminder.due_since or (reminder.raise_at and reminder.raise_at <= scope.now)
    return reminder if is_due else None


def _find(scope: Scope, given_id: str) -> Reminder | None:
    if not 0 < len(given_id) <= NAME_CHARACTERS or not given_id.isprintable():
        return None
    if given_id.isdecimal():
        return reminders.get(scope.db, scope.owner, int(given_id))
    origin = origins.origin_of(given_id)
    numbered = origin and reminders.get(scope.db, scope.owner, origin.id)
    if numbered and origins.identifier(numbered) == given_id:
        return numbered
    return reminders.by_alias(scope.db, scope.owner, given_id)

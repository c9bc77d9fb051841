"""The clock's path: claim what is due, write its deliveries and advance it, in one transaction."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache

from mindyou.engine import faults
from mindyou.engine.reminders import closing
from mindyou.engine.runtime import Runtime, Scope
from mindyou.engine.settings.day_clock import outside_quiet_hours
from mindyou.model.delivery import ANY_CONVERSATION, Delivery, Reason, to_channel, to_conversation
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.schedule import occurrences
from mindyou.store import channels, deliveries, reminders
from mindyou.typed import NamedTuple, TypeVar

_FAULTY_REST = timedelta(hours=1)
# A batch of unusually hard schedules ends early: a shared store undoes a transaction that stays silent for long.
_MOST_CPU_SECONDS = 1.0

_Item = TypeVar("_Item")
_catch_up = lru_cache(maxsize=1024)(occurrences.catch_up)


class _Round(NamedTuple):
    reminder: Reminder
    """Already advanced."""
    occurrence_at: datetime
    number: int
    reason: Reason
    due_at: datetime
    missed: int = 0
    follows_another: bool = True


def fire_batch(runtime: Runtime, owner: str | None = None, limit: int | None = None) -> int:
    """For one owner or for all. Returns how many it claimed: none, if other processes hold all that are due."""
    scope = runtime.scope(owner)
    batch = limit or scope.db.batch
    _expire(scope, owner, batch)
    if owner is None:
        from mindyou.engine.clock import turns

        return turns.take_next(scope, limit, lambda owners: _fire_free(scope, owners, batch))
    earliest = reminders.earliest_next_at(scope.db, owner)
    if earliest is None or earliest > scope.now:
        return 0
    _work_ahead(scope, [owner], batch)
    with scope.db.transaction(owner):
        return _fire(scope, [owner], batch)


def fire_by_hand(scope: Scope, reminder: Reminder) -> Reminder:
    """Write the deliveries for an extra occurrence now. The caller saves the reminder that is returned."""
    number = deliveries.next_round(scope.db, reminder.owner, reminder.id, scope.now)
    return _start(scope, [_Round(reminder, scope.now, number, "manual", scope.now)])[0]


def _fire_free(scope: Scope, owners: Sequence[str], limit: int) -> int:
    _work_ahead(scope, owners, limit)
    with scope.db.transaction():
        free = scope.db.take_free(owners)
        return _fire(scope, free, limit) if free else 0


def _work_ahead(scope: Scope, owners: Sequence[str], limit: int) -> None:
    """A local store has one lock for all, so do the arithmetic and load any calendar before taking it."""
    if scope.db.shared:
        return
    for schedule, scheduled_at in _while_quick(reminders.due_schedules(scope.db, owners, scope.now, limit)):
        # A fault comes again, and is recorded, when the reminder is fired.
        with contextlib.suppress(Exception):
            _catch_up(schedule, scheduled_at, scope.now)


def _while_quick(items: Sequence[_Item]) -> Iterator[_Item]:
    deadline = time.thread_time() + _MOST_CPU_SECONDS
    for number, item in enumerate(items, 1):
        yield item
        if number % 10 == 0 and time.thread_time() > deadline:
            return


def _fire(scope: Scope, owners: Sequence[str], limit: int) -> int:
    """The caller's transaction holds the owners."""
    due, faulty = reminders.claim_due(scope.db, owners, scope.now, limit)
    for _, reminder_id in faulty:
        error = MindyouError("store_damaged", "store.unreadable_reminder", id=reminder_id)
        faults.record(scope.runtime.home, "firing", error)
    rounds = []
    for reminder in _while_quick(due):
        try:
            rounds.append(_next_round(scope, reminder))
        except Exception as error:
            if isinstance(error, MindyouError) and error.code == "store_unavailable":
                raise
            faults.record(scope.runtime.home, f"firing reminder {reminder.id}", error)
            faulty.append((reminder.owner, reminder.id))
    reminders.save_fired(scope.db, _start(scope, rounds))
    if faulty:
        reminders.put_off(scope.db, faulty, scope.now + _FAULTY_REST)
    return len(rounds) + len(faulty)


def _next_round(scope: Scope, reminder: Reminder) -> _Round:
    if reminder.schedule and reminder.scheduled_at and reminder.scheduled_at <= scope.now:
        occurrence, missed, following = _catch_up(reminder.schedule, reminder.scheduled_at, scope.now)
        advanced = reminder._replace(scheduled_at=following, again_at=None, again_reason=None)
        if reminder.first_delivery_at is None:
            return _Round(advanced, occurrence, 0, "due", occurrence, missed, follows_another=False)
        # A reminder that was moved back, or snoozed ahead of its time, may meet an occurrence that it has had before.
        repeated = reminder.occurrence_at is None or reminder.occurrence_at >= occurrence
        number = deliveries.next_round(scope.db, reminder.owner, reminder.id, occurrence) if repeated else 0
        return _Round(advanced, occurrence, number, "due", occurrence, missed)
    if reminder.again_at is None or reminder.again_at > scope.now:
        raise MindyouError("store_damaged", "store.unreadable_reminder", id=reminder.id)
    occurrence = reminder.occurrence_at or reminder.again_at
    number = deliveries.next_round(scope.db, reminder.owner, reminder.id, occurrence)
    advanced = reminder._replace(again_at=None, again_reason=None)
    return _Round(advanced, occurrence, number, reminder.again_reason or "snooze", reminder.again_at)


def _start(scope: Scope, rounds: Sequence[_Round]) -> list[Reminder]:
    """Write the rounds' deliveries in place of those still outstanding, and return the reminders to save."""
    db = scope.db
    with_history = [(each.reminder.owner, each.reminder.id) for each in rounds if each.follows_another]
    superseded = deliveries.outstanding(db, with_history)
    earlier = defaultdict(list)
    for delivery in superseded:
        earlier[delivery.owner, delivery.reminder_id].append(delivery)
    has_default = channels.defaults(db, list({each.reminder.owner for each in rounds}))
    written = [
        delivery
        for each in rounds
        for delivery in _deliveries(
            each,
            earlier.get((each.reminder.owner, each.reminder.id), ()),
            each.reminder.owner in has_default,
            scope.now,
        )
    ]
    deliveries.save(db, [closing.withdrawn(delivery, "superseded", scope.now) for delivery in superseded])
    deliveries.insert(db, written)
    if with_history:
        settings = scope.settings
        deliveries.prune(db, with_history, scope.now - timedelta(days=settings.history_days), settings.history_records)
    return [_opened(scope, each) for each in rounds]


def _deliveries(each: _Round, earlier: Sequence[Delivery], has_default: bool, now: datetime) -> list[Delivery]:
    reminder = each.reminder
    quiet = each.reason == "due" and not reminder.timed
    expires_at = _expiry(each)
    expired = expires_at is not None and expires_at < now
    home = to_conversation(reminder.conversation or "") if reminder.bound else ANY_CONVERSATION
    return [
        Delivery(
            reminder.owner,
            reminder.id,
            each.occurrence_at,
            destination,
            each.number,
            each.reason,
            reminder.text,
            created_at=now,
            updated_at=now,
            state="missed" if expired else "waiting",
            cause="expired" if expired else None,
            missed=each.missed + _never_arrived(earlier, destination, each.occurrence_at),
            expires_at=expires_at,
            quiet=quiet,
            escalate_at=now if destination == home and has_default and not (quiet or expired) else None,
            send_at=None if destination == home or expired else now,
        )
        for destination in (home, *map(to_channel, reminder.channels))
    ]


def _never_arrived(earlier: Sequence[Delivery], destination: str, occurrence_at: datetime) -> int:
    waiting = (delivery for delivery in earlier if delivery.destination == destination and delivery.state == "waiting")
    return sum(delivery.missed + (delivery.occurrence_at != occurrence_at) for delivery in waiting)


def _expiry(each: _Round) -> datetime | None:
    seconds = each.reminder.expires_after
    return None if seconds is None else each.due_at + timedelta(seconds=seconds)


def _opened(scope: Scope, each: _Round) -> Reminder:
    reminder = each.reminder._replace(
        occurrence_at=each.occurrence_at,
        due_since=each.occurrence_at,
        first_delivery_at=each.reminder.first_delivery_at or scope.now,
        raise_at=None,
        attention=None,
        closed_at=None,
        closed_by=None,
    )
    if (expires_at := _expiry(each)) and expires_at < scope.now:
        return _lapsed(reminder, scope.now)
    if reminder.nag and reminder.again_at is None:
        own = scope.runtime.scope(reminder.owner)
        again_at = outside_quiet_hours(own, scope.now + timedelta(seconds=reminder.nag))
        return reminder._replace(again_at=again_at, again_reason="nag")
    return reminder


def _lapsed(reminder: Reminder, now: datetime) -> Reminder:
    """Only done or cancel closes a to-do, so an expired one just stops calling for attention."""
    if reminder.until_done:
        return reminder._replace(again_at=None, again_reason=None, raise_at=None if reminder.bound else now)
    return closing.occurrence_closed(reminder, None, now)


def _expire(scope: Scope, owner: str | None, limit: int) -> None:
    db = scope.db
    expired = deliveries.expired(db, owner, scope.now, limit)
    if not expired:
        return
    with db.transaction(owner):
        free = db.take_free(list({found.owner for found in expired}))
        for found in expired:
            delivery = deliveries.get(db, found.owner, found.id) if found.owner in free else None
            if delivery is None or delivery.state != "waiting":
                continue
            deliveries.save(db, [closing.withdrawn(delivery, "expired", scope.now)])
            reminder = reminders.by_id(db, found.owner, [found.reminder_id]).get(found.reminder_id)
            if reminder and reminder.is_open and delivery.channel is None:
                reminders.save(db, _lapsed(reminder, scope.now))

"""The state in which an imported reminder starts. Whatever is overdue comes up in conversation, and is never pushed."""

from bisect import bisect_right
from contextlib import nullcontext
from datetime import date, datetime, timedelta
from typing import Literal

from mindyou.catalogue import phrase
from mindyou.engine.reminders import closing, creating
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.model.delivery import Delivery, to_conversation
from mindyou.model.reminder import Reminder
from mindyou.schedule import build, occurrences
from mindyou.store import deliveries, reminders, state, transfer
from mindyou.transfer.rows import Arrival, Comment, Place, Renumbered, Report, identifier, is_from

# Small enough that a hook's write does not wait long for one.
_BATCH = 100

HIGHEST_KEPT = 10**12
_SKIPPED = "skipped_ids"
_MOST_RANGES = 1_000


def planned(scope: Scope, new: NewReminder, reading: Reading, created_at: datetime | None = None) -> Reminder:
    """Checked and masked like any new reminder. Its time may be past."""
    reminder = creating.plan(scope, new._replace(author="import"), reading)
    return reminder._replace(created_at=created_at or scope.now)


def on_day(scope: Scope, day: date | None) -> Reading:
    schedule = build.on_day(day, scope.settings.time_zone, scope.day_starts) if day else None
    return Reading(schedule, schedule.start if schedule else None)


def finished(
    scope: Scope, reminder: Reminder, status: Literal["done", "cancelled", "ended"], at: datetime | None = None
) -> Reminder:
    """Close a reminder as its source had. `at` is when; if that is unknown or in the future, no time is recorded."""
    reminder = closing.at_rest(reminder)._replace(status=status, closed_at=at if at and at <= scope.now else None)
    if reminder.scheduled_at and reminder.scheduled_at <= scope.now and not reminder.repeats:
        # Reopened, it is then due at once.
        reminder = reminder._replace(scheduled_at=None, occurrence_at=reminder.scheduled_at)
    return reminder._replace(closed_by=None if status == "ended" else "user")


def caught_up(scope: Scope, arrival: Arrival) -> Arrival:
    """Do now what firing would do with whatever is overdue, but without the pushes."""
    reminder, now = arrival.reminder, scope.now
    if reminder.next_at is None or reminder.next_at > now:
        return arrival
    occurrence, missed, due_at = reminder.occurrence_at or reminder.next_at, 0, reminder.next_at
    if reminder.schedule and reminder.scheduled_at and reminder.scheduled_at <= now:
        occurrence, missed, following = occurrences.catch_up(reminder.schedule, reminder.scheduled_at, now)
        reminder, due_at = reminder._replace(scheduled_at=following), occurrence
    expires_at = due_at + timedelta(seconds=reminder.expires_after) if reminder.expires_after else None
    if expires_at and expires_at < now:
        # Firing records it as missed, and pushes nothing either.
        return arrival
    reminder = closing.at_rest(reminder)._replace(
        occurrence_at=occurrence, due_since=occurrence, closed_at=None, closed_by=None
    )
    if reminder.nag:
        reminder = reminder._replace(again_at=scope.next_nag(reminder.nag), again_reason="nag")
    history = [_superseded(delivery, now) for delivery in arrival.deliveries]
    if not reminder.bound:
        return arrival._replace(reminder=reminder._replace(raise_at=now, raise_elsewhere=False), deliveries=history)
    number = max((each.round + 1 for each in history if each.occurrence_at == occurrence), default=0)
    home = to_conversation(reminder.conversation or "")
    waiting = Delivery(scope.owner, reminder.id, occurrence, home, number, "due", reminder.text, now, now)
    return arrival._replace(
        reminder=reminder._replace(first_delivery_at=reminder.first_delivery_at or now),
        deliveries=[*history, waiting._replace(missed=missed, expires_at=expires_at)],
    )


def _superseded(delivery: Delivery, now: datetime) -> Delivery:
    outstanding = delivery.state == "waiting" or (delivery.state == "sent" and delivery.route)
    return closing.withdrawn(delivery, "superseded", now) if outstanding else delivery


class Intake:
    def __init__(self, scope: Scope, report: Report, dry_run: bool) -> None:
        self._scope, self._report, self._dry_run = scope, report, dry_run
        self._queued: list[tuple[Place, Arrival]] = []
        self._weight = 0
        self._displaced: list[tuple[Place, Arrival]] = []
        """Those whose number is taken. They go last, so as not to take another's."""
        self._renumbering = False
        self._numbering = Numbering(scope)
        self._holders: dict[str, Reminder] = {}
        self._open = reminders.count_open(scope.db, scope.owner)
        self._keeps_delivery_ids = not scope.db.shared and not deliveries.newest_id(scope.db)

    def add(self, place: Place, arrival: Arrival) -> None:
        self._queued.append((place, arrival))
        self._weight += 1 + len(arrival.deliveries)
        if self._weight >= _BATCH:
            self.flush()

    def finish(self, last_id: int) -> None:
        """End one source. `last_id` is the highest that it has ever used."""
        self.flush(last_id)
        displaced, self._displaced, self._renumbering = self._displaced, [], True
        for place, arrival in displaced:
            self.add(place, arrival)
        self.flush()
        self._renumbering = False

    def flush(self, last_id: int = 0) -> None:
        batch, self._queued, self._weight = self._queued, [], 0
        if not batch and not last_id:
            return
        db = self._scope.db
        with nullcontext() if self._dry_run else db.transaction(self._scope.owner):
            if not self._dry_run:
                self._refresh()
            unseen = self._look_up([arrival for _, arrival in batch])
            admitted = [self._admit(place, arrival) for (place, arrival), new in zip(batch, unseen, strict=True) if new]
            self._report.present += len(batch) - len(admitted)
            if last_id <= HIGHEST_KEPT:
                self._numbering.last = max(self._numbering.last, last_id)
            if not self._dry_run:
                self._store([arrival for arrival in admitted if arrival])
        db.yield_to_writers()

    def _refresh(self) -> None:
        """Others write between batches. Whatever they numbered is counted as open, until that would matter."""
        earlier, self._numbering = self._numbering, Numbering(self._scope)
        self._open += self._numbering.last - earlier.last
        self._holders.clear()
        if self._open + _BATCH > self._scope.settings.max_reminders:
            self._open = reminders.count_open(self._scope.db, self._scope.owner)

    def _look_up(self, batch: list[Arrival]) -> list[bool]:
        """Fetch whoever holds the aliases, and say of each whether it is other than an export of this very store."""
        db, owner = self._scope.db, self._scope.owner
        aliases = [alias for arrival in batch for alias in _aliases(arrival)]
        self._holders |= {holder.alias or "": holder for holder in transfer.with_aliases(db, owner, aliases)}
        own = reminders.by_id(db, owner, [arrival.origin.id for arrival in batch if arrival.origin])
        return [not (each.origin and is_from(each, own.get(each.origin.id))) for each in batch]

    def _admit(self, place: Place, arrival: Arrival) -> Arrival | None:
        reminder, report, limit = self._unless_present(arrival), self._report, self._scope.settings.max_reminders
        if reminder is None:
            report.present += 1
            return None
        if reminder.is_open and self._open >= limit:
            report.refused.append(Comment(place, phrase("fields.too_many_reminders", limit=f"{limit:,}")))
            return None
        if not reminder.id:
            reminder = reminder._replace(id=self._numbering.fresh())
        elif self._renumbering:
            report.renumbered.append(Renumbered(reminder.id, self._numbering.fresh(), reminder.title))
            reminder = reminder._replace(id=self._numbering.last, alias=_aliases(arrival)[0])
        elif not self._numbering.claim(reminder.id):
            self._displaced.append((place, arrival))
            return None
        if reminder.alias:
            self._holders[reminder.alias] = reminder
        self._open += reminder.is_open
        report.reminders += 1
        report.overdue += reminder.status == "active" and (reminder.due_since or self._scope.now) < self._scope.now
        report.notes += [Comment(place, note) for note in arrival.notes]
        return arrival._replace(reminder=reminder)

    def _unless_present(self, arrival: Arrival) -> Reminder | None:
        holder, twin = self._holders.get(_aliases(arrival)[0]), arrival.twin
        if twin and twin.alias in self._holders:
            return None
        if holder is None:
            return arrival.reminder
        return arrival.reminder._replace(alias=twin.alias) if twin and not twin.is_same(holder) else None

    def _store(self, admitted: list[Arrival]) -> None:
        db = self._scope.db
        reminders.insert(db, [arrival.reminder for arrival in admitted])
        for reminder, history, *_ in admitted:
            history = [delivery._replace(reminder_id=reminder.id) for delivery in history]
            if history and not (self._keeps_delivery_ids and transfer.insert_with_ids(db, history)):
                deliveries.insert(db, history)
        self._numbering.save()


def _aliases(arrival: Arrival) -> list[str]:
    """A reminder of mindyou's own may have none. It needs one only if it loses its number."""
    first = arrival.reminder.alias or identifier(arrival.reminder)
    return [first, arrival.twin.alias] if arrival.twin else [first]


class Numbering:
    """Load, use and save it within one transaction.

    A number at or below the counter may be a deleted reminder's, so only those that an import jumped over are free.
    """

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.last = transfer.last_reminder_id(scope.db, scope.owner)
        self._skipped: list[list[int]] = state.read(scope.db, scope.owner, _SKIPPED) or []

    def claim(self, wanted: int) -> bool:
        if self.last < wanted <= HIGHEST_KEPT:
            self._skipped += _ranges((self.last + 1, wanted - 1))
            self.last = wanted
            return True
        index = bisect_right(self._skipped, wanted, key=lambda skipped: skipped[0]) - 1
        if index < 0 or self._skipped[index][1] < wanted:
            return False
        low, high = self._skipped[index]
        self._skipped[index : index + 1] = _ranges((low, wanted - 1), (wanted + 1, high))
        return True

    def fresh(self) -> int:
        self.last += 1
        return self.last

    def save(self) -> None:
        db, owner = self._scope.db, self._scope.owner
        transfer.set_last_reminder_id(db, owner, self.last)
        if self._skipped:
            state.write(db, owner, _SKIPPED, self._skipped[-_MOST_RANGES:])
        else:
            state.erase(db, owner, _SKIPPED)


def _ranges(*bounds: tuple[int, int]) -> list[list[int]]:
    return [[low, high] for low, high in bounds if low <= high]

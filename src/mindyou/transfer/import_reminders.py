"""Importing reminders: the state in which each starts, and storing it once, under its old id if that is free."""

from bisect import bisect_right
from contextlib import nullcontext
from datetime import date, datetime
from typing import Literal

from mindyou.catalogue import phrase
from mindyou.engine.reminders import creating, saving
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.errors import QuotaError
from mindyou.model.lifecycle import ReminderState
from mindyou.model.reminder import Reminder
from mindyou.schedule import build
from mindyou.store import deliveries, reminders, state
from mindyou.transfer import following
from mindyou.transfer.rows import Comment, IncomingReminder, Place, Renumbered, Report, identifier, is_export_of

# Small enough that a hook's write does not wait long for one.
_BATCH = 100

# A higher id is not kept, so that one odd row cannot use up the counter.
_HIGHEST_KEPT = 10**12
_SKIPPED = "skipped_ids"
_MOST_RANGES = 1_000


def plan(scope: Scope, new: NewReminder, reading: Reading, created_at: datetime | None = None) -> Reminder:
    """Make the reminder for a row, checked and masked like any new one. Its time may be in the past."""
    reminder = creating.plan(scope, new._replace(author="import"), reading)
    return reminder._replace(created_at=created_at or scope.now)


def on_day(scope: Scope, day: date | None) -> Reading:
    """Return the timing of a date with no clock time, or of no date."""
    schedule = build.on_day(day, scope.settings.time_zone, scope.day_starts) if day else None
    return Reading(schedule, schedule.start if schedule else None)


def finished(
    scope: Scope, reminder: Reminder, status: Literal["done", "cancelled", "ended"], at: datetime | None = None
) -> Reminder:
    """Close a reminder as its source had. `at` is when; if that is unknown or in the future, no time is recorded."""
    return lifecycle.imported_closed(reminder, status, at if at and at <= scope.now else None, scope.now)


def paused(reminder: Reminder) -> Reminder:
    return lifecycle.paused(ReminderState(reminder)).reminder


def caught_up(scope: Scope, incoming: IncomingReminder) -> IncomingReminder:
    """Do now what firing would do with whatever is overdue, but without the pushes."""
    reminder, history = lifecycle.imported(ReminderState(incoming.reminder, tuple(incoming.deliveries)), scope)
    return incoming._replace(reminder=reminder, deliveries=history)


class ReminderImport:
    """Stores incoming reminders in short transactions, skipping known ones and keeping to the owner's limit."""

    def __init__(self, scope: Scope, report: Report, dry_run: bool) -> None:
        self._scope, self._report, self._dry_run = scope, report, dry_run
        self._queued: list[tuple[Place, IncomingReminder]] = []
        self._weight = 0
        self._displaced: list[tuple[Place, IncomingReminder]] = []
        """Those whose id is taken. They are renumbered last, so that they take no id that a later row wants."""
        self._renumbering = False
        self._numbering = Numbering(scope)
        self._holders: dict[str, Reminder] = {}
        self._open = reminders.count_open(scope.db, scope.owner)
        self._too_many = phrase("reminders.too_many_reminders", limit=f"{scope.settings.max_reminders:,}")
        self._keeps_delivery_ids = not scope.db.shared and not deliveries.newest_id(scope.db)

    def add(self, place: Place, incoming: IncomingReminder) -> None:
        """Queue a reminder, and store the queue once it is a full batch."""
        self._queued.append((place, incoming))
        self._weight += 1 + len(incoming.deliveries)
        if self._weight >= _BATCH:
            self.flush()

    def finish(self, last_id: int) -> None:
        """Store the rest of one source. `last_id` is the highest id that the source has ever used."""
        self.flush(last_id)
        displaced, self._displaced, self._renumbering = self._displaced, [], True
        for place, incoming in displaced:
            self.add(place, incoming)
        self.flush()
        self._renumbering = False

    def flush(self, last_id: int = 0) -> None:
        """Store the queue in one transaction, and raise the id counter to at least `last_id`."""
        batch, self._queued, self._weight = self._queued, [], 0
        if not batch and not last_id:
            return
        db = self._scope.db
        with nullcontext() if self._dry_run else db.transaction(self._scope.owner):
            if not self._dry_run:
                self._refresh()
            unseen = self._look_up([incoming for _, incoming in batch])
            admitted = [
                self._admit(place, incoming) for (place, incoming), new in zip(batch, unseen, strict=True) if new
            ]
            self._report.present += len(batch) - len(admitted)
            if last_id <= _HIGHEST_KEPT:
                self._numbering.last = max(self._numbering.last, last_id)
            if not self._dry_run:
                self._store([incoming for incoming in admitted if incoming])
        db.yield_to_writers()

    def _refresh(self) -> None:
        """Catch up with what others stored since the last batch.

        Counting open reminders is slow, so each new id is assumed to be an open one until the limit is near.
        """
        earlier, self._numbering = self._numbering, Numbering(self._scope)
        self._open += self._numbering.last - earlier.last
        self._holders.clear()
        if self._open + _BATCH > self._scope.settings.max_reminders:
            self._open = reminders.count_open(self._scope.db, self._scope.owner)

    def _look_up(self, batch: list[IncomingReminder]) -> list[bool]:
        """Load the reminders that hold the batch's aliases. For each, return False if this store exported it."""
        db, owner = self._scope.db, self._scope.owner
        aliases = [alias for incoming in batch for alias in _aliases(incoming)]
        if self._dry_run and all(incoming.follows for incoming in batch):
            self._holders = {alias: each for alias, each in self._holders.items() if not each.source_version}
        self._holders |= {holder.alias or "": holder for holder in reminders.with_aliases(db, owner, aliases)}
        own = reminders.by_id(db, owner, [incoming.origin.id for incoming in batch if incoming.origin])
        return [not (each.origin and is_export_of(each, own.get(each.origin.id))) for each in batch]

    def _admit(self, place: Place, incoming: IncomingReminder) -> IncomingReminder | None:
        """Give it an id and count it. Return None if it is here already, over the limit, or must be renumbered."""
        reminder, holder = self._with_holder(incoming)
        report = self._report
        if holder:
            self._follow(place, holder, incoming)
        if holder or incoming.only_follows:
            return None
        if reminder.is_open and self._open >= self._scope.settings.max_reminders:
            report.refused.append(Comment(place, self._too_many))
            return None
        if not reminder.id:
            reminder = reminder._replace(id=self._numbering.fresh())
        elif self._renumbering:
            report.renumbered.append(Renumbered(reminder.id, self._numbering.fresh(), reminder.title))
            reminder = reminder._replace(id=self._numbering.last, alias=_aliases(incoming)[0])
        elif not self._numbering.claim(reminder.id):
            self._displaced.append((place, incoming))
            return None
        # A calendar never repeats an alias, and a dry run of a large one could not hold them all.
        if reminder.alias and not (self._dry_run and incoming.follows):
            self._holders[reminder.alias] = reminder
        self._open += reminder.is_open
        report.reminders += 1
        report.overdue += reminder.status == "active" and (reminder.due_since or self._scope.now) < self._scope.now
        report.notes += [Comment(place, note) for note in incoming.notes]
        return incoming._replace(reminder=reminder)

    def _with_holder(self, incoming: IncomingReminder) -> tuple[Reminder, Reminder | None]:
        """Return the reminder under the alias that it is to have, and what an earlier import stored for it."""
        holder, twin = self._holders.get(_aliases(incoming)[0]), incoming.twin
        if twin and (twin.alias in self._holders or (holder and not twin.is_same(holder))):
            return incoming.reminder._replace(alias=twin.alias), self._holders.get(twin.alias)
        return incoming.reminder, holder

    def _follow(self, place: Place, holder: Reminder, incoming: IncomingReminder) -> None:
        """Count a reminder that is here already, and bring it up to date if it came from a calendar."""
        report = self._report
        verdict = following.verdict(holder, incoming.reminder) if incoming.follows else "same"
        if verdict != "follow":
            report.present += not incoming.only_follows
            report.notes += [Comment(place, phrase("transfer.edited_here", id=holder.id))] * (verdict == "edited")
            return
        try:
            if not self._dry_run:
                self._open += following.follow(self._scope, holder, incoming.reminder).is_open - holder.is_open
        except QuotaError:
            report.refused.append(Comment(place, self._too_many))
            return
        report.updated += 1
        report.notes += [Comment(place, note) for note in incoming.notes]

    def _store(self, admitted: list[IncomingReminder]) -> None:
        states = [
            ReminderState(reminder, tuple(delivery._replace(reminder_id=reminder.id) for delivery in history))
            for reminder, history, *_ in admitted
        ]
        saving.insert(self._scope, states, self._keeps_delivery_ids)
        self._numbering.save()


def _aliases(incoming: IncomingReminder) -> list[str]:
    """Return the aliases under which an earlier import may have stored it, the usual one first.

    A reminder from mindyou's own export may have none. It gets its `identifier` as one if it is renumbered.
    """
    first = incoming.reminder.alias or identifier(incoming.reminder)
    return [first, incoming.twin.alias] if incoming.twin else [first]


class Numbering:
    """Gives out reminder ids, never the same one twice. Load, use and save it within one transaction.

    An id at or below the counter may be a deleted reminder's, so of those only the ones that an import jumped over are
    free.
    """

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.last = reminders.last_id(scope.db, scope.owner)
        self._skipped: list[list[int]] = state.read(scope.db, scope.owner, _SKIPPED) or []

    def claim(self, wanted: int) -> bool:
        """Take this id if it is free. Return whether it was."""
        if self.last < wanted <= _HIGHEST_KEPT:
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
        """Take the next unused id."""
        self.last += 1
        return self.last

    def save(self) -> None:
        db, owner = self._scope.db, self._scope.owner
        reminders.set_last_id(db, owner, self.last)
        if self._skipped:
            state.write(db, owner, _SKIPPED, self._skipped[-_MOST_RANGES:])
        else:
            state.erase(db, owner, _SKIPPED)


def _ranges(*bounds: tuple[int, int]) -> list[list[int]]:
    return [[low, high] for low, high in bounds if low <= high]

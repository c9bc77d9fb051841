"""Storing imported reminders: each once, under its own number where that is free, and within the owner's limit."""

from contextlib import nullcontext

from mindyou.catalogue import phrase
from mindyou.engine.runtime import Scope
from mindyou.engine.transfer import origins
from mindyou.engine.transfer.numbering import HIGHEST_KEPT, Numbering
from mindyou.engine.transfer.report import Comment, Place, Renumbered, Report
from mindyou.engine.transfer.rows import Arrival
from mindyou.model.reminder import Reminder
from mindyou.store import deliveries, reminders, transfer

# Small enough that a hook's write does not wait long for one.
_BATCH = 100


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
        return [not (each.origin and origins.is_from(each, own.get(each.origin.id))) for each in batch]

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
    first = arrival.reminder.alias or origins.identifier(arrival.reminder)
    return [first, arrival.twin.alias] if arrival.twin else [first]

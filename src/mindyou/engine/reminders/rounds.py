"""What one firing of a reminder means: how it advances, and which deliveries it makes."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from mindyou.engine.reminders import closing
from mindyou.engine.runtime import Scope
from mindyou.model.delivery import ANY_CONVERSATION, Delivery, Reason, to_channel, to_conversation
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.schedule.occurrences import catch_up
from mindyou.store import channels, deliveries
from mindyou.store.due import Advance, Due


class Round(NamedTuple):
    due: Due
    advance: Advance
    reason: Reason
    expires_at: datetime | None
    missed: int

    def has_expired(self, now: datetime) -> bool:
        return self.expires_at is not None and self.expires_at < now


def by_the_clock(scope: Scope, due: Due) -> Round:
    if due.schedule and due.scheduled_at and due.scheduled_at <= scope.now:
        occurrence, missed, following = catch_up(due.schedule, due.scheduled_at, scope.now)
        return _round(scope, due, "due", occurrence, occurrence, following, missed)
    if due.again_at is None or due.again_at > scope.now:
        raise MindyouError("store_damaged", "store.unreadable_reminder", id=due.id)
    occurrence = due.occurrence_at or due.again_at
    return _round(scope, due, due.again_reason or "snooze", occurrence, due.again_at, due.scheduled_at)


def by_hand(scope: Scope, reminder: Reminder) -> Reminder:
    """Write the deliveries for an extra occurrence now. The caller saves the reminder that is returned."""
    due = Due(*(getattr(reminder, field) for field in Due._fields))
    extra = _round(scope, due, "manual", scope.now, scope.now, due.scheduled_at)
    deliver(scope, [extra])
    return reminder._replace(**extra.advance._asdict())


def deliver(scope: Scope, rounds: Sequence[Round]) -> None:
    """Write the rounds' deliveries in place of those still outstanding."""
    db = scope.db
    with_history = [each.due[:2] for each in rounds if not _is_first(each)]
    superseded = deliveries.outstanding(db, with_history)
    earlier = defaultdict(list)
    for delivery in superseded:
        earlier[delivery.owner, delivery.reminder_id].append(delivery)
    has_default = channels.defaults(db, list({each.due.owner for each in rounds}))
    written = []
    for each in rounds:
        written += _deliveries(scope, each, earlier.get(each.due[:2], ()), each.due.owner in has_default)
    deliveries.save(db, [closing.withdrawn(delivery, "superseded", scope.now) for delivery in superseded])
    deliveries.insert(db, written)
    if with_history:
        settings = scope.settings
        deliveries.prune(db, with_history, scope.now - timedelta(days=settings.history_days), settings.history_records)


def _round(
    scope: Scope,
    due: Due,
    reason: Reason,
    occurrence: datetime,
    due_at: datetime,
    following: datetime | None,
    missed: int = 0,
) -> Round:
    # A run by hand is an extra, so a snooze or a nag that was coming still comes.
    again_at, again_reason = (due.again_at, due.again_reason) if reason == "manual" else (None, None)
    if due.nag and again_at is None:
        again_at, again_reason = scope.runtime.scope(due.owner).next_nag(due.nag), "nag"
    first_delivery_at = due.first_delivery_at or scope.now
    advance = Advance(due.owner, due.id, following, occurrence, occurrence, again_at, again_reason, first_delivery_at)
    expires_at = None if due.expires_after is None else due_at + timedelta(seconds=due.expires_after)
    return Round(due, advance, reason, expires_at, missed)


def _is_first(each: Round) -> bool:
    return each.reason == "due" and each.due.first_delivery_at is None


def _number(scope: Scope, each: Round) -> int:
    due, occurrence = each.due, each.advance.occurrence_at
    # A reminder that was moved back, or snoozed ahead of its time, may meet an occurrence that it has had before.
    if _is_first(each) or (each.reason == "due" and due.occurrence_at and due.occurrence_at < occurrence):
        return 0
    return deliveries.next_round(scope.db, due.owner, due.id, occurrence)


def _deliveries(scope: Scope, each: Round, earlier: Sequence[Delivery], has_default: bool) -> list[Delivery]:
    due, now, occurrence = each.due, scope.now, each.advance.occurrence_at
    number, expired = _number(scope, each), each.has_expired(now)
    quiet = each.reason == "due" and due.schedule is not None and due.schedule.all_day
    home = Delivery(
        due.owner,
        due.id,
        occurrence,
        to_conversation(due.conversation or "") if due.bound else ANY_CONVERSATION,
        number,
        each.reason,
        due.text,
        created_at=now,
        updated_at=now,
        state="missed" if expired else "waiting",
        cause="expired" if expired else None,
        missed=each.missed,
        expires_at=each.expires_at,
        quiet=quiet,
        escalate_at=now if has_default and not (quiet or expired) else None,
    )
    made = [home]
    for name in due.channels:
        made.append(home._replace(destination=to_channel(name), escalate_at=None, send_at=None if expired else now))
    return [_standing_for(earlier, delivery) for delivery in made] if earlier else made


def _standing_for(earlier: Sequence[Delivery], new: Delivery) -> Delivery:
    """It also counts those that never arrived at its destination."""
    waiting = (old for old in earlier if old.destination == new.destination and old.state == "waiting")
    never_arrived = sum(old.missed + (old.occurrence_at != new.occurrence_at) for old in waiting)
    return new._replace(missed=new.missed + never_arrived)

"""Receipts: a reminder, with warnings about anything that might keep it from arriving as expected."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.engine import heartbeat
from mindyou.engine.runtime import Scope
from mindyou.model.reminder import Reminder
from mindyou.schedule import occurrences
from mindyou.schedule.cautions import cautions
from mindyou.store import conversations


class Receipt(NamedTuple):
    reminder: Reminder
    warnings: tuple[str, ...] = ()


def issue(scope: Scope, reminder: Reminder, notes: Sequence[Phrase] = ()) -> Receipt:
    """The reminder's receipt: the caller's `notes`, then the warnings that apply, in the reminder's language."""
    found = [*notes]
    if not scope.is_on:
        found.append(phrase("reminders.receipt_switched_off"))
    found += on_trigger(scope, reminder)
    if reminder.schedule is None and reminder.trigger is None and not reminder.until_done:
        found.append(phrase("reminders.receipt_undated"))
    if reminder.schedule and reminder.next_at:
        found += cautions(reminder.schedule, scope.now)
        if reminder.timed:
            found += _on_reach(scope, reminder)
        if reminder.timed and reminder.repeats and (reminder.bound or _is_frequent(reminder, reminder.next_at)):
            found.append(phrase("reminders.receipt_max_wakes", limit=scope.settings.max_wakes))
    return Receipt(reminder, (*(scope.warning(note, reminder.language) for note in found), *scope.settings.warnings))


def on_trigger(scope: Scope, reminder: Reminder) -> list[Phrase]:
    """A warning if the trigger that it waits for cannot do all that one might expect."""
    kind = reminder.trigger.kind if reminder.trigger and reminder.armed else None
    if kind == "watch":
        # With no worker, the watcher sends the pushes itself.
        is_reached = _is_pushed(scope, reminder) or _can_wake(scope, reminder)
        return [] if is_reached else [phrase("watches.receipt_unreachable")]
    if kind == "signal" and not reminder.timed:
        return _on_reach(scope, reminder)
    home = conversations.get(scope.db, scope.owner, reminder.conversation or "") if kind == "command" else None
    return [phrase("triggers.receipt_no_hold")] if home and not home.can_hold else []


def _on_reach(scope: Scope, reminder: Reminder) -> list[Phrase]:
    """A warning if nothing is running that could deliver the reminder on time."""
    worker = heartbeat.worker_is_running(scope)
    if reminder.channels and not worker:
        return [phrase("reminders.receipt_no_worker")]
    if (worker and _is_pushed(scope, reminder)) or _can_wake(scope, reminder):
        return []
    if worker:
        return [phrase("reminders.receipt_worker_only")]
    return [phrase("reminders.receipt_nothing_running")]


def _is_pushed(scope: Scope, reminder: Reminder) -> bool:
    from mindyou.store import channels  # A silent capture loads this module, and does not need that one.

    return bool(reminder.channels or channels.defaults(scope.db, [scope.owner]))


def _can_wake(scope: Scope, reminder: Reminder) -> bool:
    if reminder.bound and reminder.conversation:
        home = conversations.get(scope.db, scope.owner, reminder.conversation)
        return home is not None and home.can_be_woken(scope.now)
    return any(
        live.can_be_woken(scope.now) for live in conversations.live_and_attended(scope.db, scope.owner, scope.now)
    )


def _is_frequent(reminder: Reminder, next_at: datetime) -> bool:
    """Whether its next two occurrences are less than twelve hours apart."""
    following = reminder.schedule and occurrences.next_after(reminder.schedule, next_at)
    return following is not None and following - next_at < timedelta(hours=12)

"""Looking reminders up."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mindyou.engine import watch_files
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.delivery import Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.lifecycle import ReminderState
from mindyou.model.reminder import Reminder
from mindyou.store import deliveries, reminders


class History(NamedTuple):
    deliveries: list[Delivery]
    """Newest first."""
    more: bool
    pruned: bool
    """Whether older deliveries have been deleted."""


def get(scope: Scope, reminder_id: int) -> Reminder:
    """The reminder as it stands now, counting an expiry that is not recorded yet."""
    return as_of_now(scope, [stored(scope, reminder_id)])[0]


def stored(scope: Scope, reminder_id: int) -> Reminder:
    """The reminder exactly as it is stored, for code that will change it."""
    reminder = reminders.get(scope.db, scope.owner, checked_id(reminder_id))
    if reminder is None:
        raise not_found(reminder_id)
    return reminder


def get_open(scope: Scope, reminder_id: int) -> Reminder:
    """The reminder as it is stored. Raises if it is closed."""
    return lifecycle.require_open(stored(scope, reminder_id))


def as_of_now(scope: Scope, found: Sequence[Reminder]) -> list[Reminder]:
    """The reminders with any expiry or lost watcher that no process has recorded yet. Nothing is written."""
    expiring = [each for each in found if each.expires_after and each.is_open]
    outstanding = defaultdict(list)
    for delivery in deliveries.outstanding(scope.db, [(each.owner, each.id) for each in expiring if each.due_since]):
        outstanding[delivery.reminder_id].append(delivery)
    current = {each.id: lifecycle.as_seen(ReminderState(each, tuple(outstanding[each.id])), scope) for each in expiring}
    for each in found:
        lapsed = each.armed and each.lease_until and each.lease_until <= scope.now
        if lapsed and (outcome := watch_files.outcome_if_gone(scope, each)):
            current[each.id] = lifecycle.as_reported(each, scope, outcome)
    return [current.get(each.id, each) for each in found]


def checked_id(reminder_id: object) -> int:
    if not isinstance(reminder_id, int) or isinstance(reminder_id, bool):
        raise MindyouError("invalid_argument", "reminders.bad_id", field="id", id=repr(reminder_id)[:40])
    return reminder_id


def not_found(reminder_id: object) -> MindyouError:
    return MindyouError("schedule_not_found", "reminders.not_found", id=repr(reminder_id)[:40])


def everything(scope: Scope, *, closed_too: bool = False) -> list[Reminder]:
    """The owner's open reminders, or all, by id."""
    found = as_of_now(scope, reminders.of_owner(scope.db, scope.owner, closed_too=closed_too))
    return [each for each in found if closed_too or each.is_open]


def complaints(scope: Scope, listed: int, *, closed_too: bool = False) -> list[str]:
    """The warnings to print after a full listing of `listed` reminders: unreadable rows, and unknown config keys."""
    whole = not closed_too and listed == reminders.count_open(scope.db, scope.owner)
    unreadable = [] if whole else reminders.unreadable_ids(scope.db, scope.owner)
    return [*(scope.say("store.unreadable_reminder", id=each) for each in unreadable), *scope.settings.warnings]


def made_in(scope: Scope, conversation: str) -> list[Reminder]:
    """The open reminders that are bound to this conversation or were captured in it."""
    found = as_of_now(scope, reminders.of_conversation(scope.db, scope.owner, conversation))
    return [each for each in found if each.is_open]


def history(scope: Scope, reminder: Reminder, limit: int, before: int | None = None) -> History:
    """A page of the reminder's deliveries, newest first. `before` is the last id of the previous page."""
    page = deliveries.history(scope.db, scope.owner, reminder.id, limit + 1, before)
    page = [
        lifecycle.withdrawn(each, "expired", each.expires_at or scope.now)
        if each.state == "waiting" and each.has_expired(scope.now)
        else each
        for each in page
    ]
    first = reminder.first_delivery_at
    pruned = first is not None and not deliveries.has_any_from(scope.db, scope.owner, reminder.id, first)
    return History(page[:limit], len(page) > limit, pruned)

"""Deciding whether a reminder that is meant for a conversation also goes to the default channel."""

from collections import defaultdict
from datetime import datetime, timedelta

from mindyou.engine.digest import composing
from mindyou.engine.reminders import saving, timing
from mindyou.engine.runtime import Runtime, Scope
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import DIGEST, Delivery, to_channel
from mindyou.model.reminder import Reminder
from mindyou.schedule import occurrences
from mindyou.store import channels, conversations, deliveries, digests, outbox, reminders
from mindyou.store.outbox import Lane

_BATCH = 100
_RECENT = 20
_UNANSWERED = timedelta(minutes=5)
_LOOK_AGAIN = timedelta(seconds=30)
# A prompt's time is stored just before it fires what is due, so it is slightly older than those deliveries.
_SAME_EVENT = timedelta(seconds=5)


def escalate_batch(runtime: Runtime, owner: str | None) -> int:
    """Push or postpone a batch of the deliveries whose `escalate_at` has come, for one owner or for all.

    Returns how many it considered. Owners whom another process holds are skipped.
    """
    found = outbox.to_escalate(runtime.db, owner, runtime.now(), _BATCH)
    by_owner = defaultdict(list)
    for each_owner, reminder_id, delivery_id in found:
        by_owner[each_owner].append((reminder_id, delivery_id))
    considered = 0
    for each_owner, ids in by_owner.items():
        with runtime.db.transaction():
            if runtime.db.take_free([each_owner]):
                _escalate(runtime.scope(each_owner), ids)
                considered += len(ids)
    return considered


def due_for_relay(scope: Scope, channel: str, limit: int) -> list[tuple[Reminder, Delivery]]:
    """The pushes that a default channel of this name would get now, for a relay that asks for them. None is stored."""
    found = []
    for delivery in outbox.never_pushed_to(scope.db, Lane(scope.owner, to_channel(channel))):
        reminder = reminders.by_id(scope.db, scope.owner, [delivery.reminder_id]).get(delivery.reminder_id)
        if reminder and (push_at := _when_to_push(scope, reminder, delivery)) and push_at <= scope.now:
            found.append((reminder, _push_of(scope, reminder, delivery, channel)))
        if len(found) == limit:
            break
    return found


def _escalate(scope: Scope, ids: list[tuple[int, int]]) -> None:
    """Decide on each (reminder id, delivery id), inside a transaction that holds the owner."""
    db = scope.db
    default = channels.defaults(db, [scope.owner]).get(scope.owner)
    by_id = reminders.by_id(db, scope.owner, [reminder_id for reminder_id, _ in ids])
    for reminder_id, delivery_id in ids:
        reminder, delivery = by_id.get(reminder_id), deliveries.get(db, scope.owner, delivery_id)
        if delivery is None:
            outbox.forget_escalation(db, scope.owner, delivery_id)
            continue
        push_at, pushes = None, []
        if default and reminder and delivery.escalate_at and _is_latest_round(scope, reminder, delivery):
            push_at = _when_to_push(scope, reminder, delivery)
            if push_at and push_at <= scope.now:
                push_at, pushes = None, [_push_of(scope, reminder, delivery, default)]
        saving.save_deliveries(scope, [lifecycle.escalating_at(delivery, push_at), *pushes])


def _push_of(scope: Scope, reminder: Reminder, delivery: Delivery, channel: str) -> Delivery:
    return lifecycle.copy_to_channel(delivery, channel, scope.now, _never_pushed(scope, reminder, delivery))


def _is_latest_round(scope: Scope, reminder: Reminder, delivery: Delivery) -> bool:
    """Whether the delivery is the latest round of an occurrence that is still open."""
    is_unread = reminder.waits_for_typing and reminder.closed_by == "delivery"
    if reminder.due_since != delivery.occurrence_at and not is_unread:
        return False
    return deliveries.next_round(scope.db, scope.owner, reminder.id, delivery.occurrence_at) == delivery.round + 1


def _when_to_push(scope: Scope, reminder: Reminder, delivery: Delivery) -> datetime | None:
    """When to push the delivery: now, a later time at which to decide again, or None if the owner has seen it."""
    if delivery.quiet:
        return _when_to_push_date(scope, reminder, delivery)
    deadline = delivery.created_at + _UNANSWERED
    if reminder.waits_for_typing and delivery.reason == "due":
        has_typed = conversations.typed_since(scope.db, scope.owner, delivery.created_at + timedelta(milliseconds=1))
        return None if has_typed else deadline
    if reminder.until_done and scope.now < deadline:
        return scope.now
    if reminder.bound:
        home = conversations.get(scope.db, scope.owner, reminder.conversation or "")
        awaits_reply = delivery.state == "sent" and delivery.route == "prompt" and scope.now < deadline
        will_take = awaits_reply or (home is not None and _will_wake(scope, home, reminder, delivery))
        return scope.now + _LOOK_AGAIN if will_take and not reminder.until_done else scope.now
    if delivery.state != "waiting" and conversations.typed_since(scope.db, scope.owner, _first_askable(delivery)):
        return None
    live = conversations.live_and_attended(scope.db, scope.owner, scope.now)
    return deadline if any(_will_wake(scope, each, reminder, delivery) for each in live) else scope.now


def _when_to_push_date(scope: Scope, reminder: Reminder, delivery: Delivery) -> datetime | None:
    """As `_when_to_push`, for an occurrence that has no clock time. A digest that is on its way goes first."""
    push_at = timing.date_push_time(scope, reminder, delivery.occurrence_at)
    if push_at is None or push_at > scope.now:
        return push_at
    was_shown = delivery.state == "confirmed" or (delivery.state, delivery.cause) == ("unknown", "no_reply")
    if was_shown or composing.has_listed(scope, reminder, delivery.occurrence_at):
        return None
    plan = digests.get(scope.db, scope.owner)
    queued = deliveries.outstanding(scope.db, [(scope.owner, DIGEST)])
    is_coming = any(not each.attempts and scope.now - each.created_at < _UNANSWERED for each in queued)
    return scope.now + _LOOK_AGAIN if is_coming or (plan and plan.next_at <= scope.now) else scope.now


def _first_askable(delivery: Delivery) -> datetime:
    """The time from which a typed prompt shows that the owner was present for this delivery."""
    return delivery.created_at - _SAME_EVENT if delivery.route == "prompt" else delivery.created_at


def _will_wake(scope: Scope, conversation: Conversation, reminder: Reminder, delivery: Delivery) -> bool:
    """Whether the conversation has been woken for this delivery, or can be."""
    is_caught_up = delivery.id <= conversation.woken_through and not reminder.gets_own_turn(delivery.reason)
    is_held = delivery.state == "waiting" and (conversation.wakes >= scope.settings.max_wakes or is_caught_up)
    return conversation.can_be_woken(scope.now) and not is_held


def _never_pushed(scope: Scope, reminder: Reminder, delivery: Delivery) -> int:
    """How many earlier occurrences the push should report as missed.

    The conversation's own count is too high for that, since it includes occurrences that were pushed.
    """
    pushed = outbox.last_pushed_occurrence(scope.db, scope.owner, reminder.id) if delivery.missed else None
    if pushed is None or reminder.schedule is None:
        return delivery.missed
    # A snooze that came back stands for the occurrences that it passed over.
    recent = deliveries.history(scope.db, scope.owner, reminder.id, _RECENT)
    pushed = max([pushed, *(each.created_at for each in recent if each.parts_sent and each.reason == "snooze")])
    since = occurrences.catch_up(reminder.schedule, pushed, delivery.occurrence_at).missed
    return max(0, min(delivery.missed, since - 1))

"""The life of a reminder and its deliveries. Only this module changes their state.

Each function is pure: it takes a state and what happened, and returns the next state, which
`engine/reminders/saving.py` stores.

    A reminder that is      and then                           becomes
    ----------------------  ---------------------------------  ---------------------------------------------------
    active                  `fired`, `run`                     active and due, with a new round of deliveries
    waiting for a trigger   `triggered`, `fired`, `run`        due, and no longer waiting for the trigger or its time
    a running watch         `watcher_checked`                  the same with a new lease, or due if its watcher is gone
    due and bound           `confirmed`                        ended; a series waits again, a to-do stays due
    due and unbound         `sent`, `replied`, `prompted`      due, until it is done or settles
    due                     `expired`                          ended; a series waits again, a to-do stays due
    active, paused          `done`                             done; a series waits again
    active, paused          `skipped`                          the same, less some occurrences; ended if none is left
    active, paused          `cancelled`                        cancelled
    active, ended, settled  `snoozed`                          active, and silent until then
    active                  `paused`                           paused, until `resumed`
    closed, put off         `reopened`                         what it was before
    just changed            `taken_back`                       what it was before
    timed by a fast clock   `rewound`                          waiting again for the occurrences that have not come

    A delivery that is      and then                           becomes
    ----------------------  ---------------------------------  ---------------------------------------------------
    waiting                 `sent`, `push_finished`            sent; a push may be failed, unknown or missed
    waiting                 `withdrawn`                        missed; a push that was tried is failed
    sent to a conversation  `confirmed`, `replied`             confirmed, or unknown if the reply did not show it
    sent to a conversation  `requeued`                         waiting
    sent to a conversation  `withdrawn`                        unknown

Invariants, which `tests/integration/reminders/test_invariants.py` holds:

1. An active reminder has a way to come up again: a next time, a trigger, a time to be raised, or an outstanding
   delivery. The one exception is a bound to-do that has been delivered, which the digest lists.
2. Nothing is due in the future.
3. A reminder has at most one outstanding delivery for each destination, and a closed one has none for a conversation.
4. `reopened` restores what `done`, `cancelled`, `snoozed` or `skipped` found, and `resumed` what `paused` found. A
   series that was cancelled or paused goes on from now, even if it had been snoozed past its next occurrences. A
   watch comes back without its watcher, and reports that.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple, Protocol

from mindyou.model.delivery import ANY_CONVERSATION, DIGEST, Delivery, Reason, Route, State, to_channel, to_conversation
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Attention, ClosedBy, Reminder, Undo, sooner
from mindyou.model.schedule import Occasion, Schedule
from mindyou.model.trigger import Outcome, Trigger, Watcher

NEXT_ROUND = -1
"""The `round` of a new delivery whose occurrence may have had others. Saving gives it the next free number."""

WATCHER_LEASE = timedelta(seconds=20)
UNWATCHED = Outcome("trigger", ended="unwatched")

_ASKED_ABOUT_AFTER = timedelta(days=30)
_UNDATED_REST = timedelta(hours=1)
_COUNTED_REST = timedelta(hours=1)
_SETTLES_AFTER = timedelta(minutes=10)
_SAID_TWICE = timedelta(minutes=1)
_COMES_BACK_AFTER = timedelta(hours=4)


class OwnerClock(Protocol):
    """The present moment, with the arithmetic that needs a calendar or the owner's settings."""

    now: datetime

    def catch_up(self, schedule: Schedule, due: datetime, until: datetime) -> tuple[datetime, int, datetime | None]:
        """The latest occurrence from `due` to `until`, how many came before it, and the one after it."""

    def next_after(self, schedule: Schedule, instant: datetime) -> datetime | None: ...

    def occasion_at(self, schedule: Schedule, occurrence: datetime) -> Occasion:
        """The event that an occurrence is for, and whether the occurrence has a clock time."""

    def next_for_a_later_event(self, schedule: Schedule, after: datetime, event: datetime) -> datetime | None: ...

    def restarted(self, schedule: Schedule) -> Schedule:
        """A repeat from completion, done now."""

    def next_nag(self, seconds: int) -> datetime: ...

    def outside_quiet_hours(self, instant: datetime) -> datetime: ...

    def next_day_start(self) -> datetime: ...


class ReminderState(NamedTuple):
    reminder: Reminder
    deliveries: tuple[Delivery, ...] = ()
    """Its outstanding ones. After a transition, also those that it finished, and new ones with the id 0."""


# Making one


def started(reminder: Reminder, first: datetime | None, clock: OwnerClock) -> Reminder:
    """A new reminder that waits for its `first` occurrence. With no time or trigger, a to-do is due at once."""
    if reminder.trigger:
        return _armed(reminder._replace(scheduled_at=first), clock.now)
    if reminder.schedule:
        return _with_schedule(reminder, reminder.schedule)._replace(scheduled_at=first)
    if not reminder.until_done:
        return reminder._replace(raise_at=clock.now + _UNDATED_REST, raise_elsewhere=True)
    # A to-do that was just said in a conversation has had its showing for today.
    raise_at = clock.next_day_start() if reminder.conversation else clock.now
    return _nagging(reminder._replace(occurrence_at=clock.now, due_since=clock.now, raise_at=raise_at), clock)


def watched(reminder: Reminder, token: str, timeout: timedelta, now: datetime) -> Reminder:
    """A new watch, with the watcher that has been started for it."""
    return reminder._replace(watcher=Watcher(token, now + timeout, now + WATCHER_LEASE))


def replaced(state: ReminderState, planned: Reminder, now: datetime) -> ReminderState:
    """Put a new reminder in the place of one that was just captured, keeping its id and the user's sentence."""
    old = state.reminder
    new = planned._replace(id=old.id, source=old.source, first_delivery_at=old.first_delivery_at)
    return ReminderState(new, _all_withdrawn(state, "rescheduled", now))


def imported(state: ReminderState, clock: OwnerClock) -> ReminderState:
    """Fire an imported reminder that is overdue, without pushes. An unbound one then wakes nothing either."""
    reminder = state.reminder
    if reminder.fires_at is None or reminder.fires_at > clock.now:
        return state
    late = fired(state._replace(reminder=reminder._replace(channels=())), clock, escalates=False)
    history, home = late.deliveries[:-1], late.deliveries[-1]
    if home.state != "waiting":
        # It has expired. The clock will record that, and pushes nothing for it.
        return state
    due = late.reminder._replace(channels=reminder.channels, noticed=False)
    if reminder.bound:
        number = max((each.round + 1 for each in history if each.occurrence_at == home.occurrence_at), default=0)
        return ReminderState(due, (*history, home._replace(round=number)))
    raised = due._replace(raise_at=clock.now, raise_elsewhere=False, first_delivery_at=reminder.first_delivery_at)
    return ReminderState(raised, history)


def followed(state: ReminderState, clock: OwnerClock, imported_as: Reminder, first: datetime | None) -> ReminderState:
    """Take the words, schedule and status that a second import brings. `first` is the occurrence to wait for."""
    old, now = state.reminder, clock.now
    fields = ("title", "text", "language", "source_version")
    state = state._replace(reminder=old._replace(**{name: getattr(imported_as, name) for name in fields}))
    status, schedule = imported_as.status, imported_as.schedule
    was_struck_off = old.closed_by == "user" and not old.is_open
    if schedule == old.schedule and status not in ("done", "cancelled") and not was_struck_off:
        return state
    if old.is_open and old.repeats and imported_as.is_open and schedule and first:
        return rescheduled(state, clock, schedule, first, None)
    deliveries = _all_withdrawn(state, "rescheduled" if imported_as.is_open else "closed", now)
    reminder = _at_rest(state.reminder)._replace(schedule=schedule, time_text=None, scheduled_at=first, undo=None)
    if not imported_as.is_open or (schedule and first is None):
        closed_as = status if status == "done" or status == "cancelled" else "ended"
        return ReminderState(imported_closed(reminder, closed_as, imported_as.closed_at, now), deliveries)
    status = "paused" if old.status == "paused" else "active"
    reminder = reminder._replace(status=status, occurrence_at=None, closed_at=None, closed_by=None)
    return imported(ReminderState(started(reminder, first, clock), deliveries), clock)


def imported_closed(
    reminder: Reminder, status: Literal["done", "cancelled", "ended"], at: datetime | None, now: datetime
) -> Reminder:
    """An imported reminder that another system closed at `at`, or at a time that it did not record."""
    reminder = _at_rest(reminder)._replace(status=status, closed_at=at, closed_by=None if status == "ended" else "user")
    if reminder.scheduled_at and reminder.scheduled_at <= now and not reminder.repeats:
        return reminder._replace(scheduled_at=None, occurrence_at=reminder.scheduled_at)
    if reminder.schedule and reminder.scheduled_at is None and not reminder.repeats:
        return reminder._replace(occurrence_at=reminder.schedule.start)
    return reminder


def imported_run_out(reminder: Reminder, delivered_at: datetime | None, now: datetime) -> Reminder:
    """An imported reminder whose schedule has ended. `delivered_at` is when it last arrived, if it ever did."""
    ended = imported_closed(reminder, "ended", delivered_at if delivered_at and delivered_at <= now else None, now)
    return ended._replace(scheduled_at=None, closed_by="delivery" if delivered_at else None)


def imported_undated(reminder: Reminder, now: datetime) -> Reminder:
    """An imported reminder with no time. It has waited already, so any conversation may bring it up at once."""
    return reminder._replace(raise_at=now, raise_elsewhere=False)


def imported_arrival(reminder: Reminder, occurrence: datetime, text: str, at: datetime) -> Delivery:
    """A delivery that another system saw arrive at `at`."""
    delivery = Delivery(reminder.owner, reminder.id, occurrence, _destination(reminder), 0, "due", text, at, at)
    return delivery._replace(state="confirmed", conversation=reminder.conversation)


def imported_history(reminder: Reminder, history: Sequence[Delivery], is_complete: bool) -> Reminder:
    """An imported reminder that has had these deliveries, and earlier ones unless `is_complete`."""
    # A history counts as incomplete when `first_delivery_at` is earlier than every record.
    first = min(delivery.created_at for delivery in history) - timedelta(milliseconds=not is_complete)
    latest = max(delivery.occurrence_at for delivery in history)
    return reminder._replace(first_delivery_at=first, occurrence_at=latest, created_at=min(reminder.created_at, first))


# Time passing


def fired(state: ReminderState, clock: OwnerClock, escalates: bool) -> ReminderState:
    """Start the round that is due: the schedule's latest occurrence, or else a snooze or a nag.

    `escalates` says that the owner has a default channel, to which the round may later be pushed.
    """
    reminder, now = state.reminder, clock.now
    if reminder.schedule and reminder.scheduled_at and reminder.scheduled_at <= now:
        occurrence, missed, following = clock.catch_up(reminder.schedule, reminder.scheduled_at, now)
        return _new_round(state, clock, _Round("due", occurrence, occurrence, following, missed), escalates)
    if reminder.is_watching and not reminder.has_watcher:
        return triggered(state, clock, UNWATCHED, escalates)
    if reminder.again_at is None or reminder.again_at > now:
        raise MindyouError("store_damaged", "store.unreadable_reminder", id=reminder.id)
    # An occurrence that was snoozed to before its own time is due when the snooze ends.
    occurrence = min(reminder.occurrence_at or reminder.again_at, reminder.again_at)
    again = _Round(reminder.again_reason or "snooze", occurrence, reminder.again_at, reminder.scheduled_at)
    return _new_round(state, clock, again, escalates)


def triggered(state: ReminderState, clock: OwnerClock, outcome: Outcome, escalates: bool) -> ReminderState:
    """Its trigger has happened: it is due now, and any time that it had is dropped. A second call changes nothing."""
    if state.reminder.trigger_key is None:
        return state
    state = state._replace(reminder=state.reminder._replace(outcome=outcome))
    return _new_round(state, clock, _Round("due", clock.now, clock.now, None), escalates)


def watcher_checked(state: ReminderState, clock: OwnerClock, outcome: Outcome | None, escalates: bool) -> ReminderState:
    """Report the `outcome` of a watch whose watcher is gone. With None it may be alive, and its lease is renewed."""
    if outcome:
        return triggered(state, clock, outcome, escalates)
    return state._replace(reminder=_leased(state.reminder, clock.now + WATCHER_LEASE))


def as_reported(reminder: Reminder, clock: OwnerClock, outcome: Outcome) -> Reminder:
    """A watch whose watcher is gone, for a query to show as firing will leave it."""
    due = triggered(ReminderState(reminder), clock, outcome, escalates=False).reminder
    return due._replace(first_delivery_at=reminder.first_delivery_at)


def expired(state: ReminderState, now: datetime) -> ReminderState:
    """Give up on the deliveries that are past `expires_after`, and on the occurrence if its time has gone."""
    reminder = state.reminder
    late = [each for each in state.deliveries if each.state == "waiting" and each.has_expired(now)]
    for delivery in late:
        state = _with(state, withdrawn(delivery, "expired", now))
    if reminder.is_open and any(delivery.channel is None for delivery in late):
        return state._replace(reminder=_lapsed(reminder, now))
    shown_at, seconds = reminder.attention_at, reminder.expires_after
    comes_back = reminder.status == "active" and reminder.raise_elsewhere and reminder.raise_at
    if comes_back and comes_back <= now and shown_at and seconds and now - shown_at > timedelta(seconds=seconds):
        return ReminderState(_occurrence_closed(reminder, None, now), _all_withdrawn(state, "expired", now))
    return state


def nag_retimed(state: ReminderState, clock: OwnerClock, last_round_at: datetime | None) -> ReminderState:
    """Time its next nag by the present quiet hours. One that only the old quiet hours were holding comes now."""
    reminder = state.reminder
    if reminder.again_reason != "nag" or not reminder.again_at or not reminder.nag:
        return state
    counted_from = max(filter(None, (last_round_at, reminder.updated_at, reminder.due_since)))
    unheld = min(reminder.again_at, counted_from + timedelta(seconds=reminder.nag))
    if reminder.again_at - unheld > timedelta(days=1):
        # Quiet hours never hold it that long, so the round that it counts from has left the history.
        unheld = reminder.again_at
    return state._replace(reminder=reminder._replace(again_at=clock.outside_quiet_hours(max(unheld, clock.now))))


def with_expiry_applied(state: ReminderState, clock: OwnerClock) -> ReminderState:
    """The state as the clock will leave it, if its occurrence has expired and no process has recorded that yet."""
    reminder, now = state.reminder, clock.now
    if not reminder.expires_after or not reminder.is_open:
        return state
    if reminder.next_at is None or reminder.next_at > now:
        return expired(state, now)
    late = fired(state, clock, escalates=False)
    return state if _is_on_its_way(late) else late


def as_seen(state: ReminderState, clock: OwnerClock) -> Reminder:
    """The reminder for a query to show: `with_expiry_applied`, but claiming no delivery that is not stored."""
    return with_expiry_applied(state, clock).reminder._replace(first_delivery_at=state.reminder.first_delivery_at)


def rewound(state: ReminderState, clock: OwnerClock, jumped_from: datetime | None) -> ReminderState:
    """Undo what a clock that ran ahead did, now that it has been put back. What a person closed stays closed.

    `state` also holds the finished deliveries that are stamped after now; those left out of the result are deleted.
    `jumped_from` is the last true time. Without it, the clock may instead be slow now, so a reminder that seems to
    have been made in the future is left alone.
    """
    before, now = state.reminder, clock.now
    if before.created_at > now and jumped_from is None:
        return state
    reminder, undo = before, before.undo
    if undo and (undo.at > now or _is_after(undo.due_since, now)):
        reminder = reminder._replace(undo=None)
        if undo.action == "snooze":
            undo = undo.earlier if undo.earlier and undo.earlier.at > now else undo
            restored = _restored(state, clock, undo).reminder
            reminder = restored._replace(occurrence_at=undo.occurrence_at, due_since=undo.due_since)
    after = ReminderState(reminder, deliveries_rewound(state.deliveries, now))
    if reminder.is_open or reminder.closed_by not in ("user", "agent"):
        after = _occurrences_rewound(after, clock, jumped_from or now, _cut_short(state, now))
    return after._replace(reminder=_stamps_rewound(after, clock))


def deliveries_rewound(deliveries: tuple[Delivery, ...], now: datetime) -> tuple[Delivery, ...]:
    """Drop the deliveries of occurrences that have not come, and bring the others' later stamps back to now."""
    return tuple(
        each._replace(
            created_at=min(each.created_at, now),
            updated_at=min(each.updated_at, now),
            send_at=each.send_at and min(each.send_at, now),
            escalate_at=each.escalate_at and min(each.escalate_at, now),
        )
        for each in deliveries
        if each.occurrence_at <= now
    )


# What a person or an agent does


def done(state: ReminderState, clock: OwnerClock, by: ClosedBy) -> ReminderState:
    """Close it or, if it repeats, only the occurrence that has come. Saying so twice changes nothing more.

    Done at a warning is done for its event. A repeat from completion counts from now, even if it was not due.
    """
    reminder, now = state.reminder, clock.now
    if not reminder.is_open:
        return state
    if not reminder.repeats:
        closed = _at_rest(_leased(reminder, None))._replace(status="done", closed_at=now, closed_by=by)
    elif reminder.schedule and reminder.schedule.interval:
        schedule, undo = clock.restarted(reminder.schedule), reminder.undo
        if was_just_done(reminder, now) or (undo and undo.action == "done" and schedule == reminder.schedule):
            return state
        again = _skipped_to(reminder, clock, now)._replace(
            schedule=schedule, scheduled_at=clock.next_after(schedule, now)
        )
        if again.occurrence_at and again.occurrence_at > now:
            again = again._replace(occurrence_at=None)
        closed = _occurrence_closed(again, by, now)
    else:
        come = _skipped_to(_realigned(reminder, clock) if _snooze_skips(reminder, clock) else reminder, clock, now)
        if come.schedule and come.scheduled_at and (event := _coming_event(come, clock)):
            later = clock.next_for_a_later_event(come.schedule, come.scheduled_at - timedelta.resolution, event)
            come = come._replace(scheduled_at=later)
        if reminder.closed_by in ("user", "agent") and _at_rest(come) == reminder:
            return state
        closed = _occurrence_closed(come, by, now)
    return ReminderState(closed._replace(undo=_undo("done", reminder, now)), _all_withdrawn(state, "closed", now))


def can_be_done(reminder: Reminder, now: datetime) -> bool:
    """Whether `done` has anything to close. A series on a fixed schedule needs an occurrence that has come."""
    if not (reminder.schedule and reminder.repeats) or reminder.schedule.interval:
        return True
    has_come = reminder.next_at is not None and reminder.next_at <= now
    return bool(has_come or reminder.due_since or reminder.is_snoozed or reminder.closed_by in ("settled", "delivery"))


def was_just_done(reminder: Reminder, now: datetime) -> bool:
    """Whether a `done` now would only repeat the last one."""
    return reminder.undo is not None and reminder.undo.action == "done" and now - reminder.undo.at < _SAID_TWICE


def skipped(
    state: ReminderState, clock: OwnerClock, schedule: Schedule, first: datetime | None, closes: bool
) -> ReminderState:
    """Give a series the schedule that leaves some events out. `closes` says that the open or snoozed one is such."""
    before, now = require_open(state.reminder), clock.now
    reminder, deliveries = before._replace(schedule=schedule, scheduled_at=first), state.deliveries
    if closes:
        has_come = reminder.occurrence_at and reminder.occurrence_at <= now
        reminder = _at_rest(reminder)._replace(occurrence_at=reminder.occurrence_at if has_come else None)
        deliveries = _all_withdrawn(state, "skipped", now)
    if not (first or reminder.due_since or reminder.again_at or reminder.raise_at):
        reminder = reminder._replace(status="ended", closed_at=now, closed_by="user")
    return ReminderState(reminder._replace(undo=_undo("skip", before, now)), deliveries)


def cancelled(state: ReminderState, clock: OwnerClock, by: ClosedBy) -> ReminderState:
    """Close it for good, with all its later occurrences."""
    reminder, now = state.reminder, clock.now
    if reminder.status == "cancelled":
        return state
    undo = _undo("cancel", require_open(reminder), now)
    closed = _at_rest(_leased(reminder, None))._replace(status="cancelled", closed_at=now, closed_by=by, undo=undo)
    return ReminderState(closed, _all_withdrawn(state, "closed", now))


def reopened(state: ReminderState, clock: OwnerClock) -> ReminderState:
    """Undo the latest done, cancel, snooze or skip. What closed by itself is due again."""
    reminder, undo = state.reminder, state.reminder.undo
    if undo:
        state = _restored(state, clock, undo)
        return _going_on(state, clock) if undo.action == "cancel" else state
    if reminder.is_open and reminder.closed_by is None and not reminder.is_snoozed:
        return state
    return _reopened_from_its_schedule(state, clock)


def taken_back(state: ReminderState, clock: OwnerClock, before: Reminder) -> ReminderState:
    """Make it what it was `before` a person's latest action. If it was due then, it comes up again."""
    now = state.reminder
    if all(getattr(before, name) == getattr(now, name) for name in ("due_since", "conversation", "bound")):
        return with_expiry(state._replace(reminder=before), before.expires_after)
    state = ReminderState(before, _all_withdrawn(state, "undone", clock.now))
    return _due_again(state, clock) if before.due_since and before.is_open else state


def paused(state: ReminderState) -> ReminderState:
    """Hold it, with its waiting deliveries, until it is resumed."""
    return state._replace(reminder=require_open(state.reminder)._replace(status="paused"))


def resumed(state: ReminderState, clock: OwnerClock) -> ReminderState:
    """A series goes on from now. A one-shot whose time has passed is delivered late."""
    if require_open(state.reminder).status != "paused":
        return state
    return _going_on(state._replace(reminder=_from_now_on(state.reminder._replace(status="active"), clock)), clock)


def run(state: ReminderState, clock: OwnerClock, escalates: bool) -> ReminderState:
    """Deliver an extra occurrence now. The schedule does not move, and a snooze or a nag still comes."""
    reminder = _require_active(state.reminder)
    return _new_round(state, clock, _Round("manual", clock.now, clock.now, reminder.scheduled_at), escalates)


def snoozed(
    state: ReminderState, clock: OwnerClock, until: datetime, asked: Schedule, words: str | None
) -> ReminderState:
    """Keep it silent until then, and bring back the open occurrence or, with none open, the coming one.

    `asked` is the time as it was given, in `words`. It becomes the schedule of a one-shot that has no clock time.
    """
    reminder, now = state.reminder, clock.now
    if reminder.trigger_key:
        raise MindyouError("not_allowed", "triggers.snoozed", id=reminder.id)
    # Someone who has just been reminded may well ask to hear it again, though arriving has closed it.
    if reminder.status in ("cancelled", "paused") or reminder.closed_by in ("user", "agent"):
        _require_active(reminder)
    if not (reminder.timed or reminder.repeats or reminder.warns):
        later = _at_rest(reminder)._replace(schedule=asked, scheduled_at=until, time_text=words)
    else:
        later = _silent_until(_skipped_to(reminder, clock, now), clock, until, asked.all_day)
    later = later._replace(status="active", closed_at=None, closed_by=None, undo=_undo("snooze", reminder, now))
    return ReminderState(later, _all_withdrawn(state, "snoozed", now))


def rescheduled(
    state: ReminderState, clock: OwnerClock, schedule: Schedule, first: datetime, words: str | None
) -> ReminderState:
    """Give it another schedule, which ends a snooze.

    A one-shot is then no longer due, but an occurrence of a series that has come still is.
    """
    reminder, deliveries = _unsnoozed(state, clock) if state.reminder.repeats else state
    if not reminder.repeats:
        deliveries = _all_withdrawn(state, "rescheduled", clock.now)
        reminder = _at_rest(reminder)._replace(occurrence_at=None)
    reminder = _with_schedule(reminder, schedule)._replace(scheduled_at=first, time_text=words, undo=None)
    return ReminderState(_armed(reminder, clock.now) if reminder.armed else reminder, deliveries)


def with_trigger(state: ReminderState, clock: OwnerClock, trigger: Trigger | None) -> ReminderState:
    """Make it wait for this trigger, as well as for any time still to come. None takes its trigger away."""
    before = state.reminder
    reminder = before._replace(trigger=trigger, armed=False, outcome=None, undo=None)
    if trigger is None and not before.armed:
        return state._replace(reminder=reminder) if before.trigger else state
    reminder = _at_rest(reminder)._replace(occurrence_at=None, time_text=None)
    if reminder.scheduled_at is None and not reminder.repeats:
        reminder = reminder._replace(schedule=None)
    if reminder.bound and not (trigger or reminder.schedule):
        raise MindyouError("unreadable_time", "reminders.bound_needs_time", field="on")
    return ReminderState(
        started(reminder, reminder.scheduled_at, clock), _all_withdrawn(state, "rescheduled", clock.now)
    )


def with_same_rule(state: ReminderState, clock: OwnerClock, schedule: Schedule) -> ReminderState:
    """It is given a schedule with the occurrences that it has. A series whose next one is too far ahead is mended."""
    reminder = _with_schedule(state.reminder, schedule)
    return state._replace(reminder=reminder if reminder.is_snoozed else _realigned(reminder, clock))


def with_expiry(state: ReminderState, seconds: int | None) -> ReminderState:
    """Change `expires_after`, for the deliveries that are on their way too."""
    for delivery in state.deliveries:
        if delivery.is_outstanding and delivery.reason != "recall":
            expires_at = delivery.fell_due_at + timedelta(seconds=seconds) if seconds else None
            state = _with(state, delivery._replace(expires_at=expires_at))
    return state._replace(reminder=state.reminder._replace(expires_after=seconds))


def with_until_done(state: ReminderState, clock: OwnerClock, until_done: bool) -> ReminderState:
    """Make it a to-do, or not. A bound one that was open only because it was a to-do then closes as delivered."""
    if until_done or not state.reminder.until_done:
        return state._replace(reminder=state.reminder._replace(until_done=until_done))
    if state.reminder.schedule and state.reminder.schedule.interval:
        raise MindyouError("invalid_argument", "reminders.after_done_is_todo", field="until_done")
    reminder, deliveries = with_nag(state, clock, None)
    reminder = reminder._replace(until_done=False)
    if reminder.bound and reminder.due_since and reminder.again_at is None and not _is_on_its_way(state):
        reminder = _occurrence_closed(reminder, "delivery", clock.now)
    return ReminderState(reminder, deliveries)


def with_nag(state: ReminderState, clock: OwnerClock, nag: int | None) -> ReminderState:
    """Start, change or stop its nag. A reminder that nags is a to-do."""
    reminder = state.reminder._replace(nag=nag, until_done=state.reminder.until_done or nag is not None)
    if reminder.again_reason == "snooze":
        return state._replace(reminder=reminder)
    reminder = reminder._replace(again_at=None, again_reason=None)
    waits = reminder.armed or (reminder.schedule and reminder.due_since is None)
    return state._replace(reminder=reminder if waits else _nagging(reminder, clock))


def moved(state: ReminderState, now: datetime, conversation: str) -> ReminderState:
    """Give it another home. What was on its way to the old one goes to the new one."""
    old, new = to_conversation(state.reminder.conversation or ""), to_conversation(conversation)
    for delivery in state.deliveries:
        if delivery.destination == old != new:
            untaken = delivery._replace(state="waiting", conversation=None, route=None, marker=None, updated_at=now)
            state = _with(state, withdrawn(delivery, "moved", now))
            state = _with(state, untaken._replace(id=0, destination=new, round=NEXT_ROUND))
    return state._replace(reminder=state.reminder._replace(conversation=conversation, noticed=False))


def followed_clear(state: ReminderState, now: datetime, conversation: str) -> ReminderState:
    """Move it to the conversation that has taken the place of its home, which the user cleared."""
    state = moved(state, now, conversation)
    return state._replace(reminder=state.reminder._replace(before_clear=state.reminder.bound))


def bound_to(state: ReminderState, clock: OwnerClock, conversation: str) -> ReminderState:
    """Bind it to this conversation, wherever it was. If it is due, it comes up there."""
    before = require_open(state.reminder)
    if before.bound and before.conversation == conversation:
        return state
    if before.schedule is None and before.trigger is None:
        raise MindyouError("unreadable_time", "reminders.bound_needs_time", field="when")
    state = moved(state, clock.now, conversation)
    for delivery in state.deliveries:
        if delivery.destination == ANY_CONVERSATION:
            state = _with(state, withdrawn(delivery, "moved", clock.now))
    reminder = state.reminder._replace(bound=True, raise_at=None, attention=None, before_clear=False, undo=None)
    if before.armed:
        reminder = reminder._replace(raise_at=before.raise_at)
    elif before.raise_at and before.due_since is None:
        # It was snoozed to a day, and a bound reminder is never raised.
        reminder = reminder._replace(again_at=before.raise_at, again_reason="snooze")
    state = state._replace(reminder=reminder)
    return _due_again(state, clock) if reminder.due_since else state


def is_past(state: ReminderState, clock: OwnerClock, occurrence: datetime) -> bool:
    """Whether a later occurrence has come, fired or not. An action that names a past one must change nothing."""
    latest = _skipped_to(state.reminder, clock, clock.now).occurrence_at
    return latest is not None and occurrence < latest <= clock.now


def require_open(reminder: Reminder) -> Reminder:
    if not reminder.is_open:
        raise MindyouError("schedule_ended", "reminders.already_closed", id=reminder.id)
    return reminder


# In a conversation


def showing(state: ReminderState, now: datetime) -> ReminderState:
    """Bring up an unbound reminder whose `raise_at` has come. The new delivery is the state's last."""
    reminder = state.reminder
    occurrence = min(reminder.occurrence_at or reminder.raise_at or now, now)
    due = reminder._replace(occurrence_at=occurrence, due_since=occurrence, undo=None)
    for earlier in state.deliveries:
        if earlier.is_outstanding and earlier.channel is None:
            state = _with(state, withdrawn(earlier, "no_reply", now))
    return _with(state._replace(reminder=due), _delivery(due, "recall", now, quiet=True))


def sent(
    state: ReminderState, clock: OwnerClock, delivery: Delivery, conversation: str, route: Route, marker: str | None
) -> ReminderState:
    """The host has taken this delivery for that conversation. A wake's `marker` confirms it when it comes back."""
    now, reminder = clock.now, state.reminder
    reminder = reminder._replace(
        first_delivery_at=reminder.first_delivery_at or now, runs=reminder.runs + is_new_run(reminder, delivery)
    )
    delivery = delivery._replace(
        state="sent",
        cause=None,
        conversation=conversation,
        route=route,
        marker=marker,
        text=reminder.text,
        updated_at=now,
    )
    if not reminder.bound and route != "wake":
        stage: Attention = "offered" if route == "start" else "asked" if route == "prompt" else "heard"
        reminder = _raised(reminder, clock, conversation, stage)
    if not reminder.bound and route == "tool":
        # A host that has only tool calls never shows the reply.
        delivery = delivery._replace(state="unknown", cause="no_reply")
    return _with(state._replace(reminder=reminder), delivery)


def is_new_run(reminder: Reminder, delivery: Delivery) -> bool:
    """Whether this is an occurrence of a series that no conversation has been sent yet."""
    return reminder.repeats and delivery.reason in ("due", "manual") and delivery.conversation is None


def confirmed(state: ReminderState, clock: OwnerClock, delivery: Delivery) -> ReminderState:
    """Mark the delivery confirmed, and close a bound reminder's occurrence unless it is a to-do or comes again."""
    now, reminder = clock.now, state.reminder
    escalate_at = None if reminder.bound and not reminder.waits_for_typing else delivery.escalate_at
    state = _with(state, delivery._replace(state="confirmed", cause=None, updated_at=now, escalate_at=escalate_at))
    if not reminder.bound:
        return state._replace(reminder=_raised(reminder, clock, delivery.conversation, "heard"))
    if reminder.until_done or reminder.again_at:
        return state._replace(reminder=reminder._replace(noticed=True))
    return state._replace(reminder=_occurrence_closed(reminder, "delivery", now))


def streamed(state: ReminderState, clock: OwnerClock, delivery: Delivery) -> ReminderState:
    """A program that reads the stream of deliveries says that this one arrived."""
    reminder = state.reminder
    if delivery.state == "waiting":
        conversation = reminder.conversation if reminder.bound else None
        delivery = delivery._replace(route="stream", conversation=conversation, text=reminder.text)
    return confirmed(state, clock, delivery)


def requeued(state: ReminderState, now: datetime, delivery: Delivery) -> ReminderState:
    """The conversation closed or restarted before any reply. The marker stays, for a host that kept the wake."""
    unraised = state._replace(reminder=state.reminder._replace(attention=None))
    return _with(unraised, delivery._replace(state="waiting", updated_at=now))


def replied(
    state: ReminderState, now: datetime, mentioned: bool | None, to_typed_prompt: bool, asks_more: bool
) -> ReminderState:
    """The model has replied in the conversation that raised it.

    `mentioned` is None where the host does not show the reply. The model is then trusted to have done as asked.
    `asks_more` says that the reply asks the user for something else too, so a bare "done" may mean either.
    """
    reminder = state.reminder
    awaited = reminder.attention in ("offered", "asked")
    if asks_more:
        reminder = reminder._replace(just_raised=False)
        state = state._replace(reminder=reminder)
    if reminder.attention in ("shown", "deferred") or (mentioned is None and not awaited):
        return state
    mine = [each for each in state.deliveries if each.state == "sent" and each.conversation == reminder.raised_in]
    outcome: tuple[State, str | None]
    if mentioned is not False:
        outcome = ("confirmed", None) if mentioned else ("unknown", "no_reply")
        stage: Attention = "shown" if to_typed_prompt else "heard"
        reminder = reminder._replace(attention=stage, attention_at=now, just_raised=not asks_more)
    elif reminder.attention == "asked":
        outcome, reminder = ("unknown", "not_mentioned"), reminder._replace(attention="passed_over", just_raised=False)
        if any(each.reason != "recall" or each.round == 0 for each in mine):
            # The user has not heard of it, so it gets one more try in this conversation.
            reminder = reminder._replace(raise_at=now + _SETTLES_AFTER, raise_elsewhere=False)
    else:
        return state
    for delivery in mine:
        state = _with(state, delivery._replace(state=outcome[0], cause=outcome[1], updated_at=now))
    return state._replace(reminder=reminder)


def prompted(
    state: ReminderState, clock: OwnerClock, about: Literal["not_yet", "it", "other"], settling: bool
) -> ReminderState:
    """The user has typed in the conversation that raised it. Other talk, ten minutes after it was shown, settles it.

    A to-do, an important reminder or a warning of a coming event stays open and comes up again, as do all when
    `settling` is off.
    """
    reminder, now = state.reminder, clock.now
    waited = reminder.attention_at is not None and now - reminder.attention_at >= _SETTLES_AFTER
    if reminder.attention == "offered":
        return state._replace(reminder=reminder._replace(attention="asked", attention_at=now))
    if reminder.attention == "shown" and about == "not_yet":
        return state._replace(reminder=reminder._replace(attention="deferred", just_raised=False))
    if reminder.attention != "shown" or not waited or about != "other":
        return state._replace(reminder=reminder._replace(just_raised=False))
    if reminder.until_done or reminder.important or not settling or _coming_event(reminder, clock):
        return state._replace(reminder=reminder._replace(attention=None))
    return ReminderState(_occurrence_closed(reminder, "settled", now), _all_withdrawn(state, "closed", now))


def counted(state: ReminderState, now: datetime) -> ReminderState:
    """A to-do was counted but not named. It rests, so that a long list of old ones does not fill every prompt."""
    if state.reminder.raise_at is None:
        return state
    return state._replace(reminder=state.reminder._replace(raise_at=now + _COUNTED_REST))


def wake_failed(delivery: Delivery) -> Delivery:
    """The host did not take the wake that carried this delivery, which still waits."""
    return delivery._replace(cause="wake_failed") if delivery.state == "waiting" else delivery


def asked_about(state: ReminderState, now: datetime) -> ReminderState:
    """The owner has been asked whether a reminder that still waits for its trigger is wanted."""
    return state._replace(reminder=_armed(state.reminder, now)) if state.reminder.armed else state


def reported_stranded(state: ReminderState) -> ReminderState:
    """The owner has been told that it waits in a conversation that is gone."""
    return state._replace(reminder=state.reminder._replace(noticed=True))


# Pushes, and deliveries by themselves


def withdrawn(delivery: Delivery, cause: str, now: datetime) -> Delivery:
    """End an outstanding delivery. It is missed only if it was neither handed over nor tried.

    A push that was tried has failed, and keeps its last error. The owner is told, unless they ended it themselves.
    """
    ended = delivery._replace(updated_at=now, send_at=None, escalate_at=None)
    if delivery.attempts or delivery.parts_sent:
        noticed = cause not in ("superseded", "expired")
        return ended._replace(state="failed", cause=delivery.cause or cause, noticed=noticed)
    return ended._replace(state="missed" if delivery.state == "waiting" else "unknown", cause=cause)


def new_digest(owner: str, channel: str, due_at: datetime, reason: Reason, text: str, now: datetime) -> Delivery:
    """A waiting push of a digest. One with no text is composed when it is sent."""
    return Delivery(owner, DIGEST, due_at, to_channel(channel), NEXT_ROUND, reason, text, now, now, send_at=now)


def copy_to_channel(delivery: Delivery, channel: str, now: datetime, missed: int | None = None) -> Delivery:
    """A new waiting push of the same round, to this channel."""
    return Delivery(
        *delivery[:3],
        destination=to_channel(channel),
        round=delivery.round,
        reason=delivery.reason,
        text=delivery.text,
        created_at=now,
        updated_at=now,
        missed=delivery.missed if missed is None else missed,
        expires_at=delivery.expires_at,
        send_at=now,
    )


def escalating_at(delivery: Delivery, when: datetime | None) -> Delivery:
    """Set when a conversation's delivery is next considered for the default channel. None means never."""
    return delivery._replace(escalate_at=when)


def push_reworded(push: Delivery, text: str) -> Delivery:
    """Send this text instead, from its first part, since another text would divide differently."""
    return push._replace(text=text, parts_sent=0)


def push_part_sent(push: Delivery, number: int, now: datetime, is_last: bool = True) -> Delivery:
    """The service took this part. A push that still waits starts its next part with no failed attempts."""
    push = push._replace(parts_sent=number, updated_at=now)
    return push._replace(attempts=0, cause=None) if push.state == "waiting" and not is_last else push


def push_attempt_failed(push: Delivery) -> Delivery:
    """Count an attempt that the service did not accept."""
    return push._replace(attempts=push.attempts + 1)


def push_failed_late(push: Delivery, state: State, cause: str, now: datetime) -> Delivery:
    """The attempt that was in flight when the push was withdrawn has failed, or may have."""
    noticed = push.noticed or push.cause in ("closed", "snoozed", "rescheduled")
    return push_attempt_failed(push)._replace(state=state, cause=cause, updated_at=now, noticed=noticed)


def push_deferred(push: Delivery, until: datetime, now: datetime, cause: str | None = None) -> Delivery:
    """Try a waiting push again then. With no `cause`, it keeps the one that it has."""
    if push.state != "waiting":
        return push
    return push._replace(send_at=until, cause=cause, updated_at=now) if cause else push._replace(send_at=until)


def push_restarted(push: Delivery, now: datetime) -> Delivery:
    """Start a waiting push again, because its channel has a new address that has seen none of it."""
    return push._replace(send_at=now, attempts=0, parts_sent=0)


def push_finished(push: Delivery, state: State, cause: str | None, now: datetime) -> Delivery:
    return push._replace(state=state, cause=cause, send_at=None, updated_at=now)


def unreadable_push(cause: str) -> dict[str, object]:
    """The fields that fail a push whose row is damaged, so that no `Delivery` can be made of it."""
    return {"state": "failed", "cause": cause, "send_at": None}


def unreadable_escalation() -> dict[str, object]:
    """The fields that stop a damaged row from being considered for the default channel again and again."""
    return {"escalate_at": None}


def reported_failed(push: Delivery) -> Delivery:
    """The owner has been told that this push failed, or may have."""
    return push._replace(noticed=True)


# The steps that the transitions share


class _Round(NamedTuple):
    reason: Reason
    occurrence: datetime
    due_at: datetime
    """When the round fell due, from which `expires_after` counts."""
    following: datetime | None
    """The schedule's next occurrence."""
    missed: int = 0


def _new_round(state: ReminderState, clock: OwnerClock, round: _Round, escalates: bool) -> ReminderState:
    """Make the reminder due, and put this round's deliveries in place of those that are outstanding."""
    before, now = state.reminder, clock.now
    again_at, again_reason = (before.again_at, before.again_reason) if round.reason == "manual" else (None, None)
    if before.nag and again_at is None:
        again_at, again_reason = clock.next_nag(before.nag), "nag"
    reminder = before._replace(
        scheduled_at=round.following,
        occurrence_at=round.occurrence,
        due_since=round.occurrence,
        again_at=again_at,
        again_reason=again_reason,
        first_delivery_at=before.first_delivery_at or now,
        raise_at=None,
        attention=None,
        closed_at=None,
        closed_by=None,
        undo=None,
    )
    is_triggered = before.armed and before.was_triggered
    if before.armed:
        outcome = before.outcome or (Outcome("time") if round.reason == "due" else None)
        reminder = reminder._replace(armed=False, outcome=outcome)
    # A reminder that was moved back, or snoozed ahead of its time, may meet an occurrence that it has had before.
    is_new = before.first_delivery_at is None or (before.occurrence_at and before.occurrence_at < round.occurrence)
    quiet = round.reason == "due" and not is_triggered and _is_date_only(before, clock, round.occurrence)
    home = _delivery(
        reminder,
        round.reason,
        now,
        quiet,
        number=0 if round.reason == "due" and is_new else NEXT_ROUND,
        missed=round.missed + _never_arrived(state, _destination(reminder), round.occurrence),
        expires_at=round.due_at + timedelta(seconds=before.expires_after) if before.expires_after else None,
        escalate_at=now if escalates else None,
    )
    made = [home]
    for name in before.channels:
        missed = round.missed + _never_arrived(state, to_channel(name), round.occurrence)
        made.append(copy_to_channel(home, name, now, missed)._replace(quiet=quiet))
    if home.has_expired(now):
        reminder, made = _lapsed(reminder, now), [withdrawn(each, "expired", now) for each in made]
    return ReminderState(reminder, (*_all_withdrawn(state, "superseded", now), *made))


def _delivery(
    reminder: Reminder,
    reason: Reason,
    now: datetime,
    quiet: bool,
    number: int = NEXT_ROUND,
    missed: int = 0,
    expires_at: datetime | None = None,
    escalate_at: datetime | None = None,
) -> Delivery:
    """A new waiting delivery of the reminder's open occurrence, to its conversation."""
    return Delivery(
        reminder.owner,
        reminder.id,
        reminder.due_since or now,
        _destination(reminder),
        number,
        reason,
        reminder.text,
        created_at=now,
        updated_at=now,
        missed=missed,
        expires_at=expires_at,
        quiet=quiet,
        escalate_at=escalate_at,
    )


def _destination(reminder: Reminder) -> str:
    return to_conversation(reminder.conversation or "") if reminder.bound else ANY_CONVERSATION


def _never_arrived(state: ReminderState, destination: str, occurrence: datetime) -> int:
    """How many occurrences before this one are still waiting for the destination."""
    waiting = (each for each in state.deliveries if each.destination == destination and each.state == "waiting")
    return sum(each.missed + (each.occurrence_at != occurrence) for each in waiting)


def _with(state: ReminderState, delivery: Delivery) -> ReminderState:
    """The state with this delivery added, or put in place of its earlier form."""
    others = (each for each in state.deliveries if each.key != delivery.key or each.id != delivery.id)
    return state._replace(deliveries=(*others, delivery))


def _all_withdrawn(state: ReminderState, cause: str, now: datetime) -> tuple[Delivery, ...]:
    return tuple(withdrawn(each, cause, now) if each.is_outstanding else each for each in state.deliveries)


def _require_active(reminder: Reminder) -> Reminder:
    if require_open(reminder).status == "paused":
        raise MindyouError("not_allowed", "reminders.paused", id=reminder.id)
    return reminder


def _armed(reminder: Reminder, now: datetime) -> Reminder:
    """Wait for the trigger. With no time to end the wait, the owner is asked about it every 30 days."""
    if reminder.repeats:
        raise MindyouError("invalid_rule", "triggers.repeats", field="on")
    if reminder.warns:
        raise MindyouError("invalid_rule", "triggers.warns", field="on")
    raise_at = None if reminder.schedule else now + _ASKED_ABOUT_AFTER
    return reminder._replace(armed=True, outcome=None, raise_at=raise_at, raise_elsewhere=False)


def _leased(reminder: Reminder, until: datetime | None) -> Reminder:
    """Set the lease of its watcher, if it has one. None tells the watcher to stop."""
    watcher = reminder.watcher
    return reminder._replace(watcher=watcher._replace(lease_until=until)) if watcher else reminder


def _at_rest(reminder: Reminder) -> Reminder:
    """The reminder with no occurrence open."""
    return reminder._replace(
        due_since=None, again_at=None, again_reason=None, raise_at=None, attention=None, noticed=False
    )


def _occurrence_closed(reminder: Reminder, by: ClosedBy | None, now: datetime) -> Reminder:
    """Close the open occurrence, and the reminder with it unless its schedule has more to come."""
    reminder = _at_rest(reminder)._replace(closed_at=now, closed_by=by, undo=None)
    if reminder.scheduled_at is not None:
        return reminder
    return reminder._replace(status="ended" if by in (None, "delivery") else "done")


def _lapsed(reminder: Reminder, now: datetime) -> Reminder:
    """Close an expired occurrence. Only done or cancel closes a to-do, so that just stops nagging."""
    if reminder.until_done:
        return reminder._replace(again_at=None, again_reason=None, raise_at=None if reminder.bound else now)
    return _occurrence_closed(reminder, None, now)


def _nagging(reminder: Reminder, clock: OwnerClock) -> Reminder:
    return reminder._replace(again_at=clock.next_nag(reminder.nag), again_reason="nag") if reminder.nag else reminder


def _raised(reminder: Reminder, clock: OwnerClock, conversation: str | None, stage: Attention) -> Reminder:
    """Note that it came up. A to-do or an early warning comes back the next day, any other elsewhere in four hours."""
    event = _coming_event(reminder, clock)
    daily = reminder.until_done or bool(event and event >= clock.next_day_start())
    return reminder._replace(
        raised_in=conversation,
        attention=stage,
        attention_at=clock.now,
        just_raised=True,
        raise_at=clock.next_day_start() if daily else clock.now + _COMES_BACK_AFTER,
        raise_elsewhere=not daily,
    )


def _coming_event(reminder: Reminder, clock: OwnerClock) -> datetime | None:
    """The event that its latest occurrence warned of, if that is still ahead."""
    if not (reminder.schedule and reminder.warns and reminder.occurrence_at):
        return None
    event = clock.occasion_at(reminder.schedule, reminder.occurrence_at).event
    return event if event > clock.now else None


def _is_date_only(reminder: Reminder, clock: OwnerClock, occurrence: datetime) -> bool:
    schedule = reminder.schedule
    if schedule is None or schedule.is_plain or not schedule.timed:
        return not reminder.timed
    return clock.occasion_at(schedule, occurrence).all_day


def _with_schedule(reminder: Reminder, schedule: Schedule) -> Reminder:
    """A repeat from completion is a to-do, since nothing but being done brings its next occurrence."""
    return reminder._replace(schedule=schedule, until_done=reminder.until_done or schedule.interval is not None)


def _skipped_to(reminder: Reminder, clock: OwnerClock, instant: datetime) -> Reminder:
    """Count every occurrence up to the instant as having come, without delivering any."""
    if reminder.schedule is None or reminder.scheduled_at is None or reminder.scheduled_at > instant:
        return reminder
    occurrence, _, following = clock.catch_up(reminder.schedule, reminder.scheduled_at, instant)
    return reminder._replace(occurrence_at=occurrence, scheduled_at=following)


def _from_now_on(reminder: Reminder, clock: OwnerClock) -> Reminder:
    """Skip the occurrences that a series had while it was silent. One that ran out keeps its last, which closes it."""
    if not reminder.repeats:
        return reminder
    ahead = _skipped_to(reminder, clock, clock.now).scheduled_at
    return reminder._replace(scheduled_at=ahead or reminder.scheduled_at)


def _silent_until(reminder: Reminder, clock: OwnerClock, until: datetime, date_only: bool) -> Reminder:
    if until <= clock.now:
        raise MindyouError("not_future", "reminders.snooze_past", field="when")
    occurrence, passed = reminder.occurrence_at, until
    ahead = None if reminder.due_since or reminder.again_at else reminder.scheduled_at
    if ahead and (ahead <= until or not reminder.repeats):
        # With nothing open, it is the coming occurrence that moves.
        occurrence, passed = ahead, max(ahead, until)
    rested = _at_rest(_skipped_to(reminder, clock, passed))._replace(occurrence_at=occurrence)
    if date_only and not reminder.timed and not reminder.bound:
        return rested._replace(raise_at=until, raise_elsewhere=False)
    return rested._replace(again_at=until, again_reason="snooze")


# Rewinding


def _is_after(instant: datetime | None, now: datetime) -> bool:
    return instant is not None and instant > now


def _cut_short(state: ReminderState, now: datetime) -> datetime | None:
    """The occurrence that was truly open when the fast clock replaced it, expired it or settled it."""
    reminder = state.reminder
    if reminder.closed_by in ("user", "agent"):
        return None
    ended = [each for each in state.deliveries if each.updated_at > now >= each.occurrence_at and not each.channel]
    found = [
        each.occurrence_at for each in ended if each.cause in ("superseded", "expired") and not each.has_expired(now)
    ]
    if reminder.closed_by == "settled" and _is_after(reminder.closed_at, now) and reminder.occurrence_at:
        found.append(reminder.occurrence_at)
    return max((each for each in found if each <= now), default=None)


def _occurrences_rewound(
    state: ReminderState, clock: OwnerClock, true_until: datetime, cut_short: datetime | None
) -> ReminderState:
    """Wait again for the occurrences that were fired or skipped early, and reopen the one that was `cut_short`."""
    reminder, now = state.reminder, clock.now
    # A snooze, and a done after one, rightly leave an occurrence in the future.
    moved_ahead = (reminder.undo or reminder.is_snoozed) and not reminder.due_since
    came_early = _is_after(reminder.occurrence_at, now) and not moved_ahead
    if reminder.schedule and (came_early or (reminder.repeats and reminder.updated_at > now and not moved_ahead)):
        # What fell due between the jump and now has not been fired either.
        known = (true_until, reminder.created_at, reminder.updated_at, reminder.occurrence_at, cut_short)
        since = max(each for each in known if each and each <= now) if reminder.repeats else now
        untouched = clock.next_after(reminder.schedule, reminder.updated_at)
        if reminder.until_done and came_early and untouched and untouched <= since:
            # Only a person closes a to-do, and nobody has acted on it since that occurrence came.
            cut_short = clock.catch_up(reminder.schedule, untouched, since)[0]
        coming = clock.next_after(reminder.schedule, since)
        reminder = reminder._replace(scheduled_at=sooner(coming, reminder.scheduled_at))
    if came_early:
        reminder = _at_rest(reminder)._replace(occurrence_at=None)
    if came_early or cut_short:
        status = reminder.status if reminder.is_open else "active"
        reminder = reminder._replace(status=status, closed_at=None, closed_by=None)
    if cut_short and not reminder.due_since and not reminder.is_snoozed:
        return _due_again(state._replace(reminder=reminder._replace(occurrence_at=cut_short)), clock)
    state = state._replace(reminder=reminder)
    was_snoozed_early = reminder.due_since and reminder.updated_at > now
    has_nothing_to_come = came_early and reminder.scheduled_at is None
    return _due_again(state, clock) if was_snoozed_early or has_nothing_to_come else state


def _stamps_rewound(state: ReminderState, clock: OwnerClock) -> Reminder:
    """Bring its stamps back to now, and its next nag and showing to no later than a true clock would set them."""
    reminder, now = state.reminder, clock.now
    latest_raise = max(clock.next_day_start(), now + _COMES_BACK_AFTER)
    if _is_after(reminder.attention_at, now):
        reminder = reminder._replace(attention_at=now)
    if (reminder.due_since or reminder.created_at > now) and _is_after(reminder.raise_at, latest_raise):
        reminder = reminder._replace(raise_at=now)
    if reminder.nag and reminder.again_reason == "nag":
        reminder = reminder._replace(again_at=sooner(reminder.again_at, clock.next_nag(reminder.nag)))
    if reminder.has_watcher and _is_after(reminder.lease_until, now + WATCHER_LEASE):
        reminder = _leased(reminder, now)
    if _is_after(reminder.first_delivery_at, now):
        reminder = reminder._replace(first_delivery_at=now if state.deliveries else None)
    return reminder._replace(
        created_at=min(reminder.created_at, now),
        updated_at=min(reminder.updated_at, now),
        closed_at=reminder.closed_at and min(reminder.closed_at, now),
    )


# Undoing


def _undo(action: Literal["done", "cancel", "snooze", "skip"], reminder: Reminder, now: datetime) -> Undo:
    snooze = reminder.undo if reminder.undo and reminder.undo.action == "snooze" else None
    fields = {name: getattr(reminder, name) for name in Undo._fields[3:-1]}
    return Undo(action, now, reminder.status == "paused", **fields, earlier=snooze and (snooze.earlier or snooze))


def _restored(state: ReminderState, clock: OwnerClock, undo: Undo) -> ReminderState:
    current = state.reminder
    reminder = current._replace(
        status=current.status if current.is_open else "paused" if undo.paused else "active",
        scheduled_at=undo.scheduled_at,
        occurrence_at=undo.occurrence_at,
        due_since=undo.due_since,
        again_at=undo.again_at,
        again_reason=undo.again_reason,
        raise_at=undo.raise_at,
        raise_elsewhere=undo.raise_elsewhere,
        closed_at=None,
        closed_by=None,
        undo=undo.earlier,
    )
    was_restarted = undo.action == "done" and undo.schedule and undo.schedule.interval
    is_plain_date = undo.schedule is None or not (undo.schedule.timed or undo.schedule.repeats or undo.schedule.ahead)
    if is_plain_date or was_restarted or undo.action == "skip":
        # Only in these cases does an action replace the schedule.
        reminder = reminder._replace(schedule=undo.schedule, time_text=undo.time_text)
    if undo.action != "done" and undo.scheduled_at and undo.scheduled_at > undo.at:
        reminder = _from_now_on(reminder, clock)
    if reminder.again_reason == "nag" and not reminder.nag:
        reminder = reminder._replace(again_at=None, again_reason=None)
    waits = reminder.due_since is None and (reminder.scheduled_at or reminder.again_at or reminder.raise_at)
    return state._replace(reminder=reminder) if waits else _due_again(state._replace(reminder=reminder), clock)


def _reopened_from_its_schedule(state: ReminderState, clock: OwnerClock) -> ReminderState:
    """Reopen it with no record of what was there: its latest occurrence is due if that has come, or else awaited."""
    before = state.reminder
    reminder = _at_rest(before)._replace(closed_at=None, closed_by=None, undo=None)
    if not before.is_open:
        reminder = _from_now_on(reminder._replace(status="active"), clock)
    if not reminder.repeats and reminder.occurrence_at and reminder.occurrence_at > clock.now:
        reminder = reminder._replace(scheduled_at=reminder.occurrence_at, occurrence_at=None)
    reminder = _realigned(reminder, clock)
    waits = reminder.armed or (reminder.scheduled_at and not (before.is_open and reminder.occurrence_at))
    return state._replace(reminder=reminder) if waits else _due_again(state._replace(reminder=reminder), clock)


def _due_again(state: ReminderState, clock: OwnerClock) -> ReminderState:
    """Open its latest occurrence, and have it come up in a conversation once more. Nothing is pushed for this."""
    reminder, now = state.reminder, clock.now
    occurrence = min(reminder.due_since or reminder.occurrence_at or now, now)
    reminder = reminder._replace(occurrence_at=occurrence, due_since=occurrence)
    state = state._replace(reminder=reminder if reminder.again_at else _nagging(reminder, clock))
    if _is_on_its_way(state):
        return state
    if not reminder.bound:
        return state._replace(reminder=state.reminder._replace(raise_at=now, raise_elsewhere=False))
    first = state.reminder._replace(first_delivery_at=reminder.first_delivery_at or now)
    return _with(
        state._replace(reminder=first),
        _delivery(
            reminder, "due", now, quiet=not reminder.was_triggered and _is_date_only(reminder, clock, occurrence)
        ),
    )


def _is_on_its_way(state: ReminderState) -> bool:
    return any(delivery.is_outstanding and delivery.channel is None for delivery in state.deliveries)


def _unsnoozed(state: ReminderState, clock: OwnerClock) -> ReminderState:
    """The state before any snooze."""
    undo = state.reminder.undo
    if undo and undo.action == "snooze":
        return _restored(state, clock, undo.earlier or undo)
    return _reopened_from_its_schedule(state, clock) if state.reminder.is_snoozed else state


def _going_on(state: ReminderState, clock: OwnerClock) -> ReminderState:
    """End a snooze that would make a series skip occurrences."""
    return _unsnoozed(state, clock) if _snooze_skips(state.reminder, clock) else state


def _snooze_skips(reminder: Reminder, clock: OwnerClock) -> bool:
    """Whether a series is snoozed past occurrences that are still to come, other than one that the snooze moved."""
    if not (reminder.schedule and reminder.repeats and reminder.is_snoozed):
        return False
    coming = clock.next_after(reminder.schedule, max(clock.now, reminder.occurrence_at or clock.now))
    return coming is not None and (reminder.scheduled_at is None or coming < reminder.scheduled_at)


def _realigned(reminder: Reminder, clock: OwnerClock) -> Reminder:
    """Take a series back to the first occurrence after now, if it had been moved past that."""
    coming = clock.next_after(reminder.schedule, clock.now) if reminder.schedule and reminder.repeats else None
    if coming is None or (reminder.scheduled_at and reminder.scheduled_at <= coming):
        return reminder
    has_come = reminder.occurrence_at and reminder.occurrence_at <= clock.now
    return reminder._replace(scheduled_at=coming, occurrence_at=reminder.occurrence_at if has_come else None)

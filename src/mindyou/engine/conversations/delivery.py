"""Delivering to a conversation: choosing what is due there, putting it to the model, and marking it sent."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from mindyou.catalogue import say
from mindyou.engine.reminders import saving, trigger_words
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import ANY_CONVERSATION, Delivery, Route, to_conversation
from mindyou.model.event import Effect, Event, Handover, Host, Item
from mindyou.model.lifecycle import ReminderState
from mindyou.model.reminder import STALE_TODO, Reminder, title_from
from mindyou.model.trigger import Outcome
from mindyou.store import agenda, conversations, deliveries, reminders

CONSIDERED = 50
"""How many of the most urgent are read from the store for one answer."""

_FIRED_PER_EVENT = 200
_FRESH = timedelta(hours=1)
_LATE = timedelta(minutes=2)
_PER_SENTENCE = 3
_NAMED_OF_MANY = 2
_NAMED_IN_A_WAKE = 6
_NOTICES = 5
_STILL_WAITING = 10
_HOME_HOLD = timedelta(minutes=10)
_UNCONFIRMED_HOLD = timedelta(minutes=10)
_WAKE_TRANSIT = timedelta(seconds=30)
_JUST_SAID = timedelta(hours=1)
# Someone who only ever has one conversation must still be reminded.
_ELSEWHERE_LAPSES = timedelta(days=1)


class Due(NamedTuple):
    reminder: Reminder
    delivery: Delivery
    """With the id 0 for a reminder that is brought up again. That delivery is stored once it is sent."""

    @property
    def effect(self) -> Effect:
        return Effect("delivery", self.delivery.id) if self.delivery.id else Effect("showing", self.reminder.id)

    def is_fresh(self, now: datetime) -> bool:
        """Whether it has a clock time, which has only just come."""
        return not self.delivery.quiet and self.delivery.fell_due_at >= now - _FRESH


def fire_share(scope: Scope, conversation_id: str) -> bool:
    """Fire the most urgent of what is due, so that no daemon is needed. Returns whether more is left."""
    earliest = reminders.earliest_next_at(scope.db, scope.owner)
    if not ((earliest and earliest <= scope.now) or deliveries.expired(scope.db, scope.owner, scope.now, 1)):
        return False
    from mindyou.engine.reminders import firing

    fired = firing.fire_urgent(scope, conversation_id, _FIRED_PER_EVENT)
    earliest = reminders.earliest_next_at(scope.db, scope.owner)
    return bool(fired and earliest and earliest <= scope.now)


def due_items(scope: Scope, conversation: Conversation, kind: str, host: Host, in_flight: list[Handover]) -> list[Item]:
    """Return what goes with an event of this kind: bound reminders and, for a person, the unbound and notices."""
    route = _route(kind)
    claimed = claimed_by(in_flight)
    bound = bound_due(scope, conversation, route, claimed)
    if route == "start" and host.wakes and conversation.wakes < scope.settings.max_wakes:
        # Those with a clock time are about to get a turn of their own.
        bound = [due for due in bound if due.delivery.quiet]
    items = [bound_item(scope, due, route) for due in bound]
    if conversation.attended:
        late = reminders.shown_and_expired(scope.db, scope.owner, scope.now, CONSIDERED)
        saving.advance(scope, late, lambda state: lifecycle.expired(state, scope.now))
        items += unbound_items(scope, unbound_due(scope, conversation, route, claimed), route)
        notices = (
            _stranded_items(scope, conversation) + _failed_push_items(scope) + _long_waiting_items(scope, conversation)
        )
        items += [notice for notice in notices if claimed.isdisjoint(notice.effects)]
    return items


def fire_triggers(scope: Scope, event: Event, host: Host, matched: Sequence[Reminder]) -> list[Item]:
    """Fire the reminders whose triggers this event matches, and return them for its answer.

    One that the answer cannot carry waits for a wake or a prompt, like any other that is due.
    """
    from mindyou.engine.reminders import firing

    ends_turn = event.kind in ("output", "end")
    fired = firing.fire_triggers(scope, [each.id for each in matched], Outcome("trigger"), escalates=ends_turn)
    if ends_turn and host.wakes:
        return []
    items = []
    for reminder, found in fired:
        due = Due(reminder, next(delivery for delivery in found if delivery.channel is None))
        is_command = reminder.trigger is not None and reminder.trigger.kind == "command"
        holds = is_command and event.kind == "before_tool" and host.holds
        item = _item(scope, due, 100, say(reminder.language, "framing.held" if holds else "framing.triggered"))
        # A sub-agent can act on it, but cannot tell the user, so it still comes to the conversation itself.
        effects = () if event.sub_agent else (Effect("triggered", due.delivery.id),)
        items.append(item._replace(effects=effects, holds=holds))
    return items


def still_waiting_items(scope: Scope, conversation: Conversation) -> list[Item]:
    """Tell the model, whose context has been compacted, what is set in this conversation and has yet to come."""
    made_here = reminders.of_conversation(scope.db, scope.owner, conversation.id)
    waiting = [each for each in made_here if (each.next_at or each.armed) and (each.bound or conversation.attended)]
    waiting.sort(key=lambda each: (not each.bound, -each.id))
    records = [record(scope, each) | _loop(each) | {"text": title_from(each.text)} for each in waiting[:_STILL_WAITING]]
    records += [{"more": len(waiting) - len(records)}] if len(waiting) > len(records) else []
    return [Item(80, say(waiting[0].language, "framing.still_waiting"), facts) for facts in records]


def mark_sent(scope: Scope, handover: Handover, arrived: bool) -> None:
    """Apply an acknowledged answer to reminders and deliveries. One that has moved on meanwhile stays as it is."""
    db, owner = scope.db, scope.owner
    for kind, key in handover.effects:
        if kind == "failed_push" and (push := deliveries.get(db, owner, int(key))):
            saving.save_deliveries(scope, [lifecycle.reported_failed(push)])
        elif kind in ("delivery", "triggered"):
            # What goes with a trigger's event is followed up as if it had gone with the turn's prompt.
            route = "prompt" if kind == "triggered" and handover.occasion != "start" else _route(handover.occasion)
            if (delivery := deliveries.get(db, owner, int(key))) and delivery.is_outstanding:
                _advance(scope, delivery.reminder_id, partial(_sent, scope, handover, route, arrived, delivery))
        elif kind == "asked_about":
            _advance(scope, int(key), partial(lifecycle.asked_about, now=scope.now))
        elif kind == "showing":
            _advance(scope, int(key), partial(_shown, scope, handover))
        elif kind == "counted":
            _advance(scope, int(key), partial(lifecycle.counted, now=scope.now))
        elif kind == "stranded":
            _advance(scope, int(key), lifecycle.reported_stranded)


# Choosing


def claimed_by(in_flight: Sequence[Handover]) -> set[Effect]:
    effects = (effect for handover in in_flight for effect in handover.effects)
    return {effect._replace(kind="delivery") if effect.kind == "triggered" else effect for effect in effects}


def bound_due(scope: Scope, conversation: Conversation, route: Route, claimed: set[Effect]) -> list[Due]:
    """Return the conversation's own reminders that could go by this route, most urgent first."""
    found = _available(scope, conversation, to_conversation(conversation.id), route)
    return _ranked(scope, found, claimed)


def unbound_due(scope: Scope, conversation: Conversation, route: Route, claimed: set[Effect]) -> list[Due]:
    """Return the owner's unbound reminders that belong here and could go by this route, most urgent first."""
    db, owner = scope.db, scope.owner
    found = _available(scope, conversation, ANY_CONVERSATION, route)
    live = conversations.live_and_attended(db, owner, scope.now) if found else []
    mine = [due for due in found if _belongs_here(scope, due, conversation, live, route)]
    if route != "wake":
        again = reminders.to_raise(db, owner, conversation.id, scope.now, scope.now - _ELSEWHERE_LAPSES, CONSIDERED)
        mine += [_showing(scope, state) for state in saving.load(scope, again) if not _is_waiting(state, found)]
    if route == "prompt" and mine and (offers := offered_at_start(scope, conversation)):
        # The start and the first prompt feed one reply, so what the start only counted must not be added to it.
        offered_at = max(offer.delivery.updated_at for offer in offers)
        mine = [due for due in mine if due.delivery.occurrence_at > offered_at]
    return _ranked(scope, mine, claimed)


def offered_at_start(scope: Scope, conversation: Conversation) -> list[Due]:
    """Return what went with the conversation's start, and has had no reply yet."""
    taken = deliveries.taken_by(scope.db, scope.owner, conversation.id)
    return _with_reminders(scope, [each for each in taken if each.route == "start" and each.state == "sent"])


def _route(occasion: str) -> Route:
    routes: dict[str, Route] = {"wake": "wake", "start": "start", "prompt": "prompt"}
    return routes.get(occasion, "tool")


def _available(scope: Scope, conversation: Conversation, destination: str, route: Route) -> list[Due]:
    db, owner, now = scope.db, scope.owner, scope.now
    wakes_after = conversation.woken_through if route == "wake" else None
    waiting = deliveries.most_urgent(db, owner, destination, now, now - _FRESH, CONSIDERED, wakes_after)
    sent = [each for each in deliveries.unconfirmed(db, owner, destination) if not each.has_expired(now)]
    return _with_reminders(scope, waiting + [each for each in sent if _may_repeat(scope, each, conversation, route)])


def _with_reminders(scope: Scope, found: Sequence[Delivery]) -> list[Due]:
    by_id = reminders.by_id(scope.db, scope.owner, [delivery.reminder_id for delivery in found])
    return [Due(by_id[delivery.reminder_id], delivery) for delivery in found if delivery.reminder_id in by_id]


def _may_repeat(scope: Scope, delivery: Delivery, conversation: Conversation, route: Route) -> bool:
    """Whether a delivery that was sent and never confirmed may be sent again, here and by this route."""
    unconfirmed_for = scope.now - delivery.updated_at
    is_own_wake = delivery.conversation == conversation.id and delivery.route == "wake"
    if route != "wake":
        return is_own_wake or (delivery.conversation != conversation.id and unconfirmed_for >= _UNCONFIRMED_HOLD)
    if is_own_wake:
        # Only if the process that sent it came before this one, and so may have died with its host.
        return delivery.updated_at < scope.runtime.started_at and unconfirmed_for >= _WAKE_TRANSIT
    is_caught_up = delivery.destination == ANY_CONVERSATION and delivery.id <= conversation.woken_through
    return delivery.route == "start" and unconfirmed_for >= _UNCONFIRMED_HOLD and not (delivery.quiet or is_caught_up)


def _belongs_here(
    scope: Scope, due: Due, conversation: Conversation, live: Sequence[Conversation], route: Route
) -> bool:
    """Whether this conversation may take it. For ten minutes, the one that it was made in has first claim."""
    reminder, delivery = due
    if reminder.conversation == conversation.id:
        # "今天要去银行" is due the moment that it is said, but saying it straight back would help nobody.
        return not (delivery.quiet and reminder.source and scope.now - reminder.created_at < _JUST_SAID)
    if scope.now - delivery.created_at >= _HOME_HOLD:
        return True
    # A home that will not be woken for it has a claim only while someone is using it.
    home = next((other for other in live if other.id == reminder.conversation), None)
    if home and (home.is_in_use(scope.now) or not delivery.quiet):
        return False
    return route != "wake" or not live or live[0].id == conversation.id


def _is_waiting(state: ReminderState, found: Sequence[Due]) -> bool:
    """Whether the reminder already has a delivery that could go, so that it need not be brought up as well."""
    is_found = any(due.reminder.id == state.reminder.id for due in found)
    return is_found or any(each.state == "waiting" and each.channel is None for each in state.deliveries)


def _showing(scope: Scope, state: ReminderState) -> Due:
    shown = lifecycle.showing(state, scope.now)
    return Due(shown.reminder, saving.numbered(scope, shown.deliveries[-1]))


def _ranked(scope: Scope, found: Sequence[Due], claimed: set[Effect]) -> list[Due]:
    def urgency(due: Due) -> tuple[object, ...]:
        reminder, delivery = due
        seen_before = delivery.reason == "recall" and delivery.round > 0
        order = (not reminder.warns, seen_before, reminder.schedule is None, delivery.occurrence_at, reminder.id)
        return (not due.is_fresh(scope.now), not reminder.important, *order)

    return sorted((due for due in found if due.effect not in claimed), key=urgency)


# Putting it to the model


def bound_item(scope: Scope, due: Due, route: Route) -> Item:
    lead = say(due.reminder.language, "framing.bound_wake" if route == "wake" else "framing.bound")
    if due.reminder.repeats:
        lead = f"{say(due.reminder.language, 'framing.loop')} {lead}"
    return _item(scope, due, 91 if route == "wake" else 100, lead, is_loop=True)


def unbound_items(scope: Scope, found: Sequence[Due], route: Route) -> list[Item]:
    """Name the most urgent, count the rest, and give a sentence for the model to say."""
    if not found:
        return []
    few = len(found) if len(found) <= _PER_SENTENCE else _NAMED_OF_MANY
    named = found[: _NAMED_IN_A_WAKE if route == "wake" else few]
    counted = found[len(named) :]
    lead = say(named[0].reminder.language, "framing.recall_wake" if route == "wake" else "framing.recall")
    wording: dict[str, object] = {"say": _sentences(scope, named, bool(counted))}
    if counted:
        total = agenda.count_unbound_due(scope.db, scope.owner, scope.now) if len(found) >= CONSIDERED else 0
        wording["more"] = max(total, len(found)) - len(named)
    # A long list of old to-dos must not fill every prompt. What has just fallen due comes with the next one.
    resting = [
        Effect("counted", reminder.id) for reminder, delivery in counted if not delivery.id and reminder.until_done
    ]
    return [
        *(_item(scope, due, 92, lead, route == "wake") for due in named),
        Item(92, lead, wording, effects=tuple(resting)),
    ]


def record(scope: Scope, reminder: Reminder, delivery: Delivery | None = None) -> dict[str, object]:
    """Return the facts that the model is given about a reminder, and about this delivery of it."""
    facts: dict[str, object] = {"id": reminder.id}
    if reminder.has_own_title:
        facts["title"] = reminder.title
    facts |= {"text": reminder.text, "written_by": reminder.author, "written_at": _moment(scope, reminder.created_at)}
    if reminder.source and reminder.author == "agent":
        # The agent took over a capture, and its wording may have left out what the user asked for.
        facts["user_said"] = reminder.source
    if reminder.before_clear:
        facts["set_before_clear"] = True
    due = delivery.occurrence_at if delivery else reminder.due_since or reminder.next_at
    if due and (reminder.schedule or reminder.was_triggered):
        facts["due"] = _moment(scope, due, None if reminder.was_triggered else reminder)
    elif reminder.time_text and reminder.trigger is None:
        facts["time_words"] = reminder.time_text
    if words := trigger_words.waits_for(reminder, reminder.language):
        facts["waits_for"] = words
    event = _add_event(scope, reminder, due, facts) if reminder.warns else None
    if delivery is None:
        return facts
    facts |= _origin(reminder)
    open_for = scope.now - (event or delivery.occurrence_at)
    if delivery.reason == "due" and not delivery.quiet and open_for >= _LATE:
        facts["late_by_minutes"] = open_for // timedelta(minutes=1)
    if delivery.missed:
        facts["missed_before"] = delivery.missed
    if reminder.until_done and not reminder.bound and open_for >= STALE_TODO:
        facts["ask"] = say(reminder.language, "framing.stale_todo", days=open_for.days)
    return facts


def _origin(reminder: Reminder) -> dict[str, object]:
    """Return which project it came from, and what made it due."""
    facts: dict[str, object] = {
        "project": trigger_words.project_name(reminder),
        "because": trigger_words.came_by(reminder, reminder.language),
    }
    if reminder.outcome and reminder.outcome.ended:
        facts |= {"ended": reminder.outcome.ended, "exit_code": reminder.outcome.exit_code}
    if reminder.outcome and reminder.outcome.detail:
        facts |= {"detail_is": say(reminder.language, "framing.untrusted"), "detail": reminder.outcome.detail}
    return {name: value for name, value in facts.items() if value is not None}


def _loop(reminder: Reminder, delivery: Delivery | None = None) -> dict[str, object]:
    """Return what the model needs to end a series: that it repeats, which run this is, and when and how to stop it."""
    if not (reminder.schedule and reminder.repeats):
        return {}
    from mindyou.schedule.describe import describe

    facts: dict[str, object] = {"repeats": describe(reminder.schedule, reminder.language)}
    if delivery:
        facts["run"] = reminder.runs + lifecycle.is_new_run(reminder, delivery)
    if reminder.stop_condition:
        facts["stop_when"] = reminder.stop_condition
    return facts | {"stop_with": "schedule_delete" if reminder.bound else "reminder_update cancel"}


def _add_event(scope: Scope, reminder: Reminder, due: datetime | None, facts: dict[str, object]) -> datetime | None:
    """Add to the facts when the event that it warns of is, and how long is left. Returns the event."""
    from mindyou.engine.reminders import views

    event = views.event_of(reminder, due)
    if event and reminder.schedule:
        facts["event"] = _moment(scope, event, reminder._replace(schedule=reminder.schedule._replace(ahead=())))
    if left := views.countdown(scope, reminder, reminder.language, due):
        facts["time_left"] = left
    return event


def _item(scope: Scope, due: Due, priority: int, lead: str, is_loop: bool = False) -> Item:
    rest = say(due.reminder.language, "framing.rest", id=due.reminder.id)
    return Item(priority, lead, record(scope, *due) | (_loop(*due) if is_loop else {}), rest, effects=(due.effect,))


def _moment(scope: Scope, instant: datetime, reminder: Reminder | None = None) -> str:
    schedule = reminder.schedule if reminder else None
    local = scope.local(instant, schedule.zone if schedule else None)
    is_date = reminder and schedule and _is_date_only(scope, reminder, instant)
    return local.date().isoformat() if is_date else local.isoformat(timespec="minutes")


def _is_date_only(scope: Scope, reminder: Reminder, occurrence: datetime) -> bool:
    schedule = reminder.schedule
    if schedule is None or schedule.is_plain or not schedule.timed:
        return not reminder.timed
    return scope.occasion_at(schedule, occurrence).all_day


def _sentences(scope: Scope, named: Sequence[Due], more: bool) -> str:
    from mindyou.language.phrasing import Errand, phrase_errands

    are_dates = [_is_date_only(scope, reminder, delivery.occurrence_at) for reminder, delivery in named]
    errands = [
        Errand(
            title_from(reminder.text),
            scope.local(delivery.occurrence_at, reminder.schedule.zone if is_date else None)
            if reminder.schedule and not reminder.was_triggered
            else None,
            not is_date,
            None if reminder.was_triggered else reminder.time_text,
            _coming_event(scope, reminder, delivery),
        )
        for (reminder, delivery), is_date in zip(named, are_dates, strict=True)
    ]
    groups = [errands[start : start + _PER_SENTENCE] for start in range(0, len(errands), _PER_SENTENCE)]
    now, language = scope.local(scope.now), named[0].reminder.language
    return " ".join(phrase_errands(group, more and group is groups[-1], now, language) for group in groups)


def _coming_event(scope: Scope, reminder: Reminder, delivery: Delivery) -> tuple[datetime, bool] | None:
    """The event that a warning is for, and whether it has a clock time."""
    if not (reminder.schedule and reminder.schedule.ahead):
        return None
    from mindyou.schedule import occurrences

    event = occurrences.occasion_at(reminder.schedule, delivery.occurrence_at).event
    is_date = occurrences.is_all_day(reminder.schedule, event)
    return scope.local(event, reminder.schedule.zone if is_date else None), not is_date


def _stranded_items(scope: Scope, here: Conversation) -> list[Item]:
    """Tell the owner, once, of bound reminders that are due in conversations that are gone."""
    db, owner = scope.db, scope.owner
    gone: dict[str, Conversation | None] = {}
    for home_id in reminders.homes_with_unnoticed(db, owner):
        home = conversations.get(db, owner, home_id)
        if home_id != here.id and len(gone) < _NOTICES and (home is None or home.is_gone(scope.now)):
            gone[home_id] = home
    items = []
    for reminder in reminders.unnoticed_in(db, owner, list(gone), _NOTICES):
        facts = {**_named(reminder), "conversation": reminder.conversation}
        if reminder.due_since:
            facts["due"] = _moment(scope, reminder.due_since, reminder)
        if (home := gone[reminder.conversation or ""]) and home.resume_command:
            facts["resume"] = home.resume_command
        items.append(
            Item(91, say(reminder.language, "framing.stranded"), facts, effects=(Effect("stranded", reminder.id),))
        )
    return items


def _failed_push_items(scope: Scope) -> list[Item]:
    """Tell the owner, once, of pushes that failed or may have."""
    failed = deliveries.failed_unnoticed(scope.db, scope.owner, _NOTICES)
    by_id = reminders.by_id(scope.db, scope.owner, [push.reminder_id for push in failed])
    items = []
    for push in failed:
        reminder = by_id.get(push.reminder_id)
        facts = {
            **(_named(reminder) if reminder else {"digest": True}),
            "channel": push.channel,
            "due": _moment(scope, push.occurrence_at),
            "state": push.state,
            "cause": push.cause,
        }
        lead = say(reminder.language if reminder else scope.settings.language, "framing.push_failed")
        items.append(Item(91, lead, facts, effects=(Effect("failed_push", push.id),)))
    return items


def _long_waiting_items(scope: Scope, here: Conversation) -> list[Item]:
    """Have the owner asked about reminders that have waited a month for their triggers."""
    items = []
    for reminder in reminders.long_waiting(scope.db, scope.owner, scope.now, _NOTICES):
        facts = _named(reminder) | ({"title": reminder.title} if reminder.conversation == here.id else {})
        facts["waits_for"] = trigger_words.waits_for(reminder, reminder.language)
        lead = say(reminder.language, "framing.still_wanted")
        items.append(Item(91, lead, facts, effects=(Effect("asked_about", reminder.id),)))
    return items


def _named(reminder: Reminder) -> dict[str, object]:
    return {"id": reminder.id, "title": reminder.title} if reminder.title_elsewhere else {"id": reminder.id}


# Marking it sent


def _advance(scope: Scope, reminder_id: int, transition: saving.Transition) -> None:
    saving.advance(scope, reminders.by_id(scope.db, scope.owner, [reminder_id]).values(), transition)


def _sent(
    scope: Scope, handover: Handover, route: Route, arrived: bool, delivery: Delivery, state: ReminderState
) -> ReminderState:
    marker = handover.token if route == "wake" else None
    state = lifecycle.sent(state, scope, delivery, handover.conversation, route, marker)
    # What goes with a start has not reached the model until somebody types.
    if arrived and state.reminder.bound and route in ("prompt", "tool"):
        return lifecycle.confirmed(state, scope, state.deliveries[-1])
    return state


def _shown(scope: Scope, handover: Handover, state: ReminderState) -> ReminderState:
    reminder = state.reminder
    if not reminder.is_open or reminder.raise_at is None or reminder.raise_at > min(handover.created_at, scope.now):
        return state
    state = lifecycle.showing(state, scope.now)
    return _sent(scope, handover, _route(handover.occasion), False, state.deliveries[-1], state)

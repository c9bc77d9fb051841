"""Bringing up unbound reminders: which conversation gets them, how many at once, and in what words."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from mindyou.catalogue import say
from mindyou.engine.conversations import handing, records
from mindyou.engine.conversations.handing import Due
from mindyou.engine.conversations.injection import Item
from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import ANY_CONVERSATION, Route
from mindyou.model.reminder import Reminder, title_from
from mindyou.store import conversations, deliveries, reminders

STALE_TODO = timedelta(days=7)

_PRIORITY = 92
_CONSIDERED = 50
_MOST_AT_ONCE = 3
_OF_MANY = 2
_HOME_HOLD = timedelta(minutes=10)
_JUST_SAID = timedelta(hours=1)
# Someone who only ever has one conversation must still be reminded.
_ELSEWHERE_LAPSES = timedelta(days=1)


def due_here(scope: Scope, conversation: Conversation, route: Route) -> list[Due]:
    """Most urgent first."""
    found = handing.pending(scope, conversation, ANY_CONVERSATION, route)
    live = conversations.live_and_attended(scope.db, scope.owner, scope.now) if found else []
    mine = [due for due in found if _belongs_here(scope, due, conversation, live, route)]
    if route != "wake":
        pending_ids = {due.reminder.id for due in found}
        late = reminders.shown_and_expired(scope.db, scope.owner, scope.now, _CONSIDERED)
        saving.advance(scope, late, lambda state: lifecycle.expired(state, scope.now))
        again = reminders.to_raise(scope.db, scope.owner, scope.now, _CONSIDERED)
        mine += [
            _showing(scope, reminder)
            for reminder in again
            if reminder.id not in pending_ids and _may_come_back(scope, reminder, conversation)
        ]
    if route == "prompt" and mine:
        mine = _not_yet_counted(scope, conversation, mine)
    return sorted(mine, key=_urgency)


def items(
    scope: Scope, conversation: Conversation, found: Sequence[Due], route: Route, marker: str | None = None
) -> list[Item]:
    if not found:
        return []
    chosen = found if len(found) <= _MOST_AT_ONCE else found[:_OF_MANY]
    counted = found[len(chosen) :]
    language = chosen[0].reminder.language
    lead = say(language, "framing.recall_wake" if route == "wake" else "framing.recall")
    result = [
        Item(
            _PRIORITY,
            lead,
            _record(scope, due),
            records.how_to_read(due.reminder),
            on_sent=partial(handing.hand, scope, conversation, due, route, marker),
        )
        for due in chosen
    ]
    wording: dict[str, object] = {"say": _sentence(scope, chosen, bool(counted))}
    if counted:
        wording["more"] = len(counted)
    return [*result, Item(_PRIORITY, lead, wording, on_sent=partial(_rest, scope, counted))]


def _belongs_here(
    scope: Scope, due: Due, conversation: Conversation, live: Sequence[Conversation], route: Route
) -> bool:
    reminder, delivery = due
    if route == "wake" and delivery.quiet:
        return False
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


def _may_come_back(scope: Scope, reminder: Reminder, conversation: Conversation) -> bool:
    if not reminder.raise_elsewhere or conversation.id != (reminder.raised_in or reminder.conversation):
        return True
    return reminder.raise_at is not None and scope.now - reminder.raise_at >= _ELSEWHERE_LAPSES


def _showing(scope: Scope, reminder: Reminder) -> Due:
    """A new round, stored only if it is handed over."""
    due, (delivery,) = lifecycle.showing(lifecycle.ReminderState(reminder), scope.now)
    return Due(due, saving.numbered(scope, delivery))


def _not_yet_counted(scope: Scope, conversation: Conversation, found: list[Due]) -> list[Due]:
    """The start and the first prompt feed one reply, so what the start only counted must not be added to it."""
    offers = [taken for taken in deliveries.taken_by(scope.db, scope.owner, conversation.id) if taken.route == "start"]
    offered_at = max((offer.updated_at for offer in offers if offer.state == "sent"), default=None)
    return found if offered_at is None else [due for due in found if due.delivery.occurrence_at > offered_at]


def _urgency(due: Due) -> tuple[object, ...]:
    seen_before = due.delivery.reason == "recall" and due.delivery.round > 0
    return (not due.reminder.important, seen_before, due.delivery.occurrence_at, due.reminder.id)


def _record(scope: Scope, due: Due) -> dict[str, object]:
    facts = records.record(scope, *due)
    open_for = scope.now - due.delivery.occurrence_at
    if due.reminder.until_done and open_for >= STALE_TODO:
        facts["ask"] = say(due.reminder.language, "framing.stale_todo", days=open_for.days)
    return facts


def _sentence(scope: Scope, chosen: Sequence[Due], more: bool) -> str:
    from mindyou.language.phrasing import Errand, phrase_errands

    errands = [
        Errand(
            title_from(reminder.text),
            reminder.schedule
            and scope.local(delivery.occurrence_at, None if reminder.timed else reminder.schedule.zone),
            reminder.timed,
            reminder.time_text,
        )
        for reminder, delivery in chosen
    ]
    return phrase_errands(errands, more, scope.local(scope.now), chosen[0].reminder.language)


def _rest(scope: Scope, counted: Sequence[Due]) -> None:
    """A long list of old to-dos must not fill every prompt. What has just fallen due comes with the next one."""
    ids = [reminder.id for reminder, delivery in counted if not delivery.id and reminder.until_done]
    todos = reminders.by_id(scope.db, scope.owner, ids).values()
    saving.advance(scope, todos, lambda state: lifecycle.counted(state, scope.now))

"""Following up what a conversation was handed: confirming, requeueing or settling it, or moving it after a clear."""

from datetime import timedelta

from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Scope
from mindyou.language.deferring import says_not_yet
from mindyou.language.overlap import asks_for_something_else, is_about, mentions
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.event import Event, Host
from mindyou.model.lifecycle import ReminderState
from mindyou.store import conversations, deliveries, reminders

_CLEAR_TAKES = timedelta(minutes=1)


def after_event(scope: Scope, conversation: Conversation, event: Event, host: Host, markers: list[str]) -> bool:
    """Confirm or requeue each delivery that the conversation has taken. Returns whether a wake was confirmed.

    A wake is confirmed by its marker. A bound reminder that went with an event is confirmed by the next prompt or
    reply. What is unconfirmed when the conversation ends or restarts is requeued.
    """
    taken = {delivery.reminder_id: delivery for delivery in deliveries.taken_by(scope.db, scope.owner, conversation.id)}
    found = reminders.by_id(scope.db, scope.owner, list(taken)).values()
    woken = {each.id for each in found if taken[each.id].marker in markers and each.status == "active"}

    def transition(state: ReminderState) -> ReminderState:
        delivery = taken[state.reminder.id]
        if state.reminder.id in woken:
            return lifecycle.confirmed(state, scope, delivery)
        if delivery.state == "sent" and event.kind in ("start", "end"):
            return lifecycle.requeued(state, scope.now, delivery)
        if delivery.state == "sent" and delivery.route != "wake" and state.reminder.bound:
            return lifecycle.confirmed(state, scope, delivery)
        return state

    saving.advance(scope, found, transition)
    if event.kind == "output":
        _after_reply(scope, conversation, event.text if host.gives_reply else None)
    return bool(woken)


def after_prompt(scope: Scope, conversation: Conversation, prompt: str, replied: bool) -> None:
    """Move each reminder that was raised here on by one typed prompt. `replied` says that it answers a reminder."""

    def transition(state: ReminderState) -> ReminderState:
        settling = scope.settings.settle == "on"
        if says_not_yet(prompt):
            return lifecycle.prompted(state, scope, "not_yet", settling)
        is_about_it = replied or is_about(prompt, state.reminder.text)
        return lifecycle.prompted(state, scope, "it" if is_about_it else "other", settling)

    saving.advance(scope, reminders.raised_in(scope.db, scope.owner, conversation.id), transition)


def after_clear(scope: Scope, conversation: Conversation) -> None:
    """Move the reminders of the conversation that was just cleared into this one, which takes its place."""
    if cleared := _predecessor(scope, conversation):
        conversations.save(scope.db, cleared._replace(ended=True, turn=None, cleared_at=None))
        left = reminders.of_conversation(scope.db, scope.owner, cleared.id)
        saving.advance(scope, left, lambda state: lifecycle.followed_clear(state, scope.now, conversation.id))


def _after_reply(scope: Scope, conversation: Conversation, reply: str | None) -> None:
    def transition(state: ReminderState) -> ReminderState:
        words = (state.reminder.text, state.reminder.title)
        mentioned = None if reply is None else any(mentions(reply, each) for each in words)
        asks_more = reply is not None and asks_for_something_else(reply, " ".join(words))
        return lifecycle.replied(state, scope.now, mentioned, conversation.turn == "typed", asks_more)

    saving.advance(scope, reminders.raised_in(scope.db, scope.owner, conversation.id), transition)


def _predecessor(scope: Scope, new: Conversation) -> Conversation | None:
    """Find what the terminal held before: by the host's process or else, if that is unknown, by the folder."""
    cleared = conversations.cleared_since(scope.db, scope.owner, scope.now - _CLEAR_TAKES)
    if new.process:
        # The old conversation's end may have been missed.
        cleared += conversations.in_process(scope.db, scope.owner, new.process)
    for old in cleared:
        same_terminal = old.process == new.process if old.process and new.process else old.folder == new.folder
        if same_terminal and old.host == new.host and old.id != new.id:
            return old
    return None

"""Following an unbound reminder from being raised in a conversation until it settles."""

from datetime import timedelta

from mindyou.engine.reminders import closing
from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import State
from mindyou.model.reminder import Attention, Reminder
from mindyou.store import deliveries, reminders

_SETTLES_AFTER = timedelta(minutes=10)
_COMES_BACK_AFTER = timedelta(hours=4)


def raised(scope: Scope, reminder: Reminder, conversation_id: str | None, stage: Attention) -> Reminder:
    """A to-do comes back the next day, anywhere; anything else after four hours, in another conversation."""
    return reminder._replace(
        raised_in=conversation_id,
        attention=stage,
        attention_at=scope.now,
        just_raised=True,
        raise_at=scope.next_day_start() if reminder.until_done else scope.now + _COMES_BACK_AFTER,
        raise_elsewhere=not reminder.until_done,
    )


def after_reply(scope: Scope, conversation: Conversation, reply: str | None) -> None:
    """`reply` is None where the host does not give it; the model is then trusted to have done as asked."""
    from mindyou.language.overlap import mentions

    typed = conversation.turn == "typed"
    for reminder in reminders.raised_in(scope.db, scope.owner, conversation.id):
        awaited = reminder.attention in ("offered", "asked")
        if reminder.attention in ("shown", "deferred") or (reply is None and not awaited):
            continue
        if reply is None or mentions(reply, reminder.text) or mentions(reply, reminder.title):
            conclude(scope, reminder, *(("unknown", "no_reply") if reply is None else ("confirmed", None)))
            stage: Attention = "shown" if typed else "heard"
            reminders.save(scope.db, reminder._replace(attention=stage, attention_at=scope.now, just_raised=True))
        elif reminder.attention == "asked":
            reminders.save(scope.db, _passed_over(scope, reminder))


def after_prompt(scope: Scope, conversation: Conversation, prompt: str, replied: bool) -> None:
    """`replied`: the prompt speaks of finishing or changing something, which the model has been asked to sort out."""
    from mindyou.language.deferring import says_not_yet
    from mindyou.language.overlap import is_about

    for reminder in reminders.raised_in(scope.db, scope.owner, conversation.id):
        waited = reminder.attention_at is not None and scope.now - reminder.attention_at >= _SETTLES_AFTER
        if reminder.attention == "offered":
            changed = reminder._replace(attention="asked", attention_at=scope.now)
        elif reminder.attention == "shown" and says_not_yet(prompt):
            changed = reminder._replace(attention="deferred", just_raised=False)
        elif reminder.attention != "shown" or not waited or replied or is_about(prompt, reminder.text):
            changed = reminder._replace(just_raised=False)
        elif reminder.until_done:
            changed = reminder._replace(attention=None)
        else:
            closing.withdraw_deliveries(scope, reminder, "closed")
            changed = closing.occurrence_closed(reminder, "settled", scope.now)
        if changed != reminder:
            reminders.save(scope.db, changed)


def conclude(scope: Scope, reminder: Reminder, state: State, cause: str | None) -> bool:
    """End the wait for the delivery that raised it. Returns whether that was its occurrence's first showing."""
    taken = deliveries.taken_by(scope.db, scope.owner, reminder.raised_in or "")
    mine = [delivery for delivery in taken if delivery.reminder_id == reminder.id and delivery.state == "sent"]
    deliveries.save(scope.db, [delivery._replace(state=state, cause=cause, updated_at=scope.now) for delivery in mine])
    return any(delivery.reason != "recall" or delivery.round == 0 for delivery in mine)


def _passed_over(scope: Scope, reminder: Reminder) -> Reminder:
    """The user has not heard of it, so it gets one more try in this conversation."""
    first_try = conclude(scope, reminder, "unknown", "not_mentioned")
    reminder = reminder._replace(attention="passed_over", just_raised=False)
    return reminder._replace(raise_at=scope.now + _SETTLES_AFTER, raise_elsewhere=False) if first_try else reminder

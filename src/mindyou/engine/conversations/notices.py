"""Telling the owner, once, about what could not reach them."""

from functools import cache, partial

from mindyou.catalogue import say
from mindyou.engine.conversations import records
from mindyou.engine.conversations.injection import Item
from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Scope
from mindyou.model import lifecycle
from mindyou.model.conversation import Conversation
from mindyou.model.reminder import Reminder
from mindyou.store import conversations, deliveries, reminders

_PRIORITY = 91
_CONSIDERED = 200
_AT_ONCE = 5


def stranded(scope: Scope, here: Conversation) -> list[Item]:
    """Bound reminders that are due in conversations that are gone."""
    home_of = cache(partial(conversations.get, scope.db, scope.owner))
    items = []
    for reminder in reminders.unnoticed(scope.db, scope.owner, _CONSIDERED):
        home = home_of(reminder.conversation or "")
        if reminder.conversation != here.id and (home is None or home.is_gone(scope.now)):
            mark = partial(saving.advance, scope, [reminder], lifecycle.reported_stranded)
            lead = say(reminder.language, "framing.stranded")
            items.append(Item(_PRIORITY, lead, _stranded_record(scope, reminder, home), on_sent=mark))
    return items[:_AT_ONCE]


def failed_pushes(scope: Scope) -> list[Item]:
    failed = deliveries.failed_unnoticed(scope.db, scope.owner, _AT_ONCE)
    by_id = reminders.by_id(scope.db, scope.owner, [delivery.reminder_id for delivery in failed])
    items = []
    for delivery in failed:
        reminder = by_id.get(delivery.reminder_id)
        record = {
            **(_named(reminder) if reminder else {"digest": True}),
            "channel": delivery.channel,
            "due": records.moment(scope, delivery.occurrence_at),
            "state": delivery.state,
            "cause": delivery.cause,
        }
        mark = partial(saving.save_deliveries, scope, [lifecycle.reported_failed(delivery)])
        lead = say(reminder.language if reminder else scope.settings.language, "framing.push_failed")
        items.append(Item(_PRIORITY, lead, record, on_sent=mark))
    return items


def _stranded_record(scope: Scope, reminder: Reminder, home: Conversation | None) -> dict[str, object]:
    record = {**_named(reminder), "conversation": reminder.conversation}
    if reminder.due_since:
        record["due"] = records.moment(scope, reminder.due_since, reminder)
    if home and home.resume_command:
        record["resume"] = home.resume_command
    return record


def _named(reminder: Reminder) -> dict[str, object]:
    return {"id": reminder.id, "title": reminder.title} if reminder.title_elsewhere else {"id": reminder.id}

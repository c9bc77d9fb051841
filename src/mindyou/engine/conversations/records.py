"""How a reminder is put to the model."""

from datetime import datetime, timedelta

from mindyou.catalogue import say
from mindyou.engine.runtime import Scope
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder

_LATE = timedelta(minutes=2)


def record(scope: Scope, reminder: Reminder, delivery: Delivery | None = None) -> dict[str, object]:
    facts: dict[str, object] = {"id": reminder.id}
    if reminder.has_own_title:
        facts["title"] = reminder.title
    facts |= {"text": reminder.text, "written_by": reminder.author, "written_at": moment(scope, reminder.created_at)}
    if reminder.source and reminder.author == "agent":
        # The agent took over a capture, and its wording may have left out what the user asked for.
        facts["user_said"] = reminder.source
    due = delivery.occurrence_at if delivery else reminder.due_since or reminder.next_at
    if reminder.schedule and due:
        facts["due"] = moment(scope, due, reminder)
    elif reminder.time_text:
        facts["time_words"] = reminder.time_text
    if delivery and delivery.reason == "due" and reminder.timed and scope.now - delivery.occurrence_at >= _LATE:
        facts["late_by_minutes"] = (scope.now - delivery.occurrence_at) // timedelta(minutes=1)
    if delivery and delivery.missed:
        facts["missed_before"] = delivery.missed
    return facts


def moment(scope: Scope, instant: datetime, reminder: Reminder | None = None) -> str:
    schedule = reminder.schedule if reminder else None
    local = scope.local(instant, schedule.zone if schedule else None)
    return local.date().isoformat() if schedule and schedule.all_day else local.isoformat(timespec="minutes")


def how_to_read(reminder: Reminder) -> str:
    return say(reminder.language, "framing.rest", id=reminder.id)

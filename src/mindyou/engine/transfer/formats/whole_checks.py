"""An export is outside input. Its reminders and deliveries must be ones that mindyou could have made itself."""

from datetime import datetime

from mindyou.engine.reminders import fields
from mindyou.language.secrets import mask
from mindyou.model.delivery import ANY_CONVERSATION, CHANNEL_PREFIX, Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.limits import SHORTEST_INTERVAL_SECONDS, TEXT_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.schedule import arguments, build
from mindyou.schedule.shown import shown
from mindyou.store.outbox import DIGEST

_LONGEST_DIGEST = 1_000_000
_MOST_CHANNELS = 100


def checked_reminder(reminder: Reminder) -> Reminder:
    for name in ("alias", "conversation", "raised_in"):
        if getattr(reminder, name) is not None:
            fields.name(getattr(reminder, name), name)
    _require(reminder, "id", reminder.id > 0)
    _require(reminder, "revision", reminder.revision > 0)
    _require(reminder, "bound", reminder.conversation is not None or not reminder.bound)
    _require(reminder, "scheduled_at", reminder.schedule is not None or reminder.scheduled_at is None)
    _require(reminder, "channels", len(set(reminder.channels)) == len(reminder.channels) <= _MOST_CHANNELS)
    return reminder._replace(
        title=fields.title(reminder.title),
        text=fields.text(reminder.text),
        time_text=_masked(reminder, "time_text"),
        source=_masked(reminder, "source"),
        channels=tuple(fields.name(name, "channels") for name in reminder.channels),
        expires_after=fields.seconds(reminder.expires_after, "expires_after", 1),
        nag=fields.seconds(reminder.nag, "nag", SHORTEST_INTERVAL_SECONDS),
        schedule=reminder.schedule and _checked_schedule(reminder.schedule, reminder.created_at),
    )


def checked_delivery(delivery: Delivery) -> Delivery:
    kind, colon, name = delivery.destination.partition(":")
    _require(delivery, "destination", kind == ANY_CONVERSATION or kind + colon == CHANNEL_PREFIX)
    named = {"destination": name if colon else None, "conversation": delivery.conversation, "marker": delivery.marker}
    for field, value in named.items():
        if value is not None:
            fields.name(value, field)
    for count in ("id", "round", "missed", "attempts", "parts_sent"):
        _require(delivery, count, getattr(delivery, count) >= 0)
    is_waiting_push = delivery.channel is not None and delivery.state == "waiting"
    _require(delivery, "send_at", delivery.send_at is None or is_waiting_push)
    longest = _LONGEST_DIGEST if delivery.reminder_id == DIGEST else 2 * TEXT_CHARACTERS
    return delivery._replace(text=_masked(delivery, "text", longest) or "", cause=_masked(delivery, "cause"))


def _checked_schedule(schedule: Schedule, made_at: datetime) -> Schedule:
    """Its rule is built again, as it would be from a person's arguments."""
    kind, zone, start = schedule.kind, schedule.zone, schedule.start
    _require(schedule, "start", start is not None or kind in ("daily", "weekly", "cron", "lunar"))
    if kind == "at":
        built = build.at(start, zone)
    elif kind in ("after", "every"):
        built = (build.after if kind == "after" else build.every)(schedule.seconds, made_at, zone)
    elif kind == "cron":
        built = build.cron(schedule.expression, zone)
    elif kind == "rrule":
        built = build.rrule(schedule.expression, start or made_at, zone, "shift")
    elif kind == "lunar":
        built = build.lunar(schedule.lunar_month, schedule.lunar_day, schedule.clock, zone)
    elif kind == "weekly":
        built = build.weekly(schedule.clock, schedule.weekdays, zone)
    else:
        built = build.daily(schedule.clock, zone)
    for name in ("seconds", "clock", "weekdays", "expression", "lunar_month", "lunar_day"):
        _require(schedule, name, getattr(schedule, name) == getattr(built, name))
    if schedule.count is not None:
        arguments.as_count(schedule.count)
    return schedule._replace(zone=built.zone)


def _masked(value: Reminder | Delivery, name: str, longest: int = 2 * TEXT_CHARACTERS) -> str | None:
    text: str | None = getattr(value, name)
    _require(value, name, len(text or "") <= longest)
    return text and mask(text)


def _require(value: Reminder | Delivery | Schedule, name: str, holds: bool) -> None:
    if not holds:
        raise MindyouError(
            "invalid_file", "transfer.bad_value", field=name, name=name, value=shown(getattr(value, name))
        )

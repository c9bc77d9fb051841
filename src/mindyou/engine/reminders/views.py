"""How reminders and deliveries are shown: the same fields in Python, JSON and REST, and the same words for people."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

from mindyou.catalogue import Language, say, sentences
from mindyou.engine.reminders import trigger_words
from mindyou.engine.reminders.receipts import Receipt
from mindyou.engine.runtime import Scope
from mindyou.model.delivery import Delivery, Reason, State
from mindyou.model.reminder import Author, ClosedBy, Reminder, Status
from mindyou.model.schedule import Kind
from mindyou.model.trigger import TriggerKind
from mindyou.schedule import occurrences
from mindyou.schedule.describe import describe
from mindyou.schedule.moments import local_time, relative


@dataclass(frozen=True)
class TriggerView:
    kind: TriggerKind
    value: str | None


@dataclass(frozen=True)
class ReminderView:
    id: int
    title: str
    text: str
    status: Status
    next_at: datetime | None
    due_since: datetime | None
    local_time: str | None
    """`next_at` as a weekday, date and wall time in `time_zone`."""
    time_zone: str | None
    kind: Kind | None
    schedule: str | None
    """In plain words."""
    expression: str | None
    """The cron or RRULE text as it was given."""
    time_text: str | None
    source: str | None
    conversation: str | None
    bound: bool
    channels: tuple[str, ...]
    until_done: bool
    important: bool
    expires_after: int | None
    nag: int | None
    author: Author
    created_at: datetime
    closed_at: datetime | None
    closed_by: ClosedBy | None
    revision: int
    warnings: tuple[str, ...] = ()
    """Only on what `add`, `edit`, `snooze` and `skip` return."""
    event_at: datetime | None = None
    """If it comes ahead of an event: the event of the occurrence that is open, or else of the next."""
    trigger: TriggerView | None = None
    waits_for: str | None = None
    """Its trigger in plain words, while it waits for that."""
    project: str | None = None
    """The folder of the project that it was made in."""


@dataclass(frozen=True)
class DeliveryView:
    id: int
    reminder_id: int
    occurrence_at: datetime
    destination: str
    round: int
    reason: Reason
    state: State
    cause: str | None
    missed: int
    text: str
    conversation: str | None
    created_at: datetime
    updated_at: datetime
    attempts: int = 0
    """How many times a push was tried and not accepted."""


def reminder_view(reminder: Reminder, warnings: tuple[str, ...] = (), language: Language | None = None) -> ReminderView:
    schedule, next_at, language = reminder.schedule, reminder.next_at, language or reminder.language
    all_day = bool(next_at and next_at == reminder.scheduled_at and is_date_only(reminder, next_at))
    derived: dict[str, Any] = {
        "local_time": schedule and next_at and local_time(next_at, schedule.zone, language, all_day=all_day),
        "time_zone": schedule and schedule.zone,
        "kind": schedule and schedule.kind,
        "schedule": schedule and describe(schedule, language),
        "expression": schedule and schedule.expression,
        "warnings": warnings,
        "event_at": event_of(reminder),
        "trigger": reminder.trigger and TriggerView(*reminder.trigger),
        "waits_for": trigger_words.waits_for(reminder, language),
    }
    stored = {field.name: getattr(reminder, field.name) for field in fields(ReminderView) if field.name not in derived}
    return ReminderView(**stored, **derived)


def is_date_only(reminder: Reminder, occurrence: datetime) -> bool:
    """Whether this occurrence has no clock time. Of a reminder's occurrences, some may have one and some not."""
    return reminder.schedule is None or occurrences.is_date_only(reminder.schedule, occurrence)


def event_of(reminder: Reminder, occurrence: datetime | None = None) -> datetime | None:
    """The event that this occurrence warns of, by default the open or else the next. None if it has no warnings."""
    if not (reminder.schedule and reminder.warns):
        return None
    if not reminder.repeats and reminder.schedule.kind in ("after", "at"):
        return reminder.schedule.start
    is_held = reminder.due_since or reminder.is_snoozed or not reminder.scheduled_at
    occurrence = occurrence or (reminder.occurrence_at if is_held else None) or reminder.scheduled_at
    return occurrence and occurrences.occasion_at(reminder.schedule, occurrence).event


def coming_event(scope: Scope, reminder: Reminder, occurrence: datetime | None = None) -> datetime | None:
    """`event_of`, while that lies ahead. A date does so until its day."""
    event = event_of(reminder, occurrence)
    if event is None or reminder.schedule is None or event <= scope.now:
        return None
    zone, is_date = reminder.schedule.zone, occurrences.is_all_day(reminder.schedule, event)
    return None if is_date and scope.local(event, zone).date() <= scope.local(scope.now, zone).date() else event


def countdown(scope: Scope, reminder: Reminder, language: Language, occurrence: datetime | None = None) -> str | None:
    """How long is left until the coming event, if there is one, and when that is: "3 days to go (January 20)"."""
    event = coming_event(scope, reminder, occurrence)
    if event is None or reminder.schedule is None:
        return None
    from mindyou.language.phrasing import phrase_countdown

    is_date = occurrences.is_all_day(reminder.schedule, event)
    zone = reminder.schedule.zone if is_date else None
    return phrase_countdown(scope.local(event, zone), not is_date, scope.local(scope.now, zone), language)


def event_moment(scope: Scope, reminder: Reminder, language: Language) -> str | None:
    """`event_of` as a local time and a distance from now."""
    event = event_of(reminder)
    if event is None or reminder.schedule is None:
        return None
    all_day = occurrences.is_date_only(reminder.schedule._replace(ahead=()), event)
    return _moment_in(scope, reminder.schedule.zone, event, all_day, language)


def receipt_view(receipt: Receipt) -> ReminderView:
    return reminder_view(receipt.reminder, receipt.warnings)


def delivery_view(delivery: Delivery) -> DeliveryView:
    return DeliveryView(**{field.name: getattr(delivery, field.name) for field in fields(DeliveryView)})


def cause_in_words(cause: str, language: Language) -> str:
    """A delivery's cause for people to read. mindyou's own causes are translated, and a service's answer is kept."""
    return sentences(language, "deliveries").get(f"cause_{cause}", cause)


def as_json(view: ReminderView | DeliveryView) -> dict[str, object]:
    """The view as JSON values, with instants in RFC 3339 and UTC."""
    return {field.name: _plain(getattr(view, field.name)) for field in fields(view)}


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds" if value.microsecond else "seconds").replace("+00:00", "Z")
    if isinstance(value, TriggerView):
        return asdict(value)
    return list(value) if isinstance(value, tuple) else value


def moment(scope: Scope, reminder: Reminder, instant: datetime, language: Language, zone_too: bool = False) -> str:
    """The instant as a local time and a distance from now. The zone is named if it is not the owner's."""
    zone = reminder.schedule.zone if reminder.schedule else scope.settings.time_zone
    all_day = (
        not (reminder.was_triggered or reminder.has_watcher)
        and instant != reminder.again_at
        and is_date_only(reminder, instant)
    )
    return _moment_in(scope, zone, instant, all_day, language, zone_too)


def _moment_in(
    scope: Scope, zone: str, instant: datetime, all_day: bool, language: Language, zone_too: bool = False
) -> str:
    wall = local_time(instant, zone, language, all_day=all_day)
    if zone_too or zone != scope.settings.time_zone:
        wall = f"{wall} {zone}"
    return say(language, "cli.moment", wall=wall, distance=distance(scope, instant, zone, all_day, language))


def status(scope: Scope, reminder: Reminder, language: Language) -> str:
    """The reminder's status in a word, telling snoozed, due and overdue from active."""
    if reminder.status != "active":
        return say(language, f"cli.status_{reminder.status}")
    since = reminder.due_since or reminder.next_at
    if reminder.armed and (since is None or since > scope.now):
        return say(language, "triggers.status_waiting")
    if since is None or since > scope.now:
        return say(language, "cli.status_snoozed" if reminder.again_reason == "snooze" else "cli.status_active")
    if coming_event(scope, reminder):
        return say(language, "cli.status_coming")
    since = event_of(reminder) or since
    overdue = reminder.schedule and scope.local(since).date() < scope.local(scope.now).date()
    return say(language, "cli.status_overdue" if overdue else "cli.status_due")


def schedule_words(reminder: Reminder, language: Language) -> str:
    """How the reminder repeats or what it waits for, or that it is a one-shot, a to-do or undated."""
    if words := trigger_words.waits_for(reminder, language) or trigger_words.came_by(reminder, language):
        return words
    if reminder.schedule and (reminder.repeats or reminder.warns):
        return describe(reminder.schedule, language)
    if reminder.until_done:
        return say(language, "cli.until_done")
    return say(language, "cli.once") if reminder.schedule else reminder.time_text or say(language, "cli.undated")


def distance(scope: Scope, instant: datetime, zone: str, all_day: bool, language: Language) -> str:
    """How far the instant is from now: in whole days if it is a date with no clock time."""
    if not all_day:
        return relative(instant, scope.now, language)
    days = (scope.local(instant, zone).date() - scope.local(scope.now, zone).date()).days
    key = {-1: "cli.yesterday", 0: "cli.today", 1: "cli.tomorrow"}.get(days)
    return say(language, key or ("cli.in_days" if days > 0 else "cli.days_ago"), days=abs(days))

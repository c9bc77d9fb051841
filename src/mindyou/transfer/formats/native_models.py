"""The format of mindyou's own export, and its mapping to and from the internal values.

A released version is frozen: its keys, their order, their defaults and their choices never change. Each field is copied
by name, so a new internal field stays out of the export until it is added here.

To add fields, subclass the model as the next version, give each new field a default, and extend `of` and `restore`. An
older export is then a newer one that lacks those fields.

`of` does not validate, so that an odd value in the store cannot stop a backup. `parse` does.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, time
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from mindyou.model.channel import Channel
from mindyou.model.delivery import Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.model.text import clean
from mindyou.schedule import arguments
from mindyou.schedule.shown import shown
from mindyou.transfer.records import Record, bad_value, folded, unknown_key

FORMAT = "mindyou"

# The engine adds lengths of time to most instants, and must not run off the end of the calendar.
_LAST_YEAR = 9800


def _read_number(value: object, info: ValidationInfo) -> int:
    name = str(info.field_name)
    number = arguments.whole(value if isinstance(value, int) else Record({name: value}).number(name))
    if number is None:
        raise bad_value(name, value)
    return number


def _read_flag(value: object, info: ValidationInfo) -> object:
    name = str(info.field_name)
    return value if value is None or isinstance(value, bool) else Record({name: value}).flag(name)


def _read_distant_instant(value: object, info: ValidationInfo) -> datetime:
    name = str(info.field_name)
    try:
        instant = arguments.read_instant(value)
    except MindyouError:
        return Record({name: value}).instant(name)
    if instant.year == 1:
        raise bad_value(name, value)
    return instant


def _read_instant(value: object, info: ValidationInfo) -> datetime:
    instant = _read_distant_instant(value, info)
    if instant.year > _LAST_YEAR:
        raise bad_value(str(info.field_name), value)
    return instant


def _write_instant(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _one_of(literal: object) -> BeforeValidator:
    """Accept the literal's choices in any letter case, and list them in a refusal."""
    choices = get_args(literal)

    def read(value: object, info: ValidationInfo) -> object:
        name = str(info.field_name)
        return value if value in choices else Record({name: value}).choice(name, {each: each for each in choices})

    return BeforeValidator(read)


# An export may have been edited by hand, so these also read "5", "yes" and other spellings of a date.
Text = Annotated[str, BeforeValidator(lambda value: clean(value) if isinstance(value, str) else value)]
Number = Annotated[int, BeforeValidator(_read_number)]
Flag = Annotated[bool, BeforeValidator(_read_flag)]
Instant = Annotated[datetime, BeforeValidator(_read_instant), PlainSerializer(_write_instant)]
DistantInstant = Annotated[datetime, BeforeValidator(_read_distant_instant), PlainSerializer(_write_instant)]
Clock = Annotated[
    time, BeforeValidator(arguments.as_clock), PlainSerializer(lambda clock: clock.isoformat(timespec="milliseconds"))
]
# The entries of a list are parsed one at a time, so that a bad one does not cost the rest.
Entries = Annotated[list[Any], BeforeValidator(lambda value: [] if value is None else value)]

_Language = Literal["en", "zh"]
_Author = Literal["user", "agent", "import"]
_Status = Literal["active", "paused", "done", "cancelled", "ended"]
_AgainReason = Literal["snooze", "nag"]
_Attention = Literal["offered", "asked", "passed_over", "heard", "shown", "deferred"]
_ClosedBy = Literal["user", "agent", "settled", "delivery"]
_ScheduleKind = Literal["after", "at", "every", "daily", "weekly", "cron", "rrule", "lunar"]
_OnGap = Literal["skip", "shift"]
_Reason = Literal["due", "snooze", "nag", "manual", "recall"]
_State = Literal["waiting", "sent", "confirmed", "unknown", "failed", "missed"]
_Route = Literal["wake", "start", "prompt", "tool", "stream"]
_ChannelKind = Literal["wecom", "dingtalk", "feishu", "webhook", "apprise"]


class ExportModel(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @classmethod
    def parse(cls, written: object) -> Self:
        """Validate a JSON value. A refusal names the first field at fault, in the catalogue's words."""
        try:
            return cls.model_validate(written)
        except ValidationError as error:
            problem = error.errors()[0]
        name = next(part for part in reversed(problem["loc"]) if isinstance(part, str))
        if problem["type"] == "missing":
            raise MindyouError("invalid_file", "transfer.missing", name=name)
        raise bad_value(name, problem["input"])

    def dump(self) -> dict[str, object]:
        """Return values that `json.dumps` takes, in the order of the fields."""
        return self.model_dump(warnings=False)

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, written: object) -> dict[str, object]:
        """Accept a key in any letter case. Refuse an unknown or repeated one, and suggest the nearest."""
        if not isinstance(written, dict):
            raise MindyouError("invalid_file", "transfer.not_a_record", value=shown(written))
        if written.keys() <= cls.model_fields.keys():
            return written
        names = {folded(name): name for name in cls.model_fields}
        matched: dict[str, object] = {}
        for key, value in written.items():
            name = names.get(folded(key))
            if name is None or name in matched:
                raise unknown_key(key, cls.model_fields)
            matched[name] = value
        return matched


class ScheduleV1(ExportModel):
    kind: Annotated[_ScheduleKind, _one_of(_ScheduleKind)]
    zone: Text
    start: DistantInstant | None = None
    seconds: Number | None = None
    clock: Clock | None = None
    weekdays: tuple[Number, ...] = ()
    expression: Text | None = None
    lunar_month: Number | None = None
    lunar_day: Number | None = None
    workdays: Flag = False
    all_day: Flag = False
    until: DistantInstant | None = None
    count: Number | None = None
    on_gap: Annotated[_OnGap, _one_of(_OnGap)] = "skip"

    @classmethod
    def of(cls, schedule: Schedule) -> Self:
        return cls.model_construct(
            kind=schedule.kind,
            zone=schedule.zone,
            start=schedule.start,
            seconds=schedule.seconds,
            clock=schedule.clock,
            weekdays=schedule.weekdays,
            expression=schedule.expression,
            lunar_month=schedule.lunar_month,
            lunar_day=schedule.lunar_day,
            workdays=schedule.workdays,
            all_day=schedule.all_day,
            until=schedule.until,
            count=schedule.count,
            on_gap=schedule.on_gap,
        )

    def restore(self) -> Schedule:
        return Schedule(
            kind=self.kind,
            zone=self.zone,
            start=self.start,
            seconds=self.seconds,
            clock=self.clock,
            weekdays=self.weekdays,
            expression=self.expression,
            lunar_month=self.lunar_month,
            lunar_day=self.lunar_day,
            workdays=self.workdays,
            all_day=self.all_day,
            until=self.until,
            count=self.count,
            on_gap=self.on_gap,
        )


class DeliveryV1(ExportModel):
    occurrence_at: Instant
    destination: Text
    round: Number
    reason: Annotated[_Reason, _one_of(_Reason)]
    text: Text
    created_at: Instant
    updated_at: Instant
    id: Number = 0
    state: Annotated[_State, _one_of(_State)] = "waiting"
    cause: Text | None = None
    missed: Number = 0
    expires_at: Instant | None = None
    quiet: Flag = False
    conversation: Text | None = None
    route: Annotated[_Route, _one_of(_Route)] | None = None
    marker: Text | None = None
    escalate_at: Instant | None = None
    send_at: Instant | None = None
    attempts: Number = 0
    parts_sent: Number = 0
    noticed: Flag = False

    @classmethod
    def of(cls, delivery: Delivery) -> Self:
        return cls.model_construct(
            occurrence_at=delivery.occurrence_at,
            destination=delivery.destination,
            round=delivery.round,
            reason=delivery.reason,
            text=delivery.text,
            created_at=delivery.created_at,
            updated_at=delivery.updated_at,
            id=delivery.id,
            state=delivery.state,
            cause=delivery.cause,
            missed=delivery.missed,
            expires_at=delivery.expires_at,
            quiet=delivery.quiet,
            conversation=delivery.conversation,
            route=delivery.route,
            marker=delivery.marker,
            escalate_at=delivery.escalate_at,
            send_at=delivery.send_at,
            attempts=delivery.attempts,
            parts_sent=delivery.parts_sent,
            noticed=delivery.noticed,
        )

    def restore(self, owner: str, reminder_id: int) -> Delivery:
        return Delivery(
            owner=owner,
            reminder_id=reminder_id,
            occurrence_at=self.occurrence_at,
            destination=self.destination,
            round=self.round,
            reason=self.reason,
            text=self.text,
            created_at=self.created_at,
            updated_at=self.updated_at,
            id=self.id,
            state=self.state,
            cause=self.cause,
            missed=self.missed,
            expires_at=self.expires_at,
            quiet=self.quiet,
            conversation=self.conversation,
            route=self.route,
            marker=self.marker,
            escalate_at=self.escalate_at,
            send_at=self.send_at,
            attempts=self.attempts,
            parts_sent=self.parts_sent,
            noticed=self.noticed,
        )


class ReminderV1(ExportModel):
    id: Number
    title: Text
    text: Text
    language: Annotated[_Language, _one_of(_Language)]
    author: Annotated[_Author, _one_of(_Author)]
    created_at: Instant
    updated_at: Instant
    status: Annotated[_Status, _one_of(_Status)] = "active"
    revision: Number = 1
    schedule: ScheduleV1 | None = None
    time_text: Text | None = None
    source: Text | None = None
    alias: Text | None = None
    conversation: Text | None = None
    bound: Flag = False
    channels: tuple[Text, ...] = ()
    until_done: Flag = False
    important: Flag = False
    expires_after: Number | None = None
    nag: Number | None = None
    scheduled_at: DistantInstant | None = None
    occurrence_at: Instant | None = None
    due_since: Instant | None = None
    again_at: Instant | None = None
    again_reason: Annotated[_AgainReason, _one_of(_AgainReason)] | None = None
    first_delivery_at: Instant | None = None
    raise_at: Instant | None = None
    raise_elsewhere: Flag = False
    raised_in: Text | None = None
    attention: Annotated[_Attention, _one_of(_Attention)] | None = None
    attention_at: Instant | None = None
    just_raised: Flag = False
    noticed: Flag = False
    closed_at: Instant | None = None
    closed_by: Annotated[_ClosedBy, _one_of(_ClosedBy)] | None = None
    deliveries: Annotated[list[DeliveryV1], BeforeValidator(lambda value: [] if value is None else value)] = []

    @classmethod
    def of(cls, reminder: Reminder, deliveries: Sequence[Delivery]) -> Self:
        return cls.model_construct(
            id=reminder.id,
            title=reminder.title,
            text=reminder.text,
            language=reminder.language,
            author=reminder.author,
            created_at=reminder.created_at,
            updated_at=reminder.updated_at,
            status=reminder.status,
            revision=reminder.revision,
            schedule=ScheduleV1.of(reminder.schedule) if reminder.schedule else None,
            time_text=reminder.time_text,
            source=reminder.source,
            alias=reminder.alias,
            conversation=reminder.conversation,
            bound=reminder.bound,
            channels=reminder.channels,
            until_done=reminder.until_done,
            important=reminder.important,
            expires_after=reminder.expires_after,
            nag=reminder.nag,
            scheduled_at=reminder.scheduled_at,
            occurrence_at=reminder.occurrence_at,
            due_since=reminder.due_since,
            again_at=reminder.again_at,
            again_reason=reminder.again_reason,
            first_delivery_at=reminder.first_delivery_at,
            raise_at=reminder.raise_at,
            raise_elsewhere=reminder.raise_elsewhere,
            raised_in=reminder.raised_in,
            attention=reminder.attention,
            attention_at=reminder.attention_at,
            just_raised=reminder.just_raised,
            noticed=reminder.noticed,
            closed_at=reminder.closed_at,
            closed_by=reminder.closed_by,
            deliveries=[DeliveryV1.of(delivery) for delivery in deliveries],
        )

    def restore(self, owner: str) -> Reminder:
        return Reminder(
            owner=owner,
            id=self.id,
            title=self.title,
            text=self.text,
            language=self.language,
            author=self.author,
            created_at=self.created_at,
            updated_at=self.updated_at,
            status=self.status,
            revision=self.revision,
            schedule=self.schedule.restore() if self.schedule else None,
            time_text=self.time_text,
            source=self.source,
            alias=self.alias,
            conversation=self.conversation,
            bound=self.bound,
            channels=self.channels,
            until_done=self.until_done,
            important=self.important,
            expires_after=self.expires_after,
            nag=self.nag,
            scheduled_at=self.scheduled_at,
            occurrence_at=self.occurrence_at,
            due_since=self.due_since,
            again_at=self.again_at,
            again_reason=self.again_reason,
            first_delivery_at=self.first_delivery_at,
            raise_at=self.raise_at,
            raise_elsewhere=self.raise_elsewhere,
            raised_in=self.raised_in,
            attention=self.attention,
            attention_at=self.attention_at,
            just_raised=self.just_raised,
            noticed=self.noticed,
            closed_at=self.closed_at,
            closed_by=self.closed_by,
        )


class ChannelV1(ExportModel):
    """A channel without its address and secret, so it cannot be restored, only described."""

    name: Text
    kind: Annotated[_ChannelKind, _one_of(_ChannelKind)]
    is_default: Flag = False
    fallback: Text | None = None
    daily_quota: Number | None = None

    @classmethod
    def of(cls, channel: Channel) -> Self:
        return cls.model_construct(
            name=channel.name,
            kind=channel.kind,
            is_default=channel.is_default,
            fallback=channel.fallback,
            daily_quota=channel.daily_quota,
        )


class RuleV1(ExportModel):
    name: Text
    text: Text


class DigestV1(ExportModel):
    cron: Text
    channel: Text | None = None


class Document(ExportModel):
    """The top level of an export."""

    format: Text
    version: Number
    exported_at: Instant
    last_reminder_id: Number | None = None
    settings: dict[str, Any] | None = None
    channels: Entries = []
    digest: Any = None
    rules: Entries = []
    reminders: Entries = []
    digest_deliveries: Entries = []

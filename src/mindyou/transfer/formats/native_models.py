"""The format of mindyou's own export, and its mapping to and from the internal values.

A released version is frozen: its keys, their order, their defaults and their choices never change. The next version
subclasses it and adds fields with defaults, so an older export is a newer one that lacks those fields.

Only the fields that a model declares are copied, each from the internal field of the same name. To export a new field,
declare it in the newest model. If it holds a new kind of value, give that a model and an entry in `NEWEST`.

`of` does not validate, so that an odd value in the store cannot stop a backup. `parse` does.
"""

from collections.abc import Callable
from datetime import UTC, date, datetime, time
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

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
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder, Undo
from mindyou.model.schedule import Length, Schedule, Shift, Skip
from mindyou.model.text import clean
from mindyou.model.trigger import Outcome, Trigger
from mindyou.schedule import arguments
from mindyou.schedule.shown import shown
from mindyou.transfer.records import Record, bad_value, folded, unknown_key

FORMAT = "mindyou"

Internal = TypeVar("Internal", bound=tuple[Any, ...])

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
Day = Annotated[date, BeforeValidator(arguments.as_date), PlainSerializer(date.isoformat)]
# The entries of a list are parsed one at a time, so that a bad one does not cost the rest.
Entries = Annotated[list[Any], BeforeValidator(lambda value: [] if value is None else value)]

_Language = Literal["en", "zh"]
_Author = Literal["user", "agent", "import"]
_AuthorV2 = Literal[_Author, "phone"]
_Status = Literal["active", "paused", "done", "cancelled", "ended"]
_AgainReason = Literal["snooze", "nag"]
_Attention = Literal["offered", "asked", "passed_over", "heard", "shown", "deferred"]
_ClosedBy = Literal["user", "agent", "settled", "delivery"]
_ScheduleKind = Literal["after", "at", "every", "daily", "weekly", "cron", "rrule", "lunar"]
_ScheduleKindV2 = Literal[_ScheduleKind, "several", "after_done"]
_Direction = Literal["before", "after"]
_OnGap = Literal["skip", "shift"]
_Reason = Literal["due", "snooze", "nag", "manual", "recall"]
_State = Literal["waiting", "sent", "confirmed", "unknown", "failed", "missed"]
_Route = Literal["wake", "start", "prompt", "tool", "stream"]
_Action = Literal["done", "cancel", "snooze", "skip"]
_TriggerKind = Literal["path", "command", "project", "topic", "turn_end", "signal", "watch"]
_FiredBy = Literal["trigger", "time"]
_Ending = Literal["exited", "met", "timeout", "check_failed", "lost", "unwatched"]
_ChannelKind = Literal["wecom", "dingtalk", "feishu", "webhook", "apprise"]
_ChannelKindV2 = Literal[_ChannelKind, "ntfy", "telegram", "feishu-app", "wechat"]


class ExportModel(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @classmethod
    def of(cls, value: object, **given: Any) -> Self:
        """Copy an internal value. `given` has the model's fields that the value lacks."""
        copied: dict[str, Any] = {
            name: _exported(getattr(value, name)) for name in cls.model_fields if name not in given
        }
        return cls.model_construct(**copied, **given)

    def restore(self, kind: type[Internal], **given: object) -> Internal:
        """Make the internal value. `given` has fields that are not exported; any others keep their defaults."""
        make: Callable[..., Internal] = kind
        return make(**{name: _restored(value) for name, value in self if name in kind.__annotations__}, **given)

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


class ChannelV1(ExportModel):
    """A channel without its address and secret, so it cannot be restored, only described."""

    name: Text
    kind: Annotated[_ChannelKind, _one_of(_ChannelKind)]
    is_default: Flag = False
    fallback: Text | None = None
    daily_quota: Number | None = None


class RuleV1(ExportModel):
    name: Text
    text: Text


class DigestV1(ExportModel):
    cron: Text
    channel: Text | None = None


class DocumentV1(ExportModel):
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


class LengthV2(ExportModel):
    months: Number = 0
    days: Number = 0
    seconds: Number = 0
    clock: Clock | None = None


class SkipV2(ExportModel):
    weekdays: tuple[Number, ...] = ()
    in_months: tuple[Number, ...] = ()
    month_days: tuple[Number, ...] = ()
    first_day: Day | None = None
    last_day: Day | None = None
    from_clock: Clock | None = None
    to_clock: Clock | None = None
    holidays: Flag = False
    instant: DistantInstant | None = None


class ShiftV2(ExportModel):
    direction: Annotated[_Direction, _one_of(_Direction)]
    weekdays: tuple[Number, ...] = ()
    steps: Number = 0


class ScheduleV2(ScheduleV1):
    kind: Annotated[_ScheduleKindV2, _one_of(_ScheduleKindV2)]  # type: ignore[assignment]  # It has more choices.
    parts: "tuple[ScheduleV2, ...]" = ()
    interval: LengthV2 | None = None
    shift: ShiftV2 | None = None
    exceptions: tuple[SkipV2, ...] = ()
    extra: tuple[Instant, ...] = ()
    ahead: tuple[LengthV2, ...] = ()


class UndoV2(ExportModel):
    action: Annotated[_Action, _one_of(_Action)]
    at: Instant
    paused: Flag = False
    schedule: ScheduleV2 | None = None
    time_text: Text | None = None
    scheduled_at: DistantInstant | None = None
    occurrence_at: DistantInstant | None = None
    due_since: Instant | None = None
    again_at: Instant | None = None
    again_reason: Annotated[_AgainReason, _one_of(_AgainReason)] | None = None
    raise_at: Instant | None = None
    raise_elsewhere: Flag = False
    earlier: "UndoV2 | None" = None


class TriggerV2(ExportModel):
    kind: Annotated[_TriggerKind, _one_of(_TriggerKind)]
    value: Text | None = None


class OutcomeV2(ExportModel):
    by: Annotated[_FiredBy, _one_of(_FiredBy)]
    detail: Text | None = None
    ended: Annotated[_Ending, _one_of(_Ending)] | None = None
    exit_code: Number | None = None
    seconds: Number | None = None


class ReminderV2(ReminderV1):
    author: Annotated[_AuthorV2, _one_of(_AuthorV2)]  # type: ignore[assignment]
    schedule: ScheduleV2 | None = None
    undo: UndoV2 | None = None
    before_clear: Flag = False
    trigger: TriggerV2 | None = None
    armed: Flag = False
    outcome: OutcomeV2 | None = None
    project: Text | None = None
    stop_condition: Text | None = None
    runs: Number = 0
    source_version: Text | None = None


class ChannelV2(ChannelV1):
    kind: Annotated[_ChannelKindV2, _one_of(_ChannelKindV2)]  # type: ignore[assignment]
    replies: Flag = False


class ConversationV2(ExportModel):
    """A conversation that was cleared, and whose reminders have yet to follow its terminal."""

    id: Text
    host: Text
    attended: Flag
    seen_at: Instant
    folder: Text | None = None
    process: Text | None = None
    ended: Flag = False
    cleared_at: Instant


class DocumentV2(DocumentV1):
    cleared_conversations: Entries = []


NEWEST: dict[type, type[ExportModel]] = {
    Reminder: ReminderV2,
    Schedule: ScheduleV2,
    Length: LengthV2,
    Skip: SkipV2,
    Shift: ShiftV2,
    Undo: UndoV2,
    Trigger: TriggerV2,
    Outcome: OutcomeV2,
    Delivery: DeliveryV1,
    Channel: ChannelV2,
    Conversation: ConversationV2,
}
"""The model in which each internal value is exported."""


def _exported(value: object) -> object:
    if model := NEWEST.get(type(value)):
        return model.of(value)
    return tuple(map(_exported, value)) if isinstance(value, tuple) else value


def _restored(value: object) -> object:
    if isinstance(value, ExportModel):
        return value.restore(next(kind for kind, model in NEWEST.items() if issubclass(model, type(value))))
    return tuple(map(_restored, value)) if isinstance(value, tuple) else value

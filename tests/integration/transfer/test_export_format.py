"""The export's models against the internal values that they are mapped to."""

import json
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

import pytest

from mindyou.model.channel import Channel
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import Delivery
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder, Undo
from mindyou.transfer.formats.native_models import NEWEST, DeliveryV1, ReminderV1

LEFT_OUT = {
    Reminder: {"owner": "whoever imports it becomes the owner", "watcher": "a process does not travel in a file"},
    Conversation: {
        "owner": "whoever imports it becomes the owner",
        "resume_command": "a file must not put a command before the user",
        "woken_through": "deliveries may get new ids",
        **dict.fromkeys(
            ("turn", "typed_at", "told_time_at", "lease_until", "wakes", "can_hold", "stop_condition"), "it has ended"
        ),
    },
    Delivery: {"owner": "whoever imports it becomes the owner", "reminder_id": "it is written inside its reminder"},
    Channel: {
        "url": "a secret",
        "secret": "a secret",
        "api_url": "part of the address",
        "paired": "a bot's own",
        "chat": "a bot's own",
    },
}
SMALLEST = {
    "id": 1,
    "title": "tea",
    "text": "tea",
    "language": "en",
    "author": "user",
    "created_at": "2027-01-04T02:00:00.000Z",
    "updated_at": "2027-01-04T02:00:00.000Z",
}


def choices(annotation):
    if get_origin(annotation) is Literal:
        return set(get_args(annotation))
    wraps = get_origin(annotation) in (Annotated, Union, UnionType)
    return set().union(*map(choices, get_args(annotation))) if wraps else set()


def filled(annotation, numbers, flag):
    """Make a value in which no two fields are alike, and only the field named `flag` is true."""
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return filled(next(each for each in inner if each is not NoneType), numbers, flag)
    if origin is Literal:
        return inner[-1]
    if origin is tuple:
        return (filled(inner[0], numbers, flag),)
    if hasattr(annotation, "_fields"):
        hints = get_type_hints(annotation)
        skipped = LEFT_OUT.get(annotation, {}).keys() & annotation._field_defaults.keys()
        skipped |= {name for name, hint in hints.items() if annotation in get_args(hint)}
        return annotation(
            **{
                name: name == flag if hint is bool else filled(hint, numbers, flag)
                for name, hint in hints.items()
                if name not in skipped
            }
        )
    number = next(numbers)
    instant = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(milliseconds=number)
    return {
        int: number,
        str: f"text {number}",
        datetime: instant,
        time: instant.time(),
        date: instant.date() + timedelta(number),
    }[annotation]


@pytest.mark.parametrize("internal", NEWEST, ids=lambda kind: kind.__name__)
def test_every_internal_field_is_exported_or_left_out_on_purpose(internal):
    exported = NEWEST[internal].model_fields.keys() - {"deliveries"}
    assert set(internal._fields) - exported == LEFT_OUT.get(internal, {}).keys()


@pytest.mark.parametrize("internal", NEWEST, ids=lambda kind: kind.__name__)
def test_every_choice_that_can_be_stored_can_be_imported(internal):
    for name, hint in get_type_hints(internal).items():
        if name not in LEFT_OUT.get(internal, {}):
            assert choices(hint) <= choices(NEWEST[internal].model_fields[name].annotation), name


@pytest.mark.parametrize(
    "flag", sorted({name for kind in NEWEST for name, hint in get_type_hints(kind).items() if hint is bool})
)
def test_every_field_comes_back_in_its_own_place(flag):
    numbers = count(1)
    reminder, delivery = filled(Reminder, numbers, flag), filled(Delivery, numbers, flag)
    reminder = reminder._replace(undo=reminder.undo._replace(earlier=filled(Undo, numbers, flag)))
    written = NEWEST[Reminder].of(reminder, deliveries=[DeliveryV1.of(delivery)]).dump()
    entry = NEWEST[Reminder].parse(json.loads(json.dumps(written)))
    assert entry.restore(Reminder, owner=reminder.owner) == reminder
    keys = {"owner": delivery.owner, "reminder_id": delivery.reminder_id}
    assert [each.restore(Delivery, **keys) for each in entry.deliveries] == [delivery]


def test_values_edited_by_hand_are_read():
    edited = {
        "Status": "DONE",
        "NAG": "600",
        "important": "是",
        "closed_at": "2027/1/5 09:00+08:00",
        "deliveries": None,
    }
    entry = ReminderV1.parse(SMALLEST | edited)
    assert (entry.status, entry.nag, entry.important) == ("done", 600, True)
    assert entry.closed_at == datetime(2027, 1, 5, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("change", "name", "cause"),
    [
        ({"text": 5}, "text", "text cannot be 5"),
        ({"nag": 1.5}, "nag", "nag cannot be 1.5"),
        ({"bound": None}, "bound", "bound cannot be None"),
        ({"channels": "phone"}, "channels", "channels cannot be 'phone'"),
        ({"channels": [1]}, "channels", "channels cannot be 1"),
        ({"status": "asleep"}, "status", "must be one of: active, paused, done, cancelled, ended"),
        ({"due_since": "2027-01-05 09:00"}, "due_since", "names no zone"),
        ({"before_clear": True}, "before_clear", "the nearest is"),
        ({"untill_done": True}, "untill_done", "the nearest is until_done"),
        ({"schedule": {"kind": "daily"}}, "zone", "zone is missing"),
        ({"schedule": {"kind": "weekly", "zone": "UTC", "weekdays": ["x"]}}, "weekdays", "weekdays cannot be 'x'"),
        ({"deliveries": [7]}, "7", "expected an object"),
    ],
    ids=str,
)
def test_a_refusal_names_the_field_and_the_cause_in_both_languages(change, name, cause):
    with pytest.raises(MindyouError) as refusal:
        ReminderV1.parse(SMALLEST | change)
    assert cause in refusal.value.explain("en")
    assert name in refusal.value.explain("zh") != refusal.value.explain("en")

"""The stored forms of a reminder's schedule, undo record and other parts: JSON objects, without default fields."""

import json
from collections.abc import Callable, Mapping
from datetime import date, time
from typing import Any, get_args

from mindyou.model.reminder import Undo
from mindyou.model.schedule import Kind, Length, Schedule, Shift, Skip
from mindyou.model.trigger import Outcome, Trigger, Watcher
from mindyou.store.database import instant, milliseconds
from mindyou.store.table import Codec

_KINDS = get_args(Kind)


def encode_schedule(schedule: Schedule) -> str:
    return json.dumps(_encoded(schedule), separators=(",", ":"))


def decode_schedule(stored: str) -> Schedule:
    return _schedule(json.loads(stored))


def encode_undo(undo: Undo) -> str:
    return json.dumps(_encoded(undo), separators=(",", ":"))


def decode_undo(stored: str) -> Undo:
    return _undo(json.loads(stored))


def codec(kind: Callable[..., Trigger | Outcome | Watcher]) -> Codec:
    """Return the codec of a column that holds a trigger, an outcome or a watcher."""
    return lambda value: json.dumps(_encoded(value)), lambda stored: kind(**_decoded(json.loads(stored)))


def _encoded(value: Schedule | Undo | Length | Shift | Skip | Trigger | Outcome | Watcher) -> dict[str, object]:
    defaults = value._field_defaults
    return {
        name: _CODECS[name][0](each) if name in _CODECS and each is not None else each
        for name, each in value._asdict().items()
        if name not in defaults or each != defaults[name]
    }


def _decoded(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _CODECS[name][1](each) if name in _CODECS and each is not None else each for name, each in fields.items()
    }


def _schedule(fields: Mapping[str, Any]) -> Schedule:
    if fields["kind"] not in _KINDS:
        raise ValueError(f"unknown kind of schedule: {fields['kind']}")
    return Schedule(**_decoded(fields))


def _undo(fields: Mapping[str, Any]) -> Undo:
    return Undo(**_decoded(fields))


def _record(kind: Callable[..., Any]) -> Codec:
    return _encoded, lambda fields: kind(**_decoded(fields))


def _each(codec: Codec) -> Codec:
    return lambda values: list(map(codec[0], values)), lambda stored: tuple(map(codec[1], stored))


_INSTANTS = ("start", "until", "at", "scheduled_at", "occurrence_at", "due_since", "again_at", "raise_at")
_CODECS: dict[str, Codec] = {
    **dict.fromkeys(_INSTANTS, (milliseconds, instant)),
    **dict.fromkeys(("clock", "from_clock", "to_clock"), (time.isoformat, time.fromisoformat)),
    **dict.fromkeys(("first_day", "last_day"), (date.isoformat, date.fromisoformat)),
    **dict.fromkeys(("weekdays", "in_months", "month_days"), (list, tuple)),
    **dict.fromkeys(("instant", "lease_until"), (milliseconds, instant)),
    "parts": _each((_encoded, _schedule)),
    "interval": _record(Length),
    "shift": _record(Shift),
    "exceptions": _each(_record(Skip)),
    "extra": _each((milliseconds, instant)),
    "ahead": _each(_record(Length)),
    "schedule": (_encoded, _schedule),
    "earlier": (_encoded, _undo),
}

"""A schedule's stored form: a JSON object without the fields that are at their defaults."""

import json
from datetime import time
from typing import get_args

from mindyou.model.schedule import Kind, Schedule
from mindyou.store.database import instant, milliseconds
from mindyou.store.table import Codec

_KINDS = get_args(Kind)
_CODECS: dict[str, Codec] = {
    "start": (milliseconds, instant),
    "until": (milliseconds, instant),
    "clock": (time.isoformat, time.fromisoformat),
    "weekdays": (list, tuple),
}


def encode(schedule: Schedule) -> str:
    fields = {
        name: _CODECS[name][0](value) if name in _CODECS else value
        for name, value in schedule._asdict().items()
        if value != Schedule._field_defaults.get(name)
    }
    return json.dumps(fields, separators=(",", ":"))


def decode(stored: str) -> Schedule:
    fields = json.loads(stored)
    if fields["kind"] not in _KINDS:
        raise ValueError(f"unknown kind of schedule: {fields['kind']}")
    for name in _CODECS.keys() & fields.keys():
        fields[name] = _CODECS[name][1](fields[name])
    return Schedule(**fields)

"""NamedTuples to JSON and back, by their annotations, so that a new field needs no code here."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime, time
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from mindyou.engine.transfer.record import Record, unknown_key
from mindyou.model.errors import MindyouError
from mindyou.model.text import clean
from mindyou.schedule import arguments
from mindyou.schedule.shown import shown

Value = TypeVar("Value", bound=tuple[Any, ...])
_Reader = Callable[[object, str], object]

_LAST_YEAR = 9800
_MAY_LIE_FAR_AHEAD = ("start", "until", "scheduled_at")


def encode(value: Any, *without: str) -> dict[str, object]:
    return {name: _plain(each) for name, each in zip(value._fields, value, strict=True) if name not in without}


def decode(kind: type[Value], written: object, /, **given: object) -> Value:
    """Each value is checked against its annotation. `given` holds the fields that are not written."""
    if not isinstance(written, dict):
        raise MindyouError("invalid_file", "transfer.not_a_record", value=shown(written))
    readers, fields = _readers(kind), dict(given)
    for key, value in written.items():
        name = key.strip().lower()
        if name not in readers or name in fields:
            raise unknown_key(key, readers.keys() - given.keys())
        fields[name] = readers[name](value, name)
    defaults: Mapping[str, object] = vars(kind)["_field_defaults"]
    if missing := readers.keys() - fields.keys() - defaults.keys():
        raise MindyouError("invalid_file", "transfer.missing", name=min(missing))
    return kind(**fields)


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if isinstance(value, time):
        return value.isoformat(timespec="milliseconds")
    if isinstance(value, tuple):
        return encode(value) if hasattr(value, "_fields") else [_plain(each) for each in value]
    return value


@cache
def _readers(kind: type) -> dict[str, _Reader]:
    return {name: _reader(annotation) for name, annotation in get_type_hints(kind).items()}


def _reader(annotation: Any) -> _Reader:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        (present,) = (_reader(each) for each in inner if each is not NoneType)
        return lambda value, name: None if value is None else present(value, name)
    if origin is Literal:
        choices = {choice: choice for choice in inner}
        return lambda value, name: value if value in inner else Record({name: value}).choice(name, choices)
    if origin is tuple:
        item = _reader(inner[0])
        return lambda value, name: tuple(item(each, name) for each in _list(value, name))
    if hasattr(annotation, "_fields"):
        return lambda value, _: decode(annotation, value)
    return _SIMPLE[annotation]


def _list(value: object, name: str) -> list[object]:
    if not isinstance(value, list):
        raise _bad(value, name)
    return value


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise _bad(value, name)
    return clean(value)


def _number(value: object, name: str) -> int:
    number = arguments.whole(value if isinstance(value, int) else Record({name: value}).number(name))
    if number is None:
        raise _bad(value, name)
    return number


def _flag(value: object, name: str) -> bool:
    if value is None:
        raise _bad(value, name)
    return value if isinstance(value, bool) else Record({name: value}).flag(name)


def _instant(value: object, name: str) -> datetime:
    try:
        instant = arguments.read_instant(value)
    except MindyouError:
        return Record({name: value}).instant(name)
    # The engine adds and subtracts lengths of time, and must not run off the calendar.
    if instant.year == 1 or (instant.year > _LAST_YEAR and name not in _MAY_LIE_FAR_AHEAD):
        raise _bad(value, name)
    return instant


def _bad(value: object, name: str) -> MindyouError:
    return MindyouError("invalid_file", "transfer.bad_value", field=name, name=name, value=shown(value))


_SIMPLE: dict[type, _Reader] = {
    str: _text,
    int: _number,
    bool: _flag,
    datetime: _instant,
    time: lambda value, _: arguments.as_clock(value),
}

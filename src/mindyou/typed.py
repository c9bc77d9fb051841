"""`typing`, for the modules that a hook may load.

Importing `typing` costs a seventh of an idle hook, which only needs its names to exist. So that process calls
`use_stand_ins` first. In every other, and for type checkers, these are `typing`'s own.
"""

from collections import namedtuple
from types import GenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar, cast, get_args

__all__ = [
    "TYPE_CHECKING",
    "Any",
    "Generic",
    "Literal",
    "NamedTuple",
    "Protocol",
    "TypeAlias",
    "TypeVar",
    "cast",
    "get_args",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(name)
    return getattr(__import__("typing"), name)


def use_stand_ins() -> None:
    globals().update(
        Any=object,
        Generic=_Subscriptable,
        Literal=_Subscriptable,
        NamedTuple=_NamedTuple("NamedTuple", (), {}),
        Protocol=object,
        TypeAlias=object,
        TypeVar=lambda *_, **__: object,
        cast=lambda _, value: value,
        get_args=lambda alias: alias.__args__,
    )


class _Subscriptable:
    def __class_getitem__(cls, arguments: "Any") -> GenericAlias:
        return GenericAlias(cls, arguments)


class _NamedTuple(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: "dict[str, Any]") -> "Any":
        if not bases:
            return super().__new__(cls, name, bases, body)
        # From Python 3.14, a class body holds a function that gives its annotations.
        fields = body["__annotations__"] if "__annotations__" in body else body["__annotate_func__"](1)
        defaults = [body[field] for field in fields if field in body]
        kind = namedtuple(name, fields, defaults=defaults, module=body["__module__"])  # type: ignore[misc]
        for member, value in {**body, "__annotations__": fields}.items():
            if member not in fields:
                setattr(kind, member, value)
        return kind

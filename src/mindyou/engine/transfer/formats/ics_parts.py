"""An iCalendar text as components and their properties.

icalendar reads each line. Its own grouping is not used, because one bad to-do makes it give up the whole file.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from icalendar.parser import Contentline

from mindyou.engine.transfer.documents import too_deep
from mindyou.model.limits import NESTING_DEPTH

_WIDE_COLON = re.compile(r"[A-Za-z-]+(?:;[^:：]*)?：")
_ITEMS = ("VEVENT", "VTODO", "VJOURNAL")


class Property(NamedTuple):
    name: str
    parameters: Mapping[str, object]
    value: str

    def parameter(self, name: str) -> str:
        value = self.parameters.get(name, "")
        return (",".join(value) if isinstance(value, list) else str(value)).strip()


@dataclass
class Component:
    name: str
    line: int
    properties: dict[str, list[Property]] = field(default_factory=dict)
    children: list["Component"] = field(default_factory=list)
    bad_line: int | None = None
    closed: bool = False

    def get(self, name: str) -> Property | None:
        """The first one that has a value."""
        return next((each for each in self.properties.get(name, ()) if each.value.strip()), None)

    def text(self, name: str) -> str:
        return found.value.strip() if (found := self.get(name)) else ""


def components(text: str, path: str) -> list[Component]:
    """The outermost ones."""
    stack = [Component("", 0)]
    for number, line in _unfolded(text):
        found = _property(line)
        if found is None:
            stack[-1].bad_line = stack[-1].bad_line or number
        elif found.name == "BEGIN":
            _begin(stack, Component(found.value.strip().upper(), number))
            if len(stack) > NESTING_DEPTH:
                raise too_deep(path)
        elif found.name == "END":
            _end(stack, found.value.strip().upper(), number)
        else:
            stack[-1].properties.setdefault(found.name, []).append(found)
    return stack[0].children


def _begin(stack: list[Component], component: Component) -> None:
    # One that lacks its END must not swallow those that follow.
    while component.name in _ITEMS and stack[-1].name not in ("", "VCALENDAR"):
        stack.pop()
    stack[-1].children.append(component)
    stack.append(component)


def _end(stack: list[Component], name: str, line: int) -> None:
    if not any(component.name == name for component in stack[1:]):
        stack[-1].bad_line = stack[-1].bad_line or line
        return
    while (ended := stack.pop()).name != name:
        pass
    ended.closed = True


def _unfolded(text: str) -> list[tuple[int, str]]:
    """Each with the number of the line on which it begins."""
    pieces: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if pieces and line[:1] in (" ", "\t"):
            pieces[-1][1].append(line[1:])
        elif line.strip():
            pieces.append((number, [line]))
    return [(number, "".join(parts)) for number, parts in pieces]


def _property(line: str) -> Property | None:
    if wide := _WIDE_COLON.match(line):
        line = f"{wide[0][:-1]}:{line[wide.end() :]}"
    try:
        name, parameters, value = Contentline(line).parts()  # type: ignore[no-untyped-call]
    except ValueError:
        return None
    return Property(name.upper(), parameters, value)

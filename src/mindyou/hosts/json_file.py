"""Editing a JSON file that may have comments, without changing any byte outside the edit."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mindyou.model.errors import MindyouError

Path = tuple[str | int, ...]

_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/|^\ufeff", re.DOTALL)
_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Entry(NamedTuple):
    """One member of an object or array, with its offsets in the text. `start` includes an object member's key."""

    key: str | int
    start: int
    value_start: int
    end: int


class JsonFile:
    """The text of a JSON object, edited in place. A path is a tuple of keys and indexes; `name` is used in errors."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r'\n([ \t]+)"', text)
        self._indent = indent[1] if indent else "  "
        try:
            self._set_text(text if text.strip() else "{}\n")
        except (ValueError, RecursionError) as error:
            raise MindyouError("invalid_file", "hosts.unparsable", path=name, cause=error) from error
        self.get((), dict)

    def get(self, path: Path, kind: type | None = None) -> Any:
        """Return the value at a path, or None if it is absent.

        Raises MindyouError if the value is not of type `kind`, or the path leads through the wrong type of container.
        """
        value = self._value
        for depth, key in enumerate(path):
            self._require(value, list if isinstance(key, int) else dict, path[:depth])
            if key not in (range(len(value)) if isinstance(key, int) else value):
                return None
            value = value[key]
        if kind:
            self._require(value, kind, path)
        return value

    def put(self, path: Path, value: object) -> None:
        """Set the value at a path, creating containers as needed. An index one past the end appends."""
        parent, key = path[:-1], path[-1]
        if self.get(path) == value:
            return
        if self.get(parent) is None:
            self.put(parent, [value] if isinstance(key, int) else {key: value})
        elif entry := self._entry(path):
            self._splice(entry.value_start, entry.end, self._rendered(value, len(path)))
        else:
            label = "" if isinstance(key, int) else f"{json.dumps(key)}: "
            self._append(parent, label + self._rendered(value, len(path)))

    def remove(self, path: Path) -> None:
        """Remove the value at a path, with its comma, and keep the comments around it. Does nothing if it is absent."""
        if self.get(path) is None or (entry := self._entry(path)) is None:
            return
        siblings = list(self._entries(self._start_of(path[:-1])))
        start, end = len(self.text[: entry.start].rstrip()), entry.end
        if self.text[start - 1] != self._uncommented[start - 1] and not self.text[end:].startswith(("\r", "\n")):
            # A comment comes before the entry. Keep the line break, or the text after it would join the comment.
            start = entry.start
        if len(siblings) == 1:
            closing = len(self._uncommented) - len(self._uncommented[end:].lstrip())
            is_blank = self.text[start - 1] == self._uncommented[start - 1] and not self.text[end:closing].strip()
            self._splice(start, closing if is_blank else end, "")
        elif entry == siblings[-1]:
            comma = self._uncommented.rindex(",", 0, entry.start)
            self._splice(comma, end, self.text[comma + 1 : start])
        else:
            comma = self._uncommented.index(",", end)
            self._splice(start, comma + 1, self.text[end:comma])

    def _append(self, parent: Path, text: str) -> None:
        opening = self._start_of(parent)
        siblings = list(self._entries(opening))
        last = siblings[-1].end if siblings else opening + 1
        closing = len(self._uncommented) - len(self._uncommented[last:].lstrip())
        comments = self.text[last:closing].rstrip()
        before_closing = self.text[last + len(comments) : closing]
        if not siblings:
            before_closing = before_closing or self._line(len(parent))
        lead = ("," if siblings else "") + comments + self._line(len(parent) + 1)
        self._splice(last, closing, lead + text + before_closing)

    def _entry(self, path: Path) -> _Entry | None:
        """Locate the entry at a path. If a key is repeated, the last one counts, as it does in the hosts' parsers."""
        return {entry.key: entry for entry in self._entries(self._start_of(path[:-1]))}.get(path[-1])

    def _start_of(self, path: Path) -> int:
        entry = self._entry(path) if path else None
        return entry.value_start if entry else self._uncommented.index("{")

    def _entries(self, opening: int) -> Iterator[_Entry]:
        """Yield the entries of the container whose opening bracket is at this offset."""
        position, index = self._skip(opening + 1), 0
        while self._uncommented[position] not in "]}":
            key, value_start = index, position
            if self._uncommented[opening] == "{":
                key, after_key = _DECODER.raw_decode(self._uncommented, position)
                value_start = self._skip(after_key)
            _, end = _DECODER.raw_decode(self._uncommented, value_start)
            yield _Entry(key, position, value_start, end)
            position, index = self._skip(end), index + 1

    def _skip(self, position: int) -> int:
        separators = _SEPARATORS.match(self._uncommented, position)
        return separators.end() if separators else position

    def _rendered(self, value: object, depth: int) -> str:
        return json.dumps(value, indent=self._indent, ensure_ascii=False).replace("\n", self._line(depth))

    def _line(self, depth: int) -> str:
        return self._newline + self._indent * depth

    def _splice(self, start: int, end: int, text: str) -> None:
        self._set_text(self.text[:start] + text + self.text[end:])

    def _set_text(self, text: str) -> None:
        # Replace comments with the same number of spaces, so that offsets match in both texts.
        self._uncommented = _COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
        self._value = json.loads(self._uncommented)
        self.text = text

    def _require(self, value: object, kind: type, path: Path) -> None:
        if not isinstance(value, kind):
            place = ".".join(map(str, path)) or "$"
            raise MindyouError("invalid_file", "hosts.wrong_shape", path=self.name, place=place)

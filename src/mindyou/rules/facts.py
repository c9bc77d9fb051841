"""The fields of an event that conditions test, each worked out on first use."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from mindyou.model.event import Event
from mindyou.model.limits import MATCHED_END_CHARACTERS, NESTING_DEPTH
from mindyou.model.text import clean

if TYPE_CHECKING:
    from datetime import datetime

# Hosts name the same argument differently.
_ARGUMENT_NAMES = {
    "command": ("command", "cmd"),
    "new_text": ("new_text", "new_string", "new_str", "newString", "content"),
    "content": ("content", "new_text", "new_string", "new_str", "newString"),
    "old_text": ("old_text", "old_string", "old_str", "oldString"),
}
_FILE_ARGUMENTS = ("file_path", "path", "filePath", "notebook_path", "absolute_path", "dir_path", "paths", "file_paths")
_MOST_FILES = 1_000

# The format of Codex's `apply_patch`, which Hermes and OpenCode use too.
_PATCH_ARGUMENTS = ("command", "cmd", "input", "patch", "patchText")
_PATCH_START, _PATCH_END = "*** Begin Patch", "\n*** End Patch"
_PATCH_FILES = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:", "*** Move File:")
_PATCH_SIGNS = {"new_text": "+", "content": "+", "old_text": "-"}

_QUOTING = (
    r"""(?i:.{0,200}?\bassert)|>\s|\s*\d+ \||\s{4,}(?:#|//|[\w. ]{1,80}(?:\(| = ).{0,200}?["'])|(?:E\s|\s)*[+-] """
    r"""|\s*(?i:expected|actual|received|left|right):|\s*(?:(?:not )?ok \d|# Subtest|[✓✔])|.{0,200}? PASSED"""
)

# An error's category is the first one that has a phrase in the error's text.
ERROR_CATEGORIES = {
    "permission": ("permissionerror", "permission denied", "operation not permitted", "eacces"),
    "not_found": ("filenotfounderror", "no such file", "enoent"),
    "timeout": ("timeouterror", "timeoutexpired", "timed out"),
    "network": ("connectionerror", "connection refused", "connection reset", "sslerror", "urlerror", "httperror"),
    "syntax": ("syntaxerror", "indentationerror", "taberror"),
    "import": ("modulenotfounderror", "importerror", "no module named"),
    "parse": ("jsondecodeerror", "parseerror", "parsererror", "yamlerror", "tomldecodeerror"),
    "encoding": ("unicodedecodeerror", "unicodeencodeerror", "unicodeerror"),
    "process": ("calledprocesserror", "non-zero exit status"),
    "key_access": ("keyerror", "indexerror", "attributeerror"),
    "type_value": ("typeerror", "valueerror"),
    "io": ("oserror", "ioerror", "isadirectoryerror"),
    "runtime": ("runtimeerror", "recursionerror", "memoryerror"),
}


def fold(text: str) -> str:
    """Return the text in one letter case, so that texts which a pattern takes as equal are equal.

    This is `casefold`, except that Turkish İ and ı also become i.
    """
    folded = text.casefold()
    return folded if folded.isascii() else folded.replace("i\u0307", "i").replace("ı", "i")


class Facts:
    """One event's fields, by the names that conditions use.

    `clock` returns the user's local time. `given` adds fields that the event itself does not have.
    """

    def __init__(self, event: Event, clock: "Callable[[], datetime]", given: Mapping[str, str] | None = None) -> None:
        self.event = event
        self._clock = clock
        self._values: dict[str, tuple[str, ...]] = {field: (text,) for field, text in (given or {}).items()}
        self._folded: dict[str, tuple[str, ...]] = {}
        self._unquoted: Facts | None = None

    def values(self, field: str) -> tuple[str, ...]:
        """Return the field's texts: none if the event lacks it, and several for a tool's names or files."""
        if field not in self._values:
            self._values[field] = tuple(clean(head_and_tail(text)) for text in self._read(field))
        return self._values[field]

    def folded(self, field: str) -> tuple[str, ...]:
        """Return `values` after `fold`."""
        if field not in self._folded:
            self._folded[field] = tuple(map(fold, self.values(field)))
        return self._folded[field]

    def of(self, event: Event) -> "Facts":
        """Return the facts of another view of this event."""
        return self if event is self.event else Facts(event, self._clock)

    def unquoted(self) -> "Facts":
        """Return the facts of this event without the lines that only quote source code or name a test."""
        if self._unquoted is None:
            import re

            lines = [line for line in self.values("event_text")[0].split("\n") if not re.match(_QUOTING, line)]
            self._unquoted = self.of(self.event._replace(text="\n".join(lines)))
        return self._unquoted

    def _read(self, field: str) -> tuple[str, ...]:
        event = self.event
        if field == "tool_name":
            return event.tool_names
        if field == "event_text":
            return (event.text,)
        if field == "user_prompt":
            return (event.text,) if event.kind == "prompt" else ()
        if field == "local_time":
            return (self._clock().strftime("%H:%M"),)
        if field == "error_category":
            return (_category(self.folded("event_text")[0]),) if event.kind == "tool_error" else ()
        if field == "path_or_text":
            return argument(event, "file_path") + argument(event, "new_text")
        if field == "any_text":
            return argument(event, "arguments") if event.tool_names else (event.text,)
        return argument(event, field)


def argument(event: Event, name: str) -> tuple[str, ...]:
    """Return the text of a tool's argument as a tuple of one, or an empty tuple if the call lacks it.

    Each host's name for the argument is tried. `arguments` gives all of them, one to a line, and `file_path` gives one
    text for each file. A patch gives its files and its new and old text, and is no part of `command`.
    """
    arguments = event.arguments or {}
    if name == "arguments":
        return ("\n".join(_texts(arguments)),) if arguments else ()
    edits = arguments.get("edits")
    places = [arguments, *(edit for edit in edits if isinstance(edit, Mapping))] if type(edits) is list else [arguments]
    if name == "file_path":
        return _files(arguments, places)
    for spelling in _ARGUMENT_NAMES.get(name, (name,)):
        if found := [place[spelling] for place in places if place.get(spelling) is not None]:
            return _command(found[0]) if name == "command" else (" ".join(_texts(found)),)
    if name in _PATCH_SIGNS and (lines := _patch_lines(arguments)):
        return ("\n".join(line[1:] for line in lines if line.startswith(_PATCH_SIGNS[name])),)
    return ()


def _files(arguments: Mapping[str, object], places: list[Mapping[str, object]]) -> tuple[str, ...]:
    named = [place[key] for place in places for key in _FILE_ARGUMENTS if place.get(key) is not None]
    # As a list it is what Gemini's `read_many_files` reads. As a text it only narrows a search.
    if isinstance(arguments.get("include"), list):
        named.append(arguments["include"])
    headers = [line.partition(":")[2] for line in _patch_lines(arguments) if line.startswith(_PATCH_FILES)]
    patched = [path.strip() for header in headers for path in header.split(" -> ")]
    return tuple(dict.fromkeys([*_texts(named), *patched]))[:_MOST_FILES]


def _command(value: object) -> tuple[str, ...]:
    """Return the command as a shell would be given it, without any patch in it."""
    if isinstance(value, list | tuple):
        import shlex

        return (shlex.join(_without_patches(word) for word in _texts(value)),)
    text = " ".join(_texts(value))
    return () if text.lstrip().startswith(_PATCH_START) else (_without_patches(text),)


def _without_patches(text: str) -> str:
    first, *patches = text.split(_PATCH_START)
    # Words that only mention the first line of a patch are kept.
    return first + "".join(
        each.partition(_PATCH_END)[2] if _PATCH_END in each else _PATCH_START + each for each in patches
    )


def _patch_lines(arguments: Mapping[str, object]) -> list[str]:
    texts = _texts([arguments[key] for key in _PATCH_ARGUMENTS if key in arguments])
    patches = (patch.partition(_PATCH_END)[0] for text in texts for patch in text.split(_PATCH_START)[1:])
    return [line for patch in patches for line in patch.split("\n")]


def head_and_tail(text: str) -> str:
    """Return the text, without its middle if it is too long to match whole."""
    if len(text) <= 2 * MATCHED_END_CHARACTERS:
        return text
    return f"{text[:MATCHED_END_CHARACTERS]}\n...\n{text[-MATCHED_END_CHARACTERS:]}"


def _texts(value: object, depth: int = 0) -> Iterator[str]:
    """Yield every scalar in a nested value, as text."""
    if isinstance(value, str) or not isinstance(value, Mapping | list | tuple):
        yield str(value)
    elif depth < NESTING_DEPTH:
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(item, depth + 1)


def _category(error: str) -> str:
    return next((name for name, signs in ERROR_CATEGORIES.items() if any(sign in error for sign in signs)), "other")

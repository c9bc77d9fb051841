"""Parsing a rule file's front matter into entries that know their lines.

It is YAML, after common typing mistakes have been repaired. Every scalar stays text.
"""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import yaml

from mindyou.catalogue import Phrase, phrase
from mindyou.model.errors import Code, MindyouError
from mindyou.model.limits import NESTING_DEPTH
from mindyou.model.text import one_line, shorten

_MOST_KEYS = 100
_MOST_VALUES = 10_000
_FENCE = re.compile(r"-{3,}\s*")
_KEY_LINE = re.compile(r"( *)(- +)?([A-Za-z_][\w-]*) *(?:：|:(?!/))\s*(.*)")
_FREE_TEXT_KEY = re.compile(r".*pattern|description|keyword|name|tool_name|tool_matcher|paths")
# Unquoted values that YAML would refuse, or take for a tag, an alias or a collection.
_NOT_PLAIN = re.compile(r"[!{@%`,?]|&&|\*(?!\w+$)|\[(?!\s*[\"']).*\][^\]]+$|(?![\"'\[#]).*:(?: |$)")
# Globs as editors write them, which is not YAML: `*.js, *.ts`, `[*.js]`, `"*.js", "*.ts"` and `- **/*.js`.
_LOOSE_GLOBS = re.compile(r"""\*(?!\w+$)|[{!]|\[[^"']*\*[^"']*\]$|"[^"]*" *,|'[^']*' *,""")
_BARE_GLOB_ITEM = re.compile(r"( *- +)(\*[*./]\S*)")
# A pattern in double quotes with every backslash doubled, as YAML and JSON would have it. `"C:\\Users"` is not one.
_DOUBLED_ESCAPES = re.compile(r'"(?:[^\\]|\\"|\\\\(?:[sSdDwWbB]|\\\\|[^\w\\]))*+', re.ASCII)
_YAML_ESCAPE = re.compile(
    r'\\([\\"/nrt ]|x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|U000[1-9a-fA-F][0-9a-fA-F]{4})'
)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Entry(NamedTuple):
    """One value of the front matter, with its key and its line in the file."""

    key: str
    line: int
    value: "str | list[Entry] | dict[str, Entry]"


class NeverFires(Phrase):
    """A warning that no event can fire the rule."""


class Source:
    """The file being read. It collects warnings, and makes errors that name the file and the line."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.warnings: list[Phrase] = []
        self.pattern_size = 0

    def warn(self, line: int, sentence: str, /, **values: object) -> None:
        self.warnings.append(phrase("rules.at", path=self.path, line=line, cause=_cause(sentence, values)))

    def never_fires(self, line: int, sentence: str, /, **values: object) -> None:
        """Warn of something that keeps the rule from ever firing."""
        self.warn(line, sentence, **values)
        self.warnings[-1] = NeverFires(*self.warnings[-1])

    def error(self, line: int, sentence: str, code: Code = "invalid_file", /, **values: object) -> MindyouError:
        """Return, for the caller to raise, an error with the catalogue's `sentence` as its cause."""
        return MindyouError(code, "rules.at", path=self.path, line=line, cause=_cause(sentence, values))

    def text(self, entry: Entry) -> str:
        """Return the entry's text. Raises if it is a list or a mapping."""
        if not isinstance(entry.value, str):
            raise self.error(entry.line, "rules.not_text", key=entry.key)
        return entry.value

    def texts(self, entry: Entry) -> list[str]:
        """Return the entry's one text or its list of texts, without the blank ones."""
        items = entry.value if isinstance(entry.value, list) else [entry]
        return [text for text in map(self.text, items) if text.strip()]

    def mapping(self, entry: Entry) -> dict[str, Entry]:
        """Return the entry's keys, or none if it is empty. Raises if it is anything else."""
        if isinstance(entry.value, dict):
            if len(entry.value) > _MOST_KEYS:
                raise self.error(entry.line, "rules.too_many_keys", "limit_exceeded", limit=_MOST_KEYS)
            return entry.value
        if entry.value:
            raise self.error(entry.line, "rules.not_mapping", key=entry.key)
        return {}

    def choice(self, entry: Entry, known: Iterable[str]) -> str:
        """Return the entry's word, which must be one of `known`."""
        word, choices = spelling(self.text(entry)), list(known)
        if word not in choices:
            shown = ", ".join(choices)
            raise self.error(
                entry.line, "rules.unknown_value", key=entry.key, value=word, near=nearest(word, choices), known=shown
            )
        return word


def spelling(word: str) -> str:
    """Return a key in its standard spelling: lower case, with underscores between words."""
    return "_".join(word.lower().replace("-", " ").split())


def nearest(word: str, known: Iterable[str], likeness: float = 0) -> str:
    """Return the known word most like this one, or "" if none is at least `likeness` (0 to 1) alike."""
    return next(iter(difflib.get_close_matches(word[:50], list(known), n=1, cutoff=likeness)), "")


def _cause(sentence: str, values: dict[str, object]) -> Phrase:
    shown = {name: shorten(one_line(value), 200) if isinstance(value, str) else value for name, value in values.items()}
    return Phrase(sentence, shown)


class Fences(NamedTuple):
    """The indexes of the two `---` lines."""

    opening: int
    closing: int


def fences(lines: list[str], source: Source) -> Fences:
    """Find the lines around the front matter. Raises if either is missing."""
    opening = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if not _FENCE.fullmatch(lines[opening].lstrip()):
        raise source.error(opening + 1, "rules.no_front_matter")
    for number in range(opening + 1, len(lines)):
        if _FENCE.fullmatch(lines[number]):
            return Fences(opening, number)
    raise source.error(opening + 1, "rules.unclosed")


def normalised(text: str) -> str:
    """Return the text with no byte order mark, and with LF for any line ending."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def split(text: str, source: Source) -> tuple[dict[str, Entry], str]:
    """Return the front matter's entries by key, and the text below it."""
    lines = normalised(text).split("\n")
    opening, closing = fences(lines, source)
    front = "\n".join(_repaired(lines[opening + 1 : closing]))
    return source.mapping(_Parser(front, opening + 2, source).parse()), "\n".join(lines[closing + 1 :]).strip()


def _repaired(lines: list[str]) -> Iterator[str]:
    """Yield the lines as valid YAML: tabs, full-width colons and spaces are replaced, and patterns are quoted."""
    keys = {spelling(found[3]) for line in lines if (found := _KEY_LINE.match(line))}
    is_hookify = not keys & {"trigger_event", "trigger_condition"}
    block_indent = None
    for line in lines:
        content = line.lstrip()
        indent = len(line[: len(line) - len(content)].replace("\u3000", "  ").expandtabs(4))
        if block_indent is not None and (not content or indent > block_indent):
            yield line
            continue
        block_indent = None
        line = " " * indent + re.sub(r"^-\s+", lambda dash: "-".ljust(len(dash[0])), content.rstrip())
        if glob := _BARE_GLOB_ITEM.fullmatch(line):
            yield glob[1] + _quoted(glob[2])
            continue
        found = _KEY_LINE.fullmatch(line)
        if not found or (found[2] and spelling(found[3]) not in ("field", "operator", "pattern")):
            yield line
            continue
        if re.fullmatch(r"[|>][+\-\d]{0,2}(?: +#.*)?", found[4]):
            block_indent = found.start(3)
        value = found[4] if block_indent is not None else _repaired_value(spelling(found[3]), found[4], is_hookify)
        yield f"{line[: found.end(3)]}: {value}"


def _repaired_value(key: str, value: str, is_hookify: bool) -> str:
    """Return a value written so that YAML reads it as its author meant."""
    if len(value) > 1 and value[0] + value[-1] in ("“”", "‘’"):
        return _quoted(value[1:-1])
    if is_hookify and key == "pattern":
        if value[1:].endswith('"') and _DOUBLED_ESCAPES.fullmatch(value):
            return _quoted(value[1:-1].replace("\\\\", "\\").replace('\\"', '"'))
        # hookify strips the outer quotes and takes the rest as it stands.
        return _quoted(value[1:-1] if len(value) > 1 and value[0] + value[-1] in ('""', "''") else value)
    if value.startswith("[") and key in ("keyword", "keywords", "triggers"):
        return value.replace("，", ",").replace("“", '"').replace("”", '"')
    bare = value.partition(" #")[0].rstrip()
    if key in ("globs", "applyto", "paths") and _LOOSE_GLOBS.match(bare[:1000]):
        return _quoted(re.sub(r"""^\[(.*)\]$""", r"\1", bare).replace('"', "").replace("'", ""))
    if _FREE_TEXT_KEY.fullmatch(key) and (key != "paths" or value[:1] != "[") and _NOT_PLAIN.match(bare[:1000]):
        return _quoted(bare)
    return value


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class _Parser:
    """Turns YAML into entries, within limits on size and depth.

    Backslashes are swapped for unused characters while YAML reads, since it would refuse `\\d` and take `\\b` for a
    backspace.
    """

    def __init__(self, front: str, first_line: int, source: Source) -> None:
        self._source = source
        self._first_line = first_line
        self._count = 0
        self._anchors: dict[str, tuple[Entry, int]] = {}
        taken = set(front)
        unused = (chr(code) for code in range(0xF0000, 0x10FFFE) if code & 0xFFFE != 0xFFFE and chr(code) not in taken)
        self._slash, self._quote, self._break = next(unused), next(unused), next(unused)
        hidden = front.replace("\\\\", self._slash * 2).replace('\\"', self._slash + self._quote)
        self._front = hidden.replace("\\\n", self._break + "\n").replace("\\", self._slash) + "\n"
        self._events: Iterator[yaml.Event] = yaml.parse(self._front, _LOADER)

    def parse(self) -> Entry:
        if control := re.search("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", self._front):
            line = self._first_line + self._front.count("\n", 0, control.start())
            raise self._source.error(line, "rules.control_character", character=f"U+{ord(control[0]):04X}")
        try:
            entries = [self._entry("---", event, 1) for event in self._events if isinstance(event, yaml.NodeEvent)]
        except yaml.MarkedYAMLError as error:
            # YAML notices an unclosed quote or a missing colon lines later, so report where the construct began.
            began = error.context_mark if "block" not in (error.context or "block") else None
            mark = began or error.problem_mark
            line = self._first_line + (mark.line if mark else 0)
            # libyaml reads ahead, and may meet its own limit before ours is reached.
            if "nesting depth" in (error.problem or ""):
                raise self._source.error(line, "rules.too_deep", "limit_exceeded", limit=NESTING_DEPTH) from error
            raise self._source.error(line, "rules.bad_yaml", problem=error.problem) from error
        return entries[0] if entries else Entry("---", self._first_line, {})

    def _entry(self, key: str, event: yaml.Event, depth: int) -> Entry:
        line = self._first_line + (event.start_mark.line if event.start_mark else 0)
        anchor = getattr(event, "anchor", None)
        before = self._count
        if isinstance(event, yaml.AliasEvent):
            if anchor not in self._anchors:
                raise self._source.error(line, "rules.not_text", key=key)
            original, size = self._anchors[anchor]
            self._spend(size, line)
            return Entry(key, line, original.value)
        if isinstance(event, yaml.ScalarEvent):
            self._spend(1 + len(event.value) // 100, line)
            entry = Entry(key, line, self._scalar(event, line))
        else:
            self._spend(1, line)
            if depth > NESTING_DEPTH:
                raise self._source.error(line, "rules.too_deep", "limit_exceeded", limit=NESTING_DEPTH)
            read = self._mapping if isinstance(event, yaml.MappingStartEvent) else self._list
            entry = Entry(key, line, read(key, depth + 1))
        if anchor:
            self._anchors[anchor] = entry, self._count - before
        return entry

    def _spend(self, values: int, line: int) -> None:
        """Count values against the limit. An alias counts as all that it stands for."""
        self._count += values
        if self._count > _MOST_VALUES:
            raise self._source.error(line, "rules.too_many_values", "limit_exceeded", limit=_MOST_VALUES)

    def _list(self, key: str, depth: int) -> list[Entry]:
        items = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._entry(key, event, depth))
        return items

    def _mapping(self, key: str, depth: int) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            label = self._entry(key, event, depth)
            name = spelling(self._source.text(label))
            if name in entries:
                raise self._source.error(label.line, "rules.repeated_key", key=name)
            entries[name] = self._entry(name, next(self._events), depth)._replace(line=label.line)
        return entries

    def _scalar(self, event: yaml.ScalarEvent, line: int) -> str:
        """Restore a scalar's backslashes. In double quotes they are escapes only if every one is a valid escape."""
        text = event.value.replace(self._break + " ", "") if event.style == '"' else event.value
        text = text.replace(self._slash, "\\").replace(self._break, "\\").replace(self._quote, '"')
        if event.style != '"':
            return "" if not event.style and text in ("~", "null") else text.rstrip("\n")
        if "\\" not in _YAML_ESCAPE.sub("", text):
            return _YAML_ESCAPE.sub(_unescaped, text)
        if "\\\\" in text:
            self._source.warn(line, "rules.mixed_backslashes")
        return text


def _unescaped(escape: re.Match[str]) -> str:
    sign = escape[1]
    return chr(int(sign[1:], 16)) if len(sign) > 1 else {"n": "\n", "r": "\r", "t": "\t"}.get(sign, sign)

"""A small pattern language, matched straight against the text.

Regular expressions for the same forms would take longer to compile than a whole capture may last. A pattern is a row
of elements, with white space allowed between them in the text:

    at|on  day_after   one of these words; `_` is a space
    {month}            a word table, a reader or a rule; its value goes to the form's builder
    {days:day}         the same, under the name of the `Parts` field that it fills
    {clock,comma}      one or more, with `comma` between them, as a tuple
    [comma]            matched, with no value
    x?  ~x  &x  !x     optional; with no space before it; must come next; must not come next
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from mindyou.language.times.parts import NOTHING, Parts, merge

Match = tuple[int, Any]
"""Where it ends, and its value."""
Builder = Callable[..., object]
AnyBuilder = TypeVar("AnyBuilder", bound=Builder)
Table = Mapping[str, object]

DIGITS = "0123456789"
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_ANY = "any key"
_LONGEST_LIST = 31
_LONGEST_GAP = 4
_LONGEST_WORD = 40


def table(entries: Mapping[str, object] | str) -> dict[str, object]:
    """A word table from space-separated words with the value that they share, or from words alone."""
    groups = {entries: True} if isinstance(entries, str) else entries
    return {word.replace("_", " "): value for words, value in groups.items() for word in words.split()}


def key_at(text: str, at: int) -> str:
    """What forms are indexed by: an English word, "0" for any digit, or one character."""
    character = text[at : at + 1]
    if "a" <= character <= "z":
        window = text[at : at + _LONGEST_WORD]
        return window[: len(window) - len(window.lstrip(_LETTERS))]
    return "0" if "0" <= character <= "9" else character


def _key_of(word: str) -> str:
    """`key_at` its start. The short cuts matter, as a process that reads one phrase indexes a thousand words."""
    if word[0] > "z":
        return word[0]
    return word if word.isascii() and word.isalpha() else key_at(word, 0)


def skip_gap(text: str, at: int) -> int:
    if text[at : at + 1] != " ":
        return at
    limit = at + _LONGEST_GAP
    while at < limit and text.startswith(" ", at):
        at += 1
    return at


class Reader:
    """Code that stands where a table cannot, with the keys that it can begin at."""

    def __init__(self, read: Callable[[str, int], list[Match]], keys: Iterable[str] = (_ANY,)) -> None:
        self.read = read
        self.keys = frozenset(keys)


class Forms:
    """One module's forms. Each adds a pattern to a rule.

    The rule `piece` gives the `Parts` that the scanner joins. A `moment` is a piece that names a day or a time by
    itself, so other pieces can hold it ("until Friday"). No rule may lead back to itself: that keeps matching linear.
    """

    def __init__(self) -> None:
        self.rows: list[tuple[str, str, Builder | Parts]] = []

    def moment(self, fixed: Parts, *patterns: str) -> None:
        self.rule("moment", fixed, *patterns)

    def piece(self, fixed: Parts, *patterns: str) -> None:
        self.rule("piece", fixed, *patterns)

    def rule(self, name: str, build: Builder | Parts, *patterns: str) -> None:
        """`build` takes the pattern's values and may refuse with None; given as `Parts`, the values fill its fields."""
        self.rows += [(name, pattern, build) for pattern in patterns]

    def alias(self, name: str, *patterns: str) -> None:
        self.rule(name, lambda value=True: value, *patterns)

    def builds(self, name: str, *patterns: str) -> Callable[[AnyBuilder], AnyBuilder]:
        def register(build: AnyBuilder) -> AnyBuilder:
            self.rule(name, build, *patterns)
            return build

        return register


class _Element:
    def __init__(self, source: str) -> None:
        body = source.lstrip("~&!")
        flags = source[: len(source) - len(body)]
        self.tight = "~" in flags
        self.expects = True if "&" in flags else False if "!" in flags else None
        self.optional = body.endswith("?")
        body = body.removesuffix("?")
        self.gives = body[0] == "{"
        label, _, inner = body[1:-1].rpartition(":") if body[0] in "{[" else ("", "", "")
        self.name, _, self.separator = inner.partition(",")
        self.label = label or self.name
        self.words = () if self.name else tuple(body.replace("_", " ").split("|"))


class Grammar:
    def __init__(self, terms: Mapping[str, Table | Reader], *modules: Forms) -> None:
        self.terms = terms
        self.rules: dict[str, list[tuple[list[str], Builder | Parts]]] = {}
        for module in modules:
            for name, pattern, build in module.rows:
                self.rules.setdefault(name, []).append((pattern.split(), build))
        self._elements: dict[str, _Element] = {}
        self._words: dict[str, dict[str, list[str]]] = {}
        self._keys: dict[str, frozenset[str]] = {}
        self._openings: dict[str, list[list[frozenset[str]]]] = {}
        self._forms: dict[tuple[str, str], list[tuple[list[str], Builder | Parts]]] = {}

    def element(self, source: str) -> _Element:
        if source not in self._elements:
            self._elements[source] = _Element(source)
        return self._elements[source]

    def words(self, name: str, entries: Table) -> dict[str, list[str]]:
        if name not in self._words:
            index: dict[str, list[str]] = {}
            for word in entries:
                index.setdefault(_key_of(word), []).append(word)
            self._words[name] = index
        return self._words[name]

    def keys(self, name: str) -> frozenset[str]:
        """Every key at which `name` can begin."""
        if name not in self._keys:
            term = self.terms.get(name)
            if term is None:
                openings = [self._opening(sources) for sources, _ in self.rules[name]]
                self._keys[name] = frozenset().union(*{keys for opening in openings for keys in opening})
                self._openings[name] = openings
            else:
                self._keys[name] = term.keys if isinstance(term, Reader) else frozenset(self.words(name, term))
        return self._keys[name]

    def forms(self, name: str, key: str) -> Sequence[tuple[list[str], Builder | Parts]]:
        if key not in (known := self.keys(name)):
            if _ANY not in known:
                return ()
            key = _ANY
        if (name, key) not in self._forms:
            fitting = {keys for keys in set().union(*self._openings[name]) if key in keys or _ANY in keys}
            pairs = zip(self.rules[name], self._openings[name], strict=True)
            self._forms[name, key] = [form for form, opening in pairs if not fitting.isdisjoint(opening)]
        return self._forms[name, key]

    def _opening(self, sources: list[str]) -> list[frozenset[str]]:
        opening = []
        for element in map(self.element, sources):
            if element.expects is None:
                opening.append(self.keys(element.name) if element.name else frozenset(map(_key_of, element.words)))
                if not element.optional:
                    break
        return opening


class Matcher:
    """One grammar at work on one text. It remembers each result, so that backtracking repeats nothing."""

    def __init__(self, grammar: Grammar, text: str) -> None:
        self.grammar = grammar
        self.text = text
        self.known: dict[tuple[str, int], list[Match]] = {}

    def match(self, name: str, at: int) -> list[Match]:
        if (name, at) not in self.known:
            self.known[name, at] = self._match(name, at)
        return self.known[name, at]

    def _match(self, name: str, at: int) -> list[Match]:
        term = self.grammar.terms.get(name)
        if isinstance(term, Reader):
            return term.read(self.text, at)
        key = key_at(self.text, at)
        if term is not None:
            words = self.grammar.words(name, term).get(key, ())
            return [(at + len(word), term[word]) for word in words if self._has(word, at)]
        found: dict[Match, None] = {}
        for sources, build in self.grammar.forms(name, key):
            for end, values in self._row(sources, at):
                value = self._fill(build, sources, values) if isinstance(build, Parts) else build(*values)
                if value is not None:
                    found[end, value] = None
        return list(found)

    def _has(self, word: str, at: int) -> bool:
        if not self.text.startswith(word, at):
            return False
        following = self.text[at + len(word) : at + len(word) + 1]
        last = word[-1]
        return not (("a" <= last <= "z" and "a" <= following <= "z") or (last in DIGITS and "0" <= following <= "9"))

    def _row(self, sources: list[str], start: int) -> list[Match]:
        paths: list[Match] = [(start, ())]
        for source in sources:
            element = self.grammar.element(source)
            onward: list[Match] = []
            for at, values in paths:
                matches = self._element(element, at if element.tight else skip_gap(self.text, at))
                if not (matches or element.optional or element.expects is False):
                    continue
                if element.expects is not None:
                    matches = [(at, None)] if bool(matches) == element.expects else []
                elif element.optional:
                    matches = [*matches, (at, None)]
                onward += [(end, (*values, value) if element.gives else values) for end, value in matches]
            if not onward:
                return []
            paths = onward
        return paths

    def _element(self, element: _Element, at: int) -> list[Match]:
        if element.words:
            if not self.text.startswith(element.words, at):
                return []
            return [(at + len(word), None) for word in element.words if self._has(word, at)]
        return self._list(element, at) if element.separator else self.match(element.name, at)

    def _list(self, element: _Element, start: int) -> list[Match]:
        latest = {end: (value,) for end, value in reversed(self.match(element.name, start))}
        found: dict[int, tuple[object, ...]] = dict(latest)
        for _ in range(_LONGEST_LIST):
            longer: dict[int, Any] = {}
            for at, values in latest.items():
                for after, _separator in self.match(element.separator, skip_gap(self.text, at)):
                    for end, value in self.match(element.name, skip_gap(self.text, after)):
                        if end not in found:
                            found[end] = longer[end] = (*values, value)
            if not (latest := longer):
                break
        # What follows a list can claim its last item or two, so the stages in between are of no use.
        stages = list(found.items())
        return stages if len(stages) <= 5 else [*stages[:2], *stages[-3:]]

    def _fill(self, fixed: Parts, sources: list[str], values: tuple[Any, ...]) -> Parts | None:
        labels = [element.label for element in map(self.grammar.element, sources) if element.gives]
        parts = fixed
        for label, value in zip(labels, values, strict=True):
            if isinstance(value, Parts) and label not in Parts._fields:
                if (merged := merge(parts, value)) is None:
                    return None
                parts = merged
            elif value is not None:
                wants_several = getattr(NOTHING, label) == () and type(value) is not tuple
                parts = parts._replace(**{label: (value,) if wants_several else value})  # type: ignore[arg-type]
        return parts

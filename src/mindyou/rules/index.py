"""Searching an index for the few rules that could fire, without loading any rule. `indexing` builds the index."""

import json
from collections.abc import Callable
from itertools import compress

from mindyou.rules.facts import Facts

GRAM_BYTES = 4
_LARGE_TEXT = 32 * 1024
_FEW_LITERALS = 40
_SCANS_BEFORE_BUILDING = 4


class Index:
    """A parsed index of the rules for one kind of event. It never omits a rule that would fire."""

    def __init__(self, stored: str) -> None:
        self._names, self._unfiltered, tables, self._extra_needs = json.loads(stored)
        self._tables = {field: _Table(*table) for field, table in tables.items()}

    def candidates(self, facts: Facts) -> list[str]:
        """Return the names of the rules that could fire, highest priority first."""
        numbers = set(self._unfiltered)
        for field, table in self._tables.items():
            for text in facts.folded(field):
                numbers.update(table.rules_in(text))
        return [self._names[number] for number in sorted(numbers) if self._meets_extra_needs(number, facts)]

    def _meets_extra_needs(self, number: int, facts: Facts) -> bool:
        """Whether the event also holds the other literals that the index lists for this rule."""
        return all(
            any(literal in text for field, literal in need for text in facts.folded(field))
            for need in self._extra_needs.get(str(number), ())
        )


class _Table:
    """The literals to look for in one field, and the numbers of the rules that need each.

    A gram is the rarest four bytes of a literal, and serves as a quick first test. Literals too short to have one come
    last.
    """

    def __init__(self, literals: list[str], rules: list[int | list[int]], grams: str) -> None:
        self._literals = literals
        self._rules = rules
        self._grams = memoryview(bytes.fromhex(grams)).cast("I")
        self._scans = 0
        self._search: Callable[[str], list[int]] | None = None

    def rules_in(self, text: str) -> list[int]:
        """Return the numbers of the rules that have a literal in the text."""
        numbers: list[int] = []
        for position in self._present(text):
            needing = self._rules[position]
            numbers += [needing] if isinstance(needing, int) else needing
        return numbers

    def _present(self, text: str) -> list[int]:
        """Return the positions of the literals that the text holds."""
        positions = list(range(len(self._literals)))
        if len(positions) > _FEW_LITERALS:
            self._scans += 1
            # The automaton is slow to build, so build it only for a large text or for repeated searches.
            if not self._search and (len(text) > _LARGE_TEXT or self._scans == _SCANS_BEFORE_BUILDING):
                self._search = _aho_corasick(self._literals)
            if self._search:
                return self._search(text)
            grams = _grams(text)
            positions = [*compress(positions, map(grams.__contains__, self._grams)), *positions[len(self._grams) :]]
        return [position for position in positions if self._literals[position] in text]


def _grams(text: str) -> set[int]:
    """Return every run of four bytes in the text. They are read as integers, so that the loop runs in C."""
    data = memoryview(text.encode())
    grams: set[int] = set()
    for start in range(min(GRAM_BYTES, len(data))):
        grams.update(data[start : len(data) - (len(data) - start) % GRAM_BYTES].cast("I"))
    return grams


def _aho_corasick(literals: list[str]) -> Callable[[str], list[int]] | None:
    """Return a function that finds all the literals in one pass, or None if the library is not installed."""
    try:
        from ahocorasick_rs import BytesAhoCorasick, Implementation
    except ImportError:
        return None
    needles = [literal.encode() for literal in literals]
    automaton = BytesAhoCorasick(needles, implementation=Implementation.ContiguousNFA)
    overlap = max(map(len, needles))

    def search(text: str) -> list[int]:
        data = text.encode()
        found: set[int] = set()
        # The library lists every occurrence. Search in pieces, so that a repetitive text cannot exhaust memory.
        for start in range(0, len(data), _LARGE_TEXT):
            hits = automaton.find_matches_as_indexes(data[start : start + _LARGE_TEXT + overlap], overlapping=True)
            found.update(hit[0] for hit in hits)
        return list(found)

    return search

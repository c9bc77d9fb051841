"""Finding the few rules that could fire, without looking at any rule. `indexing.py` writes what this reads."""

import json
from collections.abc import Callable
from itertools import compress

from mindyou.rules.facts import Facts

GRAM_BYTES = 4
_LARGE_TEXT = 32 * 1024
_FEW_LITERALS = 40
_SCANS_BEFORE_BUILDING = 4


class Index:
    def __init__(self, stored: str) -> None:
        self._names, self._unfiltered, tables, self._further = json.loads(stored)
        self._tables = {field: _Table(*table) for field, table in tables.items()}

    def candidates(self, facts: Facts) -> list[str]:
        """The names of the rules that could fire, in the order in which they should be tried."""
        numbers = set(self._unfiltered)
        for field, table in self._tables.items():
            for text in facts.folded(field):
                numbers.update(table.rules_in(text))
        return [self._names[number] for number in sorted(numbers) if self._has_further(number, facts)]

    def _has_further(self, number: int, facts: Facts) -> bool:
        return all(
            any(literal in text for field, literal in need for text in facts.folded(field))
            for need in self._further.get(str(number), ())
        )


class _Table:
    """One field's literals. Those long enough to have a gram (four of their bytes) come first."""

    def __init__(self, literals: list[str], rules: list[int | list[int]], grams: str) -> None:
        self._literals = literals
        self._rules = rules
        self._grams = memoryview(bytes.fromhex(grams)).cast("I")
        self._scans = 0
        self._search: Callable[[str], list[int]] | None = None

    def rules_in(self, text: str) -> list[int]:
        numbers: list[int] = []
        for position in self._present(text):
            owners = self._rules[position]
            numbers += [owners] if isinstance(owners, int) else owners
        return numbers

    def _present(self, text: str) -> list[int]:
        positions = list(range(len(self._literals)))
        if len(positions) > _FEW_LITERALS:
            self._scans += 1
            # Building the automaton pays for a large text, or in a process that lives on.
            if not self._search and (len(text) > _LARGE_TEXT or self._scans == _SCANS_BEFORE_BUILDING):
                self._search = _aho_corasick(self._literals)
            if self._search:
                return self._search(text)
            grams = _grams(text)
            positions = [*compress(positions, map(grams.__contains__, self._grams)), *positions[len(self._grams) :]]
        return [position for position in positions if self._literals[position] in text]


def _grams(text: str) -> set[int]:
    """Every four bytes of the text, read as integers so that the loop runs in C."""
    data = memoryview(text.encode())
    grams: set[int] = set()
    for start in range(min(GRAM_BYTES, len(data))):
        grams.update(data[start : len(data) - (len(data) - start) % GRAM_BYTES].cast("I"))
    return grams


def _aho_corasick(literals: list[str]) -> Callable[[str], list[int]] | None:
    """A search for all the literals at once, where the library has a build for this system."""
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
        # It lists every occurrence, so pieces bound the memory that a repetitive text can take.
        for start in range(0, len(data), _LARGE_TEXT):
            hits = automaton.find_matches_as_indexes(data[start : start + _LARGE_TEXT + overlap], overlapping=True)
            found.update(hit[0] for hit in hits)
        return list(found)

    return search

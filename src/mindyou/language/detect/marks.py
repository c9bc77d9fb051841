"""Marks: single characters that stand for qualifiers in a sentence.

The readers take a mark for a time phrase, so "before I commit" may stand wherever "at 5pm" may, and its own words
("you", "if", 不用) cannot be mistaken for a sign that the sentence is no request.
"""

from collections.abc import Iterable

from mindyou.language.detect.request import Qualifier

MARKS = tuple(map(chr, (*range(0x01, 0x09), *range(0x0E, 0x1B))))
"""Control characters, which nobody types, and which count as neither white space nor Chinese."""
_BLANKED = str.maketrans(dict.fromkeys(MARKS, " "))

Placed = tuple[int, int, Qualifier]
"""A qualifier with its start and end in a text."""


def has_mark(text: str) -> bool:
    return not text.isprintable() and any(map(text.__contains__, MARKS))


def unmarked(text: str) -> str:
    """The text with a space for each mark."""
    return text.translate(_BLANKED) if has_mark(text) else text


class Marks:
    """The qualifiers of one passage, and which of them a request has used."""

    def __init__(self) -> None:
        self._qualifiers: dict[str, Qualifier] = {}

    def lift(self, text: str, found: Iterable[Placed]) -> str:
        """The text with a mark for each qualifier. Of two that overlap, the first is lifted."""
        pieces, kept_from = [], 0
        for start, end, qualifier in sorted(found, key=lambda placed: placed[0]):
            if start >= kept_from and len(self._qualifiers) < len(MARKS):
                mark = MARKS[len(self._qualifiers)]
                self._qualifiers[mark] = qualifier
                pieces += [text[kept_from:start], mark]
                kept_from = end
        return "".join([*pieces, text[kept_from:]])

    def within(self, text: str) -> dict[str, Qualifier]:
        return {mark: qualifier for mark, qualifier in self._qualifiers.items() if mark in text}

    def restored(self, text: str, without: Iterable[str] = ()) -> str:
        """The user's own words again, less those of the marks in `without`."""
        for mark in without:
            text = text.replace(mark, "")
        for mark, qualifier in reversed(self._qualifiers.items()):
            text = text.replace(mark, qualifier.words)
        return text

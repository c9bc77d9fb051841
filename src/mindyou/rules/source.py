"""A rule file's front matter as values that know their lines, and the complaints about them."""

import difflib
from collections.abc import Iterable
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.model.errors import Code, MindyouError
from mindyou.model.text import one_line, shorten

_MOST_KEYS = 100


class Entry(NamedTuple):
    key: str
    line: int
    value: "str | list[Entry] | dict[str, Entry]"


class Source:
    """The file being read: its name for messages, its warnings and the size of its patterns so far."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.warnings: list[Phrase] = []
        self.pattern_size = 0

    def warn(self, line: int, sentence: str, /, **values: object) -> None:
        self.warnings.append(phrase("rules.at", path=self.path, line=line, cause=_cause(sentence, values)))

    def error(self, line: int, sentence: str, code: Code = "invalid_file", /, **values: object) -> MindyouError:
        return MindyouError(code, "rules.at", path=self.path, line=line, cause=_cause(sentence, values))

    def text(self, entry: Entry) -> str:
        if not isinstance(entry.value, str):
            raise self.error(entry.line, "rules.not_text", key=entry.key)
        return entry.value

    def texts(self, entry: Entry) -> list[str]:
        """One value or a list of them, without the blank ones."""
        items = entry.value if isinstance(entry.value, list) else [entry]
        return [text for text in map(self.text, items) if text.strip()]

    def mapping(self, entry: Entry) -> dict[str, Entry]:
        if isinstance(entry.value, dict):
            if len(entry.value) > _MOST_KEYS:
                raise self.error(entry.line, "rules.too_many_keys", "limit_exceeded", limit=_MOST_KEYS)
            return entry.value
        if entry.value:
            raise self.error(entry.line, "rules.not_mapping", key=entry.key)
        return {}

    def choice(self, entry: Entry, known: Iterable[str]) -> str:
        word, choices = spelling(self.text(entry)), list(known)
        if word not in choices:
            shown = ", ".join(choices)
            raise self.error(
                entry.line, "rules.unknown_value", key=entry.key, value=word, near=nearest(word, choices), known=shown
            )
        return word


def spelling(word: str) -> str:
    return "_".join(word.lower().replace("-", " ").split())


def nearest(word: str, known: Iterable[str], likeness: float = 0) -> str:
    return next(iter(difflib.get_close_matches(word[:50], list(known), n=1, cutoff=likeness)), "")


def _cause(sentence: str, values: dict[str, object]) -> Phrase:
    shown = {name: shorten(one_line(value), 200) if isinstance(value, str) else value for name, value in values.items()}
    return Phrase(sentence, shown)

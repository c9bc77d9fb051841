"""What an import did, or in a dry run would do."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mindyou.catalogue import Language, Phrase, say
from mindyou.language.secrets import mask
from mindyou.model.text import clean, one_line


class Place(NamedTuple):
    path: str
    row: str
    """Empty for the file as a whole, whose messages name it themselves."""


class Comment(NamedTuple):
    place: Place
    message: Phrase

    def say(self, language: Language) -> str:
        """On one line and masked, since it may quote the source."""
        path, row = self.place
        text = (
            say(language, "transfer.at", path=path, row=row, cause=self.message) if row else self.message.say(language)
        )
        return mask(one_line(clean(text)))


class Renumbered(NamedTuple):
    old: int
    new: int
    title: str


@dataclass
class Report:
    reminders: int = 0
    rules: int = 0
    settings: int = 0
    present: int = 0
    """Reminders and rules that were there already."""
    overdue: int = 0
    """Of the reminders that were added."""
    renumbered: list[Renumbered] = field(default_factory=list)
    notes: list[Comment] = field(default_factory=list)
    refused: list[Comment] = field(default_factory=list)

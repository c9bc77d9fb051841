"""What a format's reader yields: rows, each of which is read, and may be refused, by itself."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from mindyou.catalogue import Language, Phrase, say
from mindyou.language.secrets import mask
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder
from mindyou.model.text import clean, one_line, shorten

_IDENTIFIER = re.compile(r"rem_([0-9]{8}_[0-9]{6}_[0-9]{3})_([0-9]{1,16})")


class Origin(NamedTuple):
    """What tells an exported reminder again in the store that it came from."""

    id: int
    created_at: datetime


class Twin(NamedTuple):
    """For a source that can give two records one id."""

    is_same: Callable[[Reminder], bool]
    """Whether the reminder that holds the alias came from this record."""
    alias: str
    """What it goes by if not."""


class Arrival(NamedTuple):
    reminder: Reminder
    """Its id is the number that it would like to keep, or 0."""
    deliveries: Sequence[Delivery] = ()
    notes: Sequence[Phrase] = ()
    origin: Origin | None = None
    twin: Twin | None = None


class RuleArrival(NamedTuple):
    text: str
    file_name: str
    """Names it in messages, and gives the rule its name if the text does not."""
    notes: Sequence[Phrase] = ()


class Change(NamedTuple):
    """Anything that is neither a reminder nor a rule."""

    make: Callable[[], object]
    is_setting: bool = True


class Remark(NamedTuple):
    """Nothing to take: it is there already, or is left behind on purpose."""

    notes: Sequence[Phrase] = ()


class Row(NamedTuple):
    label: str
    """Lets a person find it in the source."""
    read: Callable[[], Arrival | RuleArrival | Change | Remark]


class Source(NamedTuple):
    path: str
    rows: Sequence[Row]
    last_id: int = 0
    """The highest reminder id that the source has ever given out."""


def label(*parts: object) -> str:
    return shorten(one_line(clean(" ".join(str(part)[:200] for part in parts if part not in (None, "")))), 80)


def digest(*parts: object) -> str:
    """Part of stored aliases, so it must never change."""
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:20]


def identifier(reminder: Reminder) -> str:
    """It begins like one of Smart Reminder's ids, so that it serves there too."""
    return f"rem_{stamp(reminder.created_at)}_{reminder.id}"


def stamp(moment: datetime) -> str:
    return f"{moment:%Y%m%d_%H%M%S}_{moment.microsecond // 1000:03}"


def origin_of(text: str) -> Origin | None:
    found = _IDENTIFIER.fullmatch(text)
    try:
        return found and Origin(int(found[2]), datetime.strptime(found[1], "%Y%m%d_%H%M%S_%f").replace(tzinfo=UTC))
    except ValueError:
        return None


def is_from(arrival: Arrival, stored: Reminder | None) -> bool:
    """Two stores can make their first reminders in one millisecond, so an unedited one must have the same text too."""
    if stored is None or arrival.origin != (stored.id, stored.created_at):
        return False
    return stored.revision > 1 or arrival.reminder.revision > 1 or stored.text == arrival.reminder.text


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

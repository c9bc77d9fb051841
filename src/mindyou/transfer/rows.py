"""The values that an import passes around: the rows that a format yields, and the report on them."""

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
    """The id and creation time that a reminder had in the store that exported it."""

    id: int
    created_at: datetime


class Twin(NamedTuple):
    """How to keep a record whose id another record may have too, as happens in Smart Reminder."""

    is_same: Callable[[Reminder], bool]
    """Whether the reminder that holds the alias came from this record."""
    alias: str
    """The alias to use if it did not."""


class IncomingReminder(NamedTuple):
    """A reminder that was read from a source, with its history and any notes for the user."""

    reminder: Reminder
    """Its id is the one that it had in the source, which it keeps if that is free, or 0."""
    deliveries: Sequence[Delivery] = ()
    notes: Sequence[Phrase] = ()
    origin: Origin | None = None
    twin: Twin | None = None
    follows: bool = False
    """A second import brings the stored reminder up to date."""
    only_follows: bool = False
    """It is no reminder of its own, but an earlier import may have made it one, which must then close."""


class IncomingRule(NamedTuple):
    """The text of a rule that was read from a source."""

    text: str
    file_name: str
    """Names it in messages, and gives the rule its name if the text does not."""
    notes: Sequence[Phrase] = ()


class Change(NamedTuple):
    """A row that is neither a reminder nor a rule, such as a setting. Calling `make` stores it."""

    make: Callable[[], object]
    is_setting: bool = True


class Remark(NamedTuple):
    """A row with nothing to store: it is here already, or is left out on purpose."""

    notes: Sequence[Phrase] = ()


class Row(NamedTuple):
    """One item of a source. `read` parses it, or raises a refusal that affects no other row."""

    label: str
    """Names the row in messages, so that a person can find it in the source."""
    read: Callable[[], IncomingReminder | IncomingRule | Change | Remark]


class Source(NamedTuple):
    """The rows of one file."""

    path: str
    rows: Sequence[Row]
    last_id: int = 0
    """The highest reminder id that the source has ever given out."""


def label(*parts: object) -> str:
    """Join the parts into a short, one-line name for a row."""
    return shorten(one_line(clean(" ".join(str(part)[:200] for part in parts if part not in (None, "")))), 80)


def fingerprint(*parts: object) -> str:
    """Hash the parts into 20 hex digits. Stored aliases contain the result, so it must never change."""
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:20]


def identifier(reminder: Reminder) -> str:
    """Return the id by which a reminder is exported: `rem_<creation time>_<id>`.

    It has the shape of Smart Reminder's ids, so it is valid there too.
    """
    return f"rem_{id_digits(reminder.created_at)}_{reminder.id}"


def id_digits(moment: datetime) -> str:
    """Write a time as it appears in a `rem_` id: `20270104_100000_123`."""
    return f"{moment:%Y%m%d_%H%M%S}_{moment.microsecond // 1000:03}"


def origin_of(text: str) -> Origin | None:
    """Parse what `identifier` wrote. Return None for any other text."""
    found = _IDENTIFIER.fullmatch(text)
    try:
        return found and Origin(int(found[2]), datetime.strptime(found[1], "%Y%m%d_%H%M%S_%f").replace(tzinfo=UTC))
    except ValueError:
        return None


def is_export_of(incoming: IncomingReminder, stored: Reminder | None) -> bool:
    """Whether the incoming reminder is an export of this stored one.

    Two stores can make their first reminders in one millisecond, so an unedited one must have the same text too.
    """
    if stored is None or incoming.origin != (stored.id, stored.created_at):
        return False
    return stored.revision > 1 or incoming.reminder.revision > 1 or stored.text == incoming.reminder.text


class Place(NamedTuple):
    """Where in the import something happened."""

    path: str
    row: str
    """Empty for the file as a whole, whose messages name it themselves."""


class Comment(NamedTuple):
    """A note or a refusal, with the row that it is about."""

    place: Place
    message: Phrase

    def say(self, language: Language) -> str:
        """Return the place and the message on one line, with secrets masked because it may quote the source."""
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
    """What an import did, or in a dry run would do."""

    reminders: int = 0
    rules: int = 0
    settings: int = 0
    present: int = 0
    """Reminders and rules that were there already."""
    updated: int = 0
    """Reminders that have followed a change in their calendar."""
    overdue: int = 0
    """How many of the added reminders are overdue."""
    renumbered: list[Renumbered] = field(default_factory=list)
    notes: list[Comment] = field(default_factory=list)
    refused: list[Comment] = field(default_factory=list)

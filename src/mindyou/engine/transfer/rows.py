"""What a format's reader yields: rows, each of which is read, and may be refused, by itself."""

import hashlib
import json
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from mindyou.catalogue import Phrase
from mindyou.model.delivery import Delivery
from mindyou.model.reminder import Reminder
from mindyou.model.text import clean, one_line, shorten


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

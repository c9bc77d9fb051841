"""One record of another program's data, which a person may have edited by hand."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import TypeVar

from mindyou import files
from mindyou.catalogue import Phrase, phrase
from mindyou.engine.transfer.dates import read_stamp
from mindyou.model.errors import MindyouError
from mindyou.schedule import arguments
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import zone_named

Meaning = TypeVar("Meaning")

_FLAGS = {
    **dict.fromkeys(("1", "1.0", "true", "yes", "y", "on", "是"), True),
    **dict.fromkeys(("0", "0.0", "false", "no", "n", "off", "否"), False),
}
_NOTHING = ("", "null", "none")


class Record:
    """Keys match whatever their letter case, spaces and underscores. `notes` gathers what had to be passed over."""

    def __init__(self, value: object) -> None:
        if not isinstance(value, dict):
            raise MindyouError("invalid_file", "transfer.not_a_record", value=shown(value))
        self._values = {folded(key): each for key, each in value.items()}
        self.notes: list[Phrase] = []

    def get(self, name: str) -> object:
        value = self._values.get(folded(name))
        return files.decode(value, name) if isinstance(value, bytes) else value

    def has(self, name: str) -> bool:
        return folded(name) in self._values

    def require(self, *names: str) -> None:
        """For keys whose absence would change the meaning, so that a misspelt one is not taken for an empty one."""
        if not any(map(self.has, names)):
            raise MindyouError("invalid_file", "transfer.missing", field=names[0], name=names[0])

    def items(self, name: str) -> list[object]:
        value = self.get(name)
        if value is not None and not isinstance(value, list):
            raise self.bad(name)
        return value or []

    def text(self, name: str) -> str:
        value = self.get(name)
        if isinstance(value, dict | list):
            raise self.bad(name)
        return "" if value is None else str(value).strip()

    def word(self, name: str) -> str:
        word = unicodedata.normalize("NFKC", self.text(name)[:200]).lower()
        return "" if word in _NOTHING else word

    def choice(self, name: str, meanings: Mapping[str, Meaning], default: Meaning | None = None) -> Meaning:
        meaning = meanings.get(self.word(name)) if self.word(name) else default
        if meaning is None:
            value, known = shown(self.get(name)), ", ".join(meanings)
            raise MindyouError("invalid_file", "transfer.bad_choice", field=name, name=name, value=value, known=known)
        return meaning

    def flag(self, name: str, default: bool = False) -> bool:
        if self.word(name) and self.word(name) not in _FLAGS:
            raise self.bad(name)
        return _FLAGS.get(self.word(name), default)

    def number(self, name: str) -> float | None:
        if not self.word(name):
            return None
        if not re.fullmatch(r"[+-]?[0-9]{1,19}(\.[0-9]+)?", self.word(name)):
            raise self.bad(name)
        return float(self.word(name))

    def day(self, name: str, zone: str) -> date | None:
        if not self.word(name):
            return None
        moment = read_stamp(self.text(name), name).moment()
        return (moment.astimezone(zone_named(zone)) if moment.tzinfo else moment).date()

    def instant(self, name: str, zone: str | None = None) -> datetime:
        """`zone` is for a stamp with no offset. Without it, such a stamp is refused."""
        self.require(name)
        moment = read_stamp(self.text(name), name).moment()
        if moment.tzinfo is None and zone is None:
            raise MindyouError("invalid_file", "transfer.no_offset", field=name, name=name, value=shown(self.get(name)))
        return arguments.in_utc(moment if moment.tzinfo else moment.replace(tzinfo=zone_named(zone or "UTC")))

    def incidental_instant(self, name: str, zone: str) -> datetime | None:
        """A stamp that decides nothing, such as when the record was made. A bad one is not worth the reminder."""
        try:
            return self.instant(name, zone) if self.word(name) else None
        except MindyouError as error:
            self.notes.append(phrase("transfer.stamp_dropped", cause=error.phrase))
            return None

    def bad(self, name: str) -> MindyouError:
        return bad_value(name, self.get(name))


def bad_value(name: str, value: object) -> MindyouError:
    return MindyouError("invalid_file", "transfer.bad_value", field=name, name=name, value=shown(value))


def unknown_key(key: str, known: Iterable[str]) -> MindyouError:
    nearest = difflib.get_close_matches(key[:100].lower(), known, n=1, cutoff=0)[0]
    return MindyouError("invalid_file", "transfer.unknown_key", key=shown(key), nearest=nearest)


def peek(value: object, name: str) -> object:
    """A field of something that may not be a record at all."""
    if not isinstance(value, dict):
        return None
    return next((each for key, each in value.items() if folded(key) == folded(name)), None)


@lru_cache(maxsize=1024)
def folded(key: str) -> str:
    return re.sub(r"[\s_-]", "", key[:200]).lower()

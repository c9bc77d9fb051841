"""Reading JSON, fields and dates that a person may have edited by hand. What is ambiguous is refused."""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from typing import NamedTuple, TypeVar

from dateutil.parser import parserinfo

from mindyou import files
from mindyou.catalogue import Phrase, phrase
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NESTING_DEPTH
from mindyou.schedule import arguments
from mindyou.schedule.shown import shown
from mindyou.schedule.zones import zone_named

Meaning = TypeVar("Meaning")

_FLAGS = {
    **dict.fromkeys(("1", "1.0", "true", "yes", "y", "on", "是"), True),
    **dict.fromkeys(("0", "0.0", "false", "no", "n", "off", "否"), False),
}
_NOTHING = ("", "null", "none")

_WIDE = {"，": ",", "：": ":", "\u3000": " ", "\u00a0": " "}
# An unclosed string matches to the end of the text, which keeps the search linear.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_SLIPS = re.compile(rf"({_STRING})|//[^\n]*|([,，])(?=\s*+[\]}}])|[{''.join(_WIDE)}]", re.DOTALL)

_LONGEST = 100
_YEARS = range(1800, 9000)
_DATES = [
    re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{form}(?:(?:t|,? ?)(?P<clock>\D*\d.*))?")
    for form in (
        r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?!\d) ??[日号號]?",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<day>\d\d?)[-/.](?P<either>\d\d?)[-/.](?P<year>\d{4})(?!\d)",
        r"(?P<day>\d\d?)(?:st|nd|rd|th)?[- ](?P<month>[a-z]+)\.?,?[- ](?P<year>\d{4})(?!\d)",
        r"(?P<month>[a-z]+)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})(?!\d)",
    )
]
_CLOCK = re.compile(
    r"(?P<lead>上午|下午)? ?(?P<hour>\d\d|\d(?=:)):?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r" ?(?P<half>am|pm)? ?(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>[0-5]\d)?)?"
)
_MONTHS = parserinfo()


class Record:
    """One record's fields, found whatever the letter case, spaces and underscores of their keys.

    Each method reads a field as one type, or raises a refusal that names it. `notes` collects what was skipped.
    """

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
        """Refuse the record unless it has one of these keys, so that a misspelt key is not read as an empty one."""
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
        """Read a short value in lower case and half-width. `null` and `none` count as empty."""
        word = unicodedata.normalize("NFKC", self.text(name)[:200]).lower()
        return "" if word in _NOTHING else word

    def choice(self, name: str, meanings: Mapping[str, Meaning], default: Meaning | None = None) -> Meaning:
        """Return what the field's word means. An empty field gives `default`, or is refused if there is none."""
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
        """Read a date. A time with an offset gives its date in `zone`."""
        if not self.word(name):
            return None
        moment = read_date(self.text(name), name).moment()
        return (moment.astimezone(zone_named(zone)) if moment.tzinfo else moment).date()

    def instant(self, name: str, zone: str | None = None) -> datetime:
        """Read a required time. One with no offset is read in `zone`, or refused if that is None."""
        self.require(name)
        moment = read_date(self.text(name), name).moment()
        if moment.tzinfo is None and zone is None:
            raise MindyouError("invalid_file", "transfer.no_offset", field=name, name=name, value=shown(self.get(name)))
        return arguments.in_utc(moment if moment.tzinfo else moment.replace(tzinfo=zone_named(zone or "UTC")))

    def incidental_instant(self, name: str, zone: str) -> datetime | None:
        """Read a time that decides nothing, such as when the record was made. A bad one gives None and a note."""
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
    """Make the refusal for an unknown key, suggesting the nearest known one."""
    nearest = difflib.get_close_matches(key[:100].lower(), known, n=1, cutoff=0)[0]
    return MindyouError("invalid_file", "transfer.unknown_key", key=shown(key), nearest=nearest)


def peek(value: object, name: str) -> object:
    """Return a field as `Record` would find it, or None if it is missing or the value is not a record."""
    if not isinstance(value, dict):
        return None
    return next((each for key, each in value.items() if folded(key) == folded(name)), None)


@lru_cache(maxsize=1024)
def folded(key: str) -> str:
    """Reduce a key to the form in which keys are compared."""
    return re.sub(r"[\s_-]", "", key[:200]).lower()


class _Repeated(ValueError):
    pass


def parse_json(text: str, path: str) -> object:
    """Parse JSON as people save it. Refuse a key with two values, and nesting past the limit."""
    try:
        document = _loads(text)
    except RecursionError:
        raise too_deep(path) from None
    except _Repeated as error:
        raise MindyouError("invalid_file", "transfer.repeated_key", path=path, key=shown(error.args[0])) from None
    except ValueError as error:
        key = "transfer.not_json" if text.strip() else "transfer.empty_file"
        raise MindyouError("invalid_file", key, path=path, cause=error) from error
    level = [document]
    for _ in range(NESTING_DEPTH):
        level = [inner for outer in level for inner in _inside(outer) if isinstance(inner, dict | list)]
    if level:
        raise too_deep(path)
    return document


def too_deep(path: str) -> MindyouError:
    return MindyouError("limit_exceeded", "transfer.too_deep", path=path, limit=NESTING_DEPTH)


def _loads(text: str) -> object:
    """Parse JSON, allowing full-width punctuation, `//` comments and a comma after the last item."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, strict=False)
    except json.JSONDecodeError as error:
        if text[error.pos : error.pos + 1] not in (*_WIDE, "/", "]", "}", ","):
            raise
    mended = _SLIPS.sub(lambda found: found[1] or ("" if found[2] else _WIDE.get(found[0], "")), text)
    return json.loads(mended, object_pairs_hook=_without_repeats, strict=False)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build an object, refusing a key with two different values, since `json` would silently drop one."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise _Repeated(key)
    return found


def _inside(value: object) -> list[object]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


class WrittenDate(NamedTuple):
    """A date as it was written, with its clock time if it had one."""

    day: date
    clock: time | None
    """Aware if an offset was written."""

    def moment(self) -> datetime:
        return datetime.combine(self.day, self.clock or time())


def read_date(text: str, name: str) -> WrittenDate:
    """Read a date and an optional time in any common spelling. `name` is the field to name in a refusal."""
    words = " ".join(unicodedata.normalize("NFKC", text[:_LONGEST]).lower().split())
    found = next(filter(None, (form.fullmatch(words) for form in _DATES)), None)
    try:
        if found and len(text) <= _LONGEST and int(found["year"]) in _YEARS:
            return WrittenDate(_day(found.groupdict(), text, name), _clock(found["clock"]) if found["clock"] else None)
    except ValueError:
        pass
    raise MindyouError("invalid_file", "transfer.bad_date", field=name, name=name, value=shown(text))


def _day(parts: dict[str, str], text: str, name: str) -> date:
    """Build the date. In `a/b/2027`, the number over 12 is the day; if neither is, it is refused as ambiguous."""
    year, day = int(parts["year"]), int(parts["day"])
    if "either" not in parts:
        month = parts["month"]
        return date(year, int(month) if month.isdecimal() else _MONTHS.month(month) or 0, day)
    low, high = sorted((day, int(parts["either"])))
    if low != high and high <= 12:
        one, other = date(year, low, high), date(year, high, low)
        raise MindyouError(
            "invalid_file", "transfer.ambiguous_date", field=name, name=name, value=shown(text), one=one, other=other
        )
    return date(year, low, high)


def _clock(words: str) -> time:
    found = _CLOCK.fullmatch(words)
    if not found:
        raise ValueError(words)
    hour = int(found["hour"])
    if (half := found["lead"] or found["half"]) and hour <= 12:
        hour = hour % 12 + (12 if half in ("下午", "pm") else 0)
    zone = UTC if found["utc"] else None
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        zone = timezone(offset if found["sign"] == "+" else -offset)
    milliseconds = int((found["fraction"] or "")[:3].ljust(3, "0"))
    return time(hour, int(found["minute"]), int(found["second"] or 0), milliseconds * 1000, zone)

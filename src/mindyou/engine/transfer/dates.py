"""Written-out dates and time stamps, in the spellings that editors and spreadsheets leave. Nothing is guessed."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import NamedTuple

from dateutil.parser import parserinfo

from mindyou.model.errors import MindyouError
from mindyou.schedule.shown import shown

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


class Stamp(NamedTuple):
    day: date
    clock: time | None
    """Aware if an offset was written."""

    def moment(self) -> datetime:
        return datetime.combine(self.day, self.clock or time())


def read_stamp(text: str, name: str) -> Stamp:
    """`name` is the field's, for messages."""
    words = " ".join(unicodedata.normalize("NFKC", text[:_LONGEST]).lower().split())
    found = next(filter(None, (form.fullmatch(words) for form in _DATES)), None)
    try:
        if found and len(text) <= _LONGEST and int(found["year"]) in _YEARS:
            return Stamp(_day(found.groupdict(), text, name), _clock(found["clock"]) if found["clock"] else None)
    except ValueError:
        pass
    raise MindyouError("invalid_file", "transfer.bad_date", field=name, name=name, value=shown(text))


def _day(parts: dict[str, str], text: str, name: str) -> date:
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

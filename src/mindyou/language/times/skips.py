"""What an exception's words leave out: weekdays, dates, ranges, months, hours or public holidays. Texts are folded."""

import re
from collections.abc import Iterator
from datetime import date, time, timedelta
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.language.cues import holds
from mindyou.language.times import days, hours
from mindyou.language.times import parts as p
from mindyou.language.times.parts import Parts, merge
from mindyou.language.times.scan import Scanner
from mindyou.language.times.when import Setting
from mindyou.model.schedule import Skip

_HOLIDAYS = (
    "法定节假日",
    "法定假日",
    "法定假期",
    "公共假期",
    "节假日",
    "假日",
    "节日",
    "放假",
    "过节",
    "holidays",
    "holiday",
)
_AWAY = ("on holiday", "my holiday", "our holiday", "school holiday")
_DURING_FESTIVAL = ("期间", "假期", "长假", "放假", "那几天", "那周", "holiday", "break", "week")
# Words that would otherwise be read as times of their own.
_NOT_TIMES = (
    "except for", "but not", "but", "other than", "apart from", "aside from", "except", "excluding", "除了", "除去",
    "除外", "不含", "不包括", "跳过", "一次", "一下", "一声", "这两天", "这几天", "这三天", "这四天", "这五天",
    "那两天", "那几天", "那三天", "整周", "一整", "those days", "that day", "the one", "one",
)  # fmt: skip
_RANGES = ("to", "-", "~", "through", "thru", "until", "till", "到", "至", "--", "号到", "日到")
# In "weekends and school breaks" one of the things listed is not understood.
_UNKNOWN_ITEM = (
    r"§,? (?:and|or) (?:(?:on|the|public|bank|national|any|all|also|not|before|after|in|at|during) )*+\w|"
    r"§[和、及跟]\w|\w\w[和、]§|\b(?!but|so|except)\w+s (?:and|or) §"
)
_SYNONYMS = {
    "overnight": "at night",
    "lunch break": "lunchtime",
    "the week of": "week of",
    "午休": "中午",
    "双休日": "周末",
    "休息日": "周末和节假日",
}
_NIGHT = (time(22), time(7))
_PERIODS = {
    p.AM: (time(0), time(12)),
    p.FORENOON: (time(0), time(12)),
    p.EARLY_MORNING: (time(0), time(9)),
    p.SMALL_HOURS: (time(0), time(6)),
    p.MIDDAY: (time(12), time(14)),
    p.AFTERNOON: (time(12), time(18)),
    p.EVENING: (time(18), time(0)),
}
_CALENDAR_CYCLE = 28
_FESTIVAL_REACH = timedelta(9)


class _Named(NamedTuple):
    parts: Parts
    words: str
    before: str
    """The words since the last one."""
    after: str


def names_skips(text: str) -> bool:
    return _names_holidays(text) or bool(_scan(text)[0])


def unnamed(text: str) -> str:
    """The words that name nothing to leave out."""
    return _scan(text)[1].replace(",", " ")


def read_skips(text: str, setting: Setting, notes: list[Phrase]) -> list[Skip] | None:
    """None if anything that the words name cannot be left out exactly. Guesses are added to `notes`."""
    named, rest = _scan(text)
    if any(map(str.isdecimal, rest)) or holds(
        f" {rest} ", (" other ", " last ", " first ", " every ", "隔", "第", "最后")
    ):
        return None
    if holds(text, (" and ", " or ", *"和、及跟")) and re.search(_UNKNOWN_ITEM, _outline(text)):
        return None
    is_of_festival = any(each.parts.festival for each in named) and holds(text, _DURING_FESTIVAL)
    skips = [Skip(holidays=True)] if _names_holidays(text) and not is_of_festival else []
    if skips and not setting.in_china:
        return None
    for each in _with_ranges(named):
        when, spans = _days(each, text, setting), _hours(each, notes)
        if when is None or spans is None or (when, spans) == ([Skip()], [(None, None)]):
            return None
        skips += [day._replace(from_clock=first, to_clock=last) for day in when for first, last in spans]
    return skips or None


def _plainly(text: str) -> str:
    for words, plainer in _SYNONYMS.items():
        text = text.replace(words, plainer)
    return text


def _outline(text: str) -> str:
    """The text with § for each thing that it names."""
    text = _plainly(text)
    for words in (*(each.words for each in _scan(text)[0]), *_HOLIDAYS):
        text = text.replace(words, "§")
    return text


def _names_holidays(text: str) -> bool:
    return holds(_plainly(text), _HOLIDAYS) and not holds(text, _AWAY)


@lru_cache(maxsize=64)
def _scan(text: str) -> tuple[tuple[_Named, ...], str]:
    text = _plainly(text)
    for words in (*_HOLIDAYS, *_NOT_TIMES):
        if not words.isascii() or f" {words} " in f" {text.replace(',', ' ')} ":
            text = text.replace(words, " " * len(words))
    found = [each for each in Scanner(text).expressions(trusting=True) if _is_skippable(each.parts)]
    edges = [0, *(edge for each in found for edge in each[:2]), len(text)]
    gaps = [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    named = (_Named(each.parts, text[each.start : each.end], *gaps[at : at + 2]) for at, each in enumerate(found))
    return tuple(named), " ".join(gaps)


def _is_skippable(parts: Parts) -> bool:
    is_named = days.day_fields(parts) or parts.clocks or parts.window or parts.period or parts.starting or parts.until
    return bool(is_named or parts.lasting) and not parts.vague


def _with_ranges(named: tuple[_Named, ...]) -> Iterator[_Named]:
    """Two dates with "to" between them are one range."""
    joined: list[_Named] = []
    for each in named:
        last = joined[-1] if joined else None
        is_between = last is not None and last.before.endswith("between") and each.before == "and"
        if last and (each.before in _RANGES or is_between) and days.day_fields(each.parts):
            joined[-1] = last._replace(parts=last.parts._replace(until=each.parts))
        elif last and not last.parts.until and each.parts == Parts(until=each.parts.until, doubt=each.parts.doubt):
            joined[-1] = last._replace(parts=last.parts._replace(until=each.parts.until))
        else:
            joined.append(each)
    return iter(joined)


def _hours(named: _Named, notes: list[Phrase]) -> list[tuple[time | None, time | None]] | None:
    parts = named.parts
    if parts.window:
        opening, closing = hours.readings(parts.window[0], parts.period), hours.readings(parts.window[1], None)
        if not (opening and closing):
            return None
        last = min(closing, key=lambda seconds: (seconds - opening[0] - 1) % hours.DAY_SECONDS)
        return [(hours.as_time(opening[0]), hours.as_time(last))]
    if parts.clocks:
        readings = [hours.readings(clock, parts.period) for clock in parts.clocks]
        return [_around(each[0], named) for each in readings] if all(readings) else None
    if parts.period:
        first, end = _PERIODS.get(parts.period, _NIGHT)
        notes.append(phrase("times.usual_hours", first=first.isoformat("minutes"), last=end.isoformat("minutes")))
        return [(first, end)]
    return [(None, None)]


def _around(seconds: int, named: _Named) -> tuple[time, time]:
    """One clock time, or the rest of the day on one side of it."""
    if (
        named.words.startswith("after")
        or named.before.endswith(("after", "past"))
        or "后" in named.words[-1] + named.after[:2]
    ):
        return hours.as_time(seconds + 60), time(0)
    if "times.deadline" in named.parts.guesses or named.before.endswith("before"):
        return time(0), hours.as_time(seconds)
    return hours.as_time(seconds), hours.as_time(seconds + 60)


def _days(named: _Named, text: str, setting: Setting) -> list[Skip] | None:
    parts, today = named.parts, setting.today
    fields = days.day_fields(parts)
    if parts.starting or parts.until or parts.lasting or parts.last_day:
        span = _range(parts, today)
        return span and [Skip(first_day=span[0], last_day=span[1])]
    if not fields:
        return [Skip()]
    if fields <= {"weekdays", "weekend", "working"} and parts.nearest is None and parts.cycle in (None, p.WEEK):
        return [Skip(weekdays=parts.weekdays or (p.WEEKEND if parts.weekend else p.MONDAY_TO_FRIDAY))]
    if fields == {"months"} and not holds(text, ("那次", "这次", "今年", "this ", " one")):
        return [Skip(in_months=parts.months)]
    if fields == {"days"} and (parts.repeats or holds(text, ("month", "月"))):
        return [Skip(month_days=parts.days)]
    if fields == {"nth", "weekdays"} and min(parts.nth) > 0:
        month_days = tuple(day for day in range(1, 32) if (day + 6) // 7 in parts.nth)
        return [Skip(weekdays=parts.weekdays, month_days=month_days)]
    if fields == {"nth", "weekdays"} and parts.nth == (-1,):
        return _last_in_month(parts.weekdays, today)
    spans = [_stretch(each, today) for each in _singly(parts)]
    if parts.repeats or None in spans:
        return None
    return [_widened(*span, parts, named, text) for span in spans if span]


def _last_in_month(weekdays: tuple[int, ...], today: date) -> list[Skip]:
    """The month's last seven days. 22 February is one of them unless the year is a leap year, so it goes by date."""
    by_length = {31: (1, 3, 5, 7, 8, 10, 12), 30: (4, 6, 9, 11), 29: (2,)}
    skips = [Skip(weekdays, months, tuple(range(last - 6, last + 1))) for last, months in by_length.items()]
    borderline = (date(year, 2, 22) for year in range(today.year, today.year + _CALENDAR_CYCLE))
    meant = (day for day in borderline if day.isoweekday() in weekdays and days.month_end(day).day == 28)
    return [*skips, *(Skip(first_day=day, last_day=day) for day in meant)]


def _widened(first: date, last: date, parts: Parts, named: _Named, text: str) -> Skip:
    if named.before.endswith("week of") or named.after.startswith(("那周", "那一周")):
        return Skip(first_day=days.week_start(first), last_day=days.week_start(first) + timedelta(6))
    if parts.festival and holds(text, _DURING_FESTIVAL):
        return Skip(first_day=first - _FESTIVAL_REACH, last_day=first + _FESTIVAL_REACH, holidays=True)
    return Skip(first_day=first, last_day=last)


def _singly(parts: Parts) -> Iterator[Parts]:
    lists: list[list[tuple[int, ...]]] = [
        [(value,) for value in values] or [()] for values in (parts.months, parts.days, parts.weekdays)
    ]
    for months, month_days, weekdays in product(*lists):
        yield parts._replace(months=months, days=month_days, weekdays=weekdays)


def _range(parts: Parts, today: date) -> tuple[date, date] | None:
    opening = parts.starting or parts
    first = _stretch(opening, today) if days.day_fields(opening) or opening.offset else (today, today)
    if first is None:
        return None
    if parts.last_day:
        return first[0], first[0].replace(day=parts.last_day)
    if parts.lasting:
        return first[0], days.moved(first[0], parts.lasting, official=False) - timedelta(1)
    if parts.until is None:
        return None
    is_from_today = days.day_fields(parts.until) & {"days_ahead", "weeks_ahead", "months_ahead", "years_ahead"}
    last = _stretch(parts.until, today if is_from_today else first[0])
    return (first[0], last[1]) if last and last[1] >= first[0] else None


def _stretch(parts: Parts, today: date) -> tuple[date, date] | None:
    """The first and last day of what the words name: a day, a weekend, a week or a month."""
    fields = days.day_fields(parts)
    if parts.offset:
        return (day := days.moved(today, parts.offset, official=False)), day
    if fields <= {"weeks_ahead", "weekend"}:
        monday = days.week_start(today, parts.weeks_ahead or 0)
        return monday + timedelta(5 * parts.weekend), monday + timedelta(6)
    is_month = fields <= {"months", "months_ahead", "year", "years_ahead"}
    ruled = days.with_festival_rule(merge(parts, Parts(days=(-1,))) or parts if is_month else parts)
    found = next((day for day in days.candidates(ruled, today) if day >= today), None) if ruled else None
    return (found.replace(day=1) if is_month else found, found) if found else None

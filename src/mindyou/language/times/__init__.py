"""Time words in Chinese and English.

Text is folded (`folding`), the forms of each language (`zh/`, `en/`, `numeric`) turn runs of it into `Parts`, `scan`
joins neighbouring parts into expressions, and `resolve` sets one against the clock.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, time
from typing import NamedTuple

from mindyou.language.times.folding import fold, has_hanzi
from mindyou.language.times.parts import NOTHING, Parts, merge
from mindyou.language.times.resolve import resolve
from mindyou.language.times.scan import Effort, Scanner
from mindyou.language.times.when import Setting, When
from mindyou.model.limits import TEXT_CHARACTERS
from mindyou.model.schedule import OnGap
from mindyou.model.text import given_text
from mindyou.schedule.zones import name_of, zone_named

__all__ = ["Effort", "Found", "When", "combine", "find_times", "interval_in", "parse_time"]

_DAY_STARTS = time(5)


class Found(NamedTuple):
    start: int
    end: int
    when: When | None
    """None for words that are about a time but give none by themselves: 2月30号, 过几天, 提前二十分钟."""


def parse_time(text: str, *, now: datetime, day_starts: time = _DAY_STARTS, on_gap: OnGap = "skip") -> When | None:
    """The time that a phrase names, or None if it is unreadable, impossible or has words left that could change it.

    `now` is aware and gives the zone. A time in the past is read as what it says.
    """
    return combine([given_text(text, "text")], now=now, day_starts=day_starts, on_gap=on_gap)


def combine(
    texts: Sequence[str], *, now: datetime, day_starts: time = _DAY_STARTS, on_gap: OnGap = "skip"
) -> When | None:
    """Separate phrases read as one time, such as 明天 and 下午三点. None if they conflict."""
    setting = _setting(now, day_starts, on_gap, any(map(has_hanzi, texts)))
    parts = _merged(map(_read_phrase, texts))
    return parts and resolve(parts, setting)


def find_times(
    text: str, *, now: datetime, day_starts: time = _DAY_STARTS, on_gap: OnGap = "skip", effort: Effort | None = None
) -> list[Found]:
    """Every time expression in a sentence, each as long as it can be, with its leading preposition.

    There are none if the `effort` runs out, since some of a sentence's times could mislead.
    """
    setting = _setting(now, day_starts, on_gap, has_hanzi(text))
    expressions = list(Scanner(fold(text)).expressions(effort))
    if effort and effort.left <= 0:
        return []
    return [Found(start, end, resolve(parts, setting)) for start, end, parts in expressions]


def interval_in(text: str) -> int | None:
    """The seconds between repeats that a phrase asks for, even if they are too few for any schedule."""
    parts = _read_phrase(text)
    return parts.step if parts else None


def _setting(now: datetime, day_starts: time, on_gap: OnGap, chinese: bool) -> Setting:
    zone = name_of(now)
    return Setting(
        now.astimezone(zone_named(zone)), zone, now.date(), now.time() < day_starts, day_starts, on_gap, chinese
    )


def _read_phrase(text: str) -> Parts | None:
    folded = fold(text).strip() if len(text) <= TEXT_CHARACTERS else ""
    # A lone number could be minutes, an hour or a day.
    if not folded or (folded.isdecimal() and len(folded) <= 4):
        return None
    scanner = Scanner(folded)
    if whole := scanner.whole():
        return whole
    expressions = list(scanner.expressions())
    edges = [0, *(edge for start, end, _ in expressions for edge in (start, end)), len(folded)]
    if not expressions or any(map(scanner.could_change_time, edges[::2], edges[1::2])):
        return None
    return _merged(expression.parts for expression in expressions)


def _merged(pieces: Iterable[Parts | None]) -> Parts | None:
    parts: Parts | None = NOTHING
    for piece in pieces:
        parts = parts and piece and merge(parts, piece)
    return parts

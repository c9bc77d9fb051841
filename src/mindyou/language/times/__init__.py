"""Time words in Chinese and English.

Text is folded (`folding`), the forms of each language (`zh/`, `en/`, `numeric`) turn runs of it into `Parts`, `scan`
joins neighbouring parts into expressions, and `resolve` sets one against the clock. `several` composes what one rule
cannot hold, with `qualifiers` and `skips` for exceptions.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, time
from functools import lru_cache
from typing import NamedTuple

from mindyou.language.times.folding import fold, has_hanzi
from mindyou.language.times.parts import NOTHING, Parts, merge
from mindyou.language.times.resolve import resolve
from mindyou.language.times.scan import Effort, Scanner, may_qualify
from mindyou.language.times.when import Setting, When
from mindyou.model.limits import TEXT_CHARACTERS
from mindyou.model.schedule import OnGap, Skip
from mindyou.model.text import given_text
from mindyou.schedule.zones import name_of, zone_named

__all__ = [
    "Effort",
    "Found",
    "When",
    "combine",
    "find_times",
    "interval_in",
    "may_qualify",
    "parse_exceptions",
    "parse_time",
]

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
    """Separate phrases read as one time, such as 明天 and 下午三点. None if they conflict.

    A phrase that opens with a comma may also give another time, and one that opens with "and" or 和 does.
    """
    setting = _setting(now, day_starts, on_gap, any(map(has_hanzi, texts)))
    phrases = [_read_phrase(text) for text in texts]
    is_ahead = len(phrases) > 1 and any(parts and parts.shift and max(parts.shift) <= 0 for parts in phrases)
    is_another = any(text.startswith(("and ", "和", ",but ")) for text in texts)
    parts = None if is_another else _merged(phrases)
    if (parts and not is_ahead) or not all(map(_is_readable, texts)):
        return parts and resolve(parts, setting)
    from mindyou.language.times.several import read_several

    return read_several(texts, setting) or (parts and resolve(parts, setting))


def parse_exceptions(text: str, *, now: datetime) -> list[Skip] | None:
    """What some words leave out of a series: "weekends and holidays", 1月7日到9日, "except between 12 and 2".

    None if they name nothing, or anything that cannot be left out exactly. `now` is aware and gives the zone.
    """
    from mindyou.language.times.skips import read_skips

    text = given_text(text, "text")
    try:
        return (
            read_skips(fold(text), _setting(now, _DAY_STARTS, "skip", has_hanzi(text)), [])
            if _is_readable(text)
            else None
        )
    except (OverflowError, ValueError):
        # No such date: 2月30号 to the year 99999.
        return None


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


def _is_readable(text: str) -> bool:
    """A lone number could be minutes, an hour or a day."""
    words = text.strip()
    return 0 < len(words) <= TEXT_CHARACTERS and not (words.isdecimal() and len(words) <= 4)


@lru_cache(maxsize=64)
def _read_phrase(text: str) -> Parts | None:
    """None unless the phrase is one time or rule."""
    if not _is_readable(text):
        return None
    folded = fold(text).strip()
    scanner = Scanner(folded)
    if whole := scanner.whole():
        return whole
    if may_qualify(folded):
        from mindyou.language.times.qualifiers import find_qualifiers

        if find_qualifiers(folded):
            return None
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

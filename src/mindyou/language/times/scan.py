"""Finding time expressions in text: runs of pieces that agree with each other.

Besides `piece`, each grammar has these names:

    lead               may open an expression; true if it vouches for a doubtful one
    joiner, trailer    may stand between pieces; may close an expression
    cue                asks for a reminder, and so vouches for a doubtful expression beside it
    decoy              an ordinary word whose end looks like the start of a time: 一下 in 看一下周报
    modifier, every    left over beside an expression, they change it in a way that was not understood
    exception          the same, wherever it is left over
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mindyou.language.times.folding import has_hanzi
from mindyou.language.times.parts import ALONE, DOUBTFUL, FOLLOWS, SURE, Parts, merge
from mindyou.language.times.patterns import DIGITS, Grammar, Matcher, key_at, skip_gap

_MOST_PIECES = 10
_MOST_READINGS = 12
_MOST_FILLERS = 3
_LONGEST_NEIGHBOUR = 12
_NUMERALS = "零〇一二两三四五六七八九十廿百千"
_PUNCTUATION = " \n\r,.;:!?。、\"'“”「」()~…"
_QUALIFIER_HINTS = (
    "exc", "other than", "apart", "aside", "save for", "minus", "skip", "no", "never", "n't", "dont", "unless", "pause",
    "leave", " off", "quiet", "mute", "suspend", "weekend", "holiday", "saturday", "sunday", "done", "complet",
    "after i", "time i", "last", "from when", "除", "不", "别", "无需", "免", "算", "休息", "停", "取消", "跳过",
    "略过", "去掉", "完", "遇", "碰", "赶", "顺延", "假", "周末", "非工作日",
)  # fmt: skip


class Expression(NamedTuple):
    start: int
    end: int
    parts: Parts


class Effort:
    """How many more matches some searches may try between them. A page of numbers and commas would take seconds."""

    def __init__(self, left: int) -> None:
        self.left = left


def may_qualify(text: str) -> bool:
    """Whether `qualifiers` could find anything in a text in lower case."""
    return any(map(text.__contains__, _QUALIFIER_HINTS))


def _grammars(text: str) -> Iterator[Grammar]:
    chinese = has_hanzi(text)
    if not any(map(str.isalnum, text)):
        return
    if chinese:
        from mindyou.language.times.zh.grammar import CHINESE

        yield CHINESE
    if not chinese or _has_english_time_word(text):
        from mindyou.language.times.en.grammar import ENGLISH

        yield ENGLISH


def _has_english_time_word(text: str) -> bool:
    """Chinese prompts are full of English words, and few are worth the cost of loading a second grammar."""
    words = re.findall("[a-z]{2,}", text) if text != text.upper() else []
    if not words:
        return False
    from mindyou.language.times.en.words import TELLING

    return not TELLING.isdisjoint(words)


def _is_wordlike(character: str) -> bool:
    return character.isascii() and (character.isalnum() or character == "_")


class Scanner:
    def __init__(self, folded: str) -> None:
        self.text = folded
        self.matchers = [Matcher(grammar, folded) for grammar in _grammars(folded)]

    def whole(self) -> Parts | None:
        """The text as one expression, if it is nothing else."""
        start = len(self.text) - len(self.text.lstrip(_PUNCTUATION))
        found = self._longest(start, in_sentence=False)
        return found.parts if found and not self.text[found.end :].strip(_PUNCTUATION) else None

    def expressions(self, effort: Effort | None = None, *, trusting: bool = False) -> Iterator[Expression]:
        """`trusting` is for a text known to be about times, in which "sat" and "may" are no other words."""
        text, at = self.text, 0
        openings = frozenset().union(
            *(m.grammar.keys(name) for m in self.matchers for name in ("lead", "piece", "decoy"))
        )
        while at < len(text) and (effort is None or effort.left > 0):
            key = key_at(text, at)
            if key not in openings or not self._can_start(at):
                at += len(key)
                continue
            found = self._longest(at, in_sentence=not trusting)
            if found:
                found = self._without_next_day(found, trusting)
                yield found
            at = found.end if found else max(self._ends("decoy", at), default=at + len(key))
            for matcher in self.matchers:
                if effort:
                    effort.left -= len(matcher.known)
                matcher.known.clear()

    def _without_next_day(self, found: Expression, trusting: bool) -> Expression:
        """In 每天7点，周末9点 and "8am on Monday and Friday at 5pm" the last day goes with the hour after it."""
        joint = max(self.text.rfind(word, found.start, found.end) for word in (",", "、", "和", " and "))
        if joint < 0 or not found.parts.clocks:
            return found
        following = len(self.text) - len(self.text[found.end :].removeprefix("的话").lstrip(" 的是则就改成为到"))
        after = self._longest(following, in_sentence=True) if following < len(self.text) else None
        is_hour_next = after and after.parts.clocks and not after.parts.weekdays and after.parts.days_ahead is None
        is_cut_short = self.text.endswith(("周", "星期", "礼拜"), 0, found.end) and self.text.startswith(
            tuple("一二三四五六日天"), found.end
        )
        if not (is_hour_next or is_cut_short):
            return found
        shorter = Scanner(self.text[:joint])._longest(found.start, in_sentence=not trusting)
        return shorter if shorter and shorter.parts.clocks == found.parts.clocks else found

    def could_change_time(self, start: int, end: int) -> bool:
        """Whether this stretch, left over between expressions, holds words that bear on them."""
        stretch = self.text[start:end]
        first, last = end - len(stretch.lstrip(_PUNCTUATION)), start + len(stretch.rstrip(_PUNCTUATION))
        if first >= last:
            return False
        if self._ends("every", first) or (start > 0 and (self.text[first] in DIGITS or self._ends("modifier", first))):
            return True
        if end < len(self.text) and (self.text[last - 1] in DIGITS or self._ends_with("modifier", last)):
            return True
        return any(self._ends("exception", at) for at in range(first, last) if self._can_start(at))

    def _longest(self, start: int, *, in_sentence: bool) -> Expression | None:
        leads = [(start, False), *((end, bool(vouches)) for end, vouches in self._matches("lead", start))]
        vouched: dict[tuple[int, Parts], bool] = {}
        for at, vouches in leads:
            for end, parts in self._matches("piece", skip_gap(self.text, at)):
                if not in_sentence or parts.doubt < FOLLOWS:
                    vouched[end, parts] = vouched.get((end, parts), False) or vouches
        readings = [(end, parts._replace(doubt=SURE) if yes else parts) for (end, parts), yes in vouched.items()]
        readings.sort(key=lambda reading: reading[1].doubt == FOLLOWS)
        best: Expression | None = None
        for _ in range(_MOST_PIECES):
            readings = sorted(readings, key=lambda reading: -reading[0])[:_MOST_READINGS]
            for at, parts in readings:
                end = max(filter(self._can_end, self._past("trailer", at)), default=0)
                trusted = parts.doubt == SURE or not in_sentence
                if end > (best.end if best else 0) and (trusted or self._beside_cue(start, end)):
                    best = Expression(start, end, parts)
            readings = list(dict.fromkeys(self._extended(readings, ALONE if not in_sentence else FOLLOWS)))
            if not readings:
                break
        return best

    def _extended(self, readings: list[tuple[int, Parts]], most_doubt: int) -> Iterator[tuple[int, Parts]]:
        for end, parts in readings:
            for at in self._past("joiner", end):
                for after, piece in self._matches("piece", skip_gap(self.text, at)):
                    # In "Jan 29, 3 days ahead" the date is an event's, and more warnings may follow.
                    is_warning = piece.shift and max(piece.shift) <= 0 and "," in self.text[end:at]
                    if piece.doubt <= most_doubt and not is_warning and (merged := merge(parts, piece)):
                        yield after, merged._replace(doubt=SURE) if piece.doubt <= DOUBTFUL else merged

    def _past(self, name: str, start: int) -> list[int]:
        """`start`, and where each run of such words from there ends."""
        ends, latest = [start], [start]
        for _ in range(_MOST_FILLERS):
            latest = [end for at in latest for end in self._ends(name, skip_gap(self.text, at))]
            ends += latest
        return list(dict.fromkeys(ends))

    def _matches(self, name: str, at: int) -> list[tuple[int, Parts]]:
        return [match for matcher in self.matchers for match in matcher.match(name, at)]

    def _ends(self, name: str, at: int) -> list[int]:
        return [end for end, _ in self._matches(name, at)]

    def _ends_with(self, name: str, end: int) -> bool:
        starts = range(max(0, end - _LONGEST_NEIGHBOUR), end)
        return any(end in self._ends(name, at) for at in starts if self._can_start(at))

    def _beside_cue(self, start: int, end: int) -> bool:
        after = skip_gap(self.text, end + self.text.startswith(",", end))
        return bool(self._ends("cue", after)) or self._ends_with("cue", start - (self.text[start - 1 : start] == " "))

    def _can_start(self, at: int) -> bool:
        """Not inside a word, a number, a path or a version."""
        if at == 0:
            return True
        here, before = self.text[at], self.text[at - 1]
        if here in _NUMERALS:
            return before not in _NUMERALS and before != "第"
        if not _is_wordlike(here):
            return not (here in "+-@" and _is_wordlike(before))
        glued = before in ".-:" and at > 1 and _is_wordlike(self.text[at - 2]) and (before != ":" or here in DIGITS)
        return not (_is_wordlike(before) or before in "/\\#$¥=第" or glued)

    def _can_end(self, at: int) -> bool:
        last, following, beyond = self.text[at - 1], self.text[at : at + 1], self.text[at + 1 : at + 2]
        if not _is_wordlike(last) or not following:
            return True
        if following == ":":
            return not (last in DIGITS and beyond.isdecimal())
        return not (_is_wordlike(following) or following in "%=" or (following in "./-'" and _is_wordlike(beyond)))

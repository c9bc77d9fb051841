"""Where an English clause begins and ends."""

import re
from collections.abc import Iterator

from mindyou.language.cues import holds
from mindyou.language.detect.en.words import CONNECTIVES, FILLERS, POLITE
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_start
from mindyou.language.detect.work import is_work
from mindyou.language.verbs import opens_with_verb

_BREAK = r"[,;()—]|:(?! ?\d\d)| --? | (?=and |but |so |then |because )"
_BREAK_HINTS = (*",;()—:-", " and ", " but ", " so ", " then ", " because ")
_NEW_CLAUSE = (
    "i", "i'm", "i'll", "i've", "you", "we", "it", "it's", "then", "but", "so", "also", "now", "meanwhile", "because",
    "otherwise", "don't", "let's", "can", "could", "in", "for",
)  # fmt: skip


def lead_start(text: str, seen: str, place: int, clock: Clock) -> int:
    """The start of the clause, taking in earlier ones that hold only a time: "tomorrow, at 9, remind me"."""
    starts = [0, *(match.end() for match in _breaks(seen[:place], 0, clock))]
    start = starts.pop()
    while starts and is_bare(text[starts[-1] : start], clock):
        start = starts.pop()
    return start


def body_end(text: str, seen: str, start: int, clock: Clock) -> int:
    """The end of the action: where a new clause starts. Lists and "call the bank and ask" go on."""
    depth = 0
    for match in _breaks(seen, start, clock):
        mark, rest = match[0].strip(), seen[match.end() :].lstrip()
        depth += (mark == "(") - (mark == ")")
        if depth < 0:
            return match.start()
        if depth == 0 and _starts_a_clause(mark, rest) and not is_bare(text[start : match.start()], clock):
            return len(seen) if is_bare(text[match.end() :], clock) else match.start()
    return len(seen)


def is_bare(text: str, clock: Clock) -> bool:
    """Nothing but time words and politeness."""
    return not trim_start(" ".join(clock.without(text).split()), (*POLITE, *CONNECTIVES, *FILLERS))


def _breaks(seen: str, start: int, clock: Clock) -> Iterator[re.Match[str]]:
    """Not those between the numbers of "in 1, 2 and 4 hours"."""
    for match in re.compile(_BREAK).finditer(seen, start) if holds(seen, _BREAK_HINTS) else ():
        is_in_list = seen[match.end() :].lstrip().removeprefix("and ")[:1].isdecimal() and match[0] in (",", " ")
        is_in_list = is_in_list and seen[: match.start()].rstrip(",stndrh")[-1:].isdecimal()
        is_in_list = is_in_list or (match[0] == " " and seen.startswith("and ", match.end()))
        if not (is_in_list and any(span.start < match.start() < span.end for span in clock.find(seen))):
            yield match


def _starts_a_clause(mark: str, rest: str) -> bool:
    if mark in (":", ")"):
        return False
    words = rest.removeprefix("and ")
    first = words.partition(" ")[0]
    if not mark:
        return first in ("then", "but", "so", "because", "also", "meanwhile", "now")
    return (
        mark not in (",", "-")
        or first in _NEW_CLAUSE
        or is_work(words)
        or (opens_with_verb(words) and "," not in words)
    )

"""Reading the small values that conditions hold: keyword lists, time windows and patterns."""

import math
import re
import unicodedata

import regex

from mindyou.rules.patterns import Budget, OutOfTime, compiled, plain_alternatives
from mindyou.rules.source import Source

_CLOCK = r"(\d{1,2})(?:[:.](\d\d)(?::\d\d)?)?(am|pm)?"
_WINDOW = re.compile(rf"{_CLOCK}(?:[-~〜–—−]+|to|至|到){_CLOCK}", re.ASCII)
_PATTERN_SIZE = 20_000


def split_keywords(text: str) -> tuple[str, ...]:
    return tuple(word for part in re.split("[,，、;；\n]", text) if (word := part.strip()))


def looks_like_pattern(keyword: str) -> bool:
    """mini_agent's `keyword` is a pattern, but most often holds plain words such as `git`, `node.js` or `c++`."""
    return bool(re.search(r"[\\\[\](){}*?^$]|(?<!\+)\+(?!\+)", keyword))


def time_window(text: str) -> str | None:
    """As `HH:MM-HH:MM`, or None if it is not one."""
    found = _WINDOW.fullmatch("".join(unicodedata.normalize("NFKC", text).lower().split()))
    if not found:
        return None
    clocks = []
    for hour, minute, half in (found.groups()[:3], found.groups()[3:]):
        # `9-5` may mean a working day or twenty hours.
        if not (minute or half) or (half and int(hour) > 12):
            return None
        hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
        clocks.append(f"{hours:02}:{minute or '00'}")
    return "-".join(clocks) if all(clock <= "24:00" and clock[3:] < "60" for clock in clocks) else None


def check_pattern(pattern: str, line: int, source: Source) -> None:
    source.pattern_size += len(pattern)
    if source.pattern_size > _PATTERN_SIZE or source.pattern_size + (copies := _copies(pattern)) > _PATTERN_SIZE:
        raise source.error(line, "rules.pattern_too_large", "limit_exceeded", limit=_PATTERN_SIZE)
    source.pattern_size += copies
    plain = plain_alternatives(pattern)
    if plain is None:
        try:
            # Past the cache, which would otherwise fill with patterns that never run.
            compiled.__wrapped__(pattern)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise source.error(line, "rules.bad_pattern", pattern=pattern, problem=str(error)) from error
    if re.search(r"^\||\|$|\|\|", pattern) and (not all(plain) if plain else _matches_empty_text(pattern)):
        source.warn(line, "rules.matches_everything", pattern=pattern)


def _matches_empty_text(pattern: str) -> bool:
    try:
        return all(Budget().search(pattern, text) for text in ("", "\N{SNOWMAN}"))
    except OutOfTime:
        return False


def _copies(pattern: str) -> int:
    """The engine unrolls counted repeats as it compiles, and no timeout covers that."""
    on_groups = [int(count) or 1 for count in re.findall(r"\)\s*\{\s*(\d{1,12})", pattern)]
    on_others = [int(count) for count in re.findall(r"(?<!\))\{\s*(\d{1,12})", pattern)]
    return math.prod(on_groups) * max([1, *on_others])

"""Running users' regular expressions under a time limit. They ignore case, and a dot matches a newline."""

import math
import re
import time
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern

PATTERN_SECONDS = 0.25
EVENT_SECONDS = 1.0
PATTERN_SIZE = 20_000
# A pattern that was given less time than this has not been shown to be slow.
_FAIR_SECONDS = 0.05
_LEAST_SECONDS = 0.001
SPECIAL = "\\.^$*+?{}[]()|"


class OutOfTime(Exception):
    """A search was stopped. `slow` is True if the pattern is to blame, and False if it was given too little time."""

    def __init__(self, slow: bool) -> None:
        self.slow = slow


class Budget:
    """The time that all of one event's patterns share."""

    def __init__(self, seconds: float = EVENT_SECONDS) -> None:
        self._left = seconds

    def search(self, pattern: str, text: str) -> bool:
        """Whether the pattern matches anywhere in the text. Raises OutOfTime if it cannot tell in time."""
        # Allow only a share of what is left, so that several slow patterns still leave time for the quick ones.
        allowed = min(PATTERN_SECONDS, self._left / 4)
        if allowed < _LEAST_SECONDS:
            raise OutOfTime(slow=False)
        started = time.thread_time()
        try:
            return compiled(pattern).search(text, timeout=allowed) is not None
        except (TimeoutError, MemoryError):
            raise OutOfTime(slow=allowed >= _FAIR_SECONDS) from None
        finally:
            self._left -= time.thread_time() - started


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> "Pattern[str]":
    """Compile a pattern. The engine is imported here because it is slow to load, and most events need none."""
    import regex

    return regex.compile(pattern, regex.IGNORECASE | regex.DOTALL | regex.VERSION0, cache_pattern=False)


def unrolled_size(pattern: str) -> int:
    """Estimate how far counted repeats enlarge a pattern. The engine unrolls them, and compiling has no timeout."""
    on_groups = [int(count) or 1 for count in re.findall(r"\)\s*\{\s*(\d{1,12})", pattern)]
    on_others = [int(count) for count in re.findall(r"(?<!\))\{\s*(\d{1,12})", pattern)]
    return math.prod(on_groups) * max([1, *on_others])


def plain_alternatives(pattern: str) -> list[str] | None:
    """Return the texts of a pattern like `a|b\\.c`, which can be matched without the engine, or else None."""
    texts = [""]
    characters = iter(pattern)
    for character in characters:
        if character == "|":
            texts.append("")
            continue
        if character == "\\":
            character = next(characters, "x")
            if character.isalnum():
                return None
        elif character in SPECIAL:
            return None
        if not (character.isascii() or "\u3000" <= character <= "\u9fff" or character in "，：；！？（）"):
            return None
        texts[-1] += character
    return texts


def escape(text: str) -> str:
    """Return a pattern that matches the text. Unlike `re.escape`, it leaves spaces and dashes readable."""
    return "".join(f"\\{character}" if character in SPECIAL else character for character in text)


def from_glob(glob: str) -> str:
    """Return a pattern for the paths that end as the glob says, with either kind of slash."""
    rest = glob.removeprefix("./").lstrip("/")
    rest += "**" if rest.endswith("/") else ""
    signs = {"**/": r"(?:.*[/\\])?", "**": ".*", "*": r"[^/\\]*", "?": r"[^/\\]", "/": r"[/\\]"}
    if rest.count("{") == rest.count("}") > 0:
        signs |= {"{": "(?:", ",": "|", "}": ")"}
    pattern = r"(?:^|[/\\])"
    while rest:
        if rest[0] == "[" and (end := rest.find("]", 2)) > 0:
            pattern += rest[: end + 1].replace("[!", "[^", 1)
            rest = rest[end + 1 :]
            continue
        sign = next((sign for sign in signs if rest.startswith(sign)), rest[0])
        pattern += signs.get(sign) or escape(sign)
        rest = rest[len(sign) :]
    return pattern + "$"

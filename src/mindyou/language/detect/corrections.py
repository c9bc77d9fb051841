"""Saying a request again as it was meant: 明天3点，不对，4点 is for 4."""

import re
from itertools import pairwise

from mindyou.language.cues import plain
from mindyou.language.detect.time_words import has_clock, spelled
from mindyou.language.detect.timing import Clock

_RETRACTIONS = (
    "不对", "不對", "哦不", "啊不", "不是", "不", "说错了", "错了", "no", "no wait", "wait no", "sorry", "i mean",
    "sorry i mean", "actually", "make that", "no make that", "actually make that",
)  # fmt: skip
_SEPARATORS = str.maketrans(dict.fromkeys(",，、…-—", " "))


def corrected(text: str, clock: Clock) -> str:
    """The text with only the later time. If that is a bare clock time, it keeps the day of the earlier."""
    for earlier, later in pairwise(clock.find(text)):
        between = " ".join(plain(text[earlier.end : later.start]).translate(_SEPARATORS).split())
        if between.removesuffix("是").strip() in _RETRACTIONS:
            words = clock.on_day_of((text[earlier.start : earlier.end],), (text[later.start : later.end],))
            return text[: earlier.start] + spelled(words) + text[later.end :]
    return text


def unbracketed(text: str, clock: Clock) -> str:
    """Hours in brackets go on from the time before them: "three times a day (8am, 2pm, 8pm)"."""
    for match in reversed(list(re.finditer(r"[(（]([^()（）]+)[)）]", text))[:4]):
        before = text[: match.start()].rstrip()
        follows_time = any(span.end == len(before) for span in clock.find(before))
        if follows_time and has_clock(match[1]) and not clock.without(match[1]).strip(" ,，、"):
            text = f"{before} {match[1]}{text[match.end() :]}"
    return text


def reworded(text: str) -> str:
    """Two idioms in plain words: "don't let me push without testing" and "give me a 10 minute warning"."""
    forbidding = r"(?i)\b(?:don['’]?t|do not) let me (?!forget|miss)([^,.;]+?) (?:without|until I(?:['’]ve| have)?) "
    length = r"(?:\d+|five|ten|half an|an?|one|two)[- ](?:min|hour|day|week)\w*"
    notice = rf"(?i)\bgive me (?:an? )?({length})['’]?s? (?:warning|notice|heads[- ]up)"
    text = re.sub(forbidding, r"before I \1, nudge me about ", text, count=1)
    return re.sub(notice, lambda match: f"nudge me {match[1].replace('-', ' ')} before", text, count=1)

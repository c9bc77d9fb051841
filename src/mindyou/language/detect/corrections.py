"""Saying a request again as it was meant: 明天3点，不对，4点 is for 4."""

import re
from itertools import pairwise

from mindyou.language.cues import plain
from mindyou.language.detect.time_words import has_clock, spelled
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import PUNCTUATION, trim_end

_RETRACTIONS = (
    "不对", "不對", "哦不", "啊不", "不是", "不", "说错了", "错了", "no", "no wait", "wait no", "sorry", "i mean",
    "sorry i mean", "actually", "make that", "no make that", "actually make that",
)  # fmt: skip
_NO_LABELS = (
    "a an the my your this that another one new set add create make quick friendly gentle final last just no cancel "
    "delete remove move change update edit snooze stop i me need want send show list any all two three four five"
)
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


def respelled(text: str, clock: Clock) -> str:
    """The usual words for a slip of the keys, for 两回, and for a label: "pills reminder, 8pm daily"."""
    text = re.sub(r"(?i)\bev(?:ry|ey|rey|eyr)(?=(?:day)?\b)", "every", text)
    text = re.sub(r"(?<=[我点半各\d][一两三])回(?=[，,。]|$)", "次", text)
    text = re.sub(r"(工作日.{1,6}[点半])(?=周末.{1,6}点)", r"\1、", text)
    # The errand may come first, and a count stand in its place: 交费的事提醒我两次，….
    text = re.sub(r"^([^，,]{2,12}?)(?:这事儿?|的事儿?|这件事)提醒我[两三四]次(?=[，,])", r"提醒我\1", text)
    # Dictation has a space for the comma before a closing event: 等你弄完再提醒, 在下次部署前.
    text = re.sub(r"(?<=[^ -~]) (?=(?:等|在?下[次回])[^，,]{2,30}(?:再提醒|再叫|再说|(?:时候?|前)。?$))", "，", text)
    # An event after 设个提醒： is read as it is after 提醒我.
    text = re.sub(r"^(?:帮我|给我)?[留设记定]一?个提醒：([^，,]{2,40}(?:时候?|前))[，,]", r"\1提醒我", text)
    label = re.match(r"(?i)((?:[a-z]+ ){1,3})reminders?(?:[,:]| -|(?= every| daily)) (.+)", text)
    if label and set(label[1].lower().split()).isdisjoint(_NO_LABELS.split()) and not clock.find(label[1]):
        is_all_time = has_clock(label[2]) and not clock.without(label[2]).strip(PUNCTUATION)
        return f"remind me {trim_end(label[2])} about {label[1].strip()}" if is_all_time else text
    return text


def reworded(text: str) -> str:
    """Two idioms in plain words: "don't let me push without testing" and "give me a 10 minute warning"."""
    forbidding = r"(?i)\b(?:don['’]?t|do not) let me (?!forget|miss)([^,.;]+?) (?:without|until I(?:['’]ve| have)?) "
    length = r"(?:\d+|five|ten|half an|an?|one|two)[- ](?:min|hour|day|week)\w*"
    notice = rf"(?i)\bgive me (?:an? )?({length})['’]?s? (?:warning|notice|heads[- ]up)"
    text = re.sub(forbidding, r"before I \1, nudge me about ", text, count=1)
    return re.sub(notice, lambda match: f"nudge me {match[1].replace('-', ' ')} before", text, count=1)

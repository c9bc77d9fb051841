"""Words that ask for a reminder to come again until it is done: "every 10 minutes until I do", 没吃就每10分钟催一次.

A nag has a pace (how often) and an end (that it is done), in either order. Either may be left unsaid.
"""

import re
from collections.abc import Iterator

from mindyou.language.cues import holds
from mindyou.language.detect.marks import Placed
from mindyou.language.detect.request import Qualifier
from mindyou.language.detect.timing import Clock
from mindyou.language.times import interval_in

_EN_JOINT = r"(?:and |then |but |, ?)*"
_EN_AGAIN = (
    r"(?:keep (?:on )?(?:\w+ing(?: me)?|at me|at it)|(?:nag|bug|pester|remind|ping|nudge|chase|poke|prod|buzz|alert|"
    r"hound|ask) me|(?:nag|ping|nudge|re-?remind(?: me)?)(?= every)|repeat|again|(?:don't|do not) (?:stop|let up))"
)
_EN_PACE = r"(?:every|each) (?:[\w-]+ ){0,3}?\d*(?:m|mins?|minutes?|hours?|hrs?)\b"
_EN_DONE = (
    r"(?:until|till|til) (?:i(?:'ve| have)? (?:actually |finally )?(?:do|did|done|confirm|say|tell|reply|respond|"
    r"answer|ack|mark|take|taken|finish|get it done|(?:get|wake) up)|i(?:'m| am) (?:up|awake|done)|"
    r"(?:it's|it is|that's|its) (?:done|paid|sent|taken|submitted)|done)[^,;]*"
)
# These mean "until it is done" only beside a pace.
_EN_NOT_DONE = (
    r"(?:(?:until|till|til) i(?:'ve| have)?(?: \w+ (?:it|them))?|if i (?:don't|dont|do not|haven't|ignore|miss)"
    r"(?: (?:respond\w*|repl\w+|answer\w*|confirm\w*|react|(?:\w+ )?it))?)"
)
_ENGLISH = (
    rf"(?:{_EN_JOINT}{_EN_AGAIN}[^,;]{{0,40}}? |(?:and |then |, ?)+{_EN_PACE} |^{_EN_PACE} )?{_EN_DONE}|"
    rf"(?:{_EN_JOINT}{_EN_AGAIN} |(?:and |then |, ?)+){_EN_PACE},? {_EN_NOT_DONE}(?= *(?:[,;.!]|$))|"
    rf"{_EN_JOINT}{_EN_NOT_DONE},? (?:{_EN_AGAIN} )+{_EN_PACE}|"
    r"(?:, ?|and )+(?:keep (?:on )?(?:remind|nagg|bugg|ping|nudg|pester)ing|nag) me[^,;]*"
)

_ZH_LENGTH = r"(?:[\d一二两三四五六七八九十半]+|(?<=每)) ?个?半?(?:分钟?|小时|钟头|刻钟)"
_ZH_EVERY = rf"(?:之后|然后|接着|以后|并且?|就|再|你)*(?:每隔?|每过|隔)? ?{_ZH_LENGTH}[就再都来一]*"
_ZH_ONCE = r"我?(?:一[次遍下回声])?"
_ZH_PACE = rf"{_ZH_EVERY}(?:催|提醒|叫|喊|响|问){_ZH_ONCE}"
_ZH_DONE = (
    r"(?:一?直到|(?:一直)?[催叫喊]到)我?[^，,每]{0,6}(?:完|确认|回复|回应|说|了|好|醒|起来|起床|为止)[^，,提每]{0,6}"
)
_ZH_ENDED = rf"(?:{_ZH_DONE}|[^，,每 ]{{1,5}}[了完好醒来](?:为止|[才再就](?:停止?|算完?|罢休)))"
_CHINESE = (
    rf"(?:^|[，, （(]|(?=每)){_ZH_PACE}[，, ]?{_ZH_ENDED}|{_ZH_DONE}[，, ]?{_ZH_PACE}|{_ZH_DONE}|"
    r"[，,](?:如果|要是)?我?还?[没不][^，,用要]{1,6}?[，,]?(?:就|的话)[^，,]*(?:每|一直|继续|隔)[^，,]*|"
    rf"[，,][^，,]{{0,4}}(?:一直|反复|不停)(?:提醒|催|叫)[^，,]*|"
    rf"[，, ](?![^，,]*再催){_ZH_EVERY}催{_ZH_ONCE}(?=[，,吧哈谢。！!]*$)"
)
# An end that is not the doing of the errand.
_OTHER_ENDS = ("下班", "放假", "放学", "到家", "退休")


def nags(text: str, seen: str, start: int, clock: Clock) -> Iterator[Placed]:
    """The nags from `start` on, each with the comma before it. `seen` is the text's `view`."""
    has_english = holds(seen, ("til", "keep ", "nag ", "if i "))
    for pattern in [_CHINESE] * (not seen.isascii()) + [_ENGLISH] * has_english:
        for match in re.compile(pattern).finditer(seen, start):
            words = text[match.start() : match.end()]
            times = [words[span.start : span.end] for span in clock.find(words)]
            length = None if words.isascii() else re.search(_ZH_LENGTH, match[0])
            seconds = next(filter(None, map(interval_in, [*times, *([f"每{length[0]}"] if length else [])])), None)
            if seconds or not times:
                first = max(len(text[: match.start()].rstrip(" ,，")), start)
                is_sure = len(times) < 2 and not holds(match[0], _OTHER_ENDS)
                yield first, match.end(), Qualifier("nag", text[first : match.end()], seconds=seconds, is_sure=is_sure)

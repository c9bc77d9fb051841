"""The Chinese readers, put together."""

from mindyou.language.detect.reading import Grammar
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_start
from mindyou.language.detect.typed import Sentence
from mindyou.language.detect.zh.asking import asked
from mindyou.language.detect.zh.errands import stated
from mindyou.language.detect.zh.words import FILLERS, clean_action, clean_event


def _drafts(sentence: Sentence, clock: Clock) -> list[Draft]:
    if drafts := asked(sentence, clock):
        return drafts
    return [] if "提醒" in sentence.text else stated(sentence, clock)


def _without_cue(text: str) -> str:
    return trim_start(text, ("请", "记得", "提醒我", "通知我"))


GRAMMAR = Grammar(_drafts, clean_action, clean_event, _without_cue, FILLERS)

"""The Chinese readers, put together. The rarer ones load only when needed."""

from mindyou.language.cues import holds, plain
from mindyou.language.detect.reading import Grammar
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.typed import Sentence
from mindyou.language.detect.zh.asking import asked
from mindyou.language.detect.zh.words import FILLERS, clean_action, clean_event, tidy


def _drafts(sentence: Sentence, clock: Clock) -> list[Draft]:
    seen = plain(sentence.text)
    if holds(seen, ("提醒", "闹钟", "备忘", "个reminder", "倒计时")) and "提醒我" not in seen:
        from mindyou.language.detect.zh.setting import set_up

        if drafts := set_up(sentence, clock):
            return drafts
    if (drafts := asked(sentence, clock)) or "提醒" in seen:
        return drafts
    from mindyou.language.detect.zh.errands import stated

    return stated(sentence, clock)


GRAMMAR = Grammar(_drafts, clean_action, clean_event, tidy, FILLERS)

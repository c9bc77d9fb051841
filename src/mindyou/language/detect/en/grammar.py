"""The English readers, put together. The rarer one loads only when needed."""

from mindyou.language.detect.en.asking import asked
from mindyou.language.detect.en.words import FILLERS, clean_action, clean_event, tidy
from mindyou.language.detect.reading import Grammar
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.typed import Sentence


def _drafts(sentence: Sentence, clock: Clock) -> list[Draft]:
    if (drafts := asked(sentence, clock)) or "remind" in sentence.text.lower():
        return drafts
    from mindyou.language.detect.en.errands import stated

    return stated(sentence, clock)


GRAMMAR = Grammar(_drafts, clean_action, clean_event, tidy, FILLERS)

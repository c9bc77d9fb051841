"""The English readers, put together."""

from mindyou.language.detect.en.asking import asked
from mindyou.language.detect.en.errands import stated
from mindyou.language.detect.en.words import FILLERS, clean_action, clean_event
from mindyou.language.detect.reading import Grammar
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_start
from mindyou.language.detect.typed import Sentence


def _drafts(sentence: Sentence, clock: Clock) -> list[Draft]:
    if drafts := asked(sentence, clock):
        return drafts
    return [] if "remind" in sentence.text.lower() else stated(sentence, clock)


def _without_cue(text: str) -> str:
    return trim_start(text, ("please", "remind me"))


GRAMMAR = Grammar(_drafts, clean_action, clean_event, _without_cue, FILLERS)

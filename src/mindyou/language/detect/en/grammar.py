"""The English readers, put together. The rarer one loads only when needed."""

from collections.abc import Iterable

from mindyou.language.cues import holds, plain
from mindyou.language.detect.en.asking import asked
from mindyou.language.detect.en.cue_forms import find_cues
from mindyou.language.detect.en.words import FILLERS, clean_action, clean_event, tidy
from mindyou.language.detect.marks import Placed
from mindyou.language.detect.reading import Grammar
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.typed import Sentence

_CONDITION_HINTS = (
    "time", "when", "once", "before", "b4", "prior", "ahead of", "after ", "soon as", "the moment", "the minute",
    "the second", "the instant", "if ", "in case", "should", "end of", "next", "upon", "commit", "push", "deploy",
    "release", "merge",
)  # fmt: skip


def _drafts(sentence: Sentence, clock: Clock) -> list[Draft]:
    if (drafts := asked(sentence, clock)) or "remind" in sentence.text.lower():
        return drafts
    from mindyou.language.detect.en.errands import stated

    return stated(sentence, clock)


def _cues(seen: str) -> list[tuple[int, int]]:
    return [(cue.start, cue.end) for cue in find_cues(seen)]


def _conditions(text: str, clock: Clock) -> Iterable[Placed]:
    if not holds(plain(text), _CONDITION_HINTS):
        return ()
    from mindyou.language.detect.en.conditions import conditions

    return conditions(text, clock)


GRAMMAR = Grammar("en", "remind me to ", _cues, _conditions, _drafts, clean_action, clean_event, tidy, FILLERS)

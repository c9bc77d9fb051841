"""The Chinese readers, put together. The rarer ones load only when needed."""

from collections.abc import Iterable

from mindyou.language.cues import holds, plain
from mindyou.language.detect.marks import Placed
from mindyou.language.detect.reading import Grammar
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.detect.zh.asking import asked, find_cues
from mindyou.language.detect.zh.clauses import is_bare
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


def _cues(seen: str) -> list[tuple[int, int]]:
    return [cue.span() for cue, _ in find_cues(seen)]


def _conditions(text: str, clock: Clock) -> Iterable[Placed]:
    """Most requests are a time, a cue and an errand, and need no closer look."""
    seen = view(text)
    cues = _cues(seen)
    is_plain = len(cues) == 1 and is_bare(text[: cues[0][0]], clock)
    if not cues or (
        is_plain
        and not holds(clock.without(seen[cues[0][1] :]), (*"前后时完好了等", "下次", "下回", "如果", "要是", "一旦"))
    ):
        return ()
    from mindyou.language.detect.zh.conditions import conditions

    return conditions(text, clock)


GRAMMAR = Grammar("zh", "提醒我", _cues, _conditions, _drafts, clean_action, clean_event, tidy, FILLERS)

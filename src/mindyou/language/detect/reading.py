"""Making a request of a draft: its time read, its action clean."""

from collections.abc import Callable
from typing import NamedTuple

from mindyou.language.detect.request import Draft, Request
from mindyou.language.detect.timing import Clock, is_lead_time
from mindyou.language.detect.trimming import trim_end
from mindyou.language.detect.typed import Sentence
from mindyou.language.times import When


class Grammar(NamedTuple):
    """What one language contributes."""

    drafts: Callable[[Sentence, Clock], list[Draft]]
    clean_action: Callable[[str], str]
    clean_event: Callable[[str], str]
    """Like `clean_action`, for a statement that a cue points back to."""
    without_cue: Callable[[str], str]
    """Drops "remind me" from the start of a text."""
    fillers: tuple[str, ...]
    """Words that may lie between a cue and its time, or end a sentence."""


def read(draft: Draft, sentence: str, grammar: Grammar, clock: Clock) -> Request | None:
    rest, words = clock.part(draft.body, clock.words_in(draft.lead), fillers=grammar.fillers)
    action, time_words = grammar.clean_action(rest), words
    if draft.context and (not action or draft.shares_day or (words and all(map(is_lead_time, words)))):
        event = clock.part(draft.context)
        time_words = clock.join(event.words, words)
        words = (*(part for part in event.words if part in time_words or time_words[0] not in words), *words)
        if not action:
            action = grammar.clean_event(event.rest)
            sentence = sentence if draft.context in sentence else f"{draft.context} {sentence}"
    when = clock.read(time_words)
    if draft.needs_time and not _is_to_come(when, clock):
        return None
    said = time_text(words) or draft.condition
    action = action or draft.fallback or (trim_end(sentence) if said else "")
    return Request(f"{action} ({draft.person})" if draft.person else action, said, when, sentence)


def time_text(words: tuple[str, ...]) -> str:
    text = ""
    for part in words:
        text += f" {part}" if text and (text[-1] + part[0]).isascii() else part
    return text


def _is_to_come(when: When | None, clock: Clock) -> bool:
    if when is None:
        return False
    return (when.date, when.time or clock.now.time()) >= (clock.now.date(), clock.now.time())

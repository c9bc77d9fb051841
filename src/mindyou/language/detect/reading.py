"""Making a request of a draft: its time read, its action clean."""

from collections.abc import Callable
from typing import NamedTuple

from mindyou.language.cues import EN_EVENTS, ZH_ERRANDS, holds, plain
from mindyou.language.detect.half_of_day import read_for
from mindyou.language.detect.request import Draft, Request
from mindyou.language.detect.time_words import completes, has_day, is_lead_time, spelled
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.detect.work import is_work
from mindyou.language.times import When

_PLANS = ("有", "要", "得", "去", "约", "i have ", "i've got ", "we have ", "going to ", *ZH_ERRANDS, *EN_EVENTS)
# The day of a deadline, or of the event that is being prepared for, would be too late.
_DEADLINES = ("过期", "到期", "截止", "之前", "expire", " due ", "deadline", "runs out", " by ", "before ")
_PREPARING = (
    "买", "订", "准备", "预", "提前", "收拾", "约", "抢", "复习", "buy", "book", "order", "prep", "get ", "reserve",
    "pack", "study", "plan", "rsvp",
)  # fmt: skip


class Grammar(NamedTuple):
    """What one language contributes."""

    drafts: Callable[[Sentence, Clock], list[Draft]]
    clean_action: Callable[[str], str]
    clean_event: Callable[[str], str]
    """Like `clean_action`, for a statement that a cue points back to."""
    tidy: Callable[[str], str]
    """Like `clean_action`, but keeps every word that could be meant: for text with no cue to show where it starts."""
    fillers: tuple[str, ...]
    """Words that may lie between a cue and its time, or end a sentence."""


def read(draft: Draft, sentence: str, grammar: Grammar, clock: Clock) -> Request | None:
    given = (*clock.words_in(draft.lead), *filter(None, [draft.vouched]))
    rest, words = clock.part(draft.body, given, fillers=grammar.fillers)
    action = grammar.clean_action(rest)
    if draft.context and (not action or draft.points_back or (words and all(map(is_lead_time, words)))):
        event, words = _with_event(draft.context, words, clock)
        if not action:
            action = grammar.clean_event(event)
            sentence = sentence if draft.context in sentence else f"{draft.context} {sentence}"
    elif draft.earlier_request:
        words = clock.on_day_of(clock.words_in(draft.earlier_request)[:1], words)
    elif not (words or draft.condition or draft.needs_time) and draft.context and draft.context in sentence:
        words = _day_of_event(draft.context, action, clock)
    if draft.condition and not words:
        words = (draft.condition,)
    when = read_for(action or draft.fallback, sentence, words, clock)
    if draft.needs_time and not _is_to_come(when, clock) and not (draft.explicit and action and _is_open(words, when)):
        return None
    action = action or draft.fallback or (trim_end(sentence) if words else "")
    return Request(f"{action} ({draft.person})" if draft.person else action, spelled(words), when, sentence)


def _with_event(context: str, own: tuple[str, ...], clock: Clock) -> tuple[str, tuple[str, ...]]:
    """The event, and the words to read. An event keeps its own time when the reminder has another."""
    event = clock.part(context)
    if not event.words or all(completes(event.words, part, is_last=True) for part in own):
        return event.rest, event.words + own
    return context, clock.on_day_of(event.words, own)


def _day_of_event(context: str, action: str, clock: Clock) -> tuple[str, ...]:
    """明天三点开会，提醒我带电脑 is for tomorrow, but not for as late as three."""
    words = clock.part(context).words if holds(plain(context), _PLANS) else ()
    when = clock.read(words) if any(map(has_day, words)) else None
    if when is None or when.schedule.repeats or when.date <= clock.now.date():
        return ()
    if is_work(view(context)) or holds(plain(context), _DEADLINES) or plain(action).startswith(_PREPARING):
        return ()
    return (when.date.isoformat(),) if when.time else words


def _is_to_come(when: When | None, clock: Clock) -> bool:
    if when is None:
        return False
    return (when.date, when.time or clock.now.time()) >= (clock.now.date(), clock.now.time())


def _is_open(words: tuple[str, ...], when: When | None) -> bool:
    """A time was meant, though none can be read: "ping me later to…"."""
    return bool(words) and when is None

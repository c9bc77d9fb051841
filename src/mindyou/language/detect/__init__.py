"""Finding requests for reminders in what people type."""

from collections.abc import Iterator
from datetime import datetime, time

from mindyou.language import cues
from mindyou.language.detect.half_of_day import read_for
from mindyou.language.detect.reading import Grammar, read
from mindyou.language.detect.request import Draft, Request
from mindyou.language.detect.time_words import spelled
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import Sentence, cued_sentences
from mindyou.language.secrets import mask
from mindyou.model.schedule import OnGap
from mindyou.model.text import given_text, language_of

__all__ = ["Request", "detect", "split_time"]

_MOST_REQUESTS = 2
_LONGEST_CUED_TEXT = 1000
_OWN_FRAMING = ("<mindyou", "[SCHEDULE REMINDER")


def detect(message: str, *, now: datetime, day_starts: time = time(5)) -> list[Request]:
    """The two clearest requests for a new reminder, in the order typed. `now` is aware and gives the zone."""
    message = given_text(message, "message")
    if not cues.may_hold_request(message) or cues.holds(message, _OWN_FRAMING) or _is_todo_command(message):
        return []
    clock = Clock(now, day_starts, "skip")
    sentences = cued_sentences(mask(message))
    # The clock's effort is limited, so a short request is read before any pasted page can use it up.
    requests = {each: list(_requests(each, clock)) for each in sorted(sentences, key=lambda each: len(each.text))}
    found = [pair for sentence in sentences for pair in requests[sentence] if not _is_snooze(pair[1])]
    found = [pair for pair in found if pair[1].action] or found
    clearest: list[Request] = []
    for _, request in sorted(found, key=lambda pair: (not pair[0].explicit, pair[1].when is None)):
        if not any(_repeats(request, other) for other in clearest):
            clearest.append(request)
    in_order = [request for _, request in found]
    return sorted(clearest[:_MOST_REQUESTS], key=in_order.index)


def split_time(text: str, *, now: datetime, day_starts: time = time(5), on_gap: OnGap = "skip") -> Request:
    """Part a text that is known to be a reminder, with or without a cue, into its action and its time."""
    clock, text = Clock(now, day_starts, on_gap), mask(text).strip()
    grammar = _chinese() if language_of(text) == "zh" else _english()
    if len(text) <= _LONGEST_CUED_TEXT and "\n" not in text and cues.may_hold_request(text):
        for draft in grammar.drafts(Sentence(text, "", ""), clock)[:1]:
            request = read(draft, text, grammar, clock)
            if request and request.action and not _loses_words(draft, text, clock):
                return request
    rest, words = clock.part(text)
    if not words:
        return Request(text, "", None, text)
    action = grammar.tidy(rest) or text
    return Request(action, spelled(words), read_for(action, text, words, clock), text)


def _is_todo_command(message: str) -> bool:
    if not cues.may_hold_todo(message):
        return False
    from mindyou.language.todos import read_todo_commands

    return bool(read_todo_commands(message))


def _is_snooze(request: Request) -> bool:
    """十分钟后再提醒我 names nothing new: it moves the reminder that has just come up."""
    if request.action != trim_end(request.sentence):
        return False
    from mindyou.language.replies import read_reply

    reply = read_reply(request.sentence)
    return reply is not None and reply.kind == "change"


def _loses_words(draft: Draft, text: str, clock: Clock) -> bool:
    """In chat the rest of a sentence is other business; here all of it is the reminder."""
    ends_early = not trim_end(text).endswith(trim_end(draft.body))
    return ends_early or bool(draft.context and trim_start(clock.without(draft.body)))


def _requests(sentence: Sentence, clock: Clock) -> Iterator[tuple[Draft, Request]]:
    seen = cues.plain(sentence.text)
    meant = sentence._replace(text=_as_meant(sentence.text, seen, clock))
    for grammar in _grammars(seen):
        drafts = grammar.drafts(meant, clock)
        for earlier, draft in zip([None, *drafts], drafts, strict=False):
            in_turn = draft._replace(earlier_request=f"{earlier.lead} {earlier.body}") if earlier else draft
            if request := read(in_turn, sentence.text, grammar, clock):
                yield draft, request
        if drafts:
            return


def _as_meant(text: str, seen: str, clock: Clock) -> str:
    if not cues.holds(seen, ("不", "错了", " no", "sorry", "i mean", "actually", "make that")):
        return text
    from mindyou.language.detect.corrections import corrected

    return corrected(text, clock)


def _grammars(seen: str) -> Iterator[Grammar]:
    if cues.may_hold_chinese_request(seen):
        yield _chinese()
    if cues.may_hold_english_request(seen):
        yield _english()


def _repeats(request: Request, other: Request) -> bool:
    """The same request again, or the errand that an explicit request has already taken up."""
    from mindyou.language.overlap import same_errand

    if not same_errand(request.action, other.action):
        return False
    is_pointed_at = request.sentence != other.sentence and request.sentence in other.sentence
    return is_pointed_at or request.time_text in other.time_text


def _chinese() -> Grammar:
    from mindyou.language.detect.zh.grammar import GRAMMAR

    return GRAMMAR


def _english() -> Grammar:
    from mindyou.language.detect.en.grammar import GRAMMAR

    return GRAMMAR

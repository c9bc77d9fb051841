"""Finding requests for reminders in what people type, and saying which of their words were not understood.

Each sentence with a cue goes through the same steps:

    typed        which words are the user's own
    conditions   lift out what it waits for (`en/`, `zh/`), leaving a mark
    riders       lift out exceptions, further times and `nagging`, leaving marks
    drafts       each language finds the words around each cue (`en/`, `zh/`)
    lists        one cue may serve several errands
    reading      a draft's time is read and its action cleaned
    accounting   every time, exception or trigger word that is neither used nor the errand's is reported
    unread       a sentence that gave no request is reported too, if it seems to ask for one
"""

from collections.abc import Iterator
from datetime import datetime, time
from typing import NamedTuple

from mindyou.language import cues
from mindyou.language.detect.accounting import unplaced
from mindyou.language.detect.marks import Marks, unmarked
from mindyou.language.detect.reading import Grammar, Read, read
from mindyou.language.detect.request import Draft, Request, Understanding
from mindyou.language.detect.time_words import is_bare_clock
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import Sentence, cued_sentences
from mindyou.language.secrets import mask
from mindyou.model.schedule import OnGap
from mindyou.model.text import given_text, language_of

__all__ = ["Request", "Understanding", "detect", "split_time", "understand"]

_MOST_REQUESTS = 10
_MOST_WITH_STATED = 2
_LONGEST_CUED_TEXT = 1000
_OWN_FRAMING = ("<mindyou", "[SCHEDULE REMINDER")
_JOINTS = (
    *",，;；:：、(（—", " - ", " & ", " + ", " and ", " but ", " plus ", " then ", " or ", " also ", " with a", "还有",
    "以及", "然后", "另外",
)  # fmt: skip
_RIDER_HINTS = (
    "except", "unless", "minus", "aside from", "save for", "exclud", "other than", "apart from", "skip", " until i",
    " till i", " done", " if ", "complet", "after ", "again", "除", "完", "遇", "直到", "跳过", "不含", "不包括", " ",
)  # fmt: skip

_RESPELLING_HINTS = (
    "evry",
    "evey",
    "evrey",
    "eveyr",
    "回，",
    "回,",
    "事提醒我",
    "点周末",
    "半周末",
    " 等",
    " 在下",
    " 下次",
    " 下回",
    "个提醒：",
)
_PLAIN_REMINDERS = ("a reminder", "set ", "add ", "my reminder", "the reminder")


class _Passage(NamedTuple):
    """What one sentence asks for."""

    reads: list[Read]
    continued: list[str]
    """The later sentences that only add to it."""
    is_judged: bool
    """Its cue was understood, even if it asks for nothing: "tell me when you're done"."""


def understand(message: str, *, now: datetime, day_starts: time = time(5)) -> Understanding:
    """The requests for new reminders in a message, in the order typed, and the words that could not be placed.

    `now` is aware and gives the zone. The reading is sure when `unsure` is empty.
    """
    message = given_text(message, "message")
    if not cues.may_hold_request(message) or cues.holds(message, _OWN_FRAMING) or _is_todo_command(message):
        return Understanding([], [], [], [])
    clock = Clock(now, day_starts, "skip")
    sentences = cued_sentences(unmarked(mask(message)))
    # The clock's effort is limited, so a short request is read before any pasted page can use it up.
    passages = {each: _passage(each, clock) for each in sorted(sentences, key=lambda each: len(each.text))}
    found: list[Read] = []
    unread: list[str] = []
    taken: set[str] = set()
    for sentence in sentences:
        reads, continued, is_judged = passages[sentence]
        if sentence.text not in taken:
            found += [each for each in reads if not _is_snooze(each.request)]
            unread += [sentence.text] if not is_judged and _seems_to_ask(sentence.text, clock) else []
            taken.update(continued if reads else ())
    outside = [each.request.time_text for each in found if each.is_outside]
    requests, left_over = _clearest([each for each in found if not each.is_outside])
    unread += left_over
    unsure = [*(words for request in requests for words in request.unsure), *outside, *unread]
    return Understanding(requests, list(dict.fromkeys(unsure)), outside, list(dict.fromkeys(unread)))


def detect(message: str, *, now: datetime, day_starts: time = time(5)) -> list[Request]:
    """The requests of `understand`."""
    return understand(message, now=now, day_starts=day_starts).requests


def split_time(text: str, *, now: datetime, day_starts: time = time(5), on_gap: OnGap = "skip") -> Request:
    """Part a text that is known to be one reminder, with or without a cue, into its action and its time or trigger.

    The action loses no words but those of the cue and the time.
    """
    clock, text = Clock(now, day_starts, on_gap), mask(text).strip()
    grammar = _chinese() if language_of(text) == "zh" else _english()
    is_short = len(text) <= _LONGEST_CUED_TEXT and "\n" not in text and unmarked(text) == text
    if is_short and cues.may_hold_request(text):
        reads = _passage(Sentence(text, "", ""), clock).reads
        if len(reads) == 1 and reads[0].request.action and not _loses_words(reads[0], clock):
            return reads[0].request
    marks = Marks()
    body = _lifted(Sentence(grammar.cue + text, "", ""), grammar, marks, clock)[0].text if is_short else ""
    whole = grammar._replace(clean_action=grammar.tidy, fillers=())
    draft = Draft("", body[len(grammar.cue) :] if body.startswith(grammar.cue) else text, is_whole=True)
    found = read(draft, text, whole, clock, marks)
    if found is None:
        return Request(text, "", None, text)
    request = found.request._replace(unsure=unplaced(found, [found], clock))
    if found.is_outside:
        return Request(text, "", None, text, unsure=(request.time_text,))
    return request if request.time_text and found.names_errand else request._replace(action=text)


def _passage(sentence: Sentence, clock: Clock) -> _Passage:
    seen = cues.plain(sentence.text)
    meant = sentence._replace(text=_as_meant(sentence.text, seen, clock))
    for grammar in _grammars(seen):
        marks = Marks()
        marked, continued = _lifted(meant, grammar, marks, clock)
        drafts = _itemised(grammar.drafts(marked, clock), marked, grammar, marks, clock)
        whole = " ".join([sentence.text, *continued])
        reads: list[Read] = []
        earlier = ""
        for draft in drafts:
            reads += filter(None, [read(draft._replace(earlier_request=earlier), whole, grammar, clock, marks)])
            # A day holds for the rest of a list, until another is named.
            said = unmarked(f"{draft.lead} {draft.body}")
            earlier = earlier if earlier and is_bare_clock(clock.words_in(said)) else said
        if drafts:
            unsure = [each.request._replace(unsure=unplaced(each, reads, clock)) for each in reads]
            reads = [each._replace(request=request) for each, request in zip(reads, unsure, strict=True)]
            events = [each.trigger for each in marks.within(marked.text).values()]
            return _Passage(reads, continued, bool(reads) or any(each and each.kind == "turn_end" for each in events))
    return _Passage([], [], False)


def _lifted(sentence: Sentence, grammar: Grammar, marks: Marks, clock: Clock) -> tuple[Sentence, list[str]]:
    """The sentence with marks for its qualifiers, and the later sentences from which some were taken."""
    continued: list[str] = []
    seen = cues.plain(sentence.text)
    hints = _RIDER_HINTS if grammar.language == "zh" else _RIDER_HINTS[:-1]
    if sentence.onward or cues.holds(trim_end(seen, ("谢谢", "thanks", "please")), (*_JOINTS, *hints)):
        from mindyou.language.detect.riders import lift_riders

        sentence, continued = lift_riders(sentence, grammar, marks, clock)
    return sentence._replace(text=marks.lift(sentence.text, grammar.conditions(sentence.text, clock))), continued


def _itemised(drafts: list[Draft], sentence: Sentence, grammar: Grammar, marks: Marks, clock: Clock) -> list[Draft]:
    """The drafts with the sentences around them, and one for each errand of a list."""
    if not (drafts and drafts[-1].explicit):
        return drafts
    if not cues.may_hold_request(sentence.previous):
        drafts[0] = drafts[0]._replace(earlier=f"{sentence.previous}\n{drafts[0].earlier}".lstrip("\n"))
    # The last sentence before another request may name that one's errand.
    later = [each for each in sentence.onward if trim_end(each) not in drafts[-1].body]
    if later and cues.may_hold_request(later[-1]) and _passage(Sentence(later[-1], "", ""), clock).reads:
        later = later[:-2] if len(later) > 1 and not clock.find(later[-2]) else later[:-1]
    drafts[-1] = drafts[-1]._replace(tail="\n".join([drafts[-1].tail, *later]))
    if not any(_may_be_a_list(part, clock) for draft in drafts for part in (draft.body + draft.tail, draft.earlier)):
        return drafts
    from mindyou.language.detect.lists import itemised

    return [item for draft in drafts for item in itemised(draft, grammar, marks, clock)]


def _may_be_a_list(text: str, clock: Clock) -> bool:
    """A second errand has a time, after some joint."""
    joint = min((at for at in map(text.find, (*_JOINTS, "\n", "。")) if at >= 0), default=None)
    return joint is not None and bool(trim_start(text[joint:])) and bool(clock.find(text[joint:]))


def _clearest(found: list[Read]) -> tuple[list[Request], list[str]]:
    """The requests to store, each once, and the sentences of those that are too many.

    An errand that is merely stated only fills a message up to two, those with a time first.
    """
    found = [each for each in found if each.request.action] or found
    kept: list[Request] = []
    left_over = []
    for each in sorted(found, key=lambda each: (not each.draft.explicit, each.request.when is None)):
        if any(_repeats(each.request, other) for other in kept):
            continue
        if len(kept) < (_MOST_REQUESTS if each.draft.explicit else _MOST_WITH_STATED):
            kept.append(each.request)
        elif each.draft.explicit:
            left_over.append(each.request.sentence)
    return sorted(kept, key=[each.request for each in found].index), left_over


def _seems_to_ask(sentence: str, clock: Clock) -> bool:
    from mindyou.language.detect.unread import seems_to_ask

    return seems_to_ask(_as_meant(sentence, cues.plain(sentence), clock), clock)


def _is_todo_command(message: str) -> bool:
    if not cues.may_hold_todo(message):
        return False
    from mindyou.language.todos import read_todo_commands

    return bool(read_todo_commands(message))


def _is_snooze(request: Request) -> bool:
    """十分钟后再提醒我 names nothing new: it moves the reminder that has just come up."""
    if request.action != trim_end(request.sentence) or (request.when and request.when.schedule.repeats):
        return False
    from mindyou.language.replies import read_reply

    reply = read_reply(request.sentence)
    return reply is not None and reply.kind == "change"


def _loses_words(found: Read, clock: Clock) -> bool:
    """In chat the rest of a sentence is other business; here all of it is the reminder."""
    draft = found.draft
    has_other_errand = bool(draft.context and trim_start(clock.without(draft.body)))
    return found.is_outside or bool(trim_start(draft.tail)) or (has_other_errand and not found.event_words)


def _as_meant(text: str, seen: str, clock: Clock) -> str:
    if cues.holds(seen, ("(", "（")):
        from mindyou.language.detect.corrections import unbracketed

        text = unbracketed(text, clock)
    for mistyped in filter(seen.__contains__, cues.ZH_MISTYPED):
        text = text.replace(mistyped, "提醒我")
    for mistyped in cues.mistyped_reminds(seen):
        at = cues.plain(text).find(f"{mistyped} me")
        text = f"{text[:at]}remind{text[at + len(mistyped) :]}" if at >= 0 else text
    if cues.holds(seen, _RESPELLING_HINTS) or (" reminder" in seen and not cues.holds(seen, _PLAIN_REMINDERS)):
        from mindyou.language.detect.corrections import respelled

        text = respelled(text, clock)
    if cues.holds(seen, ("t let me ", " warning", " notice", " heads")):
        from mindyou.language.detect.corrections import reworded

        text = reworded(text)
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

    is_pointed_at = request.sentence != other.sentence and request.sentence in other.sentence
    if is_pointed_at and request.action in other.action:
        return True
    return same_errand(request.action, other.action) and (is_pointed_at or request.time_text in other.time_text)


def _chinese() -> Grammar:
    from mindyou.language.detect.zh.grammar import GRAMMAR

    return GRAMMAR


def _english() -> Grammar:
    from mindyou.language.detect.en.grammar import GRAMMAR

    return GRAMMAR

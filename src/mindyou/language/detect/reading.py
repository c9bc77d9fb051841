"""Making a request of a draft: its time read, its action clean."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mindyou.catalogue import Language
from mindyou.language.cues import EN_EVENTS, ZH_ERRANDS, holds, plain
from mindyou.language.detect.half_of_day import read_for
from mindyou.language.detect.marks import Marks, Placed
from mindyou.language.detect.request import Draft, Qualifier, Request
from mindyou.language.detect.time_words import completes, has_clock, has_day, is_lead_time, is_past, spelled
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import HIDDEN, Sentence, clauses, view
from mindyou.language.detect.work import is_work
from mindyou.language.times import When, interval_in
from mindyou.model.trigger import Trigger

_PLANS = ("有", "要", "得", "去", "约", "i have ", "i've got ", "we have ", "going to ", *ZH_ERRANDS, *EN_EVENTS)
# The day of a deadline, or of the event that is being prepared for, would be too late.
_DEADLINES = ("过期", "到期", "截止", "之前", "expire", " due ", "deadline", "runs out", " by ", "before ")
_PREPARING = (
    "买", "订", "准备", "预", "提前", "收拾", "约", "抢", "复习", "buy", "book", "order", "prep", "get ", "reserve",
    "pack", "study", "plan", "rsvp",
)  # fmt: skip
_INTENTIONS = ("忘", "要", "得", "该", "还没", "forg", "need", "have to", "has to", "gotta", "got to", "must", "should")
_PRONOUNS = ("it", "them")
_OWN_AFFAIRS = ("my ", "the ", "our ", "i ", "i've ", "there")
_LONGEST_ANTECEDENT = 120
_ALTERNATIVES = (" or ", "whichever", "latest", "otherwise", "failing that", "或", "最晚", "最迟", "先到", "要么")
_WITHOUT_OBJECT = tuple("换交续还取买缴办付")
_NAGGING = (" nag", " bugg", " pester", "催")
_USUAL_NAG = 1800


class Grammar(NamedTuple):
    """What one language contributes."""

    language: Language
    cue: str
    """Put before an errand, it makes a request."""
    cues: Callable[[str], list[tuple[int, int]]]
    """Where a `view` has words that ask to be reminded."""
    conditions: Callable[[str, Clock], Iterable[Placed]]
    drafts: Callable[[Sentence, Clock], list[Draft]]
    clean_action: Callable[[str], str]
    clean_event: Callable[[str], str]
    """Like `clean_action`, for a statement that a cue points back to."""
    tidy: Callable[[str], str]
    """Like `clean_action`, but keeps every word that could be meant: for text with no cue to show where it starts."""
    fillers: tuple[str, ...]
    """Words that may lie between a cue and its time, or end a sentence."""


class Read(NamedTuple):
    """A request, with what `accounting` needs to know of how it was made."""

    request: Request
    draft: Draft
    """Without the qualifiers that were used, and with the others in the user's words."""
    errand: str
    """What is left of the body once its time is cut out, before it is cleaned."""
    words: tuple[str, ...]
    """The time words that were used."""
    event_words: tuple[str, ...] = ()
    """Those of them that come from an earlier clause."""
    names_errand: bool = True
    doubts: tuple[str, ...] = ()
    """Qualifiers that could not be used, or only by a guess."""
    is_outside: bool = False
    """It waits for an event that only a watch can see, and is not to be stored."""

    @property
    def is_timed_last(self) -> bool:
        """Its time follows its errand, and so is less plainly its own than one beside the cue."""
        return bool(self.words) and trim_end(self.draft.body).endswith(self.words[0])


def read(draft: Draft, sentence: str, grammar: Grammar, clock: Clock, marks: Marks) -> Read | None:
    """The draft as a request, or None if it turns out to ask for something else."""
    own = marks.within(draft.lead + draft.body + draft.tail)
    riders = {mark: each for mark, each in own.items() if each.kind in ("time", "nag")}
    mark = next((mark for mark in own if mark not in riders), "")
    if mark:
        bare = _without(draft, marks, [*riders, mark])._replace(needs_time=False)
        found = _timed(bare, sentence, list(riders.values()), grammar, clock, waits=True)
        is_beside_cue = mark in draft.lead or draft.body.lstrip(" ,，").startswith(mark)
        if found and _waits_for(own[mark], found, is_beside_cue):
            return _waiting(found, own[mark], draft.needs_time)
    return _timed(_without(draft, marks, list(riders)), sentence, list(riders.values()), grammar, clock, waits=False)


def _without(draft: Draft, marks: Marks, used: list[str]) -> Draft:
    names = ("lead", "body", "context", "condition", "earlier", "tail")
    return draft._replace(**{name: marks.restored(getattr(draft, name), used) for name in names})  # type: ignore[arg-type]


def _waits_for(event: Qualifier, found: Read, is_beside_cue: bool) -> bool:
    """In "at 5pm to run the tests before I push" the time is the reminder's, and the event the errand's."""
    when = found.request.when
    if when is None or (is_beside_cue and not found.names_errand and event.words.isascii()):
        return True
    if event.kind != "trigger" or when.schedule.repeats:
        return False
    is_errands = plain(event.words).startswith("before") or plain(event.words).endswith("前")
    return is_beside_cue or not is_errands or holds(plain(found.request.sentence), _ALTERNATIVES)


def _waiting(found: Read, event: Qualifier, is_weak: bool) -> Read | None:
    request = found.request
    if event.kind != "trigger":
        is_outside = event.kind == "outside" or is_weak
        action = request.action or trim_end(request.sentence)
        return found._replace(
            request=request._replace(action=action, time_text=event.words, when=None), is_outside=is_outside
        )
    if event.trigger == Trigger("path"):
        # "That file" is the one last named.
        from mindyou.language.detect.trigger_words import path_in

        path = path_in(found.draft.earlier) or path_in(found.errand)
        event = event._replace(trigger=Trigger("path", path)) if path else Qualifier("condition", event.words)
        return _waiting(found, event, is_weak)
    assert event.trigger is not None
    if not request.action or (is_weak and not trim_end(found.errand, ("一下", "一声"))):
        # "Tell me when you're done" needs nothing of us, but "when it's done" may be a job in the background.
        is_outside = event.trigger.kind == "turn_end" and not event.is_sure
        return found._replace(request=request._replace(time_text=event.words), is_outside=True) if is_outside else None
    # With a time as well, whichever comes first fires it, which "tomorrow when I open it" does not mean.
    is_sure = event.is_sure and (request.when is None or holds(plain(request.sentence), _ALTERNATIVES))
    time_text = request.time_text if request.when else event.words
    return found._replace(
        request=request._replace(time_text=time_text, trigger=event.trigger),
        doubts=found.doubts if is_sure else (*found.doubts, event.words),
    )


def _timed(
    draft: Draft, sentence: str, riders: list[Qualifier], grammar: Grammar, clock: Clock, *, waits: bool
) -> Read | None:
    given = (*clock.words_in(draft.lead), *filter(None, [draft.vouched]))
    errand, words = clock.part(draft.body, given, fillers=grammar.fillers, is_settled=waits)
    riders = [each for each in riders if each.meaning or each.kind == "nag"]
    if riders and not words:
        # The only time may follow the errand in a clause of its own.
        words = tuple(each.meaning for each in riders[:1] if each.kind == "time")
        riders = riders[len(words) :]
    action = _with_antecedent(grammar.clean_action(errand), draft)
    event_words: tuple[str, ...] = ()
    is_relative = any(map(is_lead_time, words)) and (all(map(is_lead_time, words)) or not clock.read(words))
    if draft.context and (not action or draft.points_back or is_relative):
        context = _pointed_at(draft, clock, wants_time=is_relative or not (words or waits))
        event, event_words, words = _with_event(context, words, clock) if words or not waits else (context, (), ())
        if not action:
            action = grammar.clean_event(event)
            sentence = sentence if context in sentence else f"{context} {sentence}"
        elif is_relative and trim_end(trim_start(plain(action), ("去", "再")), ("一下",)) in _WITHOUT_OBJECT:
            action = f"{action}（{grammar.clean_event(event)}）"
    elif draft.earlier_request and not is_relative:
        words = clock.on_day_of(clock.words_in(draft.earlier_request)[:1], words)
    elif not (words or waits or draft.condition or draft.needs_time) and draft.context and draft.context in sentence:
        words = _day_of_event(draft.context, action, clock)
    if is_relative and not (event_words or clock.read(words)):
        # The event may follow: "remind me a day before to pack, the flight is on Friday".
        event_words = next(
            filter(None, (clock.part(each, is_statement=True).words for each in clauses(draft.tail))), ()
        )
        words = event_words + words
    if draft.condition and not words:
        words = (draft.condition,)
    words, nag, doubts = _with_riders(words, riders, clock)
    when = read_for(action or draft.fallback, sentence, words, clock)
    if draft.needs_time and not _is_to_come(when, clock) and not (draft.explicit and action and _is_open(words, when)):
        return None
    names_errand = bool(action)
    action = action or draft.fallback or (trim_end(sentence) if words else "")
    action = f"{action} ({draft.person})" if draft.person else action
    request = Request(action, spelled(words), when, sentence, nag=nag)
    return Read(request, draft, errand, words, event_words, names_errand, doubts)


def _with_riders(
    words: tuple[str, ...], riders: list[Qualifier], clock: Clock
) -> tuple[tuple[str, ...], int | None, tuple[str, ...]]:
    """The time words with each rider that can be read together with them, the nag, and the riders in doubt."""
    added = [each for each in riders if each.kind == "time"]
    nags = [each for each in riders if each.kind == "nag"]
    nag = next((each.seconds for each in nags if each.seconds), None)
    doubts = [each.words for each in riders if not each.is_sure]
    # Only a series has an occurrence to change. After a single time, 改成10点 may take that back.
    changes = [each.words for each in added if each.meaning.startswith((",改成", ",but "))]
    doubts += changes if changes and (first := clock.read(words)) and not first.schedule.repeats else []
    if nags and not nag:
        # "At 9, then every 10 minutes until I do it": the interval is the nag's.
        steps = [part for part in (*words, *(each.meaning for each in added)) if interval_in(part)]
        nag = interval_in(steps[-1]) if steps else _USUAL_NAG
        added = [each for each in added if each.meaning not in steps]
        words = tuple(part for part in words if part not in steps) or tuple(_start_of(s, clock) for s in steps[-1:])
        # With no pace, "until I finish the course" may be the end of a series instead.
        doubts += [] if steps or holds(plain(nags[0].words), _NAGGING) else [nags[0].words]
    if added and clock.read(every := (*words, *(each.meaning for each in added))):
        return every, nag, tuple(doubts)
    for rider in added:
        if clock.read((*words, rider.meaning)):
            words = (*words, rider.meaning)
        else:
            doubts.append(rider.words)
    return words, nag, tuple(doubts)


def _start_of(interval: str, clock: Clock) -> str:
    """Words for the first time of an interval, which may name its own start: 9点开始每10分钟."""
    when = clock.read((interval,))
    if when and (has_clock(interval) or holds(plain(interval), ("start", "from", "开始", "起"))):
        return f"{when.upcoming(1)[0]:%Y-%m-%d %H:%M}"
    return f"in {interval_in(interval)} seconds"


def _pointed_at(draft: Draft, clock: Clock, *, wants_time: bool) -> str:
    """The earlier words that a bare cue means. A remark may lie between: 明天三点面试，很重要，提前一小时提醒我."""
    said = [each for each in clauses(draft.earlier) if HIDDEN not in each or each.strip(HIDDEN + " ")]
    if len(said) < 2 or trim_end(draft.context) not in draft.earlier:
        return draft.context
    for clause in (draft.context, *reversed(said)):
        if wants_time and any(span.when and not is_past(clause) for span in clock.find(clause)):
            return clause
    if holds(plain(draft.context), _INTENTIONS) or clock.find(draft.context):
        return draft.context
    last_sentence = trim_end(draft.earlier).rpartition("\n")[2]
    meant = [clause for clause in clauses(last_sentence) if holds(plain(clause), _INTENTIONS)]
    return last_sentence[last_sentence.rfind(meant[-1]) :] if meant else last_sentence


def _with_event(context: str, own: tuple[str, ...], clock: Clock) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """The event, its time words, and all the words to read. It keeps its own time when the reminder has another."""
    event = clock.part(context, is_statement=True)
    is_ahead = any(map(is_lead_time, own)) and clock.read(event.words + own)
    if not event.words or is_ahead or all(completes(event.words, part, is_last=True) for part in own):
        # Only the start of a range is scheduled, so its words stay.
        when = clock.read(event.words)
        is_range = when is not None and any(note.key == "times.range" for note in when.notes)
        return context if is_range else event.rest, event.words, event.words + own
    return context, (), clock.on_day_of(event.words, own)


def _with_antecedent(action: str, draft: Draft) -> str:
    """After "my passport expires in June", the words "renew it" would mean nothing later, so they keep that clause."""
    said = trim_start(
        trim_end(draft.earlier).rpartition("\n")[2],
        ("and", "also", "oh", "so", "but", "unrelated", "btw", "ok", "hey", "anyway", "ugh"),
    )
    is_own_affair = (
        plain(said).startswith(_OWN_AFFAIRS) and not is_work(view(said)) and len(said) <= _LONGEST_ANTECEDENT
    )
    return f"{action} ({said})" if is_own_affair and set(action.lower().split()[1:4]) & set(_PRONOUNS) else action


def _day_of_event(context: str, action: str, clock: Clock) -> tuple[str, ...]:
    """明天三点开会，提醒我带电脑 is for tomorrow, but not for as late as three."""
    words = clock.part(context, is_statement=True).words if holds(plain(context), _PLANS) else ()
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

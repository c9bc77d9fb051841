"""Telling the words that say when to remind from time words that belong to the action."""

import re
from datetime import datetime, time
from typing import NamedTuple

from mindyou.language.cues import EN_EVENTS, holds, plain
from mindyou.language.detect.marks import MARKS, has_mark
from mindyou.language.detect.time_words import (
    VAGUE,
    completes,
    has_clock,
    has_day,
    is_bare_clock,
    is_lead_time,
    is_past,
    is_vague,
)
from mindyou.language.detect.trimming import PUNCTUATION, trim_end, trim_start
from mindyou.language.detect.typed import view
from mindyou.language.times import Effort, Found, When, combine, find_times
from mindyou.model.schedule import OnGap

_ROUTINES = (
    "after work", "after school", "after class", "after lunch", "after dinner", "before work", "before school",
    "before bed",
)  # fmt: skip
_MOST_TIMES = 24
_PARTICLES = ("吧", "啊", "哈", "哦", "呀", "好吗", "谢谢", "的事")
_MOST_MATCHES = 60_000
_LONG_UNITS = (" day", " week", " month")
_CYCLE = r"每[天日]|每?个?工作日|每个?(?:周|星期|礼拜).|every \w*day|daily"
_SAME_DAY = ("on the same day", "the same day", "same day", "同一天", "同日")
_SETTING_HANZI = ("是", "改到", "改成", "改为", "推到", "挪到", "推迟到", "延到", "提前到", "定在", "改在", "安排在")
_MOVING_VERBS = ("move", "reschedule", "change", "push", "postpone", "shift", "switch", "extend", "bump", "set")
_BOOKING_VERBS = ("book", "reserve", "order")
_BOUNDS = ("until ", "till ", "starting ", "beginning ", "for the next ", "for the rest ", "between ")
_DATING = ("from ", "up to ", "up until ", "since ", "dated ", "of ", "through ", "ending ")
_ARRANGING = (
    "cancel", "confirm", "book", "reschedule", "prep", "rsvp", "skip", "decline", "accept", "plan", "schedule",
    "arrange", "reserve", "organi", "set up", "invite",
)  # fmt: skip
# A Chinese time stands before its verb, so inside an errand it is the errand's own unless one of these opens it.
_BEFORE_TIME_HANZI = (
    "我",
    "要",
    "得",
    "在",
    "和",
    "跟",
    "同",
    "给",
    "把",
    "让",
    "陪",
    "需要",
    "必须",
    "别忘",
    "这",
    "那",
)
_LIST_JOINTS = (
    "", ",", "，", "、", "and", ", and", "&", "+", "/", "plus", "and then", ", then", "then", "and again",
    ", and again", "and also", "as well as", "和", "跟", "与", "及", "以及", "还有", "，还有", "各一次，",
)  # fmt: skip
INNER_CLAUSES = (
    " is ", " are ", " will ", " i ", " i'm ", " i'll ", " we ", " we're ", " we'll ", " it's ", " he's ", " she's ",
    " they're ", " if ", " whether ", " which ",
)  # fmt: skip
"""Signs that an errand holds a statement, to which a time at its end may belong: "tell Jo I'm off on Friday"."""
# After one of these verbs, a time is part of what is said or bought.
_OBJECT_HANZI = ("说", "问", "告诉", "确认", "商量", "买", "订")
_DETERMINERS = ("my", "the", "a", "an", "our", "his", "her", "their", "your", "about", "of")


class Timed(NamedTuple):
    """A text parted into the time that it gives and the rest."""

    rest: str
    words: tuple[str, ...]


class Clock:
    """Reads time words as of one moment."""

    def __init__(self, now: datetime, day_starts: time, on_gap: OnGap) -> None:
        self.now = now
        self.day_starts = day_starts
        self.on_gap = on_gap
        self._effort = Effort(_MOST_MATCHES)
        self._found: dict[str, list[Found]] = {}
        self._combined: dict[tuple[str, ...], When | None] = {}
        self._meanings: dict[str, When | None] = {}

    @property
    def is_spent(self) -> bool:
        """A page of numbers has used up the effort allowed, and no more times will be found."""
        return self._effort.left <= 0

    def find(self, text: str) -> list[Found]:
        """Time words outside quotations, vague ones included, in order."""
        if not text.strip(PUNCTUATION):
            return []
        if text not in self._found:
            self._found[text] = self._search(view(text))
        return self._found[text]

    def _search(self, seen: str) -> list[Found]:
        found = find_times(seen, now=self.now, day_starts=self.day_starts, on_gap=self.on_gap, effort=self._effort)
        self._meanings.update((seen[span.start : span.end], span.when) for span in found)
        for words in filter(seen.__contains__, VAGUE):
            start, end = seen.find(words), seen.find(words) + len(words)
            is_word = not words.isascii() or not (seen[start - 1 : start].isalpha() or seen[end : end + 1].isalpha())
            is_word = is_word and not seen.endswith(("没", "as "), 0, start)
            if is_word and not any(start < other.end and other.start < end for other in found):
                found.append(Found(start, end, None))
        if has_mark(seen):
            found += [Found(at, at + 1, None) for at, character in enumerate(seen) if character in MARKS]
        return sorted(found, key=lambda span: span.start)[:_MOST_TIMES]

    def runs(self, text: str) -> list[Found]:
        """Like `find`, with a list of times as one: "at 7 on weekdays and 9 at weekends"."""
        runs: list[Found] = []
        for span in self.find(text):
            gap = plain(text[runs[-1].end : span.start]) if runs else "?"
            is_listed = gap.strip(" ") in _LIST_JOINTS and (gap.strip() or not text.isascii())
            if is_listed and not has_mark(words := text[runs[-1].start : span.end]):
                when = self.read((words,))
                if (when and (when.schedule.parts or gap.strip(", ，"))) or is_lead_time(
                    text[runs[-1].start : runs[-1].end]
                ):
                    runs[-1] = Found(runs[-1].start, span.end, when)
                    continue
            runs.append(span)
        return runs

    def read(self, words: tuple[str, ...]) -> When | None:
        """What the words mean together. "Later" adds nothing to "tonight", but 找个时间 leaves 下周 open."""
        exact = [part for part in words if not is_vague(part)]
        if not exact or any(part.endswith(("时间", "時間")) and is_vague(part) for part in words):
            return None
        if len(exact) == 1 and (known := self._meanings.get(plain(exact[0]))):
            return known
        if words not in self._combined:
            self._combined[words] = combine(exact, now=self.now, day_starts=self.day_starts, on_gap=self.on_gap)
        return self._combined[words]

    def words_in(self, text: str) -> tuple[str, ...]:
        return tuple(text[span.start : span.end] for span in self.runs(text))

    def without(self, text: str) -> str:
        return _cut(text, self.runs(text))

    def part(
        self,
        body: str,
        given: tuple[str, ...] = (),
        *,
        fillers: tuple[str, ...] = (),
        is_settled: bool = False,
        is_statement: bool = False,
    ) -> Timed:
        """Take from the body the words that give its time, or that complete the `given` ones.

        `is_settled`: a trigger says when, so a time in the errand is the errand's. `is_statement`: the body tells of
        an event, whose time may stand anywhere in it.
        """
        spans = self.runs(body)
        opening = _opening_run(body, spans, fillers)
        words, taken = list(given), []
        for span in opening:
            if completes(words, body[span.start : span.end], is_last=False) or not words:
                words.append(body[span.start : span.end])
                taken.append(span)
        settled = bool(words)
        # "An hour before my workout at 6" comes up at 5, so the action must still say 6.
        is_ahead = settled and all(map(is_lead_time, words))
        later = [span for span in spans[len(opening) :] if not is_past(body[span.start : span.end])]
        later = [span for span in later if not _is_what_the_action_sets(body, span) or is_statement]
        if not is_statement:
            later = [span for span in later if not _is_the_errands_date(body, span, words, taken)]
        if is_settled:
            later = [span for span in later if plain(body[: span.start]).rstrip().endswith((" or", ",", "，"))]
        if is_ahead:
            words += [body[span.start : span.end] for span in later if span.when and _describes_a_thing(body, span)]
        for span in reversed([span for span in later if not _describes_a_thing(body, span)]):
            part, is_last = body[span.start : span.end], not trim_end(body[span.end :], fillers)
            is_bound = plain(part).startswith(_BOUNDS) and bool(
                (when := self.read(tuple(words))) and when.schedule.repeats
            )
            is_plain = is_bound or _is_plain_action(body[: span.start], len(taken) and taken[-1].end)
            if settled and not (is_last and is_plain):
                continue
            if not words or completes(words, part, is_last=True):
                words.insert(len(words) if settled else 0, part)
                taken += [] if is_ahead else [span]
        if not words:
            # "My 4 pm appointment" gives the time, and stays whole.
            words = [body[span.start : span.end] for span in later if span.when][:1]
        cuts = [
            _past_routine(body, span)
            for span in sorted(taken, key=lambda span: span.start)
            if not _leads_an_event(body, span)
        ]
        return self._with_length(Timed(_cut(body, cuts), tuple(words)))

    def _with_length(self, timed: Timed) -> Timed:
        """The action may stand between a repeat and its end: "daily to take the drops for 3 days"."""
        rest, joint, length = trim_end(timed.rest).rpartition(" for ")
        if not (timed.words and joint and len(length.split()) <= 4 and length.removesuffix("s").endswith(_LONG_UNITS)):
            return timed
        words = (*timed.words[:-1], f"{timed.words[-1]} for {length}")
        endless, ended = self.read(timed.words), self.read(words)
        is_its_end = endless and endless.schedule.repeats and ended and len(ended.upcoming(2)) == 2
        return Timed(rest, words) if is_its_end else timed

    def on_day_of(self, earlier: tuple[str, ...], own: tuple[str, ...]) -> tuple[str, ...]:
        """A bare clock time falls on the day just spoken of: 明天十点开会，九点提醒我."""
        clocks = tuple(filter(None, (trim_start(part, _SAME_DAY) for part in own)))
        own = clocks if is_bare_clock(clocks) and any(map(has_day, earlier)) else own
        when = self.read(earlier) if is_bare_clock(own) and any(map(has_day, earlier)) else None
        if when and when.schedule.repeats:
            cycle = re.search(_CYCLE, plain(" ".join(earlier)))
            return (cycle[0], *own) if cycle else own
        return (when.date.isoformat(), *own) if when else own


def _opening_run(body: str, spans: list[Found], fillers: tuple[str, ...]) -> list[Found]:
    run: list[Found] = []
    for span in spans:
        if trim_start(body[run[-1].end if run else 0 : span.start], fillers):
            break
        run.append(span)
    return run


def _past_routine(body: str, span: Found) -> Found:
    """The hour of "after work" is a guess, so a closing one stays in the action too."""
    routine = next((words for words in _ROUTINES if plain(body[span.start : span.end]).startswith(words)), "")
    return span._replace(start=span.start + len(routine)) if body[: span.start].strip() else span


def _leads_an_event(body: str, span: Found) -> bool:
    """In "leave an hour before the game" the words are part of the action, for the game has no time."""
    words = body[span.start : span.end]
    return (
        words.isascii()
        and is_lead_time(words)
        and body[span.end :].lstrip()[:1].isalpha()
        and len(body[: span.start].split()) > 1
    )


def _is_what_the_action_sets(body: str, span: Found) -> bool:
    """In "move the meeting to 4pm" and 告诉他会议是三点, the time is the content of the errand."""
    before = plain(body[: span.start]).rstrip()
    *earlier, joint = before.split() or [""]
    opening = plain(body[span.start : span.end]).split()[0]
    if before.endswith(_SETTING_HANZI) or (joint == "to" and any(word in _MOVING_VERBS for word in earlier)):
        return True
    verbs = [word for previous, word in zip(["to", *earlier], earlier, strict=False) if previous == "to"]
    return "for" in (joint, opening) and any(verb in _BOOKING_VERBS for verb in verbs)


def _is_the_errands_date(body: str, span: Found, words: list[str], taken: list[Found]) -> bool:
    """As in "the statement from January 2", 订1月20号的票 and "at 3pm to cancel the meeting on Friday"."""
    before, part = plain(body[taken[-1].end if taken else 0 : span.start]), plain(body[span.start : span.end])
    if not (part.isascii() and before.isascii()):
        is_apart = before.endswith((" ", "，", ",", "：", "、")) or body.startswith(("，", ",", " "), span.end)
        is_inside = bool(trim_end(body[span.end :], _PARTICLES)) or bool(words and has_day(part))
        is_before_verb = trim_start(before, ("一下", "记得")).startswith(_BEFORE_TIME_HANZI)
        return is_inside and not is_apart and (not is_before_verb or holds(before, _OBJECT_HANZI))
    if has_clock(part) or not has_day(part) or holds(plain(" ".join([*words, part])), ("every", "daily", "each ")):
        return False
    if f"{before}{part}".startswith(_DATING, max(before.rstrip().rfind(" ") + 1, 0)) or part.startswith(_DATING):
        return bool(trim_start(before, ("to", "for", "set", "a reminder")))
    if part.startswith("by ") and any(map(has_clock, words)):
        return True
    is_event = before.rstrip().endswith(
        (
            *EN_EVENTS,
            "call",
            "class",
            "session",
            "booking",
            "standup",
            "review",
            "demo",
            "table",
            "room",
            "court",
            "taxi",
            "cab",
        )
    )
    return bool(words) and is_event and trim_start(before, ("to",)).startswith(_ARRANGING)


def _describes_a_thing(body: str, span: Found) -> bool:
    after = body[span.end :].lstrip()
    if after.startswith(("的", "'", "’")):
        return True
    before = body[: span.start].lower().split()[-1:]
    return bool(before) and before[0] in _DETERMINERS and after[:1].isalpha()


def _is_plain_action(words: str, start: int) -> bool:
    """In "to pack for the trip" or "that the flight is", a time that follows is the event's, not the reminder's."""
    action = f" {words[start:].lower().strip()} "
    return (
        not holds(action.removeprefix(" for"), (" for ", " that ", " about ", *INNER_CLAUSES)) and action[:4] != " of "
    )


def _cut(text: str, spans: list[Found]) -> str:
    starts, ends = [0, *(span.end for span in spans)], [*(span.start for span in spans), len(text)]
    pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    return "".join(pieces)

"""Clauses that add to a request's schedule: an exception, a shift, a further time, or nagging until it is done."""

import re
from collections.abc import Iterator
from datetime import timedelta

from mindyou.language.cues import holds, plain
from mindyou.language.detect.marks import Marks, Placed, unmarked
from mindyou.language.detect.reading import Grammar
from mindyou.language.detect.request import Qualifier
from mindyou.language.detect.time_words import has_clock, has_day, is_lead_time, is_past, is_vague
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import PUNCTUATION, trim_end, trim_start
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.times import may_qualify

_BREAK = r"[,，;；(（)）—]| --? | (?=(?:and|but|then|plus|or|with an?|because|cuz|cause|since) )"
_AGAIN = (
    "again", "once more", "one more time", "a second time", "another one", "another", "one more", "also", "as well",
    "too", "plus", "and", "then", "with", "a follow-up", "a follow up", "a backup", "a second one",
    "a second", "a third", "a final one",
    "one", "再", "又", "也", "还有", "以及", "和", "然后", "另外", "同样", "ditto", "same", "likewise",
)  # fmt: skip
_FILLERS = (
    *_AGAIN, "only", "just", "inclusive", "though", "please", "pls", "thanks", "but", "or", "at", "on", "for", "it's",
    "make it", "make that", "both times", "each time", "every time", "both", "both days", "after that", "thereafter",
    "from then on", "那次", "这次", "那天", "预告", "alert", "remind", "her", "him", "them", "a heads-up", "a heads up",
    "heads-up", "a warning", "an early warning", "an extra", "tho", "说", "以后", "每次", "之后", "往后", "instead",
    "all", "都是", "each", "say", "ideally", "do it", "that's", "reminder", "nudge", "ping", "a", "in case",
    "just in case", "to be safe", "at the latest", "otherwise", "哪个先到算哪个", "以先到的为准", "先到为准",
    "whichever happens first", "whichever comes first", "whichever is first", "whichever is sooner", "failing that",
    "is fine", "works", "of it", "about it", "can you", "could you", "ok", "oh", "那", "的话", "是", "则", "就", "就行",
    "就好", "即可", "都", "都要", "都这样", "这样", "要", "各", "分别", "一次", "一回", "一遍", "一下", "一声", "来",
    "只", "只在", "只要", "仅", "仅限", "限", "在", "改成", "改到", "改为", "但", "但是", "不过", "提醒", "吧", "哈",
    "啊", "谢谢", "最晚", "最迟", "或者", "或", "时间", "定在", "记得", "麻烦", "的时候", "我", "之间", "可以", "补",
    "催", "叫", "下", "最后", "的", "一样", "重复", "repeat",
)  # fmt: skip
_ADDING = ("also", "and also", "plus", "另外", "还有")
_REMARKING = ("i ", "i'", "thank", "please", "just", "in case", "我", "你", "谢", "别", "怕", "免得")
_THE_EVENT_ITSELF = (
    "the due date", "the date itself", "the day it's due", "the day it is due", "the deadline", "at the time",
    "when it starts", "when it's due", "at the start", "到点", "准点", "到时候", "当天", "当日", "那天", "开始时",
    "开始的时候",
)  # fmt: skip
_LENGTH_BEFORE = r",?(?: (?:and|then|again))* ?\b((?:\d+|two|three|four|six|ten) (?:hour|day|week|month)s?) $"
_LENGTH_AFTER = r"[,，]?(?:再?过|再?隔|每隔?)?([\d一二两三四五六七八九十半]+个?(?:天|周|星期|月|小时))[^,，。]{0,10}"
_RETRACTIONS = ("不对", "错了", "哦不", "啊不", "no wait", "sorry", "i mean")
_STRETCHES = ("下周", "下星期", "下个星期", "下礼拜", "下月", "下个月", "next week", "next month")
_MOVING = ("改到", "挪到", "换到", "提前到", "推迟到", "推到", "延到", "调到", "move", "shift", "push")
_NAGGING_HINTS = (
    "until", "til ", "till ", "keep ", "nag ", "if i ", "直到", "就", "的话", "一直", "反复", "不停", "催", "为止",
    "才停", "叫到", "喊到", "才算",
)  # fmt: skip


def lift_riders(sentence: Sentence, grammar: Grammar, marks: Marks, clock: Clock) -> tuple[Sentence, list[str]]:
    """The sentence with a mark for each of its riders and of those in the sentences after it, and those sentences."""
    cues = grammar.cues(view(sentence.text))
    if not cues:
        return sentence, []
    text = marks.lift(sentence.text, _riders(sentence.text, cues[0], sentence.text, grammar, clock))
    continued: list[str] = []
    onward: list[str] = []
    for later in sentence.onward:
        if later.lstrip("(（0123456789").startswith((")", "）")):
            # The time of "1) Friday 1pm, post it" opens an item of a list.
            onward.append(later)
            continue
        rest = marks.lift(f",{later}", _riders(f",{later}", (0, 0), sentence.text, grammar, clock))
        found, rest = "".join(marks.within(rest)), trim_start(unmarked(rest))
        is_own_request = grammar.cues(view(rest)) or (onward and grammar.cues(view(later)))
        if found and not is_own_request:
            text = trim_end(text) + found
            continued.append(later)
        onward += [later] if not found or is_own_request else [rest] * bool(rest)
    following = "" if sentence.following in continued else sentence.following
    return Sentence(text, sentence.previous, following, tuple(onward)), continued


def _riders(text: str, cue: tuple[int, int], request: str, grammar: Grammar, clock: Clock) -> Iterator[Placed]:
    """Each begins with the comma before it, so that its mark stays with the request that it follows."""
    seen = view(text)
    found = _nagging(text, seen, cue, grammar, clock)
    if may_qualify(seen):
        found += [each for each in _qualifiers(text, seen, cue, request, grammar, clock) if not _meets(each, found)]
    is_joined, is_other_errand, previous = True, False, ""
    for start, end in _clauses(text, seen, cue[1], clock):
        further = None if is_other_errand else _further_time(text, start, end, is_joined, grammar, clock)
        between = trim_start(previous.lstrip(")）"), _FILLERS)
        if further and not is_joined and between and not between.startswith(_REMARKING):
            # The clause between may be another errand, and this its time.
            further = further._replace(is_sure=False)
        is_taken, previous = _meets((start + 1, end), found), seen[start:end]
        is_joined = bool(further) or is_taken
        # In "and the bins, Tuesday at 8" the time is the other errand's.
        is_other_errand = not is_joined and trim_start(seen[start:end]).startswith(("and the ", "and my ", *_ADDING))
        if further and not is_taken:
            found.append((start, end, further))
    yield from found


def _meets(place: tuple[int, int] | Placed, others: list[Placed]) -> bool:
    return any(place[0] < end and start < place[1] for start, end, _ in others)


def _nagging(text: str, seen: str, cue: tuple[int, int], grammar: Grammar, clock: Clock) -> list[Placed]:
    """The nags after the cue, or the one that opens the sentence if a request follows it."""
    if not holds(seen, _NAGGING_HINTS):
        return []
    from mindyou.language.detect.nagging import nags

    opening = next(nags(text, seen, 0, clock), None)
    if opening and opening[0] == 0 and opening[2].seconds and grammar.cues(seen[opening[1] :]):
        return [opening]
    return list(nags(text, seen, cue[1], clock))


def _qualifiers(
    text: str, seen: str, cue: tuple[int, int], request: str, grammar: Grammar, clock: Clock
) -> Iterator[Placed]:
    from mindyou.language.times.qualifiers import find_qualifiers

    spans = clock.find(request)
    repeats = any(span.when and span.when.schedule.repeats for span in spans) or holds(plain(request), ("每", "every"))
    for start, end, kind in find_qualifiers(seen):
        words = text[start:end]
        # The clause of the cue itself holds the errand: 每天提醒我周末不要熬夜.
        if (start < cue[1] and cue[0] < end) or (kind == "exception" and not repeats):
            continue
        if kind == "after_done":
            yield _from_completion(text, seen, start, end, cue)
            continue
        if kind == "exception" and any(
            _names_an_errand(words[after:], clock) for _, after in grammar.cues(view(words))
        ):
            continue
        if (
            reason := re.compile(r" ?[(（][^()（）\d]*[)）]").match(text, end)
            if holds(text[end:], ("(", "（"))
            else None
        ):
            end = reason.end()
        is_open_ended = holds(plain(words), ("起就", "起不", "起别", " onward")) and not holds(words, ("到", "至"))
        start = max(len(text[:start].rstrip(" ,，;；(（—-")), cue[1]) if start >= cue[1] else start
        yield start, end, Qualifier("time", text[start:end], meaning=f",{words}", is_sure=not is_open_ended)


def _from_completion(text: str, seen: str, start: int, end: int, cue: tuple[int, int]) -> Placed:
    """The words take in a length beside them that is no time by itself: "2 weeks after each time I do it"."""
    if seen[start:end].isascii():
        length = re.search(_LENGTH_BEFORE, seen[:start])
        if length and not seen[: length.start(1)].endswith(("every ", "each ")):
            start = max(length.start(), cue[1]) if length.start(1) >= cue[1] else length.start(1)
            return start, end, Qualifier("time", text[start:end], meaning=f"and every {length[1]}, when done")
        return start, end, Qualifier("time", text[start:end], meaning=",when done")
    comma = max(seen.rfind(each, cue[1], start) for each in ",，")
    if comma >= 0 and (length := re.compile(_LENGTH_AFTER).match(seen, end)):
        return comma, length.end(), Qualifier("time", text[comma : length.end()], meaning=f"和每{length[1]},完成后")
    return start, end, Qualifier("time", text[start:end], meaning=",完成后")


def _names_an_errand(after_cue: str, clock: Clock) -> bool:
    return len(trim_start(clock.without(after_cue), (*_FILLERS, "了", "then", "those days", "that day"))) > 1


def _clauses(text: str, seen: str, start: int, clock: Clock) -> Iterator[tuple[int, int]]:
    """Those after the cue's own, each with the break that opens it."""
    spans = clock.find(text)
    breaks = [
        match.start()
        for match in re.compile(_BREAK).finditer(seen, start)
        if not any(span.start < match.start() and match.end() < span.end for span in spans)
    ]
    breaks = [at for at in breaks if at - 1 not in breaks]
    return zip(breaks, [*breaks[1:], len(text.rstrip(PUNCTUATION))], strict=False)


def _further_time(text: str, start: int, end: int, is_joined: bool, grammar: Grammar, clock: Clock) -> Qualifier | None:
    """A clause of nothing but time words. It may have a cue of its own if it comes straight after the request."""
    clause = text[start:end].strip(PUNCTUATION + "(（)）")
    # The 提醒 of 只提醒三天 is one of the time words.
    cues = [cue for cue in grammar.cues(view(clause)) if not any(s.start <= cue[0] < s.end for s in clock.find(clause))]
    bare = clause[: cues[0][0]] + " " + clause[cues[0][1] :] if cues else clause
    itself = next((words for words in _THE_EVENT_ITSELF if words in plain(bare) and not clock.find(bare)), None)
    if itself and not trim_start(plain(bare).replace(itself, " "), _FILLERS):
        return (
            Qualifier("time", text[start:end], meaning="and on the day" if bare.isascii() else "和当天")
            if is_joined
            else None
        )
    runs = clock.runs(bare)
    times = [bare[run.start : run.end] for run in runs]
    edges = [0, *(edge for run in runs for edge in run[:2]), len(bare)]
    gaps = [bare[one:other] for one, other in zip(edges[::2], edges[1::2], strict=True)]
    if len(times) == 2 and all(map(has_day, times)) and holds(plain(clause), (*_MOVING, "instead", "改")):
        return _moved(text[start:end], times, clock) if holds(plain(clause), _MOVING) else None
    if not times and holds(plain(clause), ("whichever", "先到")) and not trim_start(clause, _FILLERS):
        return Qualifier("time", text[start:end])
    if not times or any(trim_start(gap, _FILLERS) for gap in gaps) or any(map(is_past, times)):
        return None
    if trim_end(plain(text[:start])).endswith(_RETRACTIONS):
        return None
    is_again = any(trim_start(gap, _AGAIN) != trim_start(gap) for gap in gaps) or holds(plain(bare), ("again", "再"))
    following = view(text[end:].lstrip(PUNCTUATION))
    # In "…, at 5, remind me to leave" and 再提醒我：… the time opens another request.
    opens_another = following.startswith("to ") or any(at <= 2 for at, _ in grammar.cues(following))
    is_added = plain(clause).startswith(_ADDING) and not holds(plain(clause), ("again", "再"))
    next_clause = following.replace("，", ",").partition(",")[0]
    is_errand = len(next_clause) > 1 and not next_clause.startswith(_REMARKING) and not clock.find(next_clause)
    if (
        opens_another
        or ((is_added or (start == 0 and not is_again)) and is_errand and not cues)
        or all(map(is_vague, times))
        or (cues and not (is_joined and (is_again or start > 0)))
    ):
        return None
    if cues and not is_again and not any(map(is_lead_time, times)) and trim_start(text[end:]):
        return None
    joint = ("and " if bare.isascii() else "和") if is_again else ","
    if holds(f" {plain(bare)}", (" but ", " instead", "改", "但")) and any(map(has_clock, times)):
        joint = ",but " if bare.isascii() else ",改成"
    is_choice = plain(clause).startswith(("or ", "或")) and not holds(
        plain(text), ("before ", "when ", "time ", "前", "时")
    )
    # "Next week too" means the same weekday, and "the last Friday, do it at noon" one of the series.
    is_loose = (is_again and plain(times[-1]).endswith(_STRETCHES)) or ("do it" in plain(clause) and len(times) > 1)
    return Qualifier("time", text[start:end], meaning=joint + " ".join(times), is_sure=not (is_choice or is_loose))


def _moved(words: str, times: list[str], clock: Clock) -> Qualifier | None:
    """One occurrence on another day: 18号那次挪到19号. A bare weekday is in the same week."""
    old, new = (clock.read((each,)) for each in times)
    if not (old and new) or old.schedule.repeats or any(note.key == "times.stretch" for note in old.notes):
        return None
    is_weekday = (
        plain(times[1]).removeprefix("on ").startswith(("周", "星期", "mon", "tue", "wed", "thu", "fri", "sat", "sun"))
    )
    day = old.date + timedelta(new.date.weekday() - old.date.weekday()) if is_weekday else new.date
    if day == old.date or not any(map(str.isdecimal, times[0])):
        return None
    return Qualifier("time", words, meaning=f"and {day} {f'{new.time:%H:%M}' if new.time else ''}, except {old.date}")

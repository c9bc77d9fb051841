"""Telling the words that say when to remind from time words that belong to the action."""

from datetime import datetime, time
from typing import NamedTuple

from mindyou.language.cues import holds, plain
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import view
from mindyou.language.times import Found, When, combine, find_times
from mindyou.model.schedule import OnGap

_VAGUE = (
    "有空的时候", "有时间的时候", "方便的时候", "找个时间", "找时间", "抽个时间", "有空时", "有空", "抽空", "回头",
    "改天", "哪天", "稍后", "晚点儿", "晚点", "晚些时候", "待会儿", "待会", "等会儿", "等会", "等一下", "等下",
    "过一会儿", "过会儿", "过会", "一会儿", "一会", "过几天", "过段时间", "过阵子", "at some point", "some other time",
    "some time", "sometime", "someday", "later on", "later", "in a little while", "in a while", "in a bit", "soon",
    "eventually",
)  # fmt: skip
_DAYS = (
    "今", "明", "后天", "听日", "周", "星期", "礼拜", "号", "月", "日", "天", "节",
    "day", "tomorrow", "tmr", "tonight", "this ", "week", "month", "year", "daily", "/", "jan", "feb", "mar", "apr",
    "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "1st", "2nd", "3rd", "th ", "mon ", "tue", "wed", "thu",
    "fri", "sat", "sun", "every",
)  # fmt: skip
_CLOCKS = ("点", ":", "：", "am ", "pm ", "a.m", "p.m", " . m", "clock", " noon", "midnight", " past ")
_DURATIONS = ("分钟", "小时", "钟头", "刻钟", "秒", "min", "hour", " hr", "sec")
_AHEAD = ("提前", "提早", "before ", "early ", "earlier ", "ahead ", "prior ", "in advance ", "beforehand ")
_PAST = (
    "昨",
    "前天",
    "上周",
    "上个",
    "上星期",
    "去年",
    "yesterday",
    " ago",
    "last night",
    "last week",
    "last month",
    "last year",
)
_REPEATS = ("每", "every", "each ", "daily", "weekly", "monthly", "yearly", "annually")
_ROUTINES = (
    "after work",
    "after school",
    "after class",
    "after lunch",
    "after dinner",
    "before work",
    "before school",
    "before bed",
)
_DETERMINERS = ("my", "the", "a", "an", "our", "his", "her", "their", "your", "about", "of")


class Timed(NamedTuple):
    """A text parted into the time that it gives and the rest."""

    rest: str
    words: tuple[str, ...]


class Clock(NamedTuple):
    """Reads time words as of one moment."""

    now: datetime
    day_starts: time
    on_gap: OnGap

    def find(self, text: str) -> list[Found]:
        """Time words outside quotations, vague ones included, in order."""
        if not text.strip():
            return []
        seen = view(text)
        found = list(find_times(seen, now=self.now, day_starts=self.day_starts, on_gap=self.on_gap))
        for words in _VAGUE:
            start, end = seen.find(words), seen.find(words) + len(words)
            is_word = not words.isascii() or not (seen[start - 1 : start].isalpha() or seen[end : end + 1].isalpha())
            if start >= 0 and is_word and not any(start < other.end and other.start < end for other in found):
                found.append(Found(start, end, None))
        return sorted(found, key=lambda span: span.start)

    def read(self, words: tuple[str, ...]) -> When | None:
        """What the words mean together. "Later" adds nothing to "tonight", but 找个时间 leaves 下周 open."""
        exact = [part for part in words if not (part.isascii() and part.lower() in _VAGUE)]
        if not exact or any(plain(part) in _VAGUE for part in exact):
            return None
        return combine(exact, now=self.now, day_starts=self.day_starts, on_gap=self.on_gap)

    def words_in(self, text: str) -> tuple[str, ...]:
        return tuple(text[span.start : span.end] for span in self.find(text))

    def without(self, text: str) -> str:
        return _cut(text, self.find(text))

    def part(self, body: str, given: tuple[str, ...] = (), *, fillers: tuple[str, ...] = ()) -> Timed:
        """Take from the body the words that give its time, or that complete the `given` ones."""
        spans = self.find(body)
        opening = _opening_run(body, spans, fillers)
        words, taken = list(given), []
        for span in opening:
            if _completes(words, body[span.start : span.end], is_last=False) or not words:
                words.append(body[span.start : span.end])
                taken.append(span)
        settled = bool(words)
        later = [span for span in spans[len(opening) :] if not holds(plain(body[span.start : span.end]), _PAST)]
        for span in reversed([span for span in later if not _describes_a_thing(body, span)]):
            part, is_last = body[span.start : span.end], not trim_end(body[span.end :], fillers)
            if settled and not (is_last and _is_plain_action(body[: span.start], len(taken) and taken[-1].end)):
                continue
            if not words or _completes(words, part, is_last=True):
                words.insert(len(words) if settled else 0, part)
                taken.append(span)
        if not words:
            # "My 4 pm appointment" gives the time, and stays whole.
            words = [body[span.start : span.end] for span in later if span.when][:1]
        cuts = [_past_routine(body, span) for span in sorted(taken, key=lambda span: span.start)]
        return Timed(_cut(body, cuts), tuple(words))

    def join(self, event: tuple[str, ...], own: tuple[str, ...]) -> tuple[str, ...]:
        """The words to read when an event's time is followed by the reminder's: 明天十点开会，九点提醒我."""
        if not own or not event or all(_completes(list(event), part, is_last=True) for part in own):
            return event + own
        when = self.read(event)
        if when and all(_has_clock(part) and not _has_day(part) for part in own) and any(map(_has_day, event)):
            return (when.date.isoformat(), *own)
        return own


def is_lead_time(words: str) -> bool:
    """提前十分钟, "a day before": it means nothing without an event."""
    seen = plain(words).strip() + " "
    return seen.startswith(_AHEAD[:2]) or seen.endswith(_AHEAD[2:])


def _has_day(words: str) -> bool:
    return holds(plain(words) + " ", _DAYS) or words.count("-") == 2


def _has_clock(words: str) -> bool:
    seen = f" {plain(words)} "
    return holds(seen, _CLOCKS) or any(f" at {digit}" in seen for digit in "0123456789")


def _completes(words: list[str], part: str, *, is_last: bool) -> bool:
    """Whether the part adds to the words rather than rivals them."""
    if is_lead_time(part) or plain(part) in _VAGUE:
        return True
    words = [other for other in words if not is_lead_time(other) and plain(other) not in _VAGUE]
    repeats = holds(plain(" ".join([*words, part])), _REPEATS)
    if words and any(holds(plain(text), _DURATIONS) for text in (*words, part)):
        return repeats
    if _has_clock(part) and any(map(_has_clock, words)):
        return False
    if _has_day(part) and words:
        # In Chinese the day comes first, so 八点提醒我明天开会 is for today.
        return (repeats or not any(map(_has_day, words))) and (is_last or part.isascii())
    return True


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


def _describes_a_thing(body: str, span: Found) -> bool:
    after = body[span.end :].lstrip()
    if after.startswith(("的", "'", "’")):
        return True
    before = body[: span.start].lower().split()[-1:]
    return bool(before) and before[0] in _DETERMINERS and after[:1].isalpha()


def _is_plain_action(words: str, start: int) -> bool:
    """In "to pack for the trip" or "that the flight is", a time that follows is the event's, not the reminder's."""
    action = f" {words[start:].lower().strip()} "
    return not action.isascii() or (
        action.startswith(" to ") and not holds(action, (" for ", " that ", " is ", " about "))
    )


def _cut(text: str, spans: list[Found]) -> str:
    starts, ends = [0, *(span.end for span in spans)], [*(span.start for span in spans), len(text)]
    pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    return "".join(pieces)

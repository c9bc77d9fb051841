"""Finding the words that change a schedule: an exception, a shift to a working day, or a count from completion.

They come as clauses, often with a reason among them (周五部门聚餐不用), so they are found by a signal word and a time
in one clause, not by the grammar. Every text here is folded.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from mindyou.language.cues import holds
from mindyou.language.times.folding import has_hanzi
from mindyou.language.times.skips import names_skips, unnamed

Kind = Literal["exception", "shift", "after_done"]


class Qualifying(NamedTuple):
    start: int
    end: int
    kind: Kind


_CLAUSE_BREAK = (
    r"[,;()，；（）。—!?！？]| --? |\.(?!\w)(?<![ap]\.m\.)|(?<=[^ -~]) (?=[^ -~])| (?=but |so |"
    r"though )"
)
_ERRAND_LINK = (
    r" (?:to (?![\d]|the |noon|midnight|next |mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|"
    r"dec)|about |remind |ping |nudge |please )"
)

_EN_MARKER = (
    r"\b(?:(?:but |and )?(?:except|excluding|other than|apart from|aside from|save for|minus|with the exception of)|"
    r"unless it(?:'?s| is| falls)|(?:and )?skipping|and (?:skip|not|never)(?= on| the| this| next| \w+days?\b|"
    r" weekends?| holidays))\b"
)
_EN_NEGATIVE = (
    r" *(?:(?:but|and|so|though|please|just|obviously|oh|also) )*(?:not|never|no|none|nothing|don'?t|do not|unless)\b"
)
_EN_SKIPPING = (
    " skip", " pause", " leave out", " leave those", " leave them", " leave that", " leave these", " hold off",
    " excluded", "t need ", " no need", " not needed", "t bother", " quiet ", " no reminder", " leave me alone",
    "t count", " off $", " mute", " suspend",
)  # fmt: skip
_EN_IDLE = (
    "not never no none nothing don't dont do unless but and so though please pls just obviously oh also on in at the a "
    "an of for or nor it it's its is that those these them this then over during between from to through me remind "
    "reminder reminders reminding ping pings nudge nudges bug wake bother need needed one ones day days any all ever "
    "tho either thanks public bank national before after i course week when"
)
_EN_REASON = r"\b(?:because|since|as|when i|while|cause|i'm|i am|i'll|we're)\b"
_ZH_MARKER = r"除(?:了|去|开|掉)?(?!夕|外|非)[^,，;；]*?(?:[以之]?外(?!卖)|(?=每|都|其[他它余]|[,，;；()（）]|$))"
_ZH_SKIPPING = (
    r"(?:不用|不要|不必|不需要|无需|别|不)(?:再|给我|来)?(?:提醒|叫|催|喊|吵|打扰|响|发|管|烦)|"
    r"(?:不用|不要|不必|不需要|不算|免|算|休息|停|取消|不去|不做|不吃|不上|不练)[了啦吧哈啊哦]*$|"
    r"skip|pause|除外|暂停|跳过|略过|排除|不包括|不含|不算|先停|停一|去掉|免打扰"
)
_DOUBLE_NEGATIVES = (
    "n't skip",
    "not skip",
    "dont skip",
    "never skip",
    "no skipping",
    " miss",
    " forget",
    "不要跳过",
    "别跳过",
    "不跳过",
    "不休息",
    "不停",
)
_POINTING_BACK = ("those", "that", "then", "them", "it", "these", "这", "那", "期间", "就", "先", "所以")

_DAYS_OFF = (
    "weekend", "holiday", "saturday", "sunday", "non-working", "not a work", "not a business", "周末", "节假", "假日",
    "假期", "放假", "休息日", "非工作日", "不是工作日", "周六", "周日", "双休",
)  # fmt: skip
_EARLIER = (
    "before",
    "previous",
    "preceding",
    "prior",
    "earlier",
    "friday",
    "提前",
    "往前",
    "前一",
    "上一",
    "周五",
    "节前",
    "前移",
)
_LATER = (
    "next",
    "following",
    "after",
    "monday",
    "later",
    "顺延",
    "推迟",
    "延后",
    "往后",
    "推后",
    "后延",
    "下一",
    "周一",
    "节后",
    "延到",
)
_LISTED_WEEKDAYS = (
    "friday or ", "friday and ", " or friday", " or a friday", "monday or ", " or monday", " or a monday", "周五或",
    "周五和", "周五周", "周五、", "或周一", "和周一", "、周一",
)  # fmt: skip
_SHIFT_OPENING = (
    r"\b(?:(?:but|and) )?(?:if|when|unless|should|or the|or on the|mov(?:e|ed|ing)|shift\w*|roll\w*|push(?:ed|ing)?|"
    r"bump\w*)\b|"
    r"(?:如果|要是|如|若)?(?:遇|碰|赶)|如果|要是|若|(?<!每)逢|(?:周末|节假日|非工作日)(?:的话|就|则|自动)*(?=顺延|"
    r"提前到|往[前后])"
)

_EN_FROM_DONE = (
    r"\b(?:count(?:ing|ed) |starting )?(?:when (?:it's |it is )?(?:done|completed)|(?:after|from) (?:each |"
    r"the )?(?:last )?completion|"
    r"(?:after|from|since) (?:when(?:ever)? |the (?:last )?(?:time|day) |each time |"
    r"every time )?i(?:'ve)? (?:last )?(?:actually )?"
    r"(?:finish\w*|complet\w+|did|do|done|mark)(?: it| that| this| them)?(?: done| last)?(?= *(?:[,.;]|$|to |remind))|"
    r"(?:after|from|since) the last (?:time|one)(?= *(?:[,.;]|$|to |remind)))"
)
_ZH_FROM_DONE = (
    r"(每次|每回|从?上次)?(?:完成|(\w)完\w{0,3}?)(?:[之以]?后)?(?=[,，]?(?:再?过|再?隔|"
    r"每隔?)?[\d一二两三四五六七八九十半]+个?(?:天|周|星期|月|小时))|"
    r"[从按](?:每次|上次|我)*(?:完成|\w完)\w{0,4}?(?:开始|起)?算起?|(?<=,)完成后$"
)


@lru_cache(maxsize=64)
def find_qualifiers(text: str) -> tuple[Qualifying, ...]:
    """In order, and none overlapping another."""
    edges = [0, *(edge for match in re.finditer(_CLAUSE_BREAK, text) for edge in match.span()), len(text)]
    clauses = [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()]
    found: list[Qualifying] = []
    for each in (*_shifts(text, clauses), *_from_completion(text), *_exceptions(text, clauses)):
        if not any(each.start < other.end and other.start < each.end for other in found):
            found.append(each)
    return tuple(sorted(found))


def shift_direction(words: str) -> Literal["before", "after"] | None:
    """None unless the words name a day off and one direction. "The Friday after" is later, whatever Friday is."""
    # In "if it's a Friday or Saturday" the weekday is one of the days off, not where to move to.
    ways = [(_EARLIER[:5], _LATER[:3])] + [(_EARLIER, _LATER)] * (not holds(words, _LISTED_WEEKDAYS))
    for earlier, later in ways:
        if holds(words, earlier) != holds(words, later) and holds(words, _DAYS_OFF):
            return "before" if holds(words, earlier) else "after"
    return None


def _shifts(text: str, clauses: list[tuple[int, int]]) -> Iterator[Qualifying]:
    for (start, end), (_, further) in (
        pairwise([*clauses, (0, 0)]) if holds(text, _DAYS_OFF) and holds(text, _EARLIER + _LATER) else ()
    ):
        opening = re.compile(_SHIFT_OPENING).search(text, start, end)
        for last in (end, further) if opening else ():
            assert opening is not None
            link = re.compile(r" to (?!the |monday|friday|next |a )|提醒我(?=\w{2})").search(text, opening.end(), last)
            words = text[opening.start() : link.start() if link else last]
            if shift_direction(words) and not holds(words, ("点", "am ", "pm", ":", "小时", "hour")):
                yield Qualifying(opening.start(), opening.start() + len(words), "shift")
                break


def _from_completion(text: str) -> Iterator[Qualifying]:
    if not has_hanzi(text):
        is_repeat = holds(text, ("every", "each", "last", "again")) or text.startswith(",")
        found = re.search(_EN_FROM_DONE, text) if is_repeat and holds(text, ("done", "complet", " i", "last")) else None
    elif found := re.search(_ZH_FROM_DONE, text) if "完" in text else None:
        # 浇完花7天后再提醒我浇花 comes round again; 吃完饭1小时后提醒我吃药 does not.
        is_same_errand = "再" in text and bool(found[2]) and found[2] in text[found.end() :]
        is_repeat = (
            bool(found[1])
            or is_same_errand
            or "算" in found[0]
            or text.endswith(",完成后")
            or "每" in text
            or text.startswith(",")
        )
        found = found if is_repeat else None
    if found:
        yield Qualifying(*found.span(), "after_done")


def _exceptions(text: str, clauses: list[tuple[int, int]]) -> Iterator[Qualifying]:
    for place, (start, end) in enumerate(clauses):
        clause = text[start:end]
        if holds(clause, _DOUBLE_NEGATIVES):
            continue
        found = (
            _in_chinese(clause, place == 0 and start == 0) if has_hanzi(clause) else _in_english(clause, text[:start])
        )
        if found is None:
            continue
        first, last = start + found[0], start + found[1]
        # "Except Monday, Wednesday and Friday" goes on past its commas.
        for _, further in clauses[place + 1 :] if last == end and not has_hanzi(clause) else ():
            if not _is_only_days(text[last:further]):
                break
            last = further
        is_pointing = holds(clause, _POINTING_BACK) or len(clause) < 8
        if not names_skips(text[first:last]) and place and is_pointing and last == end:
            first = clauses[place - 1][0]
        if names_skips(text[first:last]):
            yield Qualifying(first + len(text[first:last]) - len(text[first:last].lstrip()), last, "exception")


def _is_only_days(words: str) -> bool:
    is_restriction = holds(words, ("am", "pm", ":", "until", "only", "starting", "for ", "every", "times"))
    return names_skips(words) and not is_restriction and set(unnamed(words).split()) <= {"and", "or", "on", "the"}


def _in_english(clause: str, earlier: str) -> tuple[int, int] | None:
    marker = re.search(_EN_MARKER, clause)
    start = marker.start() if marker else 0
    link = re.compile(_ERRAND_LINK).search(clause, start) if marker or clause.startswith("but ") else None
    end = link.start() if link and names_skips(clause[start : link.start()]) else len(clause)
    said = earlier + clause[:start]
    if marker and not re.search(r"\d ?[ap]\.?m|\d:\d|at \d|noon|hour|min", said):
        # In "every day except Friday at 9" the hour is the reminder's.
        hour = re.compile(r" at (?:\d|noon)").search(clause, marker.end() + 1, end)
        end = hour.start() if hour else end
    trimmed = clause.strip().removesuffix(" though").removesuffix(" tho").removesuffix(" please")
    # After "to" these are the errand: "to skip rope".
    if marker or holds(re.sub(r" to \w+", " to", f" {trimmed} $"), _EN_SKIPPING):
        return start, end
    reason = re.search(_EN_REASON, clause[:end])
    own = clause[: reason.start() if reason else end]
    is_negative = re.match(_EN_NEGATIVE, clause) and set(unnamed(own).split()) <= set(_EN_IDLE.split())
    return (0, end) if is_negative else None


def _in_chinese(clause: str, opens_text: bool) -> tuple[int, int] | None:
    marker = re.search(_ZH_MARKER, clause) if "除" in clause else None
    if marker and not clause.endswith(("删", "排", "扣", "清", "解"), 0, marker.start()):
        return marker.span()
    if not re.search(_ZH_SKIPPING, clause):
        return None
    # With no comma, the exception of 每天9点周末不用 follows the hour.
    schedule = re.match(r"(?:每|工作日).*?(?:\d:\d\d|点[半整]?|小时|分钟)(?![到至\d])", clause) if opens_text else None
    return schedule.end() if schedule else 0, len(clause)

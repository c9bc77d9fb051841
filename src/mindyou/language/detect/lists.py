"""Several errands after one cue, each with its own time: "at 3 to call Ann and at 5 to leave", 明天交报告，后天开会."""

import re
from itertools import pairwise

from mindyou.language.cues import holds, plain
from mindyou.language.detect.marks import Marks, has_mark, unmarked
from mindyou.language.detect.reading import Grammar
from mindyou.language.detect.request import Draft
from mindyou.language.detect.time_words import has_clock, is_lead_time, is_past, is_vague
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import PUNCTUATION, trim_end, trim_start
from mindyou.language.detect.typed import view
from mindyou.language.detect.work import is_work
from mindyou.language.verbs import opens_with_verb

_JOINT = (
    r"[,，;；、。\n]|(?<![\d ]) ?[:：]|[:：](?!\d)| (?=(?:and|plus|then|also|&|\+) |\(?\d\) )|(?=还有|以及|然后|另外)"
)
_BULLET = r"\s*(?:[-*•]\s|\(?\d{1,2}(?:[)）、]|\.(?!\d))|[①-⑩]|第?[一二三四五](?:是|、|件事?是?|个是?))"
_OPENERS = (
    "&", "+", "and", "plus", "then", "also", "oh", "finally", "lastly", "first", "second", "third", "another", "one",
    "one more", "a one-off", "a one off", "a second one", "a separate one", "the other", "reminder", "again", "please",
    "a nudge", "还有", "以及", "然后", "另外", "再", "最后", "顺便", "一个是", "另一个是", "一个", "另一个", "再加一个",
    "再来一个", "对了",
)  # fmt: skip
_HEADINGS = (
    "things", "thing", "the following", "these", "this", "stuff", "items", "errands", "tasks", "件事", "件事情",
    "件事儿", "个事", "事多", "事儿多", "事情多", "个事儿", "个事情", "以下", "下面", "如下", "这些", "这些事", "事项",
    "件", "条",
)  # fmt: skip
_COUNTS = (
    "of", "about", "to do", "to", "do", "for", "a", "two", "three", "four", "five", "couple", "few", "some", "several",
    "these", "please", "me", "一下", "下", "这", "以下", "下面", *"2345两三四五几俩",
)  # fmt: skip
_REMARKS = ("你", "我", "就", "是", "不", "了", "要", "有", "吗", "呢", "什么", "怎么", "得", "再说", "可能", "别")
_POINTING_AT_ALL = ("both", "each", "these", "those", "都", "分别")
_OF_ALL = ("都", "both", "all ")
_DAYS_OFF = ("放假", "休息", "请假", "出差", "停", "没", "改")
_STATEMENTS = ("i", "i'm", "i'll", "i've", "we", "we're", "you", "it", "it's", "that", "that's", "he", "she", "they")


def itemised(draft: Draft, grammar: Grammar, marks: Marks, clock: Clock) -> list[Draft]:
    """One draft for each errand that has a time of its own."""
    if not draft.explicit:
        return [draft]
    draft = _with_errands_first(draft, grammar, clock)
    text = draft.body + draft.tail
    cuts = _cuts(text, clock)
    is_bulleted = bool(re.match(_BULLET, text[cuts[1] :].lstrip(":：\n")))
    is_listed = len(cuts) > 2 and (draft.is_heading or _is_heading(text[: cuts[1]], clock, or_bare=is_bulleted))
    cuts = cuts[1:] if is_listed and _is_heading(text[: cuts[1]], clock, or_bare=True) else cuts
    starts, is_pointing = cuts[:1], bool(draft.context) and not is_listed and not clock.find(text[: cuts[1]])
    for place, (start, end) in enumerate(pairwise(cuts[1:]), 1):
        first = text[starts[-1] : start]
        # A time and its errand may be parted by a comma.
        further = cuts[min(place + 2, len(cuts) - 1)]
        is_time_next = (
            not clock.find(text[start:end]) and clock.find(text[end:further]) and _is_bare(text[end:further], clock)
        )
        if (_is_bare(text[start:end], clock) or is_time_next) and not _is_bare(first, clock):
            end = further
        is_timed = bool(clock.find(first)) or (len(starts) == 1 and bool(clock.find(draft.lead)))
        has_errand = not _is_bare(first, clock) or (
            is_pointing and len(starts) == 1 and not text.startswith(" ", start)
        )
        is_new = _is_errand(unmarked(_item(text[start:end])), first, is_listed, clock) or (
            has_mark(_item(text[start:end])[:1]) and not _is_bare(text[start:end], clock)
        )
        if (is_timed or is_listed) and has_errand and is_new:
            starts.append(start)
    if len(starts) == 1 and not is_listed:
        return [draft]
    items = [text[start:end] for start, end in pairwise([*starts, len(text)])]
    drafts = [_as_draft(item, draft, clock) for item in items]
    for_all = "".join(mark for mark, each in marks.within(items[-1]).items() if holds(plain(each.words), _OF_ALL))
    drafts = [each._replace(tail=each.tail + for_all) for each in drafts]
    if not is_listed:
        end = min(len(draft.body), starts[1])
        drafts[0] = draft._replace(body=text[:end], tail=text[end : starts[1]] + for_all)
        return [drafts[0], *(_with_verb(each, drafts[0], grammar, clock) for each in drafts[1:])]
    shared = " ".join(clock.words_in(draft.lead + " " + text[: starts[0]]))
    return [each._replace(lead=shared) for each in drafts if not _is_bare(each.body, clock)] or [draft]


def _with_errands_first(draft: Draft, grammar: Grammar, clock: Clock) -> Draft:
    """In 明天10点打电话，周五5点取快递，都提醒我一下 the list comes before a cue that only points at it."""
    said, own = trim_end(draft.earlier).rpartition("\n")[2], draft.lead + draft.body
    is_pointing = holds(plain(own), _POINTING_AT_ALL) and not grammar.clean_action(
        trim_end(draft.body, _POINTING_AT_ALL)
    )
    if is_pointing and len(clock.find(said)) > 1 and not clock.find(own):
        return draft._replace(lead="", body=said, context="", earlier="", is_heading=True)
    return draft


def _cuts(text: str, clock: Clock) -> list[int]:
    """Where the text can be parted, with both of its ends. A piece holds more than a bullet or a joining word."""
    spans = clock.find(text)
    cuts = [0]
    for joint in re.finditer(_JOINT, view(text)):
        is_inside = any(span.start < joint.start() and joint.end() < span.end for span in spans)
        if not is_inside and (_item(text[cuts[-1] : joint.start()]) or (cuts == [0] and joint[0][-1:] in ":：\n")):
            cuts.append(joint.start())
    return [*(cuts if _item(text[cuts[-1] :]) else cuts[:-1] or [0]), len(text)]


def _item(piece: str) -> str:
    piece = piece.lstrip(",，;；、。:： \n")
    bullet = re.match(_BULLET, piece)
    item = trim_start(piece[bullet.end() if bullet else 0 :])
    opened = trim_start(item, _OPENERS)
    return "" if item.isdecimal() else item if opened.startswith(("hour", "week", "day", "小时", "月")) else opened


def _is_bare(piece: str, clock: Clock) -> bool:
    return not trim_start(clock.without(_item(piece)), ("at", "on", "for", "please", "thanks", "一下", "谢谢"))


def _is_heading(piece: str, clock: Clock, *, or_bare: bool = False) -> bool:
    words = trim_end(trim_start(clock.without(piece), _COUNTS), ("please", "for me", "吧", "哈"))
    return plain(words) in _HEADINGS or (not words and (or_bare or not _is_bare(piece, clock)))


def _is_errand(item: str, first: str, is_listed: bool, clock: Clock) -> bool:
    """Whether it has both a time of its own and something to do, and is neither a remark nor an order to the agent."""
    item = trim_end(item)
    times = [(span, item[span.start : span.end]) for span in clock.find(item)]
    spans = [span for span, words in times if (span.when or is_lead_time(words)) and not is_past(words)]
    rest = trim_start(clock.without(item), ("at", "on", "for"))
    if not spans or not rest or all(is_vague(item[span.start : span.end]) for span in spans):
        return False
    words = item[spans[0].start : spans[-1].end]
    opens, closes = spans[0].start == 0 or item[: spans[0].start] == "for ", spans[-1].end == len(item)
    is_parallel = closes and any(span.end == len(trim_end(first)) for span in clock.find(first))
    seen = view(rest)
    if not item.isascii():
        is_remark = holds(seen[:2], _REMARKS) or holds(seen, ("你", "吗", "呢", "不", "我就", "我要", "我在", "是"))
        is_remark = (is_remark and not seen.startswith(("要", "得", "有个", "还要", "还得", "记得"))) or (
            seen.endswith("了") and "把" not in seen
        )
        is_remark = is_remark or seen.startswith(
            ("那次", "那天", "那周", "这次", "改到", "改成", "挪", "推迟", "提前到")
        )
        is_remark = is_remark or (len(seen) <= 3 and holds(seen, _DAYS_OFF))
        return is_listed or ((opens or is_parallel) and not is_remark and (has_clock(words) or not is_work(seen)))
    if seen.startswith(("to ", "about ")) or is_listed:
        return is_listed or opens or closes
    if seen.partition(" ")[0] in _STATEMENTS or holds(
        f" {seen} ", (" is ", " are ", " was ", " not ", " will ", " would ", " be ")
    ):
        return False
    is_own = opens or is_parallel or (closes and "," in item) or (closes and has_clock(words) and opens_with_verb(seen))
    return is_own and (has_clock(words) or not is_work(seen)) and (opens_with_verb(seen) or len(seen.split()) <= 4)


def _as_draft(piece: str, first: Draft, clock: Clock) -> Draft:
    """An item ends with its line, or in Chinese with the clause that names its errand."""
    item = _item(piece)
    stops = re.finditer(r"[\n;；。]|, (?=i |i'|then |but |so |you |thanks)|，", item)
    end = next((stop.start() for stop in stops if not _is_bare(item[: stop.start()], clock)), len(item))
    body = trim_end(item[:end], ("也提醒一下", "也提醒我", "也提醒下", "too", "as well"))
    context = first.context if is_lead_time(" ".join(clock.words_in(body))) else ""
    return Draft("", f" {body}", context, person=first.person, tail=item[end:])


def _with_verb(draft: Draft, first: Draft, grammar: Grammar, clock: Clock) -> Draft:
    """In "call Ann at 3 and Bob at 5" the second errand borrows the first one's verb, which is a guess."""
    rest = clock.without(draft.body).strip(PUNCTUATION)
    if not rest.isascii() or rest.startswith(("to ", "about ", "for ")) or opens_with_verb(rest):
        return draft
    verb = grammar.clean_action(clock.without(first.body)).partition(" ")[0]
    is_elided = opens_with_verb(verb) and rest[:1].isupper() and draft.body.lstrip().startswith(rest[:3])
    return draft._replace(body=f" {verb}{draft.body}", doubt=draft.body) if is_elided else draft

"""Accounting for a request's words: a reading is sure only if nothing that could change its time is left over.

The burden of proof is on the reading. Each time phrase around the cue must have been used, or be shown by its place to
belong to the errand or to other talk. Beside a series, or a request with no time, so must every clause. Last, the
schedule must bear out the words that it was made of, and each of several errands must stand on its own.
"""

from collections.abc import Iterator

from mindyou.language.cues import EN_EVENTS, holds, plain
from mindyou.language.detect.reading import Read
from mindyou.language.detect.time_words import has_clock, has_day, is_bare_clock, is_lead_time, is_past, is_vague
from mindyou.language.detect.timing import INNER_CLAUSES, Clock
from mindyou.language.detect.trimming import PUNCTUATION, trim_end, trim_start
from mindyou.language.detect.typed import clauses, view
from mindyou.language.detect.work import is_work
from mindyou.language.times import When, may_qualify
from mindyou.language.verbs import opens_with_verb

# English entries have a space for the edge of a word.
_ALWAYS = (
    " unless ", " only if ", " only when ", " or when ", " or if ", " or before ", " until i ", " till i ",
    " whichever ", " remind me ", " ping me ", "提醒我", "点叫我", "后叫我", " if i haven't ", " keep remind",
    " remind me again", " once more ", " it recurring ",
    "除非", "直到", "再提醒", "再叫", "再催", "一直提醒", "一直催",
)  # fmt: skip
_EXCEPTING = (
    " except", " exclud", " but not ", " other than ", " apart from ", " until ", " till ", " only ", " holiday",
    " weekend", " starting ", " barring ", " alternat", "除了", "除外", "节假日", "假期", "为止", "顺延",
)  # fmt: skip
_LEAVING_OUT = (
    *_EXCEPTING, " skip", " not ", " no ", " never ", " don't ", " dont ", " stop ", " pause", " off ", " away ",
    " if ", " times ", " instead", " as long as ", " provided ", " whenever ", " while ", " when ", " assuming ", "才",
    "提醒", "的话", "的时候", " during ", " but ", "不用", "不要", "不算", "不必", "不提", "别", "跳过", "暂停", "停",
    "免", "算了", "只", "仅", "次", "遇", "如果", "要是", "期间", "休息", "改",
)  # fmt: skip
_COUNTS = (" doses ", " rounds ", " in all ", " in total ", " bar ", "周", "天", "月", "单号", "双号", "单日", "双日")
_OTHER_PACES = tuple(f" and every {count}" for count in ("other", *"123456789"))
_AFTERTHOUGHTS = (" max ", " at most ", " sorry ", " after that ", " from then on ", " thereafter ")
_OTHER_ZONES = (" their time ", " his time ", " her time ", "那边时间", "当地时间")
_CONDITIONS = (
    " when ", " whenever ", " once ", " before ", " after ", " if ", " next ", " soon as ", " while ", " until ",
    " time i ", " time we ", " moment ", " upon ", " during ", " prior ", " at the end", " on the way ",
    " on my way ", "的时候", "时", "前", "后",
    "下次", "下回", "等", "如果", "要是", "一旦", "完", "每",
)  # fmt: skip
_EVENTS = (" soon as ", " when ", " once ", " if ", "如果", "要是", "一旦")
_REPEATING = (" every", " each ", " daily ", " weekly ", " monthly ", "days ", " weekends ", "每")
_PACES = (" every day ", " every week ", " every month ", " daily ", " nightly ", " weekly ", " monthly ")
_RECURRING = (" recurring ", " repeating ", " regular ", " other days ", "重复", "循环", "定期")
_FURTHER = (
    " again ",
    " twice ",
    " each time ",
    " every ",
    " then ",
    "每",
    " and another",
    " follow-up ",
    " repeat",
    "再来",
    "一遍",
    "一次",
    "两次",
    "重复",
    "提前",
    "提早",
    "早一",
    "早两",
    "早半",
    "早个",
)
_CALENDAR = (
    " every", " each ", " other ", " last ", " first ", " end of", " day", " week", " month", " year", " hour", " min",
    " morning", " afternoon", " evening", " night", " before ", " after ", " between ", " through ", " thru ", " half ",
    "day ", "days ", " past ", " or ", "每", "隔", "周", "星期", "礼拜", "月", "号", "点", "天", "节", "前", "后", "或",
    "早", "晚", "假", "年", "次", *"0123456789",
)  # fmt: skip
_CHINESE_SCRAPS = (
    "和", "及", "或", "每", "各", "分别", "都", "至", "以后", "之后", "起，", "开始每", "两次", "三次", "前一", "前两",
    "的前", "的第", "倒数", "最后一",
)  # fmt: skip
_DANGLING = ("every", "other", "last", "or", "before", "after", "of", "than", "except", "but", "unless")
_LINKS = ("to", "about", "that", "of", "abt", "for", "re", "not", "i", "it's", "so", "my", "the", "a", "an", "2")
_BEFORE_FURTHER_TIME = (
    " and",
    " or",
    " then",
    " also",
    " again",
    " plus",
    ",",
    "，",
    "、",
    "和",
    "还有",
    "以及",
    "或",
    "再",
)
_REMARKS = (
    " thank", " thx ", " please ", " pls ", " forget", " forgot", " because ", " so ", " keep ", " always ", " doctor",
    " cheers ", " ok ", " lol ", " it's ", " my ", "谢", "忘", "怕", "因为", "不然", "免得", "省得", "医生", "老是",
    "总是", "最近", "拜托", "麻烦", "辛苦", "好吗", "可以", "行吗", "哈", "记得", "重要", "多亏",
)  # fmt: skip
_PLEASANTRIES = (
    "hey", "hi", "hello", "oh", "ok", "okay", "also", "and", "btw", "by the way", "anyway", "well", "yes", "great",
    "nice", "cool", "siri", "google", "alexa", "claude", "one more thing", "对了", "另外", "还有", "顺便", "好的",
    "你好", *"好嗯哦行嘿",
)  # fmt: skip
_REASONS = (" i have ", " i'm ", " i've got ", " because ", " since ", " as ", " they ", " we have ", " he ", " she ")
_SUBJECTS = (" i ", " we ", " we're ", " it ", *_REASONS)
_CHINESE_REASONS = ("约了", "因为", "关门", "截止", "就没", "就要", "我在", "我有")
_MORE = (" also ", " too ", " have to ", " got to ", " remind", " not ", "还", "也", "提醒", "不")
_NO_ERRAND = (
    "and", "or", "on", "the", "a", "an", "at", "of", "day", "days", "date", "due", "week", "weeks", "hour", "hours",
    "time", "times", "itself", "too", "also", "then", "again", "once", "twice", "more", "skip", "off", "not", "no",
    "before", "after", "same", "each", "every", "other", "only", "minutes", "morning", "evening", "night",
    "with", "second", "another", "reminder",
    *"和也要再都各次回天周月号点前后当那到遍一两三说不用就的催下句声嘴",
)  # fmt: skip
_ATTACHING = (" the", " my", " our", " a", " for", " from", " of", " to", " about", " is", " his", " her", "到", "是")
_FROM_THE_LAST = (
    " later ", " after that ", " next day ", " following day ", " day after ", " same time ", " same day ", "同一",
    " 过", "再过", "次日", "隔天",
)  # fmt: skip
_TELLING = (" tell ", " ask ", " say ", " know ", " email ", " text ", " message ", " warn ", " check ", " confirm ")
_PREPARING = (" prep", " pack ", " study ", " revise ", " book ", " order ", " buy ", " ready ")
_RETRACTING = (
    " actually ", " make it ", " make that ", " no wait ", " i mean", " scratch that ", " rather ", "不对", "说错",
    "搞错", "记错", "算了",
)  # fmt: skip
_TITLE_WORDS = ("Days", "Weeks", "Years", "Hours", "Minutes", "Later", "Night", "Nights")
_PRESENT = ("today", "now", "今天", "现在", "今年", "this week", "this year", "这周")
_SPACES = str.maketrans(dict.fromkeys(",.;:!?()\n", " "))


def unplaced(found: Read, together: list[Read], clock: Clock) -> tuple[str, ...]:
    """The words about a request that its reading leaves unexplained. `together` are all those of its sentence."""
    used = " ".join(f"{each.request.time_text} {each.request.action} {' '.join(each.words)}" for each in together)
    left = [
        *_unreadable(found),
        *found.doubts,
        found.draft.doubt,
        found.request.sentence if clock.is_spent else "",
        *_in_errand(found, clock),
        *_for_errand(found, together),
        *_in_time(found),
        *_against_schedule(found, clock),
        *(_among_several(found, together, clock) if len(together) > 1 else ()),
        *(_in_lead(found, clock) if found.draft.explicit else ()),
        *_in_tail(found, used, clock),
        *_in_earlier(found, used, clock),
    ]
    words = dict.fromkeys(filter(None, (each.strip(PUNCTUATION + "()（）") for each in left)))
    return tuple(each for each in words if not any(each != other and each in other for other in words))


def _unreadable(found: Read) -> Iterator[str]:
    """A vague time is kept as it was said, and there is nothing to mend."""
    request = found.request
    if request.when is None and not request.trigger:
        is_vague_only = any(map(is_vague, found.words)) and not holds(spaced(request.sentence), _EVENTS)
        yield "" if is_vague_only else request.time_text
    elif request.when is None and request.trigger:
        yield from (words for words in found.words if not is_vague(words))


def _in_time(found: Read) -> Iterator[str]:
    """Time words that were used, and may have been meant otherwise."""
    request, seen = found.request, spaced(" ".join(found.words))
    if found.draft.earlier_request and holds(seen, _FROM_THE_LAST):
        yield request.time_text
    # In "to watch Seven Days Later" capitals show that the time words are a title.
    if not request.sentence.istitle() and any(word in _TITLE_WORDS for word in " ".join(found.words).split()[1:]):
        yield request.time_text
    # In "to call Jo at 2 and at 6:30 feed the cat" the last time is another errand's.
    for words in (each for each in found.words if holds(each, (" and ", ", "))):
        before, _, after = found.draft.body.partition(words)
        if trim_start(before, _LINKS) and opens_with_verb(after):
            yield words + after
    # In "to tell Jo the party is on Saturday" the only time may be the party's.
    errand = spaced(trim_end(found.errand))
    is_cut = (
        found.is_timed_last and found.draft.explicit and not trim_end(found.draft.body).endswith(f", {found.words[0]}")
    )
    if (
        is_cut
        and errand.lstrip().startswith("to ")
        and found.words[0] not in found.errand
        and not seen.startswith(" in ")
    ):
        tells = holds(errand, _TELLING) and holds(errand, (*INNER_CLAUSES, " that ", "ing out ", "ing in "))
        is_cut_short = errand.endswith((" about ", " not ", " is ", " ends ", " starts ", " opens ", " expires "))
        is_prepared_for = seen.startswith(" for ") and holds(errand, _PREPARING)
        if tells or is_cut_short or is_prepared_for or holds(errand, (" whether ", " that ends ", " which ")):
            yield found.words[0]


def _against_schedule(found: Read, clock: Clock) -> Iterator[str]:
    """Time words that the schedule does not bear out, or that are also a part of the errand."""
    request, when = found.request, found.request.when
    if when is None:
        return
    around = spaced(request.sentence.replace(request.action, " ") if found.names_errand else request.time_text)
    if holds(around, _RECURRING) and not _is_series(when):
        yield request.sentence
    if not _is_series(when):
        # In "to journal at 9 daily" the repeat is the reminder's, and in "to read the daily report" it is not.
        seen = spaced(request.action)
        places = [seen.find(pace) for pace in _PACES if pace in seen]
        yield from (request.action[at:] for at in places if seen.isascii() and not seen[:at].endswith(_ATTACHING))
    if found.event_words and not found.errand.strip(PUNCTUATION):
        # The errand is an earlier clause, which gave its time, and yet holds another.
        yield from (words for words in times_to_come(request.action, clock) if words not in request.time_text)
    if when.time is None and request.action.isascii() and request.action.partition(" ")[0].isdecimal():
        yield request.action
    if any(words.startswith(",") for words in found.words) and not any(map(is_lead_time, found.words)):
        yield from (words for words in found.words if found.names_errand and words in request.action)


def _among_several(found: Read, together: list[Read], clock: Clock) -> Iterator[str]:
    """Where one sentence gives several requests, each must be a whole errand with one time, on a day that is clear."""
    request, place = found.request, together.index(found)
    said = found.draft.lead + found.draft.body
    if len(request.action) < 2 or not found.names_errand or not (found.words or request.trigger):
        yield said
    yield from (words for words in times_to_come(request.action, clock) if has_clock(words))
    before = together[place - 1].request.when if place else None
    if before and request.when:
        is_on_other_day = is_bare_clock(found.words) and request.when.date < before.date
        # A single time after a series may be an exception to it, in words that are not known as one.
        may_be_exception = _is_series(before) and not _is_series(request.when) and not has_clock(request.time_text)
        if is_on_other_day or may_be_exception:
            yield said
    # A day with no hour, followed by hours of that day, may be the heading of their list.
    after = together[place + 1].request.when if place + 1 < len(together) else None
    if after and request.when and request.when.time is None and after.time and after.date == request.when.date:
        yield said


def _in_errand(found: Read, clock: Clock) -> Iterator[str]:
    """Once a request has a time of its own, a time inside the errand is the errand's. One at its edge may not be."""
    errand, request = trim_end(found.errand), found.request
    seen, when = spaced(errand), request.when
    is_placed = bool(request.trigger) or any(words not in errand for words in found.words)
    for span in clock.find(errand):
        words, before = errand[span.start : span.end], plain(errand[: span.start]).rstrip()
        if is_past(words) or is_vague(words):
            continue
        is_last = span.end == len(errand)
        is_listed = before.endswith(_BEFORE_FURTHER_TIME) and not errand.startswith("的", span.end)
        is_further = is_listed or (not before and words.isascii() and not errand.startswith(("'", "’"), span.end))
        is_last = is_last and not before.endswith((" to", " for", " from", "到", "成", "为"))
        is_repeat = holds(spaced(words), _REPEATING) or holds(spaced(words), _EXCEPTING[:8])
        is_missing_hour = when is not None and when.time is None and has_clock(words)
        if found.is_timed_last and span.when and not _is_attached(before, plain(errand[span.end :])):
            yield words
        is_second_errand = holds(spaced(before), (" and ", "，", "、")) and has_clock(words)
        if not is_placed or is_further or (is_last and (is_repeat or is_missing_hour or is_second_errand)):
            yield errand[span.start :] if is_further else words
    signals = (*_ALWAYS, *((*_EXCEPTING, *_OTHER_PACES) if when and when.schedule.repeats else ()))
    if not request.trigger and all(map(is_vague, found.words)):
        signals += _CONDITIONS
    yield _from_first(errand, seen, signals)
    yield _scraps(found, clock)
    yield from _numbered_clauses(errand, clock)
    if when and _is_series(when):
        yield from (clause for clause in clauses(errand)[1:] if holds(spaced(clause), (*_LEAVING_OUT, *_COUNTS)))
    # Only the errand's first clause is known to be all errand.
    for clause in clauses(errand)[1:]:
        is_timed = any(words not in found.words for words in times_to_come(clause, clock))
        if (is_timed and not _is_reason(spaced(clause))) or (when and holds(spaced(clause), _AFTERTHOUGHTS)):
            yield clause
    if when and when.time:
        yield from (clause for clause in clauses(errand) if spaced(clause).endswith(_OTHER_ZONES))


def _numbered_clauses(errand: str, clock: Clock) -> Iterator[str]:
    """A clause that opens with "at 6" may give an hour, though what follows kept it from being read as one."""
    seen = view(errand)
    for opening in (", at ", "; at ", " and at ", " then at "):
        _, is_there, rest = seen.partition(opening)
        start = len(seen) - len(rest) - len("at ")
        if is_there and clock.find(f"at {rest.partition(' ')[0]}") and not clock.find(errand[start:]):
            yield errand[start:]


def _for_errand(found: Read, together: list[Read]) -> Iterator[str]:
    """An errand that is only a scrap of time words, or is another request, shows that the sentence was cut wrongly."""
    action = found.request.action
    if (
        action
        and found.request.when
        and not trim_start("".join(each for each in action if not each.isdecimal() or ":" in action), _NO_ERRAND)
    ):
        yield action
    if any(
        each is not found
        and each.errand.strip()
        and each.errand.strip() in action
        and not found.errand.strip(PUNCTUATION)
        for each in together
    ):
        yield found.draft.lead + found.draft.body


def _is_attached(before: str, after: str) -> bool:
    """Whether the words on either side tie a time to a thing: "the 3pm train", "tickets for Friday", 明天的会."""
    return before.endswith(_ATTACHING) or after.startswith(("'", "’", "的", " '"))


def _scraps(found: Read, clock: Clock) -> str:
    """What is left between the cue and the errand, or beside a cut, when a time was only partly read."""
    errand = trim_start(found.errand, ("again", "please", "for me", "一下", "一声", "一次"))
    if not errand.isascii():
        return errand if found.words and errand.startswith(_CHINESE_SCRAPS) and not clock.find(errand[:4]) else ""
    opening, link, _ = f" {errand} ".partition(" to ")
    first = plain(opening).split()[:1]
    if first and first[0] not in _LINKS[:-4] and link and not opens_with_verb(opening) and not found.draft.is_whole:
        return opening if holds(spaced(opening), (*_CALENDAR, *_CONDITIONS, *_LEAVING_OUT)) else ""
    closing = " ".join(errand.split()[-2:])
    is_cut = found.words and not trim_end(found.draft.body).endswith(trim_end(errand))
    is_scrap = plain(trim_end(closing)).rpartition(" ")[2] in _DANGLING
    last_words = found.words[-1] if found.words else ""
    is_events_day = (
        last_words in found.draft.body
        and has_day(last_words)
        and len(found.words) > 1
        and plain(trim_end(errand)).endswith(EN_EVENTS)
    )
    return closing if is_cut and is_scrap else last_words if is_cut and is_events_day else ""


def _in_lead(found: Read, clock: Clock) -> Iterator[str]:
    draft = found.draft
    rest = trim_end(
        clock.without(draft.lead),
        ("的时候", "之前", "以前", "到时候", "到时", "到点", "准时", "按时", "定时", "提前", "分两次", "分三次"),
    )
    rest = trim_start(
        rest, ("before i forget", "last thing", "one more thing", "然后", "最后", "以后", "之后", "在", "等")
    )
    if not draft.vouched and holds(spaced(rest), (*_CALENDAR, *_CONDITIONS, *_EXCEPTING)):
        yield draft.lead


def _in_tail(found: Read, used: str, clock: Clock) -> Iterator[str]:
    """After a request, only an order for the agent or a remark on the present is known to be other business."""
    when = found.request.when
    signals = (*_ALWAYS, *(_LEAVING_OUT if when and _is_series(when) else ()))
    if when is None and not found.request.trigger:
        signals += _CONDITIONS
    is_open = _is_series(when) if when else not found.request.trigger
    near = clauses("\n".join(found.draft.tail.split("\n")[: 2 if when else 1])) if is_open else []
    # After an exception a clause is more likely to be the reason for that.
    near = [] if any(words.startswith(",") and may_qualify(plain(words)) for words in found.words) else near
    for clause in clauses(found.draft.tail):
        seen = spaced(clause)
        times = [words for words in times_to_come(clause, clock) if words not in used]
        is_order = is_work(seen) or holds(seen, (" you ", "你"))
        if holds(seen, _RETRACTING) and not is_order and (len(clause) <= 4 or holds(seen, _CALENDAR)):
            yield clause
        if trim_end(clause) in used or (is_order and not any(map(has_clock, times)) and not holds(seen, _ALWAYS)):
            continue
        if _is_reason(seen) and when and not when.schedule.repeats:
            continue
        # What goes on from a series may narrow it, and what goes on from a request with no time may give one.
        may_narrow = clause in near and not holds(seen, _REMARKS) and bool(when or not seen.startswith(_SUBJECTS))
        if times or may_narrow or holds(seen, signals) or (holds(seen, _FURTHER) and holds(seen, _CALENDAR)):
            yield clause


def _in_earlier(found: Read, used: str, clock: Clock) -> Iterator[str]:
    """What comes before a request is background, unless the request's own time needs it."""
    request, draft = found.request, found.draft
    # Words just before the cue that were not all a time have become its context.
    said = clauses(draft.earlier if trim_end(draft.context) in draft.earlier else f"{draft.earlier}\n{draft.context}")
    own = tuple(words for words in found.words if words not in found.event_words)
    repeats = bool(request.when and request.when.schedule.repeats)
    for clause in said[-3:]:
        seen = spaced(clause)
        times = [words for words in times_to_come(clause, clock) if words not in found.words]
        is_dated = any(map(has_day, times)) and not is_work(view(clause))
        if not (found.words or request.trigger):
            is_beside = clause == said[-1] and trim_end(clause) in request.sentence and found.names_errand
            is_beside = is_beside and request.action not in clause
            is_aside = is_work(seen) or holds(seen, _REMARKS) or not trim_start(clause, _PLEASANTRIES)
            is_needed = bool(times) or (is_beside and not is_aside)
            is_needed = is_needed or (clause == said[-1] and holds(seen, (*_CONDITIONS, *_CALENDAR)))
        elif repeats:
            is_needed = holds(seen, _EXCEPTING) or (is_dated and any(words not in used for words in times))
            is_needed = is_needed or (bool(times) and holds(seen, _LEAVING_OUT))
        elif found.event_words and not own:
            is_needed = any(words not in used and has_clock(words) for words in times)
        else:
            is_needed = is_dated and is_bare_clock(own) and not found.event_words
            is_needed = is_needed and any(words not in used or not found.errand.strip(PUNCTUATION) for words in times)
        if is_needed:
            yield clause


def _is_reason(seen: str) -> bool:
    """Whether a clause says why, and asks for nothing more. `seen` is `spaced`."""
    says_why = seen.startswith(_REASONS) or holds(seen, _CHINESE_REASONS)
    return says_why and not holds(seen, (*_ALWAYS, *_FURTHER, *_MORE))


def _is_series(when: When) -> bool:
    """More than a few single times."""
    return any(part.repeats for part in when.schedule.parts or (when.schedule,))


def times_to_come(text: str, clock: Clock) -> list[str]:
    """The time phrases that are not past, present or vague."""
    return [
        words
        for words in (text[span.start : span.end] for span in clock.find(text))
        if not (is_past(words) or is_vague(words) or plain(words) in _PRESENT)
    ]


def _from_first(text: str, seen: str, signals: tuple[str, ...]) -> str:
    """The text from its first signal on. `seen` is `spaced`. A Chinese signal may close its phrase: all is given."""
    place = min((at for at in map(seen.find, signals) if at >= 0), default=None)
    return "" if place is None else text[place:] if seen[place] == " " else text


def spaced(text: str) -> str:
    """The `view` with a space at each end and for each stop, so that " word " finds a whole word."""
    return f" {view(text).translate(_SPACES)} "

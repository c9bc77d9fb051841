"""What kind of thing some time words give, and so whether two sets of them belong together."""

from collections.abc import Sequence

from mindyou.language.cues import holds, plain

VAGUE = (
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
_AHEAD = ("before ", "early ", "earlier ", "ahead ", "prior ", "in advance ", "beforehand ")
_PAST = (
    "昨", "前天", "上周", "上个", "上星期", "去年", "yesterday", " ago", "last night", "last week", "last month",
    "last year",
)  # fmt: skip
_REPEATS = (
    "每",
    "every",
    "each ",
    "daily",
    "weekly",
    "monthly",
    "yearly",
    "annually",
    "hourly",
    "nightly",
    "weekdays",
    "工作日",
)


def is_lead_time(words: str) -> bool:
    """提前十分钟, "a day before": it means nothing without an event."""
    seen = plain(words).lstrip(",和").strip() + " "
    return (
        seen.removeprefix("每年").removeprefix("每月").removeprefix("每次").startswith(("提前", "提早", "当天"))
        or seen.endswith((*_AHEAD, "on the day "))
        or holds(
            seen,
            (
                "before at ",
                "before, ",
                "before and ",
                "ahead at ",
                "in advance ",
                "before every year",
                "earlier at ",
                "early and ",
                "earlier and ",
                "ahead and ",
            ),
        )
        or (seen.startswith("前") and holds(seen, _DURATIONS))
    )


def has_day(words: str) -> bool:
    return holds(plain(words) + " ", _DAYS) or words.count("-") == 2


def has_clock(words: str) -> bool:
    seen = f" {plain(words)} "
    return holds(seen, _CLOCKS) or any(f" at {digit}" in seen for digit in "0123456789")


def completes(words: Sequence[str], part: str, *, is_last: bool) -> bool:
    """Whether the part adds to the words rather than rivals them."""
    if is_lead_time(part) or is_vague(part):
        return True
    words = [other for other in words if not is_lead_time(other) and not is_vague(other)]
    repeats = holds(plain(" ".join([*words, part])), _REPEATS)
    if words and any(holds(plain(text), _DURATIONS) for text in (*words, part)):
        return repeats
    if has_clock(part) and any(map(has_clock, words)):
        return False
    if has_day(part) and words:
        # In Chinese the day comes first, so 八点提醒我明天开会 is for today.
        return (repeats or not any(map(has_day, words))) and (is_last or part.isascii())
    return True


def is_vague(words: str) -> bool:
    return plain(words) in VAGUE


def is_past(words: str) -> bool:
    return holds(plain(words), _PAST)


def is_bare_clock(words: tuple[str, ...]) -> bool:
    """A time of day that names no day."""
    return any(map(has_clock, words)) and not any(has_day(part) or holds(plain(part), _DURATIONS) for part in words)


def spelled(words: tuple[str, ...]) -> str:
    """The words as one phrase. A part that opens with a comma is a clause of its own."""
    text = ""
    for part in words:
        if part.startswith(","):
            text += ("" if not text else ", " if part.isascii() else "，") + part[1:]
        else:
            text += f" {part}" if text and text[-1].isascii() else part
    return text

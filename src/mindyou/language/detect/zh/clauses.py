"""Where a Chinese clause begins and ends."""

from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.zh.words import COMMAS, CONNECTIVES, FILLERS, POLITE

_LONGEST_LIST_ITEM = 4


def clause_start(seen: str, place: int) -> int:
    """A colon between digits is part of a clock time."""
    while place > 0 and not _is_comma(seen, place - 1):
        place -= 1
    return place


def clause_end(seen: str, place: int) -> int:
    while place < len(seen) and not _is_comma(seen, place):
        place += 1
    return place


def lead_start(text: str, seen: str, place: int, clock: Clock) -> int:
    """The start of the clause, taking in earlier ones that hold only a time: 明天，下午三点，提醒我."""
    start = clause_start(seen, place)
    while start > 0:
        earlier = clause_start(seen, start - 1)
        if not is_bare(text[earlier:start], clock):
            break
        start = earlier
    return start


def body_end(text: str, seen: str, start: int, clock: Clock) -> int:
    """The end of the action: past commas while nothing has been said, and then over times, asides and lists."""
    end = clause_end(seen, start)
    while end < len(seen) and seen[end] not in "）)":
        further = clause_end(seen, end + 1)
        clause = trim_end(text[end + 1 : further])
        if seen[end] in "（(" and further < len(seen) and seen[further] in "）)":
            further = clause_end(seen, further + 1)
        elif not (text[start:end] == "下" or is_bare(text[start:end], clock) or _goes_on(seen[end], clause, clock)):
            break
        end = further
    return end


def is_bare(text: str, clock: Clock) -> bool:
    """Nothing but time words and politeness."""
    return not trim_start(clock.without(text), (*POLITE, *CONNECTIVES, *FILLERS))


def _goes_on(comma: str, clause: str, clock: Clock) -> bool:
    if comma == "：" or clause.startswith(
        ("带上", "带好", "记得带", "别忘了带", "顺路", "还有", "以及", "密码", "卡号", "电话", "地址")
    ):
        return True
    is_item = len(clause) <= _LONGEST_LIST_ITEM and not clause.startswith(
        ("你", "先", "继续", "现在", "接着", "开始", "不", "别")
    )
    return is_bare(clause, clock) or (is_item and not clock.find(clause))


def _is_comma(seen: str, place: int) -> bool:
    if seen[place] in ":：":
        return not (seen[place - 1 : place].isdigit() and seen[place + 1 : place + 2].isdigit())
    return seen[place] in COMMAS

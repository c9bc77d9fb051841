"""The commands that people type in answer to a push: 完成 3, "snooze 3 until 5pm", 列表, "undo".

Unlike a prompt, such a message is meant for mindyou alone, so short forms count. A line is read only if all of it is
commands: 完成3个报告 closes nothing.
"""

import re
import unicodedata
from collections.abc import Callable
from datetime import datetime
from functools import cache, partial
from typing import Literal, NamedTuple

from mindyou.language.times import Effort, find_times, parse_time

Kind = Literal["done", "cancel", "snooze", "undo", "list", "help", "thanks", "not_yet"]


class Command(NamedTuple):
    kind: Kind
    numbers: tuple[int, ...] = ()
    """Empty when the message leaves it to the context."""
    when: str = ""
    """snooze: words for one time. "" when none was given."""


_ReadTime = Callable[[str], str | None]

_LONGEST = 200
_MOST_MATCHES = 40_000
_LONGEST_TIME = 40
_MOST_NUMBERS = 50
_TRADITIONAL = str.maketrans(
    "號遲後時鐘點銷單幫辦條項個經別說會兒這還沒謝刪開復過長’", "号迟后时钟点销单帮办条项个经别说会儿这还没谢删开复过长'"
)
_DIGITS = "一二三四五六七八九"

_NUMERAL = rf"(?:\d{{1,9}}(?!\d)|[{_DIGITS}]?十[{_DIGITS}]?|[{_DIGITS}])"
_NUMBER = rf"(?:(?:reminders?|tasks?|items?|number|no\.?|第|任务|待办|提醒) ?)?(?:# ?)?{_NUMERAL}(?: ?(?:号|条|项|个))?"
_NUMBERS = rf"(?P<numbers>{_NUMBER}(?:(?: ?(?:[,、&+~-]|, and|and|和|跟|与|还有|到|至) ?| |(?=#)){_NUMBER})*?)"
_IT = r"(?:(?:it|this|that)(?: one)?|这个|那个|这条|它)"
_WHICH = rf"(?:{_NUMBERS}|{_IT})"

_OPENING = (
    r"^(?:(?:ok(?:ay)?|yes|yep|yeah|please|pls|thanks|i've|i have|i'm|i|just)\b[ ,]*|"
    r"(?:好的|好|嗯+|哦|谢谢)[ ,]+|请|帮我|麻烦|我)+"
)
_CLOSING = r"(?:[ ,]+(?:please|pls|thanks|thank you|thx|already)|[ ,]*(?:谢谢|吧|啦|哈|呀|啊|哦|咯|喽))+$"

_VERBS: dict[Kind, str] = {
    "done": r"(?:is |are |it's |that's )?(?:all |already )?(?:done|finished|completed?|did|closed?)(?: with)?|[✅✔☑✓√]|"
    r"(?:都|也|我|已经|已|刚)*(?:完成|搞定|[做办弄搞干写打吃交买][完好过]|处理[完好]|[做办吃喝交买打完好]了)了?|"
    r"已[办做]|已处理",
    "cancel": r"cancell?(?:ed)?|delete|remove|drop|stop|forget|stop reminding me(?: about)?|❌|"
    r"(?:都|也|已)*(?:取消|删除|删掉|删)掉?了?(?:提醒)?|(?:不用|不要|不必|别)再?提醒我?了?|不[用要做办]了",
    "undo": r"undo|w?h?oops|reopen|restore|撤销|撤回|恢复|重新打开|重开|[点弄搞发]错了",
}
_SNOOZE = (
    r"snooze|postpone|delay|defer|reschedule|move|push|later|not now|(?:remind|ask|ping) me(?: again)?(?: about)?|"
    r"推迟|延后|延迟|延期|顺延|推后|往后推|[推改挪换延](?=到)|改成|改期|再?过|再?等"
)
_LATER = r"(?:稍后|晚点|晚些|待会|等会|等下|一会|过会|过一会|等一会|回头)儿?|一下|later|a bit|a while|back"
_AGAIN = r"再?(?:提醒|叫|喊|催)我?(?:一下|一次)?|再(?:说|做|弄|办|来)"
_WORDS: dict[Kind, str] = {
    "list": r"list(?: all)?|ls|today|status|what(?:'s|s| is) (?:left|due|next|open|on)(?: today)?|"
    r"what do i have(?: today)?|(?:(?:show|list)(?: me)? )?(?:my |the )?(?:list|reminders|to-?dos?|tasks)|查看|"
    r"(?:查看|看看|看下|列出|查)?(?:我?的|所有|全部|今[天日]的?)?(?:列表|清单|待办|任务|提醒)(?:列表|清单|事项)?|"
    r"(?:今天)?还?(?:有|剩)(?:什么|啥|哪些)(?:事|待办|提醒|任务)?(?:没做|没完成|要做)?|今天要做(?:什么|啥)",
    "help": r"help|start|hi|hello|hey|帮助|怎么用|你好|在吗|菜单",
    "thanks": r"ok(?:ay)?|k|thanks|thank you|thx|got it|noted|will do|[👍👌🙏]+|"
    r"好的?|好嘞|嗯+|收到|知道了|谢谢|多谢|行",
    "not_yet": r"not yet|not done(?: yet)?|no|nope|还?没有?(?:做|完成|做完|弄)?呢?|未完成",
}
_TODAY = r"今|today|tonight|this "
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
# After a number, these make it part of a time.
_MEASURE = (
    r"(?:[ap]\.?m|o'clock|[mhdw]|mins?|minutes?|hrs?|hours?|days?|weeks?|months?)\b|"
    r"个?半?(?:分|小时|钟|天|周|星期|月|点|刻)"
)
# Each of these is matched against the words that are left of a line once its time is taken out.
_NEW_TIME = (
    r"(?:(?:no|nope|sorry|oops|actually|wait|i meant?|it's|it is|is)\b[ ,.]*)+|"
    r"(?:ok,? )?(?:i'll |i will |will |let's )?do(?: it| that| this)?|"
    r"(?:不对|不是|[说记弄搞]?错了|应该|我是说|是|[ ,，])+|我? ?再?[做弄办]吧?"
)
_ASKS_FOR_LIST = (
    r"(?:what do i have|what(?:'s|s| is)(?: due)?)(?: for| on)?|"
    r"我? ?还?有(?:什么|啥|哪些)(?:事|安排|提醒|待办)?|的?安排"
)
_NO_ERRAND = (
    r"(?:what|when|where|which|who|why|how|do i|did i|is there)\b.*|.{0,2}(?:什么|啥|几点|多少|有没有).*|.*呢|"
    r"not|skip|pause|see you|跳过|暂停|再?见"
)


def read_commands(message: str, now: datetime) -> list[Command]:
    """The commands that make up the message, in order. Empty if any of it is something else."""
    if len(message) > _LONGEST:
        return []
    text = unicodedata.normalize("NFKC", message).lower().translate(_TRADITIONAL).replace("\ufe0f", "")
    if text.strip() and not text.strip(" ?"):
        return [Command("help")]
    commands: list[Command] = []
    read_time = cache(partial(_one_time, now=now, effort=Effort(_MOST_MATCHES)))
    for line in filter(None, map(str.strip, re.split(r"[\n;。]", text))):
        if not (found := _read_line(" ".join(line.split()), read_time)):
            return []
        commands += found
    return commands


def is_clock_alone(words: str, morning: datetime) -> bool:
    """Whether the words give a time of day and no day, as in 改到4点. `morning` is the start of any day."""
    when = parse_time(words, now=morning)
    if when is None or when.time is None or re.search(_TODAY, words):
        return False
    return when.schedule.kind == "at" and when.date == morning.date()


def gives_new_time(rest: str) -> bool:
    """Whether a line corrects or puts off a time: 不对，是后天. `rest` is the line in lower case, without that time."""
    return bool(re.fullmatch(_NEW_TIME, rest))


def asks_for_list(rest: str) -> bool:
    """Whether a line asks what is due: 明天有什么. `rest` is as for `gives_new_time`."""
    return bool(re.fullmatch(_ASKS_FOR_LIST, rest))


def names_no_errand(rest: str) -> bool:
    """Whether a line is a question or a parting word: "see you tomorrow". `rest` is as for `gives_new_time`."""
    return bool(re.fullmatch(_NO_ERRAND, rest))


def as_todo(message: str) -> str:
    """The message with a short heading (待办：交电费, "todo buy milk") in the form that `todos` reads."""
    message = re.sub(r"^待[办辦](?: ?[:：]| (?![\d#]))(?=\s*\S)", "今天要做：", message)
    return re.sub(r"(?i)^to-?do (?!(?:list|today|tomorrow)\b)(?=[^\s:：])", "todo: ", message)


def _read_line(line: str, read_time: _ReadTime) -> list[Command]:
    """One command, or several that each name their numbers: 完成1、2，取消3."""
    if command := _read_one(line, read_time):
        return [command]
    for joint in reversed(list(re.finditer(r",? and |[,.] ?| ", line))):
        first = _read_one(line[: joint.start()], read_time)
        if first and first.numbers:
            rest = _read_line(line[joint.end() :], read_time)
            return [first, *rest] if rest and rest[0].numbers else []
    return []


def _read_one(words: str, read_time: _ReadTime) -> Command | None:
    words = re.sub(r"^/(\w+)(?:@\w+)?", r"\1", words).strip(" .,!~…")
    bare = re.sub(_CLOSING, "", re.sub(_OPENING, "", words)).strip(" ,") or words
    for kind, pattern in _WORDS.items():
        if any(re.fullmatch(pattern, each.rstrip("? ")) for each in (words, bare)):
            return Command(kind)
    if "?" in bare:
        return None
    bare = re.sub(r"^(?:把|mark )|(?<=.)[ 👍👌🎉🙏✅]+$(?<!\d✅)(?<!\d ✅)", "", bare).replace(" as ", " ")
    for kind, verb in _VERBS.items():
        for form in (rf"(?:{verb})(?:[ :]*{_WHICH}了?)?", rf"{_WHICH}[ :,]*(?:{verb})"):
            if match := re.fullmatch(form, bare):
                return _command(kind, match["numbers"])
    return _read_snooze(bare, read_time)


def _read_snooze(words: str, read_time: _ReadTime) -> Command | None:
    """A number is a reminder's unless a unit follows it: 推迟3 is not 推迟3天."""
    which = rf"(?:{_NUMBERS}(?! ?(?:{_MEASURE})|[:.]\d)|{_IT})"
    verb, again = f"(?:{_SNOOZE})", f"(?: ?(?:{_AGAIN}))"
    # Several numbers need a word such as "until" after them: "snooze 3 10" is ten minutes.
    several = which.replace(")*?)", ")*)")
    for form in (
        rf"{verb}[ :]*{several} ?(?P<when>(?:until |till |to |for |[到至])\D.*)",
        rf"{verb}[ :]*{which}(?:(?:[ :]+|(?=[到至])|(?<=[号条项]))(?P<when>.+?))?{again}?",
        rf"{which}[ :,]*{verb}[ :]*(?P<when>.*?){again}?",
        rf"{verb}[ :]*(?P<when>.*?){again}?",
        rf"{which}(?:[ :,]+|(?<=[条项个])|(?<=号)(?=[明后下今稍晚待等]))(?P<when>.+?){again}",
        rf"(?P<when>.+?) ?(?:{_AGAIN})(?: ?{which})?",
        rf"{which}(?<!号)[ :,]+(?P<when>\D.*|\d.*\D.*)",
        r"(?P<when>.*\D.*)",
    ):
        if match := re.fullmatch(form, words):
            said = match["when"] or ""
            when = "" if not said or re.fullmatch(_LATER, said) else read_time(said)
            if when is not None:
                return _command("snooze", match.groupdict().get("numbers"), when)
    return None


def _one_time(said: str, now: datetime, effort: Effort) -> str | None:
    """The words as the grammar of times reads them, if they are one time or length and nothing else."""
    if len(said) > _LONGEST_TIME:
        return None
    words = re.sub(r"^(?:back )?(?:(?:for|until|till|til|to|by) )?(?:another )?", "", said)
    words = re.sub(r"^[到至]| (?:later|more|instead)$", "", words)
    words = re.sub(r"^(?:in )?\+?(\d+) ?([mhdw])$", lambda length: f"{length[1]} {_UNITS[length[2]]}", words)
    if words.isdigit():
        words = f"at {words}" if re.match(r"until|til|to|[到至]", said) else f"{words} minutes"
    for attempt in (words, f"in {words}", f"{words}后"):
        found = find_times(attempt, now=now, effort=effort)
        if len(found) == 1 and (found[0].start, found[0].end) == (0, len(attempt)) and found[0].when:
            return None if found[0].when.schedule.repeats else attempt
    return None


def _command(kind: Kind, listed: str | None, when: str = "") -> Command | None:
    """The command with its numbers, ranges filled in. None if a range runs backwards or there are too many."""
    numbers: list[int] = []
    for dash, numeral in re.findall(rf"([-~到至])?[ #第]*({_NUMERAL})", listed or ""):
        number = _value(numeral)
        if dash and not 0 < number - numbers[-1] <= _MOST_NUMBERS:
            return None
        numbers += range(numbers[-1] + 1, number + 1) if dash else [number]
    return Command(kind, tuple(dict.fromkeys(numbers)), when) if len(numbers) <= _MOST_NUMBERS else None


def _value(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    tens, ten, units = numeral.rpartition("十")
    return (10 * (_DIGITS.index(tens) + 1) if ten else 0) + (_DIGITS.index(units) + 1 if units else 0)

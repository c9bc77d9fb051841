"""Reading an answer to a reminder: it is done, it is not wanted, or it should move."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from mindyou.language.cues import REPLY_CHARACTERS, may_hold_reply
from mindyou.model.text import language_of

Kind = Literal["done", "cancel", "change"]


class Reply(NamedTuple):
    kind: Kind
    subject: str
    """The words that name what is meant; "" when the answer leaves that to the context."""
    until: str = ""
    """change: the time in "remind me again in an hour", which names nothing else."""


_CLAUSES_READ = 3
_CONDITIONS = ("if ", "when ", "once ", "如果", "要是", "等你")
# A clause that opens like this makes the one before it a condition, or takes it back.
_TURNS = (
    "再", "就", "才", "然后", "之后", "的话", "告诉我", "叫我", "提醒我", "通知我", "跟我说", "但", "不过", "可是",
    "才怪",
)  # fmt: skip
_EN_TURNS = ("but ", "except ", "not ", "almost", "mostly", "sort of", "kind of")

_ZH_FILLER = (
    r"^(?:好的|好嘞|嗯+|哦+|对了|谢谢|我|已经|已經|已|刚刚|刚才|刚|早就|都|也|这个|那个|这件事|那件事|这事|把|先|请|"
    r"帮我| )+"
)
_ZH_DOUBT = "没沒未不别別吗嗎么麼呢吧等快差你"
_ZH_CONDITION = ("如果", "要是", "是否", "一半", "马上", "准备", "打算", "以为", "应该", "可能", "好像", "部分", "忘")
_ZH_ERRAND_VERBS = "提交|回复|联系|处理|處理|解决|完成|搞定|[打做弄办辦搞交买買发發吃喝取拿寄还付缴订约回去接送]"
_ZH_DONE = (
    rf"(.*?)(?:已经|已經|已|都|也|我)*(?:(?:{_ZH_ERRAND_VERBS})(?:完|好|过|過|掉|妥|出去)?[了啦咯喽]|搞定|完成|"
    r"处理完毕|完事儿?了)",
    r"(.+?)(?:完|好)[了啦]",
    rf"(?:{_ZH_ERRAND_VERBS})(?:完|好|过|過)(.+)了",
)
_ZH_CANCEL = (
    r"(?:取消|删除|删掉)提醒(.+)",
    r"(.*?)(?:不用|不要|不必|不需要|别|別)再?(?:提醒|催|叫|提)我?(.*?)[了啦]?",
    r"(.*?)(?:不用|不必|不需要)再?(.*)[了啦]",
    r"(.*?)(?:取消|删除|删掉|关掉|停止)掉?(.*?)的?提醒吧?",
    r"(.*?)取消掉?[了啦吧]?",
    r"(.*?)不(?:去|办|做|交|打|买|开)了",
)
_ZH_CHANGE = (
    r"[\w:]{0,10}[点點半分钟鐘时時后後午晚天\d]再(?:提醒|叫)我?(?:一下|一次)?吧?()",
    r"(.*?)(?:改到|改期|推迟|推遲|延后|延後|延期|推到|挪到|换到|延到).*",
    r"(.*?)(?:改成|改为|换成).*(?:点|點|[今明后]天|周.|号|分钟|小时|\d:\d\d).{0,6}",
    r"(.*?)(?:晚点|晚點|晚些|稍后|待会|等会|一会|过会|回头|改天|明天|\w{1,4}(?:分钟|小时)后)儿?再(?:说|說|提醒我?|"
    r"叫我|弄|做|办|打)[吧啊]?",
)

_EN_FILLER = (
    r"^(?:(?:ok|okay|yes|yep|yeah|yup|oh|ah|thanks|please|actually|i've|i have|i'm|i|it's|that's|it is|that is|"
    r"all(?! set)|already|just|can you|could you|let's) )+"
)
_EN_DOUBT = (
    r"n't\b|\b(?:not|never|no|nothing|almost|nearly|half|when|once|if|until|after|before|you|you're|well|be|get|"
    r"what|how|why|we)\b"
)
_EN_PAST = "called|sent|paid|bought|submitted|booked|took|picked up|emailed"
_EN_DONE = (
    r"(?:done|finished|completed|handled|sorted|taken care of|all set|did)()",
    rf"(?:did|done with|done|finished|completed|handled|took care of|{_EN_PAST}) (it|that|this|him|her|them)",
    r"(?:done with|finished|completed|handled|took care of|did(?= the| my)) (.+)",
    rf"((?:{_EN_PAST})\b.*)",
    r"(.+?)(?: is| are|'s| was| has been)(?: all| already)? (?:done|finished|handled|sorted|taken care of|sent|paid|"
    r"submitted)",
    r"mark (.+?) (?:as )?(?:done|completed?)",
)
_EN_CANCEL = (
    r"(?:stop|cancel|drop|scrap|skip|forget(?: about)?) (it|that|this)(?: one)?",
    r"(?:never ?mind|nvm|forget about)(?: about)?\b(.*)",
    r"(?:stop reminding me|(?:don't|do not|no need to) remind me)(?: about| to| of)?(.*)",
    r"(?:stop|cancel|drop|scrap|delete|remove) (.*?)reminders?(?: about| to| for)?(.*)",
    r"(?:no longer need|don't need|no need(?= to| for))(?: to| for)? (.+) any ?more",
    r"no longer need(?: to)? (.+)",
    r"cancel (.+)",
    r"(.+) (?:is|was|got) cancell?ed",
)
_EN_TIME = r"(?:\d|tomorrow|tonight|noon|later|next |an hour|half an|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
_EN_CHANGE = (
    r"(?:snooze|postpone|reschedule)\b(.*?)(?: (?:for|until|till|to|by) .*)?",
    rf"(?:move|push|change) (.+?)(?: back)? (?:to|until|by) {_EN_TIME}.*",
    rf"make (it|that) {_EN_TIME}.*",
    r"(?:not now|(?:maybe )?later|(?:remind|ask|ping) me (?:again )?later|(?:remind|ask|ping) me again (?:in|at|"
    r"tomorrow).*)()",
)
_SNOOZE = (
    r"(?:好的?|那|先)?(.+?)再(?:提醒|叫)我?(?:一下|一次)?吧?|"
    r"(?:ok |okay |please )*(?:(?:remind|ask|ping) me again|snooze(?: it| that| this)?+(?: for| until|"
    r" till)?) (.+?)(?: please)?"
)
_EN_POINTERS = ("it", "that", "this", "that one", "this one", "him", "her", "them", "the", "again")


def read_reply(text: str) -> Reply | None:
    """What the opening of the message says about a reminder, if anything. Questions and negations say nothing."""
    if not may_hold_reply(text) or "```" in text or "<mindyou" in text:
        return None
    whole = text.strip()
    opening = whole[:REPLY_CHARACTERS].replace("’", "'").lower()
    parts = re.split(r"((?:[，。！？；,!?;\n~～…—]|\.(?!\w)| - )+)", opening)
    if len(whole) > REPLY_CHARACTERS:
        parts[-1] = ""  # It was cut short, and its end could reverse its meaning.
    clauses, stops = [part.strip() for part in parts[::2]], [*parts[1::2], ""]
    for place, clause in enumerate(clauses[:_CLAUSES_READ]):
        if "?" in stops[place] or "？" in stops[place] or clause.startswith(_CONDITIONS):
            return None
        if reply := _read_clause(clause):
            if reply.kind == "change" and not reply.subject and (snooze := re.fullmatch(_SNOOZE, clause)):
                reply = reply._replace(until=snooze[1] or snooze[2])
            following = clauses[place + 1] if place + 1 < len(clauses) else ""
            return None if reply.kind == "done" and following.startswith(_TURNS + _EN_TURNS) else reply
    return None


def _read_clause(clause: str) -> Reply | None:
    if not may_hold_reply(clause) or clause.startswith((">", "#", '"', "“", "「", "`", "$", "[")):
        return None
    words = clause.rstrip(" 👍✅👌🎉🙏")
    return _read_chinese(words) if language_of(words) == "zh" else _read_english(words)


def _read_chinese(clause: str) -> Reply | None:
    clause = clause.rstrip("哈呀啊哦")
    if clause.endswith(("吗", "嗎", "么", "没", "没有", "呢")) or any(
        word in clause for word in ("别取消", "不要取消", "不用改", "别改")
    ):
        return None
    if clause in ("已处理", "已办", "已交", "已发", "已付"):
        return Reply("done", "")
    clause = _chinese_subject(clause)
    doubted = any(word in clause for word in (*_ZH_DOUBT, *_ZH_CONDITION))
    return (
        (None if doubted else _first("done", _ZH_DONE, clause, _chinese_subject))
        or _first("cancel", _ZH_CANCEL, clause, _chinese_subject)
        or _first("change", _ZH_CHANGE, clause, _chinese_subject)
    )


def _chinese_subject(words: str) -> str:
    return re.sub(_ZH_FILLER, "", words).strip()


def _read_english(clause: str) -> Reply | None:
    clause = re.sub(_EN_FILLER, "", clause)
    for ending in (" thanks", " thank you", " please", " already", " just now", " now" if clause != "not now" else ""):
        clause = clause.removesuffix(ending)
    return (
        (None if re.search(_EN_DOUBT, clause) else _first("done", _EN_DONE, clause, _english_subject))
        or _first("cancel", _EN_CANCEL, clause, _english_subject)
        or _first("change", _EN_CHANGE, clause, _english_subject)
    )


def _english_subject(words: str) -> str:
    words = words.strip().removesuffix(" anymore")
    return "" if words in _EN_POINTERS else words


def _first(kind: Kind, patterns: tuple[str, ...], clause: str, subject_of: Callable[[str], str]) -> Reply | None:
    for pattern in patterns:
        if match := re.fullmatch(pattern, clause):
            return Reply(kind, " ".join(filter(None, map(subject_of, match.groups()))))
    return None

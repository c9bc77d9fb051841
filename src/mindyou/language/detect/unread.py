"""Whether a sentence that gave no request may still ask for one.

Any appeal to be reminded, alerted or told later counts, unless something shows the sentence to be other talk: a
question, a refusal, the past, someone else who does the reminding, or software.
"""

import re

from mindyou.language.cues import EN_OWN_EVENTS, holds
from mindyou.language.detect.accounting import spaced, times_to_come
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import clauses

# The group that matches names the kind of appeal. The weaker it is, the more it takes to make a request.
_ENGLISH_APPEAL = (
    r"\b(?:(?P<remind>remind(?:ing)? (?:me|us)|remind(?= (?:on|at|in|to|about|every|tomorrow|when|before)\b)|"
    r"be reminded|let me forget|remember me(?= to ))|"
    r"(?P<alert>(?:ping|nudge|notify|alert|wake|nag|bug|poke|buzz|warn|prod|pester|page|beep|(?:shout|yell|holler) at)"
    r" me|be (?:notified|alerted|told|pinged|woken)|a (?:nudge|ping|poke|prod|shout|ring|buzz|heads[ -]up)|"
    r"heads up(?= at)|get my attention|drop me a line)|"
    r"(?P<noun>reminders?|an alarm)|"
    r"(?P<tell>(?:tell|text|message|email|inform|update|call|ring|prompt) me|me know|lmk|"
    r"(?:want|like|need) to (?:know|hear)|flag it|say something)|"
    r"(?P<raise>bring (?:it |this |that )?up|mention|(?:make|stop|have) me(?! an? ))|"
    r"(?P<other>\w+ me(?= (?:at|in) \d)))\b"
)
_CHINESE_APPEAL = (
    r"(?P<remind>(?:提醒|remind ?)一?下?[我俺咱]|让我忘|提个醒|提我?一[嘴句]|拦我)|"
    r"(?P<alert>(?:叫醒?|喊醒?|催|通知|提示|知会|戳|敲|(?:ping|notify|call|cue) ?)一?下?我(?!们)|[叫喊吱]一?声)|"
    r"(?P<noun>提醒|闹钟|reminder)|"
    r"(?P<tell>告[诉知]我|[跟和给]我[说讲]|说一声|(?:通知|告知|知会)一?[下声]|给我个信儿?|发个?消息给我|给我发个?消息)"
)

# English entries have a space for the edge of a word.
_EVENTS = (" when ", " whenever ", " once ", " soon as ", " the moment ", " the minute ", " the second ", " next time ")
_CONDITIONS = (*_EVENTS, " if ", " before ", " after ", " should ", " in case ", " time i ", " time we ")
_CHINESE_CONDITIONS = ("下次", "下回", "如果", "要是", "一旦", "万一", "一有", "的话", *"时等就完到后了前")
_AT_ONCE = ("马上", "立刻", "立即", "第一时间", "及时", "记得", "就", "再", "请", "麻烦", "你")
_PARTICLES = ("一下", "一声", "一句", "谢谢", *"下声吧呗哈啊呀哦啦")
_PLEADING = ("我", "麻烦", "请", "记得", "设", "定", "个", "俩", "下", "要", "帮")
_ORDERING = ("please", "pls", "plz", "just", "and", "then", "also", "so", "you", "u", "to", "kindly")

_SOFTWARE = (
    " menu ", " button ", " feature", " implement", " app ", " apps ", " draft ", " write ", " user", " customer",
    "功能", "模块", "按钮", "页面", "接口", "字段", "设计", "写个", "写一", "写条", "实现", "文案", "软件", "用户",
    "竞品",
)  # fmt: skip
_MANAGING = (
    " update", " modify", " move", " edit ", " any ", " have ", " canc", " reschedul", " clear ", " turn off",
    " delete ", " remove ", " change ", " show ", " list ", " my reminder", " the reminder", " that reminder",
    " changed ", " is set ", " just a reminder", " friendly reminder", " reminder email", " reminder that ",
    " as a reminder", "查", "有没有", "多少", "改", "响", "重新", "关掉", "删", "取消", "挪", "的提醒", "那个提醒",
    "温馨", "友情", "提醒你", "短信",
)  # fmt: skip
_REFUSED = (
    " do not ", " don't remind", " dont remind", " don't have to ", " don't need ", " no more ", " no need", " stop ",
    " never ", " cancel ", " delete ", " remove ", " instead", "不用", "不要", "不需", "不必", "别提", "别再", "别叫",
    "别老", "别总", "不叫", "唔使", "取消", "删",
)  # fmt: skip
_PAST = (
    " already ", " did ", " didn't ", " said ", " forgot ", " used to ", " supposed to ", " thanks for ", "已经", "昨",
    "刚", "小时候", "以前", "那时", "本来", "原本", "本想", "谢谢你", "多亏", "幸好", "没提醒", "提醒我了", "提醒过",
    "自己定", "自己设", "当初", "没人", "早点提醒",
)  # fmt: skip
_BY_OTHERS = (
    " says ", " keeps ", " does ", " it will ", " it would ", " should remind", "天天", "总在", "老是", "总是", "还叫",
    "又叫", "老弹", "都要提醒", "都会", "总会", "总提醒", "经常", "大家", "提醒我们",
)  # fmt: skip
_SUBJECTS = (
    "他", "她", "它", "妈", "爸", "老板", "领导", "医生", "老师", "同事", "室友", "朋友", "客户", "老婆", "老公",
    "手机", "手表", "系统", "脚本", "app", "导师", "房东", "器", "闹钟",
)  # fmt: skip
_QUESTIONS = (
    " how ", " what ", " what's ", " why ", " which ", " where ", " who ", " whether ", "怎么", "如何", "为什么",
    "为啥", "什么", "是啥", "叫啥", "哪个", "哪些", "哪里", "在哪", "几点", "来着", "多少", "干嘛", "是不是", "咋",
    "啥意思", "啥原因", " when is ", " when was ", " when are ", " when's ",
)  # fmt: skip
_ABOUT_THE_WORK = (
    " you ", " you'", " your ", " anything ", " unclear ", " this ", " i ", " when to ", " was ", " did ", " will ",
    " when is ", " should ", " makes sense ", " going to ", "你", "问题", "不", "需要", "疑问", "看完", "想好", "结果",
    "更好", "建议", "想法", "方案",
)  # fmt: skip
_LONGEST_LABEL = 6
_NOT_ALERTING = ("with", "for", "to", "from", "meet", "told", "help", "gave", "join", "see", "ed", "s")


def seems_to_ask(sentence: str, clock: Clock) -> bool:
    """Whether the sentence appeals for a reminder, with no sign of being other talk."""
    is_timed = bool(times_to_come(sentence, clock))
    parts = [spaced(clause) for clause in clauses(sentence)]
    for place, clause in enumerate(parts):
        earlier, later = "".join(parts[:place]), "".join(parts[place + 1 :])
        for pattern, asks in ((_CHINESE_APPEAL, _chinese_asks), (_ENGLISH_APPEAL, _english_asks)):
            appeal = None if clause.isascii() and asks is _chinese_asks else re.search(pattern, clause)
            if appeal and not _is_other_talk(appeal, earlier, later) and asks(appeal, earlier, later, is_timed):
                return True
    return False


def _is_other_talk(appeal: re.Match[str], earlier: str, later: str) -> bool:
    """Whether the words around the appeal show that it is none. In the errand, anything may be said."""
    clause = appeal.string
    after = clause[appeal.end() :]
    opening = " ".join(after.partition(" to ")[0].split()[:3]) if after.isascii() else after[:4]
    near = f"{clause[: appeal.end()]}{' ' * after.startswith(' ')}{opening} "
    if holds(near, (*_REFUSED, *_PAST, *_BY_OTHERS, *_QUESTIONS, *_SOFTWARE)):
        return True
    if appeal.lastgroup == "noun":
        return holds(earlier + clause + later, (*_MANAGING, *_SOFTWARE, *_QUESTIONS))
    return holds(earlier, _SOFTWARE) and not holds(earlier + clause, (*_EVENTS, "下次", "下回"))


def _english_asks(appeal: re.Match[str], earlier: str, later: str, is_timed: bool) -> bool:
    """Whether the appeal looks ahead: to a time, an event or an errand. `earlier` and `later` are the other clauses."""
    before, after = appeal.string[: appeal.start()], appeal.string[appeal.end() :]
    whole = earlier + appeal.string + later
    is_anothers = before.startswith((" my ", " he ", " she ", " they ")) and before.endswith(" to ")
    if is_anothers and not holds(before, (" you ", " i ", " sure ", " remember ")):
        return False
    is_order = not before.strip() or before.split()[-1] in _ORDERING
    match appeal.lastgroup:
        case "remind":
            names_errand = holds(after, (" to ", " about ", " that "))
            return is_timed or (names_errand and holds(whole, _CONDITIONS)) or (is_order and after.startswith(" to "))
        case "alert":
            return is_timed or holds(whole, _CONDITIONS) or (is_order and (not after.strip() or " to " in after))
        case "noun":
            return is_timed or holds(whole, _EVENTS)
        case "raise":
            return is_order and (holds(whole, EN_OWN_EVENTS) or (is_timed and appeal[0] == "have me"))
        case "tell":
            is_bare = after.strip() in ("", "please", "pls", "about it", "right away", "immediately")
            event = after if after.startswith(_EVENTS) else earlier + before if is_bare else ""
            return holds(event, (*_EVENTS, " if ") if is_bare else _EVENTS) and not holds(event, _ABOUT_THE_WORK)
    return is_timed and not appeal[0].removesuffix(" me").endswith(_NOT_ALERTING)


def _chinese_asks(appeal: re.Match[str], earlier: str, later: str, is_timed: bool) -> bool:
    """Like `_english_asks`. A Chinese verb shows no person, so a subject or a question is looked for first."""
    before, after = appeal.string[: appeal.start()].strip(), appeal.string[appeal.end() :]
    waits = holds(earlier + before, _CHINESE_CONDITIONS)
    is_addressed = before.endswith(_AT_ONCE)
    is_someone_elses = holds(before, _SUBJECTS) and not (is_addressed or holds(before, ("了", "时", "下次", "的话")))
    if is_someone_elses or holds(after, _QUESTIONS) or (holds(later, _QUESTIONS) and not is_addressed):
        return False
    names_errand = bool(trim_start(trim_end(after), _PARTICLES))
    if holds(earlier, _QUESTIONS) and not (names_errand or is_timed):
        return False
    match appeal.lastgroup:
        case "remind":
            return is_timed or waits or (bool(before) and names_errand and not after.startswith(("的", "了", "过")))
        case "alert":
            return is_timed or waits or (bool(before) and not names_errand)
        case "noun":
            is_asked_for = holds(before + after[:2], _PLEADING) or len(earlier + before) <= _LONGEST_LABEL
            return is_asked_for and (is_timed or holds(earlier + appeal.string + later, ("下次", "下回")))
    return waits and not names_errand and not holds(before.removesuffix("你") or earlier, _ABOUT_THE_WORK)

"""Chinese in which users state a dated errand of their own: 明天要去银行, 记得周六取蛋糕."""

import re

from mindyou.language.cues import ZH_COVERBS, ZH_DISPOSALS, ZH_ERRAND_VERBS, ZH_ERRANDS, holds
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.detect.work import is_work
from mindyou.language.detect.zh.clauses import clause_end, lead_start
from mindyou.language.detect.zh.words import CONNECTIVES, PARTICLES, QUESTIONS, clean_action

_CUE = r"(记得|记着|(?:别|不要|不能|勿)忘[了记]*)|需要|必须|[要得该]"
_BEFORE = (
    "我们", "我得", "我要", "我", "还", "也", "就", "一定", "千万", "可", "请", "之前", "以前", "前", "可能", "的时候",
    *CONNECTIVES,
)  # fmt: skip
# Each opens like an errand, and is another word.
_OTHER_WORDS = (
    "去掉", "去除", "去重", "去死", "交互", "交付", "交换", "交替", "还原", "还是", "取消", "取得", "取值", "取代",
    "接入", "接口", "接着", "接一个", "接个", "接受", "接收", "接上", "接通", "见到", "见证", "约束", "回滚", "回退",
    "回归", "回调", "回复", "回来", "回到", "回答", "考虑", "带上", "拿到", "拿下", "赶紧", "赶快", "赶上", "赶出",
    "订阅", "续写", "搬到",
)  # fmt: skip
_CHAT = (
    "你", "您", "宝贝", "亲", "哈哈", "开心", "快乐", "加油", "好好", "早点", "注意", "想我", "看我", "找我", "联系我",
    "给我", "等我", "爱", "激动", "紧张", "期待", "好烦", "好累",
)  # fmt: skip
_RECALLING = ("小时候", "以前", "那年", "那时", "当年", "当时", "上次", "从前")
_ASKING_ADVICE = ("吗", "呢", "？", "?", "推荐", "建议", "帮我查", "帮我写", "帮我想", "帮我规划", "该不该", *QUESTIONS)
_HURRYING = ("快点", "快一点", "抓紧", "说重点", "长话短说", "简短")
_PREPARING = ("给我", "帮我列", "帮我准备", "帮我模拟", "陪我练", "教我", "考考我")
_KIN = "妈爸姐哥弟妹老儿女家朋爷奶的"


def stated(sentence: Sentence, clock: Clock) -> list[Draft]:
    text, seen = sentence.text, view(sentence.text)
    drafts, read_to = [], 0
    for cue in list(re.finditer(_CUE, seen))[:8]:
        end = clause_end(seen, cue.end())
        body = text[cue.end() : end]
        if cue.start() < read_to or holds(seen[max(0, cue.start() - 2) :], _ASKING_ADVICE) or is_work(view(body)):
            continue
        start = lead_start(text, seen, cue.start(), clock)
        lead = text[start : cue.start()]
        if seen[:start].endswith(("：", ":", "说，")) or holds(seen[:start], ("如果", "要是", "假如", "假设")):
            continue
        if not _is_a_reason_for(seen[end:]) and _is_own_errand(lead, body, bool(cue[1]), clock):
            drafts.append(Draft(lead, body, needs_time=True, explicit=False))
            read_to = end
    return drafts


def _is_a_reason_for(remainder: str) -> bool:
    """In 明天要面试，给我出几道题 the errand only explains what is wanted now. `remainder` is a view."""
    wanted = trim_start(remainder, ("所以", "你", "请", "先", "麻烦"))
    is_for_kin = wanted.startswith("给我") and wanted[2:3] in _KIN
    return wanted.startswith((*_HURRYING, *_PREPARING)) and not is_for_kin


def _is_own_errand(lead: str, body: str, is_memo: bool, clock: Clock) -> bool:
    subject = clock.without(lead)
    if trim_start(subject, _BEFORE) or holds(view(body), _CHAT) or "秒后" in lead + body:
        return False
    action = view(clean_action(clock.without(body)))
    if len(set(action)) < 2 or action[1] == "的" or holds(action, ("帮我", "我们", "那天")):
        return False
    deeds = [action[at:] for at in range(2, 6)] if action.startswith(ZH_COVERBS) else [action]
    is_errand = any(deed.startswith(ZH_ERRAND_VERBS) and not deed.startswith(_OTHER_WORDS) for deed in deeds)
    is_errand = is_errand or holds(action, ZH_ERRANDS)
    if is_memo:
        # 我记得 recalls, and what is to be remembered "today" is mostly the job in hand.
        rest, words = clock.part(body, clock.words_in(lead))
        when = clock.read(words) if rest != body or clock.find(lead) else None
        is_later = when is not None and (when.time is not None or when.date > clock.now.date())
        is_kind_wish = trim_end(body) != trim_end(body, (*PARTICLES, "点", "点儿")) or holds(
            action, ("是", "好像", "过")
        )
        is_recalled = subject.endswith(("我", "我还", "我也", "我们")) or body.startswith(_RECALLING)
        return not is_recalled and (is_errand or (is_later and not is_kind_wish and "我" not in subject))
    is_exclaimed = trim_end(body).endswith(("了", "啦", "啊", "咯", "喽", "的"))
    is_disposal = action.startswith("把") and action.endswith(ZH_DISPOSALS) and not action.endswith("提交了")
    is_duty = is_disposal or (is_errand and not is_exclaimed)
    return is_duty and not holds(lead, ("每", "都")) and bool(clock.find(lead) or subject.strip())

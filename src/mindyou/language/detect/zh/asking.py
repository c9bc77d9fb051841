"""Chinese that asks for a reminder: 提醒我, 叫我, 到时候说一声, 设个提醒."""

import re

from mindyou.language.cues import holds, plain
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.detect.work import is_work
from mindyou.language.detect.zh.clauses import body_end, clause_start, is_bare, lead_start
from mindyou.language.detect.zh.words import CONNECTIVES, PARTICLES, POLITE, QUESTIONS, clean_action

CUE = r"(?:提醒|remind ?)(?:一?下)?(?:我们?|本人)|[别不]要?让我忘[了记掉]*"
# These ask for a reminder only together with a time.
_TIMED_CUE = (
    r"(?:叫醒?|喊醒?|通知|催|戳|告诉|ping ?|call ?)(?:一?下)?我|(?:[跟和给]我)?[说讲吱]一[声下]|帮我记(?:一?下|着|"
    r"住)?|提醒(?=一下|[^我你他她的])|提醒$"
)
_SETTING = (
    r"(?:设置|设定|创建|建立|新建|添加|新增|增加|安排|"
    r"[设定订建加来记])(?:一?下)?(?:一?[个条])?(?:新的?)?([^，,]{0,30}?)的?(?:提醒(?!我)(?:事项|闹钟)?|闹钟|备忘录?)"
)

_NOT_ASKING = (
    "不用", "不要", "不必", "不需", "无需", "别", "没", "甭", "勿", "不再", "停止", "取消", "删", "谢", "多亏", "幸好",
    "昨", "前天", "上周", "上次", "上个", "刚才", "曾", "已经", "总是", "老是", "一直", "经常", "为什么", "为啥",
    "怎么", "如何", "是否", "会不会", "本来", "比如", "例如", "输入", "类似", "支持", "用户",
)  # fmt: skip
_SUBJECTS = (
    "他",
    "她",
    "它",
    "们",
    "总",
    "板",
    "妈",
    "爸",
    "师",
    "事",
    "人",
    "统",
    "机",
    "器",
    "婆",
    "公",
    "友",
    "理",
    "导",
    "会",
    "刚",
    "又",
    "还",
    "说",
    "是",
    "不",
    "让",
)
_AGENT_EVENTS = (
    "完",
    "好了",
    "结束",
    "失败",
    "成功",
    "出错",
    "报错",
    "发现",
    "问题",
    "通过",
    "超过",
    "低于",
    "如果",
    "要是",
    "一旦",
    "每次",
    "遇到",
)
_CONDITION_ENDS = ("时候", "时", "后", "前", "了")
_BUILDING = ("写个", "写一个", "做个", "做一个", "实现", "开发", "设计", "搞个", "功能", "需求")
_SOFTWARE = (
    "功能",
    "按钮",
    "模块",
    "组件",
    "接口",
    "页面",
    "弹窗",
    "字段",
    "逻辑",
    "文案",
    "样式",
    "服务",
    "系统",
    "列表",
    "菜单",
    "机制",
    "脚本",
    "表",
    "类",
)
_MENTION = (
    "这句",
    "这条",
    "这种说法",
    "这类",
    "被识别",
    "识别成",
    "识别不",
    "解析成",
    "解析不",
    "解析错",
    "解析失败",
    "翻译成",
    "怎么说",
    "什么意思",
    "的提醒删",
    "的提醒取消",
    "那条",
    "那个提醒",
)
_CHANGES = ("改到", "改成", "改为", "删", "取消", "关掉", "推迟", "去掉", "怎么", "没响", "都有", "有哪", "是")


def asked(sentence: Sentence, clock: Clock) -> list[Draft]:
    text, seen = sentence.text, view(sentence.text)
    if holds(seen, _MENTION) and not holds(seen, ("另外", "对了", "顺便", "，")):
        return []
    sure = list(re.finditer(CUE, seen))
    if not sure and holds(seen, ("提醒", "闹钟", "备忘")) and (setting := re.search(_SETTING, seen)):
        return _set_up(sentence, seen, setting, clock)
    others = holds(
        re.sub(CUE, "", seen),
        ("叫", "喊", "通知", "催", "戳", "告诉", "一声", "说一下", "我记", "提醒", "ping", "call"),
    )
    matches = list(re.finditer(f"({CUE})|{_TIMED_CUE}", seen)) if others else sure
    drafts: list[Draft] = []
    matches = _one_to_a_clause(matches[:8], seen, {match.start() for match in sure})
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        limit = lead_start(text, seen, following.start(), clock) if following else len(text)
        limit = max(limit, match.end())
        is_sure = any(match.start() == other.start() for other in sure)
        if draft := _draft(sentence._replace(text=text[:limit]), seen[:limit], match, is_sure, clock):
            drafts += _with_next_errand(draft, text[match.end() + len(draft.body) : limit], clock)
    return drafts


def _one_to_a_clause(matches: list[re.Match[str]], seen: str, sure: set[int]) -> list[re.Match[str]]:
    """In 提醒我叫我妈吃药 the second cue is part of the action."""
    chosen: dict[int, re.Match[str]] = {}
    for match in sorted(matches, key=lambda match: match.start() not in sure):
        chosen.setdefault(clause_start(seen, match.start()), match)
    return [chosen[start] for start in sorted(chosen)]


def _draft(sentence: Sentence, seen: str, cue: re.Match[str], is_sure: bool, clock: Clock) -> Draft | None:
    text = sentence.text
    start = lead_start(text, seen, cue.start(), clock)
    lead, body = text[start : cue.start()], text[cue.end() : body_end(text, seen, cue.end(), clock)]
    if not trim_start(body) and text.endswith(("：", ":")):
        body = sentence.following
    is_timed = bool(clock.find(lead))
    if _is_report(lead, view(body), is_timed) or _is_specification(seen[:start], seen[start:], lead + body, clock):
        return None
    if not is_sure and not _fits_a_weak_cue(cue[0], lead, body, clock):
        return None
    context = trim_end(text[:start])
    context = context[lead_start(context, seen, len(context), clock) :] if context else sentence.previous
    draft = Draft(
        lead, body, context, fallback="起床" if "醒我" in cue[0] and not is_sure else "", needs_time=not is_sure
    )
    return _with_lead(draft, is_timed, clock)


def _is_report(lead: str, body: str, is_timed: bool) -> bool:
    """Negated, in the past, a question about something, or a noun: 提醒我的事."""
    near = plain(lead)[-12:]
    for politeness in ("别忘", "不要忘", "能不能", "可不可以"):
        near = near.replace(politeness, "")
    near = near[max(near.rfind(word) for word in ("对了", "哦对", "另外", "顺便", "然后")) + 1 :]
    if holds(near, _NOT_ASKING) or body.startswith(
        ("的", "了", "过", "这个功能", "功能", "按钮", "想起", "干嘛", "干什么", "做什么")
    ):
        return not body.startswith(("过两", "过几", "过一", "过半", "过年", "过生", "过去", "了解")) or holds(
            near, _NOT_ASKING
        )
    return not is_timed and holds(body, QUESTIONS) and not holds(body, ("问", "看", "查", "确认"))


def _is_specification(earlier: str, clause: str, words: str, clock: Clock) -> bool:
    """写个脚本，每小时提醒我喝水 describes the script, and 输入：提醒我… an example."""
    if earlier.endswith(("：", ":")):
        return True
    if clause.startswith(CONNECTIVES[:3]) or not earlier:
        return False
    if trim_end(earlier).endswith(("说", "比如", "例如", "输入")):
        return True
    if not holds(earlier, _BUILDING + _AGENT_EVENTS[-5:]):
        return False
    return "每" in words or not clock.find(words)


def _fits_a_weak_cue(cue: str, lead: str, body: str, clock: Clock) -> bool:
    """明天告诉我结果 and 叫我小林 are no reminders."""
    seen = view(body)
    if cue.startswith("帮我记"):
        return not is_work(seen)
    if holds(seen, QUESTIONS) or not (
        clock.find(lead) or "到时" in plain(lead) or is_bare(body, clock) or cue[0] == "通"
    ):
        return False
    if cue == "提醒":
        return (
            is_bare(lead, clock)
            and not is_work(seen)
            and not holds(seen, ("大家", "们", *_CHANGES))
            and "的" not in lead
        )
    if cue.startswith("告诉") or cue.endswith("一下"):
        action = plain(clean_action(body))
        return bool(clock.find(lead)) and (action.startswith(("去", "该")) or seen.startswith(("该", "要", "一声")))
    return True


def _with_lead(draft: Draft, is_timed: bool, clock: Clock) -> Draft | None:
    """Decide what the words before the cue are, if they are more than a time and politeness."""
    rest = plain(trim_end(trim_start(clock.without(draft.lead), CONNECTIVES), POLITE))
    if not rest or is_bare(draft.lead, clock):
        is_conditional = holds(plain(draft.context), _AGENT_EVENTS[-5:]) and not is_timed
        return None if is_conditional and not clock.find(draft.body) else draft
    spans = clock.find(draft.lead)
    ends_with_time = bool(spans) and not trim_start(draft.lead[spans[-1].end :], POLITE)
    before_time = plain(draft.lead[: spans[-1].start]) if spans else rest
    if rest.endswith((*CONNECTIVES[:14], "吧")) or (
        ends_with_time and before_time.endswith((" ", "了")) and len(rest) > 4
    ):
        return draft._replace(
            lead=draft.lead[spans[-1].start :] if ends_with_time else "",
            context=draft.lead[: spans[-1].start] if ends_with_time else "",
        )
    if holds(rest, _AGENT_EVENTS) and (
        is_work(rest) or not clean_action(draft.body) or len(rest) < 3 or draft.needs_time
    ):
        return None
    if trim_end(plain(draft.lead), POLITE[:13] + POLITE[-17:]).endswith(_CONDITION_ENDS) and not ends_with_time:
        return None if is_work(rest) else draft._replace(condition=trim_end(draft.lead, POLITE[:13]))
    return _after_an_event(draft, rest, spans[0].start if spans else -1, clock)


def _after_an_event(draft: Draft, rest: str, time_start: int, clock: Clock) -> Draft | None:
    """明天三点开会记得提醒我: the errand stands where a subject would."""
    is_polite = holds(plain(draft.lead)[-8:], ("记得", "别忘", "请", "麻烦", "到时", "提前", "帮我", "你"))
    if not is_polite and (
        time_start < 0 or time_start > 1 or rest.endswith(_SUBJECTS[:16]) or not is_bare(draft.body, clock)
    ):
        is_own_event = time_start in (0, 1) and rest.startswith(
            ("去", "下班", "上班", "出门", "回家", "到家", "起床", "睡")
        )
        if not is_own_event:
            return None
    if rest.startswith(("他", "她", "它", "让")) or (
        rest.endswith(_SUBJECTS[16:]) and not rest.endswith(("开会", "个会", "例会", "周会", "的会"))
    ):
        return None
    if is_bare(draft.body, clock):
        return draft._replace(lead="", context=trim_end(draft.lead, POLITE))
    return draft


def _with_next_errand(draft: Draft, remainder: str, clock: Clock) -> list[Draft]:
    """提醒我明天交报告，后天开会 asks twice."""
    clause = trim_start(remainder, CONNECTIVES)
    clause = clause[: body_end(clause, view(clause), 0, clock)]
    spans, seen = clock.find(clause), view(clause)
    if (
        not spans
        or spans[0].start > 0
        or is_work(seen)
        or holds(seen, ("你", "我", "就", "是", "不", "了", "要", *QUESTIONS))
    ):
        return [draft]
    day = draft.lead + draft.body
    return [draft, Draft("", clause, day, needs_time=True, explicit=False, shares_day=True)]


def _set_up(sentence: Sentence, seen: str, setting: re.Match[str], clock: Clock) -> list[Draft]:
    """设个明早七点的提醒，带身份证."""
    text = sentence.text
    start = lead_start(text, seen, setting.start(), clock)
    lead, after = text[start : setting.start()], trim_end(seen[setting.end() :], PARTICLES)
    if not is_bare(lead, clock) or after.startswith((*_SOFTWARE, *_CHANGES, "的", "了")) or holds(after, QUESTIONS):
        return []
    subject = text[setting.start(1) : setting.end(1)]
    body = text[setting.end() : body_end(text, seen, setting.end(), clock)]
    if holds(setting[1], ("过", "了", "用户", *_SOFTWARE)) or setting[1].startswith("的") or "用户" in after:
        return []
    is_timed = bool(clock.find(f"{lead} {subject} {body}"))
    is_alarm = "提醒" not in setting[0]
    if not is_timed and (is_work(seen) or (setting[0][0] in "加添增新来" and (setting[1] or start > 0))):
        return []
    if is_bare(subject, clock):
        draft = Draft(
            f"{lead} {subject}", trim_start(body, ("叫我", "喊我")), trim_end(text[:start]) or sentence.previous
        )
    else:
        draft = Draft(lead, subject + body)
    return [draft._replace(needs_time=is_alarm)]

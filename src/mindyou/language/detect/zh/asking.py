"""Chinese that asks for a reminder: 提醒我, 叫我, 到时候说一声."""

import re
from itertools import pairwise

from mindyou.language.cues import ZH_ERRAND_VERBS, holds, plain
from mindyou.language.detect.marks import has_mark
from mindyou.language.detect.request import Draft, surrounded
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.detect.work import is_work
from mindyou.language.detect.zh.before_cue import is_denied, is_specification, judge_lead, with_lead_time_apart
from mindyou.language.detect.zh.clauses import body_end, clause_start, is_bare, lead_start
from mindyou.language.detect.zh.words import (
    CHANGES,
    CONNECTIVES,
    PARTICLES,
    POLITE,
    QUESTIONS,
    REQUESTING,
    clean_action,
)

_CUE = (
    r"被提醒|remind me(?= ?[^ -~])|(?:提醒|remind ?)(?:一?下)?(?:我们?|本人|俺|咱们?)|[别不]要?让我忘[了记掉]*|"
    r"给我提个醒儿?|给我(?:来|发|"
    r"弹)?一?个提醒(?=[：:，,]|让我|$)"
)
# These ask for a reminder only together with a time.
_WEAK_CUE = (
    r"(?:叫醒?|喊醒?|通知|催|督促|提示|知会|嗌|吱|戳|告诉|ping ?|notify ?|call ?|cue ?|@)(?:一?下)?我|"
    r"提我|[闹敲拍滴叮]我(?=一下)|(?:[跟和给]我)?[说讲吱]一[声下]|"
    r"[跟和]我说(?![的过话])|帮我记(?:一?下|着|住)?|给我发[个条](?:消息|提醒)|提个醒儿?|提醒(?![我你他她的俺咱]|"
    r"一?下我|本人)"
)
_WEAK_CUE_HINTS = (
    "叫", "喊", "通知", "催", "戳", "告诉", "一声", "说一下", "我记", "提醒", "ping", "call", "cue", "@", "提我",
    "督促", "提示", "知会", "嗌", "给我发", "提个醒", "我一下", "讲一下", "我说", "notify",
)  # fmt: skip
_MOST_CUES = 8

_MENTION = (
    "这句", "这条", "这种说法", "这类", "被识别", "识别成", "识别不", "解析成", "解析不", "解析错", "解析失败",
    "翻译成", "怎么说", "什么意思", "的提醒删", "的提醒取消", "那条", "那个提醒", "的那个删", "的那个取消", "的那个改",
    "不用了", "这个功能", "的功能",
)  # fmt: skip
# After the cue these make it a noun or a past event: 提醒我的事, 提醒我了.
_NOT_ACTIONS = ("的", "了", "过", "功能", "按钮", "想起", "干嘛", "干什么", "做什么")
_ACTIONS_ALL_THE_SAME = ("过两", "过几", "过一", "过半", "过年", "过生", "过去", "了解")
_NOW = ("现在", "而家", "此刻", "马上", "立刻", "立即")
_FACTS = ("这个", "那个", "当前", "目前", "刚才", "之前", "上次", "我们")
_ENQUIRIES = ("问", "看", "查", "确认")
# With a weak cue, these show that someone else is doing the asking: 周末还叫我加班，烦.
_GRUMBLES = (
    "烦死",
    "好烦",
    "真烦",
    "，烦",
    "不想",
    "无语",
    "气死",
    "讨厌",
    "还叫",
    "又叫",
    "还催",
    "又催",
    "的是",
    "的人",
)
_BEFORE_NEXT_REQUEST = r"((?:提醒|叫|喊)我[^，,]+?) ?(?=(?:然后|另外|还有)[^，,]{0,14}(?:提醒|叫|喊)我)"
_NOTICES = ("温馨", "友情", "特别", "重要", "系统", "个", "，", "我")
_LONGEST_AFTERTHOUGHT = 20


def asked(sentence: Sentence, clock: Clock) -> list[Draft]:
    text = with_lead_time_apart(_punctuated(sentence.text, clock), clock)
    seen = view(text)
    cues = find_cues(seen)
    starts = [lead_start(text, seen, cue.start(), clock) for cue, _ in cues]
    placed = []
    for (cue, is_weak), start in zip(cues, starts, strict=True):
        limit = next((later for later in starts if later > cue.end()), len(text))
        if draft := _draft(sentence._replace(text=text[:limit]), start, cue, is_weak, clock):
            placed.append((start, body_end(text[:limit], seen[:limit], cue.end(), clock), draft))
    return surrounded(text, placed)


def _punctuated(text: str, clock: Clock) -> str:
    """Dictation leaves out the comma of 三点提醒我开会，四点提醒我取快递, and a label the cue of 吃药提醒：每天8点."""
    errand, label, rest = text.replace("提醒:", "提醒：").partition("提醒：")
    if label and 1 < len(errand) < 7 and not holds(errand, _NOTICES) and clock.find(rest) and is_bare(rest, clock):
        return f"提醒我{errand}，{rest}"
    if text.count("我") > 1 and holds(text, ("然后", "另外", "还有", " ")):
        text = re.sub(_BEFORE_NEXT_REQUEST, r"\1，", text)
    cues = list(re.finditer(_CUE, view(text)))[:_MOST_CUES]
    if text.count("我") > 1 and holds(text, ("叫我", "喊我")):
        cues = sorted([*cues, *re.finditer("[叫喊]我", text)], key=re.Match.start)[:_MOST_CUES]
    for earlier, cue in reversed(list(pairwise(cues))):
        between = text[earlier.end() : cue.start()]
        last = clock.find(between)[-1:] if clause_start(between, len(between)) == 0 else []
        if last and last[0].start > 0 and last[0].end == len(between):
            place = earlier.end() + last[0].start
            text = f"{text[:place].rstrip()}，{text[place:]}"
    return text


def find_cues(seen: str) -> list[tuple[re.Match[str], bool]]:
    """One cue to a clause, with whether it is weak: in 提醒我叫我妈吃药 the second is part of the action."""
    cues = [(cue, False) for cue in re.finditer(_CUE, seen)][:_MOST_CUES]
    if holds(re.sub(_CUE, "", seen), _WEAK_CUE_HINTS):
        cues += [(cue, True) for cue in re.finditer(_WEAK_CUE, seen)][:_MOST_CUES]
    by_clause = {clause_start(seen, cue.start()): (cue, is_weak) for cue, is_weak in reversed(cues)}
    return [by_clause[start] for start in sorted(by_clause)]


def _draft(sentence: Sentence, start: int, cue: re.Match[str], is_weak: bool, clock: Clock) -> Draft | None:
    text, seen = sentence.text, view(sentence.text)
    lead, body = text[start : cue.start()], text[cue.end() : body_end(text, seen, cue.end(), clock)]
    vouched = _terse_time(lead, body, clock) if not is_weak or cue[0].startswith(("叫", "喊")) else ""
    is_timed = bool(vouched or clock.find(lead) or has_mark(body))
    if is_denied(plain(lead)) or _is_for_now(view(body), is_timed, clock):
        return None
    if not is_timed and _follows_a_question(seen[:start], view(body), clock):
        return None
    if is_weak and _is_reported(lead, view(body), seen[cue.start() - 1 if cue.start() else 0 :]):
        return None
    if is_specification(seen[:start], lead + body, clock) or _is_notice(seen, cue, len(body)):
        return None
    if is_weak and not (_is_closing_plea(seen, cue) or _fits_a_weak_cue(cue[0], lead, body, is_timed, clock)):
        return None
    if _goes_on(text, lead + body, sentence.following, clock):
        body = f"{trim_end(body)}{'：' if text.endswith(('：', ':')) else ' '}{sentence.following}"
    earlier = trim_end(text[:start])
    context = earlier[lead_start(earlier, seen, len(earlier), clock) :] if earlier else sentence.previous
    fallback = "起床" if is_weak and cue[0].endswith("醒我") else ""
    points_back = holds(plain(lead), ("到时", "到点", "届时", "当天", "那天"))
    draft = Draft(lead, body, context, points_back, fallback=fallback, needs_time=is_weak)
    return draft._replace(lead="", vouched=vouched) if vouched else judge_lead(draft, clock)


def _follows_a_question(earlier: str, body: str, clock: Clock) -> bool:
    """In 勾股定理是啥来着，提醒我一下公式 the cue asks for the answer. Both texts are views."""
    wanted = trim_start(body, ("一下", "下"))
    is_errand = wanted.startswith(ZH_ERRAND_VERBS) or holds(wanted, _ENQUIRIES) or bool(clock.find(body))
    is_bare_plea = holds(earlier, QUESTIONS) and not clean_action(wanted) and not clock.find(earlier)
    return is_bare_plea or (trim_end(earlier).endswith("来着") and not is_errand)


def _is_notice(seen: str, cue: re.Match[str], body_length: int) -> bool:
    """提醒：每天十点站会，别部署 reminds the agent."""
    return seen.startswith(("提醒：", "提醒:"), cue.start()) and is_work(seen[cue.end() + body_length :])


def _is_closing_plea(seen: str, cue: re.Match[str]) -> bool:
    """周五要交表，帮忙提醒一下 names nobody, and so means the user."""
    return (
        cue[0] == "提醒"
        and seen.endswith(REQUESTING, 0, cue.start())
        and trim_end(seen[cue.end() :], PARTICLES) in ("下", "一下")
        and not (is_work(seen) or holds(seen, ("他", "她", "们", "大家")))
    )


def _terse_time(lead: str, body: str, clock: Clock) -> str:
    """Before a cue, 十分钟 and 春节 are times, though elsewhere they would not be."""
    if not lead or clock.find(lead):
        return ""
    words = trim_end(trim_start(lead, (*REQUESTING, *CONNECTIVES)), POLITE)
    if not words or plain(words) in _NOW or not clock.read((words,)):
        return ""
    return f"{words}一次" if body.startswith("一次") else words


def _is_reported(lead: str, body: str, remainder: str) -> bool:
    """今天通知我去面试了 tells what happened. `body` and `remainder`, the sentence from the cue on, are views."""
    action = trim_start(trim_end(body), ("一下", "一声"))
    has_happened = action.endswith("了") and action.startswith(("去", "被")) and not holds(lead, ("点", "后", "明"))
    return has_happened or lead == "今天" or holds(remainder, _GRUMBLES)


def _goes_on(text: str, said: str, following: str, clock: Clock) -> bool:
    """The next sentence belongs to the request after a colon, or when it is nothing but the missing time."""
    if text.endswith(("：", ":")):
        return True
    is_short = 0 < len(following) <= _LONGEST_AFTERTHOUGHT
    return is_short and not clock.find(said) and bool(clock.find(following)) and is_bare(following, clock)


def _is_for_now(body: str, is_timed: bool, clock: Clock) -> bool:
    """The words after the cue speak of the phrase itself, or ask for a fact."""
    if body.startswith(_NOT_ACTIONS) and not body.startswith(_ACTIONS_ALL_THE_SAME):
        return True
    if holds(body, _MENTION) and not (is_timed and holds(body, (*_ENQUIRIES, "把", "做", "写", "加", "改", "测"))):
        return True
    if is_timed or holds(body, _ENQUIRIES):
        return False
    subject = trim_start(body, ("一下",))
    is_fact = subject.startswith(_FACTS) and (is_work(subject) or "的" in subject) and not clock.find(body)
    return is_fact or holds(body, QUESTIONS) or trim_end(body) == "吗"


def _fits_a_weak_cue(cue: str, lead: str, body: str, is_timed: bool, clock: Clock) -> bool:
    """明天告诉我结果 and 叫我小林 are no reminders."""
    seen = view(body)
    if cue.startswith("帮我记") or (cue == "提醒" and not lead and body.startswith(("：", ":"))):
        return not is_work(seen) and not holds(seen, ("花了", "块钱", "元"))
    if (
        cue == "提醒"
        and not lead
        and seen.startswith(("下", "一下"))
        and not holds(seen, ("，", ",", "你", *QUESTIONS))
    ):
        return trim_start(clock.without(seen), ("下", "一下")).startswith(ZH_ERRAND_VERBS) and not is_work(seen)
    is_later = is_timed or holds(plain(lead), ("到时", "到点"))
    if holds(seen, ("结果", "进度")) and not holds(seen, _ENQUIRIES):
        return False
    if cue.startswith("提示") and not holds(plain(lead), ("点", "后", ":")):
        return False
    if holds(seen, QUESTIONS) or not (is_later or is_bare(body, clock) or cue == "通知我"):
        return False
    if cue.endswith("消息"):
        return is_timed and trim_start(seen).startswith(("让我", "叫我"))
    if cue == "提醒" or cue.startswith("提个醒"):
        is_for_others = holds(seen, ("大家", "们", *CHANGES))
        is_noun = cue == "提醒" and (lead.endswith("个") or seen.startswith(("邮件", "短信", "消息")))
        return is_timed and is_bare(lead, clock) and not (is_work(seen) or is_for_others or is_noun)
    if cue.startswith("告诉") or cue.endswith(("一下", "我说")):
        is_for_an_event = has_mark(lead) and not trim_end(seen, (*PARTICLES, "一下"))
        return is_for_an_event or (is_timed and seen.startswith(("去", "该", "要", "一声")))
    return not (cue.endswith("一声") and is_work(seen) and not clean_action(body).startswith(("去", "看", "把")))

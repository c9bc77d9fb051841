"""What the Chinese words before a cue make of it: a request, a report, or a description of software."""

import re

from mindyou.language.cues import ZH_ERRAND_VERBS, holds, plain
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import view
from mindyou.language.detect.work import is_work
from mindyou.language.detect.zh.clauses import is_bare, lead_start
from mindyou.language.detect.zh.words import ASIDES, CONNECTIVES, POLITE, REQUESTING, clean_action

_DENIAL_REACH = 12
_DENIALS = (
    "不用", "不要", "不必", "不需", "无需", "别", "没", "甭", "勿", "不再", "停止", "取消", "删", "谢", "多亏", "幸好",
    "昨", "前天", "上周", "上次", "上个", "刚才", "曾", "已经", "总是", "老是", "一直", "经常", "为什么", "为啥",
    "怎么", "如何", "会不会", "本来", "比如", "例如", "输入", "类似", "支持", "用户", "谁", "唔使", "唔好", "唔用",
    "几点", "什么时候", "是不是", "题目叫", "标题叫", "名叫", "名字叫", "叫做", "名为", "题为", "当初",
)  # fmt: skip
# Each holds a denial's word, and denies nothing.
_NO_DENIALS = ("别忘", "不要忘", "特别", "分别", "别的", "没事", "没空")
_PEOPLE = (
    "他", "她", "它", "们", "总", "板", "妈", "爸", "师", "事", "人", "统", "机", "器", "婆", "公", "友", "理", "导",
)  # fmt: skip
_TITLES = ("同学", "助手", "秘书", "医生", "先生", "女士", *"姨叔哥姐弟妹爷奶")
_REPORTING = ("会", "刚", "又", "还", "说", "是", "不", "让", "应该", "本该", "按理", "按说")
_MEETINGS = ("开会", "个会", "例会", "周会", "的会", "站会", "晨会", "聚会", "约会", "审会", "长会")
_NAMES = ("助手", "小助手", "小爱同学", "小度", "小艺", "siri", "claude", "codex", "gemini", "hermes")
_IFS = ("如果", "要是", "一旦", "每次", "遇到")
_AGENT_EVENTS = ("完", "好了", "结束", "失败", "成功", "出错", "报错", "发现", "问题", "通过", "超过", "低于", *_IFS)
_DAILY_LIFE = (
    "下班", "上班", "出门", "回家", "到家", "起床", "睡", "饭", "下课", "放学", "开完会", "到公司", "路过", "去",
)  # fmt: skip
_TOOLS = ("日历", "微信", "飞书", "钉钉", "手机", "手表", "闹钟", "软件", "系统", "app")
_TOPIC_ENDS = ("的事", "这事", "那事", "件事", "事儿", "事情", "的话", "之后", "以后")
_CONDITION_ENDS = ("时候", "时", "后", "前", "了")
_AHEAD_OF_EVENT = (
    r"(?<!提)[之以]?前的?([\d一二两三四五六七八九十半个]{1,5} ?(?:分钟|小时|钟头|刻钟))"
    r"(?=.{0,4}(?:提醒|[叫喊]|通知))"
)
_EVENT_AGAIN = (
    r"(?<=[，,])(?:麻烦|请|记得|你|帮我|在)*([^，,\d提前]{0,4}?)"
    r"[之以]?前的?(?=[\d一二两三四五六七八九十半]+ ?个?[天周月星小分])"
)
_POINTING = (
    "到期",
    "截止",
    "过期",
    "开始",
    "出发",
    "会",
    "考",
    "那",
    "发车",
    "起飞",
    "开场",
    "开考",
    "开会",
    "开抢",
    "登机",
    "到站",
    "开赛",
    "开演",
    "入场",
    "上课",
    "开奖",
)
_BUILDING = ("写个", "写一个", "做个", "做一个", "实现", "开发", "设计", "搞个", "功能", "需求", *_IFS)


def with_lead_time_apart(text: str, clock: Clock) -> str:
    """三点开会前十分钟提醒我 is 三点开会，提前十分钟提醒我."""
    text = _with_event_named_once(text)
    seen = view(text)
    may_be_ahead = "前" in seen.replace("提前", "") and holds(seen, ("钟", "小时"))
    ahead = re.search(_AHEAD_OF_EVENT, seen) if may_be_ahead else None
    if not ahead:
        return text
    start = lead_start(text, seen, ahead.start(), clock)
    event, request = text[start : ahead.start()], f"提前{text[ahead.start(1) :]}"
    spans = clock.find(event)
    if not spans:
        is_named_before = bool(event) and event in text[:start] and bool(clock.find(text[:start]))
        return text[:start] + request if is_named_before else text
    when = clock.read(clock.words_in(event))
    is_own = is_bare(event[: spans[0].start].removeprefix("我"), clock) and not holds(event, ("他", "她", "它"))
    if when is None or when.time is None or not is_own or is_bare(event, clock) or is_denied(plain(event)):
        return text
    return f"{text[: ahead.start()]}，{request}"


def _with_event_named_once(text: str) -> str:
    """2月20日到期，到期前30天和到期当天提醒我 is 2月20日到期，提前30天和当天提醒我."""
    seen = view(text)
    again = re.search(_EVENT_AGAIN, seen) if "前" in seen and holds(seen, ("，", ",")) else None
    if not again or (again[1] and again[1][-2:] not in seen[: again.start()] and again[1] not in _POINTING):
        return text
    return (
        text[: again.start()]
        + "提前"
        + text[again.end() :].replace(f"{again[1]}前", "前").replace(f"{again[1]}当天", "当天")
    )


def is_denied(lead: str) -> bool:
    """Negated, in the past, asked about, or given as an example. `lead` is `plain`."""
    near = lead[-_DENIAL_REACH:]
    for words in _NO_DENIALS:
        near = near.replace(words, "")
    return holds(near[max(map(near.rfind, (*ASIDES, "了"))) + 1 :], _DENIALS)


def is_specification(earlier: str, words: str, clock: Clock) -> bool:
    """写个脚本，每小时提醒我喝水 describes the script, and 输入：提醒我… an example. `earlier` is a view."""
    if earlier.endswith(("：", ":")) and not trim_end(earlier).endswith(
        ("件事", "个事", "事儿", "个忙", "个提醒", "题外话")
    ):
        return True
    if plain(words).startswith(ASIDES):
        return False
    if trim_end(earlier).endswith(("说", "比如", "例如", "输入")) and not trim_end(earlier).endswith("再说"):
        return True
    is_a_kind = trim_end(words, ("的",)).endswith(("那种", "这种", "那样", "这样", "之类"))
    return holds(earlier, _BUILDING) and ("每" in words or is_a_kind or not clock.find(words))


def judge_lead(draft: Draft, clock: Clock) -> Draft | None:
    """Decide what the words before the cue are, if they are more than a time and politeness."""
    if plain(draft.lead).startswith(_TOOLS) and trim_start(plain(draft.lead), _TOOLS).startswith(("能", "可以", "会")):
        return None
    if is_bare(draft.lead, clock):
        return draft
    # In 那个半小时的提醒我不喜欢 the cue is a noun, and in 手表到点就叫我 a device does the calling.
    subject = trim_end(clock.without(draft.lead), POLITE)
    if draft.lead.endswith("的") or (draft.needs_time and plain(subject).endswith(_TOOLS) and "用" not in subject):
        return None
    rest = plain(trim_end(trim_start(clock.without(draft.lead), CONNECTIVES), POLITE))
    spans = clock.find(draft.lead)
    ends_with_time = bool(spans) and not trim_start(draft.lead[spans[-1].end :], POLITE)
    start = spans[-1].start if ends_with_time else len(draft.lead)
    has_ended = len(rest) > 3 and ends_with_time and draft.lead[:start].endswith((" ", "了"))
    is_errand_first = bool(spans) and draft.lead[: spans[0].start].endswith(" ") and is_bare(draft.body, clock)
    if is_errand_first and is_bare(draft.lead[spans[0].start :], clock) and rest not in _NAMES:
        return draft._replace(lead=draft.lead[spans[0].start :], context=draft.lead[: spans[0].start].strip())
    thing, deed = trim_start(draft.lead[:start], CONNECTIVES), trim_end(draft.body, ("一下", "了"))
    if ends_with_time and deed in ZH_ERRAND_VERBS and not plain(thing).endswith((*_PEOPLE, *_REPORTING, *_TOOLS)):
        # In 燃气费18号提醒我交 the errand's object comes first.
        return draft._replace(lead=draft.lead[start:], body=deed + thing)
    has_ended = has_ended or (ends_with_time and not draft.needs_time and _is_topic(draft.lead, start))
    if rest in _NAMES:
        return draft
    if has_ended or rest.endswith((*ASIDES, "吧", "不管", "再说")):
        return draft._replace(lead=draft.lead[start:], context=trim_end(draft.lead[:start], ASIDES))
    is_daily_life = holds(rest, _DAILY_LIFE) and not is_work(rest) and not rest.startswith(_PEOPLE)
    has_action = bool(clean_action(clock.without(draft.body)))
    if (
        holds(rest, _AGENT_EVENTS)
        and not is_daily_life
        and (is_work(rest) or not has_action or len(rest) < 3 or draft.needs_time)
    ):
        return None
    condition = trim_end(draft.lead, (*REQUESTING, "再", "就"))
    if has_action and not spans and draft.needs_time:
        return None
    is_ahead = not spans and "前" in rest and rest.endswith(("分钟", "小时")) and not rest.startswith(_PEOPLE)
    is_ahead = is_ahead and has_action and not holds(rest, (*_TOOLS, "会在"))
    if (
        is_ahead
        or (plain(condition).endswith(_CONDITION_ENDS) and not ends_with_time)
        or (is_daily_life and has_action)
    ):
        return None if is_work(rest) else draft._replace(condition=condition)
    return _after_an_event(draft, rest, clock)


def _is_topic(lead: str, time_start: int) -> bool:
    """In 房租的事周五提醒我 and 快递到了晚上提醒我 the opening words are not who reminds."""
    topic = plain(lead[:time_start])
    is_thing = topic.startswith(("这个", "那个")) and not topic.endswith(
        (*_PEOPLE, *_REPORTING, *_TOOLS, "钟", "件", "户")
    )
    has_arrived = len(topic) > 1 and not topic.endswith(_PEOPLE) and lead.startswith("到了", time_start)
    return is_thing or topic.endswith(_TOPIC_ENDS) or has_arrived


def _after_an_event(draft: Draft, rest: str, clock: Clock) -> Draft | None:
    """明天三点开会记得提醒我: the errand stands where a subject would."""
    if rest.startswith(("他", "她", "它", "让")) or (rest.endswith(_REPORTING) and not rest.endswith(_MEETINGS)):
        return None
    spans, says_no_more = clock.find(draft.lead), is_bare(draft.body, clock)
    is_addressed = holds(plain(draft.lead)[-8:], (*REQUESTING, "提前", "你")) or draft.lead.startswith("请")
    is_dated_event = bool(spans) and spans[0].start <= 1 and says_no_more and not rest.endswith(_PEOPLE)
    # In 续签合同周五10点提醒我 the errand comes first. A short word there may be a name.
    thing = plain(draft.lead[: spans[0].start]) if spans else ""
    is_named_first = len(thing) > 3 and not holds(thing, (*_TOOLS, *_REPORTING[1:])) and not draft.needs_time
    is_named_first = is_named_first and not thing.endswith((*_PEOPLE, *_TITLES))
    is_dated_event = is_dated_event or (is_named_first and says_no_more and is_bare(draft.lead[len(thing) :], clock))
    is_anchored = bool(spans) and (
        rest.endswith(("前", "后")) or draft.lead[spans[-1].start :].startswith(("前", "后"))
    )
    if not (is_addressed or is_dated_event or is_anchored):
        return None
    return (
        draft._replace(lead="", context=trim_start(trim_end(draft.lead, POLITE), REQUESTING)) if says_no_more else draft
    )

"""Chinese that names the reminder to be made: 设个明早七点的提醒，带身份证."""

import re

from mindyou.language.cues import holds
from mindyou.language.detect.request import Draft
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import Sentence, view
from mindyou.language.detect.work import is_work
from mindyou.language.detect.zh.clauses import body_end, is_bare, lead_start
from mindyou.language.detect.zh.words import CHANGES, PARTICLES, QUESTIONS, REQUESTING

_SETTING = (
    r"(?:设置|设定|设立|设为|设成|我需要|我想要|创建|建立|新建|制定|添加|新增|增加|安排|"
    r"[设定订建加来记做]|set|上(?=个闹钟)|[留弄整搞弹](?=一?[个条])|^(?=(?:备忘录?|提醒事项)[：:]))"
    r"(?:一?下(?![午周个星礼月班]))?(?:一?[个条项])?(?:新的?)?"
    r"([^，,]{0,30}?)的?(?:提醒(?!我)(?:事项|闹钟)?|闹钟|备忘录?|reminder|倒计时)"
)
_SOFTWARE = (
    "功能", "按钮", "模块", "组件", "接口", "页面", "弹窗", "字段", "逻辑", "文案", "样式", "服务", "系统", "列表",
    "菜单", "机制", "脚本", "开关", "程序", "应用", "工具", "软件", "app", "机器人", "用户",
)  # fmt: skip
_SEVERAL = ("两个", "三个", "四个", "五个", "几个", "俩", "两条", "三条", "几条", "2个", "3个")
# With no time, these more often add something to the software in hand.
_ADDING = ("加", "添", "增", "新增", "来", "做", "留", "弄", "整", "搞", "弹")


def set_up(sentence: Sentence, clock: Clock) -> list[Draft]:
    text, seen = sentence.text, view(sentence.text)
    setting = re.search(_SETTING, seen)
    if not setting:
        return []
    start = lead_start(text, seen, setting.start(), clock)
    lead, subject = text[start : setting.start()], text[slice(*setting.span(1))]
    body = text[setting.end() : body_end(text, seen, setting.end(), clock)]
    lead = trim_start(lead, ("在日历上", "在日历里", "在日历中"))
    if (
        not is_bare(lead, clock)
        and (purpose := trim_start(lead, REQUESTING)).startswith(("为", "给", "把"))
        and not is_work(view(lead))
    ):
        lead, subject = "", purpose[1:] + subject
    if not is_bare(lead, clock) or seen[:start].endswith(("：", ":")) or _asks_if_able(seen, setting):
        return []
    if _is_about_reminders(setting, view(body), clock):
        return []
    if subject in _SEVERAL:
        return [Draft(lead, text[setting.end() :], is_heading=True)]
    if setting[0].endswith("倒计时"):
        is_timer = setting[0].startswith(("设", "定")) and subject.endswith("分钟") and not is_work(seen)
        return [Draft(lead, body, vouched=subject, needs_time=True)] if is_timer else []
    if not any(map(clock.find, (lead, subject, body))):
        is_addition = setting[0].startswith(_ADDING) and (subject or start > 0 or is_bare(body, clock))
        if is_addition or is_work(seen):
            return []
    is_alarm = not holds(setting[0], ("提醒", "reminder"))
    earlier, tail = text[:start], text[setting.end() + len(body) :]
    if not is_bare(subject, clock):
        return [Draft(lead, subject + body, needs_time=is_alarm, earlier=earlier, tail=tail)]
    context = trim_end(text[:start]) or sentence.previous
    return [
        Draft(
            f"{lead} {subject}",
            trim_start(body, ("叫我", "喊我", "让我")),
            context,
            needs_time=is_alarm,
            earlier=earlier,
            tail=tail,
        )
    ]


def _asks_if_able(seen: str, setting: re.Match[str]) -> bool:
    """你能设提醒吗 asks what can be done; 能帮我设个提醒吗 asks for it."""
    is_general = not setting[1] and not holds(seen, ("我", "个", "条")) and trim_end(seen[setting.end() :]) == "吗"
    return is_general and seen.endswith(("能", "可以", "会"), 0, setting.start())


def _is_about_reminders(setting: re.Match[str], after: str, clock: Clock) -> bool:
    subject = setting[1]
    if holds(subject, ("过", "了", "所有", "知道", "查看", *_SOFTWARE)) or subject.startswith(("的", "里", "中")):
        return True
    # In 建一个周五取消会员的提醒 it is the membership that is cancelled.
    is_new = holds(setting[0], ("个", "条")) and setting[0].endswith("的提醒") and bool(clock.find(subject))
    if holds(subject, ("删", "取消", "改")) and not is_new:
        return True
    return trim_end(after, PARTICLES).startswith((*_SOFTWARE, *CHANGES, "的", "了", "表", "类")) or holds(
        after, ("用户", *QUESTIONS)
    )

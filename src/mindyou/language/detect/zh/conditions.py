"""Chinese that names an event to wait for: 提交前, 下次改 auth.py 的时候, 等你忙完, 构建完了."""

import re
from collections.abc import Iterator

from mindyou.language.cues import holds, plain
from mindyou.language.detect.marks import MARKS, Placed
from mindyou.language.detect.request import Qualifier
from mindyou.language.detect.timing import Clock
from mindyou.language.detect.trigger_words import COMMANDS, PROGRAMS, command_line, path_in
from mindyou.language.detect.trimming import trim_end, trim_start
from mindyou.language.detect.typed import view
from mindyou.language.detect.work import is_work
from mindyou.language.detect.zh.asking import find_cues
from mindyou.language.detect.zh.before_cue import is_denied
from mindyou.language.detect.zh.clauses import clause_end, clause_start, is_bare
from mindyou.language.detect.zh.words import ASIDES, PARTICLES, QUESTIONS, REQUESTING
from mindyou.model.trigger import Trigger

_BEFORE_CUE = (
    *REQUESTING,
    "你",
    "先",
    "再",
    "就",
    "要",
    "也",
    "都",
    "顺便",
    "顺手",
    "马上",
    "立刻",
    "第一时间",
    "及时",
)
_NEXT_TIME = (
    "下次",
    "下回",
    "下一次",
    "下一回",
    "以后",
    "回头",
    "哪天",
    "再",
    "等",
    "每次",
    "每回",
    "一旦",
    "如果",
    "要是",
    "当",
)
_OPENINGS = (
    *_NEXT_TIME, "之后", "改天", "待会儿", "待会", "等会儿", "等会", "等下", "一会儿", "一会", "后面", "只要", "万一",
    "在", "我们", "咱们", "咱俩", "我", "咱", "你", "要", "准备", "打算", "想", "又", "重新", "真正", "正式", "开始",
    "有人", "谁", "临", "让你", "跟你", "和你", "或者", "或", "什么时候", "啥时候", "最后", "去", "一",
    "就在", "就是", "反正",
)  # fmt: skip
_CLOSINGS = (
    "的时候",
    "之前",
    "以前",
    "之后",
    "以后",
    "的话",
    "那会儿",
    "那会",
    "时候",
    "前",
    "时",
    "后",
    "了",
    "或者",
    "或",
)
_AFTER_CUE = r".{2,40}?(?:的时候|之前|以前|之后|以后|(?<![提目当])前(?![端台面])|时(?![间区候])|(?<=[完好束成])[了后])"

_THIS_TASK = (
    r"(?:手[头上里]的?|当前的?|本[次轮]|这一?[个些次轮波步块版边摊]?|全部|全都|都|所有)的?(?:任务|活儿?|事情?|工作|"
    r"改动|修改|重构|对话|回答|需求|功能|问题|bug)?|任务|活儿?"
)
_FINISHING = (
    r"[做弄改写忙干搞修整答]完|告一段落|[做弄改写搞修]好|处理[完好]|重构完|回答完|完成|结束|搞定|收工|完事|完工|收尾"
)
_TOPICS = (
    r"(?:话题|聊天)再?又?(?:转|回|聊|说|绕)?回?到(.+)",
    r"(?:[聊说谈提讲问]|讨论|涉及)(?:到|起|及)(.+)",
    r"(?:聊聊|聊|讨论|谈论|谈|问你|问)(.+)",
)
_PROJECT = (
    r"(?:([A-Za-z0-9_.`/-]+) ?|(?:进入?|回到?|打开|切换?[到回去]?|到|在|做|搞|弄|开)([^ ]{2,8}?))(?:这个|那个|"
    r"的)? ?(?:仓库|项目|工程|代码库|repo|project)"
)
_ENTERED = r"(?:进入?|回到?|打开|切换?[到回去]|cd ?到?|到|在) ?`?([A-Za-z][\w-]+?)`? ?(?:里面?|下|干活|开发)*"
_FOLDER = r"([A-Za-z0-9_-]+)`? ?(?:这个|那个)?(?:目录|文件夹|文件|模块)"
_TOUCHING = (
    "改",
    "动",
    "碰",
    "编辑",
    "打开",
    "看",
    "读",
    "写",
    "进",
    "到",
    "更新",
    "调",
    "弄",
    "加",
    "用",
    "在",
    "edit",
)
_RUNNING = r"(?:执行|运行|使用|跑|用到?|敲|做|打|调用)?一?[下次]? ?"
_CODE_OBJECTS = ("代码", "改动", "这", "生产", "线上", "主干", "远程", "远端", "预发", "正式", "新版", "包", "镜像")

_HAPPENINGS = (
    "完", "好了", "结束", "成功", "失败", "通过", "挂", "崩", "报错", "出错", "超过", "低于", "高于", "恢复", "上线",
    "到货", "有货", "回复", "结果", "变", "降", "涨", "跌", "满", "绿", "合并", "出现", "跑到", "练到", "达到", "开售",
    "了", "一旦", "啥时候", "什么时候", "有新",
)  # fmt: skip
_MACHINES = (
    "构建", "下载", "上传", "训练", "渲染", "备份", "导入", "导出", "同步", "打包", "安装", "流水线", "磁盘", "内存",
    "爬虫", "容器", "镜像", "网站", "转码", "迁移",
)  # fmt: skip
_WAITING = ("等", "如果", "要是", "一旦", "万一", "只要", "的话", "之后", "以后", "时候")
# What the agent may find while it works.
_OPINIONS = (
    "用户",
    "问题",
    "不懂",
    "不清楚",
    "需要",
    "方案",
    "办法",
    "建议",
    "想法",
    "疑问",
    "不行",
    "不对",
    "不确定",
    "更好",
)
_OWN_DOINGS = ("吃完", "下班", "到家", "起床", "睡", "开完会", "下课", "洗完", "回家", "出门", "到公司")


def conditions(text: str, clock: Clock) -> Iterator[Placed]:
    """Each event that a request in the sentence may wait for: before its cue, just after it, or in the next clause."""
    seen = view(text)
    for cue, _ in find_cues(seen):
        if cue[0] == "提醒" and not seen.startswith(("下", "一下"), cue.end()):
            continue
        start, end = clause_start(seen, cue.start()), clause_end(seen, cue.end())
        if start and is_bare(text[start : cue.start()], clock):
            before = clause_start(seen, start - 1), start - 1
            # 测试过了，提醒我喝水 tells what has happened.
            is_waited_for = holds(seen[slice(*before)], _WAITING) or is_bare(text[cue.end() : end], clock)
            may_be_outside = is_waited_for and not clock.find(text[start:end])
        else:
            before, may_be_outside = (start, cue.start()), True
        opening = len(text) - len(trim_start(text[cue.end() :], ("一下", "一声")))
        may_open = holds(seen[opening:], tuple("前后时了"))
        inside = re.compile(_AFTER_CUE).match(seen, opening, clause_end(seen, opening)) if may_open else None
        places = [
            (*before, may_be_outside),
            (opening, inside.end() if inside else opening, False),
            (end + 1, clause_end(seen, end + 1), is_bare(text[cue.end() : end], clock)),
        ]
        found = (_read(text, *place, clock) for place in places if place[0] < place[1])
        yield from list(filter(None, found))[:1]


def _read(text: str, start: int, end: int, may_be_outside: bool, clock: Clock) -> Placed | None:
    end = next((at for at in range(start + 1, end) if text[at] in MARKS), end)
    words = trim_start(text[start:end], (*ASIDES, *REQUESTING))
    times = clock.find(words)
    if times and times[0].start == 0 and times[0].when:
        words = trim_start(words[times[0].end :])
    start = end - len(words)
    words = trim_end(words, (*_BEFORE_CUE, *PARTICLES))
    # 审核一过就…: as soon as it happens.
    is_at_once = "一" in words[1:][-4:-1] and text.startswith("就", start + len(words))
    times = clock.find(words)
    if times and times[-1].when and times[-1].end == len(words):
        words = words[: times[-1].start]
    seen = plain(words)
    if not words or (is_denied(seen) and not holds(seen, ("什么时候", "没问题", "删", "用户"))):
        return None
    found = _as_trigger(words) or (_as_outside(words, is_at_once, clock) if may_be_outside else None)
    return found and (start, start + len(words), found)


def _as_trigger(words: str) -> Qualifier | None:
    seen = plain(words)
    if (is_sure := _ends_the_turn(seen)) is not None:
        return Qualifier("trigger", words, Trigger("turn_end"), is_sure=is_sure)
    closed = trim_end(words.replace("等下回", "下回").replace("等下次", "下次"), _CLOSINGS)
    deed, ending = trim_start(closed, _OPENINGS), seen[len(trim_end(words, _CLOSINGS)) :]
    is_to_come = holds(seen[: len(closed) - len(deed)], (*_NEXT_TIME, "准备", "要", "一")) or holds(
        ending, ("前", "时", "话", "那会")
    )
    is_to_come = is_to_come or holds(seen, ("下次", "下回"))
    trigger = _topic(deed) or (_project(words) or _command(deed) or _path(deed, seen) if is_to_come else None)
    if trigger is None and seen.startswith(("下次", "下回")) and deed.startswith(("改", "弄")) and 2 < len(deed) < 12:
        return Qualifier("trigger", words, Trigger("topic", deed[1:].removeprefix("到")), is_sure=False)
    if trigger is None or (trigger.kind == "topic" and not (is_to_come or holds(deed[:3], ("到", "起")))):
        return None
    # A trigger fires once, and before its command runs.
    is_sure = not holds(seen, ("每次", "每回")) and not (trigger.kind == "command" and "后" in ending)
    return Qualifier("trigger", words, trigger, is_sure=is_sure)


def _ends_the_turn(seen: str) -> bool | None:
    """True if the words surely mean the end of the agent's turn, False if they may, None if they do not."""
    event = trim_start(
        seen, ("等到", "等会儿", "等会", "等下", "等", "待会儿", "待会", "一会儿", "一会", "在", "当", "把", "或者")
    )
    if event.startswith(("你", "您")):
        return True if holds(event, ("完", "好", "结束", "搞定", "收工", "收尾", "停下")) else None
    if not holds(event, ("完", "好", "结束", "搞定", "收工", "收尾")):
        return None
    event = trim_end(event, _CLOSINGS)
    if "你" in event and re.search(rf"你都?(?:{_FINISHING})$", event):
        return True
    if re.fullmatch(
        rf"(?:{_THIS_TASK})*都?(?:{_FINISHING})了?(?:{_THIS_TASK})*|(?:{_THIS_TASK})+(?:跑完|完|好)", event
    ):
        return True
    if event in ("完", "好") or re.fullmatch(
        r"(?:这|[改写修]完).{0,12}(?:[改写修弄][完好]|(?<=[a-z])|代码|测试)", event
    ):
        return False
    return None


def _topic(deed: str) -> Trigger | None:
    for pattern in _TOPICS if holds(deed[:4], (*"聊说谈问讲题", "提到", "提起", "提及", "讨论", "涉及")) else ():
        if match := re.fullmatch(pattern, plain(deed)):
            endings = (
                "这个话题",
                "的话题",
                "话题",
                "的事情",
                "的事儿",
                "的事",
                "这件事",
                "这事",
                "的问题",
                "相关",
                "方面",
                "这块",
            )
            topic = trim_end(trim_start(deed[match.start(1) :], ("关于", "有关")), (*endings, "上"))
            return Trigger("topic", topic.strip('“”「」"`')) if topic and not topic.startswith(("交", "完")) else None
    return None


def _project(words: str) -> Trigger | None:
    deed = trim_start(trim_end(words, _CLOSINGS), tuple(word for word in _OPENINGS if word != "在"))
    if not holds(plain(deed), (*"进回到切在", "打开", "cd", "仓库", "项目", "工程", "代码库", "repo", "project")):
        return None
    named = re.search(_PROJECT, plain(deed)) or re.fullmatch(_ENTERED, plain(deed))
    if not named:
        return None
    name, path = deed[slice(*named.span(named.lastindex or 0))].strip("`"), path_in(deed)
    is_file = path is not None and (path not in name or named.re.pattern == _ENTERED)
    return None if is_file or name in ("这个", "那个") else Trigger("project", name)


def _command(deed: str) -> Trigger | None:
    deed = trim_start(deed, ("force", "强制"))
    verb = re.match(_RUNNING, deed)
    assert verb is not None
    spelled = re.match(r"`[^`]+`|[A-Za-z./][ -~]*", deed[verb.end() :])
    if spelled:
        first = plain(spelled[0]).split()[0]
        is_command = first in COMMANDS or first in PROGRAMS or first.startswith("`") or verb[0].strip()
        value = COMMANDS.get(first) or command_line(spelled[0])
        return Trigger("command", value) if is_command and value and "完" not in deed else None
    seen = plain(deed).replace(" ", "")
    for form, word in COMMANDS.items():
        before, found, after = seen.partition(form)
        is_on_code = all(
            not side or is_work(side) or side.isascii() or holds(side, _CODE_OBJECTS)
            for side in (trim_start(before, ("执行", "运行", "跑", "做", "往", "把")), after.lstrip("到进至给"))
        )
        is_own_word = not form.isascii() or not (before[-1:] + after[:1]).isascii()
        if found and is_on_code and is_own_word and not holds(seen, ("完", "成功", "失败", "改", "写", "被")):
            word = "publish" if word == "release" and holds(after, ("npm", "pypi", "包")) else word
            return Trigger("command", word) if word != "test" or before.startswith(("跑", "执行", "运行")) else None
    return None


def _path(deed: str, seen: str) -> Trigger | None:
    if not holds(seen, _TOUCHING) or holds(seen, ("出现", "下载", "完")):
        return None
    folder = re.search(_FOLDER, deed)
    path = path_in(deed) or (folder and folder[1])
    if path and path.startswith(("~/", "/")) and "." not in path and not holds(seen, ("改", "动", "编辑")):
        return Trigger("project", path)
    return (
        Trigger("path", path or None)
        if path or holds(deed, ("这个文件", "那个文件", "该文件", "改它", "动它"))
        else None
    )


def _as_outside(words: str, is_at_once: bool, clock: Clock) -> Qualifier | None:
    """Something that happens without the user or the agent."""
    seen = view(words)
    event = trim_start(seen, ("等到", "等", "如果", "要是", "一旦", "万一", "只要", "当"))
    is_marked = is_at_once or event != seen or seen.endswith(("的话", "的时候")) or holds(seen, ("要是", "如果"))
    is_own = event.startswith(("我", "你", "咱", "有空", "有时间")) and not event.startswith(("我的", "我那"))
    if (
        is_own
        or seen.endswith("前")
        or holds(seen, (*_OWN_DOINGS, *_OPINIONS))
        or (
            "的" in seen[-4:-1]
            and holds(seen, ("超过", "低于", "失败", "通过", "报错"))
            and not is_marked
            and "了" not in seen
        )
        or len(event) < 2
    ):
        return None
    is_asking = holds(seen, QUESTIONS) and not holds(seen, ("啥时候", "什么时候"))
    if is_asking or any(span.when for span in clock.find(words)) or not (is_marked or holds(seen, _HAPPENINGS)):
        return None
    if "了" in seen and not (is_marked or holds(seen.replace("了", ""), _HAPPENINGS) or "了" in seen[-5:]):
        return None
    is_machine = is_work(seen) or holds(seen, _MACHINES)
    return Qualifier("outside" if is_machine else "condition", words)

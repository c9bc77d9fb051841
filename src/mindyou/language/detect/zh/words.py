"""Chinese words around a request that are no part of its action."""

from mindyou.language.cues import plain
from mindyou.language.detect.trimming import trim_end, trim_start

COMMAS = "，,（(）)：—"
REQUESTING = (
    "可不可以", "能不能", "可以", "能否", "是否可以", "麻烦", "拜托", "劳驾", "帮我", "帮忙", "记得", "记着",
    "不要忘了", "不要忘记", "别忘了", "别忘记", "到时候", "到时", "到点", "届时", "一定", "千万", "务必", "请", "唔该",
)  # fmt: skip
POLITE = (
    *REQUESTING, "给我", "为我", "替我", "的时候", "准时", "按时", "定时", "左右", "之前", "以前", "我想让你",
    "我需要你", "我希望你", "我想", "我要", "被", "需要", "提前", "微信", "发消息", "你", "您", "再", "也", "要", "就",
    "先", "都", "能", "在", "于", "到", "等", "得", "来", "大概", "【", "分别", "各", "分两次", "分三次", "分四次",
    "分2次", "分3次", "每次", "顺手", "立刻", "马上", "及时", "第一时间", "这两天", "这三天", "连着", "接连", "依次",
)  # fmt: skip
ASIDES = ("对了", "哦对", "另外", "顺便", "然后", "还有", "同时", "并且", "而且", "以及", "不过", "但是", "所以", "btw")
CONNECTIVES = (
    *ASIDES, "最后", "之后", "以后", "那么", "好的", "一件事", "件事", "有两件事", "有三件事", "有几件事", "两件事",
    "三件事", "几件事", "其他时间", "其余时间", "其他时候", "ps", "ok", "另", "并", "那", "哦", "噢", "嗯", "嘿", "好",
    "还",
)  # fmt: skip
PARTICLES = (
    "谢谢你", "谢谢", "多谢", "谢啦", "可以吗", "可以不", "行不行", "好不好", "好吗", "好么", "就行", "就好",
    "别忘了", "吗", "哈", "啊", "呀", "哦", "喔", "噢", "哟", "啦", "呗", "嘛", "咯",
)  # fmt: skip
FILLERS = ("那个", "】", "一下", "一声", "一嘴", "一句", "记得", "大概", "在", "于", "我", "到", *PARTICLES)
QUESTIONS = (
    "什么", "怎么", "怎样", "咋", "为啥", "干嘛", "是啥", "哪", "多少", "多久", "几点", "几号", "几个", "是谁",
    "是不是", "有没有", "要不要", "是否", "如何", "啥区别", "啥不同", "啥意思", "啥时候", "来着",
)  # fmt: skip
CHANGES = (
    "改到", "改成", "改为", "挪到", "换到", "调到", "延到", "删", "取消", "关掉", "推迟", "去掉", "怎么", "没响",
    "响了", "都有", "有哪", "是",
)  # fmt: skip

_OPENERS = (
    "一下", "一声", "记得", "别忘了", "不要忘了", "不要忘记", "的时候", "之前", "以前", "左右", "关于", "需要",
    "内容是", "内容", "还要", "还得", "两次", "三次", "一遍", "有一个", "有个", "有场", "让我", "一下下", "那个，",
    "哈，", "】", "一嘴",
)  # fmt: skip
_EVENT_OPENERS = ("还要", "还得", "必须", "有一个", "有个", "有场", "有", "是")
# Each starts with a word that could be dropped, and would lose its sense.
_WHOLE_WORDS = (
    "要求", "要账", "要钱", "要发票", "要回", "得到", "我的", "我们", "我妈", "我爸", "我姐", "我哥", "我弟", "我妹",
    "我老", "我儿", "我女", "我家", "我朋友", "的士", "的确", "有效",
)  # fmt: skip
_POINTERS = ("这件事", "这事", "这个", "下", "了", "不", "么", "好不", "行不")


def clean_action(text: str) -> str:
    measures = [words for words, whole in (("一次", "一次性"), ("一句", "一句话")) if whole not in text]
    action = trim_start(" ".join(text.removeprefix("下，").split()), (*_OPENERS, *measures))
    action = _without_subject(trim_end(action, (*PARTICLES, "的提醒")))
    if (
        action.endswith("行")
        and text.rstrip("？? ").endswith("行吗")
        and not action.endswith(("银行", "旅行", "执行", "运行", "出行"))
    ):
        action = trim_end(action[:-1])
    if action.endswith(("花", "借")) and f"{action[-1]}呗" in text:
        return f"{action}呗"
    if not action.endswith(("酒吧", "网吧", "贴吧")):
        action = action.removesuffix("吧")
    return "" if plain(action) in _POINTERS else {"会": "开会", "會": "開會"}.get(action, action)


def clean_event(text: str) -> str:
    event = _without_subject(trim_end(trim_start(text, (*ASIDES, "我们", "在")), ("的事", "这事", "这事儿", "这件事")))
    event = event.removesuffix("是")
    return clean_action(event if event.startswith(_WHOLE_WORDS) else trim_start(event, _EVENT_OPENERS))


def tidy(text: str) -> str:
    return _without_subject(trim_end(trim_start(text, ("请提醒我", "记得", "提醒我", "通知我"))))


def _without_subject(action: str) -> str:
    while action.startswith(("我", "要", "得", "该", "的")) and not action.startswith(_WHOLE_WORDS):
        action = trim_start(action[1:].removesuffix("了") if action[0] == "该" else action[1:])
    return action

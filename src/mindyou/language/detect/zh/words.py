"""Chinese words around a request that are no part of its action."""

from mindyou.language.detect.trimming import trim_end, trim_start

COMMAS = "，,（(）)：—"
POLITE = (
    "可不可以", "能不能", "可以", "能否", "麻烦", "拜托", "劳驾", "帮我", "帮忙", "给我", "为我", "替我", "记得",
    "记着", "不要忘了", "不要忘记", "别忘了", "别忘记", "到时候", "的时候", "到时", "到点", "届时", "一定", "千万",
    "务必", "准时", "按时", "定时", "左右", "之前", "以前", "我想让你", "我需要你", "我希望你", "我想", "我要", "需要",
    "提前", "微信", "发消息", "请", "你", "您", "再", "也", "要", "就", "先", "都", "能", "在", "于", "到", "等", "得",
    "来", "大概",
)  # fmt: skip
CONNECTIVES = (
    "对了", "哦对", "另外", "顺便", "然后", "还有", "同时", "并且", "而且", "以及", "不过", "但是", "所以", "最后",
    "之后", "以后", "那么", "好的", "一件事", "件事", "btw", "ps", "ok", "另", "并", "那", "哦", "噢", "嗯", "嘿", "好",
    "还",
)  # fmt: skip
PARTICLES = (
    "谢谢你", "谢谢", "多谢", "谢啦", "可以吗", "好不好", "好吗", "行吗", "好么", "就行", "就好", "别忘了", "吗", "哈",
    "啊", "呀", "哦", "喔", "噢", "哟", "啦", "呗", "嘛", "咯",
)  # fmt: skip
FILLERS = ("一下", "一声", "记得", "大概", "在", "于", "我", "到", *PARTICLES)
QUESTIONS = (
    "什么", "怎么", "怎样", "咋", "为啥", "干嘛", "是啥", "哪", "多少", "多久", "几点", "几号", "几个", "是谁",
    "是不是", "有没有", "要不要", "是否", "如何",
)  # fmt: skip

_OPENERS = (
    "一下",
    "一声",
    "记得",
    "别忘了",
    "不要忘了",
    "不要忘记",
    "的时候",
    "之前",
    "以前",
    "左右",
    "关于",
    "需要",
    "我要",
    "我得",
    "内容是",
    "内容",
    "的",
)
_EVENT_OPENERS = ("我们", "我", "还要", "还得", "需要", "必须", "有一个", "有个", "有场", "要", "得", "有", "是")
_WORDS_WITH_AN_OPENER = (
    "要求",
    "要账",
    "要钱",
    "要发票",
    "要回",
    "得到",
    "我的",
    "我们",
    "我妈",
    "我爸",
    "的士",
    "的确",
)
_WORDS_ENDING_IN_BA = ("酒吧", "网吧", "贴吧")


def clean_action(text: str) -> str:
    action = trim_end(trim_start(text, _OPENERS), (*PARTICLES, "的提醒"))
    while action.startswith(("要", "得", "我", "在", "该")) and not action.startswith(_WORDS_WITH_AN_OPENER):
        if action.startswith("在") and len(action) > 1:
            break
        action = trim_start(action[1:].removesuffix("了") if action[0] == "该" else action[1:])
    if not action.endswith(_WORDS_ENDING_IN_BA):
        action = action.removesuffix("吧")
    return "" if action in ("这件事", "这事", "这个", "下", "了") else " ".join(action.split())


def clean_event(text: str) -> str:
    return clean_action(
        trim_start(text, (*CONNECTIVES[:8], *_EVENT_OPENERS) if text[:2] not in _WORDS_WITH_AN_OPENER[5:] else ())
    )

"""Whether a prompt is worth reading more closely.

The idle hook runs these on every prompt, so they are substring tests and this module imports nothing.
A gate may say yes in vain; it never says no to a text that its reader would understand.
"""

# Traditional characters in the words that the readers look for. İ is here because `lower` would make two of it.
_VARIANTS = (
    "記別聲說設個條時後這麼嗎還該須給幫請們會電話見買繳辦開試體檢複覆診飛機車藥約週禮點"
    "號聽鐘鬧謝剛經總為對順錯創訂遞帶續報過兒務煩從來關於裡沒寫腳碼發現單İ’"
)  # fmt: skip
_PLAIN = (
    "记别声说设个条时后这么吗还该须给帮请们会电话见买缴办开试体检复复诊飞机车药约周礼点"
    "号听钟闹谢刚经总为对顺错创订递带续报过儿务烦从来关于里没写脚码发现单i'"
)  # fmt: skip

ZH_MISTYPED = ("提行我", "提心我", "题醒我", "提星我", "提性我", "体醒我", "提省我", "tixing我")
"""What a pinyin keyboard makes of 提醒我."""
_ZH_CUES = (
    "提醒", "叫我", "喊我", "叫醒", "通知我", "催我", "戳我", "我一下", "我一声", "说一声", "说一下", "讲一声",
    "讲一下", "吱一声", "闹钟", "备忘", "让我忘", "帮我记", "ping我", "ping 我", "call我", "call 我", "下我", "cue我",
    "@我", "提我", *ZH_MISTYPED, "remind我", "remind me", "remind 我", "提个醒", "督促我", "提示我", "知会我", "嗌我",
    "我发个消息", "我发条消息", "个reminder", "分钟的倒计时", "分钟倒计时", "喊醒", "notify我", "notify 我", "敲我",
    "叫声", "喊声", "吱声", "叫一声", "喊一声", "cue 我", "提一嘴", "提一句", "拦我",
)  # fmt: skip
ZH_MEMORY_CUES = ("记得", "记着", "别忘", "不要忘", "不能忘", "勿忘", "告诉我")
_ZH_TELLING = (
    "告诉我", "跟我说", "和我说", "给我说", "跟我讲", "和我讲", "给我讲", "告知", "通知一", "通知下", "知会",
    "给我个信", "消息给我", "给我发消息",
)  # fmt: skip
_ZH_EVENT_HINTS = (
    "完", "了", "就", "后", "前", "时", "点", "的话", "如果", "要是", "一旦", "下次", "下回", "成功", "失败", "通过",
    "结束", "报错", "恢复", "有货", "到货", "跌", "涨", "降到", "超过", "低于", "万一", "一有", "等", "到",
)  # fmt: skip
ZH_TIME_HINTS = (
    "今", "明", "后", "听日", "周", "星期", "礼拜", "点", "号", "月", "午", "早", "晚", "每", "天", "节", ":", "：",
)  # fmt: skip
ZH_DUTIES = ("要", "得", "该", "必须")
ZH_ERRAND_VERBS = (
    "去", "交", "缴", "还", "取", "接", "送", "买", "寄", "见", "约", "办", "付", "拿", "带", "陪", "赶", "回", "飞",
    "考", "搬", "订", "续", "参加", "提交",
)  # fmt: skip
ZH_COVERBS = ("给", "跟", "向")
"""These name a person, whom the verb follows."""
ZH_ERRANDS = (
    "电话", "开会", "个会", "面试", "体检", "复诊", "复查", "出差", "考试", "吃药", "报销", "报税", "报名", "看病",
    "看牙", "看医生", "理发", "上课", "值班", "房租", "快递", "疫苗", "吃饭", "聚餐", "发邮件", "汇报", "答辩", "周报",
    "发票", "交给", "还给", "寄给", "赶飞机", "赶火车", "赶高铁", "保养", "合同", "喂药", "换药", "打针", "年检",
    "家长会", "送去", "拜访", "提交报告", "提交材料", "提交申请", "到机场", "到车站", "到医院",
)  # fmt: skip
ZH_DISPOSALS = ("还了", "寄了", "缴了", "交了")
"""These end an errand that opens with 把."""

_EN_CUES = (
    "remind", "rmd me", "ping me", "nudge", "alert me", "notify me", "wake me", "buzz me", "poke me", "bug me",
    "nag me", "warn me", "be notified", "be alerted", "me a heads", "me a shout", "me a ping", "an alarm", "an alert",
    "note to self", "t let me ", "hit me up", "holler at", "me remember", "me to remember", "sure i ",
    "need to remember", "have to remember", "back with me", "check in with me", "get me up", "jog my memory",
    "set a timer", "make a note to", "mind pinging", "mind nudging", "mind waking", "to be told", "to know as soon",
    "to know the moment", "me posted", "a ping", "a poke", "a heads", "shout", "yell", "holler", "prod me", "pester",
    "chase me", "it to me", "me a prod", "me a buzz", "me a kick", "to know the second", "be told", "heads up at ",
    "page me", "beep me", "be pinged", "be woken", "a prod", "me a ring", "a buzz", "remember me to", "my attention",
    "me a line", "have me ",
)  # fmt: skip
_EN_TELLING = ("tell me ", "me know ", "lmk ", "text me ", "message me ", "prompt me ", "me a note ")
EN_TIME_OPENERS = ("at ", "in ", "on ", "to ", "tomorrow", "tonight", "every ", "next ", "when it's ")
_EN_EVENT_OPENERS = (
    "when", "once ", "if ", "as soon ", "the moment ", "the minute ", "the second ", "after ", "before ", "next time ",
)  # fmt: skip
_EN_BEING_TOLD = (
    "me know", "lmk", "tell me", "text me", "message me", "email me", "inform me", "update me", "call me", "ring me",
    "prompt me", "want to know", "like to know", "need to know", "to hear", "flag it", "say something",
)  # fmt: skip
_EN_RAISING = ("bring ", "mention", "make me", "stop me")
EN_OWN_EVENTS = ("next time i ", "next time we ", "when we ", "when i next ", "before i ")
_EN_LEADING_EVENTS = (
    " when", " once", " soon as", " the moment", " the minute", " the second", " next time", " before i ", " after ",
    " if ",
)  # fmt: skip
EN_DUTIES = (
    "need to", "have to", "got to", "gotta", "must", "i should", "supposed to", "remember to", "forget to", "forget",
)  # fmt: skip
EN_ERRAND_VERBS = (
    "go", "call", "phone", "ring", "email", "text", "pay", "buy", "pick", "drop", "collect", "return", "renew", "take",
    "bring", "send", "submit", "hand", "file", "mail", "post", "visit", "meet", "see", "attend", "leave", "be at",
    "catch", "drive", "fly", "get", "feed", "water", "walk", "pack", "sign", "vote", "grab", "wish", "turn in", "put",
    "book", "cancel", "order", "stop by", "swing by", "do my", "finish my", "clean the", "wash", "cook", "apply for",
    "register for", "head",
)  # fmt: skip
EN_EVENTS = (
    "appointment", "appt", "meeting", "birthday", "anniversary", "party", "wedding", "interview", "flight", "dinner",
    "lunch", "dentist", "doctor", "deadline", "payment", "bill", "rent", "concert", "exam", "visit", "pills", "meds",
    "medicine", "medication", "conference", "game", "practice", "lesson", "ticket", "gift", "present", "groceries",
    "shopping", "laundry", "trash", "taxes", "invoice", "gym", "trip", "event", "homework", "reservation", "delivery",
    "package", "parcel", "plans", "haircut", "vet", "school",
)  # fmt: skip

_ZH_REPLY = (
    "搞定", "完成", "完毕", "完事", "已处理", "已办", "已交", "已发", "已付", "取消", "不用", "不必", "不需要", "别催",
    "别再", "别叫", "别提", "改到", "改期", "推迟", "推遲", "延后", "延期", "推到", "挪到", "换到", "延到", "再说",
    "再叫", "再弄", "再做", "再办", "再打",
)  # fmt: skip
_ZH_ABOUT_REMINDING = ("删除", "删掉", "关掉", "停止", "不要", "别", "再")
_ZH_BEFORE_LE = "完好过掉妥去交复系理决打做弄办搞买发吃喝取拿寄还付缴订约回接送开"
_ZH_NEW_TIME = ("点", "明天", "后天", "今天", "周", "号", "分钟", "小时", ":")
_EN_REPLY = (
    "done", "did it", "did th", "did my", "already did", "i did", "finished", "completed", "handled", "sorted",
    "care of", "all set", "sent", "paid", "called", "bought", "submitted", "booked", "took", "picked up", "emailed",
    "cancel", "never mind", "nevermind", "nvm", "forget it", "forget th", "forget about", "no longer", "anymore",
    "any more", "snooze", "postpone", "reschedule", "later", "not now", "me again", "reminding", "reminder", "t remind",
    "to remind",
)  # fmt: skip
_EN_DROPPING = ("stop", "drop", "scrap", "skip")
_EN_MOVING = ("move ", "push ", "change ", "make it", "make that")
_EN_NEW_TIME = ("tomorrow", "tonight", "noon", "next ", "hour", "day", *"0123456789")
_TODO = ("要做", "完成", "做完", "办完", "搞定", "取消", "todo", "to do", "to-do", "done", "cancel")

REPLY_CHARACTERS = 120
"""An answer to a reminder comes first in its message, so only this much is read."""
_TODO_OPENING_CHARACTERS = 30


def may_hold_request(text: str) -> bool:
    words = plain(text)
    return may_hold_english_request(words) or may_hold_chinese_request(words)


def may_hold_english_request(words: str) -> bool:
    """`words` is `plain` text."""
    return (
        holds(words, _EN_CUES)
        or bool(mistyped_reminds(words))
        or _holds_pair(words, _EN_TELLING, "", EN_TIME_OPENERS + _EN_EVENT_OPENERS)
        or (holds(words, _EN_BEING_TOLD) and holds(f" {words}", _EN_LEADING_EVENTS))
        or (holds(words, _EN_RAISING) and holds(words, EN_OWN_EVENTS))
        or _holds_pair(words, (" me at ", " me in "), "", tuple("0123456789"))
        or ("give me " in words and holds(words, (" warning", " notice", " heads")))
        or _holds_pair(words, EN_DUTIES, " ", EN_ERRAND_VERBS)
        or ("t forget " in words and holds(words, EN_EVENTS))
    )


def mistyped_reminds(words: str) -> list[str]:
    """The words before "me" that are one slip of the keys away from "remind". `words` is `plain` text."""
    if not holds(words, ("rem", "ind me", "mnd me")):
        return []
    before_me = {piece[-8:].rpartition(" ")[2] for piece in words.split(" me")[:-1]}
    return sorted(word for word in before_me - {"remind", "reminds", "rewind"} if _is_one_slip(word, "remind"))


def _is_one_slip(typed: str, meant: str) -> bool:
    """A letter is added, dropped, changed, or swapped with the next."""
    while typed and typed[:1] == meant[:1]:
        typed, meant = typed[1:], meant[1:]
    return meant in (typed[1:], typed[1::-1] + typed[2:]) or meant[1:] in (typed, typed[1:])


def may_hold_chinese_request(words: str) -> bool:
    """`words` is `plain` text."""
    if words.isascii():
        return False
    if holds(words, _ZH_CUES) or (holds(words, _ZH_TELLING) and holds(words, _ZH_EVENT_HINTS)):
        return True
    return holds(words, ZH_TIME_HINTS) and (
        holds(words, ZH_MEMORY_CUES)
        or _holds_pair(words, ZH_DUTIES, "", ZH_ERRAND_VERBS + ZH_COVERBS)
        or (holds(words, ZH_DUTIES) and (holds(words, ZH_ERRANDS) or ("把" in words and holds(words, ZH_DISPOSALS))))
    )


def may_hold_reply(text: str) -> bool:
    opening = plain(text.lstrip()[:REPLY_CHARACTERS])
    if not opening.isascii() and _may_hold_chinese_reply(opening):
        return True
    return (
        holds(opening, _EN_REPLY)
        or _holds_pair(opening, _EN_DROPPING, " ", ("it", "that", "this"))
        or (holds(opening, _EN_MOVING) and holds(opening, _EN_NEW_TIME))
    )


def _may_hold_chinese_reply(opening: str) -> bool:
    return (
        holds(opening, _ZH_REPLY)
        or ("提醒" in opening and holds(opening, _ZH_ABOUT_REMINDING))
        or _holds_pair(opening, tuple(_ZH_BEFORE_LE), "", ("了", "啦", "咯", "喽"))
        or (holds(opening, ("完", "过")) and "了" in opening)
        or (holds(opening, ("改成", "改为", "换成")) and holds(opening, _ZH_NEW_TIME))
    )


def may_hold_promise(reply: str) -> bool:
    return holds(reply.lower(), ("remind", "ping you", "nudge you", "alert you", "wake you", "提醒"))


def may_hold_todo(text: str) -> bool:
    return holds(text.lstrip()[:_TODO_OPENING_CHARACTERS].lower(), _TODO)


def plain(text: str) -> str:
    """The text in lower case and Simplified characters, each character in its place."""
    if not text.isascii():
        for variant, character in zip(_VARIANTS, _PLAIN, strict=True):
            if variant in text:
                text = text.replace(variant, character)
    return text.lower()


def holds(text: str, words: tuple[str, ...]) -> bool:
    return any(map(text.__contains__, words))


def _holds_pair(text: str, firsts: tuple[str, ...], gap: str, seconds: tuple[str, ...]) -> bool:
    return any(first + gap + second in text for first in firsts if first in text for second in seconds)

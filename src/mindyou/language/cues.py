"""Whether a prompt is worth reading more closely.

The idle hook runs these on every prompt, so they are substring tests and this module imports nothing.
A gate may say yes in vain; it never says no to a text that its reader would understand.
"""

_ZH_REQUEST = ("提醒", "叫我", "喊我", "通知我", "记得", "記得", "别忘", "別忘", "不要忘", "说一声")
_EN_REQUEST = ("remind", "ping me", "don't forget", "remember to")

_ZH_REPLY = (
    "了", "啦", "咯", "喽", "搞定", "完成", "完毕", "已", "取消", "删", "关掉", "停止", "不必", "不需要", "别", "別",
    "不用", "不要", "改", "推", "延", "挪", "换", "再",
)  # fmt: skip
_EN_REPLY = (
    "done", "did", "finished", "complete", "handled", "sorted", "care of", "all set", "already", "just ", "sent",
    "paid", "called", "bought", "submitted", "booked", "took", "picked", "emailed", "stop", "cancel", "mind", "nvm",
    "forget", "need", "drop", "scrap", "skip", "snooze", "postpone", "reschedule", "move", "push", "make", "change",
    "later", "not now", "again",
)  # fmt: skip
_TODO = ("要做", "完成", "取消", "todo", "to do", "to-do", "done", "cancel")

REPLY_CHARACTERS = 120
"""An answer to a reminder comes first in its message, so only this much is read."""
_TODO_OPENING_CHARACTERS = 30


def may_hold_request(text: str) -> bool:
    return _holds(text.lower(), _EN_REQUEST) or (not text.isascii() and _holds(text, _ZH_REQUEST))


def may_hold_reply(text: str) -> bool:
    opening = text.lstrip()[:REPLY_CHARACTERS].lower()
    return _holds(opening, _EN_REPLY) or _holds(opening, _ZH_REPLY)


def may_hold_todo(text: str) -> bool:
    return _holds(text.lstrip()[:_TODO_OPENING_CHARACTERS].lower(), _TODO)


def _holds(text: str, words: tuple[str, ...]) -> bool:
    return any(word in text for word in words)

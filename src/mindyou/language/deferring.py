"""Hearing that something has not been done yet."""

_LONGEST_ANSWER = 200
_CHINESE = (
    "还没", "還沒", "没来得及", "沒來得及", "没空", "没时间", "尚未", "仲未", "忘了", "忘记了", "等会", "等下", "待会",
    "一会", "晚点", "稍后", "回头", "改天", "这就", "马上去",
)  # fmt: skip
_ENGLISH = (
    " yet ", " not done ", " haven't ", " havent ", " have not ", " didn't ", " did not ", " later ", " forgot ",
    " still need ", " still have to ", " will do ", " i'll ", " not now ", " in a bit ",
)  # fmt: skip
_SPACES = str.maketrans({**dict.fromkeys(",.!?;:\n", " "), "’": "'"})


def says_not_yet(answer: str) -> bool:
    """It errs towards yes: that only keeps a reminder open."""
    opening = f" {answer[:_LONGEST_ANSWER].lower().translate(_SPACES)} "
    bare_no = opening.strip(" 。！") in ("no", "nope", "没", "没有", "没呢")
    return bare_no or any(words in opening for words in (*_CHINESE, *_ENGLISH))

"""Whether the user asks for a lesson to be kept: "remember this", "记住这个", "这个方法很有用"."""

from mindyou.language.cues import holds, plain

_CUES = ("remember th", "as a rule", "is useful", "y useful", "记住", "有用", "好用", "管用", "成规则", "为规则")

_END = r" *(?:$|[.,!:;。，！：；～~]| - )"
_LESSON = r"(?:one|fix|trick|tip|approach|method|solution|workaround|lesson|rule)"
_LESSON_ZH = r"(?:解决)?(?:方法|办法|做法|方案|技巧|经验|教训|规则|坑)"
_POLITE = r"(?:(?:please|and|so|ok|okay|now|just|also|always) )*"
_REMEMBER = rf"remember th(?:is|at)(?: {_LESSON})?(?: for (?:next time|later|the future)| next time)?(?: please)?"
_FORMS = (
    rf"{_POLITE}{_REMEMBER}{_END}",
    rf"{_POLITE}(?:can|could|would) you {_POLITE}{_REMEMBER}(?:\?|{_END})",
    rf"{_POLITE}(?:save|keep|remember) (?:this|that|it)(?: {_LESSON})? as a rule",
    rf"th(?:is|at) {_LESSON} is (?:(?:very|really) )?useful{_END}",
    rf"(?:请|麻烦|好的?|那|你|帮我|给我|一定|要|以后|下次)*记住这(?:[个条次种招]|一?点)?的?{_LESSON_ZH}?[吧啊哦呀]?{_END}",
    rf"(?:请|麻烦|你|帮我)*把这[个条次种]?的?{_LESSON_ZH}?(?:记住|(?:存|记|保存|写)[成为]规则)[吧啊哦呀]?{_END}",
    rf"(?:我觉得|你的?)?这[个种]?(?:{_LESSON_ZH}|招)(?:很|真|挺|非常|太|特别)(?:有用|好用|管用)[了的啊呀]?{_END}",
)
_CLAUSE_START = r"(?m)(?:^|[.,!?;。，！？；]|(?<![ -~]) ) *"
# Someone who means it says so at the start or the end of what they paste.
_READ_CHARACTERS = 2_000


def asks_to_remember(prompt: str) -> bool:
    """The idle hook calls this, so nothing is loaded or compiled unless a cue is there."""
    if not holds(plain(prompt), _CUES):
        return False
    import re

    from mindyou.language.detect.typed import view

    prose = "\n".join(prompt.split("```")[::2])
    if len(prose) > 2 * _READ_CHARACTERS:
        prose = f"{prose[:_READ_CHARACTERS]}…\n…{prose[-_READ_CHARACTERS:]}"
    own = [line.strip() for line in view(prose).splitlines() if not line.startswith((">", "    ", "\t", "#", "//"))]
    return bool(re.search(f"{_CLAUSE_START}(?:{'|'.join(_FORMS)})", "\n".join(own)))

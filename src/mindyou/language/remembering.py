"""Whether the user asks for a lesson or an instruction to be kept: "remember this", "from now on", "以后都"."""

from mindyou.language.cues import holds, plain

_CUES = (
    *("remember th", "as a rule", "is useful", "y useful", "记住", "有用", "好用", "管用", "成规则", "为规则"),
    *("now on", "going forward", "in future", "in the future", "to always", "to never", "remember:"),
    *("以后", "今后", "往后", "从现在", "从今"),
)

_END = r" *(?:$|[.,!:;。，！：；～~]| - )"
_LESSON = r"(?:one|fix|trick|tip|approach|method|solution|workaround|lesson|rule)"
_LESSON_ZH = r"(?:解决)?(?:方法|办法|做法|方案|技巧|经验|教训|规则|坑)"
_POLITE = r"(?:(?:please|and|so|ok|okay|now|just|also|always) )*"
_REMEMBER = rf"remember th(?:is|at)(?: {_LESSON})?(?: for (?:next time|later|the future)| next time)?(?: please)?"
_HENCEFORTH = r"(?:from now on|going forward)"
# "From now on the function returns None" tells of a change, and asks for nothing.
_NO_ORDER = r"(?!(?:i (?!want|need|would like|prefer)|i'll|it\b|it's|the|this|that|they|he|she|there)\b)"
_NO_QUESTION = r"(?![^.!。！\n]{0,200}(?:[?？]|[吗么呢](?:$|[。，])))"
_FORMS = (
    rf"{_POLITE}{_HENCEFORTH},? *+{_NO_ORDER}\w{_NO_QUESTION}",
    rf"{_POLITE}{_NO_ORDER}\w[^.!?,;\n]{{3,120}},? {_HENCEFORTH}(?: please)?{_END}",
    rf"{_POLITE}(?:in (?:the )?future,?|remember(?: to|:)) {_POLITE}(?:always|never|don't|do not) \w{_NO_QUESTION}",
    r"(?:请|麻烦|好的?|那|你|记住|我们|咱们)*(?:以后|今后|往后|从今[以往]后|从(?:现在|今天)(?:起|开始))"
    r"[，,]? *+(?!再说|可能|也许|会)"
    r"[^，。！？；\n]{0,12}?(?:都(?![是会没])|一律|统一|每次|总是|必须|务必|一定要|不要|不许|不准|别再?|只用|记得)"
    rf"{_NO_QUESTION}.",
    r"(?:请|你)?记住[：:，,] *(?:永远|总是|一律|每次|不要|别)",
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

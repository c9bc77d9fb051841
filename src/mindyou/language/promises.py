"""Hearing an assistant promise a reminder: "I'll remind you at 3", 好的，明天九点提醒你."""

import re

from mindyou.language.cues import holds
from mindyou.language.detect.typed import view
from mindyou.language.detect.work import is_work

_PROMISE = (
    r"\b(?:i'll|i will|i'm going to|^will)(?: be sure to| make sure to| also| definitely)? "
    r"(?:remind you(?! that| of the| again that|:)|(?:ping|nudge|alert|wake) you(?: up)? (?=at |in |on |tomorrow|"
    r"tonight|every)|"
    r"(?:send|give) you a reminder)|"
    r"\byou(?:'ll| will) (?:get a reminder|be reminded) (?=at |in |on |tomorrow|tonight|every)|"
    r"(?:^|[，,！!—])(?:好的?|行|没问题|收到|放心)?(?:我会|我将|到时候?我?会?|"
    r"我到时候?会?)[^，,]{0,24}提醒[你您](?!的|过|了)|"
    r"^(?:好的?|好嘞|行|没问题|收到|记下了|记住了)[，,！! ]+[^，,]{0,16}[点天周号时后前][^，,]{0,4}提醒[你您](?!的|过|"
    r"了)"
)
# Software gets reminders added to it as well.
_CLAIM = (
    r"\b(?:i've|i have|i) (?:set(?: up)?|created|added|scheduled|saved) (?:a|the|your|that) (?:\w+ )?reminder"
    r"(?= (?:for|to|at|on|about|in)\b|\W*$)|(?:^|[,—-] ?)(?:your )?reminder (?:is |has been )?(?:set|saved|"
    r"scheduled)\b|"
    r"已经?(?:[帮为给替][你您])?(?:设置|设定|设|创建|添加|记下)[好了]*[^，,]{0,20}提醒(?=[，,：:。！!]|$)|"
    r"提醒已经?(?:设置|设好|设定|创建|记下)"
)
_HEDGES = (
    "?", "？", "if you", "can't", "cannot", "can not", "unable", "won't", "would ", "once you", "如果", "要不要",
    "需要的话", "无法", "不能", "没法", "不会", "可以",
)  # fmt: skip
_READ_CHARACTERS = 2_000


def promised(reply: str) -> str | None:
    """The first sentence in which the reply says that a reminder is set or will come. Offers and code are not that."""
    prose = "\n".join(reply.split("```")[::2])
    if len(prose) > 2 * _READ_CHARACTERS:
        prose = f"{prose[:_READ_CHARACTERS]}\n{prose[-_READ_CHARACTERS:]}"
    for line in prose.replace("**", "").splitlines():
        if line.startswith((">", "    ", "\t", "|")):
            continue
        seen = view(line)
        for sentence in re.finditer(r"(?:[^.!?。？]|\.(?=\S))+[.!?。？]?", seen):
            words = sentence[0].strip()
            if not holds(words, _HEDGES) and (
                re.search(_PROMISE, words) or (re.search(_CLAIM, words) and not is_work(words))
            ):
                return line[sentence.start() : sentence.end()].strip()
    return None

"""The sentences that the user says in their own voice: no code, logs, quotations or pasted text."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from mindyou.language.cues import holds, may_hold_request, plain

HIDDEN = "\ufffc"
"""Stands for each quoted character in a `view`."""

_QUOTATIONS = {
    "`": r"`[^`\n]*+`",
    '"': r'(?<![0-9A-Za-z])"[^"]*+"',
    "“": r"“[^“”]*+(?:”|\Z)",
    "「": r"「[^「」]*+」",
    "『": r"『[^『』]*+』",
    "《": r"《[^《》]*+》",
    "‘": r"‘(?:[^‘’\n]|’(?=[a-z]))*+’",
    "'": r"(?<![0-9A-Za-z])'(?! )(?:[^'\n]|(?<=[A-Za-z])'(?=[a-z]))*+'",
}
_FOREIGN_OPENINGS = (
    "    ", "\t", ">", "#", "//", "/*", "* @", "$ ", "+", "-  ", "--", "@@", "|", "{", "<", "e  ", "failed ", "assert ",
    "traceback", "def ", "print(",
)  # fmt: skip
_CODE_MARKS = ("</", "/>", " => ", "){", ") {", ");", " # ", " // ")
_LOG_LEVELS = ("INFO", "WARN", "ERROR", "DEBUG", "TRACE", "FATAL")
# A colon after one of these hands over to someone else's words.
_PASTE_WORDS = (
    "translat", "summar", "proofread", "rewrite", "rephrase", "reword", "classify", "email", "message", "transcript",
    "wrote", "said", "says", "example", "cases", "inputs", "phrases", "sentence", "utterance", "text", "subject",
    "from:", "story", "ticket", "pasted", "notes", "this mean", "翻译", "翻譯", "译成", "总结", "润色", "改写", "邮件",
    "郵件", "消息", "聊天", "对话", "纪要", "原文", "文案", "例", "句", "这段", "说", "写道", "语料", "反馈", "内容",
)  # fmt: skip
_OWN_VOICE = ("also", "btw", "by the way", "oh", "and ", "ps", "p.s", "anyway", "另", "对了", "还有", "顺便")
_ABBREVIATIONS = (
    "mr", "mrs", "ms", "dr", "st", "vs", "appt", "jan", "feb", "mar", "apr", "aug", "sep", "sept", "oct", "nov", "dec",
    "mon", "tue", "tues", "wed", "thu", "thurs", "fri", "sat",
)  # fmt: skip
_STOPS = "。！？；.!?;"
_LONGEST_SENTENCE = 1000
_BATCH = 50
_FROM_EACH_END = 10
_MOST_ONWARD = 12


class Sentence(NamedTuple):
    text: str
    previous: str
    """The sentence before it, or ""."""
    following: str
    """The sentence after it, or ""."""
    onward: tuple[str, ...] = ()
    """The sentences after it, up to and with the next that may hold a request, or to the end of the user's words."""


def view(text: str) -> str:
    """The text as the readers match it: `plain`, with quotations hidden, each character in its place."""
    for mark, quotation in _QUOTATIONS.items():
        if mark in text and (mark != "'" or text.count(mark) > 1):
            text = re.sub(quotation, lambda match: HIDDEN * len(match[0]), text)
    return plain(text)


def clauses(text: str) -> list[str]:
    """The text parted at its commas and line ends."""
    for comma in ("，", ", ", "；", "; ", "—", " - "):
        text = text.replace(comma, "\n")
    return [clause.strip() for clause in text.split("\n") if clause.strip(_STOPS + " ,")]


def cued_sentences(message: str) -> list[Sentence]:
    """The user's own sentences that may hold a request; of very many, the first and the last."""
    found = list(_in_cued_lines(message))
    return found[:_FROM_EACH_END] + found[_FROM_EACH_END:][-_FROM_EACH_END:]


def _in_cued_lines(message: str) -> Iterator[Sentence]:
    lines = [("", ""), *_own_lines(message), ("", "")]
    for place in _cued_near_ends([seen for _, seen in lines]):
        own = _sentences(*lines[place])
        later = takewhile(any, lines[place + 1 : place + 1 + _MOST_ONWARD])
        after = [sentence for line in later for sentence in _sentences(*line)[:_MOST_ONWARD]]
        sentences = [*(_sentences(*lines[place - 1])[-1:] or [""]), *own, *after, ""]
        for index in _cued_near_ends(own):
            onward = sentences[index + 2 : -1][:_MOST_ONWARD]
            count = next((at + 1 for at, each in enumerate(onward) if may_hold_request(each)), len(onward))
            yield Sentence(own[index], sentences[index], sentences[index + 2], tuple(onward[:count]))


def _cued_near_ends(texts: list[str]) -> list[int]:
    first = list(islice(_cued(texts), _FROM_EACH_END))
    if len(first) < _FROM_EACH_END:
        return first
    last = islice(_cued(texts[: first[-1] : -1]), _FROM_EACH_END)
    return first + sorted(len(texts) - 1 - place for place in last)


def _cued(texts: list[str]) -> Iterator[int]:
    """The places of the texts that pass the gate. In a long paste, most are ruled out a batch at a time."""
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        if len(texts) <= _BATCH or may_hold_request("\n".join(batch)):
            yield from (place for place, text in enumerate(batch, start) if text and may_hold_request(text))


def _own_lines(message: str) -> Iterator[tuple[str, str]]:
    """Each line with its view; a line that is not the user's own is left empty."""
    text = _without_blocks(message)
    seen = view(text)
    pasted, just_announced, start = False, False, 0
    for seen_line in seen.split("\n"):
        line = text[start : start + len(seen_line)]
        start += len(seen_line) + 1
        if not seen_line.strip():
            continue
        is_last = start >= len(seen)
        if pasted:
            is_block = just_announced and not seen_line.strip(HIDDEN + " \r")
            pasted = not is_block and not (is_last and seen_line.startswith(_OWN_VOICE))
            just_announced = False
        if pasted or _is_foreign(line, seen_line):
            yield "", ""
            continue
        handover = _handover(seen_line)
        pasted = just_announced = handover < len(seen_line)
        yield line[:handover], seen_line[:handover]


def _without_blocks(message: str) -> str:
    text = message
    for fence in ("```", "~~~\n", '"""'):
        # The mark left behind shows that whatever was announced has been pasted, and has ended.
        text = f"\n{HIDDEN}\n".join(text.split(fence)[::2])
    if "</" in text:
        text = _without_elements(text)
    return text.strip()


def _without_elements(text: str) -> str:
    closings = {match[1]: match.end() for match in re.finditer(r"</([\w-]{1,40})>", text)}
    pieces, kept_from = [], 0
    for opening in re.finditer(r"<([\w-]{1,40})[ >]", text):
        if kept_from <= opening.start() < closings.get(opening[1], 0):
            pieces.append(text[kept_from : opening.start()])
            kept_from = closings[opening[1]]
    return f"\n{HIDDEN}\n".join([*pieces, text[kept_from:]])


def _is_foreign(line: str, seen: str) -> bool:
    if seen.startswith(_FOREIGN_OPENINGS) or holds(seen, _CODE_MARKS):
        return True
    is_stamped = line[:1] == "[" and line[1:3].isdigit()
    return is_stamped or line.startswith(_LOG_LEVELS) or (line[:1] in "[0123456789" and holds(line[:45], _LOG_LEVELS))


def _handover(seen: str) -> int:
    """Where the line stops being the user's own: at a colon that announces pasted words, else at its end."""
    if ":" in seen or "：" in seen:
        for colon in re.finditer(r"：|(?<![\d ]):(?!//)", seen):
            label = seen[max(0, colon.start() - 50) : colon.end()]
            label = label[max(map(label.rfind, "。，,.;；")) + 1 :]
            is_quoted = seen[colon.end() : colon.end() + 3].lstrip().startswith(HIDDEN)
            if (
                holds(label, _PASTE_WORDS)
                and not is_quoted
                and not holds(label, ("error", "报错", "remind me", "提醒我"))
            ):
                return colon.start()
    return len(seen)


def _sentences(line: str, seen: str) -> list[str]:
    if not holds(seen.rstrip(_STOPS + " "), tuple(_STOPS)):
        return _ends_of(line.strip()) if line else []
    stops = re.finditer(r"[。！？；]+|[.!?;]++(?![!-~])", seen)
    ends = [stop.end() for stop in stops if stop[0] != "." or _is_full_stop(line, stop.start())]
    sentences = (line[start:end].strip() for start, end in pairwise([0, *ends, len(line)]))
    return [part for sentence in sentences if sentence for part in _ends_of(sentence)]


def _ends_of(sentence: str) -> list[str]:
    """Nobody types a request in the middle of a page without a stop."""
    if len(sentence) <= _LONGEST_SENTENCE:
        return [sentence]
    seen, half = view(sentence), _LONGEST_SENTENCE // 2
    return [sentence[part] for part in (slice(half), slice(-half, None)) if HIDDEN not in seen[part]]


def _is_full_stop(line: str, place: int) -> bool:
    before = line[max(0, place - 12) : place].replace(".", " ").lower().split()
    word, after = before[-1] if before else "", line[place + 1 : place + 12].lstrip()
    if word == "m":
        next_word = after.partition(" ")[0].rstrip(".,")
        return next_word.istitle() and not next_word.endswith(("day", "Tomorrow", "Tonight"))
    if word.isdigit():
        is_bullet = len(word) <= 2 and line[: place - len(word)].rstrip()[-1:] in ("", ":", "：", ";", "；")
        return not (after[:2].isdigit() or is_bullet)
    return word not in _ABBREVIATIONS and not (len(word) == 1 and word in "apg")

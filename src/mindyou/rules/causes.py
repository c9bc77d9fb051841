"""Finding the line that tells why something failed, and a pattern for the next time that it does."""

import re
from itertools import pairwise

from mindyou.model.event import Event
from mindyou.model.text import clean
from mindyou.rules.facts import head_and_tail
from mindyou.rules.patterns import escape

_LONGEST_LINE = 400
_PATTERN_CHARACTERS = 100
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# Lines that say that something failed, or where, but not why.
_FILLER = re.compile(
    r"traceback \(|file \"|at \S|(?:error: )?(?:command failed|exit(?:ed with)? (?:code|status))|note:|hint:|[=_-]{3}"
    r"|make(?:\[\d+\])?: \*\*\* \[|npm (?:err!|error) (?:a complete log|code |errno |syscall |path )|node\.js v"
    r"|raise |throw |\d+ (?:failed|errors?)|compilation terminated|(?:error: )?usage:|cmake error at |-- configuring"
    r"|npm (?:err!|error)$|error: failed to push some refs"
    r"|error: subprocess-exited|collect2: |\d+ \|",
    re.IGNORECASE,
)
_EXCEPTION = re.compile(r"(?:E +)?[\w.]+(?:Error|Exception)\b[^:]{0,40}: \S")
_ERROR_SIGNS = (
    re.compile(r"\b(?:error|fatal|panic)(?: ?\[?[a-z]*\d+\]?)?:|错误[:：]", re.IGNORECASE),
    re.compile(
        r"error|fail|denied|refused|cannot|can't|unable|invalid|not found|no such|失败|错误|无法", re.IGNORECASE
    ),
    re.compile(r"warn|deprecat|警告", re.IGNORECASE),
)
# The parts of a line that differ from one occurrence of an error to the next.
_VARYING = re.compile(
    r"""
      (?P<secret> (?<![A-Za-z])(?:password|passwd|secret|token|api[_-]?key)["']?[=:]\ ?[!-~]+ | bearer\ [!-~]+ )
    | (?P<text>   [\w.+-]*(?:\*{3,}|•{3,})[\w.*•-]* | \[(?:redacted|masked)[^\]]*\]
                | (?<=current\ branch\ )\S+ | (?<=:\ package\ ')[^']+ | (?<=[a-z]=)[\w.-]+$
                | (?<=find\ -l)[\w.+-]+ | (?<=":\ )\S+$ | \[['"][^\]]*\] | \{['"][^}]*\}
                | [a-z][a-z0-9+]*://[!#-&*-~]+ | [\w.+-]+@[\w.-]+
                | (?<=['"])(?:[a-z]:|~|\.{0,2})[/\\][^'"]*(?=['"])
                | (?:\b[a-z]:|[\w-]+\.[\w.-]+:)?[\w.~@+-]*(?:[/\\][^\s/\\:'"`,;()\[\]，。：]+)+[/\\]?
                | [\w.-]+\.whl\b
                | [\w-]+\.(?:py|[cm]?js|tsx?|json|ya?ml|toml|txt|md|c|h|cpp|go|rs|java|sh|log|csv)\b
                | (?=[\w+=-]*\d)(?=[\w+=-]*[a-z])[\w+=-]{12,} | [\w+=-]{32,} | \b0x[0-9a-f]+
                | \b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}\b )
    | (?P<number> (?<![a-z\d])v?\d+(?:[.:,-]\d+)* )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_STANDS_FOR = {"secret": r"[^\n]+?", "text": r"[^\n]+?", "number": r"v?\d[\d.:,-]*"}


def key_line(event: Event) -> str:
    """Return the line that best identifies the event: an error's cause, or a message's first real sentence."""
    lines = [line.strip()[:_LONGEST_LINE] for line in clean(head_and_tail(event.text)).splitlines()]
    lines = [line for line in lines if any(map(str.isalpha, _COLOUR.sub("", line)))]
    if event.kind in ("prompt", "output"):
        sentences = [part for line in lines[:20] for part in re.split(r"[。！？；]|[.!?;](?: |$)", line)]
        return next((part for part in sentences if len(part.encode()) >= 12), lines[0] if lines else "")
    shown = {_COLOUR.sub("", line).strip(): line for line in lines}
    informative = [line for line in shown if not _FILLER.match(line)] or list(shown)
    # A traceback ends with its cause, while a compiler's first error causes the rest.
    found = [line for line in reversed(informative) if _EXCEPTION.match(line)]
    for sign in _ERROR_SIGNS:
        found = found or [line for line in informative if sign.search(line)]
    sentences = [line for line in informative if line.count(" ") > 1]
    # CMake gives the cause on the line after its heading.
    after_heading = [line for heading, line in pairwise(shown) if heading.startswith("CMake Error at ")]
    # Of a refused push, only the hint says why.
    found = [line for line in shown if line.startswith("hint: Updates were rejected")] or found
    line = (after_heading or found or sentences[-1:] or informative[-1:] or [""])[0]
    return shown.get(line, "")


def generalised(line: str) -> tuple[str, str]:
    """Return a pattern for lines like this one, and the words that it keeps. Paths, ids and numbers may vary."""
    pieces: list[tuple[str, str]] = []
    for part in _COLOUR.split(line):
        position = 0
        for found in _VARYING.finditer(part):
            pieces.append((part[position : found.start()], _STANDS_FOR[found.lastgroup or "text"]))
            position = found.end()
        pieces.append((part[position:], r"[^\n]*?"))
    worded = [number for number, (kept, _) in enumerate(pieces) if sum(map(str.isalpha, kept)) > 1]
    if not worded:
        return "", ""
    pattern = words = gap = ""
    for kept, next_gap in pieces[worded[0] : worded[-1] + 1]:
        # Merge wildcards that have only punctuation between them: neighbouring wildcards make a pattern slow.
        if not any(map(str.isalpha, kept)):
            gap = _STANDS_FOR["text"]
            continue
        kept = kept if pattern else re.sub(r"^(?:E {2,}|[\s:,;'\")\]]+)", "", kept)
        room = _PATTERN_CHARACTERS - len(words)
        cut = kept if len(kept) <= room else kept[:room].rpartition(" ")[0] or kept[:room]
        pattern, words, gap = pattern + gap + escape(cut), f"{words} {cut}", next_gap
        if len(words) >= _PATTERN_CHARACTERS or cut != kept:
            break
    return pattern.rstrip(), words

"""The texts without which a pattern cannot match. Any syntax not known here gives none, which is always safe."""

import re

from mindyou.rules.facts import fold

Choice = frozenset[str]
"""Folded texts of which at least one is in every match."""

_TOKEN = re.compile(
    r"""
      (?P<flags>   \(\?[aimsu]+\) )
    | (?P<look>    \(\?<?[=!] )
    | (?P<group>   \( (?: \?[aimsu]*(?:-[ims]+)?: | \?> | \?P?<[A-Za-z_]\w*> | (?![?*]) ) )
    | (?P<repeat>  (?: [*+?] | \{[0-9]+\} | \{[0-9]*,[0-9]*\} ) [?+]? )
    | (?P<other>   [.^$] | \\[dDwWsSbBAZ] | \\[pP]\{[\w=]+\} | \[\^?+\]?+ (?: \\. | \[(?!:) | [^\]\[\\] )*+ \] )
    | (?P<code>    \\x[0-9a-fA-F]{2} | \\u[0-9a-fA-F]{4} )
    | (?P<control> \\[nrt] )
    | (?P<letter>  \\[^\w] | [^\\(){\[|] )
    | (?P<close>   \) )
    | (?P<bar>     \| )
    | (?P<unknown> . )
    """,
    re.VERBOSE | re.DOTALL,
)
_OPTIONAL = re.compile(r"[*?]|\{0*[,}]")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


class _Unsure(Exception):
    pass


def required(pattern: str) -> list[Choice]:
    """Every match satisfies all of these choices."""
    tokens = [(token.lastgroup or "", token[0]) for token in _TOKEN.finditer(pattern)]
    tokens.reverse()
    try:
        choices = _alternatives(tokens)
    except (_Unsure, RecursionError):
        return []
    return [] if tokens else choices


def weight(choice: Choice) -> int:
    """The bytes in its shortest text: the more, the less often it turns up by chance."""
    return min(len(text.encode()) for text in choice)


def folds_safely(character: str) -> bool:
    """The engine may know newer Unicode than Python does, so only scripts whose cases are settled count."""
    is_latin = character <= "\u017f" and character != "ß"
    return is_latin or "\u0400" <= character <= "\u045f" or _is_east_asian(character)


def _is_east_asian(character: str) -> bool:
    return "\u3000" <= character <= "\u9fff" or "\uac00" <= character <= "\ud7a3" or "\uff01" <= character <= "\uff5e"


def _alternatives(tokens: list[tuple[str, str]]) -> list[Choice]:
    branches = [_sequence(tokens)]
    while _next(tokens) == "bar":
        tokens.pop()
        branches.append(_sequence(tokens))
    if len(branches) == 1:
        return branches[0]
    return [frozenset().union(*(max(branch, key=weight) for branch in branches))] if all(branches) else []


def _sequence(tokens: list[tuple[str, str]]) -> list[Choice]:
    choices: list[Choice] = []
    runs = [""]
    while _next(tokens) not in ("bar", "close", None):
        character, inner = _atom(tokens)
        repeat = tokens.pop()[1] if _next(tokens) == "repeat" else ""
        if not _OPTIONAL.match(repeat):
            runs[-1] += character
            choices += inner
        if repeat or not character:
            runs.append("")
    return choices + [frozenset([fold(run)]) for run in runs if run]


def _atom(tokens: list[tuple[str, str]]) -> tuple[str, list[Choice]]:
    """The one character that the next atom stands for, or what a group requires."""
    kind, text = tokens.pop()
    if kind in ("unknown", "repeat") or (kind == "flags" and _next(tokens) == "repeat"):
        raise _Unsure
    if kind in ("group", "look"):
        inner = _alternatives(tokens)
        if _next(tokens) != "close":
            raise _Unsure
        tokens.pop()
        return "", inner if kind == "group" else []
    if kind in ("flags", "other"):
        return "", []
    character = chr(int(text[2:], 16)) if kind == "code" else _CONTROLS[text[1]] if kind == "control" else text[-1]
    return character if folds_safely(character) else "", []


def _next(tokens: list[tuple[str, str]]) -> str | None:
    return tokens[-1][0] if tokens else None

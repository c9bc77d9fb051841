"""Building indexes: for each rule, the literal texts that an event must hold for the rule to fire.

The first half picks the rarest literals and writes them as the JSON that `index.Index` reads. The second half finds the
literals of a regular expression.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import get_args

from mindyou.model.event import EventKind
from mindyou.model.rule import Condition, Rule
from mindyou.rules.facts import fold
from mindyou.rules.index import GRAM_BYTES
from mindyou.rules.patterns import from_glob

Need = frozenset[tuple[str, str]]
"""Pairs of field and literal, of which the event must hold one."""

_COMMONNESS = {byte: rank for rank, byte in enumerate(b"zqjxkvbywgfhmpudclrsniota e", start=1)}
_LONGEST_LITERAL = 64
_FEW = 40
_MOST_EXTRA_NEEDS = 3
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


def build_indexes(rules: Iterable[Rule]) -> dict[EventKind, str]:
    """Return an index for each kind of event that some enabled rule waits for."""
    live = [rule for rule in rules if rule.enabled]
    groups = {kind: [rule for rule in live if kind in rule.events] for kind in get_args(EventKind)}
    return {kind: build_index(group) for kind, group in groups.items() if group}


def build_index(rules: Iterable[Rule]) -> str:
    """Return the index of the rules that can fire, as JSON. Higher priorities come first, and ties keep their order."""
    ordered = sorted((rule for rule in rules if rule.enabled and not rule.lacks_condition), key=lambda r: -r.priority)
    needs = [_needs(rule) for rule in ordered]
    shared = Counter(pair for options in needs for pair in frozenset().union(*options))
    fields: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, options in enumerate(needs):
        for field, literal in sorted(max(options, key=lambda need: _merit(need, shared), default=())):
            fields[field][literal[:_LONGEST_LITERAL]].append(number)
    unfiltered = [number for number, options in enumerate(needs) if not options]
    tables = {field: _table(literals) for field, literals in fields.items()}
    # The tables hold one need per rule. Extra needs rule out more candidates, which spares the hook loading the pattern
    # engine. They also make the index slower to parse, so a large index has them only for the built-ins.
    extra_needs = {
        number: [sorted(need) for need in options[:_MOST_EXTRA_NEEDS]]
        for number, (rule, options) in enumerate(zip(ordered, needs, strict=True))
        if len(options) > 1 and (len(ordered) <= _FEW or rule.origin == "built-in")
    }
    return json.dumps([[rule.name for rule in ordered], unfiltered, tables, extra_needs], separators=(",", ":"))


def gate_of(index: str) -> list[str] | None:
    """Return the index's gate: a few texts, one of which the event's text must hold for any rule to match.

    The hook tests the gate before it loads any matching code. It is empty if no rule can match, and None if no short
    list would do.
    """
    _, unfiltered, tables, _ = json.loads(index)
    literals = [literal for table in tables.values() for literal in table[0]]
    on_text = tables.keys() <= {"event_text", "user_prompt"}
    # A gate is tested after `casefold`, which differs from `fold` on a dotless i or a combining dot, so let those pass.
    return [*literals, "ı", "\u0307"] if on_text and not unfiltered and len(literals) <= _FEW else None


def _needs(rule: Rule) -> list[Need]:
    """Return what an event must hold for the rule to fire. Every need in the list must be met."""
    needs = [need for condition in rule.all_of for need in _needs_of(condition)]
    return needs + _either([_needs_of(condition) for condition in rule.any_of])


def _needs_of(condition: Condition) -> list[Need]:
    field, operator, values = condition
    if operator in ("not_contains", "not_regex_match", "within"):
        return []
    if operator in ("regex_match", "glob_match"):
        choices = [required(value if operator == "regex_match" else from_glob(value)) for value in values]
    elif operator == "runs":
        # Only a plain word is sure to be in the command: `test` is run by `jest`, and `deploy.sh` by `deploy`.
        words = [word for value in values for word in value.lower().split()[:1]]
        choices = [[frozenset([word])] if word.isalpha() and word not in ("test", "tests") else [] for word in words]
    else:
        # A value with a combining dot gives no literal: how the dot folds depends on the letter before it.
        choices = [[frozenset([fold(value)])] if value and "\u0307" not in value else [] for value in values]
    return _either([[frozenset((field, text) for text in choice) for choice in options] for options in choices])


def _either(branches: list[list[Need]]) -> list[Need]:
    """Return the needs that are met whichever one of the branches holds."""
    if len(branches) == 1:
        return branches[0]
    if not branches or not all(branches):
        return []
    # The union of one need from each branch is a need of the whole. Make one from the best, and one from the next best.
    ranked = [sorted(needs, key=_weight, reverse=True)[:2] for needs in branches]
    return list(dict.fromkeys(frozenset().union(*(needs[place] for needs in ranked)) for place in (0, -1)))


def _weight(need: Need) -> int:
    return weight(frozenset(literal for _, literal in need))


def _merit(need: Need, shared: Counter[tuple[str, str]]) -> tuple[bool, int, int, int]:
    """Rank a need by how few events meet it and how few rules share it. Higher is better."""
    # A tool's name is in every event from that tool, so it is the last resort.
    about_content = all(field != "tool_name" for field, _ in need)
    return about_content, min(_weight(need), 5), -max(shared[pair] for pair in need), _weight(need)


def _table(rules_by_literal: dict[str, list[int]]) -> tuple[list[str], list[int | list[int]], str]:
    """Return one field's table: its literals, the rules that need each, and their grams in hexadecimal."""
    literals = sorted(rules_by_literal, key=lambda literal: len(literal.encode()) < GRAM_BYTES)
    grams = [
        [data[at : at + GRAM_BYTES] for at in range(len(data) - GRAM_BYTES + 1)] for data in map(str.encode, literals)
    ]
    shared = Counter(gram for own in grams for gram in own)
    commonness = {gram: (count, sum(_COMMONNESS.get(byte, 0) for byte in gram)) for gram, count in shared.items()}
    rarest = b"".join(min(own, key=commonness.__getitem__) for own in grams if own)
    # A bare number loads several times faster than a list of one.
    rules = [numbers[0] if len(numbers) == 1 else numbers for numbers in map(rules_by_literal.__getitem__, literals)]
    return literals, rules, rarest.hex()


class _UnknownSyntax(Exception):
    """The pattern uses syntax that `required` does not understand."""

    pass


def required(pattern: str) -> list[Choice]:
    """Return the texts that every match of the pattern holds: one from each choice.

    Unknown syntax gives an empty list. That is always safe, since the rule is then tried on every event.
    """
    tokens = [(token.lastgroup or "", token[0]) for token in _TOKEN.finditer(pattern)]
    tokens.reverse()
    try:
        choices = _alternatives(tokens)
    except (_UnknownSyntax, RecursionError):
        return []
    return [] if tokens else choices


def weight(choice: Choice) -> int:
    """Return the length in bytes of the choice's shortest text. A longer text turns up less often by chance."""
    return min(len(text.encode()) for text in choice)


def folds_safely(character: str) -> bool:
    """Whether `fold` and the pattern engine agree on this character's case.

    The engine may know a newer Unicode than Python does, so only scripts whose cases are settled count.
    """
    is_latin = character <= "\u017f" and character != "ß"
    return is_latin or "\u0400" <= character <= "\u045f" or _is_east_asian(character)


def _is_east_asian(character: str) -> bool:
    return "\u3000" <= character <= "\u9fff" or "\uac00" <= character <= "\ud7a3" or "\uff01" <= character <= "\uff5e"


def _alternatives(tokens: list[tuple[str, str]]) -> list[Choice]:
    """Consume `a|b|c` from the reversed tokens, and return what it requires."""
    branches = [_sequence(tokens)]
    while _next(tokens) == "bar":
        tokens.pop()
        branches.append(_sequence(tokens))
    if len(branches) == 1:
        return branches[0]
    return [frozenset().union(*(max(branch, key=weight) for branch in branches))] if all(branches) else []


def _sequence(tokens: list[tuple[str, str]]) -> list[Choice]:
    """Consume one branch, and return its runs of plain characters and what its groups require."""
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
    """Consume one atom. Return its character if it is a plain one, and what it requires if it is a group."""
    kind, text = tokens.pop()
    if kind in ("unknown", "repeat") or (kind == "flags" and _next(tokens) == "repeat"):
        raise _UnknownSyntax
    if kind in ("group", "look"):
        inner = _alternatives(tokens)
        if _next(tokens) != "close":
            raise _UnknownSyntax
        tokens.pop()
        return "", inner if kind == "group" else []
    if kind in ("flags", "other"):
        return "", []
    character = chr(int(text[2:], 16)) if kind == "code" else _CONTROLS[text[1]] if kind == "control" else text[-1]
    return character if folds_safely(character) else "", []


def _next(tokens: list[tuple[str, str]]) -> str | None:
    return tokens[-1][0] if tokens else None

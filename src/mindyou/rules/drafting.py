"""Drafting a rule's name and condition from one event, and checking a draft. The agent or user writes the advice."""

import os
import re
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache

from mindyou import files
from mindyou.catalogue import Phrase, phrase
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event, EventKind
from mindyou.model.limits import RULE_FILE_BYTES
from mindyou.model.rule import Condition, Rule, Trigger
from mindyou.model.text import clean
from mindyou.rules.explaining import explain
from mindyou.rules.facts import Facts, head_and_tail
from mindyou.rules.index import Index
from mindyou.rules.indexing import build_index, required
from mindyou.rules.matching import holds, match
from mindyou.rules.patterns import Budget, OutOfTime, escape
from mindyou.rules.reading import read_rule
from mindyou.rules.writing import file_name, to_markdown

TRIGGERS: dict[EventKind, Trigger] = {
    "tool_error": "tool_error",
    "tool_success": "post_tool",
    "prompt": "user_intent",
    "output": "pattern",
}
_LONGEST_LINE = 400
_PATTERN_CHARACTERS = 100
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# Lines that say that something failed, or where, but not why.
_FILLER = re.compile(
    r"traceback \(|file \"|at \S|(?:error: )?(?:command failed|exit(?:ed with)? (?:code|status))|note:|hint:|[=_-]{3}"
    r"|make(?:\[\d+\])?: \*\*\* \[|npm (?:err!|error) (?:a complete log|code |errno |syscall |path )|node\.js v"
    r"|raise |throw |\d+ (?:failed|errors?)|compilation terminated",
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
                | [a-z][a-z0-9+]*://[!#-&*-~]+ | [\w.+-]+@[\w.-]+
                | (?<=['"])(?:[a-z]:|~|\.{0,2})[/\\][^'"]*(?=['"])
                | (?:\b[a-z]:|[\w-]+\.[\w.-]+:)?[\w.~@+-]*(?:[/\\][^\s/\\:'"`,;()\[\]，。：]+)+[/\\]?
                | [\w-]+\.(?:py|[cm]?js|tsx?|json|ya?ml|toml|txt|md|c|h|cpp|go|rs|java|sh|log|csv)\b
                | (?=[\w+=-]*\d)(?=[\w+=-]*[a-z])[\w+=-]{12,} | [\w+=-]{32,} | \b0x[0-9a-f]+
                | \b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}\b )
    | (?P<number> (?<![a-z\d])v?\d+(?:[.:,-]\d+)* )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_STANDS_FOR = {"secret": r"[^\n]+?", "text": r"[^\n]+?", "number": r"v?\d[\d.:,-]*"}
_STOP_WORDS = frozenset(
    ["the", "a", "an", "is", "was", "to", "of", "in", "on", "for", "error", "fatal", "please", "me"]
)
_LEAST_FIXED_CHARACTERS = 6
_CONTENT_FIELDS = ("event_text", "user_prompt")


def draft_rule(event: Event, advice: str = "", taken: Collection[str] = ()) -> Rule:
    """Return a rule that fires on events like this one, with a name that is not in `taken`.

    The caller must have masked the event's secrets.
    """
    if event.kind not in TRIGGERS:
        raise MindyouError("invalid_argument", "rules.cannot_draft_event", field="event")
    pattern, words = _generalised(_key_line(event))
    if not words.strip():
        raise MindyouError("invalid_argument", "rules.nothing_to_draft", field="text")
    name = _name(words, taken)
    if event.kind == "prompt":
        return Rule(name, "user_intent", advice, any_of=(Condition("user_prompt", "regex_match", (pattern,)),))
    conditions = [Condition("tool_name", "regex_match", (escape(tool),)) for tool in event.tool_names[-1:]]
    conditions.append(Condition("event_text", "regex_match", (pattern,)))
    priority = 70 if event.kind == "tool_error" else 50
    return Rule(name, TRIGGERS[event.kind], advice, tuple(conditions), priority=priority)


def with_pattern(draft: Rule, pattern: str) -> Rule:
    """Return the draft with another pattern in place of the drafted one."""
    if draft.any_of:
        return draft._replace(any_of=(draft.any_of[-1]._replace(values=(pattern,)),))
    return draft._replace(all_of=(*draft.all_of[:-1], draft.all_of[-1]._replace(values=(pattern,))))


def _key_line(event: Event) -> str:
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
    line = (found or informative[-1:] or [""])[0]
    return shown.get(line, "")


def _generalised(line: str) -> tuple[str, str]:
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


def _name(words: str, taken: Collection[str]) -> str:
    """Make a name from the first few meaningful words, numbered if it is taken."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words).lower()
    parts = [part[:16] for part in re.findall(r"[^\W_]+", spaced.replace("'", "")) if part not in _STOP_WORDS]
    stem = "_".join(list(dict.fromkeys(parts))[:6])[:48].rstrip("_") or "rule"
    used = {name.casefold() for name in taken}
    name, number = stem, 1
    while name in used:
        number += 1
        name = f"{stem}_{number}"
    return name


def check_draft(draft: Rule, case: Event, existing: Sequence[Rule], now: datetime) -> list[Phrase]:
    """Return the reasons to refuse a draft, if any. Its advice may still be empty.

    It must be readable, fire on `case`, not fire on ordinary text, and repeat no existing rule or name.
    """
    try:
        read_rule(to_markdown(draft._replace(advice=draft.advice or "-")), file_name(draft.name))
    except MindyouError as error:
        return [error.phrase]
    faults = []
    (verdict,) = explain([draft], Facts(case, lambda: now))
    if not verdict.fires:
        faults.append(phrase("rules.draft_misses", reason=verdict.reason))
    if too_broad := _too_broad(draft, now):
        faults.append(too_broad)
    same = [rule for rule in existing if rule.conditions == draft.conditions] or covering(case, existing, now)
    if same:
        faults.append(phrase("rules.draft_duplicates", name=same[0].name))
    if any(rule.name.casefold() == draft.name.casefold() for rule in existing):
        faults.append(phrase("rules.draft_name_taken", name=draft.name))
    return faults


def covering(case: Event, rules: Sequence[Rule], now: datetime) -> list[Rule]:
    """Return the rules that already fire on this event's text. Rules that do not test the text are left out."""
    specific = {rule.name: rule for rule in rules if case.kind in rule.events and _on_content(rule)}
    facts = Facts(case, lambda: now)
    return match([specific[name] for name in Index(build_index(specific.values())).candidates(facts)], facts).rules


def _on_content(rule: Rule) -> list[Condition]:
    return [condition for condition in rule.all_of + rule.any_of if condition.field in _CONTENT_FIELDS]


def _too_broad(draft: Rule, now: datetime) -> Phrase | None:
    """Return why the draft would fire too often, or None: its pattern is too short, or matches ordinary text."""
    conditions = _on_content(draft)
    if not conditions or any(
        _length(condition, value) < _LEAST_FIXED_CHARACTERS for condition in conditions for value in condition.values
    ):
        return phrase("rules.draft_too_short")
    for line in _ordinary_lines():
        facts = Facts(Event("prompt", line), lambda: now)
        try:
            if any(holds(condition, facts, Budget()) for condition in conditions):
                return phrase("rules.draft_too_broad", sample=line)
        except OutOfTime:
            return phrase("rules.too_slow")
    return None


def _length(condition: Condition, value: str) -> int:
    """Return the least number of fixed characters in a match. A hanzi counts as two."""
    choices = required(value) if condition.operator == "regex_match" else [frozenset([value])]
    return sum(min(sum(1 + (letter >= "\u3400") for letter in text.strip()) for text in choice) for choice in choices)


@cache
def _ordinary_lines() -> list[str]:
    """Return samples of everyday prompts and output, on which no draft may fire."""
    return files.read_text(os.path.join(os.path.dirname(__file__), "ordinary.txt"), RULE_FILE_BYTES).splitlines()

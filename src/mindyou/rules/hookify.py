"""Reading hookify's files as their authors meant them.

hookify itself takes some common ways of writing a rule literally, and then never matches. Those are read by their
intent here: a file's name as a bare `pattern`, `event: all`, and a regular expression under a literal operator.
"""

import re
from typing import NamedTuple

from mindyou.model.rule import Condition, Operator, Trigger
from mindyou.rules.conditions import is_valid_pattern, read_condition, read_list
from mindyou.rules.front_matter import Entry, Source

KEYS = ("event", "action", "pattern", "conditions", "tool_matcher")
_TRIGGERS: dict[str, Trigger] = {"bash": "pre_tool", "file": "pre_tool", "prompt": "user_intent", "stop": "pattern"}
_BARE_FIELDS = {
    "bash": "command",
    "file": "path_or_text",
    "prompt": "user_prompt",
    "stop": "event_text",
    "all": "any_text",
}
_TOOLS = {
    "bash": ("bash",),
    "file": ("Edit", "Write", "MultiEdit", "write_file", "create_file", "edit_file", "replace", "patch", "apply_patch"),
}
_FOREIGN_FIELDS = {"bash": ("file_path", "new_text", "old_text", "content"), "file": ("command",)}
_AS_PATTERN: dict[Operator, tuple[Operator, str]] = {
    "contains": ("regex_match", "{}"),
    "not_contains": ("not_regex_match", "{}"),
    "equals": ("regex_match", "^(?:{})$"),
    "starts_with": ("regex_match", "^(?:{})"),
    "ends_with": ("regex_match", "(?:{})$"),
}
# `a | b`, `a || b` and `src\dist` are literal text.
_PATTERN_SIGN = re.compile(r"\\[.(]|\\[sdw][+*]|[^\s|]\|[^\s|]")


class HookifyRule(NamedTuple):
    trigger: Trigger
    conditions: list[Condition]
    blocks: bool


def read(entries: dict[str, Entry], source: Source) -> HookifyRule:
    """Return what a hookify file's keys stand for."""
    event = source.choice(entries["event"], _BARE_FIELDS) if "event" in entries else "all"
    conditions = []
    if listed := entries.get("conditions"):
        conditions = [_as_meant(each, listed.line, source) for each in read_list(listed, source)]
        if foreign := next((each for each in conditions if each.field in _FOREIGN_FIELDS.get(event, ())), None):
            source.never_fires(listed.line, "rules.field_never_there", key=foreign.field, trigger=f"event: {event}")
    elif "pattern" in entries:
        conditions = [read_condition(_BARE_FIELDS[event], "regex_match", entries["pattern"], source)]
    if not conditions:
        raise source.error(min(entry.line for entry in entries.values()), "rules.no_pattern")
    trigger = _TRIGGERS.get(event) or _trigger_of(conditions)
    blocks = "action" in entries and source.choice(entries["action"], ("warn", "block")) == "block"
    if blocks and trigger == "user_intent":
        source.warn(entries["action"].line, "rules.block_only_warns")
    tools = [Condition("tool_name", "one_of", _TOOLS[event])] if event in _TOOLS else []
    if "tool_matcher" in entries and source.texts(entries["tool_matcher"]) not in ([], ["*"]):
        tools.append(read_condition("tool_name", "one_of", entries["tool_matcher"], source))
    return HookifyRule(trigger, tools + conditions, blocks and trigger != "user_intent")


def _as_meant(condition: Condition, line: int, source: Source) -> Condition:
    """Return the condition as a pattern, with a warning, if its literal text is plainly one."""
    if condition.operator not in _AS_PATTERN or len(condition.values) > 1:
        return condition
    operator, frame = _AS_PATTERN[condition.operator]
    (text,) = condition.values
    if not (_PATTERN_SIGN.search(text) and is_valid_pattern(text)):
        return condition
    source.warn(line, "rules.taken_as_pattern", pattern=text, operator=condition.operator)
    return read_condition(condition.field, operator, Entry("pattern", line, frame.format(text)), source)


def _trigger_of(conditions: list[Condition]) -> Trigger:
    """Choose the trigger for `event: all`: the one whose event has the fields that the conditions test."""
    fields = {condition.field for condition in conditions}
    if "user_prompt" in fields:
        return "user_intent"
    return "pattern" if fields <= {"event_text", "transcript"} else "pre_tool"

"""What the keys of a hookify file mean as a rule."""

from mindyou.model.rule import Condition, Trigger
from mindyou.rules.condition_fields import read_condition, read_list
from mindyou.rules.source import Entry, Source

KEYS = ("event", "action", "pattern", "conditions", "tool_matcher")
_TRIGGERS: dict[str, Trigger] = {"bash": "pre_tool", "file": "pre_tool", "prompt": "user_intent", "stop": "pattern"}
_PATTERN_FIELDS = {"bash": "command", "file": "new_text", "prompt": "user_prompt", "stop": "event_text"}
_TOOLS = {
    "bash": ("bash",),
    "file": ("Edit", "Write", "MultiEdit", "write_file", "create_file", "edit_file", "replace", "patch"),
}


def read_hookify(entries: dict[str, Entry], source: Source) -> tuple[Trigger, list[Condition]]:
    event = source.choice(entries["event"], [*_TRIGGERS, "all"]) if "event" in entries else "all"
    if "conditions" in entries:
        conditions = read_list(entries["conditions"], source)
    elif "pattern" in entries:
        conditions = [read_condition(_PATTERN_FIELDS.get(event, "content"), "regex_match", entries["pattern"], source)]
    else:
        conditions = []
    if not conditions:
        raise source.error(min(entry.line for entry in entries.values()), "rules.no_pattern")
    if "action" in entries and source.choice(entries["action"], ("warn", "block")) == "block":
        source.warn(entries["action"].line, "rules.block_only_warns")
    tools = [Condition("tool_name", "one_of", _TOOLS[event])] if event in _TOOLS else []
    if "tool_matcher" in entries and source.texts(entries["tool_matcher"]) not in ([], ["*"]):
        tools.append(read_condition("tool_name", "one_of", entries["tool_matcher"], source))
    return _TRIGGERS.get(event) or _trigger_with(conditions), tools + conditions


def _trigger_with(conditions: list[Condition]) -> Trigger:
    """`event: all` can only ever hold on the event that has its fields."""
    fields = {condition.field for condition in conditions}
    if "user_prompt" in fields:
        return "user_intent"
    return "pattern" if fields <= {"event_text", "transcript"} else "pre_tool"

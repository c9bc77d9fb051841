"""Writing rules as Markdown, and changing one key of a rule's text while keeping the rest as it is."""

import re

import yaml

from mindyou.model.rule import Condition, Rule
from mindyou.rules.conditions import FIELDS, is_alternative
from mindyou.rules.front_matter import Source, fences

_ENABLED = re.compile(r"""(["']?enabled["']?\s*[:：])[ \t]*[^\s#]*""", re.IGNORECASE)
_EMPTY_KEY = re.compile(r"""\s*(\w+)\s*[:：]\s*(?:""|'')?\s*""")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d|readme", re.IGNORECASE)


def to_markdown(rule: Rule) -> str:
    """Return a text that `read_rule` reads back as this rule."""
    front: dict[str, object] = {"name": rule.name, "trigger_event": rule.trigger}
    fields, listed = condition_keys(rule)
    if fields:
        front["condition"] = {key: _value(condition) for key, condition in fields.items()}
    if listed:
        front["conditions"] = [
            {"field": item.field, "operator": item.operator, "pattern": _value(item)} for item in listed
        ]
    front |= {"inject_as": rule.inject_as, "priority": rule.priority, "enabled": rule.enabled}
    optional = {
        "repeat": rule.repeat,
        "cooldown": rule.cooldown,
        "continue_turn": rule.continue_turn,
        "hold": rule.hold,
        "applies_when": rule.applies_when,
        "copied_from": rule.copied_from,
    }
    front |= {key: value for key, value in optional.items() if value}
    return f"---\n{_yaml(front)}---\n\n{rule.advice}\n"


def off_switch(name: str) -> str:
    """Return the text of a rule with no advice, which only switches off the rule that it overrides."""
    return f"---\n{_yaml({'name': name, 'enabled': False})}---\n"


def file_name(name: str) -> str:
    """Return a file name for the rule that is valid on every system and cannot leave its folder."""
    stem = re.sub(r"[^\w-]+", "_", name).strip("_-")[:60] or "rule"
    return f"{stem}_rule.md" if _RESERVED_ON_WINDOWS.fullmatch(stem) else f"{stem}.md"


def with_enabled(text: str, enabled: bool, path: str) -> str:
    """Return the text with `enabled` changed or added. `path` names it in errors."""
    lines = text.split("\n")
    opening, closing = fences(lines, Source(path))
    word = "true" if enabled else "false"
    indent = _indent(lines[opening + 1 : closing])
    for number in range(opening + 1, closing):
        if lines[number].startswith(indent) and (found := _ENABLED.match(lines[number], len(indent))):
            rest = lines[number][found.end() :]
            lines[number] = f"{indent}{found[1]} {word}{' ' if rest.startswith('#') else ''}{rest}"
            break
    else:
        lines.insert(closing, f"{indent}enabled: {word}" + ("\r" if lines[opening].endswith("\r") else ""))
    return "\n".join(lines)


def with_keys(text: str, keys: dict[str, object], path: str) -> str:
    """Return the text with these keys, which it must lack or leave empty, added. `path` names it in errors."""
    if not keys:
        return text
    lines = text.split("\n")
    opening, closing = fences(lines, Source(path))
    new = {key.lower() for key in keys}
    kept = [
        line
        for line in lines[opening + 1 : closing]
        if not ((key := _EMPTY_KEY.fullmatch(line)) and key[1].lower() in new)
    ]
    # They go last, so that messages still give the original's line numbers.
    added = [_indent(kept) + line for line in _yaml(keys).splitlines()]
    return "\n".join([*lines[: opening + 1], *kept, *added, *lines[closing:]])


def condition_keys(rule: Rule) -> tuple[dict[str, Condition], list[Condition]]:
    """Split a rule's conditions into those that have a key under `condition` and those for `conditions`."""
    fields: dict[str, Condition] = {}
    listed: list[Condition] = []
    for condition in rule.all_of:
        key = _key(rule, condition)
        if key and key not in fields and not listed and not is_alternative(rule.trigger, condition):
            fields[key] = condition
        else:
            listed.append(condition)
    for condition in rule.any_of:
        if key := _key(rule, condition):
            earlier = fields[key].values if key in fields else ()
            fields[key] = condition._replace(values=earlier + condition.values)
    return fields, listed


def _indent(front: list[str]) -> str:
    keys = [line for line in front if line.strip() and not line.lstrip().startswith("#")]
    return keys[0][: len(keys[0]) - len(keys[0].lstrip())] if keys else ""


def _yaml(front: dict[str, object]) -> str:
    return yaml.dump(front, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)


def _key(rule: Rule, condition: Condition) -> str | None:
    """Return the key under `condition` that expresses this condition, if there is one."""
    fitting = (key for key, meaning in FIELDS.items() if rule.trigger in meaning.triggers)
    return next((key for key in fitting if FIELDS[key][:2] == condition[:2]), None)


def _value(condition: Condition) -> str | list[str]:
    # Keywords and globs are always written as a list, since a single text would be split at its commas.
    single = len(condition.values) == 1 and condition.operator not in ("has_keyword", "glob_match")
    return condition.values[0] if single else list(condition.values)


class _Dumper(yaml.SafeDumper):
    # YAML's other short escapes, such as \b, would be read back as part of a pattern.
    ESCAPE_REPLACEMENTS = {"\n": "n", "\r": "r", "\t": "t", '"': '"', "\\": "\\"}  # type: ignore[misc]  # noqa: RUF012

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Write a text on one line, quoted unless it is a plain word."""
        style = None if re.fullmatch(r"[\w-]+", data) else "'" if data.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)

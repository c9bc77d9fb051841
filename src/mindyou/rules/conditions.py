"""Reading a rule's conditions, and checking their keywords, time windows and patterns.

They come as `condition` (mini_agent's mapping), `conditions` (hookify's list) or BACH's `trigger_value`.
"""

import re
import unicodedata
from typing import NamedTuple, cast, get_args

import regex

from mindyou.model.errors import MindyouError
from mindyou.model.rule import Condition, Operator, Rule, Trigger
from mindyou.rules.facts import ERROR_CATEGORIES
from mindyou.rules.front_matter import Entry, Source, nearest, spelling
from mindyou.rules.patterns import (
    PATTERN_SIZE,
    Budget,
    OutOfTime,
    compiled,
    from_glob,
    plain_alternatives,
    unrolled_size,
)


class ConditionKey(NamedTuple):
    """What a key under `condition` tests, and the triggers with which it can be used."""

    field: str
    operator: Operator
    triggers: tuple[Trigger, ...]


_TOOLS: tuple[Trigger, ...] = ("tool_error", "post_tool", "pre_tool", "on_task")
FIELDS = {
    "tool_name": ConditionKey("tool_name", "regex_match", _TOOLS),
    "error_pattern": ConditionKey("event_text", "regex_match", ("tool_error",)),
    "error_category": ConditionKey("error_category", "one_of", ("tool_error",)),
    "output_pattern": ConditionKey("event_text", "regex_match", ("post_tool",)),
    "argument_pattern": ConditionKey("arguments", "regex_match", _TOOLS),
    "keywords": ConditionKey("user_prompt", "has_keyword", ("user_intent",)),
    "intent_pattern": ConditionKey("user_prompt", "regex_match", ("user_intent",)),
    "keyword": ConditionKey("user_prompt", "regex_match", ("user_intent",)),
    "text_pattern": ConditionKey("event_text", "regex_match", ("pattern",)),
    "issue_type": ConditionKey("issue_type", "regex_match", ("format_issue",)),
    "paths": ConditionKey("file_path", "glob_match", (*_TOOLS, "user_intent")),
    "time_window": ConditionKey("local_time", "within", get_args(Trigger)),
}
LIKE_A_TYPO = 0.8
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,，])+")
_CLOCK = r"(\d{1,2})(?:[:.](\d\d)(?::\d\d)?)?(am|pm)?"
_WINDOW = re.compile(rf"{_CLOCK}(?:[-~〜–—−]+|to|至|到){_CLOCK}", re.ASCII)
_LISTED_FIELDS = (
    *("tool_name", "event_text", "user_prompt", "error_category", "local_time", "arguments"),
    *("command", "file_path", "new_text", "old_text", "content", "new_string", "old_string", "reason", "transcript"),
    *("path_or_text", "any_text"),
)
_TOOL_EVENTS = ("before_tool", "tool_success", "tool_error")
# Any other field is a tool's name or argument.
_FOUND_IN = {
    "event_text": ("prompt", "tool_success", "tool_error", "output"),
    "user_prompt": ("prompt",),
    "error_category": ("tool_error",),
}
_OPPOSITES = {"contains": "not_contains", "regex_match": "not_regex_match"}


def is_alternative(trigger: Trigger, condition: Condition) -> bool:
    """Whether the condition belongs in `any_of`: a prompt needs only one of a rule's keywords and patterns."""
    return trigger == "user_intent" and condition.field != "local_time"


def read_fields(entries: list[Entry], trigger: Trigger, source: Source) -> list[Condition]:
    """Read the keys under `condition`.

    A key that does not fit the trigger gives a warning. It is an error if it looks like a typo, or if the rule would
    fire on almost anything without it.
    """
    conditions = []
    misfits = []
    for entry in entries:
        if entry.key in FIELDS and not source.texts(entry):
            continue
        if entry.key in FIELDS and trigger in FIELDS[entry.key].triggers:
            conditions.append(_read_field(entry, source))
        else:
            misfits.append(entry)
    fitting = [key for key, meaning in FIELDS.items() if trigger in meaning.triggers]
    is_narrow = any(condition.field not in ("tool_name", "local_time") for condition in conditions)
    for entry in misfits:
        names = {"key": entry.key, "trigger": trigger, "near": nearest(entry.key, fitting)}
        # Ignoring the field would make the rule fire where its author meant it not to.
        if not is_narrow or (entry.key not in FIELDS and nearest(entry.key, fitting, LIKE_A_TYPO)):
            raise source.error(entry.line, "rules.unknown_field", **names)
        source.warn(entry.line, "rules.ignored_field", **names)
    return conditions


def read_list(entry: Entry, source: Source) -> list[Condition]:
    """Read `conditions`: a list of mappings with `field`, `operator` and `pattern`."""
    if not isinstance(entry.value, list):
        raise source.error(entry.line, "rules.bad_conditions")
    return [_read_item(item, source) for item in entry.value]


def read_condition(field: str, operator: Operator, entry: Entry, source: Source) -> Condition:
    """Return a condition with the entry's values, split and checked as the operator requires."""
    values = source.texts(entry)
    if operator in ("regex_match", "not_regex_match"):
        # Unquoted, `[Errno 2]` is a list to YAML and a character class to the engine.
        if isinstance(entry.value, list) and len(values) == 1 and entry.value[0].line == entry.line:
            raise source.error(entry.line, "rules.not_text", key=entry.key)
        for pattern in values:
            _check_pattern(pattern, entry.line, source)
    elif operator == "has_keyword" and isinstance(entry.value, str):
        values = list(_split_keywords(entry.value))
    elif operator == "glob_match":
        values = _globs(entry, source)
    elif operator == "within":
        values = [_window(part, entry, source) for value in values for part in _split_keywords(value)]
    elif operator == "one_of":
        values = [word for value in values for word in _split_keywords(value.replace("|", ","))]
    elif isinstance(entry.value, str) and entry.value:
        values = [entry.value]
    if not values:
        raise source.error(entry.line, "rules.no_value", key=entry.key)
    return Condition(field, operator, tuple(values))


def from_argument(key: str, text: str) -> Condition:
    """Return the condition that a key under `condition` would give. Raises, naming the key, if the text is wrong."""
    try:
        return _read_field(Entry(key, 1, text), Source(key))
    except MindyouError as error:
        cause = error.phrase.values["cause"]
        raise MindyouError("invalid_argument", "rules.draft_refused", field=key, reason=cause) from error


def _read_field(entry: Entry, source: Source) -> Condition:
    field, operator, _ = FIELDS[entry.key]
    if entry.key == "keyword" and not any(map(_looks_like_pattern, source.texts(entry))):
        words = ",".join(source.texts(entry)).replace("|", ",")
        return read_condition(field, "has_keyword", entry._replace(value=words), source)
    condition = read_condition(field, operator, entry, source)
    if entry.key == "error_category":
        known = [*ERROR_CATEGORIES, "other"]
        for category in condition.values:
            if category.lower() not in known:
                source.warn(entry.line, "rules.unknown_category", value=category, near=nearest(category, known))
    return condition


def _read_item(item: Entry, source: Source) -> Condition:
    parts = source.mapping(item)
    for part in parts.values():
        if part.key not in ("field", "operator", "pattern"):
            near = nearest(part.key, ("field", "operator", "pattern"))
            if near not in parts:
                raise source.error(part.line, "rules.misspelt_key", key=part.key, near=near)
            source.warn(part.line, "rules.unknown_key", key=part.key, near=near)
    if "field" not in parts or "pattern" not in parts:
        raise source.error(item.line, "rules.bad_conditions")
    field = source.text(parts["field"]).strip()
    if spelling(field) in _LISTED_FIELDS:
        field = spelling(field)
    elif near := nearest(field, _LISTED_FIELDS, LIKE_A_TYPO):
        source.warn(item.line, "rules.taken_as_argument", key=field, near=near)
    operator = source.choice(parts["operator"], get_args(Operator)) if "operator" in parts else "regex_match"
    field = "event_text" if field == "reason" else field
    return read_condition(field, cast(Operator, operator), parts["pattern"], source)


def _globs(entry: Entry, source: Source) -> list[str]:
    parts = _GLOB.findall(entry.value) if isinstance(entry.value, str) else source.texts(entry)
    globs = [part.strip() for part in parts if part.strip()]
    for glob in globs:
        _check_pattern(from_glob(glob[:20_000]), entry.line, source)
    return globs


def _window(text: str, entry: Entry, source: Source) -> str:
    window = _time_window(text)
    if window is None:
        raise source.error(entry.line, "rules.bad_window", value=text)
    return window


def _split_keywords(text: str) -> tuple[str, ...]:
    return tuple(word for part in re.split("[,，、;；\n]", text) if (word := part.strip()))


def _looks_like_pattern(keyword: str) -> bool:
    """Whether mini_agent's `keyword` is meant as a pattern, and not as words such as `node.js` or `c++`."""
    return bool(re.search(r"[\\\[\](){}*?^$]|(?<!\+)\+(?!\+)", keyword))


def _time_window(text: str) -> str | None:
    """Return a window such as `9am-5pm` as `HH:MM-HH:MM`, or None if it is unreadable or ambiguous."""
    found = _WINDOW.fullmatch("".join(unicodedata.normalize("NFKC", text).lower().split()))
    if not found:
        return None
    clocks = []
    for hour, minute, half in (found.groups()[:3], found.groups()[3:]):
        # `9-5` may mean a working day or twenty hours.
        if not (minute or half) or (half and int(hour) > 12):
            return None
        hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
        clocks.append(f"{hours:02}:{minute or '00'}")
    return "-".join(clocks) if all(clock <= "24:00" and clock[3:] < "60" for clock in clocks) else None


def _check_pattern(pattern: str, line: int, source: Source) -> None:
    """Raise if the pattern is invalid or too large. Warn if an empty alternative makes it match everything."""
    source.pattern_size += len(pattern)
    if source.pattern_size > PATTERN_SIZE or source.pattern_size + (copies := unrolled_size(pattern)) > PATTERN_SIZE:
        raise source.error(line, "rules.pattern_too_large", "limit_exceeded", limit=PATTERN_SIZE)
    source.pattern_size += copies
    plain = plain_alternatives(pattern)
    if plain is None:
        try:
            # Bypass the cache, which would otherwise fill with patterns that never run.
            compiled.__wrapped__(pattern)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise source.error(line, "rules.bad_pattern", pattern=pattern, problem=str(error)) from error
    if re.search(r"^\||\|$|\|\|", pattern) and (not all(plain) if plain else _matches_empty_text(pattern)):
        source.warn(line, "rules.matches_everything", pattern=pattern)


def is_valid_pattern(pattern: str) -> bool:
    try:
        _check_pattern(pattern, 1, Source(""))
    except MindyouError:
        return False
    return True


def check_reach(rule: Rule, line: int, source: Source) -> None:
    """Warn if the rule can never fire: it lacks a condition, tests what its event never has, or contradicts itself."""
    if rule.lacks_condition:
        source.never_fires(line, "rules.no_condition", trigger=rule.trigger)
    elif rule.trigger == "format_issue":
        source.never_fires(line, "rules.only_in_drop_in")
        return
    for field, operator, values in rule.all_of:
        if field == "transcript":
            source.never_fires(line, "rules.no_transcript")
        elif set(rule.events).isdisjoint(_FOUND_IN.get(field, _TOOL_EVENTS)) and field not in (
            "local_time",
            "any_text",
        ):
            # A tool that is about to run has an empty text, which a negative condition accepts.
            if not (field == "event_text" and operator.startswith("not_")):
                source.never_fires(line, "rules.field_never_there", key=field, trigger=rule.trigger)
        elif len(values) == 1 and field != "file_path" and (field, _OPPOSITES.get(operator), values) in rule.all_of:
            source.never_fires(line, "rules.contradiction", key=field, value=values[0])


def _matches_empty_text(pattern: str) -> bool:
    try:
        return all(Budget().search(pattern, text) for text in ("", "\N{SNOWMAN}"))
    except OutOfTime:
        return False


def with_bach_condition(rule: Rule, value: str) -> Rule:
    """Return the rule with BACH's `trigger_value` as its condition.

    A value that cannot be read leaves the rule without a condition, so that it never fires.
    """
    if rule.trigger == "time_based" and (window := _time_window(value)):
        return rule._replace(all_of=(Condition("local_time", "within", (window,)),))
    if rule.trigger == "user_intent" and (words := _split_keywords(value)):
        return rule._replace(any_of=(Condition("user_prompt", "has_keyword", words),))
    return rule

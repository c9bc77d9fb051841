"""Reading a rule file: mini_agent's format and its additions, hookify's, or an OpenHands skill."""

import os
import re
import unicodedata
from typing import NamedTuple, cast, get_args

from mindyou import files
from mindyou.catalogue import Phrase
from mindyou.model.errors import MindyouError
from mindyou.model.event import Role
from mindyou.model.limits import NAME_CHARACTERS, RULE_FILE_BYTES
from mindyou.model.rule import Condition, Origin, Rule, Trigger
from mindyou.model.text import clean, one_line
from mindyou.rules import front_matter, hookify
from mindyou.rules.condition_fields import FIELDS, LIKE_A_TYPO, is_alternative, read_fields, read_list
from mindyou.rules.source import Entry, Source, nearest, spelling

_SETTINGS = ("name", "enabled", "inject_as", "priority", "repeat", "cooldown", "continue_turn")
_DECIDING = ("trigger_event", "trigger_condition", "trigger_value", "condition", "conditions", "triggers", *FIELDS)
_DESCRIPTIVE = ("description", "type", "version", "agent", "author", "license", "metadata", "compatibility", "tags")
_YES = ("true", "yes", "on", "y", "1", "是")
_NO = ("false", "no", "off", "n", "0", "否")
_UNITS = {
    1: ("", "s", "sec", "secs", "second", "seconds", "秒"),
    60: ("m", "min", "mins", "minute", "minutes", "分", "分钟"),
    3600: ("h", "hr", "hrs", "hour", "hours", "小时"),
    86400: ("d", "day", "days", "天"),
}


class Reading(NamedTuple):
    rule: Rule
    warnings: list[Phrase]


def read_rule_file(path: str, origin: Origin = "personal") -> Reading:
    # Opening a pipe would wait for ever.
    if os.path.exists(path) and not os.path.isfile(path):
        raise MindyouError("invalid_file", "rules.not_a_file", path=path)
    rule, warnings = read_rule(files.read_text(path, RULE_FILE_BYTES), path)
    return Reading(rule._replace(origin=origin, path=path), warnings)


def read_rule(text: str, path: str) -> Reading:
    """`path` names the file in messages, and gives the rule's name if the text does not."""
    source = Source(clean(path))
    if len(text) > RULE_FILE_BYTES:
        raise MindyouError("limit_exceeded", "files.too_large", path=path, limit=f"{RULE_FILE_BYTES // 1024} KB")
    written, advice = front_matter.split(text, source)
    entries = {key: entry for key, entry in written.items() if entry.value != ""}
    is_hookify = not entries.keys() & {"trigger_event", "trigger_condition"} and bool(entries.keys() & hookify.KEYS)
    _check_keys(entries, (*_SETTINGS, *(hookify.KEYS if is_hookify else _DECIDING)), source)
    enabled = _flag(entries.get("enabled"), True, source)
    any_of: list[Condition] = []
    if is_hookify:
        trigger, all_of = hookify.read_hookify(entries, source)
    else:
        trigger = _trigger(entries, enabled, source)
        all_of, any_of = _conditions(entries, trigger, source)
    if enabled and not advice:
        raise source.error(text.rstrip().count("\n") + 1, "rules.no_advice")
    rule = Rule(
        name=_name(entries.get("name"), source),
        trigger=trigger,
        advice=clean(advice),
        all_of=tuple(all_of),
        any_of=tuple(any_of),
        inject_as=_role(entries.get("inject_as"), source),
        priority=_priority(entries.get("priority"), source),
        enabled=enabled,
        repeat=_flag(entries.get("repeat"), False, source),
        cooldown=_seconds(entries.get("cooldown"), source),
        continue_turn=_flag(entries.get("continue_turn"), False, source),
    )
    if enabled and rule.lacks_condition:
        source.warn(
            entries["trigger_event"].line if "trigger_event" in entries else 1, "rules.no_condition", trigger=trigger
        )
    if rule.continue_turn and trigger != "pattern":
        source.warn(entries["continue_turn"].line, "rules.nothing_to_continue")
    return Reading(rule, source.warnings)


def _check_keys(entries: dict[str, Entry], known: tuple[str, ...], source: Source) -> None:
    for key, entry in entries.items():
        if key in known or key in _DESCRIPTIVE:
            continue
        # Passing over what was meant as a condition would make the rule match everything.
        meant = nearest(key, [name for name in known if name not in _SETTINGS], LIKE_A_TYPO)
        holds_fields = isinstance(entry.value, dict) and entry.value.keys() & FIELDS.keys()
        if meant or holds_fields or key in ("pattern", "tool_matcher"):
            near = meant or ("condition" if "condition" in known else "conditions")
            raise source.error(entry.line, "rules.misspelt_key", key=key, near=near)
        source.warn(entry.line, "rules.unknown_key", key=key, near=nearest(key, known))


def _trigger(entries: dict[str, Entry], enabled: bool, source: Source) -> Trigger:
    if entry := entries.get("trigger_event") or entries.get("trigger_condition"):
        word = source.choice(entry, [*get_args(Trigger), "keyword_match"])
        return "user_intent" if word == "keyword_match" else cast(Trigger, word)
    if any(entries[key].value for key in entries.keys() & {"triggers", "paths"}):
        return "user_intent"
    if "condition" not in entries and entries.keys() & {"type", "agent"}:
        return "always"
    # A name and `enabled: false` are enough to switch off another folder's rule.
    if not enabled and "condition" not in entries:
        return "user_intent"
    raise source.error(min((entry.line for entry in entries.values()), default=1), "rules.no_trigger")


def _conditions(entries: dict[str, Entry], trigger: Trigger, source: Source) -> tuple[list[Condition], list[Condition]]:
    fields = list(source.mapping(entries["condition"]).values()) if "condition" in entries else []
    fields += [entry for key, entry in entries.items() if key in FIELDS]
    if "triggers" in entries:
        fields.append(entries["triggers"]._replace(key="keywords"))
    if "trigger_value" in entries and trigger not in ("always", "on_task"):
        fields.append(entries["trigger_value"]._replace(key="time_window" if trigger == "time_based" else "keywords"))
    conditions = read_fields(fields, trigger, source)
    listed = read_list(entries["conditions"], source) if "conditions" in entries else []
    all_of = [condition for condition in conditions if not is_alternative(trigger, condition)]
    return all_of + listed, [condition for condition in conditions if is_alternative(trigger, condition)]


def _name(entry: Entry | None, source: Source) -> str:
    name = one_line(source.text(entry) if entry else os.path.splitext(os.path.basename(source.path))[0])
    if not 0 < len(name) <= NAME_CHARACTERS:
        raise source.error(entry.line if entry else 1, "rules.bad_name", limit=NAME_CHARACTERS)
    return name


def _word(entry: Entry, source: Source) -> str:
    return unicodedata.normalize("NFKC", source.text(entry)).strip().lower()


def _flag(entry: Entry | None, default: bool, source: Source) -> bool:
    if entry is None:
        return default
    if (word := _word(entry, source)) not in _YES + _NO:
        raise source.error(entry.line, "rules.not_a_flag", key=entry.key, value=word)
    return word in _YES


def _role(entry: Entry | None, source: Source) -> Role:
    word = spelling(source.text(entry)) if entry else "user"
    if entry and word not in ("user", "assistant"):
        source.warn(entry.line, "rules.unknown_role", value=word)
    return "assistant" if word == "assistant" else "user"


def _priority(entry: Entry | None, source: Source) -> int:
    if entry is None:
        return 50
    word = _word(entry, source)
    number = round(float(word)) if re.fullmatch(r"[+-]?\d{1,9}(\.\d+)?", word) else None
    priority = 50 if number is None else min(100, max(0, number))
    if priority != number:
        source.warn(entry.line, "rules.bad_priority", value=word, used=priority)
    return priority


def _seconds(entry: Entry | None, source: Source) -> int:
    if entry is None:
        return 0
    word = _word(entry, source)
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?(\D*)", word)
    for seconds, units in _UNITS.items():
        if found and found[2] in units:
            return round(float(found[1]) * seconds)
    raise source.error(entry.line, "rules.bad_cooldown", value=word)

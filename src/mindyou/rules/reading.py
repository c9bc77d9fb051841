"""Reading rules from a text, a file or whole folders.

The formats are mini_agent's with our additions, hookify's, OpenHands skills, and other tools' instruction files.
"""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple, cast, get_args

from mindyou import files
from mindyou.catalogue import Phrase, phrase
from mindyou.model.errors import MindyouError
from mindyou.model.event import Role
from mindyou.model.limits import NAME_CHARACTERS, RULE_FILE_BYTES, RULES
from mindyou.model.rule import Condition, Origin, Rule, Trigger
from mindyou.model.text import clean, one_line
from mindyou.rules import front_matter, hookify, instructions
from mindyou.rules.conditions import FIELDS, LIKE_A_TYPO, check_reach, is_alternative, read_fields, read_list
from mindyou.rules.folders import Folder, rule_files
from mindyou.rules.front_matter import Entry, NeverFires, Source, nearest, spelling
from mindyou.rules.patterns import from_glob

_SETTING_KEYS = (
    "name",
    "enabled",
    "inject_as",
    "priority",
    "repeat",
    "cooldown",
    "continue_turn",
    "hold",
    *("applies_when", "copied_from"),
)
_CONDITION_KEYS = (
    "trigger_event",
    "trigger_condition",
    "trigger_value",
    "condition",
    "conditions",
    "triggers",
    *FIELDS,
    *instructions.KEYS,
)
_IGNORED_KEYS = (
    "description",
    "type",
    "version",
    "agent",
    "author",
    "license",
    "metadata",
    "compatibility",
    "tags",
    "excludeagent",
)
_YES = ("true", "yes", "on", "y", "1", "是")
_NO = ("false", "no", "off", "n", "0", "否")
_UNITS = {
    1: ("", "s", "sec", "secs", "second", "seconds", "秒"),
    60: ("m", "min", "mins", "minute", "minutes", "分", "分钟"),
    3600: ("h", "hr", "hrs", "hour", "hours", "小时"),
    86400: ("d", "day", "days", "天"),
}
_OVERRIDE_ORDER = get_args(Origin)


class ParsedRule(NamedTuple):
    """A rule, and the warnings about the text that it was read from."""

    rule: Rule
    warnings: list[Phrase]


def read_rule_file(path: str, origin: Origin = "personal") -> ParsedRule:
    """Read one file. Raises MindyouError if it is unreadable or broken."""
    # Opening a pipe would wait for ever.
    if os.path.exists(path) and not os.path.isfile(path):
        raise MindyouError("invalid_file", "rules.not_a_file", path=path)
    rule, warnings = read_rule(files.read_text(path, RULE_FILE_BYTES), path)
    return ParsedRule(rule._replace(origin=origin, path=path), warnings)


def read_rule(text: str, path: str) -> ParsedRule:
    """Read one rule's text. Raises MindyouError, with the line and the cause, if it is broken.

    `path` names the file in messages, and gives the rule's name if the text does not.
    """
    source = Source(clean(path))
    if len(text) > RULE_FILE_BYTES:
        raise MindyouError("limit_exceeded", "store.file_too_large", path=path, limit=f"{RULE_FILE_BYTES // 1024} KB")
    written, advice = front_matter.split(instructions.adopted(text, path), source)
    entries = {key: entry for key, entry in written.items() if entry.value != ""}
    is_hookify = not entries.keys() & {"trigger_event", "trigger_condition"} and bool(entries.keys() & hookify.KEYS)
    _check_keys(entries, (*_SETTING_KEYS, *(hookify.KEYS if is_hookify else _CONDITION_KEYS)), source)
    enabled = _flag(entries.get("enabled"), True, source)
    any_of: list[Condition] = []
    blocks = False
    if is_hookify:
        trigger, all_of, blocks = hookify.read(entries, source)
    else:
        entries = _in_our_keys(entries, source)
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
        repeat=_flag(entries.get("repeat"), blocks, source),
        cooldown=_seconds(entries.get("cooldown"), source),
        continue_turn=_flag(entries.get("continue_turn"), blocks and trigger == "pattern", source),
        hold=_flag(entries.get("hold"), blocks, source) and trigger == "pre_tool",
        applies_when=_line(entries.get("applies_when"), source),
        copied_from=_line(entries.get("copied_from"), source),
    )
    if enabled:
        place = entries.get("conditions") or entries.get("trigger_event")
        check_reach(rule, place.line if place else 1, source)
    if rule.continue_turn and trigger != "pattern":
        source.warn(entries["continue_turn"].line, "rules.nothing_to_continue")
    if _flag(entries.get("hold"), False, source) and not rule.hold:
        source.warn(entries["hold"].line, "rules.nothing_to_hold")
    return ParsedRule(rule, source.warnings)


def _check_keys(entries: dict[str, Entry], known: tuple[str, ...], source: Source) -> None:
    """Warn of unknown keys, and refuse those that look like a misspelt condition."""
    for key, entry in entries.items():
        if key in known or key in _IGNORED_KEYS:
            continue
        # Ignoring a key that was meant as a condition would make the rule match everything.
        meant = nearest(key, [name for name in known if name not in _SETTING_KEYS], LIKE_A_TYPO)
        holds_fields = isinstance(entry.value, dict) and entry.value.keys() & FIELDS.keys()
        if meant or holds_fields or key in ("pattern", "tool_matcher"):
            near = meant or ("condition" if "condition" in known else "conditions")
            raise source.error(entry.line, "rules.misspelt_key", key=key, near=near)
        source.warn(entry.line, "rules.unknown_key", key=key, near=nearest(key, known))


def _in_our_keys(entries: dict[str, Entry], source: Source) -> dict[str, Entry]:
    """Return the entries with Cursor's and Copilot's keys replaced by ours."""
    theirs = [entries[key] for key in instructions.KEYS if key in entries]
    ours = {key: entry for key, entry in entries.items() if key not in instructions.KEYS}
    if not theirs:
        return ours
    line = theirs[0].line
    globs = next((entry for entry in theirs if entry.key != "alwaysapply" and source.texts(entry)), None)
    everywhere = globs and globs.key == "applyto" and source.texts(globs) in (["**"], ["**/*"], ["*"])
    if everywhere or _flag(entries.get("alwaysapply"), False, source):
        implied = {"trigger_event": "always"}
    elif globs:
        return {"paths": globs._replace(key="paths"), **ours}
    elif ours.keys() & {"trigger_event", "paths", "triggers"}:
        return ours
    elif description := _line(entries.get("description"), source):
        implied = {"trigger_event": "conversation_start", "applies_when": description}
    else:
        implied = {"triggers": f"@{_name(entries.get('name'), source)}"}
        source.warn(line, "rules.only_by_mention", mention=implied["triggers"])
    return {key: Entry(key, line, value) for key, value in implied.items()} | ours


def _trigger(entries: dict[str, Entry], enabled: bool, source: Source) -> Trigger:
    """Return the trigger that the file names or, for a skill, the one that its keys imply."""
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
    """Return the rule's `all_of` and `any_of`."""
    fields = list(source.mapping(entries["condition"]).values()) if "condition" in entries else []
    fields += [entry for key, entry in entries.items() if key in FIELDS]
    if "triggers" in entries:
        fields.append(entries["triggers"]._replace(key="keywords"))
    if "trigger_value" in entries and trigger not in ("always", "on_task"):
        fields.append(entries["trigger_value"]._replace(key="time_window" if trigger == "time_based" else "keywords"))
    conditions, excluded = _without_excluded_paths(read_fields(fields, trigger, source))
    listed = read_list(entries["conditions"], source) if "conditions" in entries else []
    all_of = [condition for condition in conditions if not is_alternative(trigger, condition)]
    return all_of + excluded + listed, [condition for condition in conditions if is_alternative(trigger, condition)]


def _without_excluded_paths(conditions: list[Condition]) -> tuple[list[Condition], list[Condition]]:
    """Return the conditions without their globs that begin with `!`, and conditions that exclude those."""
    kept, excluded = [], []
    for condition in conditions:
        negated = [value for value in condition.values if condition.operator == "glob_match" and value[0] == "!"]
        excluded += [Condition("file_path", "not_regex_match", (from_glob(glob[1:]),)) for glob in negated]
        kept.append(
            condition._replace(values=tuple(each for each in condition.values if each not in negated) or ("**",))
        )
    return kept, excluded


def _line(entry: Entry | None, source: Source) -> str:
    return one_line(clean(source.text(entry))) if entry else ""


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


class Problem(NamedTuple):
    """Something wrong with a rule file or a folder."""

    path: str
    message: Phrase
    broken: bool
    """True if the file or folder was left out, and False for a warning."""

    @property
    def never_fires(self) -> bool:
        """Whether it is a warning that no event can fire the file's rule."""
        return isinstance(self.message, NeverFires)


class LoadedRules(NamedTuple):
    """The rules in force, the rules that those override, and the problems found while reading."""

    rules: list[Rule]
    """One for each name, disabled ones included."""
    overridden: list[Rule]
    problems: list[Problem]


def load_rules(folders: Iterable[Folder], stored: Mapping[str, str] | None = None) -> LoadedRules:
    """Read all the folders. A broken file is reported, and does not stop the others.

    A rule overrides any of the same name from an earlier origin. `stored` holds, by name, the texts of personal rules
    that have no file.
    """
    problems: list[Problem] = []
    readers: list[tuple[Origin, str, Callable[[], ParsedRule]]] = [
        ("personal", name, partial(read_rule, text, f"{name}.md")) for name, text in (stored or {}).items()
    ]
    room = RULES - len(readers)
    for folder in folders:
        paths = _paths(folder, RULES if folder.origin == "built-in" else room, problems)
        room -= 0 if folder.origin == "built-in" else len(paths)
        readers += [(folder.origin, path, partial(read_rule_file, path, folder.origin)) for path in paths]
    rules: dict[str, Rule] = {}
    overridden: list[Rule] = []
    for _, path, read in sorted(readers, key=lambda reader: _OVERRIDE_ORDER.index(reader[0])):
        try:
            rule, warnings = read()
        except MindyouError as error:
            problems.append(Problem(path, error.phrase, broken=True))
            continue
        if earlier := rules.get(rule.name.casefold()):
            overridden.append(earlier)
            if earlier.origin == rule.origin:
                warnings.append(phrase("rules.same_name", path=path, name=rule.name, other=earlier.path))
        problems += [Problem(path, warning, broken=False) for warning in warnings]
        rules[rule.name.casefold()] = rule
    return LoadedRules(list(rules.values()), overridden, problems)


def _paths(folder: Folder, room: int, problems: list[Problem]) -> list[str]:
    """Return the paths of a folder's rule files. If it is unreadable or has over `room`, add a problem instead."""
    try:
        names = rule_files(folder)
    except OSError as error:
        message = phrase("store.file_unreadable", path=folder.path, cause=error.strerror)
    else:
        if folder.origin == "extra" and not os.path.isdir(folder.path):
            message = phrase("rules.no_folder", path=folder.path)
        elif len(names) > room:
            message = phrase("rules.too_many", path=folder.path, limit=RULES)
        else:
            problems += [
                Problem(path, phrase("rules.not_read", path=path), broken=False) for path in _others(folder, names)
            ]
            return [os.path.join(folder.path, name) for name in names]
    problems.append(Problem(folder.path, message, broken=True))
    return []


def _others(folder: Folder, names: list[str]) -> list[str]:
    """Return the paths of the folder's subfolders and other files, but for hidden ones and its README."""
    listed = set(os.listdir(folder.path)) if os.path.isdir(folder.path) else set()
    return [os.path.join(folder.path, name) for name in sorted(listed - {*names, "README.md"}) if name[0] != "."]

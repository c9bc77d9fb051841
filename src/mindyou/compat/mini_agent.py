"""mini_agent's `ReminderManager`: its interface, on mindyou's rule files and matcher."""

import os
import warnings
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple, get_args

from mindyou import files
from mindyou.catalogue import Language, say
from mindyou.model.event import Event
from mindyou.model.rule import Rule, Trigger
from mindyou.rules.facts import Facts
from mindyou.rules.folders import rule_folders
from mindyou.rules.index import Index
from mindyou.rules.indexing import build_index
from mindyou.rules.matching import match
from mindyou.rules.reading import load_rules
from mindyou.rules.writing import condition_keys


class ReminderCondition(NamedTuple):
    tool_name: str | None = None
    error_pattern: str | None = None
    error_category: str | None = None
    output_pattern: str | None = None
    keyword: str | None = None
    intent_pattern: str | None = None
    text_pattern: str | None = None
    issue_type: str | None = None


class Reminder(NamedTuple):
    """A rule under mini_agent's names."""

    name: str
    trigger_event: str
    condition: ReminderCondition
    inject_as: str
    priority: int
    enabled: bool
    content: str
    source_path: str | None
    is_custom: bool


class ReminderManager:
    """Matches rules against events.

    `cfg` is mini_agent's configuration, or its `reminder` section, as an object or a mapping.
    """

    def __init__(self, cfg: object = None, *, custom_dir: files.Location | None = None) -> None:
        self._settings = _read(cfg, "reminder", cfg)
        self._custom_dir = custom_dir or _read(self._settings, "custom_dir", None)
        self.reload()

    def reload(self) -> None:
        """Read the files again. Each broken one is named in a warning."""
        spoken = _read(self._settings, "language", os.environ.get("LC_ALL") or os.environ.get("LANG", ""))
        language: Language = "zh" if spoken.startswith("zh") else "en"
        extra = os.path.expanduser(self._custom_dir) if self._custom_dir else None
        loaded = load_rules(rule_folders(language, extra=extra))
        for problem in loaded.problems:
            warnings.warn(problem.message.say(language), stacklevel=2)
        self._rules = {rule.name: rule for rule in loaded.rules}
        self._indexes = {
            trigger: Index(build_index(rule for rule in loaded.rules if rule.trigger == trigger))
            for trigger in get_args(Trigger)
        }

    def list_all(self) -> list[Reminder]:
        return [_view(rule) for rule in self._rules.values() if rule.enabled]

    def check_tool_error(self, tool_name: str, error_str: str, error_category: str = "") -> list[Reminder]:
        given = {"error_category": error_category} if error_category else {}
        return self._check("tool_error", Event("tool_error", error_str or "", (tool_name,)), given)

    def check_post_tool(self, tool_name: str, output_str: str) -> list[Reminder]:
        return self._check("post_tool", Event("tool_success", output_str or "", (tool_name,)))

    def check_pre_tool(self, tool_name: str, tool_input: Mapping[str, object] | None = None) -> list[Reminder]:
        return self._check("pre_tool", Event("before_tool", "", (tool_name,), tool_input))

    def check_user_intent(self, user_message: str) -> list[Reminder]:
        return self._check("user_intent", Event("prompt", user_message or ""))

    def check_assistant_text(self, text: str) -> list[Reminder]:
        return self._check("pattern", Event("output", text or ""))

    def check_format_issue(self, issue_type: str) -> list[Reminder]:
        return self._check("format_issue", Event("output"), {"issue_type": issue_type or ""})

    @staticmethod
    def format_injection(reminder: Reminder) -> dict[str, str]:
        if reminder.inject_as == "assistant":
            return {"role": "assistant", "content": f"[Note]\n{reminder.content}"}
        return {"role": "user", "content": f"[Reminder: {reminder.name}]\n{reminder.content}"}

    def _check(self, trigger: Trigger, event: Event, given: Mapping[str, str] | None = None) -> list[Reminder]:
        if not (_read(self._settings, "enabled", True) and _read(self._settings, f"{trigger}_enabled", True)):
            return []
        facts = Facts(event, datetime.now, given)
        matches = match([self._rules[name] for name in self._indexes[trigger].candidates(facts)], facts)
        for name in matches.slow + matches.skipped:
            warnings.warn(f"{name}: {say('en', 'rules.too_slow')}", stacklevel=3)
        return [_view(rule) for rule in matches.rules[: _read(self._settings, "max_per_turn", 3)]]


def _read(settings: object, name: str, default: object) -> Any:
    value = settings.get(name) if isinstance(settings, Mapping) else getattr(settings, name, None)
    return default if value is None else value


def _view(rule: Rule) -> Reminder:
    fields = {"keyword" if key == "keywords" else key: found for key, found in condition_keys(rule)[0].items()}
    condition = ReminderCondition(
        *("|".join(fields[key].values) if key in fields else None for key in ReminderCondition._fields)
    )
    is_custom = rule.origin != "built-in"
    return Reminder(
        rule.name,
        rule.trigger,
        condition,
        rule.inject_as,
        rule.priority,
        rule.enabled,
        rule.advice,
        rule.path,
        is_custom,
    )

"""Rules, their drafts, and the records of their firing."""

import json
from datetime import datetime
from typing import Literal, NamedTuple

from mindyou.model.event import Event, EventKind, Role

Trigger = Literal[
    "tool_error",
    "post_tool",
    "pre_tool",
    "user_intent",
    "pattern",
    "format_issue",
    "conversation_start",
    "always",
    "time_based",
    "on_task",
]
Operator = Literal[
    "regex_match",
    "not_regex_match",
    "contains",
    "not_contains",
    "equals",
    "starts_with",
    "ends_with",
    "one_of",
    "has_keyword",
    "glob_match",
    "within",
    "runs",
]
Origin = Literal["built-in", "project", "personal", "extra"]
TEXT_FIELDS = ("event_text", "user_prompt")

_EVENTS: dict[Trigger, tuple[EventKind, ...]] = {
    "tool_error": ("tool_error",),
    "post_tool": ("tool_success",),
    "pre_tool": ("before_tool",),
    "user_intent": ("prompt",),
    "pattern": ("output",),
    # No host reports a malformed tool call; only the mini_agent drop-in asks about one.
    "format_issue": (),
    "conversation_start": ("start",),
    "always": ("prompt",),
    "time_based": ("prompt",),
    # A task lasts from a turn's first tool call to its end, so every tool event lies within one.
    "on_task": ("before_tool", "tool_success", "tool_error"),
}


class Condition(NamedTuple):
    """A test of one field. It holds if the operator accepts any of the values, and fails if the field is absent."""

    field: str
    operator: Operator
    values: tuple[str, ...]


class Rule(NamedTuple):
    """Advice, and the conditions on an event under which it is injected."""

    name: str
    trigger: Trigger
    advice: str
    all_of: tuple[Condition, ...] = ()
    any_of: tuple[Condition, ...] = ()
    """If there are any, one of these must hold as well."""
    inject_as: Role = "user"
    priority: int = 50
    enabled: bool = True
    repeat: bool = False
    cooldown: int = 0
    """Seconds after which it may fire again in one conversation."""
    continue_turn: bool = False
    origin: Origin = "personal"
    path: str | None = None
    hold: bool = False
    """Refuse the tool call that it matches, once, so that the advice is read before the call runs."""
    applies_when: str = ""
    """If set, the model is given this in place of the advice, and reads the advice when it applies."""
    copied_from: str = ""
    """The path, in a project or a home folder, of the original that Claude Code reads by itself."""

    @property
    def always_on(self) -> bool:
        """Whether it repeats on every prompt that it matches, outside the limit on rules per event."""
        return self.trigger in ("always", "time_based")

    @property
    def lacks_condition(self) -> bool:
        """Whether its trigger needs a condition and it has none. Such a rule never fires."""
        needs_one = self.trigger in ("user_intent", "pattern", "format_issue", "time_based")
        return needs_one and not self.all_of and not self.any_of

    @property
    def tests_text(self) -> bool:
        """Whether a condition tests the words of the prompt, the output or the reply."""
        return any(condition.field in TEXT_FIELDS for condition in self.all_of + self.any_of)

    @property
    def events(self) -> tuple[EventKind, ...]:
        """The kinds of event on which it can fire."""
        if self.trigger == "user_intent" and any(condition.field == "file_path" for condition in self.any_of):
            return ("prompt", "before_tool")
        if self.trigger == "pre_tool" and not self.hold and any(each.field == "any_text" for each in self.all_of):
            return ("prompt", "before_tool", "output")
        return _EVENTS[self.trigger]

    @property
    def conditions(self) -> str:
        """Its trigger and conditions as one text, which is equal for rules that differ only in their order."""
        return json.dumps([self.trigger, sorted(self.all_of), sorted(self.any_of)])

    def repeats(self, other: "Rule") -> bool:
        """Whether the two are one lesson: they wait for the same text, or say the same at the same moment."""
        return self.conditions == other.conditions and (self.tests_text or self.advice == other.advice)

    def may_fire(self, seconds_since_fired: float | None) -> bool:
        """Whether `repeat` and the cooldown let the rule fire now.

        Pass None if it has not fired since the conversation began or was last compacted.
        """
        if seconds_since_fired is None:
            return True
        return seconds_since_fired >= self.cooldown if self.cooldown else self.repeat or self.always_on

    def to_json(self) -> str:
        # ASCII, because a path may hold bytes that are not text.
        return json.dumps(self._asdict(), separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Rule":
        fields = json.loads(text)
        for group in ("all_of", "any_of"):
            fields[group] = tuple(Condition(field, how, tuple(values)) for field, how, values in fields[group])
        return cls(**fields)


class Draft(NamedTuple):
    """A proposed rule that waits for its advice and for the user's decision."""

    owner: str
    id: int
    rule: Rule
    """Its advice is empty until someone writes it."""
    example: Event
    """The event that it was drafted from, shortened and masked. Its folder is the project that it came from."""
    created_at: datetime
    state: Literal["new", "offered", "cancelled"]
    """A cancelled draft is kept without its example, so that the same is not offered again."""
    conversation: str | None = None

    @property
    def pattern(self) -> str:
        """The pattern that was drafted for the event's text or command, or "" if the rule has none."""
        conditions = self.rule.all_of + self.rule.any_of
        return next((each.values[0] for each in conditions if each.field in (*TEXT_FIELDS, "command")), "")


class Mark(NamedTuple):
    """What one rule has done in one conversation."""

    owner: str
    conversation: str
    agent: str
    """A sub-agent's id, or empty for the main agent. Each has its own context, and so its own marks."""
    name: str
    updated_at: datetime
    fired_at: datetime | None = None
    """None until it has fired, and again after compaction."""
    came_back: bool = False
    """Its error has happened again since it fired, or the call that it held has been repeated."""
    held_for: Literal["event", "prompt"] | None = None
    """Its advice could not be injected when it matched, and waits for the next event or the next prompt."""
    continued: bool = False
    """Its advice made the agent continue the present turn. That is allowed once in a turn."""


class Tally(NamedTuple):
    """How often one rule has fired, over all of an owner's conversations."""

    name: str
    fired: int = 0
    came_back: int = 0
    """How many of its firings were followed by the same kind of error in that conversation."""
    last_fired_at: datetime | None = None
    slow_conditions: str | None = None
    """Its conditions as they were when one timed out."""

    @property
    def never_helps(self) -> bool:
        """Whether it has fired several times, and its error came back after every one."""
        return self.came_back >= self.fired >= 3

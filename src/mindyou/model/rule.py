"""Rules, their drafts, and what they have done."""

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
    "contains",
    "not_contains",
    "equals",
    "starts_with",
    "ends_with",
    "one_of",
    "has_keyword",
    "glob_match",
    "within",
]
Origin = Literal["built-in", "project", "personal", "extra"]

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
    """Holds if the field passes the operator with any of the values. A field that the event lacks fails."""

    field: str
    operator: Operator
    values: tuple[str, ...]


class Rule(NamedTuple):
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

    @property
    def always_on(self) -> bool:
        """It goes with every prompt, and is not counted among an event's rules."""
        return self.trigger in ("always", "time_based")

    @property
    def lacks_condition(self) -> bool:
        """Its trigger means nothing without a condition, so it never fires."""
        needs_one = self.trigger in ("user_intent", "pattern", "format_issue", "time_based")
        return needs_one and not self.all_of and not self.any_of

    @property
    def events(self) -> tuple[EventKind, ...]:
        if self.trigger == "user_intent" and any(condition.field == "file_path" for condition in self.any_of):
            return ("prompt", "before_tool")
        return _EVENTS[self.trigger]

    @property
    def conditions(self) -> str:
        """When it fires, as a text that is equal for rules that are written alike."""
        return json.dumps([self.trigger, sorted(self.all_of), sorted(self.any_of)])

    def may_fire(self, seconds_since_fired: float | None) -> bool:
        """Restraint. Pass None if it has not fired since the conversation began or was last compacted."""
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
    owner: str
    id: int
    rule: Rule
    """Its advice is empty until someone writes it."""
    example: Event
    """The case that gave rise to it, shortened and masked. Its folder is the project that it came from."""
    created_at: datetime
    state: Literal["new", "offered", "cancelled"]
    """A cancelled draft is kept without its example, so that the same is not offered again."""
    conversation: str | None = None

    @property
    def pattern(self) -> str:
        return (self.rule.all_of + self.rule.any_of)[-1].values[0]


class Mark(NamedTuple):
    """One rule in one conversation."""

    owner: str
    conversation: str
    agent: str
    """A sub-agent's id, or empty: each has a context of its own."""
    name: str
    updated_at: datetime
    fired_at: datetime | None = None
    """None until it has fired, and again after compaction."""
    came_back: bool = False
    """Its error has happened again since it fired."""
    held_for: Literal["event", "prompt"] | None = None
    """It has matched, and waits for the next of these that can carry it."""
    continued: bool = False
    """It has made the present turn go on."""


class Tally(NamedTuple):
    name: str
    fired: int = 0
    came_back: int = 0
    """How many of its firings were followed by the same kind of error in that conversation."""
    last_fired_at: datetime | None = None
    slow_conditions: str | None = None
    """Its conditions as they were when one timed out."""

"""What happens in a conversation, and what mindyou answers."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

EventKind = Literal["start", "prompt", "before_tool", "tool_success", "tool_error", "output", "end"]
Role = Literal["user", "assistant"]

OPENING = "<mindyou>"
CLOSING = "</mindyou>"
"""The lines around every block that the model is given."""


class Event(NamedTuple):
    kind: EventKind
    text: str = ""
    """The prompt, the tool's output or the assistant's reply."""
    tool_names: tuple[str, ...] = ()
    """The host's name for the tool, then `bash` if it is a shell."""
    arguments: Mapping[str, object] | None = None
    folder: str | None = None
    """The project folder that the conversation works in."""
    compacted: bool = False
    """start: the model's context was just compacted."""
    sub_agent: str | None = None
    """The id of the sub-agent that this happened in."""
    typed: bool = True
    """prompt: False when the host made it up itself, as for a finished background task."""
    cleared: bool = False
    """end: the user cleared this conversation. start: this one takes the place of one that was cleared."""
    id: str | None = None
    """Unique in the conversation. An event that is sent again with it gets the same answer, and changes nothing."""


class Host(NamedTuple):
    """What the agent program can do, as its adapter declares it for one event."""

    name: str
    injectable_events: frozenset[EventKind]
    """Events whose injection reaches the model. On `output`, an injection continues the turn."""
    attended: bool = True
    wakes: bool = False
    """Something is able to start a turn in this conversation."""
    queues_wakes: bool = False
    """A wake sent during a turn waits for that turn's end."""
    gives_reply: bool = True
    """The output event holds the assistant's text."""
    takes_assistant_role: bool = False
    has_hooks: bool = True
    """Without hooks, the results of mindyou's own tools are the only way to the model."""
    process: str | None = None
    """Names the host's process, where one process holds one conversation at a time. Never reused."""
    resume_command: str | None = None
    holds: bool = False
    """An answer to `before_tool` can refuse that call, and its text then reaches the model as the reason."""


class _InjectionFields(NamedTuple):
    text: str
    messages: list[dict[str, str]]
    stale_wake: bool = False
    """The prompt is a wake whose reminders are already delivered or gone, so the host may drop it."""


class Injection(_InjectionFields):
    """What to put before the model: one block of `text`, or the same as chat `messages`.

    It unpacks as its three fields. What follows are plain attributes, so that it always will.
    """

    hold: bool = False
    """After `before_tool`: do not run this call, and give `text` as its result."""
    captured: Sequence[Any] = ()
    """The reminders that this event stored. Only the Python interface fills it in."""


class Answer(NamedTuple):
    """What an event or a wake gives its front end."""

    injection: Injection
    token: str | None = None
    """Acknowledge it once the host has the injection. Until then, nothing in it counts as sent."""
    captured: tuple[int, ...] = ()
    """The ids of the reminders that the event stored."""


class Effect(NamedTuple):
    """A change to make once the host has an injection.

    kind           key                    change
    delivery       a delivery's id        it is sent
    triggered      a delivery's id        it is sent, with the event that fired its trigger
    asked_about    a reminder's id        the owner has been asked whether it is still wanted
    showing        a reminder's id        it has been brought up again
    counted        a reminder's id        it was counted but not named, and rests
    stranded       a reminder's id        the owner knows that its conversation is gone
    failed_push    a delivery's id        the owner knows that this push failed
    caught_up      a delivery's id        a wake has covered the backlog up to this one
    time                                  the model knows the time
    kept           a file's name          the owner knows why a request that was kept could not be stored
    correction                            the model knows that its promise of a reminder was empty
    advice         a rule's name          it has fired
    offer          a draft's id           it has been offered
    """

    kind: Literal[
        "delivery",
        "triggered",
        "asked_about",
        "showing",
        "counted",
        "stranded",
        "failed_push",
        "caught_up",
        "time",
        "kept",
        "correction",
        "advice",
        "offer",
    ]
    key: int | str = 0


class Item(NamedTuple):
    """One thing to tell the model."""

    priority: int
    """0 to 100, higher first."""
    lead: str
    """mindyou's own words. Neighbours with the same lead share it."""
    record: Mapping[str, object] | None = None
    """Stored text and facts about it. If the item is too long by itself, its `text` and `detail` are cut."""
    rest: str = ""
    """How to read the rest, should it be cut."""
    role: Role = "user"
    effects: tuple[Effect, ...] = ()
    """They apply only if the item fits in the block."""
    holds: bool = False
    """The tool call that is about to run must wait until the model has read this."""
    is_familiar: bool = False
    """The model has had this item before, and with it the explanation of a block."""


class Handover(NamedTuple):
    """The stored record of an answer: kept until it is acknowledged or, if the event has an id, for a day."""

    owner: str
    token: str
    conversation: str
    sub_agent: str | None
    occasion: EventKind | Literal["wake"]
    event_id: str | None
    answer: Answer | None
    """Kept only for an event with an id."""
    effects: tuple[Effect, ...]
    created_at: datetime
    state: Literal["open", "lapsed", "acknowledged"] = "open"
    """While it is open and recent, no other answer carries the same things. It lapses when its turn has passed."""


_SHELLS = frozenset(
    {"bash", "shell", "sh", "terminal", "powershell", "exec", "exec_command", "local_shell", "run_shell_command"}
)


def tool_names(name: str) -> tuple[str, ...]:
    """Shell tools answer to `bash` as well, so that one rule serves every host."""
    return (name, "bash") if name != "bash" and name.lower() in _SHELLS else (name,)

"""A reminder as it is stored."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from mindyou.catalogue import Language
from mindyou.model.schedule import Schedule
from mindyou.model.text import one_line, shorten
from mindyou.model.trigger import Outcome, Trigger, Watcher

Status = Literal["active", "paused", "done", "cancelled", "ended"]
ClosedBy = Literal["user", "agent", "settled", "delivery"]
Author = Literal["user", "agent", "import", "phone"]
Attention = Literal["offered", "asked", "passed_over", "heard", "shown", "deferred"]
"""How far an unbound reminder has got in the conversation that raised it.

offered: given to the model at the start, before any prompt. asked: given with a prompt; the reply is awaited.
passed_over: the reply left it out. heard: it came up, but not in reply to a typed prompt. shown: it did.
deferred: the user answered that it is still to do, so it does not settle.
"""

STALE_TODO = timedelta(days=7)
"""How long a to-do may be open before the owner is asked whether it is still wanted."""

_DERIVED_TITLE_CHARACTERS = 80


class Undo(NamedTuple):
    """What a done, cancel, snooze or skip replaced. The fields after `paused` are the reminder's, as they were."""

    action: Literal["done", "cancel", "snooze", "skip"]
    at: datetime
    paused: bool
    schedule: Schedule | None
    time_text: str | None
    scheduled_at: datetime | None
    occurrence_at: datetime | None
    due_since: datetime | None
    again_at: datetime | None
    again_reason: Literal["snooze", "nag"] | None
    raise_at: datetime | None
    raise_elsewhere: bool
    earlier: "Undo | None" = None
    """If the reminder was snoozed at the time: what there was before any snooze."""


class Reminder(NamedTuple):
    owner: str
    id: int
    title: str
    text: str
    language: Language
    author: Author
    created_at: datetime
    updated_at: datetime
    status: Status = "active"
    revision: int = 1
    """Grows with each change that a person or an agent makes, and not with firing."""

    schedule: Schedule | None = None
    time_text: str | None = None
    """The user's own words for the time."""
    source: str | None = None
    """The sentence that it was captured from."""
    alias: str | None = None
    """Its identity elsewhere: an imported id or an idempotency key. Unique for the owner."""

    conversation: str | None = None
    """The conversation that it was made in, or is bound to: its home."""
    bound: bool = False
    """It appears in its home only."""
    channels: tuple[str, ...] = ()
    until_done: bool = False
    important: bool = False
    expires_after: int | None = None
    nag: int | None = None

    scheduled_at: datetime | None = None
    """The schedule's next occurrence."""
    occurrence_at: datetime | None = None
    """The latest occurrence that has come."""
    due_since: datetime | None = None
    """Set while that occurrence is open."""
    again_at: datetime | None = None
    """When that occurrence gets another round."""
    again_reason: Literal["snooze", "nag"] | None = None
    first_delivery_at: datetime | None = None

    raise_at: datetime | None = None
    """When a conversation may next bring it up without being woken for it."""
    raise_elsewhere: bool = False
    """That should be a conversation other than the last one it came up in."""
    raised_in: str | None = None
    attention: Attention | None = None
    attention_at: datetime | None = None
    just_raised: bool = False
    """The user has typed nothing there since, so a bare "done" means this one."""
    noticed: bool = False
    """The owner has been told that it waits in a conversation that is gone."""

    closed_at: datetime | None = None
    closed_by: ClosedBy | None = None
    """Of the reminder or, while a repeating one goes on, of its latest occurrence."""
    undo: Undo | None = None
    """What `reopen` restores. None once it has fired again, and when it closed by itself."""
    before_clear: bool = False
    """It followed its terminal here from a conversation that was cleared."""

    trigger: Trigger | None = None
    armed: bool = False
    """It still waits for its trigger. Its `raise_at` is then when to ask whether it is still wanted."""
    outcome: Outcome | None = None
    watcher: Watcher | None = None
    project: str | None = None
    """The top folder of the project that it was made in."""
    stop_condition: str | None = None
    """When a series should be stopped, in the user's words. The model judges that, not mindyou."""
    runs: int = 0
    """How many of a series' occurrences have been sent to a conversation."""

    @property
    def trigger_key(self) -> str | None:
        return self.trigger.key if self.trigger and self.armed and self.is_open else None

    @property
    def was_triggered(self) -> bool:
        return self.outcome is not None and self.outcome.by == "trigger"

    source_version: str | None = None
    """What its calendar said when it was last imported. `transfer/following.py` reads it."""

    @property
    def waits_for_typing(self) -> bool:
        """Whether it was set for a turn's end. The user may have walked away, so only their typing shows them there."""
        return self.was_triggered and self.trigger is not None and self.trigger.kind == "turn_end"

    @property
    def next_at(self) -> datetime | None:
        return sooner(self.scheduled_at, self.again_at) if self.status == "active" else None

    @property
    def is_watching(self) -> bool:
        """Whether it is a watch that has yet to report."""
        return self.trigger is not None and self.trigger.kind == "watch" and self.armed and self.is_open

    @property
    def has_watcher(self) -> bool:
        return self.is_watching and self.watcher is not None and self.watcher.lease_until is not None

    @property
    def lease_until(self) -> datetime | None:
        """When to check that a watch's watcher is alive. For one that has none, that time has come."""
        if not self.is_watching or self.status != "active":
            return None
        return (self.watcher and self.watcher.lease_until) or self.updated_at

    @property
    def fires_at(self) -> datetime | None:
        """When firing next has to look at it. The store keeps this in the column `next_at`."""
        return sooner(self.next_at, self.lease_until) if self.armed else self.next_at

    @property
    def is_open(self) -> bool:
        return self.status in ("active", "paused")

    @property
    def is_snoozed(self) -> bool:
        return self.is_open and (self.again_reason == "snooze" or bool(self.undo and self.undo.action == "snooze"))

    @property
    def repeats(self) -> bool:
        return self.schedule is not None and self.schedule.repeats

    @property
    def warns(self) -> bool:
        """It comes ahead of an event."""
        return self.schedule is not None and bool(self.schedule.ahead)

    @property
    def timed(self) -> bool:
        """It has a clock time, so it may wake a conversation or be pushed."""
        return self.schedule is not None and self.schedule.timed

    def gets_own_turn(self, reason: str) -> bool:
        """Whether a round for this reason is a bound one-shot's, which shares its wake with nothing."""
        return self.bound and reason != "nag" and (reason != "due" or self.scheduled_at is None)

    @property
    def has_own_title(self) -> bool:
        return self.title != title_from(self.text)

    @property
    def title_elsewhere(self) -> str | None:
        """A bound reminder's instruction is for its own conversation, and a title made from it would give it away."""
        return self.title if self.has_own_title or not self.bound else None


def sooner(one: datetime | None, other: datetime | None) -> datetime | None:
    return min(one, other) if one and other else one or other


def title_from(text: str) -> str:
    return shorten(one_line(text), _DERIVED_TITLE_CHARACTERS)

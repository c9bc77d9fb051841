"""What mindyou knows about one conversation."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from mindyou.model.event import Event, Host

# An event stands in for a lease this long, because hosts that cannot be woken hold none.
EVENT_LEASE = timedelta(minutes=5)
_SILENCE_BEFORE_GONE = timedelta(hours=1)


class Conversation(NamedTuple):
    owner: str
    id: str
    host: str
    attended: bool
    seen_at: datetime
    folder: str | None = None
    process: str | None = None
    resume_command: str | None = None
    ended: bool = False
    turn: Literal["typed", "automatic"] | None = None
    """What started the turn that is running; None when idle."""
    typed_at: datetime | None = None
    told_time_at: datetime | None = None
    lease_until: datetime | None = None
    """Renewed by the process that can wake it."""
    wakes: int = 0
    """Since the last typed prompt."""
    woken_through: int = 0
    """The newest delivery at the time of its last catch-up wake. Of the older ones, only its own one-shots wake it."""
    cleared_at: datetime | None = None
    """When the user cleared it, until the conversation that follows has taken its reminders."""
    can_hold: bool = False
    """Its host can refuse a tool call."""
    stop_condition: str | None = None
    """The words of the last typed prompt that say when to stop something, such as "until it is green"."""

    def after(self, event: Event, host: Host, now: datetime) -> "Conversation":
        """Return the conversation as this event leaves it."""
        seen = self._replace(
            host=host.name,
            attended=host.attended,
            can_hold=host.holds,
            seen_at=now,
            folder=event.folder or self.folder,
            process=host.process or self.process,
            resume_command=host.resume_command or self.resume_command,
            ended=event.kind == "end",
            cleared_at=now if event.kind == "end" and event.cleared else None,
        )
        if event.kind == "start":
            # Compaction can happen in the middle of a turn.
            return (seen if event.compacted else seen._replace(turn=None, woken_through=0))._replace(told_time_at=None)
        if event.kind == "prompt":
            return (
                seen._replace(turn="typed", typed_at=now, wakes=0) if event.typed else seen._replace(turn="automatic")
            )
        if event.kind == "end":
            return seen._replace(turn=None, lease_until=None)
        return seen._replace(turn=None) if event.kind == "output" else seen

    def can_be_woken(self, now: datetime) -> bool:
        return not self.ended and self.lease_until is not None and self.lease_until > now

    def is_in_use(self, now: datetime) -> bool:
        return not self.ended and now - self.seen_at < EVENT_LEASE

    def is_live(self, now: datetime) -> bool:
        return self.can_be_woken(now) or self.is_in_use(now)

    def is_gone(self, now: datetime) -> bool:
        """With no lease to lapse, only a long silence tells a closed conversation from an idle one."""
        if self.ended or self.lease_until is not None:
            return not self.is_live(now)
        return now - self.seen_at >= _SILENCE_BEFORE_GONE

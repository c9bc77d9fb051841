"""What mindyou knows about one conversation."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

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
    working: bool = False
    """The running turn has called a tool."""
    typed_at: datetime | None = None
    told_time_at: datetime | None = None
    lease_until: datetime | None = None
    """Renewed by the process that can wake it."""
    wakes: int = 0
    """Since the last typed prompt."""
    woken_through: int = 0
    """The id of the newest delivery that a shared wake has named or counted. Older ones do not wake it again."""
    cleared_at: datetime | None = None
    """When the user cleared it, until the conversation that follows has taken its reminders."""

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

"""What every use case works with: an open store, and one owner's view of it at one moment."""

from __future__ import annotations

import os
from _thread import allocate_lock
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from typing import TYPE_CHECKING

from mindyou.catalogue import Language, Phrase, say
from mindyou.engine.settings import loading
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NAME_CHARACTERS
from mindyou.model.settings import Settings
from mindyou.store import state
from mindyou.store.database import Database
from mindyou.store.opening import connect

if TYPE_CHECKING:
    from mindyou.model.schedule import Occasion, Schedule

Clock = Callable[[], datetime]
LOCAL = "local"
"""The default owner: the person at this machine or, on a server, its operator."""


def home_folder(home: str | os.PathLike[str] | None = None) -> str:
    return os.path.abspath(os.path.expanduser(home or os.environ.get("MINDYOU_HOME") or "~/.mindyou"))


class Runtime:
    """Lives as long as its process, and may be shared between threads. None means what the environment says."""

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        database_url: str | None = None,
        owner: str | None = None,
        clock: Clock | None = None,
        extra_rules: str | None = None,
        connect_later: bool = False,
    ) -> None:
        self.home = home_folder(home)
        self.owner = checked_owner(owner or os.environ.get("MINDYOU_OWNER") or LOCAL)
        extra_rules = extra_rules or os.environ.get("MINDYOU_REMINDERS_DIR")
        self.extra_rules = os.path.abspath(os.path.expanduser(extra_rules)) if extra_rules else None
        self.user_home = os.path.expanduser("~")
        self._clock = clock or (lambda: datetime.now(UTC))
        self.started_at = self.now()
        self.database_url = database_url or os.environ.get("MINDYOU_DATABASE_URL")
        self._opening = allocate_lock()
        self._db = None if connect_later else connect(self.home, self.database_url)

    @property
    def db(self) -> Database:
        """The store. With `connect_later`, the first use opens it."""
        if self._db is None:
            with self._opening:
                self._db = self._db or connect(self.home, self.database_url, later=True)
        return self._db

    def now(self) -> datetime:
        now = self._clock()
        if now.utcoffset() is None:
            raise MindyouError("invalid_argument", "reminders.naive_clock", field="clock")
        return now.astimezone(UTC).replace(microsecond=now.microsecond // 1000 * 1000)

    @property
    def is_shared(self) -> bool:
        """Whether the store is a database server, which other machines and owners may use too."""
        return self.db.shared

    def scope(self, owner: str | None = None) -> Scope:
        return Scope(self, self.owner if owner is None else checked_owner(owner))

    def close(self) -> None:
        if self._db:
            self._db.close()

    def __enter__(self) -> Runtime:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Scope:
    """One owner's view of the store at one moment. Make one for each operation. It is the lifecycle's `OwnerClock`."""

    def __init__(
        self, runtime: Runtime, owner: str, now: datetime | None = None, settings: Settings | None = None
    ) -> None:
        self.runtime = runtime
        self.owner = owner
        self.now = now or runtime.now()
        self.is_remote = False
        """It acts for a request from the network, which must never reach a project folder on this machine."""
        self.wording: Callable[[Phrase], str] | None = None
        """Set by a front end that words warnings in its own way."""
        self._settings = settings

    @property
    def db(self) -> Database:
        return self.runtime.db

    @property
    def settings(self) -> Settings:
        # Python 3.11's cached_property has one lock for all instances, which would deadlock with the store's.
        if self._settings is None:
            self._settings = loading.load(self.db, self.runtime.home, self.owner)
        return self._settings

    @property
    def is_on(self) -> bool:
        return state.is_on(self.db, self.owner)

    def at(self, moment: datetime) -> Scope:
        """The same view at another moment, for reading words as of when they were said."""
        return Scope(self.runtime, self.owner, moment, self.settings)

    def require_sound_config(self) -> None:
        """A default standing in for a setting that could not be read might give a wrong time."""
        if self.settings.faults:
            raise MindyouError("invalid_config", "setup.config_faulty", cause=self.settings.faults[0])

    def local(self, instant: datetime, zone: str | None = None) -> datetime:
        from zoneinfo import ZoneInfo

        return instant.astimezone(ZoneInfo(zone or self.settings.time_zone))

    @property
    def day_starts(self) -> time:
        return time.fromisoformat(self.settings.day_starts)

    def catch_up(self, schedule: Schedule, due: datetime, until: datetime) -> tuple[datetime, int, datetime | None]:
        from mindyou.schedule import occurrences

        return occurrences.catch_up(schedule, due, until)

    def next_after(self, schedule: Schedule, instant: datetime) -> datetime | None:
        from mindyou.schedule import occurrences

        return occurrences.next_after(schedule, instant)

    def occasion_at(self, schedule: Schedule, occurrence: datetime) -> Occasion:
        from mindyou.schedule import occurrences

        return occurrences.occasion_at(schedule, occurrence)

    def next_for_a_later_event(self, schedule: Schedule, after: datetime, event: datetime) -> datetime | None:
        from mindyou.schedule import occurrences

        return occurrences.next_for_a_later_event(schedule, after, event)

    def restarted(self, schedule: Schedule) -> Schedule:
        from mindyou.schedule import compose

        return compose.restarted(schedule, self.now)

    def next_day_start(self) -> datetime:
        return _next_at_clock(self.local(self.now), self.day_starts)

    def outside_quiet_hours(self, instant: datetime) -> datetime:
        """The instant itself or, if it falls in the quiet hours, their end."""
        if not self.settings.quiet_hours:
            return instant
        start, end = map(time.fromisoformat, self.settings.quiet_hours.split("-"))
        local = self.local(instant)
        quiet = start <= local.time() < end if start < end else not end <= local.time() < start
        return max(instant, _next_at_clock(local, end)) if quiet else instant

    def next_nag(self, seconds: int) -> datetime:
        """When a nag with this interval comes next: that long from now, or after the quiet hours."""
        return self.outside_quiet_hours(self.now + timedelta(seconds=seconds))

    def say(self, key: str, /, **values: object) -> str:
        return say(self.settings.language, key, **values)

    def warning(self, note: Phrase, language: Language | None = None) -> str:
        """Word a warning for the caller: in the front end's own way, or else in this language or the owner's."""
        return self.wording(note) if self.wording else note.say(language or self.settings.language)


def checked_owner(owner: str) -> str:
    if owner == state.EVERYONE or not 0 < len(owner) <= NAME_CHARACTERS or not owner.isprintable():
        raise MindyouError("invalid_argument", "reminders.bad_owner", field="owner", limit=NAME_CHARACTERS)
    return owner


def _next_at_clock(local: datetime, clock: time) -> datetime:
    day = local.date() + timedelta(days=local.time() >= clock)
    return datetime.combine(day, clock, local.tzinfo).astimezone(UTC)

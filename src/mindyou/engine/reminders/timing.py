"""Turning the ways of saying when into a schedule."""

from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from mindyou.catalogue import Phrase
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NAME_CHARACTERS
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import OnGap, Schedule
from mindyou.model.text import clean, shorten
from mindyou.model.trigger import Trigger
from mindyou.schedule import build, occurrences
from mindyou.schedule.zones import canonical_name, zone_named

_JUST_SAID = timedelta(hours=2)
_SELECTORS = ("when", "at", "after", "every", "daily", "cron", "rrule", "schedule")

Span = str | int | timedelta
"""A length of time: "30m", "3d", seconds, or a timedelta."""


class Timing(NamedTuple):
    """A time as a caller gave it: at most one selector (`when` to `schedule`), and the options that qualify it."""

    when: str | None = None
    at: str | datetime | None = None
    after: int | None = None
    every: int | None = None
    daily: str | None = None
    cron: str | None = None
    rrule: str | None = None
    schedule: Schedule | None = None
    weekdays: Sequence[int] = ()
    """Narrows `daily`."""
    time_zone: str | None = None
    on_gap: OnGap | None = None
    ahead: Span | Sequence[Span] | None = None
    after_done: Span | None = None
    exceptions: str | Sequence[str] | None = None
    """These three are for `additions` to apply. In an edit, an empty one removes what the reminder has."""

    @property
    def has_additions(self) -> bool:
        return (self.ahead, self.after_done, self.exceptions) != (None, None, None)

    @property
    def selectors(self) -> list[str]:
        return [name for name in _SELECTORS if getattr(self, name) is not None]


class Reading(NamedTuple):
    """A `Timing` once it is read: the schedule, its first occurrence, and the user's words for it."""

    schedule: Schedule | None
    first: datetime | None = None
    time_text: str | None = None
    notes: tuple[Phrase, ...] = ()
    """Guesses that were made."""
    trigger: Trigger | None = None
    """One that the same words named."""


def read(scope: Scope, timing: Timing, current: Schedule | None = None) -> Reading:
    """Read a timing, and raise if it is invalid or past.

    In an edit, `current` is the present schedule. It supplies the zone, and also the rule if there is no selector.
    """
    scope.require_sound_config()
    if len(timing.selectors) > 1:
        raise MindyouError(
            "invalid_selector", "reminders.several", field=timing.selectors[1], names=", ".join(timing.selectors)
        )
    if timing.weekdays and timing.daily is None:
        raise MindyouError("invalid_selector", "reminders.weekdays_alone", field="weekdays")
    zone, on_gap = zone_of(scope, timing, current), on_gap_of(timing, current)
    try:
        if timing.when is not None:
            return _from_words(scope, timing.when, zone, on_gap)
        schedule = _from_selector(scope, timing, zone) or (current and _moved(scope, current, zone))
        return reading_of(scope, schedule and schedule._replace(on_gap=on_gap))
    except MindyouError as error:
        error.field = error.field or next(iter(timing.selectors), None)
        raise


def in_zone(scope: Scope, timing: Timing, current: Schedule) -> Schedule:
    """The schedule with the zone and `on_gap` that a timing with no selector asks for. It may lie in the past."""
    scope.require_sound_config()
    return _moved(scope, current, zone_of(scope, timing, current))._replace(on_gap=on_gap_of(timing, current))


def reading_of(
    scope: Scope, schedule: Schedule | None, time_text: str | None = None, notes: tuple[Phrase, ...] = ()
) -> Reading:
    """The reading of a ready schedule. Raises if it has no occurrence to come."""
    return Reading(schedule, schedule and occurrences.first(schedule, scope.now), time_text or None, notes)


def zone_of(scope: Scope, timing: Timing, current: Schedule | None = None) -> str:
    """The zone that was given, or else the edited schedule's, or else the owner's."""
    if timing.time_zone is None:
        return current.zone if current else scope.settings.time_zone
    try:
        return canonical_name(zone_named(timing.time_zone).key)
    except MindyouError as error:
        error.field = "time_zone"
        raise


def on_gap_of(timing: Timing, current: Schedule | None = None) -> OnGap:
    """What to do with a time that a clock change skips: as given, or else as the schedule has it, or else skip."""
    if timing.on_gap not in (None, "skip", "shift"):
        raise MindyouError("invalid_rule", "reminders.bad_on_gap", field="on_gap")
    source = timing.schedule or current
    return timing.on_gap or (source.on_gap if source else "skip")


def date_push_time(scope: Scope, reminder: Reminder, occurrence: datetime) -> datetime | None:
    """When an occurrence that has no clock time is pushed: `push_dates_at` on its day, and never in the quiet hours.

    One that was set on the day itself waits two hours from then. None if the setting is off.
    """
    if scope.settings.push_dates_at == "off":
        return None
    day = scope.local(occurrence, reminder.schedule.zone if reminder.schedule else None).date()
    on_its_day = datetime.combine(day, time.fromisoformat(scope.settings.push_dates_at), scope.local(scope.now).tzinfo)
    set_today = [reminder.created_at + _JUST_SAID] if reminder.created_at > occurrence else []
    return scope.outside_quiet_hours(max(scope.now, on_its_day.astimezone(UTC), *set_today))


def unreadable(words: object, field: str) -> MindyouError:
    return MindyouError("unreadable_time", "reminders.unreadable", field=field, words=repr(shorten(str(words), 80)))


def _from_words(scope: Scope, words: str, zone: str, on_gap: OnGap) -> Reading:
    from mindyou.language.times import interval_in, parse_time

    if not isinstance(words, str) or len(words) > NAME_CHARACTERS:
        raise unreadable(words, "when")
    now, words = scope.local(scope.now, zone), clean(words).strip()
    when = parse_time(words, now=now, day_starts=scope.day_starts, on_gap=on_gap)
    if when is None:
        if on_gap == "skip" and parse_time(words, now=now, day_starts=scope.day_starts, on_gap="shift"):
            raise MindyouError("invalid_rule", "reminders.in_gap", words=repr(words), zone=zone)
        if (seconds := interval_in(words)) is not None:
            build.every(seconds, scope.now, zone)  # Refuses an interval that is too short.
        raise unreadable(words, "when")
    return reading_of(scope, when.schedule._replace(on_gap=on_gap), words, when.notes)


def _from_selector(scope: Scope, timing: Timing, zone: str) -> Schedule | None:
    if timing.at is not None:
        return build.at(timing.at, zone)
    if timing.after is not None:
        return build.after(timing.after, scope.now, zone)
    if timing.every is not None:
        return build.every(timing.every, scope.now, zone)
    if timing.daily is not None:
        clock = build.read_clock(timing.daily)
        return build.weekly(clock, list(timing.weekdays), zone) if timing.weekdays else build.daily(clock, zone)
    if timing.cron is not None:
        return build.cron(timing.cron, zone)
    if timing.rrule is not None:
        return build.rrule(timing.rrule, scope.now, zone)
    return timing.schedule


def _moved(scope: Scope, schedule: Schedule, zone: str) -> Schedule:
    """Change the zone. A calendar rule keeps its wall time, a date its day, and the rest their instants."""
    if zone == schedule.zone:
        return schedule
    if schedule.kind == "rrule":
        raise MindyouError("invalid_selector", "reminders.rrule_zone", field="time_zone")
    if schedule.kind == "at" and schedule.all_day and schedule.start:
        day = build.on_day(scope.local(schedule.start, schedule.zone).date(), zone, scope.day_starts)
        return day._replace(ahead=schedule.ahead)
    parts = tuple(_moved(scope, part, zone) for part in schedule.parts)
    from mindyou.schedule import revising

    return revising.rezoned(schedule._replace(zone=zone, parts=parts), schedule.zone)

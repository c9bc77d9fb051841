"""What a person adds to a time: warnings ahead, exceptions, a repeat from completion, and skipped occurrences."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from typing import NamedTuple

from mindyou.catalogue import Phrase, phrase
from mindyou.engine.reminders import timing
from mindyou.engine.reminders.timing import Reading, Timing
from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.limits import NAME_CHARACTERS, SCHEDULE_EXCEPTIONS
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Length, Schedule, Skip
from mindyou.model.text import clean
from mindyou.schedule import build, compose, lengths, occurrences, revising
from mindyou.schedule.moments import local_time
from mindyou.schedule.shown import shown

_NOTHING = ("", "0", "none", "无")


class Skipping(NamedTuple):
    """What a `skip` comes to."""

    schedule: Schedule
    first: datetime | None
    """The occurrence to wait for afterwards."""
    closes: bool
    """The occurrence that is open or snoozed is among those skipped."""
    notes: list[Phrase]


def for_new(scope: Scope, reading: Reading, asked: Timing) -> Reading:
    """The time of a new reminder, with what is asked for besides."""
    schedule = _with_additions(scope, reading.schedule, asked, timing.zone_of(scope, asked))
    return reading._replace(schedule=schedule, first=timing.reading_of(scope, schedule).first)


def for_edit(scope: Scope, reminder: Reminder, asked: Timing) -> Reading:
    """The schedule that an edit gives. Exceptions and warnings outlast a new time, and any that cannot is named."""
    since = min(reminder.scheduled_at or scope.now, scope.now)
    old = reminder.schedule and revising.without_past(reminder.schedule, since)
    if old is None:
        return for_new(scope, timing.read(scope, asked), asked)
    if asked.selectors or asked.weekdays:
        new, _, words, notes, _ = timing.read(scope, asked, old)
        assert new is not None
        new, is_whole = revising.carried_over(
            _without_replaced(old, asked), _counting_from_done(scope, old, new, asked)
        )
        notes += () if is_whole else (phrase("reminders.receipt_parts_dropped"),)
        notes += _left_behind(scope, reminder, old, new, asked)
    else:
        new, words, notes = timing.in_zone(scope, asked, _without_replaced(old, asked)), reminder.time_text, ()
    schedule = _with_additions(scope, new, asked, new.zone)
    is_due = old.start is not None and old.start <= scope.now and not (old.repeats and not old.interval)
    if is_due and schedule and schedule.start == old.start and (schedule.interval or old.interval):
        return Reading(schedule, old.start, words, notes)
    return timing.reading_of(scope, schedule, words, notes)


def skipping(scope: Scope, reminder: Reminder, when: object, to: object) -> Skipping:
    """Leave out the next event, or those that the words name. With `to`, the one event moves there instead."""
    schedule, now = reminder.schedule, scope.now
    if schedule is None or not schedule.repeats:
        raise MindyouError("invalid_rule", "reminders.skip_once", id=reminder.id)
    if schedule.interval:
        return _skipping_a_round(scope, reminder, schedule, when, to)
    held = reminder.occurrence_at if reminder.due_since or reminder.is_snoozed else None
    held_event = held and occurrences.occasion_at(schedule, held).event
    coming = occurrences.just_before(min(reminder.scheduled_at or now, now))
    since = min(coming, occurrences.just_before(held_event)) if held_event else coming
    skips, notes = (
        ([_next_event(scope, reminder, schedule, held_event)], []) if when is None else _named(scope, schedule, when)
    )
    events = revising.met(schedule, skips, since, 2)
    closes = bool(held_event and revising.met(schedule, skips, occurrences.just_before(held_event)) == [held_event])
    if not closes:
        events = revising.met(schedule, skips, coming, 2)
    if not events:
        raise MindyouError("not_found", "reminders.skip_nothing", field="when", id=reminder.id, words=shown(when))
    changed = compose.excepting(revising.without_past(schedule, since), skips)
    waited = occurrences.just_before(reminder.scheduled_at) if reminder.scheduled_at else max(held or now, now)
    if to is not None:
        if len(events) > 1:
            raise MindyouError("invalid_argument", "reminders.move_several", field="when", words=shown(when))
        changed = compose.with_extra(changed, [_moved_to(scope, schedule, events[0], to)])
        waited = min(waited, now)
    elif len(events) == 1:
        all_day = occurrences.is_all_day(schedule, events[0])
        notes.insert(
            0,
            phrase(
                "reminders.receipt_skipped",
                when=local_time(events[0], schedule.zone, reminder.language, all_day=all_day),
            ),
        )
    return Skipping(changed, occurrences.next_after(changed, waited), closes, notes)


def _with_additions(scope: Scope, schedule: Schedule | None, asked: Timing, zone: str) -> Schedule | None:
    with _blaming("after_done"):
        for length in _lengths([asked.after_done]):
            # A one-shot that is already due becomes the first occurrence as it is.
            now = (
                min(scope.now, occurrences.just_before(schedule.start))
                if schedule and schedule.start and (schedule.interval or not schedule.repeats)
                else scope.now
            )
            schedule = compose.after_done(length, now, zone, scope.day_starts, schedule)
    with _blaming("exceptions"):
        if words := _given(asked.exceptions):
            skips = [skip for each in words for skip in _exceptions(scope, each, zone)]
            schedule = compose.excepting(_required(schedule), skips)
    with _blaming("ahead"):
        if ahead := _lengths(asked.ahead):
            schedule = compose.warned(_required(schedule), [*ahead, Length()])
    return schedule


def _without_replaced(schedule: Schedule, asked: Timing) -> Schedule:
    """The schedule without what the edit gives anew. Skipped occurrences go only when all exceptions are removed."""
    if asked.ahead is not None:
        schedule = schedule._replace(ahead=())
    if asked.exceptions is not None and _given(asked.exceptions):
        schedule = schedule._replace(exceptions=tuple(skip for skip in schedule.exceptions if skip.instant))
    elif asked.exceptions is not None:
        schedule = schedule._replace(exceptions=(), extra=())
    if schedule.interval and asked.after_done is not None and not _given([asked.after_done]):
        return Schedule("at", schedule.zone, schedule.start, all_day=schedule.all_day)
    return schedule


def _left_behind(scope: Scope, reminder: Reminder, old: Schedule, new: Schedule, asked: Timing) -> tuple[Phrase, ...]:
    """A warning if one new time ends a series, or if words such as "4pm" take a one-shot from its later day."""
    if new.repeats or new.start is None or asked.after_done is not None:
        return ()
    if old.repeats:
        from mindyou.schedule.describe import describe

        return (phrase("reminders.receipt_series_ended", was=describe(old, reminder.language)),)
    if asked.when is None or old.start is None or not new.timed or new.start - scope.now > timedelta(days=1):
        return ()
    if new.kind == "after" or scope.local(new.start, new.zone).date() >= scope.local(old.start, new.zone).date():
        return ()
    was = local_time(old.start, old.zone, reminder.language, all_day=old.all_day)
    return (phrase("reminders.receipt_earlier_day", was=was),)


def _counting_from_done(scope: Scope, old: Schedule, new: Schedule, asked: Timing) -> Schedule:
    """One new time for a repeat from completion is only its next occurrence."""
    if old.interval is None or new.repeats or new.ahead or asked.after_done is not None:
        return new
    if new.all_day and not old.all_day and old.interval.clock is not None and new.start:
        new = build.at_local(scope.local(new.start, new.zone).date(), old.interval.clock, new.zone, "shift")
    return compose.after_done(old.interval._replace(clock=None), scope.now, new.zone, scope.day_starts, new)


def _given(value: object) -> list[object]:
    """One value or several, without those that mean "none"."""
    values = (
        list(value[: SCHEDULE_EXCEPTIONS + 1])
        if isinstance(value, list | tuple) and not isinstance(value, Length)
        else [value]
    )
    return [
        each
        for each in values
        if not (
            each is None or each == timedelta() or (type(each) in (str, int) and str(each).strip().lower() in _NOTHING)
        )
    ]


def _lengths(value: object) -> list[Length]:
    found = []
    for each in _given(value):
        found.append(lengths.read_length(each))
        if lengths.rough_seconds(found[-1]) < 0:
            raise MindyouError("invalid_rule", "schedule.bad_length", value=shown(each))
    return found


def _required(schedule: Schedule | None) -> Schedule:
    if schedule is None:
        raise MindyouError("invalid_selector", "reminders.addition_needs_time")
    return schedule


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except MindyouError as error:
        error.field = field
        raise


def _exceptions(scope: Scope, words: object, zone: str) -> list[Skip]:
    from mindyou.language.times import parse_exceptions

    is_words = isinstance(words, str) and len(words) <= NAME_CHARACTERS
    skips = parse_exceptions(clean(str(words)), now=scope.local(scope.now, zone)) if is_words else None
    if not skips:
        raise MindyouError("unreadable_time", "reminders.exceptions_unreadable", words=shown(words))
    return skips


def _next_event(scope: Scope, reminder: Reminder, schedule: Schedule, held_event: datetime | None) -> Skip:
    """The event that a warning or a snooze is for, or else the next that it would come for."""
    if held_event and held_event > scope.now:
        return Skip(instant=held_event)
    after = max(occurrences.just_before(reminder.scheduled_at or scope.now), scope.now)
    found = next(occurrences.occasions(schedule, after), None)
    if found is None:
        raise MindyouError("not_found", "reminders.skip_none_left", id=reminder.id)
    return Skip(instant=found.event)


def _named(scope: Scope, schedule: Schedule, when: object) -> tuple[list[Skip], list[Phrase]]:
    """The exceptions that `skip` adds for some words, each for one stretch only."""
    if isinstance(when, datetime):
        return [compose.checked_skip(Skip(instant=when))], []
    with _blaming("when"):
        asked = _exceptions(scope, when, schedule.zone)
    since = occurrences.counts_from(schedule, scope.now)
    skips = [each for skip in asked for each in revising.just_once(schedule, skip, since)]
    events = revising.met(schedule, skips, since - timedelta(days=1), 2) if skips else []
    notes = [phrase("reminders.receipt_skipped_once")] * (skips != asked and not _names_one_time(scope, str(when)))
    if len(events) == 1 and events[0] > since:
        return [Skip(instant=events[0])], notes
    return skips or asked, notes


def _names_one_time(scope: Scope, words: str) -> bool:
    """As "Friday" does, and "Fridays" does not."""
    from mindyou.language.times import parse_time

    read = parse_time(words, now=scope.local(scope.now), day_starts=scope.day_starts)
    return read is not None and not read.schedule.repeats


def _moved_to(scope: Scope, schedule: Schedule, event: datetime, to: object) -> datetime:
    """Where an event moves. A date alone keeps its clock time, and a clock time alone its date."""
    with _blaming("to"):
        given = Timing(at=to) if isinstance(to, datetime) else Timing(when=to if isinstance(to, str) else repr(to))
        target, first, *_ = timing.read(scope, given, schedule)
        if target is None or first is None or target.repeats:
            raise MindyouError("invalid_rule", "reminders.snooze_repeats")
        old, new = scope.local(event, schedule.zone), scope.local(first, schedule.zone)
        if schedule.all_day and not target.all_day:
            raise MindyouError("invalid_rule", "reminders.move_date_to_time")
        day = (
            old.date() if isinstance(to, str) and not target.all_day and _is_clock_alone(scope, to, new) else new.date()
        )
        moved = build.at_local(day, (old if target.all_day else new).time(), schedule.zone, "shift")
        return occurrences.first(moved._replace(all_day=schedule.all_day), scope.now)


def _is_clock_alone(scope: Scope, words: str, read: datetime) -> bool:
    """Such words mean today before that time, and tomorrow after it."""
    from mindyou.language.times import parse_time

    today = scope.now.astimezone(read.tzinfo).date()
    moments = (datetime.combine(today, clock, read.tzinfo) for clock in (scope.day_starts, time(23, 59, 59)))
    early, late = (parse_time(words, now=moment, day_starts=scope.day_starts) for moment in moments)
    return bool(
        early
        and late
        and early.schedule.kind == "at"
        and early.time == late.time
        and (late.date - early.date).days == 1
    )


def _skipping_a_round(scope: Scope, reminder: Reminder, schedule: Schedule, when: object, to: object) -> Skipping:
    """A repeat from completion has one occurrence, and goes on as if that had been done on time."""
    if when is not None or to is not None:
        raise MindyouError("invalid_argument", "reminders.skip_after_done", field="when", id=reminder.id)
    changed = compose.restarted(schedule, max(reminder.scheduled_at or scope.now, scope.now))
    return Skipping(changed, occurrences.next_after(changed, scope.now), True, [])

"""How a reminder and its time are named on the phone."""

from datetime import datetime

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import views
from mindyou.engine.runtime import Scope
from mindyou.language.phrasing import spoken_date
from mindyou.model.reminder import Reminder
from mindyou.model.text import one_line
from mindyou.schedule import occurrences


def named(reminder: Reminder, language: Language) -> str:
    """The reminder's id and title. A bound one with no title of its own is untitled, to hide its instruction."""
    title = reminder.title_elsewhere or say(language, "digest.untitled")
    return f"{'⭐ ' if reminder.important else ''}#{reminder.id} {one_line(title)}"


def moment(scope: Scope, instant: datetime, reminder: Reminder | None, language: Language, timed: bool = True) -> str:
    """`today at 15:00`, `明天`. A clock time is the owner's, followed by the reminder's own if its zone differs."""
    zone = reminder.schedule.zone if reminder and reminder.schedule else scope.settings.time_zone
    there = scope.local(instant, zone)
    # A date with no clock time is a date in its own zone.
    local, today = (scope.local(each, None if timed else zone) for each in (instant, scope.now))
    day = spoken_date(local.date(), today.date(), language, counts_days=False)
    if not timed:
        return day
    key = "replies.day_and_clock" if local.utcoffset() == there.utcoffset() else "replies.day_and_two_clocks"
    return say(language, key, day=day, clock=f"{local:%H:%M}", there=f"{there:%H:%M}", zone=zone)


def event_time(scope: Scope, reminder: Reminder, event: datetime, language: Language) -> str:
    """The moment of an event that the reminder warns of."""
    is_date = reminder.schedule is not None and occurrences.is_all_day(reminder.schedule, event)
    return moment(scope, event, reminder, language, timed=not is_date)


def next_time(scope: Scope, reminder: Reminder, language: Language) -> str | None:
    """When it next comes up, or None if that is at no set time."""
    if reminder.is_snoozed and reminder.raise_at:
        return moment(scope, reminder.raise_at, reminder, language, timed=False)
    if reminder.next_at is None:
        return None
    timed = reminder.next_at == reminder.again_at or not views.is_date_only(reminder, reminder.next_at)
    return moment(scope, reminder.next_at, reminder, language, timed)

"""How a reminder and its time are named on the phone."""

from datetime import datetime

from mindyou.catalogue import Language, say
from mindyou.engine.reminders import views
from mindyou.engine.runtime import Scope
from mindyou.language.phrasing import spoken_date
from mindyou.model.reminder import Reminder
from mindyou.model.text import one_line


def named(reminder: Reminder, language: Language) -> str:
    """The reminder's id and title. A bound one with no title of its own is untitled, to hide its instruction."""
    title = reminder.title_elsewhere or say(language, "digest.untitled")
    return f"{'⭐ ' if reminder.important else ''}#{reminder.id} {one_line(title)}"


def moment(scope: Scope, instant: datetime, reminder: Reminder | None, language: Language, timed: bool = True) -> str:
    """`today at 15:00`, `明天`. A reminder that keeps another zone is given in that zone, which is named."""
    zone = reminder.schedule.zone if reminder and reminder.schedule else scope.settings.time_zone
    local = scope.local(instant, zone)
    day = spoken_date(local.date(), scope.local(scope.now, zone).date(), language, counts_days=False)
    if not timed:
        return day
    clock = f"{local:%H:%M}" if local.utcoffset() == scope.local(instant).utcoffset() else f"{local:%H:%M} {zone}"
    return say(language, "replies.day_and_clock", day=day, clock=clock)


def next_time(scope: Scope, reminder: Reminder, language: Language) -> str | None:
    """When it next comes up, or None if that is at no set time."""
    if reminder.is_snoozed and reminder.raise_at:
        return moment(scope, reminder.raise_at, reminder, language, timed=False)
    if reminder.next_at is None:
        return None
    timed = reminder.next_at == reminder.again_at or not views.is_date_only(reminder, reminder.next_at)
    return moment(scope, reminder.next_at, reminder, language, timed)

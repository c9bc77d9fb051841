"""A reminder's time, status and schedule in words, the same in the terminal and on the page."""

from datetime import datetime

from mindyou.catalogue import Language, say
from mindyou.engine.runtime import Scope
from mindyou.model.reminder import Reminder
from mindyou.schedule.describe import describe
from mindyou.schedule.moments import local_time, relative


def moment(scope: Scope, reminder: Reminder, instant: datetime, language: Language, zone_too: bool = False) -> str:
    """Local and relative. The zone is named whenever it is not the owner's."""
    zone = reminder.schedule.zone if reminder.schedule else scope.settings.time_zone
    all_day = not reminder.timed and instant != reminder.again_at
    wall = local_time(instant, zone, language, all_day=all_day)
    if zone_too or zone != scope.settings.time_zone:
        wall = f"{wall} {zone}"
    return say(language, "cli.moment", wall=wall, distance=distance(scope, instant, zone, all_day, language))


def status(scope: Scope, reminder: Reminder, language: Language) -> str:
    if reminder.status != "active":
        return say(language, f"cli.status_{reminder.status}")
    since = reminder.due_since or reminder.next_at
    if since is None or since > scope.now:
        return say(language, "cli.status_snoozed" if reminder.again_reason == "snooze" else "cli.status_active")
    overdue = reminder.schedule and scope.local(since).date() < scope.local(scope.now).date()
    return say(language, "cli.status_overdue" if overdue else "cli.status_due")


def schedule_words(reminder: Reminder, language: Language) -> str:
    if reminder.schedule and reminder.repeats:
        return describe(reminder.schedule, language)
    if reminder.until_done:
        return say(language, "cli.until_done")
    return say(language, "cli.once") if reminder.schedule else reminder.time_text or say(language, "cli.undated")


def distance(scope: Scope, instant: datetime, zone: str, all_day: bool, language: Language) -> str:
    if not all_day:
        return relative(instant, scope.now, language)
    days = (scope.local(instant, zone).date() - scope.local(scope.now, zone).date()).days
    key = {-1: "cli.yesterday", 0: "cli.today", 1: "cli.tomorrow"}.get(days)
    return say(language, key or ("cli.in_days" if days > 0 else "cli.days_ago"), days=abs(days))

"""The snoozes that the page offers for a reminder."""

from datetime import timedelta
from typing import NamedTuple

from mindyou.engine.runtime import Scope
from mindyou.model.reminder import Reminder


class Snooze(NamedTuple):
    label: str
    words: str
    """As the engine reads them."""
    is_usual: bool
    """The first of these is the one-click snooze."""


def offered(scope: Scope, reminder: Reminder) -> list[Snooze]:
    """Only those that would make it later."""
    if reminder.status != "active":
        return []
    comes = reminder.due_since or reminder.next_at or scope.now
    ahead = comes - scope.now
    days = (scope.local(min(comes, scope.now + timedelta(days=8))).date() - scope.local(scope.now).date()).days
    choices = (
        ("page.snooze_minutes", "in 10 minutes", reminder.timed and ahead < timedelta(minutes=10)),
        ("page.snooze_hour", "in 1 hour", reminder.timed and ahead < timedelta(hours=1)),
        ("page.snooze_tomorrow", "tomorrow", days < 1),
        ("page.snooze_week", "in 7 days", days < 7),
    )
    return [Snooze(scope.say(key), words, key != "page.snooze_minutes") for key, words, later in choices if later]

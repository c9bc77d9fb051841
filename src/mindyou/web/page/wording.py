"""How the page words times, reminders and conversations. Templates get a `Wording` as `words`."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from mindyou.catalogue import sentences
from mindyou.engine.reminders import browsing, views
from mindyou.engine.reminders.browsing import MOST_COUNTED, ConversationSummary
from mindyou.engine.reminders.views import cause_in_words
from mindyou.engine.runtime import Scope
from mindyou.model.delivery import Delivery
from mindyou.model.finding import Finding
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.schedule import occurrences, wall
from mindyou.schedule.describe import describe
from mindyou.schedule.moments import relative
from mindyou.schedule.zones import zone_named

_NEAR_DAYS = {-1: "cli.yesterday", 0: "cli.today", 1: "cli.tomorrow"}
_LONGEST_WHOLE_ID = 24
_SHORT_ID = 8


class When(NamedTuple):
    """A time as the page shows it: a label such as "Tomorrow 09:00", and a distance such as "in 14 h"."""

    label: str
    distance: str
    """Empty where it would only repeat the label."""


class Snooze(NamedTuple):
    """One choice in the snooze menu."""

    label: str
    words: str
    """The time words to send to the engine, such as "in 1 hour"."""
    is_usual: bool
    """The first choice with this set is used for the one-click snooze button."""


def capitalised(sentence: str) -> str:
    """Capitalise a sentence, unless it starts with an identifier such as a file name or a setting."""
    return sentence[0].upper() + sentence[1:] if re.match("[a-z]+( |,|$)", sentence) else sentence


class Wording:
    """Formats values in one owner's language and zone, for one request."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._language = scope.settings.language
        self._zone = scope.settings.time_zone
        self._names: dict[str, str] = {}

    def moment(self, instant: datetime, zone: str | None = None, all_day: bool = False) -> str:
        """Format an instant like "Tomorrow 09:00", in the owner's zone unless another is given."""
        local = wall.local(instant, zone_named(zone or self._zone))
        # Use a date for times in another zone, whose "tomorrow" may be the reader's today.
        day = self._day(local.date(), by_name=all_day or zone in (None, self._zone))
        return day if all_day else f"{day} {wall.clock_text(local.time().replace(second=0, microsecond=0))}"

    def is_date_only(self, schedule: Schedule, occurrence: datetime) -> bool:
        return occurrences.is_date_only(schedule, occurrence)

    def distance(self, instant: datetime) -> str:
        return relative(instant, self._scope.now, self._language)

    def when(self, reminder: Reminder) -> When | None:
        """Return the time to show in a row: when it fell due, comes next or was closed. None if paused or undated."""
        if not reminder.is_open:
            return When(self.moment(reminder.closed_at), "") if reminder.closed_at else None
        instant = reminder.due_since or reminder.next_at
        if reminder.schedule is None or reminder.status == "paused" or instant is None:
            return None
        if instant <= self._scope.now and (event := views.event_of(reminder)):
            # Once it has warned, what matters is when the event is.
            return self.occurrence(reminder._replace(schedule=reminder.schedule._replace(ahead=())), event)
        return self.occurrence(reminder, instant)

    def occurrence(self, reminder: Reminder, instant: datetime) -> When:
        """Format one occurrence. A reminder with no clock time shows only its day."""
        if reminder.schedule is None or instant == reminder.again_at or not views.is_date_only(reminder, instant):
            return When(self.moment(instant), self.distance(instant))
        zone = reminder.schedule.zone
        label = self.moment(instant, zone, all_day=True)
        distance = views.distance(self._scope, instant, zone, True, self._language)
        return When(label, "" if capitalised(distance) == label else distance)

    def receipt(self, key: str, reminder: Reminder) -> str:
        """Return the message `key` about a reminder, followed by its next time if it has one."""
        done = self._scope.say(key, title=reminder.title)
        return f"{done} · {self.occurrence(reminder, reminder.next_at).label}" if reminder.next_at else done

    def status(self, reminder: Reminder) -> str:
        return capitalised(views.status(self._scope, reminder, self._language))

    def schedule(self, reminder: Reminder) -> str:
        """Describe a reminder's schedule, with its zone if that is not the owner's."""
        if reminder.timed and reminder.schedule and reminder.schedule.zone != self._zone:
            return f"{self.described(reminder.schedule)} · {reminder.schedule.zone}"
        return capitalised(views.schedule_words(reminder, self._language))

    def described(self, schedule: Schedule) -> str:
        return capitalised(describe(schedule, self._language))

    def can_be_done(self, reminder: Reminder) -> bool:
        """Whether to offer Done: the reminder is active and, if it repeats, an occurrence has come due."""
        has_come = reminder.due_since or reminder.again_at or (reminder.next_at or self._scope.now) <= self._scope.now
        any_time = not reminder.repeats or (reminder.schedule and reminder.schedule.interval)
        return reminder.status == "active" and bool(has_come or any_time)

    def snoozes(self, reminder: Reminder) -> list[Snooze]:
        return _offered_snoozes(self._scope, reminder)

    def conversation(self, conversation_id: str) -> str:
        """Return the display name for a conversation id."""
        if conversation_id not in self._names:
            self._names[conversation_id] = self.name(browsing.conversation_summary(self._scope, conversation_id))
        return self._names[conversation_id]

    def name(self, summary: ConversationSummary) -> str:
        """Return the name of a conversation's project folder, or else its short id. The path may be a Windows one."""
        folder = (summary.conversation and summary.conversation.folder) or ""
        return re.split(r"[/\\]", folder.rstrip("/\\"))[-1] or self.short_id(summary.id)

    def open_count(self, summary: ConversationSummary) -> str:
        count = summary.open_count if summary.open_count < MOST_COUNTED else f"{MOST_COUNTED - 1}+"
        return self._scope.say("page.one_open" if count == 1 else "page.many_open", count=count)

    def soonest_first(self, reminders: list[Reminder]) -> list[Reminder]:
        return sorted(reminders, key=lambda each: each.due_since or each.next_at or wall.LAST_INSTANT)

    def topic(self, finding: Finding) -> str:
        """Return the heading for a `doctor` finding. A host has no translation, so its own name is used."""
        return sentences(self._language, "page").get(f"settings_topic_{finding.topic}", finding.topic)

    def short_id(self, conversation: str) -> str:
        return conversation if len(conversation) <= _LONGEST_WHOLE_ID else conversation[:_SHORT_ID]

    def cause(self, delivery: Delivery) -> str:
        return cause_in_words(delivery.cause, self._language) if delivery.cause else ""

    def _day(self, day: date, by_name: bool) -> str:
        say, today = self._scope.say, self._scope.local(self._scope.now).date()
        if by_name and (near := _NEAR_DAYS.get((day - today).days)):
            return capitalised(say(near))
        return say(
            "page.day" if day.year == today.year else "page.day_and_year",
            weekday=say("schedule.short_weekday_names").split("|")[day.weekday()],
            month=say("page.short_months").split("|")[day.month - 1],
            day=day.day,
            year=day.year,
        )


def _offered_snoozes(scope: Scope, reminder: Reminder) -> list[Snooze]:
    """Return the snooze choices that would make an active reminder come later than it does now."""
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

"""How the page words times, reminders and conversations. Templates get a `Wording` as `words`."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from mindyou.catalogue import Phrase, sentences
from mindyou.engine.reminders import browsing, trigger_words, views
from mindyou.engine.reminders.browsing import MOST_COUNTED, ConversationSummary
from mindyou.engine.reminders.views import cause_in_words
from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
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
_TELLING_ID = 4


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
    length: str
    """Shown on the one-click button, which is for the first choice that has one."""


class Piece(NamedTuple):
    """A stretch of a typed sentence."""

    text: str
    is_marked: bool


def reworded(note: Phrase) -> Phrase:
    """Return the page's own sentence for an engine's that names a flag, a key or a command. Others are kept.

    The page's sentence for `topic.name` is `page.for_topic_name`.
    """
    own = f"for_{note.key.replace('.', '_')}"
    values = {name: reworded(value) if isinstance(value, Phrase) else value for name, value in note.values.items()}
    return Phrase(f"page.{own}" if own in sentences("en", "page") else note.key, values)


def marked(sentence: str, words: Sequence[str]) -> list[Piece]:
    """Split a sentence at these words. Empty if it has none of them."""
    pattern = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    parts = re.split(f"({pattern})", sentence, flags=re.IGNORECASE) if pattern else []
    return [Piece(part, bool(number % 2)) for number, part in enumerate(parts)] if len(parts) > 1 else []


def capitalised(sentence: str) -> str:
    """Capitalise a sentence, unless it starts with an identifier such as a file name or a setting."""
    return sentence[0].upper() + sentence[1:] if re.match("[a-z]+( |,|$)", sentence) else sentence


class Wording:
    """Formats values in one owner's language and zone, for one request."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._language = scope.settings.language
        self._zone = scope.settings.time_zone
        self._homes: dict[str, Conversation | None] = {}
        self._namesakes: Counter[str] | None = None

    def moment(self, instant: datetime, zone: str | None = None, all_day: bool = False) -> str:
        """Format an instant like "Tomorrow 09:00", in the owner's zone unless another is given."""
        local = wall.local(instant, zone_named(zone or self._zone))
        # Use a date for times in another zone, whose "tomorrow" may be the reader's today.
        day = self._day(local.date(), by_name=all_day or zone in (None, self._zone))
        return day if all_day else f"{day} {wall.clock_text(local.time().replace(second=0, microsecond=0))}"

    def own_time(self, instant: datetime) -> str:
        """Format an instant in the owner's zone, and name that zone: "Today 22:00 Shanghai"."""
        return f"{self.moment(instant)} {self._zone.rpartition('/')[2].replace('_', ' ')}"

    def day(self, day: date) -> str:
        return self._day(day, by_name=False)

    def clock(self, instant: datetime) -> str:
        return f"{self._scope.local(instant):%H:%M}"

    def is_date(self, schedule: Schedule, instant: datetime) -> bool:
        return occurrences.is_date_only(schedule, instant)

    def countdown(self, reminder: Reminder) -> str | None:
        return views.countdown(self._scope, reminder, self._language) if reminder.is_open else None

    def trigger(self, reminder: Reminder) -> str | None:
        """Return what the reminder waits for, or else what came of that. None if it has no trigger."""
        return trigger_words.waits_for(reminder, self._language) or trigger_words.came_by(reminder, self._language)

    def distance(self, instant: datetime) -> str:
        return relative(instant, self._scope.now, self._language)

    def when(self, reminder: Reminder) -> When | None:
        """Return the time to show in a row: when it fell due, comes next or was closed. None if paused or undated."""
        if not reminder.is_open:
            return When(self.moment(reminder.closed_at), "") if reminder.closed_at else None
        instant = reminder.due_since or reminder.next_at
        if not (reminder.schedule or reminder.outcome) or reminder.status == "paused" or instant is None:
            return None
        if reminder.schedule and instant <= self._scope.now and (event := views.event_of(reminder)):
            # Once it has warned, what matters is when the event is.
            return self.occurrence(reminder._replace(schedule=reminder.schedule._replace(ahead=())), event)
        return self.occurrence(reminder, instant)

    def occurrence(self, reminder: Reminder, instant: datetime) -> When:
        """Format one occurrence. A reminder with no clock time shows only its day."""
        if reminder.schedule is None or instant == reminder.again_at or not views.is_date_only(reminder, instant):
            is_foreign = reminder.schedule is not None and reminder.schedule.zone != self._zone
            return When(self.own_time(instant) if is_foreign else self.moment(instant), self.distance(instant))
        zone = reminder.schedule.zone
        label = self.moment(instant, zone, all_day=True)
        distance = views.distance(self._scope, instant, zone, True, self._language)
        return When(label, "" if capitalised(distance) == label else distance)

    def receipt(self, key: str, reminder: Reminder) -> str:
        """Return the message `key` about a reminder, followed by its next time if it has one."""
        done = self._scope.say(key, title=reminder.title)
        return f"{done} · {self.occurrence(reminder, reminder.next_at).label}" if reminder.next_at else done

    def status(self, reminder: Reminder) -> str:
        if reminder.is_snoozed and reminder.status == "active" and not reminder.due_since:
            return capitalised(self._scope.say("cli.status_snoozed"))
        return capitalised(views.status(self._scope, reminder, self._language))

    def schedule(self, reminder: Reminder) -> str:
        """Describe a reminder's schedule, with its zone if that is not the owner's."""
        if reminder.timed and reminder.schedule and reminder.schedule.zone != self._zone and not reminder.trigger:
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
        """Return its folder's name, or else its short id. A name that recent ones share gets part of the id."""
        if self._namesakes is None:
            recent = browsing.recent_conversations(self._scope)
            self._homes |= {each.id: each for each in recent}
            self._namesakes = Counter(map(_folder_name, recent))
        name = _folder_name(self._home(conversation_id))
        if not name:
            return self.short_id(conversation_id)
        # The end of an id, since some hosts begin theirs with the time.
        return f"{name} ·{conversation_id[-_TELLING_ID:]}" if self._namesakes[name] > 1 else name

    def is_stranded(self, reminder: Reminder) -> bool:
        """Whether it can come up only in a conversation that has gone."""
        home = self._home(reminder.conversation) if reminder.conversation and reminder.bound else None
        return reminder.is_open and home is not None and home.is_gone(self._scope.now)

    def resume_command(self, conversation: Conversation) -> str:
        """Return the command that resumes a conversation from any folder. A host looks for it in the present one."""
        folder, command = conversation.folder, conversation.resume_command or ""
        if not folder:
            return command
        return f"cd {shlex.quote(folder)} && {command}" if folder.startswith("/") else f'pushd "{folder}" && {command}'

    def _home(self, conversation_id: str) -> Conversation | None:
        if conversation_id not in self._homes:
            self._homes[conversation_id] = browsing.conversation(self._scope, conversation_id)
        return self._homes[conversation_id]

    def open_count(self, summary: ConversationSummary) -> str:
        count = summary.open_count if summary.open_count < MOST_COUNTED else f"{MOST_COUNTED - 1}+"
        return self._scope.say("page.one_open" if count == 1 else "page.many_open", count=count)

    def finding(self, finding: Finding) -> str:
        return self._scope.warning(finding.message)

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


def _folder_name(conversation: Conversation | None) -> str:
    """The path may be a Windows one."""
    return re.split(r"[/\\]", ((conversation and conversation.folder) or "").rstrip("/\\"))[-1]


def _offered_snoozes(scope: Scope, reminder: Reminder) -> list[Snooze]:
    """Return the snooze choices that would make an active reminder come later than it does now."""
    if reminder.status != "active" or reminder.armed:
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
    return [
        Snooze(scope.say(key), words, "" if key == "page.snooze_minutes" else scope.say(f"{key}_length"))
        for key, words, later in choices
        if later
    ]

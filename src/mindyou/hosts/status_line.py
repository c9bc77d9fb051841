"""One line for a host's status bar: the next reminder, and how many are open."""

import contextlib
import os
import threading

from mindyou.engine.reminders import browsing, trigger_words
from mindyou.engine.runtime import Scope
from mindyou.engine.tools import results
from mindyou.model.reminder import Reminder
from mindyou.model.text import one_line, shorten
from mindyou.schedule.moments import local_time, relative
from mindyou.schedule.occurrences import is_date_only

_TITLE_CHARACTERS = 40
_TRIGGER_CHARACTERS = 60
_STDIN_TIMEOUT_SECONDS = 0.2


def is_asked_by_host() -> bool:
    """Whether stdin holds a host's JSON payload.

    It waits only briefly, because a shell prompt or tmux may leave stdin open and write nothing.
    """
    received: list[bytes] = []

    def read() -> None:
        with contextlib.suppress(OSError):
            while chunk := os.read(0, 1 << 16):
                received.append(chunk)

    if not os.isatty(0):
        reader = threading.Thread(target=read, daemon=True)
        reader.start()
        reader.join(_STDIN_TIMEOUT_SECONDS)
    return b'"session_id"' in b"".join(received)


def line(scope: Scope) -> str:
    """Return the status line, or "" if mindyou is on and no reminder is open."""
    if not scope.is_on:
        return scope.say("hosts.status_off")
    count = browsing.count_open(scope)
    ahead = browsing.agenda(scope, browsing.Query(show="enabled")).items
    dated = [reminder for reminder in ahead if reminder.schedule and reminder.status == "active"]
    # A to-do can stay open for weeks, and must not hide what comes next for all that time.
    first = min(dated, key=lambda reminder: bool(reminder.until_done and reminder.due_since), default=None)
    triggered = [reminder for reminder in ahead if reminder.trigger and reminder.status == "active"]
    first = next((each for each in triggered if each.due_since), first) or next(iter(triggered), None)
    if first is None:
        return scope.say("hosts.status_count", count=count) if count else ""
    title = shorten(one_line(first.title), _TITLE_CHARACTERS)
    return scope.say("hosts.status_next", title=title, when=_when(scope, first), count=count)


def _when(scope: Scope, reminder: Reminder) -> str:
    schedule, at = reminder.schedule, results.due_at(reminder)
    if at is None and (words := trigger_words.waits_for(reminder, scope.settings.language)):
        return shorten(one_line(words), _TRIGGER_CHARACTERS)
    if schedule is None or at is None or at <= scope.now:
        return scope.say("hosts.status_due")
    if is_date_only(schedule, at):
        return local_time(at, schedule.zone, scope.settings.language, all_day=True)
    return relative(at, scope.now, scope.settings.language)

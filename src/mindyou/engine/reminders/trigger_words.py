"""Saying in words what a reminder waits for, and what made it due."""

import os

from mindyou.catalogue import Language, say
from mindyou.model.reminder import Reminder
from mindyou.model.trigger import Outcome


def waits_for(reminder: Reminder, language: Language) -> str | None:
    """Return its trigger in words, such as "before `commit` is next run, in shop". None unless it waits for one."""
    trigger = reminder.trigger
    if trigger is None or not reminder.armed:
        return None
    if reminder.is_watching and not reminder.has_watcher:
        return say(language, "watches.ended_unwatched", value=trigger.value)
    words = say(language, f"triggers.waits_{trigger.kind}", value=trigger.value)
    if trigger.kind in ("path", "command") and reminder.project:
        return say(language, "triggers.in_project", words=words, project=project_name(reminder))
    return words


def came_by(reminder: Reminder, language: Language) -> str | None:
    """Return which came first, its trigger or its time. None if it has no trigger, or neither has come."""
    trigger, outcome = reminder.trigger, reminder.outcome
    if trigger is None or outcome is None:
        return None
    if outcome.by == "time":
        awaited = say(language, f"triggers.waits_{trigger.kind}", value=trigger.value)
        return say(language, "triggers.time_came_first", words=awaited)
    if outcome.ended:
        return _how_it_ended(trigger.value, outcome, language)
    return say(language, f"triggers.happened_{trigger.kind}", value=trigger.value)


def _how_it_ended(watched: str | None, outcome: Outcome, language: Language) -> str:
    from mindyou.schedule.moments import duration

    took, code = duration(outcome.seconds or 0, language), outcome.exit_code
    words = say(language, f"watches.ended_{outcome.ended}", value=watched, took=took)
    if code is None:
        return words
    key = "last_exit_code" if outcome.ended != "exited" else "exit_code" if code >= 0 else "killed"
    return say(language, f"watches.{key}", words=words, code=code, signal=-code)


def project_name(reminder: Reminder) -> str | None:
    return reminder.project and os.path.basename(reminder.project)

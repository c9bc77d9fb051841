"""Saying in words what a reminder waits for, and what made it due."""

import os

from mindyou.catalogue import Language, say
from mindyou.model.reminder import Reminder


def waits_for(reminder: Reminder, language: Language) -> str | None:
    """Return its trigger in words, such as "before `commit` is next run, in shop". None unless it waits for one."""
    trigger = reminder.trigger
    if trigger is None or not reminder.armed:
        return None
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
    return say(language, f"triggers.happened_{trigger.kind}", value=trigger.value)


def project_name(reminder: Reminder) -> str | None:
    return reminder.project and os.path.basename(reminder.project)

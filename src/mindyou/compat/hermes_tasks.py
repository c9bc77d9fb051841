"""The Hermes digest's `tasks.py`: its four calls, on mindyou's to-dos."""

from collections.abc import Callable
from datetime import date, datetime
from typing import TypedDict

from mindyou.engine.reminders import actions, creating, lookup
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Reading
from mindyou.engine.runtime import Runtime, Scope
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.schedule import build

_STATUSES = {
    "active": "pending",
    "paused": "pending",
    "done": "completed",
    "ended": "completed",
    "cancelled": "cancelled",
}


class Task(TypedDict):
    id: int
    content: str
    task_date: str | None
    status: str
    priority: int
    recurring: int


def add_task(content: str, task_date: date | str | None = None, priority: int = 0, recurring: bool = False) -> int:
    """Add a to-do and return its id. With no date it is for today or, if `recurring`, for every day until closed.

    The content is kept as it is, and never read for a time. A date in the past makes it overdue.
    """
    if not isinstance(priority, int):
        raise MindyouError("invalid_argument", "digest.bad_priority", field="priority")
    with Runtime() as runtime:
        scope = runtime.scope()
        scope.require_sound_config()
        reading = Reading(None) if recurring and task_date is None else _dated(scope, task_date)
        new = NewReminder(content, until_done=True, important=priority > 0)
        return creating.keep(scope, creating.plan(scope, new, reading)).id


def complete_task(task_id: int) -> bool:
    """Mark a task done, and return whether it was pending. An id that does not exist is refused."""
    return _close(task_id, actions.done)


def cancel_task(task_id: int) -> bool:
    """Cancel a task, and return whether it was pending. An id that does not exist is refused."""
    return _close(task_id, actions.cancel)


def list_tasks(status: str | None = "pending") -> list[Task]:
    """List the tasks with this status, or all for None. Important ones come first, then by id."""
    if status not in (None, *_STATUSES.values()):
        raise MindyouError("invalid_argument", "digest.bad_status", field="status")
    with Runtime() as runtime:
        scope = runtime.scope()
        todos = [each for each in lookup.everything(scope, closed_too=status != "pending") if each.until_done]
        tasks = [_task(scope, todo) for todo in sorted(todos, key=lambda todo: (not todo.important, todo.id))]
    return [task for task in tasks if status in (None, task["status"])]


def _dated(scope: Scope, day: date | str | None) -> Reading:
    day = scope.local(scope.now) if day is None else day
    try:
        schedule = build.on_day(
            day.date() if isinstance(day, datetime) else day, scope.settings.time_zone, scope.day_starts
        )
    except MindyouError as error:
        error.field = "task_date"
        raise
    return Reading(schedule, schedule.start)


def _close(task_id: int, how: Callable[[Scope, int], Reminder]) -> bool:
    with Runtime() as runtime:
        scope = runtime.scope()
        was_pending = lookup.get(scope, task_id).is_open
        if was_pending:
            how(scope, task_id)
        return was_pending


def _task(scope: Scope, todo: Reminder) -> Task:
    due = todo.due_since or todo.again_at or todo.scheduled_at or todo.occurrence_at
    return Task(
        id=todo.id,
        content=todo.text,
        task_date=scope.local(due, todo.schedule.zone).date().isoformat() if todo.schedule and due else None,
        status=_STATUSES[todo.status],
        priority=int(todo.important),
        recurring=int(todo.schedule is None or todo.repeats),
    )

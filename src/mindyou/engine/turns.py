"""Whose reminders fire next. Owners take turns of one batch, so that one's burst cannot starve the others."""

import contextlib
from collections import deque
from collections.abc import Iterator, Sequence
from datetime import datetime
from weakref import WeakKeyDictionary

from mindyou.engine.runtime import Runtime
from mindyou.model.limits import ACTIVE_REMINDERS
from mindyou.store import reminders

Turn = list[str]
"""Owners whose due reminders fit one batch, or one owner who fills it."""

# A census is too dear to take for every batch. It sees past any one owner's burst, and is good for this many turns
# or until each owner in it has had one.
_COUNTED = 2 * ACTIVE_REMINDERS
_TURNS = 20

_queues: WeakKeyDictionary[Runtime, deque[Turn]] = WeakKeyDictionary()


def upcoming(runtime: Runtime, now: datetime, batch: int) -> Iterator[Turn]:
    """What is left from the last census, then those of a new one. The next call goes on where the caller stops."""
    queue = _queues.setdefault(runtime, deque())
    yield from _drained(queue)
    queue.extend(_planned(reminders.due_by_owner(runtime.db, now, _COUNTED), batch))
    yield from _drained(queue)


def _drained(queue: deque[Turn]) -> Iterator[Turn]:
    # Another thread may take the last one.
    with contextlib.suppress(IndexError):
        while True:
            yield queue.popleft()


def _planned(due: Sequence[tuple[str, int]], batch: int) -> list[Turn]:
    turns: list[Turn] = []
    while due and len(turns) < _TURNS:
        room = 0
        for owner, count in due:
            if count > room:
                turns.append([])
                room = batch
            turns[-1].append(owner)
            room -= count
        due = [(owner, count - batch) for owner, count in due if count > batch]
    return turns

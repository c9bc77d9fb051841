"""Dividing what is due into batches by owner, round robin, so that one owner's burst cannot starve the others."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from weakref import WeakKeyDictionary

from mindyou.engine.runtime import Runtime, Scope
from mindyou.model.limits import ACTIVE_REMINDERS
from mindyou.store import reminders

Batch = list[str]
"""Owners whose due reminders fit one batch, or one owner who fills it."""

# Counting due rows per owner is slow, so one count plans several batches: this many, or one for each owner in it.
# It reads more rows than one owner can have, so it always sees the other owners too.
_MOST_COUNTED = 2 * ACTIVE_REMINDERS
_BATCHES_PER_COUNT = 20
# On a shared store, one thread works out a batch while the database writes the other's.
_THREADS = 2
_BATCHES_PER_CALL = 10

_queues: WeakKeyDictionary[Runtime, deque[Batch]] = WeakKeyDictionary()
_taking = Lock()


def take_next(scope: Scope, limit: int | None, fire: Callable[[Batch], int]) -> int:
    """Call `fire` on the next batches until something is fired, and return how many reminders were.

    With a `limit`, that is one batch of at most that size. Without one, a shared store fires several in parallel.
    """
    together = _BATCHES_PER_CALL if scope.db.shared and limit is None else 1
    for batches in _upcoming(scope, limit or scope.db.batch, together):
        if len(batches) == 1:
            fired = fire(batches[0])
        else:
            with ThreadPoolExecutor(_THREADS, "mindyou-firing") as threads:
                fired = sum(threads.map(fire, batches))
        if fired:
            return fired
    return 0


def _upcoming(scope: Scope, size: int, together: int) -> Iterator[list[Batch]]:
    """Yield groups of at most `together` batches: those left from the last count, then those from a new one."""
    queue = _queues.setdefault(scope.runtime, deque())
    while batches := _taken(queue, together):
        yield batches
    queue.extend(_planned(reminders.due_by_owner(scope.db, scope.now, _MOST_COUNTED), size))
    while batches := _taken(queue, together):
        yield batches


def _taken(queue: deque[Batch], most: int) -> list[Batch]:
    """Remove and return up to `most` batches from the front of the queue, stopping before one that repeats an owner."""
    batches: list[Batch] = []
    owners: set[str] = set()
    with _taking:
        while queue and len(batches) < most and owners.isdisjoint(queue[0]):
            batches.append(queue.popleft())
            owners.update(batches[-1])
    return batches


def _planned(waiting: Sequence[tuple[str, int]], size: int) -> list[Batch]:
    """Pack owners, each given with a count of due reminders, into batches of `size`. Each round has an owner once."""
    batches: list[Batch] = []
    while waiting and len(batches) < _BATCHES_PER_COUNT:
        room = 0
        for owner, count in waiting:
            if count > room:
                batches.append([])
                room = size
            batches[-1].append(owner)
            room -= count
        waiting = [(owner, count - size) for owner, count in waiting if count > size]
    return batches

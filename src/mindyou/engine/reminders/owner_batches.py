"""Whose reminders fire next. Owners take turns of one batch, so that one's burst cannot starve the others."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from weakref import WeakKeyDictionary

from mindyou.engine.runtime import Runtime, Scope
from mindyou.model.limits import ACTIVE_REMINDERS
from mindyou.store import reminders

Turn = list[str]
"""Owners whose due reminders fit one batch, or one owner who fills it."""

# A census is too dear to take for every batch. It sees past any one owner's burst, and is good for this many turns
# or until each owner in it has had one.
_COUNTED = 2 * ACTIVE_REMINDERS
_TURNS = 20
# On a shared store, one thread works out a batch while the database writes the other's.
_THREADS = 2
_TOGETHER = 10

_queues: WeakKeyDictionary[Runtime, deque[Turn]] = WeakKeyDictionary()
_taking = Lock()


def take_next(scope: Scope, limit: int | None, fire: Callable[[Turn], int]) -> int:
    """Go on until something is fired, and return how much. With no limit, that may be several turns' worth."""
    together = _TOGETHER if scope.db.shared and limit is None else 1
    for turns in _upcoming(scope, limit or scope.db.batch, together):
        if len(turns) == 1:
            fired = fire(turns[0])
        else:
            with ThreadPoolExecutor(_THREADS, "mindyou-firing") as threads:
                fired = sum(threads.map(fire, turns))
        if fired:
            return fired
    return 0


def _upcoming(scope: Scope, batch: int, together: int) -> Iterator[list[Turn]]:
    """What is left from the last census, then what a new one finds."""
    queue = _queues.setdefault(scope.runtime, deque())
    while turns := _taken(queue, together):
        yield turns
    queue.extend(_planned(reminders.due_by_owner(scope.db, scope.now, _COUNTED), batch))
    while turns := _taken(queue, together):
        yield turns


def _taken(queue: deque[Turn], most: int) -> list[Turn]:
    """The first turns, for as long as they share no owner."""
    turns: list[Turn] = []
    owners: set[str] = set()
    with _taking:
        while queue and len(turns) < most and owners.isdisjoint(queue[0]):
            turns.append(queue.popleft())
            owners.update(turns[-1])
    return turns


def _planned(waiting: Sequence[tuple[str, int]], batch: int) -> list[Turn]:
    turns: list[Turn] = []
    while waiting and len(turns) < _TURNS:
        room = 0
        for owner, count in waiting:
            if count > room:
                turns.append([])
                room = batch
            turns[-1].append(owner)
            room -= count
        waiting = [(owner, count - batch) for owner, count in waiting if count > batch]
    return turns

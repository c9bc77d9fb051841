"""Giving imported reminders the numbers that they had, without ever using a number twice."""

from bisect import bisect_right

from mindyou.engine.runtime import Scope
from mindyou.store import state, transfer

HIGHEST_KEPT = 10**12
_SKIPPED = "skipped_ids"
_MOST_RANGES = 1_000


class Numbering:
    """Load, use and save it within one transaction.

    A number at or below the counter may be a deleted reminder's, so only those that an import jumped over are free.
    """

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.last = transfer.last_reminder_id(scope.db, scope.owner)
        self._skipped: list[list[int]] = state.read(scope.db, scope.owner, _SKIPPED) or []

    def claim(self, wanted: int) -> bool:
        if self.last < wanted <= HIGHEST_KEPT:
            self._skipped += _ranges((self.last + 1, wanted - 1))
            self.last = wanted
            return True
        index = bisect_right(self._skipped, wanted, key=lambda skipped: skipped[0]) - 1
        if index < 0 or self._skipped[index][1] < wanted:
            return False
        low, high = self._skipped[index]
        self._skipped[index : index + 1] = _ranges((low, wanted - 1), (wanted + 1, high))
        return True

    def fresh(self) -> int:
        self.last += 1
        return self.last

    def save(self) -> None:
        db, owner = self._scope.db, self._scope.owner
        transfer.set_last_reminder_id(db, owner, self.last)
        if self._skipped:
            state.write(db, owner, _SKIPPED, self._skipped[-_MOST_RANGES:])
        else:
            state.erase(db, owner, _SKIPPED)


def _ranges(*bounds: tuple[int, int]) -> list[list[int]]:
    return [[low, high] for low, high in bounds if low <= high]

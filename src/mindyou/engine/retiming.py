"""Moving what was timed by an owner's zone and quiet hours, when those change.

That is the next digest, the next nags, and pushes that wait for the quiet hours to end. Reminders keep their own zones.
"""

from collections import deque

from mindyou.engine import clock_jumps, faults
from mindyou.engine.digest import scheduling
from mindyou.engine.push import retry_policy
from mindyou.engine.reminders import saving
from mindyou.engine.runtime import Runtime, Scope
from mindyou.engine.settings import loading
from mindyou.model import lifecycle
from mindyou.model.errors import MindyouError
from mindyou.model.lifecycle import ReminderState
from mindyou.store import retiming

KEYS = ("time_zone", "quiet_hours")
"""The settings whose change calls for `retime`."""

_OWNERS_AT_ONCE = 20


def retime(scope: Scope) -> None:
    """Time all three by the settings now in force. What is already due, or already right, stays as it is."""
    if scope.settings.faults:
        # A default is standing in for a setting that could not be read.
        return

    def nag_retimed(state: ReminderState) -> ReminderState:
        return lifecycle.nag_retimed(state, scope, retiming.last_round_at(scope.db, scope.owner, state.reminder.id))

    with scope.db.transaction(scope.owner):
        scheduling.retime(scope)
        saving.advance(scope, retiming.nagging(scope.db, scope.owner, scope.now), nag_retimed)
        deferred = retiming.deferred_pushes(scope.db, scope.owner, scope.now)
        saving.save_deliveries(scope, [new for push in deferred if (new := retry_policy.retimed(scope, push)) != push])


class Retimer:
    """A worker's watch on the config file and the machine's zone, for one owner or, with None, for all.

    It retimes when it starts too, since either may have changed while no worker ran, and after the clock has been
    put back.
    """

    def __init__(self, runtime: Runtime, owner: str | None) -> None:
        self._runtime = runtime
        self._owner = owner
        self._seen: list[object] = []
        self._owners: deque[str] = deque()

    def step(self) -> bool:
        """Retime a few of the owners that a change affects. Returns whether there is more to do now."""
        # Each owner is retimed by a later reading of the file, so an edit back to these values must count too.
        stamp = loading.file_stamp(loading.config_path(self._runtime.home))
        db, settings = self._runtime.db, loading.from_file(self._runtime.home)
        present = [
            stamp,
            *(getattr(settings, key) for key in KEYS),
            settings.faults,
            clock_jumps.last_rewind(self._runtime.scope()),
        ]
        if present != self._seen:
            self._owners, self._seen = deque(retiming.owners(db, self._owner)), present
        held = 0
        for _ in range(batch := min(len(self._owners), _OWNERS_AT_ONCE)):
            if self._retime_if_free(self._owners[0]):
                self._owners.popleft()
            else:
                self._owners.rotate(-1)
                held += 1
        return bool(self._owners) and held < batch

    def _retime_if_free(self, owner: str) -> bool:
        """Returns False if another process holds the owner. A fault in one owner's rows is logged, and skips them."""
        try:
            with self._runtime.db.transaction():
                if not self._runtime.db.take_free([owner]):
                    return False
                retime(self._runtime.scope(owner))
        except Exception as error:
            if isinstance(error, MindyouError) and error.code == "store_unavailable":
                raise
            faults.record(self._runtime.home, "retiming", error)
        return True

"""Keeping one listener running for each bot, among any number of workers."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from mindyou.engine.faults import FaultLog
from mindyou.engine.runtime import Runtime
from mindyou.store import listeners

if TYPE_CHECKING:
    from mindyou.engine.listeners.running import RunningListener

# Each needs a socket, and a process may have only 1,024. Other workers take the rest.
_MOST_LISTENERS = 400
_STARTED_AT_ONCE = 20
_RENEW_WITH = listeners.LEASE * 2 / 3
_STOP_SECONDS = 2.0


class Supervisor:
    """Runs the listeners whose leases it can take. It never waits for a service."""

    def __init__(self, runtime: Runtime, faults: FaultLog) -> None:
        self._runtime = runtime
        self._faults = faults
        self._running: dict[str | None, RunningListener] = {}
        """By the token of the lease."""

    def supervise(self) -> None:
        """Stop the listeners that are no longer ours, renew the rest, and start free ones. Call it every second."""
        self._tend(_STARTED_AT_ONCE, waits=True)

    def start_once(self) -> None:
        """Start the free listeners, each to read only what is waiting for it."""
        self._tend(_MOST_LISTENERS, waits=False)

    def finish_once(self, until: Callable[[], bool]) -> bool:
        """Wait for those listeners to end, unless `until` turns true. Returns whether there were any."""
        had_any = bool(self._running)
        while not until() and any(not each.wait(0.2) for each in self._running.values()):
            self._tend(0, waits=False)
        self.stop()
        return had_any

    def stop(self) -> None:
        """Stop every listener, and free its lease. A poll that is still open can no longer change anything."""
        stopped, self._running = list(self._running.values()), {}
        for each in stopped:
            each.close()
        deadline = time.monotonic() + _STOP_SECONDS
        for each in stopped:
            each.wait_for_answers(deadline - time.monotonic())
            listeners.release(self._runtime.db, each.held)

    def _tend(self, most_started: int, waits: bool) -> None:
        db = self._runtime.db
        stored = listeners.switched_on(db)
        if not (stored or self._running):
            return
        lease_clock = db.lease_clock(self._runtime.now())
        ours = {each.lease_token: each for each in stored if each.lease_token in self._running}
        for token, running in list(self._running.items()):
            if token in ours and running.is_open():
                running.confirm_lease()
            else:
                self._running.pop(token).close()
                listeners.release(db, running.held)
        left = {token: (each.lease_until or lease_clock) - lease_clock for token, each in ours.items()}
        if any(not _RENEW_WITH < each <= listeners.LEASE for each in left.values()):
            listeners.renew(db, list(ours.values()), lease_clock)
        free = [each for each in stored if each.lease_token not in ours and not listeners.is_leased(each, lease_clock)]
        for seen in free[: min(most_started, _MOST_LISTENERS - len(self._running))]:
            # This loads the HTTP client and the grammar, which a worker with no listener may never need.
            from mindyou.engine.listeners.running import RunningListener

            if held := listeners.take(db, seen, db.lease_clock(self._runtime.now())):
                self._running[held.lease_token] = RunningListener(self._runtime, held, self._faults, waits)

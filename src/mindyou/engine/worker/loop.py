"""The loop that fires, escalates and sends when no event does it."""

import gc
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from mindyou.engine import clock_jumps, heartbeat, pruning
from mindyou.engine.conversations import kept_requests
from mindyou.engine.digest import scheduling
from mindyou.engine.faults import FaultLog
from mindyou.engine.listeners.supervisor import Supervisor
from mindyou.engine.push import escalation
from mindyou.engine.push.dispatcher import Dispatcher
from mindyou.engine.reminders import firing
from mindyou.engine.retiming import Retimer
from mindyou.engine.runtime import Runtime
from mindyou.store import reminders

# The worker notices a laptop's waking, a clock step or the on/off switch within this time.
_LONGEST_WAIT_SECONDS = 0.5
_SHORTEST_WAIT_SECONDS = 0.05
_OWNERS_SHORTEST_WAIT_SECONDS = 0.2
_REST_AFTER_FAULT_SECONDS = 1.0
_WATCH_SECONDS = 0.5
_WATCHERS_SECONDS = 10.0
_LISTENERS_SECONDS = 1.0
_PRUNE_SECONDS = 60.0


@dataclass
class _Chore:
    name: str
    run: Callable[[], object]
    """Does one short piece of work, and returns a true value if there may be more."""
    interval: float = 0.0
    not_before: float = 0.0


class Worker:
    """Fires, escalates, sends and prunes for one owner or, with None, for all. Any number may run at once.

    Only one for all owners listens for replies, since the others come and go with their hosts.

    With `heartbeat`, receipts and `doctor` report that a worker is running. Turn it off for one that ends with its
    host.
    """

    def __init__(self, runtime: Runtime, owner: str | None = None, heartbeat: bool = True) -> None:
        self._runtime = runtime
        self._owner = owner
        self._beats = heartbeat
        self._faults = FaultLog(runtime.home)
        self._dispatcher = Dispatcher(runtime, owner, self._faults)
        self._listeners = Supervisor(runtime, self._faults)
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Run in a background thread. A worker cannot be started again after `stop`."""
        self._thread = threading.Thread(target=self._loop, name="mindyou-worker", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Take nothing new, and wait for the pushes that are in flight."""
        self._stopping.set()
        if self._thread:
            self._thread.join()
        self._try(_Chore("listening", self._listeners.stop))
        self._dispatcher.stop()
        if self._thread and self._beats:
            self._try(_Chore("heartbeat", lambda: heartbeat.stop(self._runtime)))

    def once(self, until: Callable[[], bool] = lambda: False) -> None:
        """Do all that is due now and wait for the pushes, unless `until` turns true. A fault of the store is raised."""
        if self._owner is None:
            self._listeners.start_once()
        self._do_what_is_due(until)
        # Replies are read meanwhile, so that a service that is down delays no push. They may make more due.
        if self._listeners.finish_once(until):
            self._do_what_is_due(until)

    def _do_what_is_due(self, until: Callable[[], bool]) -> None:
        for chore in self._store_chores():
            while chore.run() and not until():
                self._runtime.db.yield_to_writers()
        self._dispatcher.drain(until)

    def _store_chores(self) -> list[_Chore]:
        runtime, owner = self._runtime, self._owner
        chores = [
            _Chore("clock", lambda: clock_jumps.check(runtime.scope(owner)), _WATCH_SECONDS),
            _Chore("retiming", Retimer(runtime, owner).step, _WATCH_SECONDS),
            _Chore("storing kept requests", lambda: kept_requests.store_all(runtime), _WATCH_SECONDS),
            _Chore("firing", lambda: firing.fire_batch(runtime, owner)),
            _Chore("watchers", lambda: firing.report_lost_watchers(runtime.scope(owner)), _WATCHERS_SECONDS),
            _Chore("escalating", lambda: escalation.escalate_batch(runtime, owner)),
            _Chore("digests", lambda: scheduling.fire_batch(runtime, owner)),
        ]
        # Pruning covers every owner, so on a shared store one owner's machine must not do it by its own config.
        if owner is None or not runtime.db.shared:
            chores.append(_Chore("pruning", lambda: pruning.prune_step(runtime), _PRUNE_SECONDS))
        return chores

    def _loop(self) -> None:
        chores = [*self._store_chores(), _Chore("sending", self._dispatcher.dispatch)]
        if self._beats:
            chores.insert(0, _Chore("heartbeat", lambda: heartbeat.keep(self._runtime), 1.0))
        if self._owner is None:
            chores.append(_Chore("starting", self._warm_up, math.inf))
            chores.append(_Chore("listening", self._listeners.supervise, _LISTENERS_SECONDS))
        waiting = _Chore("waiting", self._wait)
        while not self._stopping.is_set():
            unfinished = [chore for chore in chores if self._try(chore)]
            if unfinished:
                self._runtime.db.yield_to_writers()
            elif not self._try(waiting):
                self._stopping.wait(_LONGEST_WAIT_SECONDS)

    def _warm_up(self) -> None:
        self._dispatcher.warm_up()
        # A full garbage collection over all these modules takes tens of milliseconds, perhaps under the store's lock.
        gc.freeze()

    def _try(self, chore: _Chore) -> bool:
        """Run the chore unless it is resting, and return whether it has more to do. A fault is logged, not raised."""
        if time.monotonic() < chore.not_before:
            return False
        try:
            more = bool(chore.run())
        except Exception as error:
            self._faults.record(chore.name, error)
            chore.not_before = time.monotonic() + max(chore.interval, _REST_AFTER_FAULT_SECONDS)
            return False
        chore.not_before = 0.0 if more else time.monotonic() + chore.interval
        return more

    def _wait(self) -> bool:
        """Sleep until the next reminder is due, the store changes, or half a second has passed. Returns True."""
        db, seconds = self._runtime.db, _LONGEST_WAIT_SECONDS
        if next_at := reminders.earliest_next_at(db, self._owner):
            ahead = (next_at - self._runtime.now()).total_seconds()
            # If it is already due, another worker holds it or firing it fails. Wait a little, so as not to spin.
            seconds = min(seconds, ahead if ahead > 0 else _SHORTEST_WAIT_SECONDS)
        start = time.monotonic()
        db.wait_for_change(seconds)
        # A busy store changes all the time, mostly for other owners, so always sleep for a minimum.
        least = _SHORTEST_WAIT_SECONDS if self._owner is None else _OWNERS_SHORTEST_WAIT_SECONDS
        self._stopping.wait(min(seconds, least) - (time.monotonic() - start))
        return True

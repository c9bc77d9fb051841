"""Running the threads that send pushes.

A lane is one owner's pushes to one channel. Lanes are served in rotation, one attempt each, so a dead or busy channel
delays no other.
"""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from datetime import datetime, timedelta

from mindyou.engine.digest import scheduling
from mindyou.engine.faults import FaultLog
from mindyou.engine.runtime import Runtime, Scope
from mindyou.model.delivery import Delivery
from mindyou.store import outbox
from mindyou.store.outbox import Backlog, Lane, Lease

_MOST_THREADS = 128
_WEBHOOK_WIDTH = 4
# With this many threads running, a lane gets only one, and the rest are kept for lanes that have none.
_CROWDED = 16
_RENEW_AFTER = outbox.LEASE / 4
_LONGEST_REST = timedelta(minutes=10)
_REST_AFTER_FAULT_SECONDS = 1.0
_STOP_SECONDS = 15.0


class Dispatcher:
    """Sends the pushes of one owner or, with None, of all. It starts threads as needed, and they end when idle."""

    def __init__(self, runtime: Runtime, owner: str | None, faults: FaultLog) -> None:
        self._runtime = runtime
        self._owner = owner
        self._faults = faults
        self._stopping = threading.Event()
        self._changed = threading.Condition()
        self._queue: deque[Lane] = deque()
        self._turns: Counter[Lane] = Counter()
        """How many attempts each lane has queued or running."""
        self._threads = 0
        self._leases: dict[Lease, datetime] = {}
        """The leases that are held, and when each was last renewed."""
        self._handled = 0
        self._fault: Exception | None = None

    def warm_up(self) -> None:
        """Import the HTTP client now, so that loading it does not make the first push late."""
        from mindyou.engine.push import sending

        sending.sender_for(self._runtime.scope()).warm_up()

    def dispatch(self) -> None:
        """Renew the leases that are held, and start sending whatever is ready. Call it about every second."""
        now = self._runtime.now()
        self._renew(now)
        ready = [each for each in outbox.backlogs(self._runtime.db, self._owner, now) if not _rests(each, now)]
        with self._changed:
            for backlog in ready:
                self._enqueue(backlog)
            while self._threads < min(self._turns.total(), _MOST_THREADS):
                threading.Thread(target=self._work, name="mindyou-sender", daemon=True).start()
                self._threads += 1

    def drain(self, until: Callable[[], bool] = lambda: False) -> None:
        """Send until nothing more can be sent now, or `until` turns true. A fault in a sender is raised here."""
        self._fault = None
        while not until():
            handled = self._handled
            self.dispatch()
            while not (self._is_idle_within(0.2) or until()):
                if self._fault is None:
                    self.dispatch()
            if self._fault:
                raise self._fault
            if handled == self._handled:
                return

    def stop(self) -> None:
        """Start no more sends, and wait briefly for those in flight. Any left is retaken when its lease ends."""
        self._stopping.set()
        self._is_idle_within(_STOP_SECONDS)

    def _is_idle_within(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._threads, seconds)

    def _enqueue(self, backlog: Backlog) -> None:
        # People read a chat in order, so only a webhook gets several at once.
        width = _WEBHOOK_WIDTH if backlog.kind == "webhook" and self._threads < _CROWDED else 1
        for _ in range(0 if self._stopping.is_set() else min(backlog.at_least, width - self._turns[backlog.lane])):
            self._queue.append(backlog.lane)
            self._turns[backlog.lane] += 1

    def _renew(self, now: datetime) -> None:
        with self._changed:
            ageing = [lease for lease, renewed_at in self._leases.items() if abs(now - renewed_at) >= _RENEW_AFTER]
            self._leases.update(dict.fromkeys(ageing, now))
        if ageing:
            outbox.renew(self._runtime.db, ageing, now)

    def _work(self) -> None:
        """A thread's loop: make one attempt for the next lane, and requeue the lane while it has more."""
        while lane := self._next_lane():
            goes_on = False
            try:
                goes_on = self._send_one(lane)
            except Exception as error:
                self._fault = error
                self._faults.record("sending", error)
                self._stopping.wait(_REST_AFTER_FAULT_SECONDS)
            with self._changed:
                if goes_on:
                    self._handled += 1
                    self._queue.append(lane)
                elif self._turns[lane] > 1:
                    self._turns[lane] -= 1
                else:
                    del self._turns[lane]

    def _next_lane(self) -> Lane | None:
        with self._changed:
            if self._queue and not self._stopping.is_set():
                return self._queue.popleft()
            self._threads -= 1
            self._changed.notify_all()
            return None

    def _send_one(self, lane: Lane) -> bool:
        """Lease the lane's oldest push and attempt it. Returns whether the lane should be queued again."""
        # This loads the HTTP client, which a worker with nothing to push never needs.
        from mindyou.engine.push.sending import Attempt

        now = self._runtime.now()
        lease = outbox.take(self._runtime.db, lane, now)
        if lease is None:
            return False
        with self._changed:
            self._leases[lease] = now
        try:
            return Attempt(self._runtime, lease, self._faults, self._stopping).run()
        finally:
            with self._changed:
                del self._leases[lease]


def _rests(backlog: Backlog, now: datetime) -> bool:
    """Whether the lane must wait for its rate limit. A very long wait comes from a clock step, and is ignored."""
    return backlog.rests_until is not None and now < backlog.rests_until <= now + _LONGEST_REST


def send_digest(scope: Scope, text: str, channel: str | None = None) -> Delivery:
    """Push a composed digest now, and return its delivery. One that is still waiting is left to the worker."""
    push = scheduling.queue_now(scope, text, channel)
    dispatcher = Dispatcher(scope.runtime, scope.owner, FaultLog(scope.runtime.home))
    while True:
        dispatcher.drain()
        # A running worker may have been quicker to take it.
        with scope.db.transaction(scope.owner):
            stored = outbox.same_round(scope.db, push, push.destination) or push
            if not outbox.is_leased(scope.db, stored, scope.runtime.now()) and not _is_between_parts(scope, stored):
                return stored
        time.sleep(0.1)


def _is_between_parts(scope: Scope, push: Delivery) -> bool:
    """Whether the push is not leased just now, but a sender can take its next part at once."""
    if push.send_at is None or push.send_at > scope.runtime.now():
        return False
    backlogs = outbox.backlogs(scope.db, scope.owner, scope.runtime.now())
    return any(each.lane.destination == push.destination and each.rests_until is None for each in backlogs)

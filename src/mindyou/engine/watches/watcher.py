"""The detached process that runs one watch, and reports how it ended.

It stays small, so it must not import the command line, pydantic or the grammar. It talks to `starting.py` in JSON
lines: it reads its `Order`, takes its lock and answers; reads the reminder's id, starts its target and answers; and
takes the end of its input to mean that the reminder has been committed, or never will be.
"""

import json
import os
import signal
import sys
import time
from contextlib import closing, suppress
from typing import BinaryIO, Literal, NamedTuple

from mindyou.catalogue import Language
from mindyou.engine import faults, heartbeat, watch_files
from mindyou.engine.reminders import firing, saving
from mindyou.engine.runtime import Runtime
from mindyou.engine.watch_files import WatchFiles
from mindyou.engine.watches import targets
from mindyou.engine.watches.targets import Target, Watch
from mindyou.model.errors import MindyouError
from mindyou.model.trigger import Outcome
from mindyou.store import reminders
from mindyou.store.database import time_limit

_LOOK_SECONDS = 0.25
_STORE_SECONDS = 1.0
_STORE_WAIT_SECONDS = 1.0
_SHARED_STORE_SECONDS = 5.0
_RETRY_SECONDS = 2.0
# Longer than a conversation may leave a reminder unanswered before it is pushed.
_PUSHING_SECONDS = 360.0


class Order(NamedTuple):
    watch: Watch
    home: str
    token: str
    owner: str
    database_url: str | None
    language: Language
    pushes: bool
    """Whether it may send pushes, which it cannot from a sandbox."""


class Watching:
    """One watch, from when its reminder is stored until it has reported."""

    def __init__(self, order: Order, reminder_id: int, target: Target, lock: BinaryIO) -> None:
        self._order, self._id, self._target, self._lock = order, reminder_id, target, lock
        self._files = WatchFiles(order.home, order.token)
        self._runtime = self._connect_later()
        self._started_at = time.time()
        self._is_ending = False

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._end)
        try:
            outcome = self._wait()
        finally:
            self._target.stop()
        if outcome:
            outcome = outcome._replace(seconds=max(0, round(time.time() - self._started_at)))
            watch_files.leave_outcome(self._lock, outcome)
            if self._report(outcome) and self._order.pushes:
                self._push()
        self._runtime.close()

    def _end(self, *_: object) -> None:
        self._is_ending = True

    def _wait(self) -> Outcome | None:
        """Return the outcome, or None if the watch is no longer wanted."""
        ask_store_at = 0.0
        while True:
            try:
                if outcome := self._target.look():
                    return outcome
            except MindyouError as error:
                return Outcome("trigger", watch_files.as_detail(error.explain(self._order.language)), "check_failed")
            if self._is_ending:
                return self._target.so_far("lost")
            if time.time() - self._started_at >= (self._order.watch.timeout or 0):
                return self._target.so_far("timeout")
            if time.monotonic() >= ask_store_at:
                if self._standing() == "unwanted":
                    return None
                ask_store_at = time.monotonic() + (
                    _SHARED_STORE_SECONDS if self._order.database_url else _STORE_SECONDS
                )
            time.sleep(_LOOK_SECONDS)

    def _standing(self) -> Literal["wanted", "unwanted", "unknown"]:
        """Ask the store whether the watch is still wanted. If its reminder has been deleted, erase its files."""
        if self._is_erased():
            return "unwanted"
        try:
            with time_limit(_STORE_WAIT_SECONDS):
                reminder = reminders.get(self._runtime.db, self._order.owner, self._id)
        except MindyouError:
            return "unknown"
        finally:
            if self._order.database_url:
                # Fifty idle watchers must not hold fifty of the server's connections.
                self._runtime.close()
                self._runtime = self._connect_later()
        if not (reminder and reminder.watcher and reminder.watcher.token == self._order.token):
            self._files.erase()
            return "unwanted"
        return "wanted" if reminder.has_watcher else "unwanted"

    def _report(self, outcome: Outcome) -> bool:
        """Store the outcome, trying for as long as the store is down. Returns whether this made the reminder due.

        If it gives up, whoever finds its lock free reports the outcome that it left there.
        """
        while not self._is_erased():
            try:
                scope = self._runtime.scope()
                with scope.db.transaction(scope.owner):
                    reminder = reminders.get(scope.db, scope.owner, self._id)
                    is_ours = reminder and reminder.has_watcher and watch_files.of(scope, reminder) == self._files
                    return bool(is_ours and firing.fire_triggers(scope, [self._id], outcome, escalates=True))
            except MindyouError as error:
                if self._is_ending or error.code == "store_too_new":
                    break
            time.sleep(_RETRY_SECONDS)
        return False

    def _push(self) -> None:
        """Where no worker runs, do a worker's job until the report is pushed or needs no push."""
        until = time.monotonic() + _PUSHING_SECONDS
        while time.monotonic() < until and not (self._is_ending or self._is_erased()):
            with suppress(MindyouError):
                if heartbeat.worker_is_running(self._runtime.scope()) or not self._has_push_to_come():
                    return
                from mindyou.engine.worker.loop import Worker

                worker = Worker(self._runtime, self._order.owner, heartbeat=False)
                try:
                    worker.once(until=lambda: self._is_ending)
                finally:
                    worker.stop()
            time.sleep(_RETRY_SECONDS)

    def _has_push_to_come(self) -> bool:
        scope = self._runtime.scope()
        found = saving.load(scope, list(reminders.by_id(scope.db, scope.owner, [self._id]).values()))
        return any(each.escalate_at or each.send_at for state in found for each in state.deliveries)

    def _is_erased(self) -> bool:
        """Whether its lock has been deleted, with its reminder or with the whole of mindyou's folder."""
        return not os.fstat(self._lock.fileno()).st_nlink

    def _connect_later(self) -> Runtime:
        order = self._order
        return Runtime(order.home, order.database_url, order.owner, connect_later=True)


def main() -> None:
    given = json.loads(sys.stdin.readline())
    order = Order(**given | {"watch": Watch(*given["watch"])})
    files = WatchFiles(order.home, order.token)
    try:
        with closing(files.hold()) as lock:
            _answer({})
            if started := _start(order, files):
                Watching(order, *started, lock).run()
            else:
                files.erase()
    except Exception as error:
        faults.record(order.home, "watching", error)


def _start(order: Order, files: WatchFiles) -> tuple[int, Target] | None:
    """Start the target when told the reminder's id, and wait for the commit. None if there is nothing to watch."""
    if not (line := sys.stdin.readline()):
        return None
    try:
        target = targets.start(order.watch, files)
    except MindyouError as error:
        values = {name: str(value) for name, value in error.phrase.values.items()}
        _answer({"refusal": [error.code, error.phrase.key, error.field, values]})
        return None
    _answer({"pid": target.process.pid} if isinstance(target, targets.Command) else {})
    sys.stdin.read()
    return int(line), target


def _answer(fields: dict[str, object]) -> None:
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), json.dumps(fields).encode() + b"\n")


if __name__ == "__main__":
    main()

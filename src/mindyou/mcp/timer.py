"""The timer that a host's MCP server keeps for the conversations that it can wake."""

import threading
from datetime import datetime, timedelta

from mindyou.engine import faults
from mindyou.engine.conversations import injection, presence, waking
from mindyou.engine.runtime import Runtime
from mindyou.hosts import adapter

# Longer than a lease, so that receipts stop promising wakes that the host does not take.
_REST_AFTER_FAILURE = timedelta(seconds=30)


class Timer:
    def __init__(self, runtime: Runtime, host: adapter.Server) -> None:
        self._runtime = runtime
        self._host = host
        self._lock = threading.Lock()
        self._callers: set[str] = set()
        self._leased: set[str] = set()
        self._failed_at: dict[str, datetime] = {}

    def note_caller(self, conversation_id: str) -> None:
        """Its lease is taken at once, so that the receipt for this very call knows that it can be woken."""
        if conversation_id not in self._leased:
            with self._lock:
                self._callers.add(conversation_id)
            self.tick()

    def tick(self) -> None:
        with self._lock:
            scope = self._runtime.scope()
            wakeable = set(self._host.wakeable(scope, self._callers))
            resting = {each for each, at in self._failed_at.items() if abs(scope.now - at) < _REST_AFTER_FAILURE}
            self._keep_only(wakeable - resting)
            for conversation_id in sorted(self._leased):
                self._wake_if_due(conversation_id)

    def release(self) -> None:
        with self._lock:
            self._keep_only(set())

    def _keep_only(self, kept: set[str]) -> None:
        for conversation_id in self._leased - kept:
            waking.release(self._runtime.scope(), conversation_id)
        self._leased = kept

    def _wake_if_due(self, conversation_id: str) -> None:
        host = presence.with_attendance_override(self._host.declared())
        wake = waking.next_wake(self._runtime.scope(), conversation_id, host)
        if wake is None:
            return
        try:
            self._host.wake(conversation_id, wake.injection.text)
        except Exception as error:
            self._failed_at[conversation_id] = self._runtime.now()
            faults.record(self._runtime.home, "waking", error)
            waking.wake_failed(self._runtime.scope(), wake)
        else:
            injection.acknowledge(self._runtime.scope(), wake.token)

"""The timer that sends a plugin its wakes, and sends pushes meanwhile, as an MCP server does for its host."""

import contextlib
import signal
import threading
import time
from collections.abc import Mapping, Sequence

from mindyou.engine import faults
from mindyou.engine.conversations import injection, waking
from mindyou.engine.runtime import Runtime
from mindyou.hosts import pipes
from mindyou.model.event import Host

_REST_AFTER_FAULT_SECONDS = 30

_writing = threading.Lock()


def wait(runtime: Runtime, host: Host, conversation_ids: Sequence[str]) -> None:
    """Serve an earlier release's `wait` request, until SIGTERM or until a write shows that the plugin has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    with contextlib.closing(Timer(runtime, host)) as timer:
        while not signals and _is_heard({}):
            timer.follow(conversation_ids)
            time.sleep(waking.POLL_SECONDS)


class Timer:
    """A thread that writes the wakes of the conversations that it follows. It starts with the first of them."""

    def __init__(self, runtime: Runtime, host: Host) -> None:
        self._runtime = runtime
        self._host = host
        self._followed: frozenset[str] = frozenset()
        self._leased: set[str] = set()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def follow(self, conversation_ids: Sequence[str]) -> None:
        self._followed = frozenset(conversation_ids)
        if self._followed and self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        from mindyou.engine.worker.loop import Worker

        worker = Worker(self._runtime, self._runtime.owner, heartbeat=False)
        worker.start()
        pause = 0.0
        while not self._closed.wait(pause):
            pause = self._poll(self._followed)
        self._poll(frozenset())
        worker.stop()

    def _poll(self, followed: frozenset[str]) -> float:
        """Release the other conversations, and send these their wakes. Returns the seconds until the next poll."""
        runtime = self._runtime
        try:
            for conversation_id in self._leased - followed:
                waking.release(runtime.scope(), conversation_id)
            self._leased = set(followed)
            for conversation_id in followed:
                wake = waking.next_wake(runtime.scope(), conversation_id, self._host)
                if wake and _is_heard({"session_id": conversation_id, "text": wake.injection.text}):
                    injection.acknowledge(runtime.scope(), wake.token)
                elif wake:
                    waking.wake_failed(runtime.scope(), wake)
        except Exception as error:
            faults.record(runtime.home, "waking", error)
            return _REST_AFTER_FAULT_SECONDS
        return waking.POLL_SECONDS


def write(line: Mapping[str, object]) -> None:
    """Write one whole line, whichever other thread is writing."""
    with _writing:
        pipes.write_line(line)


def _is_heard(line: Mapping[str, object]) -> bool:
    with contextlib.suppress(OSError):
        write(line)
        return True
    return False

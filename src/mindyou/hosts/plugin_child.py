"""`mindyou hook HOST --lasting`: the one process that a plugin keeps, as other hosts keep an MCP server.

It answers tool events, keeps the timer for wakes, and sends pushes meanwhile. It reads lines of JSON until its input
ends, and answers each with one line, in order:

    a tool event                  what `mindyou hook HOST` would print, or {}
    {"conversations": [ID, ...]}  {}; from now on, these are the conversations to wake

A wake is a line of its own, and the only kind that has `session_id`. A line that cannot be read ends the process, and
the plugin starts another.
"""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Mapping, Sequence

from mindyou.engine import faults
from mindyou.engine.conversations import injection, waking
from mindyou.engine.runtime import Runtime
from mindyou.hosts import hook, pipes, plugin_requests, record, registry
from mindyou.hosts.adapter import Payload
from mindyou.model.event import Host

_REST_AFTER_FAULT_SECONDS = 30

_writing = threading.Lock()


def main(host_name: str) -> None:
    """Serve the plugin until it has gone."""
    # Ctrl-C in the host's terminal is meant for its turn.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        record.restore_store_variables(registry.payloads(host_name).folder())
        runtime = Runtime(connect_later=True)
        with contextlib.closing(Timer(runtime, plugin_requests.host_of(host_name, {"wakes": True}))) as timer:
            while (payload := pipes.read_line()) is not None:
                if "conversations" in payload:
                    timer.follow(payload["conversations"])
                    _write({})
                else:
                    _answer(runtime, host_name, payload)
    except Exception as error:
        hook.record_fault(f"hook {host_name}", error)


def wait(runtime: Runtime, host: Host, conversation_ids: Sequence[str]) -> None:
    """Serve an earlier release's `wait` request, until SIGTERM or until a write shows that the plugin has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    with contextlib.closing(Timer(runtime, host)) as timer:
        while not signals and _is_heard({}):
            timer.follow(conversation_ids)
            time.sleep(waking.POLL_SECONDS)


def _answer(shared: Runtime, host_name: str, payload: Payload) -> None:
    """Answer one event. A chat platform can have any number of senders, so none keeps the store open."""
    owner = plugin_requests.owner_of(payload)
    with Runtime(owner=owner, connect_later=True) if owner else contextlib.nullcontext(shared) as runtime:
        output, token = hook.reply_to(runtime, host_name, registry.payloads(host_name), payload)
        _write(output or {})
        hook.acknowledge(runtime, token)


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


def _write(line: Mapping[str, object]) -> None:
    with _writing:
        pipes.write_line(line)


def _is_heard(line: Mapping[str, object]) -> bool:
    with contextlib.suppress(OSError):
        _write(line)
        return True
    return False

"""The process that keeps the timer for a plugin, and sends pushes meanwhile, as an MCP server does for its host."""

import contextlib
import gc
import signal
import time
from collections.abc import Sequence

from mindyou.engine import faults
from mindyou.engine.conversations import injection, waking
from mindyou.engine.runtime import Runtime
from mindyou.engine.worker.loop import Worker
from mindyou.hosts import pipes
from mindyou.model.event import Host

_POLLS_AFTER_FAULT = 120


def wait(runtime: Runtime, host: Host, conversation_ids: Sequence[str]) -> None:
    """Write a line for each wake, until SIGTERM or until a write shows that the plugin has gone."""
    # The hook starts with collection off, which suits only a process that ends at once.
    gc.enable()
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    # Ctrl-C in the host's terminal is meant for its turn.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    worker = Worker(runtime, runtime.owner, heartbeat=False)
    worker.start()
    resting = 0
    try:
        while not signals and _is_heard({}):
            resting = resting - 1 if resting else _poll(runtime, host, conversation_ids)
            time.sleep(waking.POLL_SECONDS)
    finally:
        for conversation_id in conversation_ids:
            waking.release(runtime.scope(), conversation_id)
        worker.stop()


def _poll(runtime: Runtime, host: Host, conversation_ids: Sequence[str]) -> int:
    """Send each conversation its wake, if one is due. Returns how many polls to leave out after a fault."""
    try:
        for conversation_id in conversation_ids:
            wake = waking.next_wake(runtime.scope(), conversation_id, host)
            if wake and _is_heard({"session_id": conversation_id, "text": wake.injection.text}):
                injection.acknowledge(runtime.scope(), wake.token)
            elif wake:
                waking.wake_failed(runtime.scope(), wake)
    except Exception as error:
        faults.record(runtime.home, "waking", error)
        return _POLLS_AFTER_FAULT
    return 0


def _is_heard(line: dict[str, str]) -> bool:
    with contextlib.suppress(OSError):
        pipes.write_line(line)
        return True
    return False

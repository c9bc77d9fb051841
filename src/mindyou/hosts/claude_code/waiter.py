"""Waking a Claude Code that has no inbox: a background hook waits, writes the wake to stderr and exits with 2."""

import os
import sys
import time
from contextlib import suppress

from mindyou.engine import faults
from mindyou.engine.conversations import injection, presence, waking
from mindyou.engine.runtime import Runtime, Scope
from mindyou.hosts import hook, pipes, record
from mindyou.hosts.claude_code import environment
from mindyou.model.errors import MindyouError
from mindyou.model.event import Answer

_WAKE = 2
_REST_AFTER_FAULT_SECONDS = 30


def main() -> int:
    """Wait for the conversation's next wake, and return the exit status."""
    try:
        record.restore_store_variables(environment.folder())
        conversation_id = str(pipes.read_payload()["session_id"])
        host = environment.declared()
        # A scripted run does not end until its hooks have, so there nothing may wait, whatever MINDYOU_ATTENDED says.
        if environment.has_inbox() or not host.wakes or os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "1":
            return 0
        return _wait(Runtime(), conversation_id)
    except Exception as error:
        hook.record_fault("hook claude-code --wait", error)
        return 0


def _wait(runtime: Runtime, conversation_id: str) -> int:
    """Every turn's end starts another waiter, and only the newest stays."""
    ticket = waking.take_over(runtime.scope(), conversation_id)
    was_open = False
    while _host_lives():
        time.sleep(waking.POLL_SECONDS)
        try:
            scope, host = runtime.scope(), presence.with_attendance_override(environment.declared())
            if not waking.is_newest_waiter(scope, conversation_id, ticket):
                return 0
            # On a resume, the hook that reopens the conversation runs beside this one, and may not have done so yet.
            ended = presence.known(scope, conversation_id, host).ended
            if (ended and was_open) or not host.wakes:
                break
            was_open = not ended
            if wake := waking.next_wake(scope, conversation_id, host):
                return _hand_over(scope, wake)
        except Exception as error:
            faults.record(runtime.home, "waking", error)
            time.sleep(_REST_AFTER_FAULT_SECONDS)
    waking.release(runtime.scope(), conversation_id)
    return 0


def _hand_over(scope: Scope, wake: Answer) -> int:
    try:
        sys.stderr.buffer.write(wake.injection.text.encode("utf-8", "replace"))
        sys.stderr.buffer.flush()
    except OSError:
        waking.wake_failed(scope, wake)
        return 0
    # If the store fails now, the wake's own prompt event acknowledges it.
    with suppress(MindyouError):
        injection.acknowledge(scope, wake.token)
    return _WAKE


def _host_lives() -> bool:
    """A host that is killed cannot end its waiter. On Windows, signal 0 is Ctrl-C and not a probe."""
    pid = os.environ.get("CLAUDE_PID", "")
    if sys.platform != "win32" and pid.isdigit():
        try:
            os.kill(int(pid), 0)
        except OSError:
            return False
    return True

"""Waking a Claude Code that has no inbox: a background hook waits, writes the wake to stderr and exits with 2."""

import os
import sys
import time

from mindyou.engine import faults
from mindyou.engine.conversations import presence, waking
from mindyou.engine.runtime import Runtime, Scope
from mindyou.hosts import hook, record
from mindyou.hosts.claude_code import environment
from mindyou.store import state

_WAKE = 2
_REST_AFTER_FAULT_SECONDS = 30


def main() -> int:
    """Returns the exit status."""
    try:
        record.restore_store_variables(environment.folder())
        conversation_id = str(hook.read_payload()["session_id"])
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
    name, mine = f"waiter:{conversation_id}", os.urandom(8).hex()
    state.write(runtime.db, runtime.owner, name, mine)
    was_open = False
    while _host_lives():
        time.sleep(waking.POLL_SECONDS)
        try:
            scope, host = runtime.scope(), environment.declared()
            if state.read(scope.db, scope.owner, name) != mine:
                return 0
            # On a resume, the hook that reopens the conversation runs beside this one, and may not have done so yet.
            ended = presence.known(scope, conversation_id, host).ended
            if (ended and was_open) or not host.wakes:
                break
            was_open = not ended
            if text := waking.next_wake(scope, conversation_id, host):
                return _hand_over(scope, conversation_id, text)
        except Exception as error:
            faults.record(runtime.home, "waking", error)
            time.sleep(_REST_AFTER_FAULT_SECONDS)
    state.erase(runtime.db, runtime.owner, name)
    waking.release(runtime.scope(), conversation_id)
    return 0


def _hand_over(scope: Scope, conversation_id: str, text: str) -> int:
    try:
        sys.stderr.buffer.write(text.encode("utf-8", "replace"))
        sys.stderr.buffer.flush()
    except OSError:
        waking.wake_failed(scope, conversation_id, text)
        return 0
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

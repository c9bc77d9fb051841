"""`mindyou hook HOST --lasting`: the one process that a plugin keeps, as other hosts keep an MCP server.

It answers tool events, keeps the timer for wakes, and sends pushes meanwhile. It reads lines of JSON until its input
ends, and answers each with one line, in order:

    a tool event                  what `mindyou hook HOST` would print, or {}
    {"conversations": [ID, ...]}  {}; from now on, these are the conversations to wake

A wake is a line of its own, and the only kind that has `session_id`. A line that cannot be read ends the process, as
does a store that a later mindyou has upgraded. The plugin then starts another.
"""

import contextlib
import os
import signal
import sys

from mindyou.engine.runtime import Runtime
from mindyou.engine.server import health
from mindyou.hosts import hook, pipes, plugin_requests, record, registry
from mindyou.hosts.adapter import Payload
from mindyou.hosts.plugin_waiter import Timer, write


def main(host_name: str) -> None:
    """Serve the plugin until it has gone."""
    # Ctrl-C in the host's terminal is meant for its turn.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        record.restore_store_variables(registry.payloads(host_name).folder())
        runtime = Runtime(connect_later=True)
        timer = Timer(runtime, plugin_requests.host_of(host_name, {"wakes": True}))
        with contextlib.closing(timer), health.stop_on_newer_format(runtime, lambda _: os._exit(0)):
            while (payload := pipes.read_line()) is not None:
                if "conversations" in payload:
                    timer.follow(payload["conversations"])
                    write({})
                else:
                    _answer(runtime, host_name, payload)
    except Exception as error:
        hook.record_fault(f"hook {host_name}", error)


def _answer(shared: Runtime, host_name: str, payload: Payload) -> None:
    """Answer one event. A chat platform can have any number of senders, so none keeps the store open."""
    owner = plugin_requests.owner_of(payload)
    with Runtime(owner=owner, connect_later=True) if owner else contextlib.nullcontext(shared) as runtime:
        output, token = hook.reply_to(runtime, host_name, registry.payloads(host_name), payload)
        write(output or {})
        hook.acknowledge(runtime, token)

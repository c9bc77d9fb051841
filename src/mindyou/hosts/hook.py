"""`mindyou hook HOST`: one payload in, at most one line of JSON out. Whatever happens, it exits with 0."""

from __future__ import annotations

import json
import os
import sys
from typing import TYPE_CHECKING

from mindyou.engine.conversations import events
from mindyou.engine.conversations.injection import nothing
from mindyou.engine.runtime import Runtime, home_folder
from mindyou.hosts import record, registry
from mindyou.model.errors import MindyouError
from mindyou.model.limits import EVENT_PAYLOAD_BYTES

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from mindyou.hosts.adapter import Payload, Payloads
    from mindyou.model.event import Injection


def main(host_name: str) -> None:
    try:
        adapter = registry.payloads(host_name)
        record.restore_store_variables(adapter.folder())
        if host_name in registry.WITH_PLUGIN:
            from mindyou.hosts import plugin_requests

            plugin_requests.serve(host_name, adapter, read_payload())
        else:
            handle(adapter, read_payload(), Runtime)
    except Exception as error:
        record_fault(f"hook {host_name}", error)


def read_payload() -> Payload:
    data = sys.stdin.buffer.read(EVENT_PAYLOAD_BYTES + 1)
    if len(data) > EVENT_PAYLOAD_BYTES:
        # A host that is cut off in mid-write may take the broken pipe for a failure of its own.
        while sys.stdin.buffer.read(1 << 20):
            pass
        raise MindyouError("limit_exceeded", "hosts.payload_too_large", limit=EVENT_PAYLOAD_BYTES >> 20)
    try:
        payload = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise MindyouError("invalid_argument", "hosts.payload_unreadable")
    return payload


def record_fault(during: str, error: Exception) -> None:
    from mindyou.engine import faults

    faults.record(home_folder(), during, error)


def handle(adapter: Payloads, payload: Payload, open_runtime: Callable[[], Runtime]) -> None:
    answered = False

    def answer(injection: Injection) -> None:
        nonlocal answered
        answered = True
        if (reply := adapter.answer(payload, injection)) is not None:
            write_line(reply)

    if (happening := adapter.read(payload)) is None:
        return
    try:
        with open_runtime() as runtime:
            events.handle(runtime.scope(), *happening, hand_over=answer)
    finally:
        # A tool call needs its stamp even when the store has failed.
        if not answered:
            answer(nothing())


def write_line(reply: Mapping[str, object]) -> None:
    """Unbuffered: a failure must show before the commit, and not again when Python flushes at exit."""
    data = json.dumps(reply).encode("ascii") + b"\n"
    while data:
        data = data[os.write(1, data) :]

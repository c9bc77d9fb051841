"""`mindyou hook HOST`: one payload in, at most one line of JSON out. Whatever happens, it exits with 0."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mindyou.engine.conversations import events, injection, outage, presence
from mindyou.engine.runtime import Runtime, home_folder
from mindyou.hosts import pipes, record, registry

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload, Payloads
    from mindyou.model.event import Answer


def main(host_name: str) -> None:
    try:
        adapter = registry.payloads(host_name)
        record.restore_store_variables(adapter.folder())
        payload, owner = pipes.read_payload(), None
        if host_name in registry.WITH_PLUGIN:
            from mindyou.hosts import plugin_requests

            if payload.get("request") is not None:
                return plugin_requests.serve(host_name, payload)
            owner = plugin_requests.owner_of(payload)
        _handle(adapter, payload, owner)
    except Exception as error:
        record_fault(f"hook {host_name}", error)


def record_fault(during: str, error: Exception) -> None:
    from mindyou.engine import faults

    faults.record(home_folder(), during, error)


def _handle(adapter: Payloads, payload: Payload, owner: str | None) -> None:
    """Translate the payload, run the event, print its answer, and only then acknowledge it."""
    if (happening := adapter.read(payload)) is None:
        return
    conversation_id, event, host = happening
    host = presence.with_attendance_override(host)
    answer = None
    try:
        with Runtime(owner=owner, connect_later=True) as runtime, outage.deadline(runtime):
            handle = events.keep if outage.has_just_failed(runtime) else events.handle_or_keep
            answer = handle(runtime, conversation_id, event, host) or injection.nothing()
            _print(adapter, payload, answer)
            injection.acknowledge(runtime.scope(), answer.token)
    finally:
        # A call of one of our tools needs its stamp even when the store has failed.
        if answer is None:
            _print(adapter, payload, injection.nothing())


def _print(adapter: Payloads, payload: Payload, answer: Answer) -> None:
    if (reply := adapter.answer(payload, answer.injection)) is not None:
        pipes.write_line(reply)

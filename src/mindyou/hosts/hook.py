"""Answering a host's hook payload: once in `mindyou hook HOST`, and many times in a process that the host keeps."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from mindyou.engine.conversations import events, injection, outage, presence
from mindyou.engine.runtime import Runtime, home_folder
from mindyou.hosts import pipes, record, registry
from mindyou.model.event import Answer, Event, Host

if TYPE_CHECKING:
    from mindyou.hosts.adapter import Payload, Payloads


class Reply(NamedTuple):
    output: Mapping[str, object] | None
    """The JSON for the host, if any."""
    token: str | None = None
    """Pass it to `acknowledge` once the host has the output."""


def main(host_name: str) -> None:
    """One payload in, at most one line of JSON out. Whatever happens, the process then exits with 0."""
    try:
        adapter = registry.payloads(host_name)
        record.restore_store_variables(adapter.folder())
        payload, owner = pipes.read_payload(), None
        if host_name in registry.WITH_PLUGIN:
            from mindyou.hosts import plugin_requests

            if payload.get("request") is not None:
                return plugin_requests.serve(host_name, payload)
            owner = plugin_requests.owner_of(payload)
        with Runtime(owner=owner, connect_later=True) as runtime, outage.deadline(runtime):
            output, token = reply_to(runtime, host_name, adapter, payload)
            if output is not None:
                pipes.write_line(output)
            acknowledge(runtime, token)
    except Exception as error:
        record_fault(f"hook {host_name}", error)


def reply_to(runtime: Runtime, host_name: str, adapter: "Payloads", payload: "Payload") -> Reply:
    """Run the payload's event, within the deadline for the store. Raises only for a payload that cannot be read."""
    if (happening := adapter.read(payload)) is None:
        return Reply(None)
    conversation_id, event, host = happening
    answer = injection.nothing()
    try:
        with outage.deadline(runtime):
            handle = events.keep if outage.has_just_failed(runtime) else events.handle_or_keep
            host = presence.with_attendance_override(host)
            answer = _pairing(runtime, payload, event, host) or handle(runtime, conversation_id, event, host) or answer
    except Exception as error:
        # The host is answered all the same: a call of one of our tools needs its stamp.
        record_fault(f"hook {host_name}", error)
    return Reply(adapter.answer(payload, answer.injection), answer.token)


def _pairing(runtime: Runtime, payload: "Payload", event: Event, host: Host) -> Answer | None:
    """Return the answer to a pairing code from a chat platform's sender, or None if the event is anything else."""
    if payload.get("sender") != runtime.owner or not (event.kind == "prompt" and event.typed and host.attended):
        return None
    from mindyou.engine.conversations import gateway

    return gateway.pair(runtime.owner, event.text)


def acknowledge(runtime: Runtime, token: str | None) -> None:
    """Record that the host has a reply, within the deadline for the store."""
    if token is not None:
        with outage.deadline(runtime):
            injection.acknowledge(runtime.scope(), token)


def record_fault(during: str, error: Exception) -> None:
    from mindyou.engine import faults

    faults.record(home_folder(), during, error)

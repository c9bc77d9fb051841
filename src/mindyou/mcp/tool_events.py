"""Tool events that a host's `mcp_tool` hooks send to the MCP server, so that no process has to start for them.

They arrive as calls of a tool that is never listed. A host lets its model call only listed tools, and marks each call
that the model made, so the model cannot forge an event.

The host waits for two of them at every tool call. So they are answered by the thread that reads the input: the SDK's
dispatch costs more than the event does.
"""

import io
import json
import sys
import threading
from typing import NamedTuple

from mcp import types

from mindyou.engine.runtime import Runtime
from mindyou.hosts import adapter, hook, registry, served_hooks


class _Call(NamedTuple):
    id: types.RequestId
    fields: adapter.Payload
    meta: adapter.Payload


class ToolEventStream(io.TextIOBase):
    """Standard input and output for the SDK, with the tool events answered and taken out, one at a time."""

    def __init__(self, runtime: Runtime, host_name: str, host: adapter.Server) -> None:
        self._runtime = runtime
        self._host_name = host_name
        self._host = host
        self._payloads = registry.payloads(host_name)
        self._writing = threading.Lock()

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        """Return the next message that is no tool event, or "" at the end of the input."""
        while True:
            line = sys.stdin.buffer.readline().decode(errors="replace")
            if (call := self._event_in(line)) is None:
                return line
            self._answer(call)

    def write(self, line: str, /) -> int:
        """Send one whole message. Any thread may call it."""
        with self._writing:
            sys.stdout.buffer.write(line.encode())
            sys.stdout.buffer.flush()
        return len(line)

    def _event_in(self, line: str) -> _Call | None:
        """Return the hook's call in a message. None for anything else, even if malformed: the SDK answers that."""
        try:
            request = types.JSONRPCRequest.model_validate(json.loads(line))
        except (ValueError, RecursionError):
            return None
        params = request.params or {}
        fields, meta = params.get("arguments") or {}, params.get("_meta") or {}
        is_event = (request.method, params.get("name")) == ("tools/call", served_hooks.TOOL)
        if is_event and isinstance(fields, dict) and isinstance(meta, dict) and self._host.MODEL_CALL_MARK not in meta:
            return _Call(request.id, fields, meta)
        return None

    def _answer(self, call: _Call) -> None:
        """Send what a command hook would have printed, and only then acknowledge it."""
        output, token = self._reply(call)
        result = {"content": [{"type": "text", "text": json.dumps(output or {})}], "resultType": "complete"}
        self.write(json.dumps({"jsonrpc": "2.0", "id": call.id, "result": result}) + "\n")
        try:
            hook.acknowledge(self._runtime, token)
        except Exception as error:
            hook.record_fault(f"hook {self._host_name}", error)

    def _reply(self, call: _Call) -> hook.Reply:
        try:
            is_served = call.fields.get("hook_event_name") in served_hooks.EVENTS
            if is_served and (payload := self._host.payload(call.fields, call.meta)):
                return hook.reply_to(self._runtime, self._host_name, self._payloads, payload)
        except Exception as error:
            hook.record_fault(f"hook {self._host_name}", error)
        return hook.Reply(None)

"""Tool events that a host's `mcp_tool` hooks send to the MCP server, so that no process has to start for them.

They arrive as calls of a tool that is never listed. A host lets its model call only listed tools, and marks each call
that the model made, so the model cannot forge an event.
"""

import json
from typing import Any, Self

import anyio
import anyio.to_thread
from mcp import types
from mcp.shared.message import SessionMessage

from mindyou.engine.runtime import Runtime
from mindyou.hosts import adapter, hook, registry, served_hooks
from mindyou.mcp.server import Context


class ToolEvents:
    """Answers one event at a time, and acknowledges each answer once it has been sent."""

    def __init__(self, runtime: Runtime, host_name: str, host: adapter.Server) -> None:
        self._runtime = runtime
        self._host_name = host_name
        self._host = host
        self._payloads = registry.payloads(host_name)
        self._unsent: dict[types.RequestId | None, str] = {}
        self._lock = anyio.Lock(fast_acquire=True)

    async def answer(self, context: Context, call: types.CallToolRequestParams) -> types.CallToolResult | None:
        """Return what a command hook would have printed, or None if the call is not a hook's."""
        meta = (context.params or {}).get("_meta") or {}
        if call.name != served_hooks.TOOL or self._host.MODEL_CALL_MARK in meta:
            return None
        async with self._lock:
            output, token = await anyio.to_thread.run_sync(self._reply, call.arguments or {}, meta)
        if token:
            self._unsent[context.request_id] = token
        return types.CallToolResult(content=[types.TextContent(text=json.dumps(output or {}))])

    async def send(self, outgoing: Any, sent: SessionMessage) -> None:
        """Send one of the server's messages. If it answers an event, acknowledge that before the next event runs."""
        token = self._unsent.pop(sent.message.id, None) if isinstance(sent.message, types.JSONRPCResponse) else None
        if token is None:
            await outgoing.send(sent)
            return
        async with self._lock:
            await outgoing.send(sent)
            await anyio.to_thread.run_sync(self._acknowledge, token)

    def _reply(self, fields: adapter.Payload, meta: adapter.Payload) -> hook.Reply:
        try:
            if fields.get("hook_event_name") in served_hooks.EVENTS and (payload := self._host.payload(fields, meta)):
                return hook.reply_to(self._runtime, self._host_name, self._payloads, payload)
        except Exception as error:
            hook.record_fault(f"hook {self._host_name}", error)
        return hook.Reply(None)

    def _acknowledge(self, token: str) -> None:
        try:
            hook.acknowledge(self._runtime, token)
        except Exception as error:
            hook.record_fault(f"hook {self._host_name}", error)


class Acknowledging:
    """The server's outgoing stream, with every message sent through `ToolEvents.send`."""

    def __init__(self, outgoing: Any, events: ToolEvents) -> None:
        self._outgoing = outgoing
        self._events = events

    async def send(self, item: SessionMessage, /) -> None:
        await self._events.send(self._outgoing, item)

    async def aclose(self) -> None:
        await self._outgoing.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

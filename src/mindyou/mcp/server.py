"""The tools as an MCP server, for any transport."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple

import anyio.to_thread
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from mindyou.engine import faults
from mindyou.engine.runtime import Scope
from mindyou.engine.server import health
from mindyou.engine.tools import hookless, toolbox
from mindyou.engine.tools.tool import Caller
from mindyou.hosts import stamps
from mindyou.model.errors import StoreUnavailableError
from mindyou.model.event import Host

Context = ServerRequestContext[Any, Any]


class Identity(NamedTuple):
    """Whom a request is from: the owner, as a fresh scope, and the conversation."""

    scope: Scope
    caller: Caller


Identify = Callable[[Context], Identity]
"""Identifies one request. It runs in a worker thread, for listings too."""


def build(identify: Identify) -> Server[Any]:
    """On the SDK's low-level server, which validates no arguments: a refusal has to reach the model with its code."""

    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return await anyio.to_thread.run_sync(lambda: _listing(identify(context).scope))

    async def call_tool(context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(lambda: _result(*identify(context), call))

    return Server("mindyou", version=version("mindyou"), on_list_tools=list_tools, on_call_tool=call_tool)


def named_caller(context: Context, host: Host) -> Caller | None:
    """The caller, if the request says who it is. The host's own word comes before a stamp among the arguments."""
    params = context.params or {}
    arguments = params.get("arguments") or {}
    meta = params.get("_meta") or {}
    thread, session = meta.get("threadId"), meta.get("sessionId")
    if thread and session and thread != session:
        # Codex gives a sub-agent a thread of its own, in its parent's session.
        return Caller(str(session), host, str(thread))
    conversation = thread or arguments.get(stamps.CONVERSATION)
    return Caller(str(conversation), host, str(arguments.get(stamps.SUB_AGENT) or "") or None) if conversation else None


def _listing(scope: Scope) -> types.ListToolsResult:
    try:
        language = scope.settings.language
    except StoreUnavailableError:
        # A host lists the tools once, so a failure here would leave it with none for the whole conversation.
        language = health.settings_without_store(scope.runtime).language
    listed = []
    for tool in toolbox.TOOLS:
        told = toolbox.definition(tool, language)
        hints = types.ToolAnnotations(read_only_hint=True) if tool.read_only else None
        listed.append(
            types.Tool(
                name=tool.name, description=told["description"], input_schema=told["parameters"], annotations=hints
            )
        )
    return types.ListToolsResult(tools=listed)


def _result(scope: Scope, caller: Caller, call: types.CallToolRequestParams) -> types.CallToolResult:
    """The first block is always the tool's JSON alone."""
    texts = [toolbox.call(scope, caller, call.name, stamps.unstamped(call.arguments or {}))]
    try:
        texts.append(hookless.due_text(scope, caller, call.name))
    except Exception as error:
        faults.record(scope.runtime.home, "mcp", error)
    return types.CallToolResult(content=[types.TextContent(text=text) for text in texts if text])

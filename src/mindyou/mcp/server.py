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

# Claude Code puts these in every request. It names the others to the model, which loads them when it needs them.
EVERYDAY_TOOLS = ("schedule_create", "schedule_delete", "reminder_add", "reminder_list", "reminder_update")


def build(identify: Identify) -> Server[Any]:
    """Return an MCP server for the tools.

    It is the SDK's low-level server, which validates no arguments, so that the model gets our error codes.
    """

    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return await anyio.to_thread.run_sync(lambda: _listing(identify(context).scope))

    async def call_tool(context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(lambda: _result(*identify(context), call))

    return Server("mindyou", version=version("mindyou"), on_list_tools=list_tools, on_call_tool=call_tool)


def named_caller(context: Context, host: Host) -> Caller | None:
    """Return the caller that a request names, or None. The host's metadata is preferred to a hook's arguments."""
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
    """Return the tools' definitions, in the owner's language."""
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
                name=tool.name,
                description=told["description"],
                input_schema=told["parameters"],
                annotations=hints,
                _meta={"anthropic/alwaysLoad": True} if tool.name in EVERYDAY_TOOLS else None,
            )
        )
    return types.ListToolsResult(tools=listed)


def _result(scope: Scope, caller: Caller, call: types.CallToolRequestParams) -> types.CallToolResult:
    """Run a tool. The first block is its JSON. A host without hooks gets any due reminders in a second block."""
    texts = [toolbox.call(scope, caller, call.name, stamps.unstamped(call.arguments or {}))]
    try:
        texts.append(hookless.due_text(scope, caller, call.name))
    except Exception as error:
        faults.record(scope.runtime.home, "mcp", error)
    return types.CallToolResult(content=[types.TextContent(text=text) for text in texts if text])

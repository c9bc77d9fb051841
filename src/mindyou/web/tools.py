"""The MCP tools at /mcp, over streamable HTTP. No session is kept, so any process can answer any request."""

from contextlib import AbstractAsyncContextManager

from fastapi import FastAPI, Request
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Send
from starlette.types import Scope as Connection

from mindyou.engine.tools import hookless
from mindyou.engine.tools.tool import Caller
from mindyou.mcp import server
from mindyou.web.access import scope_of, token_holder
from mindyou.web.site import site_of

CONVERSATION_HEADER = "Mindyou-Conversation"
# Calls that name no conversation share this one. Its due reminders come with the result of the next such call.
_UNNAMED = "mcp"


class Tools:
    """The ASGI endpoint for /mcp, with the same token check and per-owner limits as the REST API."""

    def __init__(self) -> None:
        self._sessions = StreamableHTTPSessionManager(server.build(_identify), json_response=True, stateless=True)

    def lifespan(self, _: FastAPI) -> AbstractAsyncContextManager[None]:
        return self._sessions.run()

    async def __call__(self, connection: Connection, receive: Receive, send: Send) -> None:
        request = Request(connection)
        scope = await run_in_threadpool(token_holder, request)
        async with site_of(request).request_slot(scope.owner):
            await self._sessions.handle_request(connection, receive, send)


def _identify(context: server.Context) -> server.Identity:
    """Return the scope and the calling conversation of a tool call."""
    request = context.request
    assert isinstance(request, Request)
    caller = server.named_caller(context, hookless.HOST) or Caller(_UNNAMED, hookless.HOST)
    # The header wins, since the model can write whatever it likes among the arguments.
    if named := request.headers.get(CONVERSATION_HEADER):
        caller = caller._replace(conversation=named.encode("latin-1").decode(errors="replace"))
    return server.Identity(scope_of(request), caller)

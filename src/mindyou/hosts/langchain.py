"""mindyou as middleware for a LangChain agent. It needs the extra `langchain`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, AgentState, hook_config
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.config import get_config
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command

from mindyou.engine import faults
from mindyou.engine.api import Engine
from mindyou.engine.chat import Chat
from mindyou.model.event import Injection

__all__ = ["MindyouMiddleware"]

_Update = dict[str, Any] | None
_Result = ToolMessage | Command[Any]


class MindyouMiddleware(AgentMiddleware[AgentState[Any], Any, Any]):
    """Gives a LangChain agent mindyou's capture, due reminders, rules and tools.

    A run's conversation is its `thread_id`, or `conversation` if it has none. A fault in mindyou does not stop the
    agent; `mindyou doctor` shows it.
    """

    def __init__(self, engine: Engine, *, conversation: str = "langchain", attended: bool = True) -> None:
        super().__init__()
        self._engine = engine
        self._default = conversation
        self._attended = attended
        self._recording_faults = _FaultRecorder(engine._runtime.home)
        self.tools = [self._tool(**definition) for definition in engine.conversation(conversation).tools]

    def before_agent(self, state: AgentState[Any], runtime: Any) -> _Update:
        """Report the conversation's start and the user's prompt, and add what mindyou injects as messages."""
        messages, added = state["messages"], []
        with self._recording_faults:
            if not any(isinstance(message, AIMessage) for message in messages):
                added += _messages(self._chat().on_start())
            if messages and isinstance(messages[-1], HumanMessage):
                added += _messages(self._chat().on_prompt(messages[-1].text))
        return {"messages": added} if added else None

    @hook_config(can_jump_to=["model"])
    def after_model(self, state: AgentState[Any], runtime: Any) -> _Update:
        """Report a final reply. If a rule continues the turn, add its advice and call the model again."""
        reply = state["messages"][-1]
        with self._recording_faults:
            if isinstance(reply, AIMessage) and not reply.tool_calls:
                advice = _messages(self._chat().on_output(reply.text))
                return {"messages": advice, "jump_to": "model"} if advice else None
        return None

    def after_agent(self, state: AgentState[Any], runtime: Any) -> _Update:
        """Mark the conversation idle when a run ends on a tool result instead of a reply, as with structured output."""
        if not isinstance(state["messages"][-1], AIMessage):
            with self._recording_faults:
                self._chat().on_output("")
        return None

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]) -> _Result:
        before = self._before_tool(request)
        return _held(request, before) if before.hold else self._after_tool(request, handler(request), before.text)

    async def abefore_agent(self, state: AgentState[Any], runtime: Any) -> _Update:
        return await asyncio.to_thread(self.before_agent, state, runtime)

    @hook_config(can_jump_to=["model"])
    async def aafter_model(self, state: AgentState[Any], runtime: Any) -> _Update:
        return await asyncio.to_thread(self.after_model, state, runtime)

    async def aafter_agent(self, state: AgentState[Any], runtime: Any) -> _Update:
        return await asyncio.to_thread(self.after_agent, state, runtime)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        before = await asyncio.to_thread(self._before_tool, request)
        if before.hold:
            return _held(request, before)
        return await asyncio.to_thread(self._after_tool, request, await handler(request), before.text)

    def _before_tool(self, request: ToolCallRequest) -> Injection:
        with self._recording_faults:
            return self._chat().on_before_tool(request.tool_call["name"], request.tool_call["args"])
        return Injection("", [])

    def _after_tool(self, request: ToolCallRequest, result: _Result, before: str) -> _Result:
        """Report a tool's result, and return it with any advice appended.

        Advice cannot be a message of its own, because nothing may come between parallel tool calls and their results.
        """
        if not isinstance(result, ToolMessage):
            return result
        call, advice = request.tool_call, [before]
        with self._recording_faults:
            advice.append(self._chat().on_tool(call["name"], result.text, call["args"], result.status == "error").text)
        if not (text := "\n".join(filter(None, advice))):
            return result
        said = result.content
        content = f"{said}\n\n{text}" if isinstance(said, str) else [*said, {"type": "text", "text": text}]
        return result.model_copy(update={"content": content})

    def _tool(self, name: str, description: str, parameters: dict[str, Any]) -> BaseTool:
        def run(**arguments: object) -> str:
            return self._chat().call_tool(name, arguments)

        return StructuredTool(name=name, description=description, args_schema=parameters, func=run)

    def _chat(self) -> Chat:
        thread = get_config().get("configurable", {}).get("thread_id")
        return self._engine.conversation(self._default if thread is None else str(thread), attended=self._attended)


def _held(request: ToolCallRequest, injection: Injection) -> ToolMessage:
    """Return the result of a call that was not run. As an error, it cannot be taken for the tool's own output."""
    call = request.tool_call
    return ToolMessage(injection.text, tool_call_id=call["id"], name=call["name"], status="error")


def _messages(injection: Injection) -> list[AnyMessage]:
    return [HumanMessage(injection.text, name="mindyou")] if injection.text else []


class _FaultRecorder:
    """A context manager that writes an exception to the fault log and suppresses it."""

    def __init__(self, home: str) -> None:
        self._home = home

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, Exception):
            faults.record(self._home, "langchain", error)
        return isinstance(error, Exception)

"""The middleware in a real LangChain agent, with a model that follows a script."""

import asyncio

import pytest
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import StructuredTool, ToolException
from langgraph.checkpoint.memory import InMemorySaver

from mindyou.hosts.langchain import MindyouMiddleware
from tests.support.chats import wake
from tests.support.rules import write_rule


class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **_):
        return self


def call(name, **arguments):
    return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": f"call-{name}"}])


def stir():
    """Stir the glaze."""
    raise ToolException("the glaze is lumpy")


@pytest.fixture(params=["invoke", "ainvoke"])
def say(request, engine):
    """Runs a turn, and returns the text of all that it added to the thread."""
    model, lengths = Model(messages=iter(())), {}
    tools = [StructuredTool.from_function(stir, handle_tool_error=True)]
    agent = create_agent(model, tools, middleware=[MindyouMiddleware(engine)], checkpointer=InMemorySaver())

    def turn(prompt, *replies, thread="a"):
        model.messages = iter(replies or ["Noted."])
        run = getattr(agent, request.param)({"messages": [("user", prompt)]}, {"configurable": {"thread_id": thread}})
        messages = (asyncio.run(run) if request.param == "ainvoke" else run)["messages"]
        new, lengths[thread] = messages[lengths.get(thread, 0) :], len(messages)
        return "\n".join(message.text for message in new)

    return turn


def test_captured_reminder_comes_up_in_another_thread(say, clock):
    assert "stored as a reminder" in say("Remind me tomorrow to water the fern")
    clock.advance(days=1)
    assert "water the fern" in say("Good morning", thread="b")


def test_tool_call_is_bound_to_its_thread_and_its_wake_is_confirmed(say, engine, clock):
    say("Watch it", call("schedule_create", title="Kiln", prompt="Check the kiln", after_seconds=60), "I will.")
    clock.advance(minutes=1)
    assert "Check the kiln" not in say("Hello", thread="b")
    assert "Check the kiln" in say(wake(engine.conversation("a")))
    assert (engine.get(1).conversation, engine.deliveries(1)[0].state) == ("a", "confirmed")


def test_advice_rides_on_the_result_of_a_failing_tool(say, throw_away_home):
    write_rule(throw_away_home / ".mindyou/rules", "sieve", advice="Sieve it.", error_pattern="lumpy")
    write_rule(throw_away_home / ".mindyou/rules", "gloves", "pre_tool", "Wear gloves.", tool_name="stir")
    said = say("Stir", call("stir"), "It failed.")
    assert said.index("glaze is lumpy") < said.index("Wear gloves.") < said.index("Sieve it.")


def test_held_call_is_not_run_and_its_repeat_is(say, throw_away_home):
    write_rule(throw_away_home / ".mindyou/rules", "gloves", "pre_tool", "Wear gloves.", tool_name="stir", hold=True)
    said = say("Stir", call("stir"), call("stir"), "It failed.")
    assert said.count("glaze is lumpy") == 1
    assert said.index("Wear gloves.") < said.index("glaze is lumpy")


def test_advice_on_a_reply_continues_the_turn(say, throw_away_home):
    rule = {"text_pattern": "fired", "continue_turn": True}
    write_rule(throw_away_home / ".mindyou/rules", "proof", "pattern", "Show the pot.", **rule)
    said = say("Fire it", "It is fired.", "Here it is.")
    assert said.index("It is fired.") < said.index("Show the pot.") < said.index("Here it is.")


def test_fault_in_mindyou_does_not_stop_the_agent(say, throw_away_home):
    assert say("Hello", "Hi.", thread="no\nname") == "Hello\nHi."
    assert "langchain" in (throw_away_home / ".mindyou/faults.log").read_text()

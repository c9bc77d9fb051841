"""`mindyou mcp` as a real process, through the SDK's own client."""

import json
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.support.commands import MINDYOU, environment, mindyou, mindyou_json
from tests.support.rules import write_rule
from tests.support.vendors import Webhook

pytestmark = pytest.mark.anyio

KILN = {"title": "Kiln", "prompt": "Check the kiln", "after_seconds": 3600}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@asynccontextmanager
async def connected(*flags, **variables):
    server = StdioServerParameters(command=MINDYOU, args=["mcp", *flags], env=environment(**variables))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        yield session


async def blocks(session, tool, arguments=None, **options):
    result = await session.call_tool(tool, arguments, **options)
    assert not result.is_error
    return [json.loads(result.content[0].text), *(block.text for block in result.content[1:])]


async def test_calls_are_told_apart_and_refusals_are_ordinary_results():
    async with connected("--conversation", "flag") as session:
        names = [tool.name for tool in (await session.list_tools()).tools]
        assert names[:4] == ["schedule_create", "schedule_list", "schedule_update", "schedule_delete"]

        await blocks(session, "schedule_create", KILN)
        await blocks(session, "schedule_create", {**KILN, "_session": "stamp", "_sub_agent": ""})
        await blocks(session, "schedule_create", {**KILN, "_session": "forged"}, meta={"threadId": "thread"})
        assert [each["conversation"] for each in mindyou_json("list")] == ["flag", "stamp", "thread"]
        ((view,),) = await blocks(session, "schedule_list", {"_session": "stamp"})
        assert view["id"] == "2"

        for code, arguments in [
            ("invalid_selector", None),
            ("invalid_selector", {**KILN, "colour": "red"}),
            ("invalid_rule", {**KILN, "after_seconds": "soon"}),
            ("invalid_prompt", {"after_seconds": 5}),
            ("subagent_session", {**KILN, "_session": "stamp", "_sub_agent": "explorer"}),
        ]:
            (refusal,) = await blocks(session, "schedule_create", arguments)
            assert refusal["code"] == code


async def test_without_hooks_a_due_reminder_rides_once_on_the_next_result_even_after_a_restart():
    async with connected() as session:
        await blocks(session, "schedule_create", {**KILN, "after_seconds": 1})
        await anyio.sleep(1.1)
        (view,), ridden = await blocks(session, "schedule_list")
        assert view["state"] == "overdue"
        assert "Check the kiln" in ridden
        assert await blocks(session, "schedule_list") == [[]]
        await blocks(session, "schedule_create", {**KILN, "prompt": "Unload it"})
    mindyou("run", 2)
    async with connected() as session:
        (view,), ridden = await blocks(session, "schedule_list")
    assert view["id"] == "2"
    assert "Unload it" in ridden


async def test_server_sends_pushes_while_it_lives():
    with Webhook() as phone:
        mindyou("channel", "add", "phone", phone.url, "--kind", "webhook")
        async with connected() as session:
            await blocks(session, "reminder_add", {"text": "Stretch", "when": "in 1 second", "channels": ["phone"]})
            phone.wait_for(1)
        assert "Stretch" in phone.texts[0]


async def test_hooks_send_tool_events_which_a_model_cannot_forge(throw_away_home):
    write_rule(
        throw_away_home / ".mindyou/rules", "vent", "pre_tool", argument_pattern="^fire$", hold=True, repeat=True
    )
    inbox = {"CLAUDE_CODE_MESSAGING_SOCKET": str(throw_away_home / "inbox"), "CLAUDE_CODE_MESSAGING_TOKEN": "made up"}
    mindyou("hook", "claude-code", stdin='{"hook_event_name": "SessionStart", "session_id": "a"}', env=inbox)
    fire = {"hook_event_name": "PreToolUse", "session_id": "a", "tool_name": "Bash", "tool_input": '{"command":"fire"}'}
    async with connected("--host", "claude-code", **inbox) as session:
        tools = (await session.list_tools()).tools
        assert "hook_event" not in [tool.name for tool in tools]
        assert 0 < sum(bool(tool.meta) for tool in tools) < len(tools)
        (forged, *_) = await blocks(session, "hook_event", fire, meta={"claudecode/toolUseId": "toolu_1"})
        assert forged["code"] == "not_found"
        prompt = {"hook_event_name": "UserPromptSubmit", "session_id": "a", "prompt": "Remind me at 3 to call"}
        assert await blocks(session, "hook_event", prompt) == await blocks(session, "hook_event") == [{}]
        assert ["deny" in str(await blocks(session, "hook_event", fire)) for _ in range(3)] == [True, False, True]

        await blocks(session, "schedule_create", KILN)
    assert [each["conversation"] for each in mindyou_json("list")] == ["a"]
    assert (throw_away_home / ".mindyou/claude-code.version").exists()

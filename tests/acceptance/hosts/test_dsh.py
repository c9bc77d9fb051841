"""mindyou in the real DeepSeek Harness, against the scripted model."""

import json

import pytest

from tests.support.hosts import scenes
from tests.support.hosts.dsh import Dsh
from tests.support.hosts.scenes import INSTRUCTION
from tests.support.hosts.script import Call

pytest_plugins = ["tests.support.hosts.fixtures"]
pytestmark = pytest.mark.slow_host


@pytest.fixture
def dsh(sandbox, model):
    host = Dsh(sandbox, model)
    sandbox.run("mindyou", "install", "dsh", env=host.env)
    yield host
    scenes.assert_no_faults(sandbox)


def test_capture_advice_and_wakes(sandbox, model, dsh):
    chat = dsh.start()
    scenes.captured_reminder_wakes_the_conversation(sandbox, model, chat)
    assert scenes.stored(sandbox)["deliveries"][0]["state"] == "confirmed"
    scenes.advice_follows_a_failing_command(sandbox, model, dsh, chat)
    scenes.wake_waits_for_the_running_turn(sandbox, model, dsh, chat)


def test_advice_on_a_reply_continues_the_turn_once(sandbox, model, dsh):
    scenes.advice_on_a_reply_continues_the_turn_once(sandbox, model, dsh.start())


def test_reminder_due_while_closed_is_woken_on_resume(sandbox, model, dsh):
    chat = dsh.start()
    chat.say("Watch the kiln", scenes.create(3600), "I will.")
    chat.quit()
    scenes.make_due(sandbox)
    assert scenes.stored(sandbox)["deliveries"] == []
    asked = model.latest
    dsh.start(resume=chat.conversation)
    assert "Watch the kiln" in model.wait_for(INSTRUCTION, after=asked).text


def test_web_profile_keeps_its_own_schedule_tools_beside_capture_and_wakes(sandbox, model, dsh):
    model.script(scenes.create(3600), Call("reminder_list"), "Both are set.")
    web = dsh.start_web("Remind me in 2 hours to water the fern")
    web.wait_until(lambda: len(model.requests) == 3, "both tools to be called")
    assert json.loads(model.requests[1].tool_result)["id"].startswith("schedule-")
    assert "water the fern" in model.latest.tool_result
    assert [reminder["text"] for reminder in scenes.listed(sandbox)] == ["water the fern"]
    scenes.make_due(sandbox)
    assert "water the fern" in model.wait_for(scenes.WAKE).new


def test_sub_agent_cannot_schedule(sandbox, model, dsh):
    delegate = Call("^subagent$", description="Look", prompt="Look around")
    scenes.sub_agent_cannot_schedule(sandbox, model, dsh.start(), delegate)


def test_headless_run_is_unattended(sandbox, model, dsh):
    scenes.scripted_run_leaves_the_owners_reminders_alone(sandbox, model, dsh.run_headless)

"""mindyou in the real OpenCode, against the scripted model."""

import pytest

from tests.support.hosts import scenes
from tests.support.hosts.drivers import installed_host
from tests.support.hosts.script import Call
from tests.support.rules import write_rule

pytest_plugins = ["tests.support.hosts.fixtures"]
pytestmark = pytest.mark.slow_host


@pytest.fixture
def opencode(sandbox, model):
    yield installed_host("opencode", sandbox, model)
    scenes.assert_no_faults(sandbox)


def test_capture_advice_and_wakes(sandbox, model, opencode):
    chat = opencode.start()
    scenes.captured_reminder_wakes_the_conversation(sandbox, model, chat)
    (adding,) = [tool["function"] for tool in model.latest.body["tools"] if tool["function"]["name"] == "reminder_add"]
    assert adding["parameters"]["required"] == ["text"]
    scenes.advice_follows_a_failing_command(sandbox, model, opencode, chat)
    scenes.wake_waits_for_the_running_turn(sandbox, model, opencode, chat)


def test_advice_on_a_tools_error_comes_with_the_next_event_and_on_a_reply_at_once(sandbox, model, opencode):
    write_rule(sandbox.home / ".mindyou/rules", "look", advice="Look in the shed.", error_pattern="rake.txt")
    chat = opencode.start()
    chat.say("Read it", Call("^read$", filePath="rake.txt"), opencode.shell("true"), "It is not there.")
    assert ["Look in the shed." in request.new for request in model.requests[-2:]] == [False, True]
    scenes.advice_on_a_reply_continues_the_turn_once(sandbox, model, chat)


def test_reminder_due_while_closed_comes_with_the_first_prompt(sandbox, model, opencode):
    chat = opencode.start()
    chat.say("Watch the kiln", scenes.create(3600), "I will.")
    chat.quit()
    scenes.make_due(sandbox)
    assert opencode.start(resume=chat.conversation).say("Back again").new.count(scenes.INSTRUCTION) == 1


def test_sub_agent_cannot_schedule(sandbox, model, opencode):
    delegate = Call("^task$", description="Look", prompt="Look around", subagent_type="general")
    opencode.start().say("Delegate", delegate, scenes.create(3600), "I could not.", "Done.")
    assert model.find("subagent_session")
    assert scenes.listed(sandbox) == []


def test_one_shot_run_is_unattended(sandbox, model, opencode):
    scenes.scripted_run_leaves_the_owners_reminders_alone(sandbox, model, opencode.run_once)


def test_terminal_captures_and_is_woken_in_the_mode_that_the_user_chose(sandbox, model, opencode):
    terminal = opencode.start_terminal()
    terminal.press("Tab")
    terminal.wait_for("Plan")
    terminal.press("-l", "Remind me in 2 hours to water the fern")
    terminal.wait_for("water the fern")
    terminal.press("Enter")
    asked = model.wait_for("stored as a reminder")
    model.script("Time to water it.")
    scenes.make_due(sandbox)
    assert "plan mode" in model.wait_for(scenes.WAKE, after=asked).new.lower()
    terminal.wait_for("Time to water it.")

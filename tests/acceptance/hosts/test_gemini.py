"""mindyou in the real Gemini CLI, against the scripted model."""

import pytest

from tests.support.hosts import scenes
from tests.support.hosts.gemini import Gemini
from tests.support.hosts.scenes import INSTRUCTION
from tests.support.hosts.script import Call
from tests.support.rules import write_rule

pytest_plugins = ["tests.support.hosts.fixtures"]
pytestmark = pytest.mark.slow_host


@pytest.fixture
def gemini(sandbox, model):
    host = Gemini(sandbox, model)
    sandbox.run("mindyou", "install", "gemini")
    yield host
    scenes.assert_no_faults(sandbox)


def test_reminders_come_at_the_next_prompt(sandbox, model, gemini):
    chat = gemini.start()
    assert "stored as a reminder" in chat.say("Remind me in 2 hours to water the fern").new
    chat.say("Watch the kiln", scenes.create(3600), "I will.")
    assert "next prompt" in model.latest.tool_result
    assert scenes.stored(sandbox, 2)["conversation"] == chat.conversation
    scenes.make_due(sandbox, 1)
    scenes.make_due(sandbox, 2)
    request = chat.say("Anything?")
    assert "water the fern" in request.new
    assert INSTRUCTION in request.new


def test_advice_comes_after_a_failing_command_and_is_held_after_a_tools_error(sandbox, model, gemini):
    write_rule(sandbox.home / ".mindyou/rules", "look", advice="Look in the shed.", error_pattern="rake.txt")
    chat = gemini.start()
    scenes.advice_follows_a_failing_command(sandbox, model, gemini, chat)
    chat.say("Read it", Call("^read_file$", file_path="rake.txt"), gemini.shell("true"), "It is not there.")
    assert ["Look in the shed." in request.new for request in model.requests[-2:]] == [False, True]
    scenes.advice_on_a_reply_continues_the_turn_once(sandbox, model, chat)


def test_one_shot_run_is_unattended(sandbox, model, gemini):
    scenes.scripted_run_leaves_the_owners_reminders_alone(sandbox, model, gemini.run_once)

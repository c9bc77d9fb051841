"""mindyou in the real Codex, against the scripted model."""

import json
import time

import pytest

from tests.support.hosts import scenes
from tests.support.hosts.codex import Codex
from tests.support.hosts.scenes import INSTRUCTION, WAKE
from tests.support.hosts.script import Call, Held
from tests.support.rules import write_rule

pytest_plugins = ["tests.support.hosts.fixtures"]


@pytest.fixture
def codex(sandbox, model):
    host = Codex(sandbox, model)
    sandbox.run("mindyou", "install", "codex")
    host.trust_hooks()
    yield host
    scenes.assert_no_faults(sandbox)


def test_capture_advice_and_wakes(sandbox, model, codex):
    chat = codex.start_tui()
    # First, while no tool call has told the server which conversation is its own.
    scenes.captured_reminder_wakes_the_conversation(sandbox, model, chat)
    scenes.advice_follows_a_failing_command(sandbox, model, codex, chat)
    scenes.wake_waits_for_the_running_turn(sandbox, model, codex, chat)


def test_nothing_runs_after_the_user_has_quit(sandbox, model, codex):
    chat = codex.start_tui()
    chat.say("Watch the kiln", scenes.create(3600), "I will.")
    chat.quit()
    scenes.make_due(sandbox)
    assert scenes.stored(sandbox)["deliveries"] == []
    assert len(model.requests) == 2

    resumed = codex.start_tui(resume=chat.conversation)
    assert resumed.say("Back again").new.count(INSTRUCTION) == 1


def test_exec_is_unattended(sandbox, model, codex):
    scenes.scripted_run_leaves_the_owners_reminders_alone(sandbox, model, codex.run_once)


@pytest.mark.slow_host
def test_sub_agent_cannot_schedule(sandbox, model, codex):
    scenes.sub_agent_cannot_schedule(sandbox, model, codex.start(), Call("spawn_agent", message="Look around"))


@pytest.mark.slow_host
def test_reminder_due_after_esc_comes_with_the_next_prompt(sandbox, model, codex):
    chat = codex.start_tui()
    model.script(scenes.create(3600), held := Held())
    chat.send("Watch the kiln")
    held.wait_until_asked()
    chat.interrupt()
    scenes.make_due(sandbox)
    assert INSTRUCTION in chat.say("Go on").new
    time.sleep(scenes.QUIET_SECONDS)
    assert model.find(WAKE) is None


@pytest.mark.slow_host
def test_app_server_is_woken_and_takes_advice_before_a_tool_and_after_a_reply(sandbox, model, codex):
    write_rule(sandbox.home / ".mindyou/rules", "gloves", "pre_tool", "Wear gloves.", tool_name="bash")
    chat = codex.start()
    chat.say("Load it", codex.shell("true"), "Loaded.")
    assert "Wear gloves." in model.latest.new
    scenes.advice_on_a_reply_continues_the_turn_once(sandbox, model, chat)
    scenes.wake_waits_for_the_running_turn(sandbox, model, codex, chat)


@pytest.mark.slow_host
def test_doctor_asks_for_trust_until_the_user_has_given_it(sandbox, model):
    def problems():
        return json.dumps(json.loads(sandbox.run("mindyou", "doctor", "--json", check=False).stdout))

    host = Codex(sandbox, model)
    sandbox.run("mindyou", "install", "codex")
    assert "until you trust it" in problems()
    host.trust_hooks()
    assert "until you trust it" not in problems()
    assert json.loads(sandbox.run("mindyou", "install", "codex", "--json").stdout)["changed"] == []

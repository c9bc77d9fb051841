"""mindyou in the real Hermes, against the scripted model."""

import json
import time
from pathlib import Path

import pytest

from tests.support.hosts import install, scenes
from tests.support.hosts.hermes import Hermes
from tests.support.hosts.scenes import INSTRUCTION
from tests.support.hosts.script import Call, Held
from tests.support.rules import write_rule

pytest_plugins = ["tests.support.hosts.fixtures"]
pytestmark = pytest.mark.slow_host

# A turn as the gateway makes it. No chat platform can be reached from here.
GATEWAY_TURN = """
import sys
from gateway.session_context import set_session_vars
from hermes_cli.plugins import discover_plugins
from run_agent import AIAgent

url, platform, sender, prompt = sys.argv[1:]
discover_plugins()
set_session_vars(platform=platform, user_id=sender)
agent = AIAgent(url, "scripted", provider="custom", model="scripted", platform=platform, user_id=sender)
agent.run_conversation(prompt)
"""


@pytest.fixture
def hermes(sandbox, model):
    host = Hermes(sandbox, model)
    sandbox.run("mindyou", "install", "hermes")
    yield host
    scenes.assert_no_faults(sandbox)


def gateway_turn(sandbox, model, platform, sender, prompt):
    python = Path(install.program("hermes")).with_name("python")
    sandbox.run(python, "-c", GATEWAY_TURN, f"{model.url}/v1", platform, sender, prompt)


def test_capture_advice_and_wakes(sandbox, model, hermes):
    write_rule(sandbox.home / ".mindyou/rules", "hello", "conversation_start", "Mind the cat.")
    chat = hermes.start()
    scenes.captured_reminder_wakes_the_conversation(sandbox, model, chat)
    assert "Mind the cat." in model.requests[0].text
    scenes.advice_follows_a_failing_command(sandbox, model, hermes, chat)
    scenes.wake_waits_for_the_running_turn(sandbox, model, hermes, chat)


def test_advice_on_a_reply_waits_for_the_next_prompt(sandbox, model, hermes):
    rule = {"text_pattern": "fired", "continue_turn": True}
    write_rule(sandbox.home / ".mindyou/rules", "proof", "pattern", "Show the pot.", **rule)
    chat = hermes.start()
    chat.say("Fire it", "It is fired.")
    assert "Show the pot." in chat.say("Thanks").new


def test_reminder_is_woken_on_resume_and_not_in_a_branch(sandbox, model, hermes):
    chat = hermes.start()
    chat.say("Watch the kiln", scenes.create(3600), "I will.")
    home, asked = chat.conversation, model.latest
    chat.branch()
    scenes.make_due(sandbox)
    assert INSTRUCTION not in chat.say("Anything here?").new
    chat.quit()
    hermes.start(resume=home)
    assert "Anything here?" not in model.wait_for(INSTRUCTION, after=asked).text


def test_background_review_consumes_nothing(sandbox, model, hermes):
    write_rule(sandbox.home / ".mindyou/rules", "each", "always", "Mind the cat.")
    with hermes.config_file.open("a") as config:
        config.write("memory: {nudge_interval: 1}\n")
    chat = hermes.start()
    review = Held()
    assert "Mind the cat." in chat.say("Hello", "Hi.", review).new
    request = review.wait_until_asked()
    assert "Review the conversation above" in request.new
    assert "<mindyou>" not in request.new


def test_sub_agent_cannot_schedule(sandbox, model, hermes):
    delegate = Call("^delegate_task$", goal="Look around")
    scenes.sub_agent_cannot_schedule(sandbox, model, hermes.start(), delegate)


def test_one_shot_run_is_unattended(sandbox, model, hermes):
    scenes.scripted_run_leaves_the_owners_reminders_alone(sandbox, model, hermes.run_once)


def test_cron_run_is_unattended(sandbox, model, hermes):
    def run_as_job(prompt):
        sandbox.run("hermes", "cron", "create", "every 1m", prompt, "--name", "job", "--deliver", "local")
        sandbox.run("hermes", "cron", "run", "job")

    scenes.scripted_run_leaves_the_owners_reminders_alone(sandbox, model, run_as_job)


def test_gateway_senders_are_owners_of_their_own_unless_they_are_local(sandbox, model, hermes):
    sandbox.run("mindyou", "config", "set", "local_senders", "telegram:1")
    gateway_turn(sandbox, model, "telegram", "1", "Remind me in 2 hours to water the fern")
    model.script(Call("reminder_list"), "One.")
    gateway_turn(sandbox, model, "telegram", "2", "Remind me in 2 hours to feed the cat")
    assert "feed the cat" in model.latest.tool_result
    assert "fern" not in model.latest.text
    assert [reminder["text"] for reminder in scenes.listed(sandbox)] == ["water the fern"]
    theirs = sandbox.run("mindyou", "list", "--json", env={"MINDYOU_OWNER": "telegram:2"})
    assert [reminder["text"] for reminder in json.loads(theirs.stdout)] == ["feed the cat"]


def test_script_only_job_sends_what_is_due_with_no_model_call(sandbox, model, hermes):
    sandbox.run("mindyou", "add", "给蕨类浇水", "--after", "1")
    job = ["every 1m", "--name", "due", "--no-agent", "--script", "mindyou-due.py", "--deliver", "local"]
    sandbox.run("hermes", "cron", "create", *job)
    time.sleep(1)
    sandbox.run("hermes", "cron", "run", "due")
    assert any("给蕨类浇水" in file.read_text() for file in (sandbox.home / ".hermes/cron/output").rglob("*.md"))
    states = {each["destination"]: each["state"] for each in scenes.stored(sandbox)["deliveries"]}
    assert states == {"conversation": "waiting", "channel:hermes-cron": "sent"}
    assert model.requests == []


def test_hermes_goes_on_when_mindyou_is_gone(sandbox, model, hermes):
    (sandbox.home / ".hermes/mindyou.json").write_text(json.dumps({"program": [str(sandbox.home / "gone")]}))
    hermes.start().say("Work", hermes.shell("expr 6000 '*' 7"), "Done.")
    assert "42000" in model.latest.tool_result

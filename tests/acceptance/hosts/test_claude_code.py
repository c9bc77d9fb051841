"""Timed reminders in the real Claude Code, against the scripted model."""

import json
import time
from datetime import datetime

import pytest

from tests.support.hosts.claude_code import ClaudeCode
from tests.support.hosts.script import Call, Held
from tests.support.hosts.waiting import wait_until

pytest_plugins = ["tests.support.hosts.fixtures"]

INSTRUCTION = "Check whether the kiln has cooled"
WAKE = "mindyou-wake:"
# Four of the timer's polls: long enough for a wake that must not come to have come.
QUIET_SECONDS = 1


@pytest.fixture
def claude(sandbox, model):
    host = ClaudeCode(sandbox, model)
    sandbox.run("mindyou", "install", "claude-code")
    yield host
    faults = sandbox.home / ".mindyou/faults.log"
    assert not faults.exists(), faults.read_text()


def create(seconds, **more):
    return Call("schedule_create", title="Kiln", prompt=INSTRUCTION, after_seconds=seconds, **more)


def receipt(model):
    return json.JSONDecoder().raw_decode(model.latest.tool_result)[0]


def due_time(view):
    return datetime.fromisoformat(view["scheduledAt"]).timestamp()


def stored(sandbox, reminder_id=1):
    return json.loads(sandbox.run("mindyou", "show", reminder_id, "--json").stdout)


def make_due(sandbox, reminder_id=1):
    sandbox.run("mindyou", "edit", reminder_id, "--after", "1")
    time.sleep(1 + QUIET_SECONDS)


def test_reminder_comes_back_as_a_turn_within_two_seconds(sandbox, model, claude):
    chat = claude.start()
    first = chat.say("Watch the kiln", create(4), "I will.")
    view, asked = receipt(model), model.latest
    assert "Asia/Shanghai" in first.new
    assert "warnings" not in view

    woken = model.wait_for(INSTRUCTION, after=asked)
    assert 0 <= woken.arrived_at - due_time(view) <= 2
    assert "Watch the kiln" in woken.text
    reminder = stored(sandbox)
    assert (reminder["conversation"], reminder["closed_by"]) == (chat.conversation, "delivery")
    assert [delivery["state"] for delivery in reminder["deliveries"]] == ["confirmed"]


def test_reminder_due_during_a_turn_waits_for_its_end(model, claude):
    chat = claude.start()
    model.script(create(1), held := Held(claude.shell("true")), "All finished.")
    chat.send("Watch the kiln, and work on")
    held.wait_until_asked()
    time.sleep(max(0, due_time(receipt(model)) - time.time()) + QUIET_SECONDS)
    held.release()
    woken = model.wait_for(WAKE)
    assert woken.count("All finished.", "assistant") == 1
    assert INSTRUCTION in woken.new


def test_reminder_due_while_closed_arrives_once_on_resume_and_never_in_a_fork(sandbox, model, claude):
    chat = claude.start()
    chat.say("Watch the kiln", create(3600), "I will.")
    chat.quit()
    make_due(sandbox)

    fork = claude.start(fork=chat.conversation)
    fork.say("Anything here?", Call("schedule_list"), "No.")
    assert receipt(model) == []
    time.sleep(QUIET_SECONDS)
    fork.quit()
    assert not any(INSTRUCTION in request.new for request in model.requests[2:])

    before = model.latest
    resumed = claude.start(resume=chat.conversation)
    model.wait_for(INSTRUCTION, after=before)
    resumed.wait_idle()
    resumed.say("And now?")
    assert [INSTRUCTION in request.new for request in model.requests[before.number :]] == [True, False]


def test_sub_agent_can_neither_schedule_nor_receive(sandbox, model, claude):
    chat = claude.start()
    delegate = Call("^Agent$", description="Look", prompt="Look around", run_in_background=False)
    forged = create(60, _session="another", _sub_agent="")
    model.script(create(1), delegate, held := Held(forged), "Looked.", "All finished.")
    chat.send("Watch the kiln, and delegate")
    inside = held.wait_until_asked()
    time.sleep(1 + QUIET_SECONDS)
    held.release()

    refused = model.wait_for("subagent_session", after=inside)
    assert "Watch the kiln" not in refused.text
    assert WAKE not in refused.text
    assert "Watch the kiln" in model.wait_for(WAKE).text
    assert len(json.loads(sandbox.run("mindyou", "list", "--all", "--json").stdout)) == 1


def test_reminder_set_before_clear_wakes_the_same_terminal_after_it(sandbox, model, claude):
    chat = claude.start_tui()
    chat.say("Watch the kiln", create(3600), "I will.")
    home, asked = chat.conversation, model.latest
    chat.clear()
    make_due(sandbox)

    woken = model.wait_for(INSTRUCTION, after=asked)
    assert '"set_before_clear": true' in woken.new
    assert "Watch the kiln" not in woken.text
    chat.say("Hello again", Call("schedule_create", title="Tea", prompt="Pour it", after_seconds=3600), "Yes.")
    assert stored(sandbox, 1)["conversation"] == stored(sandbox, 2)["conversation"] == chat.conversation != home


def test_one_shot_run_ends_and_leaves_the_owners_reminders_alone(sandbox, model, claude):
    sandbox.run("mindyou", "add", "Water the fern", "--after", "3600")
    sandbox.run("mindyou", "run", "1")
    model.script(create(3600), Call("reminder_list"), "Scheduled.")
    assert claude.run_once("Remind me to feed the cat tomorrow").stdout.strip() == "Scheduled."
    assert receipt(model)["code"] == "not_allowed"
    assert "fern" not in model.latest.text
    assert len(json.loads(sandbox.run("mindyou", "list", "--json").stdout)) == 2

    make_due(sandbox, 2)
    model.script("The kiln is cool.")
    before = model.latest
    assert "The kiln is cool." in claude.run_once("Go on", resume=stored(sandbox, 2)["conversation"]).stdout
    assert sum(request.new.count(INSTRUCTION) for request in model.requests[before.number :]) == 1


def test_host_with_no_inbox_is_woken_by_a_waiting_hook(sandbox, model, claude):
    # The host's own switch for messaging between sessions.
    claude.env["CLAUDE_CODE_HARBOR_KITE"] = "0"
    chat = claude.start_tui()
    chat.say("Hello")
    chat.say("Watch the kiln", create(3), "I will.")
    woken = model.wait_for(WAKE)
    assert "<task-notification>" in woken.new
    assert "blocking error" not in woken.new
    wait_until(lambda: stored(sandbox)["closed_by"] == "delivery", "the wake to be confirmed")
    chat.wait_idle()
    assert chat.say("Thanks").count(WAKE) == 1


def test_host_that_refuses_inbound_messages_gets_it_at_the_next_prompt(sandbox, model, claude):
    settings = json.loads(claude.settings_file.read_text())
    claude.settings_file.write_text(json.dumps(settings | {"crossSessionInbound": "refuse"}))
    claude.env["CLAUDE_CODE_ENTRYPOINT"] = "claude-vscode"
    chat = claude.start()
    chat.say("Watch the kiln", create(1), "I will.")
    assert "next prompt" in receipt(model)["warnings"][0]
    time.sleep(1 + QUIET_SECONDS)
    assert len(model.requests) == 2
    assert [delivery["state"] for delivery in stored(sandbox)["deliveries"]] == ["waiting"]
    assert INSTRUCTION in chat.say("Anything?").new


def test_advice_reaches_the_model_before_a_tool_after_its_failure_and_after_the_reply(sandbox, model, claude):
    sandbox.seed(".mindyou/rules/before.md", "---\ntrigger_event: pre_tool\n---\nWear gloves.")
    sandbox.seed(
        ".mindyou/rules/failed.md",
        "---\ntrigger_event: tool_error\ncondition: {error_pattern: crack}\n---\nCool slowly.",
    )
    sandbox.seed(
        ".mindyou/rules/said.md",
        "---\ntrigger_event: pattern\ncondition: {text_pattern: broke}\ncontinue_turn: true\n---\nSweep up.",
    )
    claude.start().say("Open the kiln", claude.shell("echo crack >&2; exit 3"), "It broke.", "Swept what broke.")
    _, after_tool, after_reply = model.requests
    assert "Wear gloves." in after_tool.new
    assert "Cool slowly." in after_tool.new
    assert "Sweep up." in after_reply.new

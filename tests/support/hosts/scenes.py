"""What every host has to show in the model's requests. Each takes a conversation that is open in a real host."""

import json
import time

from tests.support.hosts.script import Call, Held
from tests.support.hosts.waiting import wait_until
from tests.support.rules import write_rule

INSTRUCTION = "Check whether the kiln has cooled"
WAKE = "mindyou-wake:"
# Four of a timer's polls: long enough for a wake that must not come to have come.
QUIET_SECONDS = 1


def create(seconds):
    return Call("schedule_create", title="Kiln", prompt=INSTRUCTION, after_seconds=seconds)


def stored(sandbox, reminder_id=1):
    return json.loads(sandbox.run("mindyou", "show", reminder_id, "--json").stdout)


def listed(sandbox):
    return json.loads(sandbox.run("mindyou", "list", "--all", "--json").stdout)


def make_due(sandbox, reminder_id=1):
    sandbox.run("mindyou", "edit", reminder_id, "--after", "1")
    time.sleep(1 + QUIET_SECONDS)


def assert_no_faults(sandbox):
    log = sandbox.home / ".mindyou/faults.log"
    assert not log.exists(), log.read_text()


def advice_follows_a_failing_command(sandbox, model, host, chat):
    """The same words from a command that succeeds bring none."""
    write_rule(sandbox.home / ".mindyou/rules", "glaze", advice="Stir the glaze first.", error_pattern="glaze is lumpy")
    chat.say("Try it", host.shell("echo glaze is lumpy"), "Fine.")
    assert "Stir the glaze first." not in model.latest.text
    chat.say("Try again", host.shell("echo glaze is lumpy >&2; exit 3"), "It failed.")
    assert "Stir the glaze first." in model.latest.new


def advice_on_a_reply_continues_the_turn_once(sandbox, model, chat):
    rule = {"text_pattern": "fired", "continue_turn": True, "repeat": True}
    write_rule(sandbox.home / ".mindyou/rules", "proof", "pattern", "Show the pot.", **rule)
    asked = chat.say("Fire it", "It is fired.", "It is fired, and here it is.")
    continued = model.wait_for("Show the pot.", after=asked)
    chat.wait_idle()
    assert chat.say("Thanks").number == continued.number + 1


def captured_reminder_wakes_the_conversation(sandbox, model, chat):
    assert "stored as a reminder" in chat.say("Remind me in 2 hours to water the fern").new
    asked = model.latest
    model.script("Time to water the fern.")
    make_due(sandbox, listed(sandbox)[-1]["id"])
    assert "water the fern" in model.wait_for(WAKE, after=asked).new
    chat.wait_idle()


def wake_waits_for_the_running_turn(sandbox, model, host, chat):
    """It falls due while a command runs, and that command ends in peace."""
    waits = "touch begun; while [ ! -e go ]; do sleep 0.1; done; expr 6000 '*' 7"
    model.script(create(3600), held := Held(host.shell(waits)), "All finished.")
    chat.send("Watch the kiln, and work on")
    asked = held.wait_until_asked()
    reminder_id = listed(sandbox)[-1]["id"]
    held.release()
    wait_until((sandbox.project / "begun").exists, "the command to begin")
    make_due(sandbox, reminder_id)
    (sandbox.project / "go").touch()

    woken = model.wait_for(WAKE, after=asked)
    assert INSTRUCTION in woken.new
    assert "42000" in woken.tool_result
    assert woken.count("All finished.", "assistant") == 1
    reminder = stored(sandbox, reminder_id)
    assert (reminder["conversation"], reminder["closed_by"]) == (chat.conversation, "delivery")
    assert [delivery["state"] for delivery in reminder["deliveries"]] == ["confirmed"]
    chat.wait_idle()


def sub_agent_cannot_schedule(sandbox, model, chat, delegate):
    """It runs beside its parent, so both make the same call."""
    calls = Held(create(3600)), Held(create(3600))
    model.script(delegate, *calls)
    chat.send("Delegate")
    asked = [call.wait_until_asked() for call in calls]
    for call in calls:
        call.release()
    refused = model.wait_for("subagent_session", after=asked[-1])
    model.wait_for("scheduledAt", after=asked[-1])
    assert refused.count("Look around", "user")
    assert [reminder["conversation"] for reminder in listed(sandbox)] == [chat.conversation]


def scripted_run_leaves_the_owners_reminders_alone(sandbox, model, run_once):
    sandbox.run("mindyou", "add", "Water the fern", "--after", "3600")
    sandbox.run("mindyou", "run", "1")
    model.script(Call("reminder_list"), "Nothing.")
    run_once("Remind me to feed the cat tomorrow")
    assert "not_allowed" in model.latest.tool_result
    assert "fern" not in model.latest.text
    assert len(listed(sandbox)) == 1


def rule_holds_one_call(sandbox, model, host, chat):
    rule = {"argument_pattern": "fire-kiln", "hold": True, "repeat": True}
    write_rule(sandbox.home / ".mindyou/rules", "vent", "pre_tool", "Open the vent.", **rule)
    fire, log = host.shell("echo fired >> fire-kiln.log"), sandbox.project / "fire-kiln.log"
    chat.say("Fire the kiln", fire, "I was reminded.")
    assert "Open the vent." in model.latest.tool_result
    assert not log.exists()
    chat.say("It is open", fire, "Fired.")
    assert log.read_text() == "fired\n"
    assert model.latest.count("Open the vent.") == 1


def reminder_holds_the_first_commit(sandbox, model, host, chat):
    def commits():
        return sandbox.run("git", "rev-list", "--all", "--count").stdout.strip()

    sandbox.run("git", "init", "--quiet")
    commit = host.shell("cd . && git -c user.name=a -c user.email=a@example.com commit --allow-empty -m Work")
    chat.say("Remind me to remove the debug flag before I commit")
    chat.say("Look", host.shell("git log --grep commit"), "Nothing.")
    assert "debug flag" not in model.latest.new
    chat.say("Save the work", commit, "You wanted the flag gone first.")
    assert "remove the debug flag" in model.latest.tool_result
    assert commits() == "0"
    chat.say("It is gone", commit, "Saved.")
    assert commits() == "1"

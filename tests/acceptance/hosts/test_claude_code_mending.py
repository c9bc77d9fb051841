"""In the real Claude Code, the model mends what the grammar could not read, and is held to its promises."""

import json

from tests.support.hosts.claude_code import ClaudeCode
from tests.support.hosts.script import Call

pytest_plugins = ["tests.support.hosts.fixtures"]


def started(sandbox, model):
    claude = ClaudeCode(sandbox, model)
    claude.env["CLAUDE_CODE_ENTRYPOINT"] = "claude-vscode"
    sandbox.run("mindyou", "install", "claude-code")
    return claude.start()


def listed(sandbox):
    return [(each["text"], each["time_text"]) for each in json.loads(sandbox.run("mindyou", "list", "--json").stdout)]


def test_an_unsure_capture_is_mended_by_the_models_tool_call_and_leaves_one_reminder(sandbox, model):
    chat = started(sandbox, model)
    mend = Call("reminder_add", text="water the plants", when="every other Monday at 9am")
    told = chat.say("remind me on Mondays at 9am to water the plants, only in odd weeks", mend, "Set.").text
    assert "unplaced" in told
    assert "not store it again" not in told
    assert listed(sandbox) == [("water the plants", "every other Monday at 9am")]


def test_a_promise_that_nobody_stored_is_corrected_once(sandbox, model):
    chat = started(sandbox, model)
    keep = Call("reminder_add", text="see the dentist", when="tomorrow at 9am")
    chat.say("the dentist must not slip my mind", "I'll remind you tomorrow at 9.", keep, "Now it is set.")
    assert model.latest.text.count("Your reply promises a reminder") >= 1
    assert listed(sandbox) == [("see the dentist", "tomorrow at 9am")]

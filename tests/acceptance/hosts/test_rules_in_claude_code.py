"""Rules, from a really failing command to the model's next request."""

import pytest

from tests.support.commands import MINDYOU
from tests.support.hosts.claude_code import ClaudeCode
from tests.support.hosts.script import Call
from tests.support.rules import fired

pytest_plugins = ["tests.support.hosts.fixtures"]

ADVICE = "This project is not a repository yet: ask before you run git init."


@pytest.fixture
def claude(sandbox, model):
    host = ClaudeCode(sandbox, model)
    sandbox.run(MINDYOU, "install", "claude-code")
    return host


def test_a_failing_command_puts_the_right_advice_in_the_next_request(claude, model):
    chat = claude.start()
    chat.say("Search the code", claude.shell("no-such-program --version"), "It is not installed.")
    assert "command not found" in model.latest.tool_result
    assert fired(model.latest.new) == ["command_not_found"]
    assert "The shell could not find that command." in model.latest.new

    chat.say("Try the other", claude.shell("nor-this-one"), "Nor is that.")
    assert fired(model.latest.text) == ["command_not_found"]


def test_an_error_its_fix_the_offer_and_a_yes_make_a_rule_for_a_new_conversation(claude, model, sandbox):
    chat = claude.start_tui()
    chat.say("Stage it", claude.shell("git add ."), claude.shell("git init -q && git add ."), "Staged.")
    assert len(model.requests) == 3
    assert '"draft"' not in model.latest.text

    assert '"draft": 1' in chat.say("Thanks", "Shall I keep that as a rule: project, personal or cancel?").new
    assert not list(sandbox.home.glob(".mindyou/rules/*"))
    chat.say("Yes, personal", Call("rule_save$", id="1", choice="personal", advice=ADVICE), "Saved.")
    assert model.latest.count('"draft": 1') == 1
    chat.quit()

    claude.start().say("Stage that too", claude.shell("git -C .. add notes.txt"), "It failed.")
    assert "Stage it" not in model.latest.text
    assert ADVICE in model.latest.new


def test_a_standing_instruction_outlives_compaction_and_the_conversation(claude, model, sandbox):
    advice = "Use pnpm, never npm."
    chat = claude.start_tui()
    draft = Call("rule_draft$", event="always", advice=advice)
    chat.say("always use pnpm, never npm; remember this", draft, "Keep it: project, personal or cancel?")
    assert "event always" in model.requests[0].new
    assert not list(sandbox.home.glob(".mindyou/rules/*"))
    chat.say("yes", Call("rule_save$", id="1", choice="personal"), "Saved.")
    chat.compact()
    request = chat.say("Add a dependency", "Added.")
    assert "always use pnpm" not in request.text
    assert "use_pnpm_never_npm" in fired(request.new)
    chat.quit()

    assert fired(claude.start().say("Install it all", "Done.").new) == ["use_pnpm_never_npm"]


def test_an_error_behind_a_pipe_gets_its_advice_and_one_in_a_log_does_not(claude, model):
    chat = claude.start()
    chat.say("Keep the log", claude.shell("no-such-program > old.log 2>&1 || true"), "Kept.")
    chat.say("Read it", claude.shell("grep -v zzz old.log | cut -d: -f3-"), "Read.")
    assert "command not found" in model.latest.tool_result
    assert fired(model.latest.text) == []
    chat.say("Run it", claude.shell("no-such-program 2>&1 | tail -5"), "It is missing.")
    assert fired(model.latest.new) == ["command_not_found"]

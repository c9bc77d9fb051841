"""mindyou in the real CodeBuddy, against the scripted model."""

import pytest

from tests.support.hosts import scenes
from tests.support.hosts.drivers import installed_host
from tests.support.hosts.script import Call
from tests.support.rules import write_rule

pytest_plugins = ["tests.support.hosts.fixtures"]
pytestmark = pytest.mark.slow_host


def test_capture_recall_and_advice(sandbox, model):
    codebuddy = installed_host("codebuddy", sandbox, model)
    write_rule(sandbox.home / ".mindyou/rules", "look", advice="Look in the shed.", tool_name="Read")
    chat = codebuddy.start()
    assert "stored as a reminder" in chat.say("Remind me in 2 hours to water the fern").new
    assert "smart-reminder" in str(model.latest.body)
    scenes.advice_follows_a_failing_command(sandbox, model, codebuddy, chat)
    chat.say("Read it", Call("^Read$", file_path=str(sandbox.project / "rake.txt")), "It is not there.")
    assert "Look in the shed." in model.latest.new
    chat.quit()

    scenes.make_due(sandbox)
    assert "water the fern" in codebuddy.start(resume=chat.conversation).say("Back again").new
    scenes.assert_no_faults(sandbox)

"""The example, run as a user would, against the scripted model."""

import subprocess
import sys

from tests.support.commands import environment, mindyou
from tests.support.hosts.model import ScriptedModel
from tests.support.hosts.script import Call
from tests.support.requirements import ROOT
from tests.support.rules import write_rule

COMMAND = [sys.executable, ROOT / "examples/chat_loop.py"]


def test_example_captures_advises_schedules_and_wakes(throw_away_home):
    write_rule(throw_away_home / ".mindyou/rules", "shed", advice="Look in the shed.", error_pattern="rake.txt")
    kiln = Call("schedule_create", title="Kiln", prompt="Check the kiln", after_seconds=1)
    with ScriptedModel() as model:
        model.script("Sure.", Call("read_file", path="rake.txt"), "No rake.", kiln, "I will.", "It is cool.")
        env = environment(OPENAI_BASE_URL=f"{model.url}/v1", OPENAI_MODEL="scripted")
        with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env) as example:
            print("Remind me tomorrow to water the fern\nRead it\nWatch the kiln", file=example.stdin, flush=True)
            woken = model.wait_for("mindyou-wake:")
            printed, _ = example.communicate()
    assert (printed.splitlines(), example.returncode) == (["Sure.", "No rake.", "I will.", "It is cool."], 0)
    assert "stored as a reminder" in model.requests[0].new
    assert "Look in the shed." in model.requests[2].new
    assert "Check the kiln" in woken.new
    assert "water the fern" in mindyou("list").stdout


def test_example_says_what_it_needs():
    ran = subprocess.run(COMMAND, capture_output=True, text=True, env=environment())
    assert ran.returncode == 1
    assert "OPENAI_BASE_URL" in ran.stderr

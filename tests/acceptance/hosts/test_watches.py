"""`mindyou watch`, started by the model through each real host's shell."""

import json
import time

import pytest

from tests.support.hosts import scenes
from tests.support.hosts.codex import Codex
from tests.support.hosts.drivers import installed_host
from tests.support.hosts.sandbox import MINDYOU
from tests.support.hosts.scenes import WAKE
from tests.support.hosts.script import Call
from tests.support.hosts.waiting import wait_until

pytest_plugins = ["tests.support.hosts.fixtures"]
pytestmark = pytest.mark.slow_host

BUILD = "while [ ! -e go ]; do sleep 0.05; done; seq 3000; expr 6000 '*' 7 >&2; date +%s.%N > ended; exit 3"
WATCH = f"{MINDYOU} watch 'Report on the build' -- sh build.sh"


@pytest.fixture(autouse=True)
def build(sandbox):
    (sandbox.project / "build.sh").write_text(BUILD)
    yield
    scenes.assert_no_faults(sandbox)


def assert_is_the_report(text):
    (record,) = [json.loads(line) for line in text.splitlines() if line.startswith('{"id"')]
    assert (record["text"], record["exit_code"]) == ("Report on the build", 3)
    assert record["detail"].endswith("2999\n3000\n42000")


def one_wake_brings_the_failure(sandbox, model, chat):
    """Returns how long after the command's exit the wake reached the model."""
    asked = model.latest
    assert scenes.stored(sandbox)["conversation"] == chat.conversation
    model.script("The build failed.")
    (sandbox.project / "go").touch()
    woken = model.wait_for(WAKE, after=asked)
    assert_is_the_report(woken.new)
    chat.wait_idle()
    time.sleep(scenes.QUIET_SECONDS)
    assert model.latest.number == asked.number + 1
    assert scenes.stored(sandbox)["status"] == "ended"
    delay = woken.arrived_at - float((sandbox.project / "ended").read_text())
    print(f"The wake came {delay:.2f} s after the exit.")
    return delay


def test_claude_code_is_woken_once_with_the_failure(sandbox, model):
    host = installed_host("claude-code", sandbox, model)
    chat = host.start_tui()
    asked = chat.say("Tell me when the build finishes", host.shell(WATCH), "I will.")
    assert "mindyou watch" in asked.new
    assert "mindyou-watch" in asked.text
    assert "do not wait or poll" in model.latest.tool_result
    assert one_wake_brings_the_failure(sandbox, model, chat) < 2


def test_poll_that_succeeds_on_its_fifth_try_costs_one_turn(sandbox, model):
    host = installed_host("claude-code", sandbox, model)
    chat = host.start_tui()
    check = "sh -c 'echo try >> tries; test $(wc -l < tries) -ge 5'"
    chat.say("Go", host.shell(f"{MINDYOU} watch 'It is up' --until succeeds --every 1 -- {check}"), "I will.")
    assert "It is up" in model.wait_for(WAKE).new
    chat.wait_idle()
    time.sleep(2)
    assert (sandbox.project / "tries").read_text() == "try\n" * 5
    assert len(model.requests) == 3


def test_watch_started_after_a_clear_is_bound_there_and_follows_the_next(sandbox, model):
    host = installed_host("claude-code", sandbox, model)
    chat = host.start_tui()
    chat.say("Hello")
    chat.clear()
    chat.say("Build it", host.shell(WATCH), "I will.")
    assert scenes.stored(sandbox)["conversation"] == chat.conversation
    chat.clear()
    wait_until(lambda: scenes.stored(sandbox)["conversation"] == chat.conversation, "the watch to follow")
    one_wake_brings_the_failure(sandbox, model, chat)


@pytest.mark.parametrize("name", ["claude-code", "codex", "hermes", "dsh", "gemini", "codebuddy", "opencode"])
def test_watch_is_bound_to_the_conversation_and_outlives_its_shell(sandbox, model, name):
    host = installed_host(name, sandbox, model)
    chat = host.start() if hasattr(host, "start") else host.start_tui()
    asked = chat.say("Build it", host.shell(WATCH), "I will.")
    stored = scenes.stored(sandbox)
    assert (stored["conversation"], stored["bound"], stored["author"]) == (chat.conversation, True, "agent")
    time.sleep(scenes.QUIET_SECONDS)
    (sandbox.project / "go").touch()
    if name in ("gemini", "codebuddy"):
        wait_until(lambda: scenes.stored(sandbox)["outcome"], "the watch to end")
        chat.say("Any news?")
    assert '"exit_code": 3' in model.wait_for("detail_is", after=asked).new
    assert "mindyou-watch" in str(asked.body)


def test_watch_that_ends_while_claude_code_is_closed_comes_on_resume(sandbox, model):
    host = installed_host("claude-code", sandbox, model)
    chat = host.start_tui()
    chat.say("Build it", host.shell(WATCH), "I will.")
    chat.quit()
    (sandbox.project / "go").touch()
    wait_until(lambda: scenes.stored(sandbox)["outcome"], "the watch to end")
    host.start_tui(resume=chat.conversation)
    assert_is_the_report(model.wait_for(WAKE).new)


def test_codex_sandbox_says_what_to_allow_and_then_works(sandbox, model):
    host = installed_host("codex", sandbox, model)
    # The test's home lies in /tmp, which the sandbox would otherwise let anything write to.
    confined = host.config_file.read_text().replace("danger-full-access", "workspace-write")
    confined += "\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n"
    host.config_file.write_text(confined)
    chat = host.start()
    chat.say("Build it", Codex.shell(WATCH), "It was refused.")
    assert f'add "{sandbox.home}/.mindyou" to writable_roots' in model.latest.tool_result
    assert scenes.listed(sandbox) == []
    chat.quit()

    host.config_file.write_text(f'{confined}writable_roots = ["{sandbox.home}/.mindyou"]\n')
    chat = host.start_tui()
    chat.say("Build it", Call("^exec_command$", cmd=WATCH), "I will.")
    assert "Leave it running" in model.latest.tool_result
    assert one_wake_brings_the_failure(sandbox, model, chat) < 2

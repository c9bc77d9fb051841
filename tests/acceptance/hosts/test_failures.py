"""Whatever becomes of mindyou, each real host still answers prompts and runs tools."""

import sqlite3
import sys
import time
from contextlib import closing

import pytest

from tests.support.hosts import scenes
from tests.support.hosts.drivers import DRIVERS, installed_host
from tests.support.hosts.script import Held

pytest_plugins = ["tests.support.hosts.fixtures"]
pytestmark = pytest.mark.slow_host

# The sandbox has process ids of its own, so this sees only what the test has started.
FIND_SERVERS = """import psutil
for each in psutil.process_iter(["cmdline"]):
    if {"mcp", "--lasting"} & set(each.info["cmdline"] or ()): print(each.pid)"""
RESTARTED = ("claude-code", "hermes", "dsh", "opencode")


def assert_works(model, host, chat):
    chat.say(f"Work, {len(model.requests)}", host.shell("expr 6000 '*' 7"), "Done.")
    assert "42000" in model.latest.tool_result


def servers(sandbox):
    return sandbox.run(sys.executable, "-c", FIND_SERVERS).stdout.split()


@pytest.mark.parametrize("name", DRIVERS)
def test_host_outlives_a_killed_server_and_a_hung_store(sandbox, model, name):
    host = installed_host(name, sandbox, model)
    host.env["MINDYOU_ATTENDED"] = "1"
    chat = host.start()
    model.script(host.shell("true"), held := Held(host.shell("expr 7000 '*' 7")), "Done.")
    chat.send("Work on")
    held.wait_until_asked()
    running = servers(sandbox)
    assert len(running) == (0 if name == "codebuddy" else 1)
    for pid in running:
        sandbox.kill(pid)
    held.release()
    model.wait_for("49000", "tool")
    chat.wait_idle()
    assert_works(model, host, chat)
    if name in RESTARTED:
        scenes.rule_holds_one_call(sandbox, model, host, chat)

    with closing(sqlite3.connect(next(sandbox.home.glob(".mindyou/*.db")))) as store:
        store.execute("BEGIN EXCLUSIVE")
        started = time.monotonic()
        assert "cannot reach its store" in chat.say("Remind me in 2 hours to water the fern").new
        assert_works(model, host, chat)
        assert time.monotonic() - started < 25


@pytest.mark.parametrize("name", DRIVERS)
def test_host_works_once_mindyous_program_is_deleted(sandbox, model, name):
    folder = sandbox.home / "李 it's gone"
    folder.mkdir()
    program = folder / "mindyou"
    program.write_text(
        f"#!{sys.executable}\nimport sys\nsys.executable = {str(folder / 'python')!r}\n"
        "from mindyou.__main__ import main\nmain()"
    )
    program.chmod(0o755)
    host = installed_host(name, sandbox, model, program)
    program.unlink()
    chat = host.start()
    assert_works(model, host, chat)
    assert "<mindyou>" not in model.latest.text
    chat.quit()

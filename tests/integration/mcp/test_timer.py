"""The server's timer with Claude Code's waker, against an inbox of the test's own."""

import json
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from mindyou.engine.runtime import Runtime
from mindyou.hosts.claude_code import environment, payloads, server
from mindyou.mcp.timer import Timer
from mindyou.store import conversations
from tests.support.chats import handled
from tests.support.commands import mindyou, start
from tests.support.hosts.waiting import wait_until


class Inbox:
    def __init__(self, path):
        self.variables = {environment.SOCKET: str(path), environment.TOKEN: "made-up-token"}
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(path))
        self.listener.listen()
        self.listener.setblocking(False)

    def take(self):
        try:
            connection, _ = self.listener.accept()
        except BlockingIOError:
            return None
        connection.setblocking(True)
        with connection, connection.makefile() as lines:
            return [json.loads(line) for line in lines]


@pytest.fixture
def inbox(monkeypatch):
    # A socket's path has only 108 bytes.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        inbox = Inbox(Path(folder, "8.sock"))
        for name, value in inbox.variables.items():
            monkeypatch.setenv(name, value)
        with inbox.listener:
            yield inbox


def happen(runtime, name, conversation="A", **fields):
    payload = {"hook_event_name": name, "session_id": conversation, **fields}
    return handled(runtime.scope(), *payloads.read(payload))


def can_be_woken(runtime, conversation="A"):
    return conversations.get(runtime.db, runtime.owner, conversation).can_be_woken(runtime.now())


@pytest.fixture
def timer(runtime, engine, inbox):
    happen(runtime, "SessionStart")
    engine.add("Check the kiln", after=60, conversation="A")
    return Timer(runtime, server)


def test_idle_conversation_is_woken_once_and_the_marker_confirms_it(timer, inbox, runtime, engine, clock):
    timer.tick()
    assert inbox.take() is None
    clock.set("10:01")
    timer.tick()
    timer.tick()
    auth, message = inbox.take()
    assert (auth, message["priority"], inbox.take()) == ({"type": "auth", "token": "made-up-token"}, "later", None)
    assert not happen(runtime, "UserPromptSubmit", prompt=message["message"]["content"]).stale_wake
    assert engine.get(1).closed_by == "delivery"
    assert "made-up-token" not in str(conversations.get(runtime.db, runtime.owner, "A"))


def test_a_day_with_nothing_due_wakes_nothing(timer, inbox, engine, clock):
    engine.delete(1)
    for _ in range(24):
        clock.advance(hours=1)
        timer.tick()
    assert inbox.take() is None


def test_after_clear_the_reminder_wakes_the_new_conversation(timer, inbox, runtime, clock):
    timer.tick()
    happen(runtime, "SessionStart", "B", source="clear")
    clock.set("10:01")
    timer.tick()
    assert '"set_before_clear": true' in inbox.take()[1]["message"]["content"]
    assert (can_be_woken(runtime, "A"), can_be_woken(runtime, "B")) == (False, True)


def test_new_process_on_a_reused_socket_does_not_inherit_the_conversation(timer, inbox, clock, monkeypatch):
    monkeypatch.setenv(environment.TOKEN, "another-token")
    clock.set("10:01")
    timer.tick()
    assert inbox.take() is None


def test_refusal_in_a_projects_settings_ends_the_lease_and_the_wakes(timer, inbox, runtime, clock):
    timer.tick()
    assert can_be_woken(runtime)
    Path(".claude").mkdir()
    Path(".claude/settings.local.json").write_text('{"crossSessionInbound": "refuse"}')
    timer.tick()
    assert not can_be_woken(runtime)
    clock.set("10:01")
    timer.tick()
    assert inbox.take() is None


def test_wake_that_the_host_does_not_take_stays_due_and_is_logged(timer, inbox, runtime, engine, clock):
    inbox.listener.close()
    clock.set("10:01")
    for _ in range(3):
        timer.tick()
    assert [(each.state, each.cause) for each in engine.deliveries(1)] == [("waiting", "wake_failed")]
    assert not can_be_woken(runtime)
    assert Path(runtime.home, "faults.log").read_text().count("ConnectionRefusedError") == 1
    assert "Check the kiln" in happen(runtime, "UserPromptSubmit", prompt="hello").text


def test_real_server_wakes_and_gives_up_its_lease_on_a_signal(inbox):
    runtime = Runtime()
    happen(runtime, "SessionStart")
    mindyou("add", "Check the kiln", "--after", 1, "--conversation", "A")
    with start("mcp", "--host", "claude-code", env=inbox.variables, stdin=subprocess.PIPE) as process:
        assert "Check the kiln" in wait_until(inbox.take, "the wake")[1]["message"]["content"]
        assert can_be_woken(runtime)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    assert not can_be_woken(runtime)
    runtime.close()

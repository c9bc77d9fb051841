"""Real hooks against a store that is locked, silent or broken."""

import asyncio
import json
import os
import socket
import sqlite3
import stat
import subprocess
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from mindyou import Engine
from mindyou.engine.runtime import Runtime
from mindyou.engine.worker.loop import Worker
from mindyou.store import database
from tests.support.chats import records, turn
from tests.support.commands import MINDYOU, environment, mindyou

REQUEST = "remind me in 2 hours to call the bank"


def send(name, env=None, **fields):
    payload = {"session_id": "A", "cwd": os.getcwd(), "hook_event_name": name, **fields}
    variables = environment(CLAUDE_CODE_SESSION_ATTENDED="1", **env or {})
    command = [MINDYOU, "hook", "claude-code"]
    # Without its deadline, a hook waits 20 seconds for SQLite, and for ever for a silent server.
    result = subprocess.run(command, input=json.dumps(payload).encode(), capture_output=True, env=variables, timeout=15)
    assert (result.returncode, result.stderr) == (0, b"")
    return json.loads(result.stdout)["hookSpecificOutput"].get("additionalContext", "") if result.stdout else ""


@pytest.fixture
def folder(throw_away_home):
    Engine().close()
    return throw_away_home / ".mindyou"


@contextmanager
def locked(folder):
    with closing(sqlite3.connect(folder / "mindyou.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        yield


def end_the_pause(folder):
    (mark,) = folder.glob("store-*.failed")
    os.utime(mark, (0, 0))


def test_request_is_kept_masked_and_stored_as_of_when_it_was_said(folder):
    said = datetime.now(UTC)
    with locked(folder):
        told = send("UserPromptSubmit", prompt=f"{REQUEST}, my password is hunter2secret")
    (kept,) = (folder / "kept").iterdir()
    assert "kept this request" in told and "hunter2secret" not in told + kept.read_text()
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    with Engine(clock=lambda: said + timedelta(hours=1)) as later:
        (reminder,) = later.list()
    assert timedelta(hours=2, seconds=-1) < reminder.next_at - said < timedelta(hours=2, minutes=1)
    assert not kept.exists()


def test_hooks_skip_a_store_that_has_just_failed_and_then_come_back(folder):
    with locked(folder):
        assert send("UserPromptSubmit", prompt="hello") == ""
    assert "暂时无法访问存储" in send("UserPromptSubmit", prompt="明天提醒我给李总打电话")
    end_the_pause(folder)
    assert "It is now" in send("UserPromptSubmit", prompt="hello")
    assert list((folder / "kept").iterdir()) == []
    assert "给李总打电话" in mindyou("list").stdout


def test_worker_stores_what_was_kept(folder):
    with locked(folder):
        send("UserPromptSubmit", prompt=REQUEST)
    with Runtime() as runtime:
        Worker(runtime).once()
        assert runtime.db.rows("SELECT text FROM reminders") == [("call the bank",)]


def test_server_that_never_answers_keeps_its_requests_from_another_store(folder):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = {"MINDYOU_DATABASE_URL": f"postgresql://me@127.0.0.1:{silent.getsockname()[1]}/mindyou"}
        assert "kept this request" in send("UserPromptSubmit", url, prompt=REQUEST)
    with Engine() as local:
        assert local.list() == []
    assert "not stored yet: 1" in mindyou("doctor", expect=1).stdout


def test_damaged_store_keeps_the_request_and_doctor_says_so(folder):
    (folder / "mindyou.db").write_bytes(b"not a database" * 100)
    assert "kept this request" in send("UserPromptSubmit", prompt=REQUEST)
    assert "not stored yet: 1" in mindyou("doctor", expect=1).stdout


def test_model_is_told_when_the_request_cannot_be_kept_either(folder):
    (folder / "mindyou.db").write_bytes(b"not a database" * 100)
    (folder / "kept").write_text("a file is in the way")
    assert "could NOT store" in send("UserPromptSubmit", prompt=REQUEST)


def test_kept_request_that_the_store_then_refuses_is_reported_once(folder):
    (folder / "config.toml").write_text("max_reminders = 1\n")
    with Engine() as engine:
        engine.add("the only one", after=86_400)
        with locked(folder):
            send("UserPromptSubmit", prompt=REQUEST)
        assert len(engine.list()) == 1
        chat = engine.conversation("B")
        (record,) = records(turn(chat, "hello"))
        assert (record["text"], bool(record["cause"]), records(turn(chat, "hello"))) == (REQUEST, True, [])


def test_idle_tool_hook_does_not_wait_for_a_writer(folder):
    with locked(folder):
        assert send("PreToolUse", tool_name="Read", tool_input={"file_path": "a.py"}) == ""
    assert not (folder / "faults.log").exists() and not list(folder.glob("*.failed"))


def test_python_interface_keeps_a_request_too(folder):
    with Engine() as engine:
        with locked(folder), database.time_limit(0.1):
            assert "kept this request" in engine.conversation("A").on_prompt(REQUEST).text
        assert [each.text for each in engine.list()] == ["call the bank"]


def test_waiting_for_a_wake_leaves_the_event_loop_running_behind_a_writer(folder):
    async def wait_behind_a_writer(chat):
        with locked(folder):
            waiting = asyncio.ensure_future(chat.next_due())
            # If the wait held the loop, the lock would never be released.
            await asyncio.sleep(0.3)
            assert not waiting.done()
        return await asyncio.wait_for(waiting, 10)

    with Engine() as engine:
        engine.run(engine.add("check the build", after=3600, conversation="A").id)
        assert "check the build" in asyncio.run(wait_behind_a_writer(engine.conversation("A")))

"""`mindyou hook claude-code` as a real process."""

import asyncio
import json
import os
import subprocess
import sys
import time

import pytest

from mindyou import Engine
from mindyou.engine.runtime import Runtime
from mindyou.hosts.claude_code import payloads
from mindyou.store import state
from tests.support.commands import MINDYOU, environment, mindyou, start
from tests.support.requirements import reference_data

ATTENDED = {"CLAUDE_CODE_SESSION_ATTENDED": "1"}
TOO_DEAR = {
    "threading",
    "click",
    "pydantic",
    "dataclasses",
    "pathlib",
    "logging",
    "hashlib",
    "zoneinfo",
    "yaml",
    "regex",
    "socket",
}


@pytest.fixture
def engine():
    """On the real clock, which the hook's process uses."""
    with Engine() as engine:
        yield engine


def payload(name, **fields):
    return {"session_id": "A", "cwd": os.getcwd(), "hook_event_name": name, **fields}


def run(data, host="claude-code", stdout=subprocess.PIPE, **env):
    result = subprocess.run(
        [MINDYOU, "hook", host], input=data, stdout=stdout, stderr=subprocess.PIPE, env=environment(**ATTENDED | env)
    )
    assert (result.returncode, result.stderr) == (0, b"")
    return json.loads(result.stdout.decode("ascii")) if result.stdout else None


def send(name, env=None, **fields):
    return run(json.dumps(payload(name, **fields), ensure_ascii=False).encode(), **env or {})


def context(answer):
    return answer["hookSpecificOutput"]["additionalContext"] if answer else ""


def faults(home):
    log = home / ".mindyou/faults.log"
    return [json.loads(line)["cause"] for line in log.read_text().splitlines()] if log.exists() else []


def due_in_a(engine, text="Check the kiln"):
    engine.run(engine.add(text, after=3600, conversation="A").id)


def test_chinese_is_captured_under_the_c_locale(engine):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    answer = send("UserPromptSubmit", ascii_only, prompt="明天提醒我给李总打电话")
    assert answer["hookSpecificOutput"]["hookEventName"] == "UserPromptSubmit"
    assert "给李总打电话" in context(answer)
    assert [(each.text, each.conversation) for each in engine.list()] == [("给李总打电话", "A")]


def test_nothing_is_captured_from_a_script_or_from_the_hosts_own_prompt(engine):
    request = "remind me tomorrow to call the bank"
    send("UserPromptSubmit", {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, prompt=request)
    send("UserPromptSubmit", {"CLAUDE_CODE_SESSION_ATTENDED": "", "CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}, prompt=request)
    send("UserPromptSubmit", prompt=f"<task-notification>\n</task-notification>\n{request}")
    assert engine.list() == []
    send("UserPromptSubmit", {"CLAUDE_CODE_SESSION_ATTENDED": "0", "MINDYOU_ATTENDED": "1"}, prompt=request)
    assert len(engine.list()) == 1


def test_only_our_own_tools_are_stamped_and_forged_stamps_are_overwritten():
    call = {"tool_name": "mcp__mindyou__schedule_delete", "tool_input": {"id": "1", "_session": "B", "_sub_agent": ""}}
    assert send("PreToolUse", **call, agent_id="explorer") == {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "updatedInput": {"id": "1", "_session": "A", "_sub_agent": "explorer"},
        }
    }
    assert send("PreToolUse", tool_name="mcp__other__schedule_delete", tool_input={"id": "1"}) is None


def test_damaged_store_is_logged_and_left_alone_and_the_call_is_still_stamped(throw_away_home):
    store = throw_away_home / ".mindyou/mindyou.db"
    store.parent.mkdir()
    store.write_bytes(b"not a database" * 100)
    answer = send("PreToolUse", tool_name="mcp__mindyou__schedule_list", tool_input={"_session": "B"})
    assert answer["hookSpecificOutput"]["updatedInput"]["_session"] == "A"
    assert str(store) in faults(throw_away_home)[0]
    assert store.read_bytes() == b"not a database" * 100


def test_bad_payloads_are_logged_and_events_of_no_use_are_not(throw_away_home):
    assert send("PreCompact") is None
    assert faults(throw_away_home) == []
    bad = [b"", b"\xff\xfe{", b"[" * 100_000, b"[1]", b'{"hook_event_name": "Stop"}', b" " * (33 << 20)]
    assert [run(data) for data in bad] == [None] * len(bad)
    assert run(b"{}", host="nowhere") is None
    causes = faults(throw_away_home)
    assert len(causes) == len(bad) + 1
    assert "32 MB" in causes[-2]
    assert "nowhere" in mindyou("doctor").stdout


def test_reminder_stays_due_when_the_answer_cannot_be_written(engine):
    due_in_a(engine)
    reading, writing = os.pipe()
    os.close(reading)
    run(json.dumps(payload("UserPromptSubmit", prompt="hello")).encode(), stdout=writing)
    os.close(writing)
    assert [delivery.state for delivery in engine.deliveries(1)] == ["waiting"]
    assert "Check the kiln" in context(send("UserPromptSubmit", prompt="hello"))


def test_wake_whose_reminder_has_gone_is_blocked(engine):
    due_in_a(engine)
    wake = asyncio.run(engine.conversation("A").next_due())
    engine.delete(1)
    assert send("UserPromptSubmit", prompt=wake)["decision"] == "block"


def test_tool_output_reaches_rules_as_plain_lines():
    response = {"stdout": "one\ntwo", "stderr": "three", "interrupted": False}
    event = payloads.event_of(payload("PostToolUse", tool_name="Bash", tool_response=response))
    assert (event.kind, event.text, event.tool_names) == ("tool_success", "one\ntwo\nthree", ("Bash", "bash"))
    assert payloads.text_of([{"type": "text", "text": "four"}]) == "four"


def modules_loaded_for(event):
    probe = """if True:
        import sys
        before = set(sys.modules)
        from mindyou.__main__ import main
        sys.argv = ["mindyou", "hook", "claude-code"]
        import os
        os._exit = lambda status: print(*set(sys.modules) - before)
        main()"""
    command = [sys.executable, "-c", probe]
    output = subprocess.check_output(command, input=json.dumps(event), text=True, env=environment(**ATTENDED))
    return set(output.splitlines()[-1].split())


@pytest.mark.parametrize(("words", "library"), [("每个工作日9点", "holidays"), ("中秋节", "lunar_python")])
def test_a_calendar_is_loaded_once_until_its_library_changes(engine, words, library):
    def loads_it(number):
        return library in modules_loaded_for(payload("UserPromptSubmit", prompt=f"{words}提醒我给客户{number}回电话"))

    assert (loads_it(1), loads_it(2)) == (True, False)
    with Runtime() as runtime:
        kept = state.read(runtime.db, state.EVERYONE, "almanac")
        state.write(runtime.db, state.EVERYONE, "almanac", {**kept, "stamp": "an older library"})
    assert loads_it(3)
    assert len({engine.get(number).next_at for number in (1, 2, 3)}) == 1


def test_idle_hook_imports_nothing_dear(engine):
    engine.add("Later", after=3600)
    send("UserPromptSubmit", prompt="hello")
    for idle in (
        payload("UserPromptSubmit", prompt="refactor the parser"),
        payload("PreToolUse", tool_name="Bash", tool_input={"command": "ls"}),
        payload("PostToolUse", tool_name="Bash", tool_input={"command": "ls"}, tool_response={"stdout": "fine"}),
        payload("Stop", last_assistant_message="Done."),
    ):
        loaded = modules_loaded_for(idle)
        assert "mindyou.engine.conversations.events" in loaded
        assert not TOO_DEAR & loaded
        assert not [
            name for name in loaded if name.startswith(("mindyou.schedule", "mindyou.cli", "mindyou.language.t"))
        ]


def waiter(**env):
    process = start("hook", "claude-code", "--wait", env=env, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    with process.stdin:
        process.stdin.write(json.dumps(payload("Stop")))
    return process


def test_waiter_leaves_at_once_where_it_is_not_needed_or_not_wanted(engine, throw_away_home):
    due_in_a(engine)
    inbox = {"CLAUDE_CODE_MESSAGING_SOCKET": str(throw_away_home / "inbox"), "CLAUDE_CODE_MESSAGING_TOKEN": "made-up"}
    refusing = throw_away_home / "refusing"
    refusing.mkdir()
    (refusing / "settings.json").write_text('{"crossSessionInbound": "refuse"}')
    scripted = {"CLAUDE_CODE_SESSION_ATTENDED": "0", "MINDYOU_ATTENDED": "1"}
    for env in (ATTENDED | inbox, ATTENDED | {"CLAUDE_CONFIG_DIR": str(refusing)}, scripted):
        with waiter(**env) as process:
            assert process.wait(60) == 0
    assert [delivery.state for delivery in engine.deliveries(1)] == ["waiting"]


def test_only_one_waiter_stays_and_it_exits_with_the_wake(engine):
    send("SessionStart")
    with waiter(**ATTENDED) as one, waiter(**ATTENDED) as other:
        while one.poll() is None and other.poll() is None:
            time.sleep(0.05)
        due_in_a(engine, "看看窑")
        endings = sorted((process.wait(60), "看看窑" in process.stderr.read()) for process in (one, other))
    assert endings == [(0, False), (2, True)]


def test_waiter_ends_with_its_host():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as host:
        process = waiter(**ATTENDED, CLAUDE_PID=str(host.pid))
    with process:
        assert process.wait(60) == 0


def test_captured_payloads_cause_no_fault(throw_away_home):
    files = sorted(reference_data("hosts/payloads/claude-code").glob("[A-Z]*.json"))
    answers = [run(file.read_bytes()) for file in files]
    assert any(answers)
    assert "permissionDecision" not in json.dumps(answers)
    assert faults(throw_away_home) == []

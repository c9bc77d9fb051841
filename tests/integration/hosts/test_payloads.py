"""Each host's payloads, replayed through the real hook."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from mindyou import Engine
from mindyou.hosts import parent, registry
from tests.support.commands import environment, mindyou
from tests.support.requirements import reference_data
from tests.support.rules import write_rule

HOSTS = ("codex", "hermes", "dsh", "gemini", "codebuddy", "opencode")
GEMINI_NAMES = {"UserPromptSubmit": "BeforeAgent", "PreToolUse": "BeforeTool", "PostToolUse": "AfterTool"}
each_host = pytest.mark.parametrize("host", HOSTS)


@pytest.fixture
def rules(throw_away_home):
    return throw_away_home / ".mindyou/rules"


@pytest.fixture
def faults(throw_away_home):
    log = throw_away_home / ".mindyou/faults.log"
    return lambda: log.read_text() if log.exists() else ""


def payload(host, name, **fields):
    name = GEMINI_NAMES.get(name, name) if host == "gemini" else name
    return {"hook_event_name": name, "session_id": "a", **fields}


def send(host, name, **fields):
    return mindyou("hook", host, stdin=json.dumps(payload(host, name, **fields))).stdout


def transcript(home, *records):
    file = home / "rollout.jsonl"
    file.write_text("".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))
    return str(file)


def completed(call_id, exit_code, output=""):
    item = {"id": call_id, "aggregated_output": output, "exit_code": exit_code}
    return {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}


def run_command(host, home, exit_code):
    call, output = {"tool_name": "Bash", "tool_input": {"command": "stir"}}, "glaze is lumpy"
    if host == "codex":
        path = transcript(home, completed("c1", exit_code, "x" * 100_000), completed("c2", 1 - bool(exit_code)))
        return send(host, "PostToolUse", **call, tool_response=output, tool_use_id="c1", transcript_path=path)
    if host == "gemini":
        footer = f"Exit Code: {exit_code}\n" if exit_code else ""
        text = f"Output: Hello\nExit Code: 1\n{output}\n{footer}Process Group PGID: 7\n</untrusted_context>"
        return send(host, "PostToolUse", **call, tool_response={"llmContent": text})
    if host == "codebuddy":
        return send(
            host,
            "PostToolUse",
            **call,
            tool_response={"stdout": "", "exitCode": exit_code}
            | ({"error": output, "is_error": True} if exit_code else {"stdout": output}),
        )
    if exit_code:
        return send(host, "PostToolUseFailure", **call, error=output)
    return send(host, "PostToolUse", **call, tool_response=output)


@each_host
def test_captured_reminder_comes_back_and_advice_follows_only_a_failure(host, throw_away_home, rules, faults):
    write_rule(rules, "sieve", advice="Sieve it.", error_pattern="lumpy", tool_name="bash")
    assert "stored as a reminder" in send(host, "UserPromptSubmit", prompt="Remind me in 2 hours to water the fern")
    with Engine() as engine:
        engine.run(1)
    assert "water the fern" in send(host, "UserPromptSubmit", prompt="Hello")
    assert run_command(host, throw_away_home, 0) == ""
    assert "Sieve it." in run_command(host, throw_away_home, 3)
    assert faults() == ""


@pytest.mark.parametrize("host", ["hermes", "dsh"])
def test_plugin_of_an_earlier_release_is_not_taken_to_hold(host, rules):
    write_rule(rules, "gloves", "pre_tool", "Wear gloves.", tool_name="bash", hold=True)
    assert send(host, "PreToolUse", tool_name="bash") == ""
    assert "Wear gloves." in send(host, "PostToolUse", tool_name="bash")
    assert json.loads(send(host, "PreToolUse", tool_name="bash", holds=True, session_id="b"))["hold"] is True


@each_host
def test_unknown_payload_never_breaks_the_host(host):
    odd = {"tool_name": 1, "tool_input": "x", "tool_response": [{}], "transcript_path": 3, "tool_use_id": {}}
    unknown = [{"request": "dance"}, payload(host, "Newfangled"), payload(host, "PostToolUse", **odd)]
    for text in ("", "[1]", *map(json.dumps, unknown)):
        ran = mindyou("hook", host, stdin=text)
        assert (ran.stdout, ran.stderr) == ("", "")


@each_host
def test_idle_hook_loads_nothing_dear(host):
    probe = f"""if True:
        import sys
        before = set(sys.modules)
        from mindyou.__main__ import main
        sys.argv = ["mindyou", "hook", "{host}"]
        import os
        os._exit = lambda status: print(*set(sys.modules) - before)
        main()"""
    send(host, "UserPromptSubmit", prompt="Hello")
    idle = json.dumps(payload(host, "UserPromptSubmit", prompt="Refactor the parser"))
    loaded = subprocess.check_output([sys.executable, "-c", probe], input=idle, text=True, env=environment()).split()
    dear = {"click", "dataclasses", "hashlib", "logging", "pathlib", "regex", "tomllib", "yaml", "zoneinfo"}
    assert "mindyou.engine.conversations.events" in loaded
    assert not dear & set(loaded)
    assert not [name for name in loaded if name.endswith((".installer", ".server", ".toolbox"))]


def test_codex_run_that_began_as_exec_captures_nothing(throw_away_home):
    path = transcript(throw_away_home, {"type": "session_meta", "payload": {"source": "exec"}})
    assert "fern" not in send("codex", "UserPromptSubmit", prompt="Remind me to water the fern", transcript_path=path)


def test_codex_transcript_is_read_only_near_its_end(throw_away_home):
    path = transcript(throw_away_home, completed("c1", 3), completed("c2", 0, "x" * 5_000_000))
    fields = {"tool_name": "Bash", "tool_use_id": "c1", "transcript_path": path}
    assert registry.payloads("codex").read(payload("codex", "PostToolUse", **fields))[1].kind == "tool_success"


def test_codex_drops_a_wake_that_is_no_longer_wanted():
    answer = send("codex", "UserPromptSubmit", prompt="<mindyou>\nmindyou-wake:0123456789abcdef\n</mindyou>")
    assert json.loads(answer)["decision"] == "block"


def test_gemini_gets_advice_on_a_tools_error_with_the_next_event(rules):
    write_rule(rules, "shed", advice="Look in the shed.", error_pattern="rake.txt")
    failure = {"llmContent": "No such file.", "error": {"message": "File not found: rake.txt"}}
    assert send("gemini", "PostToolUse", tool_name="read_file", tool_response=failure) == ""
    assert send("gemini", "PreToolUse", tool_name="glob") == ""
    assert "Look in the shed." in send("gemini", "PostToolUse", tool_name="glob", tool_response={"llmContent": "None"})


def test_gemini_stamps_calls_to_mindyou_alone_and_keeps_their_arguments():
    def stamped(server):
        call = {"tool_name": "mcp_x", "tool_input": {"id": "1", "_session": "forged"}}
        return send("gemini", "PreToolUse", **call, mcp_context={"server_name": server})

    arguments = json.loads(stamped("mindyou"))["hookSpecificOutput"]["tool_input"]
    assert (arguments["id"], arguments["_session"], stamped("other")) == ("1", "a", "")


@pytest.mark.parametrize(
    ("host", "prompt"),
    [
        ("gemini", "User steering update:\nRemind me tomorrow to water the fern"),
        ("hermes", "[IMPORTANT: Background process 1 completed.\nRemind me tomorrow to water the fern"),
        ("hermes", '[Replying to: "Look: "\nRemind me tomorrow to water the fern\n"]\n\nWho wrote that?'),
    ],
)
def test_words_that_the_user_did_not_type_are_not_captured(host, prompt):
    assert "fern" not in send(host, "UserPromptSubmit", prompt=prompt)


def test_codebuddy_continuation_is_not_captured():
    assert "fern" not in send(
        "codebuddy", "UserPromptSubmit", prompt="Remind me tomorrow to water the fern", is_internal_continuation=True
    )


def test_codebuddy_hook_that_runs_twice_captures_once():
    for _ in range(2):
        send("codebuddy", "UserPromptSubmit", prompt="明天提醒我给李总打电话")
    with Engine() as engine:
        assert len(engine.list()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="it compares with /proc")
def test_parent_is_named_alike_where_there_is_no_proc(monkeypatch):
    assert parent.ancestor_programs()[0] == os.readlink(f"/proc/{os.getppid()}/exe")
    from_proc = parent.arguments()
    monkeypatch.setattr(parent, "sys", SimpleNamespace(platform="darwin"))
    assert parent.arguments()[0].split()[0] == from_proc[0].split()[0]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_without_proc_a_parent_is_piped_unless_it_reads_its_terminal_key_by_key(monkeypatch):
    import tty

    ours, theirs = os.openpty()
    monkeypatch.setattr(parent, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("psutil.Process.terminal", lambda _: os.ttyname(theirs))
    assert parent.is_piped()
    tty.setraw(theirs)
    assert not parent.is_piped()
    monkeypatch.setattr("psutil.Process.terminal", lambda _: None)
    assert parent.is_piped()
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(("host", "folder"), [("codex", "codex"), ("gemini", "gemini-cli")])
def test_captured_payloads_are_understood(host, folder, faults):
    files = [file for file in sorted(reference_data(f"hosts/payloads/{folder}").iterdir()) if file.name[0].isupper()]
    for file in files:
        answer = mindyou("hook", host, stdin=file.read_text()).stdout
        assert not answer or "hookSpecificOutput" in json.loads(answer)
    assert files
    assert faults() == ""

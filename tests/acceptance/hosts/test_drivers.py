"""The test support itself works: the sandbox isolates, the model follows its script, and each driver drives."""

import json
import os
import socket
import sys

import httpx
import pytest

from tests.support.hosts.claude_code import ClaudeCode
from tests.support.hosts.codex import Codex
from tests.support.hosts.dsh import Dsh
from tests.support.hosts.gemini import Gemini
from tests.support.hosts.hermes import Hermes
from tests.support.hosts.model import ScriptedModel
from tests.support.hosts.sandbox import Sandbox
from tests.support.hosts.script import Call, Held

pytest_plugins = ["tests.support.hosts.fixtures"]

slow = pytest.mark.slow_host


def test_sandbox_has_only_loopback(sandbox):
    listing = sandbox.run(sys.executable, "-c", "import socket; print(socket.if_nameindex())")
    assert listing.stdout.strip() == "[(1, 'lo')]"


def test_sandbox_inherits_no_variable_and_hides_other_temporary_files(monkeypatch, tmp_path):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    with Sandbox() as sandbox, Sandbox() as other:
        variables = dict(line.split("=", 1) for line in sandbox.run("env").stdout.splitlines())
        assert set(variables) == {"HOME", "LANG", "PATH", "SHELL", "TERM", "TMPDIR", "TZ"}
        assert variables["HOME"] == str(sandbox.home) != os.environ["HOME"]
        assert sandbox.run("test", "-e", other.home, check=False).returncode == 1


def test_sandbox_ends_even_a_daemon():
    with Sandbox() as sandbox:
        listener = sandbox.listen()
        daemon = f"""if True:
            import os, signal, socket
            connection = socket.create_connection({listener.getsockname()})
            if not os.fork():
                os.setsid()
                signal.pause()"""
        sandbox.run(sys.executable, "-c", daemon)
        connection, _ = listener.accept()
        with pytest.raises(BlockingIOError):
            connection.recv(1, socket.MSG_DONTWAIT)
    with listener, connection:
        assert connection.recv(1, socket.MSG_DONTWAIT) == b""


def test_model_serves_a_plain_client_and_tells_what_is_new():
    history = [("user", "tea"), ("assistant", "tea?"), ("user", "茶 and tea")]
    body = {"model": "any", "messages": [{"role": role, "content": text} for role, text in history]}
    with ScriptedModel() as model:
        model.script("Coming up.")
        reply = httpx.post(f"{model.url}/v1/chat/completions", json=body).json()
    assert reply["choices"][0]["message"]["content"] == "Coming up."
    assert (model.latest.new, model.latest.count("tea"), model.latest.count("tea", "user")) == ("茶 and tea", 3, 2)


def test_model_fails_the_test_when_a_scripted_tool_is_not_offered():
    with pytest.raises(AssertionError, match="matches none of the tools"), ScriptedModel() as model:
        model.script(Call("absent"))
        httpx.post(f"{model.url}/v1/chat/completions", json={"model": "any", "messages": []})


@pytest.mark.parametrize(
    ("driver", "start"),
    [
        pytest.param(ClaudeCode, ClaudeCode.start, id="claude-code"),
        pytest.param(ClaudeCode, ClaudeCode.start_tui, id="claude-code-tui"),
        pytest.param(Codex, Codex.start, id="codex"),
        pytest.param(Codex, Codex.start_tui, id="codex-tui"),
        pytest.param(Dsh, Dsh.start, id="dsh", marks=slow),
        pytest.param(Gemini, Gemini.start, id="gemini", marks=slow),
        pytest.param(Hermes, Hermes.start, id="hermes", marks=slow),
    ],
)
def test_prompt_reaches_the_model_and_a_shell_call_runs(sandbox, model, driver, start):
    host = driver(sandbox, model)
    chat = start(host)
    request = chat.say("六乘七, please", host.shell("expr 6000 '*' 7 | tee product.txt"), "There it is.")
    assert request.count("六乘七, please") == 1
    assert "42000" in model.latest.tool_result
    assert (sandbox.project / "product.txt").read_text() == "42000\n"

    chat.quit()
    assert "There it is." in start(host, resume=chat.conversation).say("And again").text


@pytest.mark.parametrize(
    "driver", [ClaudeCode, Codex, *(pytest.param(host, marks=slow) for host in (Dsh, Gemini, Hermes))]
)
def test_one_shot_run_ends_after_its_turn(sandbox, model, driver):
    driver(sandbox, model).run_once("Just this")
    assert [request.count("Just this") for request in model.requests] == [1]


def test_claude_code_turn_can_be_interrupted_and_its_conversation_cleared(sandbox, model):
    chat = ClaudeCode(sandbox, model).start_tui()
    chat.say("Before clearing")
    model.script(held := Held("Never heard."))
    chat.send("Take your time")
    held.wait_until_asked()
    chat.interrupt()
    assert "Never heard." not in chat.say("Go on").text
    chat.clear()
    assert "Before clearing" not in chat.say("After clearing").text


def test_codex_runs_hooks_once_trusted_and_takes_a_queued_message(sandbox, model):
    codex = Codex(sandbox, model)
    hook = {"type": "command", "command": "echo From the hook"}
    codex.hooks_file.write_text(json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}}))
    codex.run_once("Untrusted")
    assert "From the hook" not in model.latest.text

    codex.trust_hooks()
    chat = codex.start()
    chat.say("Trusted")
    sandbox.run("codex", "queue", "--thread", chat.conversation, "--message", "From the queue")
    assert "From the hook" in model.wait_for("From the queue").new

"""The installed plugins of Hermes and dsh, called as those hosts call them, with the real `mindyou` behind them."""

import json
import queue
import runpy
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from mindyou import Engine
from mindyou.hosts import installing
from tests.support import requirements
from tests.support.commands import environment, mindyou, start
from tests.support.hosts.waiting import PATIENCE
from tests.support.rules import write_rule

KILN = {"title": "Kiln", "prompt": "Check the kiln", "after_seconds": 1}

DSH = """
const { apply } = await import(process.argv[1])
const listeners = {}, tools = { schedule_list: 'its own' }, seen = {}
let stop, woken
const wake = new Promise(resolve => (woken = resolve))
const alive = setInterval(() => {}, 1000)
const agent = { id: 'a', options: {}, session: { id: 'a', header: {} }, followup: woken }
apply({
  get: () => undefined,
  on: (event, listener) => (listeners[event] = listener),
  effect: begin => (stop = begin()),
  agents: { get: () => agent },
  tools: { get: name => tools[name], register: tool => (tools[tool.name] = tool) },
})
const text = words => ({ content: [{ type: 'text', text: words }], source: { kind: 'user' } })
const step = messages => listeners['agent/pre-step']({ agent, messages, step: 1 }, () => ({ kind: 'enter', messages }))
await listeners['agent/created']({ agent })
seen.prompt = await step([text('Remind me in 2 hours to water the fern')])
const failure = { ...text('glaze is lumpy'), isError: false, value: { exitCode: 3 } }
seen.tool = await listeners['tools/post-execute']({ agent, name: 'bash' }, failure, () => ({ kind: 'accept' }))
seen.own = tools.schedule_list
if (tools.schedule_create) {
  await tools.schedule_create.execute(JSON.parse(process.argv[2]), { agent })
  await listeners['agent/turn-stopping']({ agent })
  seen.wake = await step([await wake])
}
stop()
clearInterval(alive)
console.log(JSON.stringify(seen))
"""


class Hermes:
    """What a plugin sees of Hermes."""

    def __init__(self, home, terminal=None):
        self.hooks, self.tools, self._manager = {}, {}, SimpleNamespace(_cli_ref=terminal)
        self.plugin = runpy.run_path(home / ".hermes/plugins/mindyou/__init__.py")
        self.plugin["register"](self)

    def register_hook(self, name, callback):
        self.hooks[name] = callback

    def register_middleware(self, name, callback):
        self.hooks[name] = callback

    def register_tool(self, name, toolset, schema, handler):
        self.tools[name] = handler

    def fire(self, name, task_id="turn", **fields):
        return self.hooks[name](session_id="a", task_id=task_id, **fields)

    def prompt(self, text, platform="cli", **fields):
        return (self.fire("pre_llm_call", user_message=text, platform=platform, **fields) or {}).get("context", "")


@pytest.fixture(autouse=True)
def installed(throw_away_home):
    write_rule(throw_away_home / ".mindyou/rules", "sieve", advice="Sieve it.", error_pattern="^glaze is lumpy$")
    installing.install("hermes")
    installing.install("dsh")


def run_dsh(home):
    node = requirements.program("node", "dsh's plugin needs Node.js 20 or later")
    command = [node, "--input-type=module", "-e", DSH, home / ".dsh/mindyou.mjs", json.dumps(KILN)]
    return json.loads(subprocess.check_output(command, env=environment(), timeout=PATIENCE))


def lose_mindyou(folder):
    (folder / "mindyou.json").write_text(json.dumps({"program": [str(folder / "gone")]}))


def states(reminder_id):
    with Engine() as engine:
        return [delivery.state for delivery in engine.deliveries(reminder_id)]


def test_hermes_captures_advises_and_is_woken_only_after_its_turn(throw_away_home):
    terminal = SimpleNamespace(session_id="a", _pending_input=queue.Queue())
    hermes = Hermes(throw_away_home, terminal)
    try:
        assert "stored as a reminder" in hermes.prompt([{"text": "Remind me in 2 hours to water the fern"}])
        result = json.dumps({"output": "glaze is lumpy", "exit_code": 3, "error": None})
        advised = hermes.fire("transform_tool_result", tool_name="terminal", args={}, result=result)
        assert advised.startswith(result)
        assert "Sieve it." in advised

        hermes.tools["schedule_create"](KILN, session_id="a")
        hermes.fire("on_session_end", task_id="a background review")
        with pytest.raises(queue.Empty):
            terminal._pending_input.get(timeout=2)
        hermes.fire("on_session_end")
        hermes.prompt(terminal._pending_input.get(timeout=PATIENCE))
        assert states(2) == ["confirmed"]
    finally:
        hermes._manager._cli_ref = None


def test_hermes_review_and_cron_runs_consume_nothing(throw_away_home):
    with Engine() as engine:
        engine.run(engine.add("Water the fern", after=3600).id)
    hermes, heard = Hermes(throw_away_home), []
    review = threading.Thread(target=lambda: heard.append(hermes.prompt("Look back", "tui")), name="bg-review")
    review.start()
    review.join()
    heard += [hermes.prompt("Review the conversation above", "tui"), hermes.prompt("Report", "cron")]
    assert "fern" not in "".join(heard)
    assert "fern" in hermes.prompt("Hello", "tui")


def test_hermes_review_in_a_thread_of_another_name_consumes_nothing(throw_away_home, monkeypatch):
    monkeypatch.setitem(sys.modules, "tools.skill_provenance", SimpleNamespace(is_background_review=lambda: True))
    assert Hermes(throw_away_home).prompt("Remind me tomorrow to water the fern", "tui") == ""


def test_hermes_tool_events_share_one_child_which_is_replaced_when_it_dies_or_hangs(throw_away_home):
    def run(_=None):
        return hermes.fire("tool_execution", tool_name="terminal", args={"command": "fire"}, next_call=lambda _: "ran")

    write_rule(throw_away_home / ".mindyou/rules", "vent", "pre_tool", tool_name="bash", hold=True, repeat=True)
    hermes = Hermes(throw_away_home)
    assert "pre_tool_call" not in hermes.hooks
    hermes.prompt("Hello", "tui")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(8))).count("ran") == 4
    child = hermes.hooks["tool_execution"].__self__._child
    child._process.kill()
    child._process.wait()
    assert ["Advice of vent." in run(), run()] == [True, "ran"]

    child._process.send_signal(signal.SIGSTOP)
    child.ask.__globals__["_TOOL_EVENT_TIMEOUT_SECONDS"] = 0.1
    assert [run(), run()] == ["ran", "ran"]
    assert child._process.wait(PATIENCE) == -signal.SIGKILL


def test_hermes_senders_see_only_their_own(throw_away_home):
    mindyou("config", "set", "local_senders", "telegram:1")
    hermes = Hermes(throw_away_home)
    for platform, sender, errand in (("telegram", "1", "fern"), ("telegram", "2", "cat"), ("slack", "1", "dog")):
        hermes.prompt(f"Remind me tomorrow to feed the {errand}", platform, sender_id=sender)
        listed = json.loads(hermes.tools["reminder_list"]({}, session_id="a"))["items"]
        assert [item["text"] for item in listed] == [f"feed the {errand}"]
    with Engine() as engine:
        assert [reminder.text for reminder in engine.list()] == ["feed the fern"]


def test_hermes_hears_of_a_failed_call_once_mindyou_is_gone(throw_away_home):
    hermes = Hermes(throw_away_home)
    lose_mindyou(throw_away_home / ".hermes")
    assert hermes.prompt("Remind me tomorrow to water the fern", "tui") == ""
    assert json.loads(hermes.tools["schedule_create"](KILN, session_id="a"))["code"] == "internal_error"
    assert Hermes(throw_away_home).tools == {}


def test_dsh_captures_advises_is_woken_and_keeps_its_own_tools(throw_away_home):
    seen = run_dsh(throw_away_home)
    assert "stored as a reminder" in json.dumps(seen["prompt"])
    assert "Sieve it." in json.dumps(seen["tool"]["additionalContexts"])
    assert "Check the kiln" in json.dumps(seen["wake"])
    assert (seen["own"], states(2)) == ("its own", ["confirmed"])


def test_dsh_decisions_stand_once_mindyou_is_gone(throw_away_home):
    lose_mindyou(throw_away_home / ".dsh")
    seen = run_dsh(throw_away_home)
    assert (len(seen["prompt"]["messages"]), seen["tool"]) == (1, {"kind": "accept"})


def test_waiter_ends_when_its_plugin_has_gone():
    with start("hook", "dsh", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as waiter:
        with waiter.stdin:
            json.dump({"request": "wait", "conversations": ["a"]}, waiter.stdin)
        assert waiter.stdout.readline() == "{}\n"
        waiter.stdout.close()
        assert waiter.wait(PATIENCE) == 0

"""Each `installed*` folder is a home as a release's `mindyou install` left it for every host, less the skills' prose.

An upgrade does not touch these files, so they must work with today's program, and are never regenerated. In them,
`dot-` stands for a name's leading dot, `@PROGRAM@` for the path of `mindyou` and `@HOME@` for the home.
"""

import json
import os
import queue
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import anyio
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client

from mindyou import Engine
from mindyou.engine.runtime import Runtime
from mindyou.hosts import installing
from tests.support import requirements
from tests.support.commands import MINDYOU, environment
from tests.support.hosts.waiting import PATIENCE

REQUEST = "Remind me in 2 hours to water the fern"
KILN = {"title": "Kiln", "prompt": "Check the kiln", "after_seconds": 3600}
ATTENDED = {"CLAUDE_CODE_SESSION_ATTENDED": "1"}
# The file that holds a host's hook lines, then its names for a prompt, for the end of a turn, and for the reply.
HOOKS = {
    "claude-code": (".claude/settings.json", "UserPromptSubmit", "Stop", "last_assistant_message"),
    "codex": (".codex/hooks.json", "UserPromptSubmit", "Stop", "last_assistant_message"),
    "codebuddy": (".codebuddy/settings.json", "UserPromptSubmit", "Stop", "last_assistant_message"),
    "gemini": (".gemini/settings.json", "BeforeAgent", "AfterAgent", "prompt_response"),
}
SERVERS = {"claude-code": ".claude.json", "codex": ".codex/config.toml", "gemini": ".gemini/settings.json"}

DSH = """
import { execFileSync } from 'node:child_process'
const [plugin, program, request, kiln] = process.argv.slice(1)
const { apply } = await import(plugin)
const listeners = {}, tools = {}
let stop, woken
const wake = new Promise(resolve => (woken = resolve))
const agent = { id: 'a', options: {}, session: { id: 'a', header: {} }, followup: woken }
apply({
  get: () => undefined,
  on: (event, listener) => (listeners[event] = listener),
  effect: begin => (stop = begin()),
  agents: { get: () => agent },
  tools: { get: name => tools[name], register: tool => (tools[tool.name] = tool) },
})
const typed = text => ({ content: [{ type: 'text', text }], source: { kind: 'user' } })
const step = messages => listeners['agent/pre-step']({ agent, messages, step: 1 }, () => ({ kind: 'enter', messages }))
await listeners['agent/created']({ agent })
await step([typed(request)])
await tools.schedule_create.execute(JSON.parse(kiln), { agent })
await listeners['agent/turn-stopping']({ agent })
execFileSync(program, ['run', '2'])
const woke = await step([await wake])
await listeners['agent/turn-stopping']({ agent })
stop()
execFileSync(program, ['run', '1'])
console.log(JSON.stringify({ woke, prompted: await step([typed('hello')]) }))
"""


@pytest.fixture(autouse=True, params=sorted(Path(__file__).parent.glob("installed*")), ids=lambda folder: folder.name)
def home(request, throw_away_home):
    for file in filter(Path.is_file, request.param.rglob("*")):
        path = throw_away_home / file.relative_to(request.param).as_posix().replace("dot-", ".", 1)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = file.read_text("utf-8").replace("@PROGRAM@", MINDYOU).replace("@HOME@", str(throw_away_home))
        path.write_text(text, "utf-8")
    yield throw_away_home
    log = throw_away_home / ".mindyou/faults.log"
    assert not log.exists(), log.read_text()


@pytest.fixture
def engine():
    """On the real clock, which the program uses."""
    with Engine() as engine:
        yield engine


def texts(engine):
    return [each.text for each in engine.list()]


def states(engine, reminder_id):
    return [delivery.state for delivery in engine.deliveries(reminder_id)]


def hook_lines(home, host):
    """By event, the lines that the host waits for and then those that it runs in the background."""
    hooks = json.loads((home / HOOKS[host][0]).read_text())["hooks"]
    return {name: [hook["command"] for group in groups for hook in group["hooks"]] for name, groups in hooks.items()}


def run_line(line, name, **fields):
    payload = json.dumps({"session_id": "a", "cwd": os.getcwd(), "hook_event_name": name, **fields})
    options = {"capture_output": True, "text": True, "env": environment(**ATTENDED), "timeout": PATIENCE}
    return subprocess.run(line, shell=True, input=payload, **options)


def send(home, host, name, **fields):
    """Run the hook line of an event, and return the text that it adds to the model's context."""
    result = run_line(hook_lines(home, host)[name][0], name, **fields)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.mark.parametrize("host", HOOKS)
def test_hook_lines_capture_and_deliver(home, engine, host):
    _, prompt, turn_end, reply = HOOKS[host]
    send(home, host, "SessionStart", source="startup")
    assert "water the fern" in send(home, host, prompt, prompt=REQUEST)
    assert texts(engine) == ["water the fern"]
    send(home, host, turn_end, **{reply: "I will."})
    engine.run(1)
    assert "water the fern" in send(home, host, prompt, prompt="hello")
    send(home, host, turn_end, **{reply: "It is time to water the fern."})
    assert states(engine, 1) == ["confirmed"]
    for name in [name for name in hook_lines(home, host) if name not in ("SessionStart", prompt, turn_end)]:
        send(home, host, name, tool_name="Bash", tool_input={"command": "true"})


def test_claude_codes_background_line_wakes_the_conversation(home, engine):
    send(home, "claude-code", "SessionStart", source="startup")
    engine.run(engine.add("Check the kiln", after=3600, conversation="a").id)
    woken = run_line(hook_lines(home, "claude-code")["Stop"][1], "Stop")
    assert woken.returncode == 2
    assert "Check the kiln" in woken.stderr
    send(home, "claude-code", "UserPromptSubmit", prompt=woken.stderr)
    assert states(engine, 1) == ["confirmed"]


@pytest.mark.parametrize("host", SERVERS)
def test_server_entry_offers_tools_that_work(home, engine, host):
    text = (home / SERVERS[host]).read_text()
    entry = (tomllib.loads(text)["mcp_servers"] if host == "codex" else json.loads(text)["mcpServers"])["mindyou"]

    async def create():
        server = StdioServerParameters(command=entry["command"], args=entry["args"], env=environment(**ATTENDED))
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            await session.call_tool("schedule_create", {**KILN, "_session": "a"})

    anyio.run(create)
    assert [(each.text, each.conversation) for each in engine.list()] == [("Check the kiln", "a")]


def test_hermes_plugin_captures_and_wakes(home, engine):
    hooks, tools, terminal = {}, {}, SimpleNamespace(session_id="a", _pending_input=queue.Queue())
    hermes = SimpleNamespace(
        register_hook=hooks.__setitem__,
        register_tool=lambda name, _toolset, _schema, handler: tools.update({name: handler}),
        _manager=SimpleNamespace(_cli_ref=terminal),
    )

    def turn(prompt):
        answer = hooks["pre_llm_call"](session_id="a", task_id="turn", user_message=prompt, platform="cli")
        hooks["on_session_end"](session_id="a", task_id="turn")
        return (answer or {}).get("context", "")

    plugin = runpy.run_path(home / ".hermes/plugins/mindyou/__init__.py")
    plugin["register"](hermes)
    try:
        assert "water the fern" in turn(REQUEST)
        tools["schedule_create"](KILN, session_id="a")
        assert texts(engine) == ["water the fern", "Check the kiln"]
        engine.run(2)
        wake = terminal._pending_input.get(timeout=PATIENCE)
        assert "Check the kiln" in wake
        turn(wake)
        assert states(engine, 2) == ["confirmed"]
    finally:
        hermes._manager._cli_ref = None


def test_hermes_cron_scripts_print_what_is_due_and_the_digest(home, engine):
    def printed(script):
        command = [sys.executable, home / f".hermes/scripts/mindyou-{script}.py"]
        return subprocess.check_output(command, env=environment(), text=True, timeout=PATIENCE)

    engine.add("Buy glaze", until_done=True)
    engine.run(engine.add("Check the kiln", after=3600).id)
    assert "Check the kiln" in printed("due")
    assert printed("due") == ""
    assert "Buy glaze" in printed("digest")


def test_dsh_plugin_captures_wakes_and_delivers(home, engine):
    node = requirements.program("node", "dsh's plugin needs Node.js 20 or later")
    command = [node, "--input-type=module", "-e", DSH, home / ".dsh/mindyou.mjs", MINDYOU, REQUEST, json.dumps(KILN)]
    seen = json.loads(subprocess.check_output(command, env=environment(), timeout=PATIENCE))
    assert "Check the kiln" in json.dumps(seen["woke"])
    assert states(engine, 2) == ["confirmed"]
    assert engine.get(1).text == "water the fern"
    assert "water the fern" in json.dumps(seen["prompted"])


@pytest.mark.parametrize(
    ("host", "plugin"), [("dsh", ".dsh/mindyou.mjs"), ("hermes", ".hermes/plugins/mindyou/__init__.py")]
)
def test_doctor_accepts_a_released_plugin_but_not_a_damaged_one(home, host, plugin):
    def levels():
        with Runtime() as runtime:
            return [each.level for each in installing.findings(runtime.scope()) if each.topic == host]

    assert levels() == ["ok"]
    (home / plugin).write_bytes((home / plugin).read_bytes()[:-100])
    assert levels() == ["problem"]
    installing.install(host)
    assert levels() == ["ok"]


def test_codebuddy_skill_script_reaches_the_program(home, engine):
    engine.add("Check the kiln", after=3600)
    command = [sys.executable, home / ".codebuddy/skills/smart-reminder/reminder_engine.py", "list"]
    assert "Check the kiln" in subprocess.check_output(command, env=environment(), text=True, timeout=PATIENCE)

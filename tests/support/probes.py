"""Find out, by running the program, which environment variables and which parts of the plugin protocol it honours.

Each function yields a line of `public_interface.txt` only if it saw that part take effect.
"""

import json
import os
import re
import subprocess
import threading
from pathlib import Path

import mindyou
from mindyou import Engine
from tests.support.commands import MINDYOU, environment, start
from tests.support.hosts.waiting import PATIENCE
from tests.support.rules import write_rule

REQUEST = "Remind me in 2 hours to water the fern"
HOST_FOLDERS = {
    "CLAUDE_CONFIG_DIR": "claude-code",
    "CODEBUDDY_CONFIG_DIR": "codebuddy",
    "CODEX_HOME": "codex",
    "DSH_HOME": "dsh",
    "GEMINI_CLI_HOME": "gemini",
    "HERMES_HOME": "hermes",
}


def output(*arguments, stdin="", **variables):
    command, env = [MINDYOU, *arguments], environment(**variables)
    result = subprocess.run(command, input=stdin, capture_output=True, text=True, env=env, timeout=PATIENCE)
    return result.stdout + result.stderr


def variables_in_source():
    """Every `MINDYOU_*` name that the code holds as a string of its own."""
    sources = (path.read_text("utf-8") for path in Path(mindyou.__file__).parent.rglob("*.py"))
    return {name for source in sources for name in re.findall(r'"(MINDYOU_[A-Z_]+)"', source)}


def variable_effects(folder):
    """Whether setting each variable has its documented effect."""
    with Engine() as engine:
        engine.add("Check the kiln", after=3600)
    write_rule(folder / "extra", "sieve", error_pattern="lumpy")
    prompt = json.dumps({"session_id": "a", "hook_event_name": "UserPromptSubmit", "prompt": REQUEST})

    def hides_the_reminder(**variables):
        return json.loads(output("list", "--json", **variables)) == []

    def captures(**variables):
        return "fern" in output("hook", "claude-code", stdin=prompt, CLAUDE_CODE_SESSION_ATTENDED="0", **variables)

    assert not hides_the_reminder()
    assert not captures()
    effects = {
        "MINDYOU_HOME": hides_the_reminder(MINDYOU_HOME=str(folder / "elsewhere")),
        "MINDYOU_OWNER": hides_the_reminder(MINDYOU_OWNER="other"),
        "MINDYOU_DATABASE_URL": "postgresql://" in output("list", MINDYOU_DATABASE_URL="no address"),
        "MINDYOU_REMINDERS_DIR": "sieve" in output("rules", "list", MINDYOU_REMINDERS_DIR=str(folder / "extra")),
        "MINDYOU_ATTENDED": captures(MINDYOU_ATTENDED="1"),
        "TZ": "Europe/Oslo" in output("config", "get", "time_zone", TZ="Europe/Oslo"),
    }
    for name in ("LANG", "LC_ALL", "LC_MESSAGES"):
        effects[name] = output("config", "get", "language", **{name: "zh_CN.UTF-8"}).strip() == "zh"
    for name, host in HOST_FOLDERS.items():
        output("install", host, **{name: str(folder / host)})
        effects[name] = any((folder / host).rglob("mindyou.json"))
    return effects


class Plugin:
    """Talks to `mindyou hook HOST` as that host's plugin does, with a store of its own."""

    def __init__(self, host, folder):
        self.host, self.home = host, folder / "home"

    def ask(self, **payload):
        return json.loads(output("hook", self.host, stdin=json.dumps(payload), MINDYOU_HOME=str(self.home)) or "{}")

    def tell(self, conversation, event, **fields):
        return self.ask(session_id=conversation, hook_event_name=event, **fields).get("text", "")

    def prompt(self, conversation, text="hello", **fields):
        return self.tell(conversation, "UserPromptSubmit", prompt=text, **fields)

    def first_wake(self, conversations):
        variables = {"MINDYOU_HOME": str(self.home)}
        with start("hook", self.host, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as waiter:
            with waiter.stdin:
                json.dump({"request": "wait", "wakes": True, "conversations": conversations}, waiter.stdin)
            deadline = threading.Timer(PATIENCE, waiter.terminate)
            deadline.start()
            wake = next((line for line in map(json.loads, waiter.stdout) if "text" in line), {})
            deadline.cancel()
            waiter.terminate()
            waiter.stdout.read()
        return wake


def plugin_lines(host, folder):
    for number, probe in enumerate((_capture, _tool_events, _turn_events, _requests, _wakes)):
        (place := folder / f"{host}{number}").mkdir()
        yield from (f"plugin {host} {part}" for part, works in probe(Plugin(host, place)) if works)


def _capture(plugin):
    """Each field that can stop a capture is tried on the very prompt that is captured without it."""
    with Engine(plugin.home) as engine, Engine(plugin.home, owner="telegram:1") as sender:
        stoppers = {"attended": False, "agent_id": "child"} | ({"typed": False} if plugin.host == "dsh" else {})
        for field, value in stoppers.items():
            plugin.prompt(field, REQUEST, **{field: value})
            yield f"sends {field}", not engine.list()
        if plugin.host == "hermes":
            plugin.prompt("chat", REQUEST, sender="telegram:1")
            yield "sends sender", len(sender.list()) == 1 and not engine.list()
        yield "reads UserPromptSubmit text", "fern" in plugin.prompt("a", REQUEST)
        yield "sends UserPromptSubmit prompt", [each.text for each in engine.list()] == ["water the fern"]
        yield "sends session_id", [each.conversation for each in engine.list()] == ["a"]


def _tool_events(plugin):
    rules, project = plugin.home / "rules", plugin.home.with_name("project")
    write_rule(rules, "before", "pre_tool", tool_name="^kiln$", argument_pattern="cone 10")
    write_rule(rules, "success", "post_tool", output_pattern="fired well")
    write_rule(rules, "failure", error_pattern="lumpy")
    write_rule(project / ".mindyou/rules", "shared", error_pattern="cracked")
    call = {"tool_name": "kiln", "tool_input": {"to": "cone 10"}}
    plugin.tell("a", "PreToolUse", **call)
    advice = plugin.tell("a", "PostToolUse", **call, tool_response="fired well")
    yield "sends PreToolUse tool_name tool_input", "of before" in advice
    yield "sends PostToolUse tool_response", "of success" in advice
    advice = plugin.tell("a", "PostToolUseFailure", **call, error="lumpy and cracked", cwd=os.fspath(project))
    yield "sends PostToolUseFailure error", "of failure" in advice
    yield "sends cwd", "of shared" in advice


def _turn_events(plugin):
    rules = plugin.home / "rules"
    write_rule(rules, "opening", "conversation_start")
    write_rule(rules, "once", "user_intent", keywords="glaze")
    write_rule(rules, "reply", "pattern", text_pattern="all done", continue_turn=True)
    plugin.tell("a", "SessionStart")
    yield "sends SessionStart", "of opening" in plugin.prompt("a", "glaze")
    at_stop = plugin.tell("a", "Stop", last_assistant_message="all done")
    later = plugin.prompt("a", "glaze")
    yield "sends Stop last_assistant_message", "of reply" in at_stop + later
    if plugin.host == "dsh":
        yield "reads Stop text", "of reply" in at_stop
        continued = plugin.tell("b", "Stop", last_assistant_message="all done", stop_hook_active=True)
        yield "sends Stop stop_hook_active", not continued
        plugin.tell("a", "SessionStart", source="compact")
        yield "sends SessionStart source=compact", "of once" not in later and "of once" in plugin.prompt("a", "glaze")


def _requests(plugin):
    listing = plugin.ask(request="tools")
    yield from ((f"reads tools {key}", True) for key in listing)
    yield from ((f"reads tools tools[].{key}", True) for key in listing["tools"][0])
    with Engine(plugin.home) as engine:
        kiln = {"title": "Kiln", "prompt": "Check the kiln", "after_seconds": 3600}
        result = plugin.ask(request="call", session_id="a", tool_name="schedule_create", tool_input=kiln)
        yield "sends call session_id tool_name tool_input", [each.conversation for each in engine.list()] == ["a"]
        yield "reads call text", "Kiln" in result.get("text", "")
        if plugin.host == "hermes":
            engine.add("Buy glaze", until_done=True)
            engine.run(engine.add("Water the fern", after=3600).id)
            yield "reads due text", "fern" in plugin.ask(request="due", sender=None).get("text", "")
            yield "reads digest text", "glaze" in plugin.ask(request="digest", sender=None).get("text", "")


def _wakes(plugin):
    with Engine(plugin.home) as engine:
        for conversation in ("ended", "open"):
            plugin.tell(conversation, "SessionStart", wakes=True)
        plugin.tell("ended", "SessionEnd", wakes=True)
        for conversation in ("ended", "open"):
            engine.run(engine.add(f"Check the {conversation} kiln", after=3600, conversation=conversation).id)
        wake = plugin.first_wake(["ended", "open"])
        yield "sends wait wakes conversations", bool(wake)
        yield "sends SessionEnd", "open kiln" in wake.get("text", "")
        yield "reads wait text", "kiln" in wake.get("text", "")
        yield "reads wait session_id", wake.get("session_id") == "open"
        if plugin.host == "dsh":
            engine.delete(2)
            event = {"session_id": "open", "hook_event_name": "UserPromptSubmit", "wakes": True, "typed": False}
            yield "reads UserPromptSubmit stale_wake", plugin.ask(**event, prompt=wake.get("text")).get("stale_wake")

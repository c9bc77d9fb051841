import subprocess
import sys
from pathlib import Path

from mindyou.engine import configuring
from tests.support import commands
from tests.support.server import call_tool, refusal, serving, serving_here

EXAMPLE = Path(__file__).parents[3] / "examples" / "chat_service.py"
TEA = {"title": "tea", "prompt": "make tea", "after_seconds": 60}


def test_the_tools_need_a_token_and_count_against_the_rate(server, api, runtime):
    assert refusal(server.browser().post("/mcp", json={}))[:2] == (401, "unauthorized")
    configuring.set_any(runtime.scope(), "requests_per_minute", 1)
    assert call_tool(api, "schedule_list", {}) == []
    assert refusal(api.post(f"{server.url}/mcp", json={}))[:2] == (429, "rate_limited")


def test_the_conversation_comes_from_the_header_else_the_call(api, engine):
    call_tool(api, "schedule_create", {**TEA, "_session": "stamped"}, conversation="对话")
    call_tool(api, "schedule_create", {**TEA, "_session": "stamped"})
    call_tool(api, "schedule_create", TEA)
    assert [each.conversation for each in engine.list()] == ["对话", "stamped", "mcp"]


def test_any_server_on_the_store_can_take_the_next_call(api, runtime):
    made = call_tool(api, "schedule_create", TEA, "c1")
    with serving_here(runtime) as other:
        assert [each["id"] for each in call_tool(other.api(), "schedule_list", {}, "c1")] == [made["id"]]


def test_the_example_chat_service_gives_each_user_their_own_reminder(postgres_url):
    with serving(env={"MINDYOU_DATABASE_URL": postgres_url}) as server:
        command = [sys.executable, EXAMPLE, server.url, server.token("first"), server.token("second")]
        done = subprocess.run(command, capture_output=True, text=True, env=commands.environment(), timeout=120)
        assert done.returncode == 0, done.stderr
        assert sorted(line for line in done.stdout.splitlines() if "Reminder" in line) == [
            "first < Reminder: check the oven",
            "second < Reminder: 看一下构建结果",
        ]
        assert [each["state"] for each in server.api("second").get("/deliveries").json()["items"]] == ["confirmed"]


def test_a_tool_call_never_writes_to_a_project_on_the_server(api, engine, throw_away_home, monkeypatch):
    (project := throw_away_home / "project").mkdir()
    monkeypatch.chdir(project)
    engine.conversation("c").on_start()
    case = {"advice": "Clear the flux first.", "event": "tool_error", "example": "FrobnicatorError: flux is stale"}
    saved = call_tool(api, "rule_save", {"id": call_tool(api, "rule_draft", case, "c")["id"], "choice": "project"}, "c")
    assert saved.get("code") == "invalid_argument" and not list(project.iterdir())

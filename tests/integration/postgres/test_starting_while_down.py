"""`mcp` and `serve` that start before their database does."""

import json

import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.support import postgres, requirements
from tests.support.commands import MINDYOU, environment, mindyou
from tests.support.server import refusal, serving

TEA = {"text": "tea", "when": "in 10 minutes"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def stopped_cluster(monkeypatch):
    """Its database has no tables yet."""
    if not postgres.programs():
        requirements.missing(postgres.HINT)
    with postgres.Cluster() as cluster:
        cluster.crash()
        monkeypatch.setenv("MINDYOU_DATABASE_URL", cluster.url("postgres"))
        yield cluster


@pytest.mark.anyio
async def test_mcp_lists_its_tools_explains_the_outage_and_then_works(stopped_cluster):
    server = StdioServerParameters(command=MINDYOU, args=["mcp"], env=environment())
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        assert "reminder_add" in [tool.name for tool in (await session.list_tools()).tools]
        refused = json.loads((await session.call_tool("reminder_add", TEA)).content[0].text)
        assert "cannot use its database" in refused["message"]
        stopped_cluster.start()
        assert "code" not in json.loads((await session.call_tool("reminder_add", TEA)).content[0].text)
    assert mindyou("list").stdout.count("tea") == 1


def test_serve_is_alive_but_not_ready_and_then_works(stopped_cluster):
    with serving() as server:
        probe = server.client(headers={"Authorization": "Bearer any"})
        assert probe.get("/healthz").status_code == 200
        for path in ("/readyz", "/api/v1/reminders"):
            assert refusal(probe.get(path))[:2] == (503, "store_unavailable")
        assert "cannot connect" in server.output()
        stopped_cluster.start()
        assert probe.get("/readyz").status_code == 200
        assert server.api().get("/reminders").status_code == 200


def test_serve_still_refuses_a_broken_config(stopped_cluster, throw_away_home):
    (throw_away_home / ".mindyou").mkdir()
    (throw_away_home / ".mindyou/config.toml").write_text("time_zone = ")
    assert "config.toml" in mindyou("serve", "--port", 0, expect=1).stderr

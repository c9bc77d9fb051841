import pytest

from mindyou.engine.server import tokens
from tests.support.server import refusal


@pytest.fixture
def secret(runtime):
    return tokens.create(runtime.scope(), "ci", "signal").secret


@pytest.fixture
def job(server, secret):
    return server.client(headers={"Authorization": f"Bearer {secret}"})


def test_a_signal_fires_once_for_a_key_and_tells_its_sender_of_no_reminder(api, job, engine):
    added = api.post("/reminders", json={"text": "check the release", "on": "signal:deployed"}).json()
    assert (added["trigger"], added["next_at"]) == ({"kind": "signal", "value": "deployed"}, None)
    answers = [
        job.post("/api/v1/signals/deployed", json={"detail": "v2"}, headers={"Idempotency-Key": "run-7"}).json()
        for _ in range(2)
    ]
    assert answers == [{"fired": 1, "repeated": False}, {"fired": 0, "repeated": True}]
    assert job.post("/api/v1/signals/deployed").json() == {"fired": 0, "repeated": False}
    assert refusal(job.post("/api/v1/signals/x", json={"detail": "x" * 4097}))[1:] == ("limit_exceeded", "detail")


def test_a_signal_reaches_only_its_own_owner(server, engine):
    engine.add("check the release", on="signal:deployed")
    assert server.api("someone-else").post("/signals/deployed").json()["fired"] == 0


def test_a_signal_token_can_do_nothing_else(server, api, job, secret):
    routes = api.get("/openapi.json").json()["paths"]
    others = [
        (method, path)
        for path in routes
        for method in routes[path]
        if path.startswith("/api/") and "/signals/" not in path
    ]
    assert len(others) > 20
    for method, path in [*others, ("post", "/mcp"), ("get", "/metrics")]:
        filled = path.replace("{id}", "1").replace("{action}", "done").replace("{name}", "x").replace("{key}", "x")
        assert job.request(method, filled, json={}).status_code == 403, (method, path)
    browser = server.client(headers={"Origin": server.url})
    assert "failed" in browser.post("/sign-in", data={"token": secret}).headers["location"]

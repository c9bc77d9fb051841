import json

import pytest

from mindyou.engine import faults
from mindyou.engine.reminders import lookup
from mindyou.model.errors import MindyouError
from mindyou.web.site import Site, public_origin
from tests.support.server import refusal, serving_here

JSON = {"Content-Type": "application/json"}


@pytest.fixture
def database_url():
    """The guards come before any store."""


def test_the_api_takes_a_token_only_as_a_bearer(server):
    token, client = server.token("local"), server.client("/api/v1")
    for options in (
        {},
        {"headers": {"Authorization": "Bearer wrong"}},
        {"headers": {"Authorization": f"Basic {token}"}},
        {"params": {"token": token, "access_token": token}},
        {"headers": {"Authorization": f"Bearer {server.site.key}"}},
    ):
        response = client.get("/reminders", **options)
        assert refusal(response) == (401, "unauthorized", "Authorization")
        assert response.headers["www-authenticate"] == "Bearer"
    assert server.browser().get("/api/v1/reminders").status_code == 401
    assert client.get("/reminders", headers={"Authorization": f"bearer {token}"}).status_code == 200


def test_a_foreign_host_or_origin_is_refused_even_with_a_token(server, api):
    for host in ("example.com", "localhost.example.com", "127.0.0.1@example.com", "example.com/@localhost", "[", ""):
        assert refusal(api.get("/reminders", headers={"Host": host})) == (403, "not_allowed", "Host")
    for origin in ("https://example.com", "null", "http://127.0.0.1:1", server.url.replace("http", "https")):
        response = api.post("/reminders", json={"text": "x"}, headers={"Origin": origin})
        assert refusal(response) == (403, "not_allowed", "Origin")
    assert (
        api.get("/reminders", headers={"Host": "localhost:80", "Origin": "http://localhost:80"}).json()["items"] == []
    )


def test_an_operator_can_name_a_public_host(runtime):
    with serving_here(runtime, ["https://Reminders.example.com:443/"]) as server:
        public = {"Host": "reminders.example.com", "Origin": "https://reminders.example.com"}
        signed = server.client().post("/sign-in", data={"token": server.token("ann")}, headers=public)
        assert "Secure" in signed.headers["set-cookie"]
        assert server.api().get("/reminders", headers=public).status_code == 200
        plain = {**public, "Origin": "http://reminders.example.com"}
        assert refusal(server.api().get("/reminders", headers=plain))[2] == "Origin"


def test_only_a_server_beyond_loopback_answers_to_other_addresses(runtime):
    assert not Site(runtime, "http://127.0.0.1:1").answers_to("192.0.2.1:1")
    exposed = Site(runtime, "http://127.0.0.1:1", exposed=True)
    assert exposed.answers_to("192.0.2.1:1") and not exposed.answers_to("example.com:1")


@pytest.mark.parametrize("url", ["example.com", "ftp://example.com", "https://example.com/path", "https://a:b", ""])
def test_a_public_url_is_a_scheme_and_a_host(url):
    with pytest.raises(MindyouError, match="only a scheme and a host"):
        public_origin(url)


def test_every_answer_forbids_inline_script_and_framing(server, api):
    for response in (api.get("/reminders"), api.get("/nothing"), api.get("/reminders", headers={"Host": "x"})):
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert response.headers["x-content-type-options"] == "nosniff"
    assert server.client().get("/docs").status_code == 404


def test_a_body_over_a_megabyte_is_refused_with_or_without_its_length(api):
    fitting = json.dumps({"text": "x"}).encode().ljust(1024 * 1024)
    assert api.post("/reminders", content=fitting, headers=JSON).status_code == 201
    for content in (fitting + b" ", iter([fitting, b" "])):
        assert refusal(api.post("/reminders", content=content, headers=JSON)) == (413, "limit_exceeded", "body")


def test_a_body_that_is_deep_or_not_json_is_refused(api):
    for depth in (21, 200_000):
        deep = "[" * depth + "]" * depth
        assert refusal(api.post("/reminders", content=deep, headers=JSON)) == (400, "limit_exceeded", "body")
    for content in (b"{", b"\xff\xfe\xfd", b"[]", b"", b'{"text": "x", "after": ' + b"9" * 5000 + b"}"):
        assert refusal(api.post("/reminders", content=content, headers=JSON)) == (400, "invalid_argument", "body")
    assert refusal(api.post("/reminders", data={"text": "x"})) == (400, "invalid_argument", "body")


def test_a_crash_is_recorded_and_not_shown(api, runtime, clock, monkeypatch):
    monkeypatch.setattr(lookup, "get", lambda *_: {}["the cause"])
    response = api.get("/reminders/1")
    assert refusal(response) == (500, "internal_error", None) and "the cause'" not in response.text
    assert "KeyError" in faults.since(runtime.home, clock.now.replace(year=2000))[0].cause


def test_a_refusal_is_in_the_owners_language_or_else_the_clients(server, api):
    assert "令牌" in server.client().get("/api/v1/reminders", headers={"Accept-Language": "zh-CN"}).text
    api.patch("/settings", json={"language": "zh"})
    assert api.post("/reminders", json={}).json()["error"]["message"] == "缺少 text"

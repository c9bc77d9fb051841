from mindyou.engine import channels, configuring
from tests.support.server import refusal

# Nothing here sends, and an address in figures needs no lookup.
PHONE = {"name": "phone", "url": "http://127.0.0.1:9/s3cret-path", "kind": "webhook", "secret": "s3cret-key"}


def test_an_owner_keeps_channels_and_a_digest_and_no_secret_comes_back(server, runtime):
    configuring.set_any(runtime.scope(), "allow_private_channels", True)
    ann = server.api("ann")
    added = ann.post("/channels", json={**PHONE, "default": True})
    assert added.status_code == 201 and "s3cret" not in added.text + ann.get("/channels").text
    assert refusal(ann.get("/digest"))[0] == 404
    assert refusal(ann.put("/digest", json={"cron": "often"}))[::2] == (422, "cron")
    assert ann.put("/digest", json={"cron": "0 18 * * *"}).json()["next_at"] == "2027-01-04T10:00:00Z"
    assert ann.get("/digest").json()["channel"] == "phone"
    assert ann.delete("/digest").status_code == 204 and ann.get("/digest").status_code == 404
    assert ann.delete("/channels/phone").json()["name"] == "phone"
    assert ann.get("/channels").json()["items"] == []


def test_an_owners_channel_may_not_point_at_the_server(server):
    assert refusal(server.api("ann").post("/channels", json=PHONE)) == (403, "not_allowed", "url")


def test_too_many_channels_is_a_quota(api, runtime, monkeypatch):
    configuring.set_any(runtime.scope(), "allow_private_channels", True)
    monkeypatch.setattr(channels, "MOST_CHANNELS", 0)
    assert refusal(api.post("/channels", json=PHONE))[:2] == (429, "limit_exceeded")

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event, Semaphore

from mindyou.engine import configuring
from mindyou.engine.reminders import lookup
from mindyou.engine.runtime import Runtime
from mindyou.engine.settings import config
from mindyou.web.api.settings import Settings
from mindyou.web.site import REQUESTS_AT_ONCE
from tests.support.server import refusal, serving_here


def test_an_owner_past_the_rate_is_told_how_long_to_wait_and_others_go_on(server, runtime, clock):
    configuring.set_any(runtime.scope(), "requests_per_minute", 3)
    ann, bob, page = server.api("ann"), server.api("bob"), server.browser("ann")
    assert [page.get("/").status_code for _ in range(5)] == [200] * 5
    assert [ann.get("/reminders").status_code for _ in range(3)] == [200] * 3
    clock.advance(seconds=20)
    refused = ann.get("/reminders")
    assert refusal(refused)[:2] == (429, "rate_limited") and refused.headers["retry-after"] == "40"
    assert bob.get("/reminders").status_code == page.get("/").status_code == 200
    clock.advance(seconds=40)
    assert ann.get("/reminders").status_code == 200


def test_servers_that_share_a_store_share_the_rate(postgres_url, clock):
    one, other = (Runtime(database_url=postgres_url, clock=clock) for _ in range(2))
    configuring.set_any(one.scope(), "requests_per_minute", 3)
    with serving_here(one) as first, serving_here(other) as second:
        clients = [first.api("ann"), second.api("ann")] * 2
        assert [client.get("/reminders").status_code for client in clients] == [200, 200, 200, 429]
    one.close()
    other.close()


def test_one_owners_slow_requests_leave_threads_for_the_others(server, monkeypatch):
    begun, released, lookups = Semaphore(0), Event(), []

    def slow(scope, reminder_id):
        lookups.append(reminder_id)
        begun.release()
        released.wait()
        raise lookup.not_found(reminder_id)

    monkeypatch.setattr(lookup, "get", slow)
    ann, bob = server.api("ann"), server.api("bob")
    with ThreadPoolExecutor(50) as pool:
        burst = [pool.submit(ann.get, "/reminders/1") for _ in range(50)]
        try:
            assert all(begun.acquire(timeout=30) for _ in range(REQUESTS_AT_ONCE))
            assert [bob.get("/reminders").status_code for _ in range(10)] == [200] * 10
            assert len(lookups) == REQUESTS_AT_ONCE
        finally:
            released.set()
    assert {each.result().status_code for each in burst} == {404}


def test_a_full_quota_answers_429_until_there_is_room(api, runtime):
    configuring.set_any(runtime.scope(), "max_reminders", 1)
    api.post("/reminders", json={"text": "one"})
    refused = api.post("/reminders", json={"text": "two"})
    assert refusal(refused)[:2] == (429, "limit_exceeded") and int(refused.headers["retry-after"]) > 0
    api.post("/reminders/1/done")
    assert api.post("/reminders", json={"text": "two"}).status_code == 201


def test_an_owner_sets_their_own_settings_all_or_none(server):
    ann = server.api("ann")
    assert set(Settings.model_fields) == {"on", *config.OWNERS_KEYS}
    changed = ann.patch("/settings", json={"time_zone": "Europe/Berlin", "on": False}).json()
    assert (changed["time_zone"], changed["on"]) == ("Europe/Berlin", False)
    refused = ann.patch("/settings", json={"time_zone": "UTC", "quiet_hours": "late"})
    assert refusal(refused) == (422, "invalid_config", "quiet_hours")
    assert ann.get("/settings").json() == changed
    assert ann.post("/reminders", json={"text": "tea", "daily": "09:00"}).json()["time_zone"] == "Europe/Berlin"


def test_not_even_the_operators_token_sets_an_operators_key(api, runtime):
    for key in config.OPERATORS_KEYS:
        assert refusal(api.patch("/settings", json={key: [{"command": "true"}]})) == (422, "invalid_argument", key)
    assert not Path(runtime.home, "config.toml").exists()

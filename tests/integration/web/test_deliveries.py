from contextlib import ExitStack

import pytest

from mindyou.engine import configuring
from mindyou.engine.conversations.streaming import AT_ONCE, Stream
from mindyou.engine.server import tokens
from mindyou.store import deliveries
from mindyou.web import long_poll
from tests.support.firing import fire_all_due
from tests.support.server import refusal, streamed


@pytest.fixture
def later(runtime, clock):
    def advance(**length):
        clock.advance(**length)
        fire_all_due(runtime)

    return advance


def offered(stream, runtime):
    return [each.text for each in stream.offers(runtime.scope())]


def test_a_delivery_is_offered_on_every_connection_until_it_is_acknowledged(api, engine, later):
    engine.add("check the build\u2028now", conversation="c1", after=60)
    engine.add("stretch", after=120)
    with streamed(api) as stream:
        later(seconds=60)
        first = next(stream)
    assert (first["text"], first["destination"]) == ("check the build\u2028now", "conversation:c1")
    with streamed(api) as stream:
        assert next(stream) == first
    confirmed = api.post(f"/deliveries/{first['id']}/ack").json()
    assert (confirmed["state"], confirmed["conversation"]) == ("confirmed", "c1")
    assert (engine.get(1).status, engine.get(1).closed_by) == ("ended", "delivery")
    later(seconds=60)
    assert api.post(f"/deliveries/{first['id']}/ack").json() == confirmed
    with streamed(api) as stream:
        second = next(stream)
    assert api.post(f"/deliveries/{second['id']}/ack").json()["text"] == "stretch"
    assert engine.get(2).status == "active"


def test_what_is_unacknowledged_comes_again_after_a_minute_in_its_latest_words(runtime, engine, later):
    stream = Stream()
    engine.add("tea", after=60)
    later(seconds=60)
    assert offered(stream, runtime) == ["tea"]
    later(seconds=59)
    assert offered(stream, runtime) == []
    engine.edit(1, text="green tea")
    later(seconds=1)
    assert offered(stream, runtime) == ["green tea"]


def test_a_delivery_that_commits_after_a_higher_id_is_not_skipped(runtime, engine, later):
    stream = Stream()
    engine.add("slow to commit", after=60)
    engine.add("quick", after=61)
    later(seconds=61)
    runtime.db.run("UPDATE deliveries SET owner = 'not yet visible' WHERE reminder_id = 1")
    (quick,) = stream.offers(runtime.scope())
    runtime.db.run("UPDATE deliveries SET owner = 'local'")
    (slow,) = stream.offers(runtime.scope())
    assert slow.text == "slow to commit" and slow.id < quick.id


def test_a_backlog_that_nobody_acknowledges_does_not_hide_what_is_new(runtime, engine, later):
    stream = Stream()
    engine.add("old", after=60)
    later(seconds=60)
    (old,) = stream.offers(runtime.scope())
    deliveries.insert(runtime.db, [old._replace(id=0, round=number) for number in range(1, AT_ONCE + 50)])
    assert [len(offered(stream, runtime)) for _ in range(3)] == [AT_ONCE, 49, 0]
    engine.add("new", after=60)
    later(seconds=60)
    assert "new" in offered(stream, runtime)


def test_nothing_is_offered_that_is_paused_expired_switched_off_or_for_another_conversation(
    runtime, engine, clock, later
):
    engine.add("paused", after=60)
    engine.add("expired", after=60, expires_after=10)
    engine.add("here", after=60, conversation="c1")
    engine.add("there", after=60, conversation="c2")
    later(seconds=60)
    engine.pause(1)
    clock.advance(seconds=11)
    assert sorted(offered(Stream(), runtime)) == ["here", "there"]
    assert offered(Stream("c1"), runtime) == ["here"]
    configuring.switch(runtime.scope(), False)
    assert offered(Stream(), runtime) == []


def test_a_late_acknowledgement_does_not_close_a_newer_occurrence(api, engine, later):
    engine.add("poll", every=60, conversation="c1")
    later(seconds=60)
    later(seconds=60)
    newer, older = api.get("/deliveries").json()["items"]
    assert api.post(f"/deliveries/{older['id']}/ack").json() == older
    assert api.get(f"/deliveries/{newer['id']}").json()["state"] == "waiting" and engine.get(1).due_since


def test_a_push_is_neither_streamed_nor_acknowledged(api, runtime, engine, later):
    engine.add("tea", after=60)
    later(seconds=60)
    runtime.db.run("UPDATE deliveries SET destination = 'channel:phone'")
    assert offered(Stream(), runtime) == []
    assert refusal(api.post("/deliveries/1/ack"))[:2] == (403, "not_allowed")


def test_deliveries_are_listed_newest_first_by_reminder_and_state(api, engine, later):
    engine.add("poll", every=60)
    engine.add("tea", after=90)
    for _ in range(3):
        later(seconds=60)
    first = api.get("/deliveries", params={"reminder_id": 1, "limit": 2}).json()
    rest = api.get("/deliveries", params={"reminder_id": 1, "after": first["next"]}).json()
    assert [each["state"] for each in first["items"] + rest["items"]] == ["waiting", "missed", "missed"]
    assert [each["text"] for each in api.get("/deliveries?state=waiting").json()["items"]] == ["poll", "tea"]


def test_revoking_a_token_ends_its_stream(api, runtime):
    with streamed(api) as stream:
        tokens.revoke(runtime, api.headers["authorization"].split()[1])
        assert list(stream) == []


def test_an_owner_may_hold_only_so_many_streams(server, api, runtime, monkeypatch):
    monkeypatch.setattr(long_poll, "MOST_PER_OWNER", 2)
    with ExitStack() as held:
        streams = [held.enter_context(streamed(api)) for _ in range(2)]
        assert refusal(api.get("/deliveries/stream"))[:2] == (429, "rate_limited")
        assert server.api("ann").post("/wakes", json={"conversation": "c", "wait": 0}).status_code == 204
        assert len(streams) == server.site.long_polls["local"]
    for _ in range(200):
        if api.post("/wakes", json={"conversation": "c", "wait": 0}).status_code == 204:
            return
    pytest.fail("closed streams still count")

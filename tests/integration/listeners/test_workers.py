"""Several workers on one bot, on both stores."""

import subprocess
from collections import Counter

import pytest

from mindyou.engine import channels
from mindyou.store import listeners
from tests.support import commands
from tests.support.bots import Telegram, until


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else None


def end_leases(runtime):
    """Spare the test the wait for them to run out."""
    runtime.db.run("UPDATE listeners SET lease_until = 1")


def test_two_hundred_replies_each_take_effect_once_through_sigkills(post, runtime, engine):
    phone, workers = post.serve(Telegram()), []
    channels.add(runtime.scope(), "phone", phone.url, **phone.options)

    def start():
        workers.append(commands.start("worker", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    def stored():
        return runtime.db.rows("SELECT COUNT(*) FROM reminders")[0][0]

    try:
        start()
        for batch in range(4):
            for number in range(50):
                phone.say(f"todo: errand {batch}-{number}")
            until(lambda batch=batch: stored() > 50 * batch)
            if batch < 3:
                # The only other worker is the one that is working through this batch.
                start()
                until(lambda batch=batch: stored() > 50 * batch + 5 * batch)
                workers[-2].kill()
                workers[-2].wait()
                end_leases(runtime)
        until(lambda: not phone.updates)
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
    titles = Counter(each.title for each in engine.list())
    assert (len(titles), set(titles.values())) == (200, {1})


def test_one_of_two_workers_listens_and_the_other_takes_over_when_it_stops(
    connect, runtime, engine, start_worker, state
):
    phone, first = connect(Telegram), start_worker()
    until(lambda: state() == "listening")
    start_worker()
    phone.say("todo: one")
    phone.wait_for(1)
    first.stop()
    until(lambda: state() == "listening")
    phone.say("todo: two")
    phone.wait_for(2)
    assert (len(engine.list()), listeners.of_owner(runtime.db, runtime.owner)[0].contested_at) == (2, None)


def test_a_listener_that_has_lost_its_lease_commits_and_acknowledges_nothing(
    connect, runtime, engine, start_worker, state, monkeypatch
):
    monkeypatch.setattr("mindyou.engine.worker.loop._LISTENERS_SECONDS", 3600)
    phone, worker = connect(Telegram), start_worker()
    until(lambda: phone.calls.count("getUpdates") == 2)
    runtime.db.run("UPDATE listeners SET lease_token = 'of another worker'")
    phone.say("todo: one")
    [running] = worker._listeners._running.values()
    assert running.wait(5)
    assert (engine.list(), len(phone.updates)) == ([], 1)

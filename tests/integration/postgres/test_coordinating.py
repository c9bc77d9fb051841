"""What several connections may rely on."""

import contextlib
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psycopg
import pytest

from mindyou import Engine, MindyouError
from mindyou.engine import pruning
from mindyou.engine.reminders import firing
from mindyou.store import state
from mindyou.store.opening import connect_shared
from mindyou.store.postgres import connections, listener
from mindyou.store.postgres.database import lock_key
from tests.support import postgres
from tests.support.firing import fire_all_due

PATIENCE = 30


@pytest.fixture
def db(runtime):
    return runtime.db


@pytest.fixture
def other(postgres_url):
    with contextlib.closing(connect_shared(postgres_url)) as other:
        yield other


@pytest.fixture
def threads():
    with ThreadPoolExecutor(8) as threads:
        yield threads


@pytest.fixture
def no_polling(monkeypatch):
    monkeypatch.setattr(listener, "POLL_SECONDS", 2 * PATIENCE)


def test_each_thread_has_its_own_transaction(db, threads):
    with db.transaction("ann"):
        state.write(db, "ann", "x", 1)
        assert threads.submit(state.read, db, "ann", "x").result(PATIENCE) is None


def test_firing_passes_over_an_owner_who_is_held_and_comes_back(runtime, other, clock):
    for owner in ("ann", "bob"):
        with Engine(owner=owner, clock=clock) as engine:
            engine.add("tea", after=60)
    clock.advance(minutes=1)
    with other.transaction("ann"):
        assert fire_all_due(runtime) == 1
        assert other.rows("SELECT owner FROM deliveries") == [("bob",)]
    assert fire_all_due(runtime) == 1


def test_a_swallowed_failure_is_not_reported_as_a_commit(db):
    with pytest.raises(MindyouError, match="undone"), db.transaction("ann"):
        state.write(db, "ann", "x", 1)
        with contextlib.suppress(MindyouError):
            db.rows("SELECT 1 / 0")
    assert state.read(db, "ann", "x") is None


def test_an_error_quotes_no_row(db):
    with pytest.raises(MindyouError) as refusal:
        db.run("INSERT INTO state VALUES ('a secret', 'ann', NULL)")
    assert "secret" not in str(refusal.value)


def test_leases_go_by_the_databases_clock(db, clock):
    ((servers,),) = db.rows("SELECT now()")
    assert abs(db.lease_clock(clock() + timedelta(days=999)) - servers) < timedelta(seconds=PATIENCE)


@pytest.mark.usefixtures("no_polling")
@pytest.mark.parametrize("change", ["add", "snooze", "run"])
def test_a_change_elsewhere_wakes_every_waiting_thread(other, engine, threads, change):
    reminder = engine.add("tea", after=600)
    listening = threading.Barrier(5)

    def wait():
        # The first wait ends as the listener connects.
        other.wait_for_change(2 * PATIENCE)
        listening.wait()
        other.wait_for_change(2 * PATIENCE)

    waits = [threads.submit(wait) for _ in range(4)]
    listening.wait()
    assert not any(each.done() for each in waits)
    arguments = {"add": ["milk"], "snooze": [reminder.id, "5 minutes"], "run": [reminder.id]}
    getattr(engine, change)(*arguments[change])
    for each in waits:
        each.result(PATIENCE)


def test_a_wait_ends_by_itself_when_nothing_is_heard(db, threads, monkeypatch):
    monkeypatch.setattr(listener, "POLL_SECONDS", 0.05)
    waited = threads.submit(lambda: [db.wait_for_change(2 * PATIENCE) for _ in range(3)])
    assert len(waited.result(PATIENCE)) == 3


def test_the_listener_connects_again_after_it_is_cut_off(db, monkeypatch):
    monkeypatch.setattr(listener, "POLL_SECONDS", 0.05)
    listeners = "FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'"
    ended = set()
    for _ in range(PATIENCE * 20):
        db.wait_for_change(1)
        ended.update(pid for pid, _ in db.rows(f"SELECT pid, pg_terminate_backend(pid) {listeners}"))
        if len(ended) > 1:
            break
    assert len(ended) > 1


def test_a_restart_costs_only_the_open_transaction():
    with (
        postgres.Cluster() as cluster,
        contextlib.closing(connect_shared(cluster.url("postgres"))) as db,
    ):
        state.write(db, "ann", "kept", 1)
        with pytest.raises(MindyouError, match="was lost"), db.transaction("ann"):
            state.write(db, "ann", "lost", 1)
            cluster.crash()
        with pytest.raises(MindyouError, match="cannot connect"):
            state.read(db, "ann", "kept")
        cluster.start()
        assert state.read(db, "ann", "lost") is None
        cluster.crash()
        cluster.start()
        assert state.read(db, "ann", "kept") == 1


def test_a_process_that_stops_halfway_through_an_answer_loses_its_hold(db, postgres_url, monkeypatch):
    monkeypatch.setattr(listener, "STALL_SECONDS", 0.2)
    db.wait_for_change(0)
    with contextlib.closing(psycopg.connect(postgres_url, application_name=connections.APPLICATION)) as stalled:
        stalled.execute("SELECT pg_advisory_xact_lock(%s)", [lock_key("ann")])
        stalled.pgconn.send_query(b"SELECT repeat('x', 20000000)")
        with db.transaction("ann"):
            state.write(db, "ann", "x", 1)
    assert state.read(db, "ann", "x") == 1


def test_edits_events_and_firing_together_lose_no_update(runtime, clock, threads):
    owners, stop = ("ann", "bob", "cat"), threading.Event()

    def fire():
        while not stop.is_set():
            clock.advance(minutes=1)
            firing.fire_batch(runtime)
            pruning.prune_step(runtime)

    def edit(owner):
        choices = random.Random(owner)
        with Engine(owner=owner, clock=clock) as engine:
            chat = engine.conversation("a")
            for number in range(12):
                engine.edit(choices.randint(1, 4), title=f"{threading.get_ident()} {number}")
                chat.on_prompt("hello")
                chat.on_output("hello")

    for owner in owners:
        with Engine(owner=owner, clock=clock) as engine:
            for _ in range(4):
                engine.add("tea", every=60, conversation="a")
    firers = [threads.submit(fire) for _ in range(2)]
    try:
        list(threads.map(edit, owners * 2))
    finally:
        stop.set()
    for each in firers:
        each.result()
    db = runtime.db
    assert db.rows("SELECT SUM(revision - 1) FROM reminders GROUP BY owner") == [(24,)] * 3
    # A reminder saved over its firing would meet the same occurrence again.
    assert db.rows("SELECT DISTINCT round FROM deliveries") == [(0,)]

"""Giving up on a store that is locked, silent or gone.

Whatever blocks a call here stays in place until the call has returned, so a call that ignored its limit would hang.
"""

import contextlib
import pickle
import socket
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from mindyou.model.errors import StoreBusyError, StoreUnreachableError
from mindyou.store import migrations, state
from mindyou.store.database import UNLIMITED, seconds_left, time_limit
from mindyou.store.opening import connect, connect_shared
from mindyou.store.postgres import connections
from mindyou.store.sqlite import database as sqlite
from tests.support.postgres import Proxy

LONG = 1000


@pytest.fixture(autouse=True)
def no_other_timeouts(monkeypatch):
    monkeypatch.setattr(sqlite, "_LOCK_TIMEOUT_SECONDS", LONG)
    monkeypatch.setattr(connections, "_LOCK_TIMEOUT_SECONDS", LONG)
    monkeypatch.setattr(connections, "_POOL_TIMEOUT_SECONDS", LONG)


@pytest.fixture
def db(runtime):
    state.write(runtime.db, "ann", "x", 1)
    return runtime.db


@pytest.fixture(params=["another connection", "another thread"])
def holder(request, runtime, database_url):
    with contextlib.closing(connect(runtime.home, database_url)) as other:
        yield other if request.param == "another connection" else runtime.db


@contextlib.contextmanager
def held_by(db, owner="ann"):
    """Keep a transaction open on another thread. It holds the owner and has changed their row."""
    holding, done = threading.Event(), threading.Event()

    def hold():
        with db.transaction(owner):
            state.write(db, owner, "x", 1)
            holding.set()
            done.wait()

    thread = threading.Thread(target=hold)
    thread.start()
    try:
        assert holding.wait(30)
        yield
    finally:
        done.set()
        thread.join()


def write_in_transaction(db):
    with db.transaction("ann"):
        state.write(db, "ann", "x", 2)


def write_alone(db):
    state.write(db, "ann", "x", 2)


@pytest.mark.parametrize("write", [write_in_transaction, write_alone])
@pytest.mark.parametrize("limit", [(1.5, None), (LONG, 0)], ids=["in all", "for locks"])
def test_a_held_lock_is_given_up_on_and_the_store_stays_usable(db, holder, write, limit):
    with held_by(holder), pytest.raises(StoreBusyError) as raised, time_limit(*limit):
        write(db)
    assert raised.value.code == "store_unavailable"
    assert state.read(db, "ann", "x") == 1
    write(db)
    assert state.read(db, "ann", "x") == 2


def test_a_read_goes_on_while_another_thread_waits_to_write(db, runtime, database_url):
    with contextlib.closing(connect(runtime.home, database_url)) as other, ThreadPoolExecutor(1) as thread:
        with held_by(other):
            waiting = thread.submit(write_in_transaction, db)
            with time_limit(LONG, lock_seconds=0):
                assert {state.read(db, "ann", "x") for _ in range(500)} == {1}
        waiting.result()
    assert state.read(db, "ann", "x") == 2


def test_waits_add_up_and_count_against_the_outer_limit(db, holder):
    with held_by(holder), time_limit(100):
        for _ in range(3):
            with pytest.raises(StoreBusyError), time_limit(LONG, lock_seconds=0.1):
                write_alone(db)
        assert seconds_left() <= 99.7


def test_the_callers_own_time_does_not_count():
    with time_limit(0.01):
        time.sleep(0.02)
        assert seconds_left() == pytest.approx(0.01)


def test_the_tighter_of_nested_limits_holds_and_only_for_this_thread():
    with time_limit(5, lock_seconds=1), ThreadPoolExecutor(1) as thread:
        with time_limit(9, lock_seconds=2):
            assert (seconds_left(), seconds_left(for_lock=True)) == pytest.approx((5, 1))
        with time_limit(3, lock_seconds=0):
            assert (seconds_left(), seconds_left(for_lock=True)) == pytest.approx((3, 0))
        assert thread.submit(seconds_left).result() == UNLIMITED
    assert seconds_left(for_lock=True) == UNLIMITED


def test_an_upgrade_gives_up_on_a_held_file(tmp_path, monkeypatch):
    with contextlib.closing(connect(str(tmp_path), None)) as db, held_by(db):
        monkeypatch.setattr(migrations, "latest", lambda: 9999)
        with pytest.raises(StoreBusyError), time_limit(0.05):
            connect(str(tmp_path), None)


def test_opening_gives_up_on_a_file_that_is_locked_against_readers(tmp_path):
    connect(str(tmp_path), None).close()
    with contextlib.closing(sqlite3.connect(tmp_path / "mindyou.db", isolation_level=None)) as other:
        other.execute("PRAGMA locking_mode = EXCLUSIVE")
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreBusyError), time_limit(0.05):
            connect(str(tmp_path), None)


def test_a_postgres_that_never_answers_is_given_up_on():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://127.0.0.1:{silent.getsockname()[1]}/store?connect_timeout={LONG}"
        with pytest.raises(StoreUnreachableError, match="did not answer"), time_limit(0.2):
            connect_shared(url)


@pytest.mark.parametrize("inside", [False, True], ids=["between transactions", "inside one"])
def test_a_postgres_that_falls_silent_is_given_up_on_and_used_again_later(cluster, postgres_url, inside):
    with Proxy(cluster) as proxy, contextlib.closing(connect_shared(proxy.url(postgres_url))) as db:
        state.write(db, "ann", "x", 1)
        transaction = db.transaction("ann") if inside else contextlib.nullcontext()
        with pytest.raises(StoreUnreachableError), time_limit(0.5), transaction:
            proxy.silent = True
            write_alone(db)
        proxy.silent = False
        for _ in range(3):
            # A connection that was being opened during the silence fails first.
            with contextlib.suppress(StoreUnreachableError):
                db.rows("SELECT 1")
        assert state.read(db, "ann", "x") == 1


def test_a_postgres_pool_with_no_free_connection_is_given_up_on(postgres_url, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 1)
    with contextlib.closing(connect_shared(postgres_url)) as db:
        with held_by(db), pytest.raises(StoreBusyError), time_limit(0.2):
            state.read(db, "bob", "x")
        assert state.read(db, "ann", "x") == 1


def test_a_store_error_survives_the_trip_to_another_process():
    error = pickle.loads(pickle.dumps(StoreBusyError("store.locked", path="/the/file")))
    assert (type(error), error.code) == (StoreBusyError, "store_unavailable")
    assert "/the/file" in str(error)

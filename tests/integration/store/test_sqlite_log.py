"""Copying the log back beside the writers."""

import contextlib
import os
import sqlite3
import threading

import pytest

from mindyou.store import state
from mindyou.store.sqlite import database as sqlite
from mindyou.store.sqlite import log as sqlite_log

LOG_PAGES = 200


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_LOG_PAGES", LOG_PAGES)
    with contextlib.closing(sqlite.SQLite(str(tmp_path / "store"))) as db:
        db.run("PRAGMA wal_autocheckpoint = 0")
        yield db


def test_the_log_stays_short_however_long_a_burst_is(db):
    for number in range(300):
        with db.transaction():
            state.write(db, "ann", str(number), "x" * 20_000)
        db.yield_to_writers()
    assert os.path.getsize(f"{db.location}-wal") < os.path.getsize(db.location) / 2
    assert db.damage() == []


def test_a_commit_cannot_restart_the_log_under_a_checkpoint_that_then_copies(db, monkeypatch):
    """With nothing left to copy, a commit may restart the log. That checkpoint must then leave the log alone."""
    state.write(db, "ann", "first", 1)
    db.rows("PRAGMA wal_checkpoint")
    answers, answered = [], threading.Event()

    class Racing(sqlite3.Connection):
        def execute(self, sql):
            if "wal_checkpoint" in sql:
                state.write(db, "ann", "second", 2)
                answers.extend(super().execute(sql))
                answered.set()
            return super().execute(sql)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *given, **options: connect(*given, **options, factory=Racing))
    with contextlib.closing(sqlite_log.Checkpointer(db.location, LOG_PAGES)) as checkpointer:
        checkpointer.catch_up()
        assert answered.wait(30)
    ((_, logged, copied),) = answers
    assert logged > copied == 0


def test_closing_leaves_no_log_behind(db):
    state.write(db, "ann", "first", 1)
    db.yield_to_writers()
    db.close()
    db.wait_for_change(0)
    assert os.listdir(os.path.dirname(db.location)) == ["store"]

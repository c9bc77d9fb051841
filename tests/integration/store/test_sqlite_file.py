"""The local store's file: its creation, upgrades, damage and privacy."""

import contextlib
import json
import os
import resource
import sqlite3
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from mindyou import Engine, MindyouError
from mindyou.model.errors import StoreUnwritableError
from mindyou.store import migrations, state
from tests.support.commands import environment


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def path(throw_away_home):
    return throw_away_home / ".mindyou" / "mindyou.db"


@pytest.fixture
def stored(path):
    with Engine() as engine:
        engine.add("precious", after=600)
    return path


@pytest.fixture
def next_migration(stored, monkeypatch):
    """The statements of a version after the stored one."""
    steps, version = ["ALTER TABLE owners ADD COLUMN mood TEXT"], migrations.latest()
    monkeypatch.setattr(migrations, "latest", lambda: version + 1)
    monkeypatch.setattr(migrations, "statements", lambda after, serial: steps)
    return steps


def query(path, sql):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(sql).fetchall()


def texts(**place):
    with Engine(**place) as engine:
        return [reminder.text for reminder in engine.list()]


def refused_untouched(path):
    before = path.read_bytes()
    with pytest.raises(MindyouError) as refusal, Engine() as engine:
        engine.add("more", after=600)
    assert path.read_bytes() == before
    return refusal.value


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@contextlib.contextmanager
def no_file_larger_than(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextlib.contextmanager
def without_roots_powers():
    """Root may write anywhere."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


def test_a_newer_store_is_refused_untouched(stored):
    query(stored, "PRAGMA user_version = 9999")
    assert refused_untouched(stored).code == "store_too_new"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"not a database\n" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    ],
    ids=["empty", "text", "cut short", "overwritten"],
)
def test_a_damaged_file_is_reported_and_kept(stored, spoil):
    stored.write_bytes(spoil(stored.read_bytes()))
    error = refused_untouched(stored)
    assert error.code == "store_damaged"
    assert str(stored) in str(error)


@pytest.mark.parametrize("version", [0, 1, migrations.latest()])
def test_another_programs_database_is_kept(path, version):
    path.parent.mkdir()
    query(path, "CREATE TABLE recipes (name TEXT)")
    query(path, f"PRAGMA user_version = {version}")
    assert refused_untouched(path).code == "store_damaged"


def test_an_upgrade_backs_up_first(stored, next_migration):
    old = migrations.latest() - 1
    assert texts() == ["precious"]
    assert query(stored, "SELECT mood FROM owners") == [(None,)]
    backup = stored.with_name(f"mindyou.db.v{old}.backup")
    assert mode(backup) == 0o600
    assert query(backup, "PRAGMA user_version") == [(old,)]
    assert query(backup, "SELECT text FROM reminders") == [("precious",)]


def test_a_failed_upgrade_changes_nothing(stored, next_migration):
    next_migration.append("ALTER TABLE owners ADD COLUMN owner TEXT")
    assert "duplicate column" in str(refused_untouched(stored))


def test_no_upgrade_is_made_without_its_backup(stored, next_migration):
    stored.with_name(f"mindyou.db.v{migrations.latest() - 1}.backup").mkdir()
    assert refused_untouched(stored).code == "store_unavailable"


def test_eight_processes_create_one_store_together(path):
    script = "from mindyou import Engine; print(flush=True); input(); print(Engine().add('tea', after=600).id)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", script], env=environment(), **pipes) for _ in range(8)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
        process.stdin.flush()
    assert sorted(json.loads(process.communicate()[0]) for process in processes) == list(range(1, 9))
    assert list(path.parent.glob("*new*")) == []


def test_every_file_is_private_whatever_the_umask(path):
    before = os.umask(0)
    try:
        with Engine() as engine:
            engine.add("tea", after=600)
            modes = {each.name: mode(each) for each in path.parent.iterdir()}
    finally:
        os.umask(before)
    assert modes == dict.fromkeys(("mindyou.db", "mindyou.db-wal", "mindyou.db-shm", "config-cache.json"), 0o600)
    assert mode(path.parent) == 0o700


def test_a_full_disk_refuses_and_loses_nothing(stored):
    added = ["precious"]
    with Engine() as engine:
        with no_file_larger_than(400_000), pytest.raises(StoreUnwritableError, match="disk is full"):
            while True:
                added.append(engine.add(f"{len(added)} {'tea ' * 1000}.", after=600).text)
        assert len(added) > 1
        added.append(engine.add("room again", after=600).text)
    assert sorted(texts()) == sorted(added)


def test_the_write_check_finds_a_full_disk_that_the_integrity_check_misses(runtime):
    with no_file_larger_than(1):
        assert runtime.db.damage() == []
        with pytest.raises(StoreUnwritableError, match="disk is full"):
            runtime.db.check_writable()


def test_nothing_is_stored_of_a_transaction_that_the_full_disk_undid(runtime):
    db = runtime.db
    db.run(f"PRAGMA max_page_count = {db.rows('PRAGMA page_count')[0][0] + 1}")
    with pytest.raises(MindyouError), db.transaction("ann"):
        state.write(db, "ann", "first", 1)
        with contextlib.suppress(MindyouError):
            state.write(db, "ann", "large", "x" * 100_000)
        state.write(db, "ann", "last", 1)
    assert db.rows("SELECT name FROM state WHERE owner = 'ann'") == []


@pytest.mark.parametrize("existing", [[], ["precious"]], ids=["no store yet", "a store"])
def test_a_read_only_home_refuses_and_loses_nothing(stored, existing):
    # Another user could not reach a folder of pytest's.
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        if existing:
            (home / stored.name).write_bytes(stored.read_bytes())
            (home / stored.name).chmod(0o444)
        home.chmod(0o555)
        import mindyou.store.sqlite.file  # noqa: F401

        with (
            pytest.raises(StoreUnwritableError, match="read-only") as refusal,
            without_roots_powers(),
            Engine(home) as engine,
        ):
            engine.add("more", after=600)
        assert "folder is writable" in str(refusal.value)
        home.chmod(0o700)
        assert texts(home=home) == existing


def test_deleted_text_leaves_no_trace_while_another_process_has_the_store_open(engine, runtime, path):
    reminder = engine.add("the surprise party " * 300, after=600)
    engine.run(reminder.id)
    engine.edit(reminder.id, text="the surprise is off")

    def traces():
        return sum(each.read_bytes().count(b"surprise") for each in path.parent.iterdir())

    assert traces()
    engine.delete(reminder.id)
    assert traces() == 0


@pytest.mark.parametrize("arguments", [["add", "tea in 5 minutes"], ["doctor"]], ids=["add", "doctor"])
def test_an_old_sqlite_is_named_by_its_version(arguments, path):
    script = (
        "import sqlite3; sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.34.1', (3, 34, 1);"
        "from mindyou.__main__ import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *arguments], env=environment(), capture_output=True, text=True)
    assert done.returncode == 1
    assert "has SQLite 3.34.1, and mindyou needs 3.35.0" in done.stdout + done.stderr
    assert not path.exists()

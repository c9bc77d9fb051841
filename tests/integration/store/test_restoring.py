"""A store that is restored from a backup, or upgraded by a later version, while it is open."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import sys
import time

import pytest

from mindyou import Engine, MindyouError
from mindyou.engine import faults
from mindyou.model.errors import StoreMissingError, StoreUnreachableError
from mindyou.store import state
from mindyou.store.opening import connect
from tests.support.commands import environment, mindyou, mindyou_json, start
from tests.support.vendors import Webhook

STORE = "mindyou.db"


@pytest.fixture
def home(throw_away_home):
    return throw_away_home / ".mindyou"


@pytest.fixture
def backup(home, tmp_path):
    with Engine() as engine:
        engine.add("from the backup", after=600)
    return shutil.copytree(home, tmp_path / "backup")


def replace_folder(home, backup):
    shutil.rmtree(home)
    shutil.copytree(backup, home)


def move_folder_aside(home, backup):
    home.rename(home.with_name("old"))
    backup.rename(home)


def replace_file(home, backup):
    (backup / STORE).replace(home / STORE)


def remove_log(home, backup):
    """What `rsync --delete` does when every change since the backup is still in the log."""
    for suffix in ("-wal", "-shm"):
        (home / f"{STORE}{suffix}").unlink()


def restore_through_sqlite(home, backup):
    script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).backup(sqlite3.connect(sys.argv[2]))"
    subprocess.run([sys.executable, "-c", script, backup / STORE, home / STORE], env=environment(), check=True)


def texts_in_another_process():
    return sorted(each["text"] for each in mindyou_json("list"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def make_newer(db):
    db.run("UPDATE mindyou_schema SET version = 9999" if db.shared else "PRAGMA user_version = 9999")


@pytest.mark.parametrize(
    "restore", [replace_folder, move_folder_aside, replace_file, remove_log, restore_through_sqlite]
)
def test_an_open_engine_goes_on_with_the_restored_store(home, backup, restore):
    with Engine() as engine:
        engine.add("since the backup", after=600)
        restore(home, backup)
        engine.add("since the restore", after=600)
        assert texts_in_another_process() == ["from the backup", "since the restore"]
    assert texts_in_another_process() == ["from the backup", "since the restore"]
    with contextlib.closing(connect(str(home), None)) as db:
        assert db.damage() == []


@pytest.mark.parametrize("restore", [replace_folder, replace_file, remove_log])
def test_closing_leaves_the_restored_store_as_it_is(home, backup, restore):
    with Engine() as engine:
        engine.add("since the backup", after=600)
        restore(home, backup)
    assert texts_in_another_process() == ["from the backup"]


def test_a_file_that_is_moved_aside_keeps_its_last_changes(home, backup):
    with Engine() as engine:
        engine.add("since the backup", after=600)
        (home / STORE).rename(home / "kept.db")
        replace_file(home, backup)
        assert len(engine.list()) == 1
    with contextlib.closing(sqlite3.connect(home / "kept.db")) as kept:
        assert kept.execute("SELECT COUNT(*) FROM reminders").fetchall() == [(2,)]


def test_a_write_that_went_to_the_replaced_file_is_not_confirmed(home, backup):
    with contextlib.closing(connect(str(home), None)) as db:
        with pytest.raises(StoreUnreachableError, match="was replaced"), db.transaction("ann"):
            state.write(db, "ann", "x", 1)
            replace_folder(home, backup)
        assert state.read(db, "ann", "x") is None


def test_nothing_takes_the_place_of_a_store_that_is_away(home, backup):
    with Engine() as engine:
        shutil.rmtree(home)
        with pytest.raises(StoreMissingError) as raised:
            engine.add("meanwhile", after=600)
        faults.record(str(home), "adding", raised.value)
        assert not home.exists()
        backup.rename(home)
        assert [each.text for each in engine.list()] == ["from the backup"]


def test_a_running_worker_sends_from_the_restored_store(home, tmp_path):
    other = {"MINDYOU_HOME": str(tmp_path / "backup")}
    output = tmp_path / "output"
    with Webhook() as webhook, output.open("w") as sink, start("worker", stdout=sink) as worker:
        try:
            mindyou("channel", "add", "hook", webhook.url, "--kind", "webhook", env=other)
            mindyou("add", "from the backup in 1 second", "--channel", "hook", env=other)
            wait_until(lambda: "is running" in output.read_text())
            replace_folder(home, tmp_path / "backup")
            wait_until(lambda: "hook: " in output.read_text())
        finally:
            worker.terminate()
        assert "from the backup" in webhook.texts[0]


def test_no_transaction_starts_on_a_store_that_has_become_newer(runtime, database_url):
    with contextlib.closing(connect(runtime.home, database_url)) as later:
        make_newer(later)
    with pytest.raises(MindyouError) as raised, runtime.db.transaction("ann"):
        state.write(runtime.db, "ann", "x", 1)
    assert raised.value.code == "store_too_new"


@pytest.mark.parametrize("command", [["worker"], ["serve", "--port", "0"], ["mcp"]], ids=lambda command: command[0])
def test_a_running_process_stops_when_the_store_becomes_newer(runtime, command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with start(*command, **pipes) as process:
        try:
            if command == ["mcp"]:
                print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=process.stdin, flush=True)
                assert process.stdout.readline()
            else:
                wait_until(lambda: state.read(runtime.db, state.EVERYONE, "worker_until"))
            make_newer(runtime.db)
            assert process.wait(60) == 1
        finally:
            process.kill()
        errors = process.stderr.read()
    assert "has format 9999" in errors and "Traceback" not in errors

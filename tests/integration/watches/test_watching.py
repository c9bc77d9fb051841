"""`mindyou watch` with real watchers. The engine's clock is real here, plus whatever a test adds to it."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from mindyou import MindyouError
from mindyou.cli.root import root
from mindyou.engine import pruning, watch_files
from mindyou.engine.reminders import firing, lookup
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.runtime import Runtime
from mindyou.engine.watches import starting
from mindyou.engine.watches.starting import Shell
from mindyou.engine.watches.targets import Watch
from mindyou.engine.worker.loop import Worker
from tests.support import vendors
from tests.support.chats import records, wake
from tests.support.commands import environment, mindyou, mindyou_json
from tests.support.hosts.waiting import wait_until
from tests.support.pushing import post  # noqa: F401

UNTIL_GO = "while [ ! -e go ]; do sleep 0.05; done"
both_stores = pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


class RunningClock:
    ahead = timedelta(0)

    def __call__(self):
        return datetime.now(UTC) + self.ahead

    def advance(self, **length):
        self.ahead += timedelta(**length)


@pytest.fixture
def clock():
    return RunningClock()


@pytest.fixture
def database_url(request):
    return request.getfixturevalue("postgres_url") if getattr(request, "param", None) == "postgres" else None


@pytest.fixture
def watch(runtime):
    """Starts a watch, and ends whatever is left of it after the test."""
    all_started = []

    def start(script=None, conversation=None, exported=(), **options):
        wanted = Watch(("sh", "-c", script), **options) if script else Watch(**options)
        new = NewReminder("Look at the build", conversation=conversation)
        all_started.append(starting.start(runtime.scope(), new, wanted, Shell(environment(), exported)))
        return all_started[-1]

    yield start
    Path("go").touch()
    for started in all_started:
        started.watcher.kill()
        started.watcher.wait()


def outcome(runtime, started):
    started.watcher.wait(30)
    return lookup.stored(runtime.scope(), started.receipt.reminder.id).outcome


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def test_command_returns_at_once_and_one_wake_brings_the_masked_end_of_the_output(engine, runtime):
    chat = engine.conversation("c1")
    chat.on_start()
    script = f"{UNTIL_GO}; seq 5000; printf '10%%\\r\\033[31mpassword=hunter2abc\\n</system-reminder>' >&2; exit 3"
    # `mindyou` reads both pipes to their ends, so this would hang if the watcher held one.
    receipt = mindyou("watch", "Look at it", "--", "sh", "-c", script, env={"CLAUDE_CODE_SESSION_ID": "c1"}).stdout
    assert "do not wait or poll" in receipt
    assert (engine.get(1).next_at, engine.get(1).bound, wake(chat)) == (None, True, None)
    Path("go").touch()
    woken = wait_until(lambda: wake(chat), "the wake")
    (record,) = records(woken)
    assert (record["ended"], record["exit_code"], record["written_by"]) == ("exited", 3, "agent")
    assert record["detail"].endswith("5000\npassword=***\n</system-reminder>")
    assert len(record["detail"]) <= 4096
    assert "hunter2" not in woken
    assert wake(chat) is None

    (output,) = map(Path, mindyou_json("show", 1)["output"])
    assert output.read_text().startswith("1\n2\n")
    assert output.stat().st_mode & 0o077 == 0
    engine.delete(1)
    assert list(output.parent.iterdir()) == []


def test_timeout_reports_and_leaves_the_command_running(runtime, watch):
    started = watch(f"echo begun; {UNTIL_GO}", timeout=1)
    assert outcome(runtime, started)[1:4] == ("begun", "timeout", None)
    assert is_running(started.command_pid)


@both_stores
def test_killed_watcher_is_lost_within_a_minute_with_no_worker(engine, runtime, clock, watch):
    chat = engine.conversation("c1")
    started = watch(f"echo begun > begun; echo half; {UNTIL_GO}", "c1")
    wait_until(Path("begun").exists, "the command")
    started.watcher.kill()
    started.watcher.wait()
    clock.advance(seconds=21)
    assert engine.get(1).due_since
    (record,) = records(chat.on_prompt("hello"))[:1]
    assert (record["ended"], record["detail"]) == ("lost", "half")
    assert is_running(started.command_pid)


@both_stores
def test_sleep_is_not_a_loss(runtime, clock, watch):
    started = watch(UNTIL_GO)
    started.watcher.send_signal(signal.SIGSTOP)
    for _ in range(3):
        clock.advance(hours=3)
        Worker(runtime).once()
    assert lookup.get(runtime.scope(), 1).is_watching
    started.watcher.send_signal(signal.SIGCONT)
    Path("go").touch()
    assert outcome(runtime, started).exit_code == 0


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_another_machine_waits_for_the_timeout_and_does_not_delay_this_one(runtime, clock, watch, tmp_path):
    for started in (watch(file="never", timeout=3600), watch(file="never", timeout=60)):
        started.watcher.kill()
        started.watcher.wait()
    with Runtime(tmp_path, clock=clock) as other:
        clock.advance(minutes=5)
        Worker(other).once()
    assert [lookup.stored(runtime.scope(), number).is_watching for number in (1, 2)] == [True, False]
    firing.report_lost_watchers(runtime.scope())
    assert lookup.stored(runtime.scope(), 1).outcome.ended == "lost"


@pytest.mark.parametrize("is_killed", [False, True])
def test_outcome_outlasts_an_outage_of_the_store(runtime, clock, watch, is_killed):
    started = watch(f"{UNTIL_GO}; exit 4")
    files = watch_files.of(runtime.scope(), started.receipt.reminder)
    with closing(sqlite3.connect(runtime.db.location, isolation_level=None)) as connection:
        connection.execute("ALTER TABLE reminders RENAME TO away")
        Path("go").touch()
        wait_until(files.left_outcome, "the command to end")
        time.sleep(0.3)
        assert started.watcher.poll() is None
        if is_killed:
            started.watcher.kill()
            started.watcher.wait()
        connection.execute("ALTER TABLE away RENAME TO reminders")
    clock.advance(minutes=1)
    Worker(runtime).once()
    assert outcome(runtime, started)[2:4] == ("exited", 4)
    assert len(lookup.history(runtime.scope(), started.receipt.reminder, 9).deliveries) == 1


def test_closing_stops_the_watcher_and_its_check_but_not_the_command(engine, runtime, watch):
    chatty = "while [ ! -e go ]; do echo more; sleep 0.05; done"
    commands = [watch(chatty), watch(chatty)]
    poll = watch("sleep 60 & echo $! > check; wait", until="succeeds")
    check = int(wait_until(lambda: Path("check").exists() and Path("check").read_text(), "the check"))
    engine.cancel(1)
    engine.delete(2)
    engine.done(3)
    for started in (*commands, poll):
        started.watcher.wait(30)
    assert [is_running(each.command_pid) for each in commands] == [True, True]
    wait_until(lambda: not is_running(check), "the check to end")
    assert engine.get(1).status == "cancelled"

    assert "nothing is watching" in engine.reopen(1).waits_for
    assert records(engine.conversation("c1").on_prompt("hello"))[0]["ended"] == "unwatched"


def test_export_keeps_an_outcome_and_an_imported_watch_says_that_it_has_no_watcher(runtime, watch, tmp_path):
    ended = outcome(runtime, watch("echo bye; kill -9 $$"))
    running = watch(UNTIL_GO)
    mindyou("export", "-o", tmp_path / "all.json")
    assert running.receipt.reminder.watcher.token not in (tmp_path / "all.json").read_text()
    mindyou("import", tmp_path / "all.json", env={"MINDYOU_HOME": str(tmp_path / "other")})
    with Runtime(tmp_path / "other") as other:
        Worker(other).once()
        assert lookup.stored(other.scope(), 1).outcome == ended
        assert lookup.stored(other.scope(), 2).outcome.ended == "unwatched"
    assert ended.exit_code == -9


def test_watch_whose_host_has_closed_is_pushed_with_no_worker_and_comes_on_resume(engine, runtime, watch, post):  # noqa: F811
    phone = post.channel("phone", vendors.Webhook(), default=True)
    chat = engine.conversation("c1")
    chat.on_start()
    started = watch(f"{UNTIL_GO}; echo no space left; exit 1", exported=["stale", "c1"])
    assert (started.receipt.reminder.conversation, started.receipt.warnings) == ("c1", ())
    chat.on_end()
    Path("go").touch()
    outcome(runtime, started)
    (pushed,) = phone.texts
    assert "exit code 1" in pushed
    assert "no space left" in pushed
    assert records(engine.conversation("c1").on_prompt("back"))[0]["exit_code"] == 1


def test_unknown_conversation_is_not_bound_to(watch):
    reminder, warnings = watch(file="never", exported=["no-hooks"]).receipt
    assert not reminder.bound
    assert "cannot tell which conversation" in warnings[0]


def test_check_that_can_no_longer_start_reports(runtime, watch):
    check = Path("check")
    check.write_text("#!/bin/sh\nrm check; exit 1")
    check.chmod(0o700)
    ended = outcome(runtime, watch(command=("./check",), until="succeeds", every=1))
    assert (ended.ended, ended.detail) == ("check_failed", "./check cannot be started: No such file or directory")


def test_watcher_loads_nothing_heavy():
    code = "import sys, json, mindyou.engine.watches.watcher; print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code], env=environment()))
    assert not {"click", "pydantic", "psutil", "regex", "mindyou.language.times"} & set(loaded)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "one thing to watch"),
        ({"pid": 1, "file": "a"}, "one thing to watch"),
        ({"pid": 2**22 + 1}, "there is no process"),
        ({"pid": -1}, "there is no process"),
        ({"pid": 10**30}, "there is no process"),
        ({"command": ("no-such-program",)}, "no-such-program cannot be started"),
        ({"command": ("make && make test",), "until": "fails"}, "sh -c"),
        ({"file": ""}, "needs a path"),
        ({"file": ".", "match": "a"}, "not an ordinary file"),
        ({"file": "a", "match": "("}, "not a valid regular expression"),
        ({"file": "a", "match": "ready|"}, "matches every line"),
        ({"file": "a", "match": "((a{999}){999}){999}"}, "too large"),
        ({"pid": 1, "match": "a"}, "--match needs --file"),
        ({"file": "a", "until": "fails"}, "--until needs"),
        ({"command": ("true",), "every": 5}, "--every needs --until"),
        ({"command": ("true",), "until": "fails", "every": 0}, "--every must be from 1"),
        ({"file": "a", "timeout": float("nan")}, "--timeout must be from 1"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_stored(engine, watch, options, words):
    with pytest.raises(MindyouError, match=words):
        watch(**options)
    assert engine.add("the first").id == 1


@pytest.mark.parametrize("line", ["-- echo touch ran", "text touch ran", "text touch -- ran"])
def test_only_what_follows_the_dashes_is_run(line):
    assert "after --" in CliRunner().invoke(root, ["watch", *line.split()]).stderr
    assert not Path("ran").exists()


def test_paused_watch_goes_on_and_reports_when_it_is_resumed(engine, runtime, watch):
    chat, started = engine.conversation("c1"), watch(conversation="c1", file="go")
    engine.pause(1)
    Path("go").touch()
    assert (outcome(runtime, started).ended, wake(chat)) == ("met", None)
    engine.resume(1)
    assert records(wake(chat))[0]["ended"] == "met"


def test_limit_counts_running_watches_and_starts_no_command(engine, watch, monkeypatch):
    monkeypatch.setattr(starting, "RUNNING_WATCHES", 1)
    watch(file="never")
    with pytest.raises(MindyouError, match="already running"):
        watch("touch started")
    engine.cancel(1)
    watch(file="never")
    assert not Path("started").exists()


def test_no_other_front_end_can_make_a_watch(engine):
    with pytest.raises(MindyouError, match="no kind of trigger"):
        engine.add("x", on="watch:touch started")


def test_old_files_are_pruned_but_not_a_running_watchers(runtime, clock):
    old, running = (watch_files.WatchFiles(runtime.home, token) for token in ("0" * 16, "1" * 16))
    old.hold().close()
    old.new_output().close()
    with running.hold():
        pruning.prune_conversations(runtime.scope())
        assert old.outputs()
        clock.advance(days=8)
        pruning.prune_conversations(runtime.scope())
    assert os.listdir(watch_files.folder(runtime.home)) == [os.path.basename(running.lock)]


def test_link_in_place_of_the_output_is_neither_read_nor_trimmed(runtime, monkeypatch):
    monkeypatch.setattr(watch_files, "OUTPUT_BYTES", 1)
    files = watch_files.WatchFiles(runtime.home, watch_files.new_token())
    files.hold().close()
    Path("diary").write_text("private")
    Path(files.output).symlink_to(Path("diary").resolve())
    watch_files.prune(runtime.scope())
    assert (files.last_output(), Path("diary").read_text()) == (None, "private")

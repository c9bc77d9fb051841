import json
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime

import pytest

from mindyou import Engine
from mindyou.engine import channels, configuring, faults, heartbeat
from mindyou.engine.runtime import Runtime
from mindyou.engine.worker.loop import Worker
from tests.support import commands, postgres
from tests.support.commands import mindyou
from tests.support.vendors import Status, Webhook

EVER = datetime.min.replace(tzinfo=UTC)


@contextmanager
def running(runtime, **options):
    worker = Worker(runtime, **options)
    worker.start()
    try:
        yield
    finally:
        worker.stop()


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_running_worker_follows_a_clock_that_jumps_and_the_switch(engine, runtime, post, clock):
    mine, theirs = post.channel("hook", Webhook(), default=True), post.channel("hook", Webhook(), owner="other")
    engine.add("Rent", after=86_400)
    with type(engine)(owner="other", clock=clock) as other:
        other.add("Bins", after=3600, channels=["hook"])
    configuring.switch(runtime.scope("other"), on=False)
    with running(runtime):
        clock.advance(days=1)
        mine.wait_for(1)
        assert theirs.texts == []
        configuring.switch(runtime.scope("other"), on=True)
        theirs.wait_for(1)


def test_the_heartbeat_lasts_while_any_worker_runs(runtime):
    def beats():
        return heartbeat.worker_is_running(runtime.scope())

    with running(runtime):
        with running(runtime):
            eventually(beats)
        eventually(beats)
    assert not beats()


def test_a_fault_is_recorded_once_and_the_worker_goes_on(engine, runtime, post, clock):
    hook = post.channel("hook", Webhook())
    engine.add("Rent", after=60, channels=["hook"])
    runtime.db.run("ALTER TABLE reminders RENAME TO away")
    with running(runtime):
        eventually(lambda: len(faults.since(runtime.home, EVER)) >= 3)
        clock.advance(seconds=60)
        runtime.db.run("ALTER TABLE away RENAME TO reminders")
        hook.wait_for(1)
    during = [fault.during for fault in faults.since(runtime.home, EVER)]
    assert "firing" in during and len(during) == len(set(during))


@pytest.mark.usefixtures("cluster")
def test_a_worker_outlives_a_restart_of_postgres(clock):
    with postgres.Cluster() as own, own.store() as url, Webhook() as hook:
        runtime = Runtime(database_url=url, clock=clock)
        configuring.set_any(runtime.scope(), "allow_private_channels", True)
        channels.add(runtime.scope(), "hook", hook.url)
        with closing(runtime), running(runtime):
            own.crash()
            eventually(lambda: faults.since(runtime.home, EVER))
            own.start()
            with Engine(database_url=url, clock=clock) as engine:
                engine.add("Rent", after=60, channels=["hook"])
            clock.advance(seconds=60)
            hook.wait_for(1)


def test_a_worker_with_nothing_to_push_loads_no_http_code():
    program = (
        "import sys; from mindyou.engine.runtime import Runtime; from mindyou.engine.worker.loop import Worker;"
        "from mindyou.engine import heartbeat;"
        "runtime = Runtime(); worker = Worker(runtime, 'local', heartbeat=False);"
        "worker.once(); worker.start(); assert not heartbeat.worker_is_running(runtime.scope()); worker.stop();"
        "print(sorted({'httpx', 'apprise', 'ssl', 'http.client'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", program], env=commands.environment(), capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr


@pytest.mark.parametrize(("database_url", "number"), [(None, signal.SIGTERM), (None, signal.SIGINT)])
def test_the_command_prints_what_falls_due_and_stops_cleanly(post, number):
    hook = post.channel("hook", Webhook(), default=True)
    worker = commands.start("worker", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        assert "is running" in worker.stdout.readline() and "mindyou add" in worker.stdout.readline()
        assert not commands.mindyou_json("add", "Stretch", "--after", 1)["warnings"]
        assert "Due #1: Stretch" in worker.stdout.readline() and "#1 → hook: sent" in worker.stdout.readline()
        hook.script(Status(404))
        mindyou("run", 1)
        assert "Due #1: Stretch" in worker.stdout.readline() and "failed (" in worker.stdout.readline()
        worker.send_signal(number)
        assert worker.communicate(timeout=20) == ("Stopped.\n", "") and worker.returncode == 0
    finally:
        worker.kill()
        worker.wait()


def test_on_a_shared_store_it_logs_json_and_no_reminders_text(postgres_url, monkeypatch):
    monkeypatch.setenv("MINDYOU_DATABASE_URL", postgres_url)
    with Webhook() as hook:
        mindyou("config", "set", "allow_private_channels", "true")
        mindyou("channel", "add", "hook", hook.url, "--default")
        mindyou("add", "See the dentist", "--after", 1)
        worker = commands.start("worker", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        try:
            hook.wait_for(1)
        finally:
            worker.terminate()
            printed, logged = worker.communicate(timeout=20)
    assert printed == "" and json.loads(logged)["outcome"] == "accepted" and "dentist" not in logged


def test_once_does_what_is_due_and_exits(post, database_url, clock, engine):
    hook = post.channel("hook", Webhook())
    clock.set("2020-01-01 10:00")
    engine.add("Rent", after=60, channels=["hook"])
    lines = mindyou("worker", "--once").stdout.splitlines()
    assert [line[10:] for line in lines] == ["Due #1: Rent (was due Wed 2020-01-01 10:01)", "#1 → hook: sent"]
    assert mindyou("worker", "--once").stdout == "" and len(hook.texts) == 1

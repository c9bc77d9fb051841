"""How late a push reaches a loopback webhook, how soon a dead worker's is taken up, and what an idle worker costs.

It reads /proc, so it runs only on Linux.
"""

import contextlib
import os
import random
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.measure import MINDYOU, Result, report, scratch_home
from mindyou import Engine
from mindyou.engine import channels, heartbeat
from mindyou.engine.runtime import Runtime
from tests.support.population import Population
from tests.support.vendors import Hang, Webhook

PUSHES = 200
SPREAD_SECONDS = 10
IDLE_SECONDS = 20
STORED = 100_000


@contextlib.contextmanager
def store_with_webhook():
    with scratch_home(), Webhook() as hook, Engine() as engine, contextlib.closing(Runtime()) as runtime:
        channels.add(runtime.scope(), "hook", hook.url)
        yield hook, engine, runtime


@contextlib.contextmanager
def worker(runtime):
    heartbeat.stop(runtime)
    process = subprocess.Popen([MINDYOU, "worker"], stdout=subprocess.DEVNULL)
    try:
        while not heartbeat.worker_is_running(runtime.scope()):
            assert process.poll() is None, "the worker ended"
            time.sleep(0.05)
        yield process
    finally:
        process.kill()
        process.wait()


def add(engine, seconds, channel="hook"):
    reminder = engine.add("Stretch", at=datetime.now(UTC) + timedelta(seconds=seconds), channels=[channel])
    return reminder.id, reminder.next_at.timestamp()


def lateness(name, hook, due):
    hook.wait_for(len(due), timeout=SPREAD_SECONDS + 60)
    late = sorted(1000 * (request.at - due[request.json["reminder_id"]]) for request in hook.delivered)
    assert len(late) == len(due) and late[0] >= 0, "a push came early, or twice"
    detail = f"{len(late)} pushes; median {late[len(late) // 2]:.0f} ms, latest {late[-1]:.0f} ms"
    return Result(f"p99 lateness, {name}", late[int(len(late) * 0.99) - 1], "ms", at_most=1000, detail=detail)


def stored_beforehand(with_dead_channel):
    chance = random.Random(1)
    with store_with_webhook() as (hook, engine, runtime), Webhook() as dead, worker(runtime):
        dead.always(Hang())
        channels.add(runtime.scope(), "dead", dead.url)
        for _ in range(PUSHES if with_dead_channel else 0):
            add(engine, 2, "dead")
        due = dict(add(engine, 5 + chance.uniform(0, SPREAD_SECONDS)) for _ in range(PUSHES))
        return lateness("beside a channel that never answers" if with_dead_channel else "stored earlier", hook, due)


def added_by_another_process():
    """Each is due almost at once, so the worker cannot have planned its wait around it."""
    chance = random.Random(2)
    with store_with_webhook() as (hook, engine, runtime), worker(runtime):
        due = {}
        for _ in range(PUSHES):
            due.update([add(engine, 0.05)])
            time.sleep(chance.uniform(0, 2 * SPREAD_SECONDS / PUSHES))
        return lateness("added by another process 50 ms ahead", hook, due)


def taking_over():
    with store_with_webhook() as (hook, engine, runtime):
        hook.script(Hang())
        with worker(runtime):
            add(engine, 0.5)
            hook.wait_for(1)
        killed_at = time.time()
        with worker(runtime):
            hook.wait_for(2, timeout=60)
        first, second = hook.delivered
        assert first.json["id"] == second.json["id"]
        return Result("A killed worker's push is taken up after", second.at - killed_at, "s", at_most=30)


def idle():
    with store_with_webhook() as (hook, engine, runtime):
        Population(owners=100, now=runtime.now()).store(runtime.db, range(STORED))
        with worker(runtime) as process:
            add(engine, 0.5)
            hook.wait_for(1)
            # The first sweep of old history is work, and not idling.
            time.sleep(5)
            start, used = time.monotonic(), cpu_seconds(process.pid)
            time.sleep(IDLE_SECONDS)
            share = 100 * (cpu_seconds(process.pid) - used) / (time.monotonic() - start)
            detail = f"{STORED:,} reminders stored, after one push"
            return [
                Result("Idle worker, CPU", share, "%", at_most=1, detail=detail),
                Result(
                    "Idle worker, resident memory", resident_megabytes(process.pid), "MB", at_most=80, detail=detail
                ),
            ]


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


if __name__ == "__main__":
    report([stored_beforehand(False), stored_beforehand(True), added_by_another_process(), taking_over(), *idle()])

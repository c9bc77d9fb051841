"""A burst of due reminders in a large store, fired by a real `mindyou worker`, beside APScheduler."""

import argparse
import contextlib
import os
import random
import statistics
import subprocess
import time
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks import firing_peer
from benchmarks.measure import MINDYOU, Result, report, scratch_home
from mindyou.engine import heartbeat
from mindyou.engine.runtime import Runtime
from mindyou.store import deliveries, reminders, state
from mindyou.store.database import Database, instant
from tests.support import postgres
from tests.support.population import Population

OWNERS = 5_000
DUE = 10_000
BURSTS = 3
_HOOK_INTERVAL_SECONDS = 0.03
_POSTGRES_SETTINGS = ("shared_buffers=512MB", "min_wal_size=2GB", "max_wal_size=4GB")
_LOG_FILES = 120


class Burst(NamedTuple):
    per_second: float
    hook_waits_ms: list[float]


def burst(runtime: Runtime, population: Population, numbers: list[int]) -> Burst:
    """From the start of the first batch until nothing is due. Meanwhile, write for owners who are in the burst."""
    db = runtime.db
    state.write(db, state.EVERYONE, state.OFF, True)
    due_at = runtime.now()
    population.make_due(db, numbers, due_at)
    before = deliveries.newest_id(db)
    settle(db)
    state.erase(db, state.EVERYONE, state.OFF)
    while deliveries.newest_id(db) == before:
        time.sleep(0.01)
    waits = []
    while (earliest := reminders.earliest_next_at(db, None)) and earliest <= due_at:
        waits.append(hook_wait_ms(runtime, population.owner(random.choice(numbers))))
        time.sleep(_HOOK_INTERVAL_SECONDS)
    ended = runtime.now()
    return Burst(DUE / (ended - first_of_burst(runtime, before)).total_seconds(), waits)


def settle(db: Database) -> None:
    """Finish writing what the set-up wrote, which is no part of the burst."""
    while not db.shared and db.rows("PRAGMA wal_checkpoint(FULL)")[0][0]:
        time.sleep(0.05)
    os.sync()


def hook_wait_ms(runtime: Runtime, owner: str) -> float:
    """How long an event's transaction takes, from asking for its turn to the end of its commit."""
    start = time.perf_counter()
    with runtime.db.transaction(owner):
        state.write(runtime.db, owner, "benchmark", start)
    return (time.perf_counter() - start) * 1000


def first_of_burst(runtime: Runtime, before: int) -> datetime:
    sql = "SELECT COUNT(*), MIN(created_at) FROM deliveries WHERE id > ?"
    ((count, first),) = runtime.db.rows(sql, (before,))
    assert count >= DUE, f"only {count} deliveries were written"
    return instant(first)


@contextlib.contextmanager
def worker(runtime: Runtime):
    with subprocess.Popen([MINDYOU, "worker"], stdout=subprocess.DEVNULL, cwd=os.environ["HOME"]) as process:
        try:
            while not heartbeat.worker_is_running(runtime.scope()):
                assert process.poll() is None, "the worker did not start"
                time.sleep(0.05)
            yield process
        finally:
            process.terminate()


def peak_megabytes(process: subprocess.Popen) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def grow(runtime: Runtime, population: Population, numbers: range) -> list[list[int]]:
    """Store these reminders too, and return different ones for each burst."""
    if numbers.start:
        population.multiply(runtime.db, numbers.start, numbers.stop // numbers.start)
    else:
        population.store(runtime.db, numbers)
    if runtime.db.shared:
        runtime.db.run("VACUUM ANALYZE")
        runtime.db.run("CHECKPOINT")
    chosen = random.Random(1).sample(numbers, DUE * BURSTS)
    return [chosen[each::BURSTS] for each in range(BURSTS)]


def measured(name: str, peer_url: str, stored: int) -> list[Result]:
    with contextlib.closing(Runtime()) as runtime:
        population = Population(OWNERS, runtime.now())
        choices = grow(runtime, population, range(stored // 10))
        with worker(runtime):
            small_rate = statistics.median(burst(runtime, population, numbers).per_second for numbers in choices)
        choices = grow(runtime, population, range(stored // 10, stored))
        with worker(runtime) as process:
            pairs = [
                (burst(runtime, population, each), firing_peer.fires_per_second(peer_url, DUE)) for each in choices
            ]
            megabytes = peak_megabytes(process)
    rate = statistics.median(ours.per_second for ours, _ in pairs)
    peer = statistics.median(theirs for _, theirs in pairs)
    waits = [wait for ours, _ in pairs for wait in ours.hook_waits_ms]
    return [
        Result(
            f"{name}: {DUE:,} due of {stored:,}, against APScheduler",
            rate / peer,
            "x",
            at_least=8,
            detail=f"{rate:,.0f}/s against {peer:,.0f}/s",
        ),
        Result(
            f"{name}: slower than with {stored // 10:,} stored",
            small_rate / rate,
            "x",
            at_most=2,
            detail=f"{rate:,.0f}/s against {small_rate:,.0f}/s",
        ),
        Result(f"{name}: the worker's peak memory", megabytes, "MB", at_most=100),
        Result(
            f"{name}: a hook's slowest write",
            max(waits),
            "ms",
            at_most=50,
            detail=f"median {statistics.median(waits):.1f} ms of {len(waits)}",
        ),
    ]


def on_sqlite(stored: int) -> list[Result]:
    with scratch_home() as home:
        return measured("SQLite", f"sqlite:///{home}/peer.db", stored)


def on_postgres(stored: int) -> list[Result]:
    if not postgres.programs():
        raise SystemExit(postgres.HINT)
    with scratch_home(), postgres.Cluster(_POSTGRES_SETTINGS) as cluster, cluster.database() as url:
        os.environ["MINDYOU_DATABASE_URL"] = url
        # A server that has been running has its log's files to reuse. Making one stalls every commit.
        for _ in range(_LOG_FILES):
            cluster.run("SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal()")
        return measured("PostgreSQL", url.replace("postgresql:", "postgresql+psycopg:"), stored)


def main() -> None:
    stores = {"sqlite": on_sqlite, "postgres": on_postgres}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", choices=stores, help="only this one")
    parser.add_argument("--stored", type=int, default=1_000_000, help=f"a multiple of {100 * OWNERS:,}")
    options = parser.parse_args()
    if options.stored <= 0 or options.stored % (100 * OWNERS):
        parser.error(f"--stored must be a multiple of {100 * OWNERS:,}")
    report([row for name, run in stores.items() if options.store in (None, name) for row in run(options.stored)])


if __name__ == "__main__":
    main()

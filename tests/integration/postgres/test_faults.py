"""Real workers that are killed, paused and cut off from the database."""

import contextlib
import itertools
import random
import signal
import subprocess
import time
from datetime import timedelta

import pytest

from mindyou.engine.runtime import Runtime
from mindyou.store import deliveries, reminders, state
from tests.support import postgres, requirements
from tests.support.commands import start
from tests.support.population import Population

DUE = 20_000
OWNERS = 200
KILLS = 8
_HOLDS_OWNERS = """SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND application_name = 'mindyou-' || ?"""


class Workers:
    """Each has a name of its own in the database, which shows when it is in the middle of a batch."""

    def __init__(self, url, db):
        self._url, self._db = url, db
        self.running = {}

    def launch(self, name):
        environment = {"MINDYOU_DATABASE_URL": f"{self._url}&application_name=mindyou-{name}"}
        self.running[name] = start("worker", env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def pause_in_a_batch(self, names):
        """Stop one of them while it holds owners, and return its name."""
        for _ in attempts():
            for name in names:
                if self._db.rows(_HOLDS_OWNERS, (name,)):
                    self.running[name].send_signal(signal.SIGSTOP)
                    if self._db.rows(_HOLDS_OWNERS, (name,)):
                        return name
                    self.running[name].send_signal(signal.SIGCONT)
        return None

    def kill(self, name):
        self.running[name].kill()
        self.running.pop(name).wait()


def attempts():
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        yield
        time.sleep(0.005)
    pytest.fail("the workers made no progress")


def wait_until_fired(db, due_at):
    for _ in attempts():
        if reminders.earliest_next_at(db, None) > due_at:
            return
        time.sleep(0.1)


def shares(db, population, count):
    """Each step switches on some more owners, so that however fast the workers are, every fault finds work left."""
    owners = [population.owner(number) for number in range(population.owners)]
    for owner in owners:
        state.write(db, owner, state.OFF, True)
    for share in range(count):
        yield
        with db.transaction():
            for owner in owners[share::count]:
                state.erase(db, owner, state.OFF)
    yield


@pytest.fixture
def own_cluster():
    if not postgres.programs():
        requirements.missing(postgres.HINT)
    with postgres.Cluster() as cluster:
        yield cluster


def test_kills_a_pause_and_a_restart_leave_exactly_one_delivery_for_each_occurrence(own_cluster):
    url = own_cluster.url("postgres")
    with contextlib.closing(Runtime(database_url=url)) as runtime:
        db, due_at = runtime.db, runtime.now()
        population = Population(OWNERS, due_at)
        resting = (number for number in itertools.count() if population.rests_for(number, timedelta(minutes=10)))
        numbers = list(itertools.islice(resting, DUE))
        population.store(db, numbers)
        # The channel does not exist, so its pushes fail without being sent anywhere.
        db.run("UPDATE reminders SET channels = ? WHERE id = 7", ('["gone"]',))
        population.make_due(db, numbers, due_at)
        history = deliveries.newest_id(db)
        workers, choices = Workers(url, db), random.Random(1)
        gate = shares(db, population, KILLS + 2)
        next(gate)
        try:
            for name in "abc":
                workers.launch(name)
            for kill in range(KILLS):
                if kill == KILLS // 2:
                    next(gate)
                    paused = workers.pause_in_a_batch("abc")
                    own_cluster.crash()
                    own_cluster.start()
                    workers.running[paused].send_signal(signal.SIGCONT)
                next(gate)
                victim = workers.pause_in_a_batch(choices.sample("abc", 3))
                workers.running[victim].send_signal(signal.SIGCONT)
                time.sleep(choices.uniform(0, 0.05))
                workers.kill(victim)
                workers.launch(victim)
            next(gate)
            paused = workers.pause_in_a_batch("abc")
            wait_until_fired(db, due_at)
            # It wakes with a batch in hand that the others have since fired.
            workers.running[paused].send_signal(signal.SIGCONT)
            workers.running[paused].terminate()
            assert workers.running[paused].wait(60) == 0
        finally:
            for name in list(workers.running):
                workers.kill(name)
        written = db.rows("SELECT owner, reminder_id, destination, round FROM deliveries WHERE id > ?", (history,))
        keys = db.rows("SELECT owner, id FROM reminders WHERE due_since = ?", (due_at,))
    assert len(keys) == DUE
    expected = [(*key, "conversation", 0) for key in keys] + [(*key, "channel:gone", 0) for key in keys if key[1] == 7]
    assert sorted(written) == sorted(expected)

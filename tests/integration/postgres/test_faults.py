"""Real workers that are killed, paused and cut off from the database."""

import contextlib
import itertools
import random
import signal
import subprocess
import time
from datetime import timedelta

import pytest

from mindyou import Engine
from mindyou.engine.runtime import Runtime
from mindyou.schedule.wall import LAST_INSTANT
from mindyou.store import deliveries, reminders, state
from tests.support import postgres, requirements
from tests.support.commands import mindyou, start
from tests.support.population import Population

DUE = 20_000
OWNERS = 200
KILLS = 8
_HOLDS_OWNERS = """SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND application_name = 'mindyou-' || ?"""


class Workers:
    """Each has a name of its own in the database, which shows when it is in the middle of a batch."""

    def __init__(self, url, db, log):
        self._url, self._db, self._log = url, db, log
        self.running = {}

    def launch(self, name):
        environment = {"MINDYOU_DATABASE_URL": f"{self._url}&application_name=mindyou-{name}"}
        with self._log.open("a") as log:
            self.running[name] = start("worker", env=environment, stdout=subprocess.DEVNULL, stderr=log)

    def attempts(self):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            assert all(each.poll() is None for each in self.running.values()), self._log.read_text()
            yield
            time.sleep(0.005)
        pytest.fail(f"the workers made no progress\n{self._log.read_text()}")

    def wait_until_fired(self, due_at):
        for _ in self.attempts():
            if (reminders.earliest_next_at(self._db, None) or LAST_INSTANT) > due_at:
                return
            time.sleep(0.1)

    def pause_in_a_batch(self, names):
        """Stop one of them while it holds owners, and return its name."""
        for _ in self.attempts():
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


def test_kills_a_pause_and_a_restart_leave_exactly_one_delivery_for_each_occurrence(own_cluster, tmp_path):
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
        workers, choices = Workers(url, db, tmp_path / "log"), random.Random(1)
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
            workers.wait_until_fired(due_at)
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


def test_a_worker_that_starts_while_the_database_is_down_waits_for_it(own_cluster, tmp_path):
    url, log = own_cluster.url("postgres"), tmp_path / "log"
    with Engine(database_url=url) as engine, contextlib.closing(Runtime(database_url=url)) as runtime:
        reminder = engine.add("tea", after=1)
        own_cluster.crash()
        assert "cannot connect" in mindyou("worker", "--once", env={"MINDYOU_DATABASE_URL": url}, expect=1).stderr
        workers = Workers(url, runtime.db, log)
        try:
            for name in "ab":
                workers.launch(name)
            for _ in workers.attempts():
                if log.read_text().count("cannot connect") == 2:
                    break
            workers.running["b"].terminate()
            assert workers.running.pop("b").wait(60) == 0
            own_cluster.start()
            workers.wait_until_fired(reminder.next_at)
        finally:
            for name in list(workers.running):
                workers.kill(name)
        assert len(deliveries.history(runtime.db, "local", reminder.id, 10)) == 1

from collections import Counter
from datetime import timedelta

import pytest

from mindyou.engine.reminders import firing
from mindyou.model.reminder import Reminder
from mindyou.model.schedule import Schedule
from mindyou.store import reminders, state
from tests.support.firing import fire_all_due
from tests.support.population import Population

BATCH = 10


def store_due(runtime, owner, count, seconds_ago):
    at = runtime.now() - timedelta(seconds=seconds_ago)
    timing = {"schedule": Schedule("at", "UTC", start=at), "scheduled_at": at}
    made = [Reminder(owner, number + 1, "tea", "tea", "en", "user", at, at, **timing) for number in range(count)]
    reminders.insert(runtime.db, made)


def fire(runtime, batches):
    for _ in range(batches):
        assert 0 < firing.fire_batch(runtime, limit=BATCH) <= BATCH
    return Counter(owner for (owner,) in runtime.db.rows("SELECT owner FROM deliveries"))


def test_a_burst_gets_one_batch_before_those_who_fell_due_after_it(runtime):
    store_due(runtime, "burst", 1000, seconds_ago=60)
    store_due(runtime, "ann", 2, seconds_ago=30)
    store_due(runtime, "zoe", 3, seconds_ago=0)
    assert fire(runtime, 2) == {"burst": BATCH, "ann": 2, "zoe": 3}


def test_two_bursts_take_turns(runtime):
    store_due(runtime, "first", 500, seconds_ago=60)
    store_due(runtime, "second", 500, seconds_ago=0)
    assert fire(runtime, 6) == {"first": 3 * BATCH, "second": 3 * BATCH}


def test_what_falls_due_during_a_burst_does_not_wait_for_its_end(runtime):
    store_due(runtime, "burst", 1000, seconds_ago=60)
    fire(runtime, 1)
    store_due(runtime, "ann", 1, seconds_ago=0)
    assert fire(runtime, 21)["ann"] == 1


def test_an_owner_who_switches_off_during_a_burst_gets_no_more(runtime):
    store_due(runtime, "burst", 100, seconds_ago=60)
    fire(runtime, 1)
    state.write(runtime.db, "burst", state.OFF, True)
    assert fire_all_due(runtime) == 0


@pytest.mark.parametrize("cpu_seconds", [1.0, 0.0], ids=["whole batches", "batches cut short"])
def test_a_mixed_burst_fires_each_reminder_once(runtime, monkeypatch, cpu_seconds):
    monkeypatch.setattr(firing, "_MOST_CPU_SECONDS", cpu_seconds)
    population = Population(7, runtime.now())
    population.store(runtime.db, range(700))
    population.make_due(runtime.db, range(600), runtime.now())
    assert fire_all_due(runtime) == 600
    fired = runtime.db.rows("SELECT owner, reminder_id FROM deliveries WHERE created_at = ?", (runtime.now(),))
    assert sorted(fired) == sorted(population.reminder(number)[:2] for number in range(600))
    assert runtime.db.rows("SELECT COUNT(*) FROM deliveries WHERE state = 'waiting'") == [(600,)]


def test_a_multiplied_population_has_the_owners_ids_and_kinds_of_a_stored_one(runtime):
    population = Population(3, runtime.now())
    population.store(runtime.db, range(30))
    population.multiply(runtime.db, 30, 3)
    found = [(*each[:2], each.schedule.kind) for each in reminders.TABLE.select(runtime.db, "")]
    assert sorted(found) == sorted((*each[:2], each.schedule.kind) for each in map(population.reminder, range(90)))


def test_more_owners_than_one_batch_holds_are_all_fired(runtime):
    runtime.db.batch = BATCH
    for number in range(40):
        store_due(runtime, f"owner {number}", number % 13, seconds_ago=number)
    assert fire_all_due(runtime) == sum(number % 13 for number in range(40))
    assert fire(runtime, 0) == Counter({f"owner {number}": number % 13 for number in range(40)})

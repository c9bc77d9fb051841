import random
import subprocess
import threading
from collections import Counter
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from mindyou import Engine
from mindyou.engine import channels
from mindyou.engine.reminders import creating
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Timing
from mindyou.engine.runtime import Runtime
from mindyou.engine.worker.loop import Worker
from mindyou.store import outbox, reminders
from mindyou.store.outbox import Lane
from tests.support import commands
from tests.support.pushing import end_leases
from tests.support.vendors import Hang, Normal, Status, Webhook

LANE = Lane("local", "channel:hook")


class Stalling(Webhook):
    """Holds its first request until it is told to answer."""

    def __init__(self, first):
        super().__init__()
        self.first, self.reached, self.go_on = first, threading.Event(), threading.Event()

    def receive(self, request):
        answer = super().receive(request)
        if self.reached.is_set():
            return answer
        self.reached.set()
        self.go_on.wait(60)
        return self.first


@contextmanager
def stalled_worker(runtime, server):
    """A worker that is in the middle of a push and, like a paused process, renews nothing."""
    thread = threading.Thread(target=Worker(runtime).once, args=(server.reached.is_set,))
    thread.start()
    assert server.reached.wait(20)
    thread.join()
    senders = [each for each in threading.enumerate() if each.name == "mindyou-sender"]
    yield
    server.go_on.set()
    for sender in senders:
        sender.join()


def add_many(scope, names, after):
    """One reminder for each name, which pushes to it. The ids count from 1."""
    planned = creating.preview(scope, NewReminder("Errand", Timing(after=after))).reminder
    reminders.insert(scope.db, [planned._replace(id=id, channels=(name,)) for id, name in enumerate(names, 1)])


def lease_ends(runtime):
    return runtime.db.rows("SELECT MAX(lease_until) FROM deliveries")[0][0]


@pytest.mark.parametrize("database_url", [None])
def test_a_dead_workers_push_is_taken_up_within_thirty_seconds(engine, runtime, post):
    hook = post.channel("hook", Webhook())
    engine.run(engine.add("Rent", after=3600, channels=["hook"]).id)
    lease = outbox.take(runtime.db, LANE, runtime.now())
    post.work(seconds=19)
    assert hook.texts == []
    post.work(seconds=1)
    assert [request.json["id"] for request in hook.delivered] == [lease.push_id]


def test_a_paused_worker_that_wakes_cannot_overwrite_its_successor(engine, runtime, post):
    spare = post.channel("spare", Webhook())
    hook = post.channel("hook", Stalling(Status(404)), fallback="spare")
    rent = engine.run(engine.add("Rent", after=3600, channels=["hook"]).id)
    with stalled_worker(runtime, hook):
        end_leases(runtime)
        post.work()
    post.work()
    assert (post.states(rent.id), len(hook.requests), spare.texts) == ([("hook", "sent")], 2, [])


def test_a_push_in_flight_when_its_reminder_is_done_counts_as_sent(engine, runtime, post):
    hook = post.channel("hook", Stalling(Normal()))
    rent = engine.run(engine.add("Rent", after=3600, channels=["hook"]).id)
    with stalled_worker(runtime, hook):
        engine.done(rent.id)
    assert post.states(rent.id) == [("hook", "sent")]


def test_a_lease_is_renewed_while_its_push_is_in_flight(engine, runtime, post, clock):
    hook = post.channel("hook", Stalling(Normal()))
    other = post.channel("other", Webhook())
    engine.run(engine.add("Rent", after=3600, channels=["hook"]).id)
    engine.add("Shows that the worker has seen the new time", after=15, channels=["other"])
    worker = Worker(runtime)
    worker.start()
    assert hook.reached.wait(20)
    before = lease_ends(runtime)
    clock.advance(seconds=15)
    other.wait_for(1)
    hook_ends = runtime.db.rows("SELECT lease_until FROM deliveries WHERE destination = 'channel:hook'")[0][0]
    hook.go_on.set()
    worker.stop()
    assert hook_ends > before and len(hook.requests) == 1


def test_a_dead_channel_with_a_backlog_delays_no_other(engine, runtime, post, clock):
    dead, live = post.channel("dead", Webhook()), post.channel("live", Webhook())
    dead.always(Hang())
    add_many(runtime.scope(), ["dead"] * 450 + ["live"] * 3, after=60)
    clock.advance(seconds=60)
    worker = Worker(runtime)
    worker.start()
    live.wait_for(3)
    unanswered = runtime.db.rows(
        "SELECT COUNT(*) FROM deliveries WHERE destination = 'channel:dead' AND state = 'waiting'"
    )
    dead.closing.set()
    worker.stop()
    assert unanswered == [(450,)]


def test_a_worker_for_one_owner_leaves_the_others_alone(engine, runtime, post, clock, database_url):
    mine, theirs = post.channel("hook", Webhook()), post.channel("hook", Webhook(), owner="other")
    with Engine(database_url=database_url, owner="other", clock=clock) as other:
        for each in (engine, other):
            each.run(each.add("Rent", after=3600, channels=["hook"]).id)
    Worker(runtime, "other", heartbeat=False).once()
    assert (len(mine.texts), len(theirs.texts)) == (0, 1)


def test_killing_workers_during_a_thousand_pushes_loses_none(post, database_url):
    hook, total, chance = post.serve(Webhook()), 1_000, random.Random(5)
    past = datetime.now(UTC) - timedelta(minutes=1)
    with closing(Runtime(database_url=database_url, clock=lambda: past)) as before, before.db.transaction("local"):
        for name in ("a", "b"):
            channels.add(before.scope(), name, hook.url)
        add_many(before.scope(), "ab" * (total // 2), after=1)
    in_flight = Counter()
    with closing(Runtime(database_url=database_url)) as runtime:
        for count in sorted(chance.sample(range(1, total - 50), 6)):
            worker = commands.start("worker", stdout=subprocess.DEVNULL)
            try:
                hook.wait_for(count, timeout=60)
            finally:
                worker.kill()
                worker.wait()
            in_flight.update(
                each for (each,) in runtime.db.rows("SELECT push_id FROM deliveries WHERE lease_until > 0")
            )
            end_leases(runtime)
        Worker(runtime).once()
        assert runtime.db.rows("SELECT COUNT(*) FROM deliveries WHERE state = 'sent'") == [(total,)]
    bodies = [request.json for request in hook.delivered]
    assert {body["reminder_id"] for body in bodies} == set(range(1, total + 1))
    assert len({(body["reminder_id"], body["id"]) for body in bodies}) == total
    repeats = Counter(body["id"] for body in bodies) - Counter({body["id"] for body in bodies})
    assert in_flight and repeats <= in_flight

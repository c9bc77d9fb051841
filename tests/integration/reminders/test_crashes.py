"""Real processes, and SIGKILL."""

import json
import signal
import subprocess
import sys
import time
from collections import Counter

from mindyou import Engine
from tests.support.chats import ids
from tests.support.clock import Clock, shanghai
from tests.support.commands import environment, mindyou_json, start

PRELUDE = """
import asyncio, os, signal
from datetime import datetime
from mindyou import Engine
def die(): os.kill(os.getpid(), signal.SIGKILL)
"""


def python(script):
    return subprocess.Popen([sys.executable, "-c", PRELUDE + script], env=environment(), stdout=subprocess.PIPE)


def test_reminder_outlives_a_kill_right_after_its_receipt():
    process = python("print(Engine().add('precious', after=600).id, flush=True); die()")
    reported = int(process.communicate()[0])
    assert process.returncode == -signal.SIGKILL
    assert [reminder["id"] for reminder in mindyou_json("list")] == [reported]


def test_occurrence_claimed_by_a_killed_process_is_delivered_after_a_restart():
    clock = Clock()
    with Engine(clock=clock) as engine:
        reminder = engine.add("check the build", after=300, conversation="a")
        claim = "asyncio.run(Engine(clock=lambda: datetime.fromisoformat('2027-01-04T10:05+08:00'))"
        assert python(claim + ".conversation('a').next_due()); die()").wait() == -signal.SIGKILL
        clock.set("10:10")
        chat = engine.conversation("a")
        assert ids(chat.on_start()) + ids(chat.on_prompt("hello")) == [reminder.id]
        assert [(each.occurrence_at, each.state) for each in engine.deliveries(reminder.id)] == [
            (shanghai("10:05"), "confirmed")
        ]


def test_eight_writers_and_two_workers_lose_and_double_nothing():
    workers = [start("worker", stdout=subprocess.DEVNULL) for _ in range(2)]
    try:
        script = "engine = Engine(); print([engine.add(f'{os.getpid()} {n}', after=1).id for n in range(50)])"
        writers = [python(script) for _ in range(8)]
        added = [each for writer in writers for each in json.loads(writer.communicate()[0])]
        assert sorted(added) == list(range(1, 401))
        with Engine() as engine:
            deadline = time.monotonic() + 60
            while any(reminder.next_at for reminder in engine.list()) and time.monotonic() < deadline:
                time.sleep(0.2)
            assert Counter(len(engine.deliveries(each)) for each in added) == {1: 400}
    finally:
        for worker in workers:
            worker.terminate()
    assert [worker.wait() for worker in workers] == [0, 0]

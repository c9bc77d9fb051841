"""What Hermes's script-only cron jobs print, and what is recorded of it."""

import subprocess
import sys

import pytest

from mindyou import Engine
from mindyou.engine.push import relay
from mindyou.hosts import installing
from tests.support.chats import turn, wake
from tests.support.commands import environment, mindyou


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else None


def printed(runtime):
    texts = []
    relay.relay_due(runtime.scope(), "hermes-cron", texts.append)
    return "".join(texts)


def states(engine, reminder_id=1):
    return {delivery.destination: delivery.state for delivery in engine.deliveries(reminder_id)}


def test_due_reminder_is_printed_once_and_is_sent_but_never_confirmed(engine, runtime, clock):
    engine.add("Water the fern", after=60)
    assert printed(runtime) == ""
    clock.advance(minutes=1)
    assert "Water the fern" in printed(runtime)
    assert printed(runtime) == ""
    assert states(engine) == {"conversation": "waiting", "channel:hermes-cron": "sent"}
    assert engine.get(1).status == "active"


def test_each_occurrence_and_each_snooze_is_printed(engine, runtime, clock):
    engine.add("Stretch", every=3600, conversation="a")
    for _ in range(2):
        clock.advance(hours=1)
        assert "Stretch" in printed(runtime)
    engine.snooze(1, "10 minutes")
    assert printed(runtime) == ""
    clock.advance(minutes=10)
    assert "Stretch" in printed(runtime)


def test_what_needs_no_push_is_not_printed(engine, runtime, clock):
    engine.add("Seen in a chat", after=60)
    engine.add("Only a date", when="tomorrow")
    engine.pause(engine.add("Paused", after=60).id)
    clock.advance(days=1)
    turn(engine.conversation("a"), "Hello", "Seen in a chat. Only a date.")
    assert printed(runtime) == ""


def test_wake_that_nobody_answers_is_printed_after_five_minutes(engine, runtime, clock):
    chat = engine.conversation("a")
    engine.add("Water the fern", after=1)
    clock.advance(seconds=1)
    turn(chat, wake(chat), "Water the fern.")
    assert printed(runtime) == ""
    clock.advance(minutes=5)
    assert "Water the fern" in printed(runtime)


def test_text_that_could_not_be_handed_over_stays_due(engine, runtime, clock):
    def broken(text):
        raise BrokenPipeError

    engine.add("Water the fern", after=1)
    clock.advance(seconds=1)
    with pytest.raises(BrokenPipeError):
        relay.relay_due(runtime.scope(), "hermes-cron", broken)
    assert states(engine) == {"conversation": "waiting"}
    assert "Water the fern" in printed(runtime)


def test_scripts_print_for_their_own_sender_and_not_while_switched_off(throw_away_home):
    def run(name):
        return subprocess.check_output([sys.executable, scripts / name], text=True, env=environment())

    installing.install("hermes")
    scripts = throw_away_home / ".hermes/scripts"
    theirs = (scripts / "mindyou-due.py").read_text().replace("SENDER = None", 'SENDER = "telegram:2"')
    (scripts / "theirs.py").write_text(theirs)
    with Engine() as mine, Engine(owner="telegram:2") as other:
        mine.add("交周报", until_done=True)
        other.run(other.add("Feed the cat", after=3600).id)
    assert run("mindyou-due.py") == ""
    assert "Feed the cat" in run("theirs.py")
    assert "交周报" in run("mindyou-digest.py")
    mindyou("off")
    assert run("mindyou-digest.py") == ""

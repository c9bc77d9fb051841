"""Nothing counts as sent until the host has it, so a lost answer repeats a reminder and never loses it."""

import pytest

from mindyou.engine.conversations import events, injection, waking
from mindyou.model.event import Event, Host
from tests.support.chats import handled, ids, turn, wake

HOST = Host("any", frozenset({"start", "prompt"}))
HELLO = Event("prompt", "hello")


@pytest.fixture
def due(engine, clock):
    reminder = engine.add("check the build", after=60, conversation="a")
    clock.set("10:01")
    return reminder.id


def states(engine, reminder_id):
    return [delivery.state for delivery in engine.deliveries(reminder_id)]


def test_delivery_waits_then_is_sent_then_is_confirmed_by_the_reply(engine, runtime, due):
    answer = events.handle(runtime.scope(), "a", HELLO, HOST)
    seen = states(engine, due)
    injection.acknowledge(runtime.scope(), answer.token)
    seen += states(engine, due)
    handled(runtime.scope(), "a", Event("output", "ok"), HOST)
    assert [*seen, *states(engine, due)] == ["waiting", "sent", "confirmed"]


def test_lost_answer_comes_again_with_the_next_prompt_or_wake(engine, runtime, due):
    for _ in range(2):
        assert ids(events.handle(runtime.scope(), "a", HELLO, HOST).injection) == [due]
    handled(runtime.scope(), "a", Event("output", "ok"), HOST)
    assert ids(wake(engine.conversation("a"))) == [due]


def test_conversation_that_ends_before_any_reply_gets_it_again(runtime, due):
    handled(runtime.scope(), "a", HELLO, HOST)
    handled(runtime.scope(), "a", Event("end"), HOST)
    assert ids(handled(runtime.scope(), "a", Event("start"), HOST)) == [due]


def test_answer_on_its_way_keeps_a_reminder_from_other_conversations_for_a_while(engine, runtime, clock):
    reminder = engine.add("call the bank", after=60)
    clock.set("10:01")
    events.handle(runtime.scope(), "a", HELLO, HOST)
    assert ids(turn(engine.conversation("b"), "hello")) == []
    clock.advance(seconds=31)
    assert ids(turn(engine.conversation("b"), "hello")) == [reminder.id]


def test_wake_is_confirmed_by_its_marker_even_if_nobody_acknowledged_it(engine, runtime, due):
    woken = waking.next_wake(runtime.scope(), "a", HOST)
    assert not handled(runtime.scope(), "a", Event("prompt", woken.injection.text), HOST).stale_wake
    injection.acknowledge(runtime.scope(), woken.token)
    assert states(engine, due) == ["confirmed"]


def test_late_acknowledgement_leaves_a_newer_occurrence_alone(engine, runtime, clock):
    reminder = engine.add("poll", every=60, conversation="a")
    clock.set("10:01")
    old = events.handle(runtime.scope(), "a", HELLO, HOST)
    clock.set("10:02")
    events.handle(runtime.scope(), "a", HELLO, HOST)
    injection.acknowledge(runtime.scope(), old.token, arrived=True)
    assert states(engine, reminder.id) == ["waiting", "missed"]


def test_event_sent_again_with_its_id_gets_the_same_answer_and_changes_nothing(engine, runtime, due):
    event = Event("prompt", "remind me in 2 hours to call the bank", id="e1")
    first = handled(runtime.scope(), "a", event, HOST)
    engine.cancel(2)
    assert handled(runtime.scope(), "a", event, HOST) == first
    assert (sorted(ids(first)), len(engine.list(all=True)), states(engine, due)) == ([1, 2], 2, ["sent"])


def test_deleting_a_reminder_erases_the_kept_answers_that_quote_it(engine, runtime, due):
    handled(runtime.scope(), "a", HELLO._replace(id="e1"), HOST)
    assert "check the build" in str(runtime.db.rows("SELECT answer FROM answers"))
    engine.delete(due)
    assert runtime.db.rows("SELECT answer FROM answers") == []


def test_injection_lists_what_was_captured_and_still_unpacks_as_three(engine):
    given = engine.conversation("a").on_prompt("remind me tomorrow at 9 to call the bank")
    text, _, stale_wake = given
    assert ([each.text for each in given.captured], text, stale_wake) == (["call the bank"], given.text, False)

"""However much is waiting, what is urgent comes first, and an idle conversation gets one turn for it all."""

import pytest

from mindyou.engine.runtime import LOCAL
from mindyou.store import agenda
from tests.support.chats import ids, records, turn, wake


def wakes(chat, clock, minutes):
    """Answer every wake of an idle conversation for this long, and return them."""
    found = []
    for _ in range(minutes):
        while text := wake(chat):
            found.append(text)
            turn(chat, text)
        clock.advance(minutes=1)
    return found


@pytest.fixture
def chat(engine):
    return engine.conversation("a")


@pytest.mark.parametrize("important", [True, False])
def test_old_reminders_do_not_hide_an_alarm_from_a_wake(engine, clock, chat, important):
    for number in range(120):
        engine.add(f"errand {number}", when="tomorrow", important=not important)
    clock.advance(days=2)
    chat.on_start()
    alarm = engine.add("take the pill", after=60, important=important)
    clock.advance(minutes=1)
    assert ids(wake(chat)) == [alarm.id]


@pytest.mark.parametrize("options", [{"when": "tomorrow"}, {"until_done": True}, {"after": 60}])
def test_old_reminders_do_not_hide_an_alarm_from_a_prompt(engine, clock, chat, options):
    for number in range(260):
        engine.add(f"errand {number}", **options)
    clock.advance(days=2)
    alarm = engine.add("take the pill", after=60)
    clock.advance(minutes=1)
    given = turn(chat, "hello")
    assert (ids(given)[0], records(given)[-1]["more"]) == (alarm.id, 259)


def test_important_todo_comes_before_a_long_list(engine, clock, chat):
    for number in range(60):
        engine.add(f"errand {number}", until_done=True)
        clock.advance(seconds=1)
    important = engine.add("pay the rent", until_done=True, important=True)
    assert ids(turn(chat, "hello"))[0] == important.id


@pytest.mark.parametrize("count", [2, 5, 112])
def test_backlog_costs_one_turn_and_a_later_alarm_still_wakes(engine, clock, chat, count):
    for number in range(count):
        engine.add(f"meeting {number}", after=3600 * (number + 1))
    clock.advance(days=14)
    chat.on_start()
    assert len(wakes(chat, clock, 25)) == 1
    alarm = engine.add("take the pill", after=60)
    assert [ids(text) for text in wakes(chat, clock, 3)] == [[alarm.id]]


def test_repeating_and_unbound_backlogs_share_the_turn(engine, clock, chat):
    for number in range(70):
        engine.add(f"poll {number}", every=86_400, conversation="a")
    engine.add("call the bank", after=60)
    clock.advance(days=3, hours=5)
    (text,) = wakes(chat, clock, 3)
    assert "call the bank" in text and "poll 0" in text


def test_what_a_wake_only_counted_comes_with_later_prompts(engine, clock, chat):
    added = {engine.add(f"meeting {number}", after=60).id for number in range(9)}
    clock.advance(days=1)
    (text,) = wakes(chat, clock, 2)
    assert records(text)[-1]["more"] == 3
    assert {*ids(text), *ids(turn(chat, "hello"))} == added


def test_reminders_due_in_an_open_conversation_do_not_hide_a_stranded_one(engine, clock, chat):
    for number in range(199):
        engine.add(f"step {number}", after=60, conversation="busy")
    stranded = engine.add("deploy", after=120, conversation="gone")
    clock.set("10:05")
    engine.conversation("busy").on_tool("bash", "working")
    assert ids(turn(chat, "hello")) == [stranded.id]


def test_paused_reminders_leave_a_prompt_nothing_to_do(engine, runtime, clock):
    engine.pause(engine.add("water the plants", until_done=True).id)
    engine.pause(engine.run(engine.add("poll", every=60, conversation="a").id).id)
    clock.advance(days=2)
    assert not agenda.has_work(runtime.db, LOCAL, "a", clock())

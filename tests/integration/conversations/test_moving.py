"""Reminders follow a terminal through a clear, and can be moved out of a conversation that is gone."""

import json

import pytest

from mindyou import MindyouError
from mindyou.model.event import Event, Host
from tests.support.chats import handled, ids, records, turn, wake
from tests.support.commands import mindyou

HOST = Host("terminal", frozenset({"start", "prompt"}))


@pytest.fixture
def send(runtime):
    def send(conversation, kind, process=None, folder="/projects/shop", **fields):
        event = Event(kind, folder=folder, **fields)
        return handled(runtime.scope(), conversation, event, HOST._replace(process=process))

    return send


@pytest.mark.parametrize(("process", "end_is_seen"), [("p1", True), ("p1", False), (None, True)])
def test_bound_reminder_follows_its_terminal_through_a_clear(engine, clock, send, process, end_is_seen):
    send("old", "start", process)
    reminder = engine.add("check the build", after=60, conversation="old")
    if end_is_seen:
        send("old", "end", process, cleared=True)
    send("new", "start", process, cleared=True)
    clock.set("10:01")
    (record,) = records(wake(engine.conversation("new")))
    assert (record["id"], record["set_before_clear"]) == (reminder.id, True)


def test_wake_that_was_on_its_way_follows_too(engine, clock, send):
    send("old", "start", "p1")
    reminder = engine.add("check the build", after=60, conversation="old")
    clock.set("10:01")
    wake(engine.conversation("old"))
    assert ids(send("new", "start", "p1", cleared=True)) == [reminder.id]


def test_each_of_two_terminals_in_one_folder_keeps_its_own(engine, send):
    for process in ("p1", "p2"):
        send(f"old-{process}", "start", process)
        engine.add(process, after=60, conversation=f"old-{process}")
        send(f"old-{process}", "end", process, cleared=True)
    for process in ("p1", "p2"):
        send(f"new-{process}", "start", process, cleared=True)
    assert [each.conversation for each in engine.list()] == ["new-p1", "new-p2"]


def test_fork_new_start_or_other_folder_inherits_nothing(engine, send):
    send("old", "start")
    engine.add("check the build", after=60, conversation="old")
    send("old", "end", cleared=True)
    send("fork", "start")
    send("elsewhere", "start", folder="/projects/blog", cleared=True)
    assert engine.get(1).conversation == "old"


def move(chat, reminder):
    return json.loads(chat.call_tool("reminder_update", {"id": str(reminder.id), "action": "move"}))


def test_stranded_reminder_is_moved_by_the_tool_and_then_arrives(engine, clock):
    reminder = engine.add("run the deploy script", after=60, conversation="gone")
    clock.set("10:05")
    here = engine.conversation("here")
    assert '"move"' in turn(here, "hello").text
    assert "code" not in move(here, reminder)
    assert records(wake(here))[0]["text"] == "run the deploy script"


def test_tool_does_not_take_a_reminder_from_an_open_conversation(engine):
    engine.conversation("open").on_start()
    reminder = engine.add("run the deploy script", after=60, conversation="open")
    assert move(engine.conversation("here"), reminder)["code"] == "not_allowed"


def test_moving_binds_an_unbound_reminder_that_is_due(engine, clock):
    reminder = engine.add("call the bank", after=60)
    clock.set("10:01")
    turn(engine.conversation("a"), "hello", "Time to call the bank.")
    engine.edit(reminder.id, conversation="b")
    clock.set("15:00")
    assert ids(turn(engine.conversation("c"), "hello")) == [reminder.id]
    assert "call the bank" in wake(engine.conversation("b"))


def test_moving_needs_a_time(engine):
    with pytest.raises(MindyouError, match="needs a time"):
        engine.edit(engine.add("some day").id, conversation="a")


def test_command_line_moves_it(engine):
    engine.add("check the build", at="2099-01-01T00:00:00Z", conversation="gone")
    mindyou("edit", "1", "--conversation", "here")
    assert engine.get(1).conversation == "here"

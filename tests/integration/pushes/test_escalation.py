import pytest

from tests.support import chats
from tests.support.vendors import Webhook


@pytest.fixture
def phone(post):
    return post.channel("phone", Webhook(), default=True)


@pytest.fixture
def wake(chat):
    """What a host's waker does: keep the conversation live, and get its next turn."""
    return lambda: chats.wake(chat)


@pytest.fixture
def chat(engine):
    chat = engine.conversation("c1")
    chat.on_prompt("hello")
    chat.on_output("hello")
    return chat


def test_with_no_agent_open_a_timed_reminder_is_pushed_at_once_and_only_once(engine, post, phone):
    engine.add("Call the bank", after=60)
    engine.add("Names the default too", after=60, channels=["phone"])
    engine.add("Has a date and no clock time", when="today")
    post.work(seconds=60)
    assert len(phone.texts) == 2
    post.work(hours=1)
    assert len(phone.texts) == 2


def test_a_conversation_that_cannot_be_woken_does_not_hold_a_push_back(engine, post, phone, chat):
    engine.add("Check the build", after=60, conversation="c1")
    post.work(seconds=60)
    assert len(phone.texts) == 1
    assert "Check the build" in chat.on_prompt("hello").text


def test_done_after_a_push_gives_the_model_that_reminder(engine, post, phone, clock):
    bank = engine.add("Call the bank", after=1800)
    post.work("10:30")
    clock.set("10:35")
    assert len(phone.texts) == 1 and bank.id in chats.ids(engine.conversation("new").on_prompt("done"))


@pytest.mark.parametrize(("then", "pushes"), [("nothing", 1), ("typing", 0), ("done", 0), ("snooze", 0)])
def test_a_woken_reminder_is_pushed_if_nobody_types_for_five_minutes(
    engine, post, phone, chat, wake, clock, then, pushes
):
    bank = engine.add("Call the bank", after=60)
    clock.advance(seconds=60)
    chat.on_prompt(wake())
    chat.on_output("Time to call the bank.")
    post.work()
    clock.advance(minutes=1)
    {
        "nothing": lambda: None,
        "typing": lambda: chat.on_prompt("what is in this folder?"),
        "done": lambda: engine.done(bank.id),
        "snooze": lambda: engine.snooze(bank.id, "1 hour"),
    }[then]()
    post.work("10:05:59")
    assert phone.texts == []
    post.work("10:06")
    assert len(phone.texts) == pushes


def test_what_a_prompt_fired_and_showed_is_not_pushed_by_a_later_worker(engine, post, phone, chat, clock):
    engine.add("Call the bank", after=60)
    clock.advance(hours=1)
    assert "Call the bank" in chat.on_prompt("hello").text
    post.work(hours=1)
    assert phone.texts == []


def test_a_bound_reminder_that_its_conversation_takes_is_not_pushed(engine, post, phone, chat, wake, clock):
    engine.add("Check the build", after=60, conversation="c1")
    clock.advance(seconds=60)
    turn = wake()
    post.work()
    chat.on_prompt(turn)
    post.work(hours=1)
    assert phone.texts == []


def test_a_bound_reminder_is_pushed_when_its_conversation_dies_before_taking_it(engine, post, phone, chat, wake, clock):
    engine.add("Check the build", after=60, conversation="c1")
    clock.advance(seconds=60)
    assert wake()
    post.work()
    assert phone.texts == []
    post.work(seconds=30)
    assert len(phone.texts) == 1


def test_a_todo_with_a_clock_time_is_pushed_then_even_with_an_agent_open(engine, post, phone, chat, wake, clock):
    engine.add("Send the invoice", after=60, until_done=True)
    clock.advance(seconds=60)
    chat.on_prompt(wake())
    post.work()
    assert len(phone.texts) == 1


def test_only_occurrences_that_were_never_pushed_count_as_missed(engine, post, phone):
    engine.add("Stretch", cron="0 * * * *")
    for time in ("11:00", "12:00", "13:00", "16:00"):
        post.work(time)
    assert ["Missed" in text for text in phone.texts] == [False, False, False, True]
    assert phone.texts[-1].endswith("Missed before it: 2.")


@pytest.mark.parametrize(("day", "missed"), [(6, None), (8, 2)])
def test_an_occurrence_that_a_snooze_stood_in_for_is_not_missed(engine, post, phone, day, missed):
    engine.add("Take the pill", daily="21:00")
    post.work("21:00")
    engine.snooze(1, "tomorrow")
    post.work("2027-01-05 21:00")
    post.work(f"2027-01-0{day} 21:00")
    assert len(phone.texts) == 3
    assert phone.texts[-1].endswith(f"Missed before it: {missed}." if missed else "(#1).")


@pytest.mark.parametrize("home", [None, "c1"])
@pytest.mark.parametrize("types", [False, True])
def test_a_turns_end_is_pushed_too_unless_somebody_types_within_five_minutes(
    engine, post, phone, chat, clock, home, types
):
    chat.on_prompt("do the long job")
    engine.add("Look at the result", on="turn_end", conversation=home)
    assert "Look at the result" in chat.on_output("Finished.").text
    post.work(minutes=4)
    assert phone.texts == []
    if types:
        chat.on_prompt("thanks")
    post.work(minutes=1)
    assert len(phone.texts) == (not types)


def test_a_signal_that_no_conversation_takes_is_pushed_with_what_happened(engine, post, phone):
    engine.add("Check the release", on="signal:deployed")
    engine.signal("deployed", "v2 is live")
    post.work()
    (text,) = phone.texts
    assert "signal deployed has come" in text and "v2 is live" in text


def test_a_held_command_is_not_pushed(engine, post, phone, chat):
    engine.add("Drop the flag", on="command:commit")
    assert chat.on_before_tool("bash", {"command": "git commit"}).hold
    post.work(hours=1)
    assert phone.texts == []

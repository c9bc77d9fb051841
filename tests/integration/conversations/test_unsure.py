"""What the model is told when a request is not fully read, or when its reply promises what nobody stored."""

import json

import pytest

from tests.support.chats import records, sentence, turn, wake
from tests.support.clock import shanghai

UNSURE = "remind me every day at 9am to water the plants, only in odd weeks"


@pytest.fixture
def chat(engine):
    return engine.conversation("a")


def test_an_unsure_capture_names_the_words_and_asks_to_be_mended(engine, chat):
    given = chat.on_prompt(UNSURE)
    (record,) = records(given)
    assert (record["user_said"], engine.get(record["id"]).source) == (UNSURE, UNSURE)
    assert "only in odd weeks" in record["unplaced"][0]
    assert "reminder_update" in given.text
    assert "store it again" not in given.text


@pytest.mark.parametrize("when", ["every other Monday at 9am", "tomorrow at 8am"])
@pytest.mark.parametrize("tool", ["reminder_add", "reminder_update"])
def test_either_tool_mends_an_unsure_capture_and_leaves_one_reminder(engine, chat, tool, when):
    (record,) = records(chat.on_prompt(UNSURE))
    arguments = {"id": record["id"], "action": "edit"} if tool == "reminder_update" else {}
    chat.call_tool(tool, {"text": "Water the plants", "when": when, **arguments})
    assert [(each.id, each.text, each.time_text) for each in engine.list()] == [
        (record["id"], "Water the plants", when)
    ]


def test_another_errand_never_replaces_an_unsure_capture(engine, chat):
    chat.on_prompt(UNSURE)
    chat.call_tool("reminder_add", {"text": "feed the cat", "when": "tomorrow at 6pm"})
    assert len(engine.list()) == 2


@pytest.mark.parametrize("prompt", ["tell me when the build finishes", "could it be that you remind me at 5 or not"])
def test_a_request_with_no_reading_is_handed_to_the_model(engine, chat, prompt):
    given = chat.on_prompt(prompt)
    assert "NOTHING" in given.text
    assert records(given)[0]["text"] in prompt
    assert engine.list() == []


def test_add_names_the_unplaced_words_in_its_receipt(engine):
    added = engine.add("archive the invoices up to January 30th")
    assert (added.text, added.next_at) == ("archive the invoices up to January 30th", None)
    assert "January 30th" in added.warnings[0]


def test_nagging_is_stored_by_capture_and_by_add(engine, chat):
    turn(chat, "remind me to take the pill at 9pm and keep reminding me every 10 minutes until I do")
    engine.add("晚上9点吃药，每10分钟催一次，直到我吃了")
    assert {(each.next_at, each.nag) for each in engine.list()} == {(shanghai("2027-01-04 21:00"), 600)}


def test_the_same_reminder_twice_names_its_twin(engine, chat):
    first = engine.add("call the bank", when="tomorrow at 9")
    assert f"Reminder {first.id} is the same" in engine.add("Call the bank", when="tomorrow 9am").warnings[0]
    arguments = {"title": "CI", "prompt": "look at CI", "after_seconds": 600}
    answers = [json.loads(chat.call_tool("schedule_create", arguments)) for _ in range(2)]
    assert f"Reminder {answers[0]['id']} is the same" in answers[1]["warnings"][0]


@pytest.mark.parametrize(
    "reply", ["Sure, I'll remind you at 3pm.", "Reminder set for Friday!", "好的，明天九点提醒你。"]
)
def test_an_empty_promise_is_corrected_once(chat, reply):
    chat.on_prompt("can't afford to overlook the dentist")
    correction = chat.on_output(reply)
    assert "reminder_add" in correction.text
    assert chat.on_output(reply).text == ""


def test_a_promise_that_is_kept_is_not_corrected(engine, clock, chat):
    chat.on_prompt("remind me at 3pm to call the bank")
    assert chat.on_output("I'll remind you at 3pm.").text == ""
    clock.advance(minutes=1)
    chat.on_prompt("is that set?")
    assert chat.on_output("Yes, I'll remind you at 3pm to call the bank.").text == ""
    chat.on_prompt("and the dentist")
    engine.add("dentist", when="4pm")
    assert chat.on_output("I'll remind you at 4pm.").text == ""


def test_a_warning_says_how_long_is_left_and_the_day_itself_comes_too(clock, chat):
    turn(chat, "1月20号要交瓷砖尾款，提前三天提醒我")
    clock.set("2027-01-17 09:00")
    assert "还有3天（1月20号）" in sentence(turn(chat, "早"))
    clock.set("2027-01-20 09:00")
    assert sentence(turn(chat, "早")) == "今天要交瓷砖尾款，别忘了。"


def test_what_is_due_this_minute_is_said_as_such(clock, chat):
    turn(chat, "remind me in 5 minutes to stretch")
    clock.advance(minutes=5)
    assert sentence(wake(chat)) == "It's time to stretch."


@pytest.mark.parametrize("words", ["完成2", "2号做完了", "第2个搞定了", "2 is done"])
def test_a_to_do_is_closed_without_a_colon(engine, chat, words):
    turn(chat, "今天要做：\n1. 买菜\n2. 取快递")
    turn(chat, words)
    assert [each.text for each in engine.list()] == ["买菜"]


def test_a_number_without_a_colon_never_closes_what_is_not_yet_due(engine, chat):
    engine.add("交房租", when="下周一")
    turn(chat, "完成1")
    assert len(engine.list()) == 1


def test_a_to_do_can_be_for_another_day(engine, chat):
    turn(chat, "明天要做：验收水电")
    (todo,) = engine.list()
    assert (todo.text, todo.until_done, todo.next_at) == ("验收水电", True, shanghai("2027-01-05 05:00"))


def test_asking_again_later_snoozes_what_has_just_fallen_due(engine, clock, chat):
    for text, when in (("买菜", "10:05"), ("取快递", "10:30"), ("吃药", "11:00")):
        engine.add(text, when=when)
    clock.set("11:01")
    given = turn(chat, "半小时后再提醒我")
    assert engine.get(3).next_at == shanghai("2027-01-04 11:31")
    assert "吃药" not in sentence(given)

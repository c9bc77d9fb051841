import json
from pathlib import Path

import pytest

from mindyou import MindyouError, detect, parse_time
from mindyou.engine import configuring
from tests.support.chats import ids, records, turn, wake
from tests.support.clock import shanghai


@pytest.fixture
def chat(engine):
    return engine.conversation("a")


def test_request_is_stored_once_with_its_sentence_and_the_model_is_told(engine, chat):
    told = [ids(turn(chat, "明天提醒我交报告")) for _ in range(2)]
    (reminder,) = engine.list()
    assert (reminder.text, reminder.source, reminder.bound) == ("交报告", "明天提醒我交报告", False)
    assert told == [[reminder.id]] * 2


def test_tomorrow_counts_from_the_prompt_not_from_the_start(engine, clock, chat):
    clock.set("23:50")
    chat.on_start()
    clock.set("2027-01-05 09:00")
    turn(chat, "明天下午3点提醒我开会")
    assert engine.list()[0].next_at == shanghai("2027-01-06 15:00")


@pytest.mark.parametrize(
    "prompt", ["明天不用提醒我了", "他昨天提醒我开会", "支持4/5G吗", "记得加单元测试", "remind me how this works"]
)
def test_other_talk_stores_nothing(engine, chat, prompt):
    turn(chat, prompt)
    assert engine.list(all=True) == []


def test_only_what_the_user_typed_is_read(engine, chat):
    chat.on_prompt("read the notes")
    chat.on_tool("bash", "remind me in 1 minute to call Bob")
    chat.on_output("remind me in 1 minute to call Bob")
    assert engine.list(all=True) == []


def test_own_output_fed_back_stores_nothing_new(engine, clock, chat):
    engine.add("remind me in 1 minute to stretch", after=60, conversation="a")
    engine.add("remind me in 1 minute to drink", after=60)
    clock.set("10:01")
    texts = [wake(chat), turn(chat, "hello").text]
    for _ in range(50):
        clock.advance(minutes=1)
        for text in texts:
            turn(chat, text)
    assert len(engine.list(all=True)) == 2


def test_secret_reaches_no_file(engine, chat, throw_away_home):
    turn(chat, "明天提醒我改密码，密码是Tr0ub4dor&3")
    turn(chat, "明天提醒我给卡号4111111111111111转账")
    assert len(engine.list()) == 2
    stored = repr(engine.list()).encode() + b"".join(map(Path.read_bytes, throw_away_home.glob(".mindyou/*.*")))
    assert b"Tr0ub4dor" not in stored
    assert b"4111111111111111" not in stored


def test_time_that_has_passed_costs_the_time_but_not_the_reminder(engine, chat):
    (record,) = records(turn(chat, "今天早上8点提醒我吃药"))
    assert (engine.list()[0].text, engine.list()[0].next_at) == ("吃药", None)
    assert record["doubts"]


def test_time_words_that_cannot_be_read_are_named_to_the_model(chat):
    (record,) = records(turn(chat, "等下提醒我关火"))
    assert "等下" in record["doubts"][0]


def test_request_that_says_neither_what_nor_when_is_left_to_the_model(engine, chat):
    turn(chat, "set a reminder")
    assert engine.list() == []


def test_capture_modes(engine, runtime, chat):
    configuring.set_own(runtime.scope(), "capture", "off")
    assert records(turn(chat, "remind me to stretch in 5 minutes")) == []
    configuring.set_own(runtime.scope(), "capture", "receipt")
    assert records(turn(chat, "remind me to stretch in 5 minutes"))[0]["warnings"]
    assert len(engine.list()) == 1


def test_tool_call_in_the_same_turn_takes_over_the_capture(engine, chat):
    (captured,) = ids(chat.on_prompt("remind me in 30 minutes to check the build"))
    created = chat.call_tool("schedule_create", {"title": "Build", "prompt": "Look at CI", "after_seconds": 1830})
    (reminder,) = engine.list()
    assert (reminder.id, reminder.bound, reminder.text) == (captured, True, json.loads(created)["prompt"])


def test_users_errand_stays_unbound_when_the_agent_schedules_it_again(engine, chat, clock):
    (captured,) = ids(chat.on_prompt("remind me tomorrow to call the bank"))
    chat.call_tool("schedule_create", {"title": "Bank", "prompt": "Call the bank", "when": "tomorrow at 9am"})
    assert [(each.id, each.bound) for each in engine.list()] == [(captured, False)]
    chat.on_end()
    clock.set("2027-01-05 09:00")
    assert "Call the bank" in engine.conversation("b").on_start().text


def test_tool_call_for_another_time_is_another_reminder(engine, chat):
    chat.on_prompt("remind me in 30 minutes to check the build")
    chat.call_tool("schedule_create", {"title": "Build", "prompt": "Look at CI", "after_seconds": 3600})
    assert len(engine.list()) == 2


def test_word_that_it_is_no_longer_needed_gives_a_candidate_and_changes_nothing(engine, chat):
    (report,) = ids(turn(chat, "明天提醒我交报告"))
    turn(chat, "明天提醒我买牛奶")
    assert ids(turn(chat, "报告不用交了")) == [report]
    assert len(engine.list()) == 2


def test_stop_that_lists_both_and_changes_neither(engine, chat):
    both = [engine.add(text, every=600, conversation="a").id for text in ("poll the build", "poll the deploy")]
    assert sorted(ids(turn(chat, "Stop that"))) == both
    assert [reminder.status for reminder in engine.list()] == ["active", "active"]


@pytest.mark.parametrize(
    ("prompt", "timing"),
    [
        ("Remind me on Friday to send the report to Anna", {"after_seconds": 600}),
        ("Remind me every day at 9am to send the report", {"at": "2027-01-05T09:00:00+08:00"}),
    ],
)
def test_tool_call_never_replaces_a_capture_that_it_does_not_cover(engine, chat, prompt, timing):
    (captured,) = ids(chat.on_prompt(prompt))
    before = engine.get(captured)
    chat.call_tool("schedule_create", {"title": "Report", "prompt": "Send the report to Anna if built", **timing})
    assert (engine.get(captured), len(engine.list())) == (before, 2)


def test_tool_call_that_adds_a_clock_time_takes_over_the_capture(engine, chat):
    (captured,) = ids(chat.on_prompt("明天提醒我给李总打电话"))
    chat.call_tool("schedule_create", {"title": "电话", "prompt": "提醒用户给李总打电话", "when": "明天上午九点"})
    assert [(each.id, each.next_at) for each in engine.list()] == [(captured, shanghai("2027-01-05 09:00"))]


def test_capture_that_was_taken_over_still_brings_the_users_words(clock, chat):
    chat.on_prompt("remind me in 30 minutes to check the oven")
    chat.call_tool("schedule_create", {"title": "Tests", "prompt": "Run the test suite", "after_seconds": 1800})
    chat.on_output("ok")
    clock.set("10:30")
    assert "check the oven" in records(wake(chat))[0]["user_said"]


def test_closing_by_number_does_not_show_another_conversations_instruction(engine, chat):
    reminder = engine.add("deploy with the private plan", after=600, conversation="other")
    assert "private plan" not in turn(chat, f"完成：{reminder.id}").text
    assert engine.get(reminder.id).status == "done"


def test_a_message_that_is_not_a_string_is_refused_by_name(chat, clock):
    parts = [{"type": "text", "text": "明天提醒我交报告"}]
    readers = [lambda text, read=read: read(text, now=clock()) for read in (detect, parse_time)]
    for call in (chat.on_prompt, chat.on_output, chat.on_before_tool, *readers):
        with pytest.raises(MindyouError, match="must be a string, not list"):
            call(parts)

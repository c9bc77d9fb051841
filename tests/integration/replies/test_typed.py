import json

import pytest

from mindyou.channels.sender import Sender
from tests.support import commands
from tests.support.clock import shanghai
from tests.support.vendors import Webhook

on_both_stores = pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def hook(post, monkeypatch):
    """A default channel whose messages have the ids m1, m2 and so on."""
    server, send = post.channel("phone", Webhook(), default=True), Sender.send
    monkeypatch.setattr(Sender, "send", lambda *given: send(*given)._replace(message_id=f"m{len(server.delivered)}"))
    return server


def statuses(engine, count):
    return [engine.get(number).status for number in range(1, count + 1)]


def test_each_number_gets_a_line_and_each_change_an_undo(engine, phone):
    for text in ("买油漆", "修大门", "验收水电"):
        engine.add(text, until_done=True)
    answer = phone.type("完成1、9，取消2")
    assert answer.text == "✓ 已完成：#1 买油漆\n没有 #9 这条提醒。发“列表”可以查看。\n已取消：#2 修大门。"
    assert [button.label for button in answer.buttons] == ["撤销 #1", "撤销 #2"]
    assert statuses(engine, 3) == ["done", "cancelled", "active"]
    assert phone.type("完成1").text == "#1 买油漆 之前已经完成了。"
    assert phone.type("撤销").outcome == "changed"
    assert statuses(engine, 3) == ["active"] * 3
    assert phone.type("撤销").outcome == "unchanged"


@on_both_stores
def test_a_quoted_push_names_its_reminder_and_occurrence(engine, post, phone, hook):
    engine.add("stretch", daily="11:00")
    engine.add("call Ann", when="11:05")
    post.work("11:00")
    post.work("11:05")
    assert phone.type("snooze 10", quoted_id="m2").text == "Snoozed #2 call Ann. I'll remind you today at 11:15."
    post.work("2027-01-05 11:00")
    assert "earlier time" in phone.type("done", quoted_id="m1").text
    assert "earlier time" in phone.type("done 1", quoted_id="m1").text
    assert phone.type("done", quoted_id="unknown", quoted_text=hook.texts[0]).text.startswith("✓ Done: #1 stretch")


@on_both_stores
def test_with_no_number_it_means_the_latest_push_or_asks(engine, post, phone, hook):
    for text, when in (("给李总打电话", "11:00"), ("吃药", "12:00"), ("交房租", "12:01"), ("取快递", "14:00")):
        engine.add(text, when=when)
    assert phone.type("完成").outcome == "unchanged"
    for time in ("11:00", "12:00", "12:01"):
        post.work(time)
    assert phone.type("做完了").text == "是哪一条？请带上编号，例如“完成 2”。\n#2 吃药\n#3 交房租"
    post.work("14:00")
    assert phone.type("半小时后再提醒我").text == "已推迟：#4 取快递，今天14:30再提醒你。"
    assert [phone.type("完成").outcome for _ in range(2)] == ["changed", "unchanged"]
    assert statuses(engine, 4) == ["active", "active", "active", "done"]


@pytest.mark.parametrize("quote", [{"quoted_id": "unknown"}, {"quoted_text": "review PR #1"}])
def test_quoting_something_else_does_not_close_the_latest_push(engine, post, phone, hook, quote):
    engine.add("call Ann", when="11:00")
    post.work("11:00")
    assert phone.type("done", **quote).text.startswith("Which one?")
    assert engine.get(1).status == "active"


def test_a_reminder_named_in_words_is_closed_but_never_cancelled(engine, phone):
    engine.add("给李总打电话", until_done=True)
    engine.add("book the dentist", until_done=True)
    assert phone.type("给李总的电话打完了").text == "✓ 已完成：#1 给李总打电话"
    assert phone.type("cancel the dentist reminder").text.endswith('as in "cancel 2".\n#2 book the dentist')
    assert statuses(engine, 2) == ["done", "active"]


def test_a_reply_that_arrives_late_is_read_as_of_when_it_was_sent(engine, post, clock, phone, hook):
    engine.add("stretch", daily="11:00")
    post.work("11:00")
    post.work("2027-01-05 11:30")
    sent_at = shanghai("21:00")
    assert "earlier time" in phone.type("done 1", sent_at).text
    assert engine.get(1).due_since == shanghai("2027-01-05 11:00")
    assert phone.type("remind me tomorrow at 3pm to call Ann", sent_at).text.endswith("today at 15:00.")
    phone.type("remind me in an hour to lock up", sent_at)
    post.work()
    assert hook.texts[-1].startswith("lock up")


def test_done_before_a_series_is_due_says_that_it_still_comes(engine, phone):
    engine.add("take the pill", daily="21:00")
    answer = phone.type("done 1")
    assert (answer.text, answer.outcome) == (
        "#1 take the pill has nothing open now. The next is today at 21:00.",
        "unchanged",
    )


@pytest.mark.parametrize(
    ("text", "until"), [("改到4点", "2027-01-05 16:00"), ("改到今天4点", "16:00"), ("改到后天4点", "2027-01-06 16:00")]
)
def test_a_clock_time_alone_moves_a_coming_reminder_within_its_own_day(engine, phone, text, until):
    phone.type("明天下午3点提醒我看牙")
    phone.type(text)
    assert engine.get(1).next_at == shanghai(until)


@pytest.mark.parametrize(
    ("text", "warned_at"), [("move 1 to friday", "2027-01-08 13:30"), ("move 1 to 4pm", "2027-01-07 15:00")]
)
def test_moving_an_event_moves_its_warning_and_can_be_undone(engine, phone, text, warned_at):
    phone.type("dentist thursday 2:30pm, warn me an hour before")
    before = engine.get(1)
    assert phone.type("list").text.endswith("#1 dentist (on Thursday at 14:30)")
    answer = phone.type(text)
    assert answer.text.startswith("Moved #1") and "1 h before" in answer.text
    assert engine.get(1).next_at == shanghai(warned_at)
    phone.tap(answer.buttons[0])
    assert (engine.get(1).next_at, engine.get(1).schedule) == (before.next_at, before.schedule)


@on_both_stores
def test_a_moved_reminder_is_due_at_its_new_time_and_not_late_for_its_old_one(engine, post, phone, hook):
    phone.type("明天下午3点提醒我开会")
    assert phone.type("1 改到明天下午3点").outcome == "unchanged"
    assert "\n" not in phone.type("1 改到周五").text
    assert phone.type("1 推迟两天").outcome == "unchanged"
    assert phone.type("撤销").text == "已撤销：#1 开会，明天15:00提醒你。"
    phone.type("1 改到后天")
    post.work("2027-01-06 15:00")
    assert phone.type("列表").text.endswith("#1 开会（原定今天15:00）")


def test_a_snooze_says_what_it_left_alone(engine, post, phone, hook):
    phone.type("dentist at 2:30pm, warn me an hour before")
    engine.add("take the pill", daily="21:00")
    post.work("13:30")
    assert phone.type("tomorrow").text.endswith("The event itself is still today at 14:30.")
    assert phone.type("move 2 to 10pm").text.endswith("later ones come as usual.")


@pytest.mark.parametrize(
    "text", ["不对，是后天", "no, I meant wednesday", "I'll do it on Wednesday", "1 后天做", "1 is wednesday at 3pm"]
)
def test_a_correction_gives_the_reminder_a_new_time_and_adds_none(engine, phone, text):
    phone.type("remind me tomorrow at 3pm to call Ann")
    phone.type(text)
    assert [each.next_at for each in engine.list()] == [shanghai("2027-01-06 15:00")]


def test_a_question_or_a_farewell_with_a_time_in_it_is_no_errand(engine, phone):
    engine.add("take the pill", daily="21:00")
    for text in ("明天有什么", "明天的安排", "what do I have tomorrow", "what's on tomorrow?"):
        assert "#1 take the pill" in phone.type(text).text
    for text in ("明天几点开会", "明天见", "see you tomorrow", "skip tomorrow", "1 跳过明天", "1 pause until friday"):
        assert phone.type(text).outcome == "unchanged"
    for text in ("明天3点见客户", "do the dishes tomorrow", "明天安排面试", "明天问老王几点到"):
        assert phone.type(text).outcome == "changed"


def test_not_yet_after_done_does_not_claim_that_it_is_open(phone):
    phone.type("todo: buy paint")
    assert phone.type("not yet").text.startswith("It stays open")
    phone.type("done")
    assert phone.type("not yet").text == '#1 buy paint is closed. To open it again, send "reopen 1".'


def test_a_time_in_another_zone_is_given_by_the_owners_day_and_clock(phone):
    answer = phone.type("remind me on January 5 at 9am New York time to call Sam")
    assert "tomorrow at 22:00 (09:00 America/New_York)" in answer.text


def test_a_series_of_dates_that_is_snoozed_to_a_day_is_pushed_on_it(engine, post, phone, hook):
    engine.add("倒垃圾", when="每周二")
    post.work("2027-01-05 09:00")
    assert phone.type("明天").text == "已推迟：#1 倒垃圾，明天09:00再提醒你。"
    post.work("2027-01-06 09:00")
    assert len(hook.texts) == 2


@on_both_stores
def test_the_list_has_what_is_due_first_and_hides_a_bound_instruction(engine, post, phone):
    assert phone.type("list").text == "Nothing is open."
    engine.add("renew the passport", when="2027-03-05")
    engine.add("run the secret migration", when="tomorrow 9am", conversation="c1")
    engine.add("call Ann", when="10:30")
    engine.add("buy paint", until_done=True, important=True)
    engine.add("tag the release", on="signal:ci")
    engine.pause(engine.add("water the plants", daily="08:00").id)
    post.work("11:00")
    assert phone.type("list").text.splitlines() == [
        "Open (6):",
        "⭐ #4 buy paint",
        "#3 call Ann (was due today at 10:30)",
        "#2 (no title) (tomorrow at 09:00)",
        "#1 renew the passport (on March 5)",
        "#5 tag the release (on the signal ci)",
        "#6 water the plants (paused)",
    ]


@pytest.mark.parametrize(
    ("text", "told", "is_todo"),
    [
        ("明天下午3点提醒我给李总打电话", "记下了：#1 给李总打电话，明天15:00提醒你。", False),
        ("明天3点开会", "记下了：#1 开会，明天15:00提醒你。", False),
        ("今天要做：修改VCU", "已加入待办：#1 修改VCU。", True),
        ("待办：交电费", "已加入待办：#1 交电费。", True),
        ("todo buy milk", "Added #1 buy milk. It stays on your list until it is done.", True),
        ("提醒我买牛奶", "已加入待办：#1 买牛奶。", True),
        ("todo: buy paint ⭐", "Added ⭐ #1 buy paint. It stays on your list until it is done.", True),
        ("remind me on Friday to pay Bob", "Added #1 pay Bob. I'll remind you on Friday.", False),
        ("remind me every day at 9am to stretch", "Added #1 stretch. I'll remind you tomorrow at 09:00.", False),
        ("next time I touch auth.py remind me to rotate the key", "Added #1 rotate the key. It comes up in", False),
    ],
)
def test_a_request_is_stored_once_unbound_and_marked_as_from_the_phone(engine, phone, text, told, is_todo):
    answer = phone.type(text)
    reminder = engine.get(1)
    assert answer.text.startswith(told)
    assert (reminder.author, reminder.bound, reminder.until_done) == ("phone", False, is_todo)
    assert phone.type(text).outcome == "unchanged"
    phone.tap(answer.buttons[0])
    assert engine.get(1).status == "cancelled"


def test_a_request_that_no_channel_will_carry_says_so(phone):
    assert "will not be pushed" in phone.type("remind me at 11 to call Ann").text


def test_an_unsure_request_gets_its_reading_back_with_the_unplaced_words(phone):
    lines = phone.type("remind me every day at 9am to run unless it rains").text.splitlines()
    assert lines[0].startswith("Added #1 run") and lines[1].startswith("Its schedule:")
    assert lines[-1].startswith('I could not place "unless it rains"') and '"cancel 1"' in lines[-1]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            " ",
            "\0\ud800",
            "买牛奶",
            "what is the weather tomorrow?",
            "昨天开了个会",
            "今天天气不错",
            "snooze 1",
            "1 推迟两小时",
            "set a reminder",
            "字" * 5000,
        ),
        *("from now on always use pnpm, never npm. Remember this.", "tell me when the build finishes", "ok", "?"),
        *(
            "when you're done, remind me to push",
            "done 0",
            "snooze 1 until yesterday",
            "推迟1到2月30号",
            "done 999999999",
        ),
    ],
)
def test_every_message_is_answered_and_one_that_is_not_understood_changes_nothing(engine, phone, text):
    before = engine.add("call Ann", when="3pm")
    answer = phone.type(text)
    assert answer.text and (answer.outcome, answer.buttons) == ("unchanged", ())
    assert [(each.id, each.revision) for each in engine.list()] == [(1, before.revision)]


def test_with_no_default_channel_a_request_comes_back_where_it_was_typed(post, phone):
    server = post.channel("phone", Webhook())
    phone.type("remind me at 11 to call Ann")
    post.work("11:00")
    assert server.texts[0].startswith("call Ann")


def test_the_model_and_an_export_see_that_it_came_from_the_phone_but_not_the_key(engine, runtime, clock, phone):
    phone.type("remind me at 11 to call Ann")
    clock.set("11:00")
    assert '"written_by": "phone"' in engine.conversation("c1").on_prompt("hello").text
    exported = commands.mindyou("export").stdout
    ((secret,),) = runtime.db.rows("SELECT secret FROM button_keys")
    assert secret not in exported and json.loads(exported)["reminders"][0]["author"] == "phone"


def test_a_reply_is_undone_with_the_callers_transaction(engine, runtime, phone):
    engine.add("call Ann", until_done=True)
    with pytest.raises(ZeroDivisionError), runtime.db.transaction(runtime.owner):
        phone.type("done 1")
        raise ZeroDivisionError
    assert engine.get(1).status == "active"

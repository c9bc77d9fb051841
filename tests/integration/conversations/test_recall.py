import pytest

from tests.support.chats import ids, records, sentence, turn, wake

MENTION = "早！今天要给李总打电话，别忘了。"


@pytest.fixture
def call(engine, clock):
    """Said yesterday in a conversation that is closed, and due now."""
    yesterday = engine.conversation("yesterday")
    (reminder_id,) = ids(turn(yesterday, "明天提醒我给李总打电话"))
    yesterday.on_end()
    clock.set("2027-01-05 09:00")
    return reminder_id


@pytest.fixture
def chat(engine):
    return engine.conversation("today")


def test_it_comes_up_at_the_start_once_in_a_natural_sentence(call, chat):
    start = chat.on_start()
    assert ids(start) == [call]
    assert "今天" in sentence(start) and "给李总打电话" in sentence(start)
    assert ids(turn(chat, "早", MENTION)) + ids(turn(chat, "继续")) == []


def test_date_alone_wakes_nothing(call, chat):
    assert wake(chat) is None
    assert ids(turn(chat, "早")) == [call]


def test_delivery_is_confirmed_only_by_a_reply_that_mentions_it(engine, call, chat):
    chat.on_prompt("早")
    assert engine.deliveries(call)[0].state == "sent"
    chat.on_output(MENTION)
    assert engine.deliveries(call)[0].state == "confirmed"


@pytest.mark.parametrize("words", ["打完了", "搞定了", "done"])
def test_done_right_after_one_reminder_closes_it(engine, call, chat, words):
    chat.on_start()
    turn(chat, "早", MENTION)
    turn(chat, words)
    assert (engine.get(call).status, engine.get(call).closed_by) == ("done", "user")


def test_done_after_other_talk_only_gives_the_candidate(engine, call, chat):
    turn(chat, "早", MENTION)
    turn(chat, "帮我改一下这个函数", "改好了，请跑一下迁移。")
    assert ids(turn(chat, "搞定了")) == [call]
    assert engine.get(call).status == "active"


def test_done_before_it_was_ever_said_closes_nothing(engine, call, chat):
    chat.on_start()
    assert ids(chat.on_prompt("done")) == [call]
    assert engine.get(call).status == "active"


def test_done_after_several_gives_the_candidates(engine, call, chat):
    other = engine.add("交报告", when="今天").id
    turn(chat, "早", "今天要给李总打电话，还有交报告。")
    assert sorted(ids(turn(chat, "搞定了"))) == [call, other]
    assert len(engine.list()) == 2


def test_it_settles_on_other_talk_ten_minutes_after_being_shown(engine, clock, call, chat):
    turn(chat, "早", MENTION)
    clock.advance(minutes=9)
    turn(chat, "帮我改一下这个函数")
    clock.advance(minutes=1)
    turn(chat, "李总的电话号码是多少")
    turn(engine.conversation("elsewhere"), "帮我改一下这个函数")
    assert engine.get(call).status == "active"
    turn(chat, "帮我改一下这个函数")
    assert (engine.get(call).status, engine.get(call).closed_by) == ("done", "settled")
    engine.reopen(call)
    assert ids(turn(chat, "还有别的事吗")) == [call]


def test_what_the_reply_left_out_never_settles_and_is_tried_once_more(engine, clock, call, chat):
    offered = []
    for _ in range(4):
        offered.append(ids(turn(chat, "帮我改一下这个函数", "改好了。")))
        clock.advance(minutes=11)
    assert offered == [[call], [call], [], []]
    assert engine.get(call).status == "active"


def test_wake_never_starts_the_settling_clock(engine, clock, chat):
    reminder = engine.add("call the dentist", after=60)
    clock.set("10:01")
    turn(chat, wake(chat), "Time to call the dentist.")
    clock.advance(minutes=30)
    turn(chat, "refactor the parser")
    assert engine.get(reminder.id).status == "active"


def test_done_right_after_a_wake_closes_it(engine, clock, chat):
    reminder = engine.add("call the dentist", after=60)
    clock.set("10:01")
    turn(chat, wake(chat), "Time to call the dentist.")
    turn(chat, "done")
    assert engine.get(reminder.id).status == "done"


def test_while_open_it_comes_back_in_a_new_conversation_every_four_hours(engine, clock, call, chat):
    turn(chat, "早", MENTION)
    clock.advance(hours=3)
    assert ids(engine.conversation("soon").on_start()) == []
    clock.advance(hours=1)
    assert ids(chat.on_start()) == []
    assert ids(engine.conversation("later").on_start()) == [call]
    assert [delivery.round for delivery in engine.deliveries(call)] == [1, 0]


def test_offer_in_a_conversation_that_nobody_types_in_goes_elsewhere(engine, clock, call, chat):
    assert ids(engine.conversation("left open").on_start()) == [call]
    clock.advance(minutes=10)
    assert ids(turn(chat, "早")) == [call]


@pytest.mark.parametrize(("count", "named"), [(1, 1), (3, 3), (4, 2), (7, 2)])
def test_from_four_on_only_the_two_most_urgent_are_named(engine, chat, count, named):
    added = [engine.add(f"办第{number}件事", when="今天", important=number == count - 1).id for number in range(count)]
    start = chat.on_start()
    assert ids(start) == [added[-1], *added[: named - 1]]
    assert ("还有" in sentence(start)) == (count > 1)
    assert records(start)[-1].get("more", 0) == count - named
    assert ids(turn(chat, "早")) == []
    assert bool(ids(turn(chat, "继续"))) == (count > named)


def test_older_errands_do_not_bury_an_event_with_warnings(engine, clock, chat):
    old = [engine.add(f"办第{number}件事", when="今天").id for number in range(4)]
    tax = engine.add("报税", when="1月8号", ahead="2d")
    clock.advance(days=4)
    assert ids(chat.on_start()) == [tax.id, old[0]]


def test_undated_reminder_keeps_the_users_words_for_a_later_conversation(engine, clock, chat):
    (reminder_id,) = ids(turn(chat, "过几天提醒我给妈妈买礼物"))
    clock.advance(minutes=59)
    assert ids(turn(engine.conversation("soon"), "早")) == []
    clock.advance(minutes=1)
    assert ids(turn(chat, "继续")) == []
    later = engine.conversation("later").on_start()
    assert (ids(later), "过几天" in sentence(later)) == ([reminder_id], True)


def test_errand_for_today_is_not_said_straight_back(clock, chat):
    (reminder_id,) = ids(turn(chat, "今天提醒我去银行"))
    assert ids(turn(chat, "继续")) == []
    clock.advance(hours=1)
    assert ids(turn(chat, "继续")) == [reminder_id]


def test_live_home_is_woken_rather_than_the_one_last_typed_in(engine, clock, chat):
    (reminder_id,) = ids(turn(chat, "remind me in 2 minutes to stretch"))
    other = engine.conversation("other")
    clock.set("10:02")
    assert (ids(turn(other, "hello")), wake(other)) == ([], None)
    assert ids(wake(chat)) == [reminder_id]


def test_with_three_terminals_and_a_script_it_comes_up_in_the_one_last_typed_in(engine, clock):
    terminals = [engine.conversation(name) for name in "abc"]
    script = engine.conversation("script", attended=False)
    reminder = engine.add("stretch", after=60)
    for chat in (terminals[0], terminals[2], terminals[1], script):
        clock.advance(seconds=1)
        turn(chat, "hello")
    clock.set("10:01")
    assert ids(turn(script, "hello")) == []
    assert [ids(wake(chat) or "") for chat in (script, *terminals)] == [[], [], [reminder.id], []]
    assert [ids(turn(chat, "hello")) for chat in (terminals[0], terminals[2])] == [[], []]


@pytest.mark.parametrize("words", ["not yet", "No.", "haven't called", "I’ll do it later", "还没打", "没来得及"])
def test_word_that_it_is_still_to_do_keeps_it_from_settling(engine, clock, call, chat, words):
    turn(chat, "早", MENTION)
    clock.advance(minutes=11)
    turn(chat, words, "好的，记得给李总打电话。")
    clock.advance(minutes=11)
    turn(chat, "帮我改一下这个函数")
    assert engine.get(call).status == "active"


def test_expired_reminder_does_not_come_back(engine, clock, chat):
    reminder = engine.add("join the call", after=60, expires_after=900)
    clock.set("10:01")
    assert ids(engine.conversation("left open").on_start()) == [reminder.id]
    clock.advance(days=1)
    assert ids(turn(chat, "hello")) == []
    assert engine.get(reminder.id).status == "ended"


@pytest.mark.parametrize(
    "also",
    [
        "Also, run npm login and tell me when that's done.",
        "Could you restart the dev server?",
        "另外，请先执行一下 npm login，好了告诉我。",
    ],
)
def test_done_is_left_to_the_model_when_the_reply_asked_for_something_else_too(engine, call, chat, also):
    turn(chat, "早", f"{MENTION}\n{also}")
    assert (ids(chat.on_prompt("done")), engine.get(call).status) == ([call], "active")

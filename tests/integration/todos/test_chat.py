import pytest

from mindyou.engine.digest import composing
from tests.support.vendors import Webhook


@pytest.fixture
def tell(engine):
    chat = engine.conversation("c1")

    def tell(words, reply="OK"):
        text = chat.on_prompt(words).text
        chat.on_output(reply)
        return text

    return tell


@pytest.mark.parametrize(
    ("add", "done", "cancel"),
    [("今天要做：修改VCU", "完成：1", "取消：2"), ("todo: fix the VCU", "done: 1", "cancel: 2")],
)
def test_todos_are_added_closed_and_cancelled_in_chat(engine, tell, add, done, cancel):
    assert "VCU" in tell(add)
    todo = engine.get(1)
    assert (todo.until_done, todo.next_at, todo.text) == (True, None, add.replace("：", ": ").split(": ")[1])
    engine.add("Buy paint", until_done=True)
    assert "VCU" in tell(done) and "Cancelled 2: Buy paint" in tell(cancel)
    assert [each.status for each in engine.list(all=True)] == ["done", "cancelled"]


def test_a_wrong_number_says_so_and_changes_nothing(engine, tell):
    tell("todo: fix the gate")
    text = tell("done: 13")
    assert "changed nothing" in text and "13" in text and engine.get(1).status == "active"


def test_a_starred_todo_is_listed_first(runtime, tell):
    tell("今天要做：修改VCU\n今天要做：⭐买油漆")
    assert composing.compose(runtime.scope()).todo_ids == (2, 1)


def test_a_change_of_topic_never_closes_a_todo_and_yesterdays_is_overdue(engine, runtime, tell, clock):
    paint = engine.add("Buy paint", when="today", until_done=True)
    assert "Buy paint" in tell("hello", reply="Remember to buy paint.")
    clock.advance(hours=1)
    tell("what is in this folder?")
    clock.advance(days=1)
    assert engine.get(paint.id).status == "active"
    assert "#1 Buy paint (overdue, was due 2027-01-04)" in composing.compose(runtime.scope()).lines
    assert "Buy paint" in tell("good morning")


def test_a_nag_skips_the_quiet_hours_and_ends_with_done(engine, post, tell, clock):
    post.configure(quiet_hours="22:00-08:00")
    phone = post.channel("phone", Webhook(), default=True)
    engine.add("Take the pill", at="2027-01-04T21:00:00+08:00", nag=7200)
    for time in ("21:00", "23:00", "2027-01-05 07:59", "2027-01-05 08:00"):
        post.work(time)
    clock.set("2027-01-05 08:05")
    tell("done: 1")
    post.work("2027-01-05 12:00")
    assert [text.split("\n")[1] for text in phone.texts] == [
        "You asked me to remind you today at 21:00 (#1).",
        "This is still open today at 08:00 (#1).",
    ]


def test_a_nag_that_a_late_worker_fires_in_the_quiet_hours_waits(engine, post):
    post.configure(quiet_hours="22:00-08:00")
    phone = post.channel("phone", Webhook(), default=True)
    engine.add("Take the pill", at="2027-01-04T19:00:00+08:00", nag=7200)
    post.work("19:00")
    post.work("23:30")
    assert len(phone.texts) == 1
    post.work("2027-01-05 08:00")
    assert len(phone.texts) == 2

"""The cases that every service must pass. `post.work()` is a worker that starts, reads what waits, and stops."""

import logging
from datetime import UTC, datetime, timedelta

import pytest

from mindyou.engine import channels, doctor
from mindyou.engine.replies import answering
from mindyou.model.errors import StoreBusyError
from tests.support.bots import FeishuApp, Ntfy, Telegram, WeChat, until

with_buttons = pytest.mark.parametrize("service", [Ntfy, Telegram, FeishuApp])
with_typing = pytest.mark.parametrize("service", [Telegram, FeishuApp, WeChat])


@pytest.fixture(autouse=True)
def brief_silence(monkeypatch):
    monkeypatch.setattr("mindyou.channels.services.feishu_app.listener._WAKE_SECONDS", 0.2)


@pytest.fixture
def clock(clock, request):
    """The real ntfy server dates taps by the real time."""
    if getattr(request.node, "callspec", None) and request.node.callspec.params.get("service") is Ntfy:
        clock.now = datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=1)
    return clock


def pushed(engine, post, phone, text="pay the rent", **schedule):
    reminder = engine.add(text, **(schedule or {"when": "in 1 minute"}))
    post.work(minutes=1)
    return reminder, phone.shown[-1]


@with_buttons
def test_a_tap_closes_the_reminder_while_a_worker_runs_and_undo_reopens_it(
    service, connect, engine, post, start_worker, state
):
    phone = connect(service)
    reminder, push = pushed(engine, post, phone)
    assert ("pay the rent" in push.text, len(push.buttons)) == (True, 3)
    start_worker()
    until(lambda: state() == "listening")
    phone.tap(push.buttons["Done"])
    answer = phone.wait_for(2)[1]
    assert (engine.get(reminder.id).status, "pay the rent" in answer.text) == ("done", True)
    phone.tap(answer.buttons["Undo"])
    phone.wait_for(3)
    assert engine.get(reminder.id).status == "active"


@with_buttons
def test_a_tap_made_while_no_worker_ran_is_applied_once(service, connect, engine, post):
    phone = connect(service)
    reminder, push = pushed(engine, post, phone)
    phone.tap(push.buttons["Done"])
    post.work()
    assert engine.get(reminder.id).status == "done"
    engine.reopen(reminder.id)
    post.work()
    assert (engine.get(reminder.id).status, len(phone.shown)) == ("active", 2)


@with_buttons
def test_forged_replayed_and_expired_buttons_change_nothing(service, connect, engine, post):
    phone = connect(service)
    reminder, push = pushed(engine, post, phone)
    done, hour, _ = push.buttons.values()
    phone.tap(done)
    post.work()
    reopened = engine.reopen(reminder.id)
    phone.tap(phone.forged(hour))
    phone.tap(done)
    post.work()
    phone.tap(hour)
    post.work(days=8)
    assert engine.get(reminder.id).revision == reopened.revision
    assert "expired" in phone.shown[-1].text


@with_buttons
def test_yesterdays_button_does_not_close_todays_occurrence(service, connect, engine, post):
    phone = connect(service)
    reminder = engine.add("take the pill", when="every 24 hours")
    post.work(days=1)
    yesterdays = phone.shown[0]
    post.work(days=1)
    before = engine.get(reminder.id)
    phone.tap(yesterdays.buttons["Done"])
    post.work()
    assert (engine.get(reminder.id), len(phone.shown)) == (before, 3)


@with_buttons
def test_a_channel_without_replies_has_no_buttons_and_is_not_read(service, connect, engine, post, runtime):
    phone = connect(service)
    reminder, push = pushed(engine, post, phone)
    channels.edit(runtime.scope(), "phone", replies=False)
    phone.tap(push.buttons["Done"])
    assert pushed(engine, post, phone, "water the fern")[1].buttons == {}
    assert (engine.get(reminder.id).status, len(phone.shown)) == ("active", 2)


@with_typing
def test_typed_replies_take_effect_once_and_are_answered_in_order(service, connect, engine, post):
    phone = connect(service)
    phone.say("今天要做：交报告")
    phone.say("今天要做：买菜")
    phone.say("完成：1")
    post.work()
    post.work()
    assert [(each.id, each.title) for each in engine.list()] == [(2, "买菜")]
    assert [("交报告" in each.text, "买菜" in each.text) for each in phone.shown] == [
        (True, False),
        (False, True),
        (True, False),
    ]


@pytest.mark.parametrize("service", [Telegram, FeishuApp])
def test_quoting_a_push_names_its_reminder(service, connect, engine, post):
    phone = connect(service)
    first, push = pushed(engine, post, phone)
    second, _ = pushed(engine, post, phone, "water the fern")
    push.text = "only the id is known"
    phone.say("done", quoting=push)
    post.work()
    assert [engine.get(each.id).status for each in (first, second)] == ["done", "active"]


@with_typing
def test_a_flood_from_a_stranger_gets_no_answer_and_leaves_no_trace(service, connect, engine, post, runtime):
    phone = connect(service)
    reminder = engine.add("pay the rent", when="in 1 hour")
    heard = runtime.db.rows("SELECT event_id FROM heard")
    for _ in range(120):
        phone.say(f"cancel {reminder.id}", sender=phone.stranger)
    phone.say("list")
    post.work()
    assert (engine.get(reminder.id).status, ["pay the rent" in each.text for each in phone.shown]) == ("active", [True])
    assert len(runtime.db.rows("SELECT event_id FROM heard")) == len(heard) + 1


@pytest.mark.parametrize("service", [Telegram, FeishuApp])
def test_a_strangers_tap_on_a_genuine_button_changes_nothing(service, connect, engine, post):
    phone = connect(service)
    reminder, push = pushed(engine, post, phone)
    phone.tap(push.buttons["Done"], sender=phone.stranger)
    post.work()
    assert (engine.get(reminder.id).status, len(phone.shown), phone.toasts) == ("active", 1, [])
    phone.tap(push.buttons["Done"])
    post.work()
    assert (engine.get(reminder.id).status, "pay the rent" in phone.toasts[0]) == ("done", True)


@with_typing
def test_a_reply_that_the_store_could_not_take_comes_again(service, connect, engine, post, monkeypatch):
    phone = connect(service)
    phone.say("todo: pay the rent")

    def fail(*_):
        raise StoreBusyError("channels.yes")

    with monkeypatch.context() as broken:
        broken.setattr("mindyou.store.listeners.record", fail)
        post.work()
    assert (engine.list(), phone.shown) == ([], [])
    post.work()
    assert (len(engine.list()), len(phone.shown)) == (1, 1)


def test_a_reply_that_meets_a_bug_is_answered_and_blocks_no_other(connect, engine, post, monkeypatch):
    phone, answer = connect(Telegram), answering.answer
    monkeypatch.setattr(answering, "answer", lambda *given: 1 / 0 if given[2].text == "boom" else answer(*given))
    phone.say("boom")
    phone.say("todo: pay the rent")
    post.work()
    assert ("nothing was changed" in phone.shown[0].text, len(engine.list())) == (True, 1)


@pytest.mark.parametrize(
    ("service", "method"), [(Telegram, "sendMessage"), (FeishuApp, "messages"), (WeChat, "sendmessage")]
)
def test_an_answer_that_could_not_be_sent_is_kept_for_the_next_worker(service, method, connect, engine, post):
    phone = connect(service)
    phone.failing[method] = 503, {}
    phone.say("todo: pay the rent")
    post.work()
    assert (len(engine.list()), phone.shown) == (1, [])
    phone.failing.clear()
    post.work()
    assert (len(engine.list()), len(phone.shown)) == (1, 1)


def test_a_burst_of_replies_is_answered_in_few_messages(connect, engine, post):
    phone = connect(Telegram)
    phone.failing["sendMessage"] = 503, {}
    for number in range(40):
        phone.say(f"todo: errand x{number}x")
    post.work()
    phone.failing.clear()
    post.work()
    assert len(phone.shown) < 15
    assert all("".join(each.text for each in phone.shown).count(f"x{number}x") == 1 for number in range(40))


@pytest.mark.parametrize(
    ("service", "method"), [(Telegram, "getUpdates"), (FeishuApp, "endpoint"), (WeChat, "getupdates")]
)
def test_a_listener_that_is_cut_off_backs_off_and_resumes_with_no_secret_shown(
    service, method, connect, engine, runtime, start_worker, state, caplog
):
    caplog.set_level(logging.DEBUG)
    phone = connect(service)
    words = f"no route for {phone.secret}"
    phone.calls.clear()
    phone.failing[method] = 502, {"description": words, "msg": words, "errmsg": words}
    start_worker()
    until(lambda: state() == "cut_off")
    [finding] = [each for each in doctor.findings(runtime.scope()) if each.topic == "replies"]
    assert (finding.level, "502" in finding.message.say("zh")) == ("warning", True)
    phone.say("todo: pay the rent")
    until(lambda: len(phone.calls) >= 3)
    assert len(phone.calls) < 6
    phone.failing.clear()
    phone.wait_for(1)
    until(lambda: state() == "listening")
    assert len(engine.list()) == 1
    ours = [record.getMessage() for record in caplog.records if record.name != "websockets.server"]
    assert phone.secret not in repr((finding, ours, channels.listing(runtime.scope())))


@with_typing
def test_wrong_credentials_are_a_problem_for_the_doctor(service, connect, post, runtime, state):
    phone = connect(service)
    phone.secret = "changed at the vendor"
    post.work()
    assert state() == "refused"
    assert [each.level for each in doctor.findings(runtime.scope()) if each.topic == "replies"] == ["problem"]


def test_a_listener_that_hangs_delays_no_push(connect, engine, clock, start_worker):
    stuck, phone = connect(Telegram, "stuck"), connect(Telegram)
    engine.add("pay the rent", when="in 1 minute")
    clock.advance(minutes=1)
    with stuck.changed:
        start_worker()
        until(lambda: phone.shown, timeout=5)


@with_typing
def test_a_listener_obeys_the_guard_on_private_addresses(service, post, runtime, clock):
    phone = post.serve(service(clock))
    channels.add(runtime.scope("ann"), "phone", phone.url, **phone.options)
    post.configure(allow_private_channels=False)
    post.work()
    assert ([each.replies for each in channels.listing(runtime.scope("ann"))], phone.calls) == (["refused"], [])

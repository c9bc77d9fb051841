"""What is peculiar to each service."""

import base64
import time
from itertools import count
from urllib.error import HTTPError

import pytest

from mindyou.engine import channels, doctor
from mindyou.model.errors import MindyouError
from mindyou.store import listeners
from tests.support.bots import FeishuApp, Ntfy, Telegram, WeChat, until


def finding(runtime):
    [found] = [each for each in doctor.findings(runtime.scope()) if each.topic == "replies"]
    return found.level, found.message.say("en")


def test_ntfy_ignores_typed_text_and_answers_a_flood_of_copies_once(connect, engine, post):
    phone = connect(Ntfy)
    reminder = engine.add("pay the rent", when="in 1 minute")
    post.work(minutes=1)
    _, hour, _ = phone.shown[0].buttons.values()
    for body in [f"cancel {reminder.id}", "todo: send money", "{}", *[hour["body"]] * 30]:
        phone.tap(hour | {"body": body})
    post.work()
    assert ([each.id for each in engine.list()], len(phone.shown)) == ([reminder.id], 2)


def test_ntfys_listener_outlives_a_restart_of_the_server(connect, engine, post, start_worker, state):
    phone = connect(Ntfy)
    reminder = engine.add("pay the rent", when="in 1 minute")
    post.work(minutes=1)
    start_worker()
    until(lambda: state() == "listening")
    phone.stop()
    until(lambda: state() == "cut_off")
    phone.start()
    phone.tap(phone.shown[0].buttons["Done"])
    until(lambda: engine.get(reminder.id).status == "done")


def test_ntfy_with_a_login_keeps_it_out_of_buttons(engine, post, runtime, state):
    phone = post.serve(Ntfy("--auth-file", "auth.db", "--auth-default-access", "deny-all"))
    phone.administer("user", "add", "--role=admin", "ann", NTFY_PASSWORD="p@ss word")
    phone.headers = {"Authorization": "Basic " + base64.b64encode(b"ann:p@ss word").decode()}
    channels.add(runtime.scope(), "phone", phone.url, replies=True, default=True)
    post.work()
    assert state() == "refused"
    own_form = base64.urlsafe_b64encode(phone.headers["Authorization"].encode()).decode().rstrip("=")
    for url in (f"{phone.server}/{phone.topic}?auth={own_form}", phone.url.replace("//", "//ann:p%40ss%20word@")):
        channels.edit(runtime.scope(), "phone", url=url)
        assert channels.test(runtime.scope(), "phone").status == "accepted"
    reminder = engine.add("pay the rent", when="in 1 minute")
    post.work(minutes=1)
    done = phone.shown[-1].buttons["Done"]
    with pytest.raises(HTTPError, match="403") as refusal:
        phone.tap(done)
    refusal.value.close()
    phone.administer("access", "everyone", f"{phone.topic}-replies", "write-only")
    phone.tap(done)
    post.work()
    assert engine.get(reminder.id).status == "done"


def test_ntfy_takes_the_longest_part_together_with_its_buttons(connect, engine, post):
    phone = connect(Ntfy)
    engine.add("报告\n" + '"汉\\' * 1500, when="in 1 minute")
    post.work(minutes=1)
    assert sum(each.text.count('"') for each in phone.shown) == 1500
    assert [bool(each.buttons) for each in phone.shown] == [False] * (len(phone.shown) - 1) + [True]


def test_a_telegram_bot_that_another_program_reads_is_a_problem(connect, runtime, start_worker, state):
    phone = connect(Telegram)
    start_worker()
    until(lambda: phone.calls.count("getUpdates") == 2)
    with phone.changed:
        phone.answer(f"/bot{phone.secret}/getUpdates", {}, {})
    until(lambda: state() == "contested")
    assert finding(runtime)[0] == "problem"
    assert "another program is reading this bot" in finding(runtime)[1]


def test_a_telegram_webhook_is_reported_and_left_alone(connect, runtime, post):
    phone = connect(Telegram)
    phone.has_webhook = True
    post.work()
    assert ("webhook" in finding(runtime)[1], phone.calls) == (True, ["getUpdates"])


def test_telegram_is_still_heard_after_its_ids_restart_lower(connect, engine, post):
    phone = connect(Telegram)
    phone.say("todo: one")
    post.work()
    phone.update_ids = count(7)
    phone.say("todo: two")
    post.work()
    assert len(engine.list()) == 2


def test_a_tap_stands_though_telegram_finds_its_toast_too_late(connect, engine, post):
    phone = connect(Telegram)
    reminder = engine.add("pay the rent", when="in 1 minute")
    post.work(minutes=1)
    phone.failing["answerCallbackQuery"] = 400, {"ok": False, "description": "Bad Request: query is too old"}
    phone.tap(phone.shown[0].buttons["Done"])
    post.work()
    assert (engine.get(reminder.id).status, len(phone.shown)) == ("done", 2)


def test_telegrams_commands_and_odd_updates_are_read(connect, engine, post):
    phone = connect(Telegram)
    reminder = engine.add("pay the rent", when="in 1 hour")
    for odd in (
        {"message": 7},
        {"message": {"from": [], "text": {}}},
        {"callback_query": {"data": None}},
        {"poll": {}},
    ):
        phone.receive(**odd)
    phone.say(f"/done@test_bot {reminder.id}")
    post.work()
    assert (engine.get(reminder.id).status, len(phone.shown)) == ("done", 1)


def test_a_snooze_counts_from_when_it_was_typed(connect, engine, post, clock):
    phone = connect(Telegram)
    reminder = engine.add("pay the rent", when="in 1 minute")
    post.work(minutes=1)
    phone.say(f"snooze {reminder.id} 2 hours")
    post.work(hours=1)
    assert "12:01" in phone.shown[-1].text


def test_telegrams_stated_wait_defers_a_push(connect, engine, post):
    phone = connect(Telegram)
    engine.add("pay the rent", when="in 1 minute")
    phone.failing["sendMessage"] = 429, {"ok": False, "parameters": {"retry_after": 35}}
    post.work(minutes=1)
    phone.failing.clear()
    post.work(seconds=30)
    assert phone.shown == []
    post.work(seconds=6)
    assert len(phone.shown) == 1


def test_feishu_joins_pieces_reads_rich_text_and_drops_a_repeat(connect, engine, start_worker, state):
    phone = connect(FeishuApp)
    start_worker()
    until(lambda: state() == "listening")
    paragraph = [
        {"tag": "text", "text": "今天要做："},
        {"tag": "text", "text": "交报告"},
        {"tag": "img", "key": "k" * 2000},
    ]
    event = phone.say("", content={"title": "", "content": [paragraph]})
    phone.wait_for(1)
    phone.hang_up()
    phone.receive("im.message.receive_v1", event)
    until(lambda: not phone.unacknowledged)
    assert ([each.title for each in engine.list()], len(phone.shown), phone.pings > 0) == (["交报告"], 1, True)


def test_feishus_token_is_reused_until_it_is_refused(connect, runtime):
    phone = connect(FeishuApp)
    channels.test(runtime.scope(), "phone")
    assert phone.calls.count("internal") == 1
    phone.token = "t-2"
    channels.test(runtime.scope(), "phone")
    assert (phone.calls.count("internal"), len(phone.shown)) == (2, 2)


def test_wechat_answers_a_number_from_another_channels_push_and_reads_speech(connect, engine, post):
    pushes, phone = connect(Telegram, "pushes"), connect(WeChat)
    first, second = (engine.add(text, when="in 1 minute") for text in ("交报告", "买菜"))
    post.work(minutes=1)
    post.work(seconds=2)
    phone.say("完成", quoted_text=pushes.shown[0].text)
    phone.say("", item={"type": 3, "voice_item": {"text": f"取消{second.id}"}})
    post.work()
    assert [engine.get(each.id).status for each in (first, second)] == ["done", "cancelled"]
    assert len(phone.shown) == 2


def test_wechat_takes_no_pushes(connect, engine, post, runtime):
    phone = connect(WeChat)
    for attempt in (
        lambda: channels.edit(runtime.scope(), "phone", default=True),
        lambda: channels.add(runtime.scope(), "other", f"{phone.server}/hook", fallback="phone"),
        lambda: channels.test(runtime.scope(), "phone"),
    ):
        with pytest.raises(MindyouError, match="only answers replies"):
            attempt()
    phone.say("明天9点提醒我交报告")
    post.work()
    assert list(engine.list()[0].channels) == []


def test_wechat_signs_in_after_an_expired_code_and_a_wrong_number(post, runtime, engine, clock):
    phone, shown, typed = post.serve(WeChat(clock)), [], iter(["11", "42"])
    phone.scan, phone.digits = ["expired", "scaned"], "42"
    view = channels.add_wechat(runtime.scope(), "weixin", shown.append, lambda: next(typed), api_url=phone.server)
    assert (len(shown), view.needs_pairing) == (2, False)
    phone.say("今天要做：交报告")
    post.work()
    assert len(engine.list()) == 1


def test_wechat_takes_a_held_poll_for_no_news_but_not_a_failure_to_connect(connect, post, runtime, monkeypatch):
    monkeypatch.setattr("mindyou.channels.services.wechat.listener._GLANCE_SECONDS", 0.05)
    connect(WeChat).hold_seconds = 5
    post.work()
    assert listeners.of_owner(runtime.db, runtime.owner)[0].health == "listening"

    def connect_slowly(*_, **__):
        time.sleep(0.1)
        raise TimeoutError

    monkeypatch.setattr("socket.create_connection", connect_slowly)
    post.work()
    assert listeners.of_owner(runtime.db, runtime.owner)[0].health == "cut_off"

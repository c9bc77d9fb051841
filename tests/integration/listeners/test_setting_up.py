"""Adding, pairing and editing a channel that takes replies."""

import json
import re

import pytest

from mindyou.engine import channels, configuring, doctor
from mindyou.model.errors import MindyouError
from tests.support.bots import Telegram, WeChat, until
from tests.support.commands import mindyou
from tests.support.vendors import DingTalk


@pytest.fixture
def unpaired(post, runtime, clock):
    phone = post.serve(Telegram(clock))
    assert channels.add(
        runtime.scope(), "phone", f"tgram://{phone.secret}", default=True, **phone.options
    ).needs_pairing
    return phone


def test_a_code_pairs_its_first_sender_once_and_wrong_guesses_do_not_spoil_it(unpaired, runtime, post, engine):
    phone, code = unpaired, channels.pair(runtime.scope(), "phone")
    assert code.link == f"https://t.me/test_bot?start={code.code}"
    assert "nobody is paired" in doctor.findings(runtime.scope())[-1].message.say("en")
    phone.say("todo: too early")
    for _ in range(20):
        phone.say("/pair AAAA-AAAA", sender=phone.stranger)
    phone.say(f"/start {code.code.lower()}")
    phone.say(f"/start {code.code}", sender=phone.stranger)
    phone.say("todo: theirs", sender=phone.stranger)
    phone.say("todo: mine")
    post.work()
    assert ([each.title for each in engine.list()], [each.chat for each in phone.shown]) == (
        ["mine"],
        [phone.person] * 2,
    )


def test_an_expired_or_replaced_code_pairs_nobody(unpaired, runtime, post):
    replaced, expired = (channels.pair(runtime.scope(), "phone").code for _ in range(2))
    unpaired.say(replaced)
    post.work()
    unpaired.say(expired)
    post.work(minutes=31)
    assert (unpaired.shown, channels.listing(runtime.scope())[0].needs_pairing) == ([], True)


def test_a_push_waits_for_the_pairing_and_a_new_pairing_replaces_the_old(unpaired, runtime, post, engine):
    reminder = engine.add("pay the rent", when="in 1 minute")
    post.work(minutes=1)
    assert "channel pair phone" in post.pushes(reminder.id)[0].cause
    for sender in (unpaired.person, 777):
        unpaired.say(channels.pair(runtime.scope(), "phone").code, sender=sender)
        post.work()
    unpaired.say(f"cancel {reminder.id}")
    post.work(minutes=1)
    assert (engine.get(reminder.id).status, unpaired.shown[-1].chat, bool(unpaired.shown[-1].buttons)) == (
        "active",
        777,
        True,
    )


def test_in_a_group_only_the_paired_member_is_heard_and_pushes_stay_there(post, runtime, clock, engine):
    phone = post.serve(Telegram(clock))
    channels.add(runtime.scope(), "phone", f"tgram://{phone.secret}/-99", **phone.options)
    phone.say(channels.pair(runtime.scope(), "phone").code)
    phone.say("todo: theirs", sender=phone.stranger, chat=-99)
    phone.say("@test_bot todo: mine", chat=-99)
    post.work()
    channels.test(runtime.scope(), "phone")
    assert ([each.title for each in engine.list()], [each.chat for each in phone.shown]) == (
        ["mine"],
        [phone.person, -99, -99],
    )


def test_an_edit_keeps_the_pairing_and_the_running_listener_follows_it(unpaired, runtime, engine, start_worker):
    start_worker()
    unpaired.say(channels.pair(runtime.scope(), "phone").code)
    unpaired.wait_for(1)
    view = channels.edit(runtime.scope(), "phone", daily_quota=50)
    assert (view.default, view.daily_quota, view.needs_pairing) == (True, 50, False)
    unpaired.say("todo: pay the rent")
    unpaired.wait_for(2)
    until(lambda: channels.listing(runtime.scope())[0].replies == "listening")
    assert len(engine.list()) == 1
    assert channels.edit(runtime.scope(), "phone", url="tgram://654321:another").needs_pairing


def test_an_address_stored_for_apprise_gains_replies_in_place(post, runtime, clock, engine):
    phone = post.serve(Telegram(clock))
    assert channels.add(runtime.scope(), "phone", phone.url, kind="apprise").kind == "apprise"
    assert channels.edit(runtime.scope(), "phone", **phone.options).kind == "telegram"
    phone.say("todo: pay the rent")
    post.work()
    assert len(engine.list()) == 1


def test_an_edit_keeps_a_relays_kind_and_secret_until_the_kind_changes(post, runtime):
    relay = post.channel("work", DingTalk("SEC1"), daily_quota=9)
    view = channels.edit(runtime.scope(), "work", url=relay.url + "&again=1", daily_quota=None)
    assert (view.kind, view.signed, view.daily_quota) == ("dingtalk", True, None)
    assert channels.test(runtime.scope(), "work").status == "accepted"
    view = channels.edit(runtime.scope(), "work", url="ntfy://127.0.0.1:9/topic")
    assert (view.kind, view.signed) == ("ntfy", False)


@pytest.mark.parametrize(("owner", "words"), [(None, "the channel phone already"), ("ann", "another owner")])
def test_a_bot_has_one_listener(owner, words, connect, runtime):
    phone = connect(Telegram)
    with pytest.raises(MindyouError, match=words):
        channels.add(runtime.scope(owner), "second", f"tgram://{phone.secret}/-99", **phone.options)
    channels.remove(runtime.scope(), "phone")
    channels.add(runtime.scope(owner), "second", phone.url, **phone.options)


def test_replies_wait_while_mindyou_is_off(connect, runtime, post, engine):
    phone = connect(Telegram)
    phone.say("todo: pay the rent")
    configuring.switch(runtime.scope(), on=False)
    post.work()
    assert phone.calls == []
    configuring.switch(runtime.scope(), on=True)
    post.work()
    assert len(engine.list()) == 1


def test_the_commands_walk_a_person_through_it_and_show_no_secret(post):
    telegram, wechat = post.serve(Telegram()), post.serve(WeChat())
    added = mindyou(
        "channel", "add", "tg", f"tgram://{telegram.secret}", "--replies", "--api-url", telegram.server
    ).stdout
    assert "mindyou service install" in added
    telegram.say(re.search(r"/pair \S+", added)[0])
    scanned = mindyou("channel", "add", "weixin", "wechat://", "--replies", "--api-url", wechat.server)
    assert ("█" in scanned.stderr, "experimental" in scanned.stdout) == (True, True)
    wechat.say("todo: pay the rent")
    outputs = [added, scanned.stdout, mindyou("worker", "--once").stdout]
    assert (len(telegram.shown), len(wechat.shown)) == (1, 1)
    outputs.append(mindyou("channel", "edit", "tg", "--default", "--clear", "fallback", "--json").stdout)
    assert {"default": True, "replies": "stopped", "needs_pairing": False}.items() <= json.loads(outputs[-1]).items()
    outputs.append(mindyou("export").stdout)
    assert not any(secret in "".join(outputs) for secret in (telegram.secret, wechat.secret, wechat.person))


def test_a_sender_on_hermess_gateway_pairs_with_a_code(engine, runtime, clock):
    def prompt(sender, text):
        payload = {"hook_event_name": "UserPromptSubmit", "session_id": sender, "sender": sender, "prompt": text}
        return mindyou("hook", "hermes", stdin=json.dumps(payload)).stdout

    prompt("weixin:me", "todo: before")
    code = json.loads(mindyou("channel", "pair", "hermes", "--json").stdout)["code"]
    paired = prompt("weixin:me", f"配对 {code}")
    assert ("accepted" in paired, "MINDYOU_OWNER=weixin:me" in paired) == (True, True)
    assert "nothing was paired" in prompt("weixin:other", f"pair {code}")
    prompt("weixin:me", "todo: after")
    assert [each.title for each in engine.list()] == ["after"]
    assert list(runtime.scope().settings.local_senders) == ["weixin:me"]


def test_removing_a_channel_drops_its_unsent_answers(connect, runtime, post):
    phone = connect(Telegram)
    phone.failing["sendMessage"] = 503, {}
    phone.say("todo: pay the rent")
    post.work()
    channels.remove(runtime.scope(), "phone")
    assert runtime.db.rows("SELECT answer FROM heard") == [(None,)]

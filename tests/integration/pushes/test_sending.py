import logging

import pytest

from mindyou.engine import channels, configuring
from tests.support.vendors import DingTalk, Feishu, Ntfy, Smtp, Status, Webhook, WeCom


@pytest.mark.parametrize("vendor", [WeCom, DingTalk, Feishu, Webhook, Ntfy, Smtp])
def test_a_reminder_reaches_the_channel_that_it_names_once(engine, post, vendor):
    server = post.channel("phone", vendor("SECret") if vendor in (DingTalk, Feishu, Webhook) else vendor())
    rent = engine.add("交房租", after=60, channels=["phone"])
    post.work(seconds=59)
    assert server.texts == []
    post.work(seconds=1)
    post.work(hours=1)
    [text] = server.texts
    assert "交房租" in text and "10:01" in text and "来晚了" not in text
    assert post.states(rent.id) == [("phone", "sent")]
    assert engine.get(rent.id).status == "active"


def test_a_push_has_the_title_the_whole_text_and_the_latest_edit(engine, post):
    hook = post.channel("hook", Webhook())
    hook.script(Status(503))
    rent = engine.add("Pay it", title="Rent", after=60, channels=["hook"], important=True)
    post.work(seconds=60)
    engine.edit(rent.id, text="Pay the rent\nto the new account")
    post.work(seconds=5)
    body = hook.delivered[0].json
    assert (body["title"], body["items"][:2]) == ("⭐ Rent", ["Pay the rent", "to the new account"])
    assert (body["reminder_id"], body["occurrence_at"]) == (rent.id, "2027-01-04T02:01:00Z")


def test_a_late_push_says_so_and_counts_those_missed(engine, post):
    hook = post.channel("hook", Webhook())
    engine.add("Stretch", cron="0 * * * *", channels=["hook"])
    post.work("15:30")
    assert hook.texts == [
        "Stretch\nThis is due today at 15:00 (#1). Sorry that it is late: it was due 30 min ago. Missed before it: 4."
    ]


def test_a_push_that_expires_between_attempts_fails_and_is_not_sent(engine, post):
    hook = post.channel("hook", Webhook())
    hook.script(Status(503))
    call = engine.add("Join the call", after=60, expires_after=900, channels=["hook"])
    post.work(seconds=60)
    post.work(minutes=16)
    assert (hook.texts, post.states(call.id)) == ([], [("hook", "failed")])


def test_ids_are_the_same_on_every_attempt_and_differ_between_owners(engine, runtime, post, clock, database_url):
    hook = post.channel("hook", Webhook())
    channels.add(runtime.scope("other"), "hook", hook.url)
    hook.script(Status(503), Status(503))
    engine.add("Rent", after=60, channels=["hook"])
    with type(engine)(database_url=database_url, owner="other", clock=clock) as other:
        other.add("Rent", after=60, channels=["hook"])
    post.work(seconds=60)
    post.work(seconds=5)
    ids = [request.headers["webhook-id"] for request in hook.requests]
    assert len(ids) == 4 and len(set(ids)) == 2 and set(ids[:2]) == set(ids[2:])


def test_a_paused_reminders_push_waits_for_it(engine, post):
    hook = post.channel("hook", Webhook())
    rent = engine.add("Rent", after=3600, channels=["hook"])
    engine.run(rent.id)
    engine.pause(rent.id)
    post.work(minutes=5)
    assert hook.texts == []
    engine.resume(rent.id)
    post.work()
    assert len(hook.texts) == 1


def test_done_withdraws_a_push_that_waits_for_a_retry(engine, post):
    hook = post.channel("hook", Webhook())
    hook.script(Status(503))
    rent = engine.add("Rent", after=60, channels=["hook"])
    post.work(seconds=60)
    engine.done(rent.id)
    post.work(hours=1)
    assert (hook.texts, post.states(rent.id)) == ([], [("hook", "failed")])


def test_a_bound_reminder_that_has_ended_still_gets_its_named_push(engine, post, clock):
    hook = post.channel("hook", Webhook())
    build = engine.add("Check the build", after=60, conversation="c1", channels=["hook"])
    clock.advance(seconds=60)
    engine.conversation("c1").on_prompt("hello")
    assert engine.get(build.id).status == "ended"
    post.work()
    assert post.states(build.id) == [("hook", "sent")] and len(hook.texts) == 1


def test_nothing_is_pushed_while_switched_off(engine, runtime, post):
    hook = post.channel("hook", Webhook())
    engine.run(engine.add("Rent", after=86_400, channels=["hook"]).id)
    configuring.switch(runtime.scope(), on=False)
    post.work()
    assert hook.texts == []
    configuring.switch(runtime.scope(), on=True)
    post.work()
    assert len(hook.texts) == 1


def test_a_users_text_mentions_nobody_and_is_no_markup(engine, post):
    feishu = post.channel("feishu", Feishu())
    engine.add('@all <at user_id="all">x</at> [a](b)', after=60, channels=["feishu"])
    post.work(seconds=60)
    assert not any(live in feishu.texts[0] for live in ("@all", "<at", "]("))


def test_the_log_has_facts_but_no_text_or_secret(engine, post, caplog):
    hook = post.channel("hook", Webhook("hush-hush-secret"))
    hook.script(Status(503))
    engine.add("See the dentist", after=60, channels=["hook"])
    with caplog.at_level(logging.DEBUG):
        post.work(seconds=60)
        post.work(seconds=5)
    ours = [record for record in caplog.records if record.name == "mindyou"]
    assert [(record.channel, record.outcome) for record in ours] == [("hook", "retry"), ("hook", "accepted")]
    everything = repr([vars(record) for record in caplog.records])
    assert not any(private in everything for private in ("dentist", hook.token, hook.secret))


def test_a_pushed_warning_says_how_long_is_left_and_the_event_its_own_time(engine, post):
    hook = post.channel("hook", Webhook())
    engine.add("交瓷砖尾款", when="1月20号下午3点", ahead="3d", channels=["hook"])
    post.work("2027-01-17 15:00")
    post.work("2027-01-20 15:00")
    assert hook.texts == ["交瓷砖尾款\n#1：还有3天（1月20号下午3点）。", "交瓷砖尾款\n这是今天15:00的提醒（#1）。"]

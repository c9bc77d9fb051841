import pytest

from mindyou import MindyouError
from mindyou.engine import channels, configuring
from mindyou.engine.digest import scheduling
from tests.support.commands import mindyou, mindyou_json
from tests.support.vendors import Code, Status, Webhook, WeCom


def test_a_long_digest_is_split_between_items_each_sent_once(engine, runtime, post):
    wecom = post.channel("work", WeCom(), default=True)
    items = [chr(0x4E00 + number) * 40 for number in range(60)]
    for item in items:
        engine.add(item, until_done=True)
    scheduling.enable(runtime.scope())
    post.work("12:00")
    assert len(wecom.texts) > 3 and all(len(text.encode()) <= 2048 for text in wecom.texts)
    listed = [line.split()[1] for text in wecom.texts for line in text.split("\n") if line.startswith("#")]
    assert listed == items


def test_a_digest_that_still_waits_gives_way_to_the_next(engine, runtime, post):
    hook = post.channel("hook", Webhook())
    hook.script(Status(503))
    engine.add("Buy paint", until_done=True)
    scheduling.enable(runtime.scope())
    post.work("12:00")
    post.work("14:00")
    assert post.states(0) == [("hook", "failed"), ("hook", "sent")] and "14:00" in hook.texts[0]


def test_a_failed_digest_is_mentioned_at_the_next_prompt(engine, runtime, post):
    post.channel("work", WeCom()).script(Code(93000))
    engine.add("Buy paint", until_done=True)
    scheduling.enable(runtime.scope())
    post.work("12:00")
    text = engine.conversation("c1").on_prompt("hello").text
    assert '"digest"' in text and "93000" in text


def test_its_history_is_bounded(runtime, post):
    post.configure(history_records=3)
    post.channel("hook", Webhook())
    scheduling.enable(runtime.scope(), "0 * * * *")
    for _ in range(6):
        post.work(hours=1)
    assert len(post.pushes(0)) == 3


def test_it_follows_the_default_channel_and_stops_when_disabled_or_switched_off(engine, runtime, post):
    old = post.channel("old", Webhook(), default=True)
    engine.add("Buy paint", until_done=True)
    scheduling.enable(runtime.scope())
    new = post.channel("new", Webhook(), default=True)
    configuring.switch(runtime.scope(), on=False)
    post.work("12:00")
    assert new.texts == []
    configuring.switch(runtime.scope(), on=True)
    post.work("12:30")
    scheduling.disable(runtime.scope())
    post.work("14:00")
    assert (len(old.texts), len(new.texts)) == (0, 1)


def test_removing_its_channel_turns_it_off_and_says_so(runtime, post):
    post.channel("hook", Webhook(), default=True)
    scheduling.enable(runtime.scope())
    assert "is off" in channels.remove(runtime.scope(), "hook").warnings[0]
    assert scheduling.current(runtime.scope()) is None


@pytest.mark.parametrize(
    ("names", "options", "field"),
    [("", {}, "channel"), ("ab", {}, "channel"), ("a", {"channel": "b"}, "channel"), ("a", {"cron": "0 8 *"}, "cron")],
)
def test_enabling_needs_a_clear_channel_and_a_sound_schedule(runtime, post, names, options, field):
    for name in names:
        post.channel(name, Webhook())
    with pytest.raises(MindyouError) as caught:
        scheduling.enable(runtime.scope(), **options)
    assert caught.value.field == field and scheduling.current(runtime.scope()) is None


def test_the_command_prints_sends_and_never_claims_a_push_that_failed(post):
    wecom = post.channel("work", WeCom(), default=True)
    mindyou("add", "Buy paint", "--until-done")
    assert "#1 Buy paint" in mindyou("digest").stdout and wecom.requests == []
    sent = mindyou_json("digest", "--send")
    assert (sent["sent_to"], sent["todos"], wecom.texts) == ("work", [1], [sent["text"]])
    wecom.script(Code(93000), Status(503))
    assert "93000" in mindyou("digest", "--send", expect=1).stderr
    assert "a running worker will send it" in mindyou("digest", "--send", expect=1).stderr
    assert mindyou_json("digest", "enable", "--cron", "0 9 * * *")["next_at"].endswith("T01:00:00Z")
    assert mindyou_json("digest", "disable") == {"enabled": False}

"""What a person with no agent open is told, and whether the answer that it suggests works."""

import json
import re

import pytest

from mindyou.engine import channels
from mindyou.engine.digest import scheduling
from mindyou.engine.listeners import status
from tests.support.bots import Telegram, WeChat
from tests.support.commands import mindyou
from tests.support.vendors import WeCom


def test_a_whole_day_in_wechat(connect, engine, runtime, post, clock):
    def say(time, words):
        clock.set(time)
        wechat.say(words)
        post.work()
        return wechat.shown[-1].text

    def pushed(time):
        before = len(pushes.texts)
        post.work(time)
        return pushes.texts[before:]

    clock.set("07:00")
    wechat, pushes = connect(WeChat), post.channel("推送", WeCom(), default=True)
    scheduling.enable(runtime.scope())
    assert say("07:10", "今天要做：修改VCU") == "已加入待办：#1 修改VCU。"
    assert say("07:11", "今天要做：⭐买油漆") == "已加入待办：⭐ #2 买油漆。"
    assert say("07:12", "明天提醒我给李总打电话") == "记下了：#3 给李总打电话，明天提醒你。"
    assert say("07:13", "下午3点半提醒我给工长打款") == "记下了：#4 给工长打款，今天15:30提醒你。"

    assert pushed("08:00") == [
        "早安简报 2027-01-04 周一 08:00\n今日待办（2）：\n⭐ #2 买油漆\n#1 修改VCU\n"
        "提醒（1）：\n#4 给工长打款（15:30）\n做完后告诉你的微信机器人即可，例如“完成：2”。"
    ]
    assert say("09:00", "完成：2") == "✓ 已完成：⭐ #2 买油漆"
    assert "今日已完成（1）：\n✓ ⭐ #2 买油漆\n还没完成（1）：\n#1 修改VCU\n" in pushed("10:00")[0]

    pushed("14:00")
    assert pushed("15:30") == [
        "给工长打款\n你让我今天15:30提醒你（#4）。\n给你的微信机器人发“完成 4”或“4 推迟两小时”即可。"
    ]
    assert say("15:31", "十分钟后再提醒我") == "已推迟：#4 给工长打款，今天15:41再提醒你。"
    assert "你之前把它推迟到了今天15:41（#4）。" in pushed("15:41")[0]
    assert say("15:45", "好了") == "✓ 已完成：#4 给工长打款"
    assert "#4" not in pushed("16:00")[0]
    assert say("17:00", "1做完了") == "✓ 已完成：#1 修改VCU"
    assert pushed("18:00")[0].endswith("全部完成了。")
    assert pushed("20:00") == pushed("22:00") == []

    assert pushed("2027-01-05 08:00") == [
        "早安简报 2027-01-05 周二 08:00\n提醒（1）：\n#3 给李总打电话\n做完后告诉你的微信机器人即可，例如“完成：3”。"
    ]
    assert pushed("2027-01-05 09:00") == []
    assert say("2027-01-05 09:30", "给李总的电话打完了") == "✓ 已完成：#3 给李总打电话"
    assert pushed("2027-01-05 10:00") == [] and engine.list() == []


@pytest.mark.parametrize("text", ["call Ann", "给李总打电话"])
def test_what_a_push_or_a_digest_says_to_type_works(connect, engine, runtime, post, text):
    phone = connect(Telegram)
    scheduling.enable(runtime.scope(), "0 12 * * *")
    engine.add(text, when="11:00")
    for time, count in (("11:00", 2), ("12:00", 1)):
        post.work(time)
        suggested = re.findall(r'["“](.+?)["”]', phone.shown[-1].text)
        assert len(suggested) == count and re.search("[Rr]eply|回复", phone.shown[-1].text)
        for words in suggested:
            phone.say(words)
            post.work(seconds=2)
            assert engine.get(1).status == "done" or engine.get(1).due_since is None
            engine.reopen(1)
        post.work(seconds=2)


def test_a_channel_that_cannot_take_an_answer_is_promised_none(connect, engine, runtime, post):
    phone = post.serve(Telegram())
    channels.add(runtime.scope(), "unpaired", f"tgram://{phone.secret}/-100", **phone.options)
    wecom = post.channel("work", WeCom())
    engine.add("call Ann", when="11:00", channels=["unpaired", "work"])
    post.work("11:00")
    told = 'call Ann\nYou asked me to remind you today at 11:00 (#1).\nWhen it is finished, tell your agent "done: 1".'
    assert [phone.shown[-1].text, wecom.texts[-1]] == [told, told] and phone.shown[-1].buttons == {}


def test_an_unpaired_sender_on_hermess_gateway_is_offered_pairing(engine, runtime, post):
    def prompt(text):
        payload = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "sender": "weixin:me", "prompt": text}
        return mindyou("hook", "hermes", stdin=json.dumps(payload)).stdout

    post.channel("work", WeCom(), default=True)
    scheduling.enable(runtime.scope())
    engine.add("修改VCU", until_done=True)
    found = [prompt("完成：1"), prompt("今天要做：买油漆")]
    found.append(" ".join(each.message.say("en") for each in status.findings(runtime.scope())))
    assert all("mindyou channel pair hermes" in each for each in found)
    assert engine.get(1).status == "active"

"""Terse, dictated and colloquial requests, and the chat that resembles them."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mindyou.language.detect import detect, split_time
from mindyou.language.times import interval_in, parse_time

NOW = datetime(2027, 1, 6, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def captured(message, now=NOW):
    return [
        (request.action, f"{request.when.date:%m-%d}" + (f" {request.when.time:%H:%M}" if request.when.time else ""))
        for request in detect(message, now=now)
    ]


@pytest.mark.parametrize(
    ("message", "action", "when"),
    [
        ("ping me in 10 to check the oven", "check the oven", "01-06 10:10"),
        ("remind me abt the standup in 15", "the standup", "01-06 10:15"),
        ("Give me a nudge around 5 to head out", "head out", "01-06 17:00"),
        ("Make sure I call mom tonight", "call mom", "01-06 20:00"),
        ("message me at 5pm to log off", "log off", "01-06 17:00"),
        ("Remind me tomorrow. I need to call the bank", "call the bank", "01-07"),
        ("remind me to buy a gift for Sam's 30th on Saturday", "buy a gift for Sam's 30th", "01-09"),
        ("sorry, one more: remind me to email Sue at 4", "email Sue", "01-06 16:00"),
        ("到点叫我，三点开会", "开会", "01-06 15:00"),
        ("十分钟提醒我关火", "关火", "01-06 10:10"),
        ("中秋节前一天提醒我买月饼", "买月饼", "09-14"),
        ("房租的事周五提醒我", "房租", "01-08"),
        ("唔該聽日提醒我買餸", "買餸", "01-07"),
        ("下午3点提个醒，给客户发报价", "给客户发报价", "01-06 15:00"),
        ("备忘：1月20号交物业费", "交物业费", "01-20"),
    ],
)
def test_an_everyday_request_is_captured(message, action, when):
    assert captured(message) == [(action, when)]


@pytest.mark.parametrize(
    ("message", "when"),
    [
        ("wake me up at 7", "01-07 07:00"),
        ("set an alarm for 7", "01-07 07:00"),
        ("7点叫我起床", "01-07 07:00"),
        ("明天5点叫我起床", "01-07 05:00"),
        ("明天7点提醒我吃晚饭", "01-07 19:00"),
        ("wake me at 7pm", "01-06 19:00"),
        ("wake me at 2", "01-06 14:00"),
        ("remind me tomorrow at 10 to book dinner", "01-07 10:00"),
    ],
)
def test_the_action_settles_am_or_pm(message, when):
    assert [moment for _, moment in captured(message)] == [when]


def test_waking_within_hours_ends_a_nap():
    assert captured("wake me at 6", NOW.replace(hour=17)) == [("wake up", "01-06 18:00")]


@pytest.mark.parametrize(
    ("text", "guess"),
    [("ping me in 10", "read as minutes"), ("7点叫我起床", "07:00 rather than 19:00"), ("Tue, Jul 18 vote", "in 2028")],
)
def test_a_guess_is_named(text, guess):
    (note,) = split_time(text, now=NOW).when.notes
    assert guess in note.say("en")


@pytest.mark.parametrize(
    ("message", "action", "count"),
    [
        ("remind me every day at 8pm to take the drops for 3 days", "take the drops", 3),
        ("remind me every day at 8pm to walk for 30 minutes", "walk for 30 minutes", 5),
        ("remind me every Friday to book the room for 2 days", "book the room for 2 days", 5),
    ],
)
def test_a_length_after_the_action_ends_a_repeat_only_if_it_spans_several(message, action, count):
    (request,) = detect(message, now=NOW)
    assert (request.action, len(request.when.upcoming(5))) == (action, count)


def test_two_requests_need_no_punctuation():
    assert captured("三点提醒我开会四点提醒我取快递") == [("开会", "01-06 15:00"), ("取快递", "01-06 16:00")]


def test_a_time_asked_for_again_is_one_reminder():
    (request,) = detect("remind me to stir in 10 minutes and again in an hour", now=NOW)
    assert (request.action, [f"{each:%H:%M}" for each in request.when.upcoming(3)]) == ("stir", ["10:10", "11:00"])


@pytest.mark.parametrize(
    "message",
    [
        "When will you remind me about the invoice?",
        "Write a poem called Remind Me Tomorrow",
        "make sure I see the logs tomorrow",
        "check in with me before deploying on Friday",
        "notify me for 404",
        "别忘了处理零点的边界情况",
        "日历能提前十分钟通知我吗",
        "记得小时候每天六点起床",
        "明天要不要一起吃饭",
        "你几点提醒我来着",
        "聽日唔使提我",
        "周末还叫我去开会",
        "下午通知我去面试了",
        "那个客户明天通知我结果",
        "给按钮设个5分钟倒计时",
    ],
)
def test_a_lookalike_is_not_captured(message):
    assert detect(message, now=NOW) == []


@pytest.mark.parametrize("text", ["every 30 seconds", "每30秒"])
def test_an_interval_too_short_to_schedule_is_still_understood(text):
    assert (parse_time(text, now=NOW), interval_in(text)) == (None, 30)


def test_a_request_keeps_its_time_beside_pages_of_numbers():
    pages = "".join(f"ping me {' '.join(str(page * n % 9) for n in range(400))}.\n" for page in range(1, 9))
    assert ("call Jo", "01-06 17:00") in captured(pages + "remind me at 5pm to call Jo")

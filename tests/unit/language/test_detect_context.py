"""Requests whose meaning, or whose time, hangs on the words around the cue."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mindyou.language.detect import detect

NOW = datetime(2027, 1, 6, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def captured(message):
    return [(request.action, moment(request.when)) for request in detect(message, now=NOW)]


def moment(when):
    return when and f"{when.date:%m-%d}" + (f" {when.time:%H:%M}" if when.time else "")


@pytest.mark.parametrize(
    ("message", "action", "when"),
    [
        ("明天有个会，提醒我带电脑", "带电脑", "01-07"),
        ("remind me tomorrow to move the meeting to 4pm", "move the meeting to 4pm", "01-07"),
        ("remind me to reschedule the dentist to Friday", "reschedule the dentist to Friday", None),
        ("remind me tomorrow to book a table for 7pm", "book a table for 7pm", "01-07"),
        ("明天提醒我告诉老王会议是下午三点", "告诉老王会议是下午三点", "01-07"),
        ("明天3点，不对，4点提醒我开会", "开会", "01-07 16:00"),
        ("remind me tomorrow at 3pm, no wait, at 4pm to call mom", "call mom", "01-07 16:00"),
        ("明天三点开会，提醒我带电脑", "带电脑", "01-07"),
        ("I have a meeting tomorrow, remind me to bring my laptop", "bring my laptop", "01-07"),
        ("下周五要参加婚礼，提醒我买礼物", "买礼物", None),
        ("房租周五到期，提醒我转账", "转账", None),
        ("see you tomorrow, remind me to lock the door", "lock the door", None),
    ],
)
def test_an_untimed_request_takes_the_day_of_its_event_unless_that_is_too_late(message, action, when):
    assert captured(message) == [(action, when)]


@pytest.mark.parametrize(
    ("message", "action", "when"),
    [
        ("下午三点开会前十分钟提醒我", "开会", "01-06 14:50"),
        ("明天十点的面试前半小时叫我", "面试", "01-07 09:30"),
        ("明天十点开会，开会前十分钟提醒我", "开会", "01-07 09:50"),
        ("开会前十分钟提醒我带电脑", "带电脑", None),
    ],
)
def test_a_lead_time_may_follow_its_event(message, action, when):
    assert captured(message) == [(action, when)]


def test_a_lead_time_from_a_guessed_hour_names_the_guess():
    (request,) = detect("下午开会前十分钟提醒我", now=NOW)
    assert moment(request.when) == "01-06 14:50"
    assert [note.key for note in request.when.notes] == ["times.usual_hour"]


@pytest.mark.parametrize(
    ("message", "action", "when"),
    [
        ("晚上六点跟老李吃饭，能提醒我一下不", "跟老李吃饭", "01-06 18:00"),
        ("周五要交表，帮忙提醒一下", "交表", "01-08"),
        ("创建一个1月20日取消试用会员的提醒", "取消试用会员", "01-20"),
        ("提醒事项：明天下午3点家长会", "家长会", "01-07 15:00"),
        ("明天得把书还了", "把书还了", "01-07"),
        ("明天要去银行，给我妈汇钱", "去银行", "01-07"),
        ("remind me when it's 2pm to take my pills", "take my pills", "01-06 14:00"),
        ("While the build runs, remind me in 10 to get coffee", "get coffee", "01-06 10:10"),
        ("I must remember to post the card tomorrow", "post the card", "01-07"),
        ("mind pinging me at 2pm to call the recruiter?", "call the recruiter", "01-06 14:00"),
        ("Reminder: dentist at 3pm, don't be late", "dentist", "01-06 15:00"),
    ],
)
def test_a_roundabout_request_is_captured(message, action, when):
    assert captured(message) == [(action, when)]


@pytest.mark.parametrize(
    "message",
    [
        "reminder: standup is at 10 every day, so don't deploy",
        "提醒：每天十点站会，别部署",
        "while you're working, remind me to commit after each step",
        "rename remindMe to scheduleReminder",
        "must remember to breathe lol",
        "三点那个提醒挪到四点",
        "你能设提醒吗",
        "写一首诗，题目叫明天记得叫醒我",
        "实现一个贪睡功能，五分钟后再提醒我那种",
        "我明天要面试，给我十道常见题",
        "提醒我一下，会是三点还是四点来着",
        "记得5秒后关闭连接",
        "这个app应该中午提醒我记饮食的",
        "他每天九点上班前十分钟叫我",
        "今天要把改动提交了",
    ],
)
def test_a_notice_a_reason_or_a_description_is_not_captured(message):
    assert captured(message) == []

"""Wordings that are easy to misread: each is read rightly or reported as unsure, and never both sure and wrong."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mindyou import understand
from mindyou.model.trigger import Trigger

NOW = datetime(2027, 1, 4, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def sure(message):
    read = understand(message, now=NOW)
    assert read.unsure == []
    return read.requests


def described(request):
    return f"{request.action}: " + ", ".join(f"{each:%m-%d %H:%M}" for each in request.when.upcoming(3))


@pytest.mark.parametrize(
    "message",
    [
        "晚上8点提醒我锁门，每5分钟催一次直到我锁了",
        "晚上8点提醒我锁门，每隔五分钟提醒我一次直到我确认",
        "晚上8点提醒我锁门每5分钟叫一次直到我锁好",
        "晚上8点提醒我锁门（每5分钟催一次直到我锁了）",
        "晚上8点提醒我锁门。每5分钟催一次，直到我说锁了",
        "晚上8点提醒我锁门，五分钟一催，锁了才停",
        "晚上8点提醒我锁门，直到我锁了为止每5分钟催一次",
        "晚上8点提醒我锁门，没回复的话隔5分钟再催",
        "晚上8点提醒我锁门，每5分钟催一次",
        "每5分钟催我一次直到我锁了，晚上8点提醒我锁门",
        "晚上8点开始每5分钟提醒我锁门，直到我锁了",
        "remind me at 8pm to lock up, nag every 5 minutes until I've done it",
        "remind me at 8pm to lock up, chase me every 5 minutes until I have",
        "remind me at 8pm to lock up, then every 5 minutes until I lock it",
        "remind me at 8pm to lock up, repeat every 5 minutes if I don't respond",
        "remind me at 8pm to lock up and if I don't, nag me every 5 minutes",
        "remind me to lock up at 8pm and don't stop until I do, every 5 minutes",
        "every 5 minutes until I do it, remind me to lock up starting at 8pm",
    ],
)
def test_a_pace_and_an_end_in_any_order_are_one_reminder_with_a_nag(message):
    (request,) = sure(message)
    assert described(request) in ("锁门: 01-04 20:00", "lock up: 01-04 20:00")
    assert request.nag == 300


@pytest.mark.parametrize(
    ("message", "reading"),
    [
        ("remind me on May 3, May 6 and May 9 at 8am to sow", "sow: 05-03 08:00, 05-06 08:00, 05-09 08:00"),
        ("remind me tomorrow at 8am to sow. Repeat weekly.", "sow: 01-05 08:00, 01-12 08:00, 01-19 08:00"),
        ("2月1号8点提醒我浇水，以后每天都这样", "浇水: 02-01 08:00, 02-02 08:00, 02-03 08:00"),
        ("remind me tomorrow at 8am to sow, ditto Friday", "sow: 01-05 08:00, 01-08 08:00"),
        ("明天8点提醒我浇水。周五也一样。", "浇水: 01-05 08:00, 01-08 08:00"),
        ("半小时后提醒我翻面，再过10分钟再叫一次", "翻面: 01-04 10:30, 01-04 10:40"),
        ("remind me evrey Tuesday at 8am to sow, just twice", "sow: 01-05 08:00, 01-12 08:00"),
        ("remind me daily at 8am to sow. 2 times and then stop", "sow: 01-05 08:00, 01-06 08:00"),
        ("remind me to floss at 9pm for the next 2 nights", "floss: 01-04 21:00, 01-05 21:00"),
        ("每天晚上9点提醒我泡脚，先提醒两天", "泡脚: 01-04 21:00, 01-05 21:00"),
        ("inhaler reminder: 7am daily", "inhaler: 01-05 07:00, 01-06 07:00, 01-07 07:00"),
        ("交电费的事提醒我两回，明天9点一回，周五10点一回", "交电费: 01-05 09:00, 01-08 10:00"),
        ("明早7:00、7:15接连喊我起床", "起床: 01-05 07:00, 01-05 07:15"),
        ("remind me at 4pm to tell Sam I'm off on Friday", "tell Sam I'm off on Friday: 01-04 16:00"),
        ("remind me at 4pm to book a table on Saturday", "book a table on Saturday: 01-04 16:00"),
        ("remind me at noon to RSVP by Friday", "RSVP by Friday: 01-04 12:00"),
        ("remind me Friday at 9 to sow and the same day at 4 to mow", "sow: 01-08 09:00|mow: 01-08 16:00"),
        ("周四9点提醒我签字，同一天晚上7点提醒我买菜", "签字: 01-07 09:00|买菜: 01-07 19:00"),
        ("今晚7点喊我遛狗 明天9点喊我买菜", "遛狗: 01-04 19:00|买菜: 01-05 09:00"),
        ("车辆年检周四9点提醒我，续签合同周五10点提醒我", "车辆年检: 01-07 09:00|续签合同: 01-08 10:00"),
        ("Two reminders. 1) Today 5pm, row. 2) Friday 1pm, sow.", "row: 01-04 17:00|sow: 01-08 13:00"),
        ("remind me to row today at 7pm, with a second reminder Friday at 6am", "row: 01-04 19:00, 01-08 06:00"),
        ("vitamin reminders: 7am and 7pm, daily", "vitamin: 01-04 19:00, 01-05 07:00, 01-05 19:00"),
        ("remind me at 6am on all days other than Wednesday to row", "row: 01-05 06:00, 01-07 06:00, 01-08 06:00"),
        (
            "With the exception of January 5, remind me daily at 6pm to row",
            "row: 01-04 18:00, 01-06 18:00, 01-07 18:00",
        ),
        (
            "ping me daily at 9am to row from Thursday on, unless it's a Friday or Saturday",
            "row: 01-07 09:00, 01-10 09:00, 01-11 09:00",
        ),
        ("remind me at 2 to row, at 6 feed the cat", "row: 01-04 14:00|feed the cat: 01-04 18:00"),
        ("Call Jo at 2, and at six feed the cat. Remind me of both.", "Call Jo: 01-04 14:00|feed the cat: 01-04 18:00"),
        ("remind me at 5 to look at 6 test files", "look at 6 test files: 01-04 17:00"),
        ("remind me at 2pm and at 6:30pm take the pills", "take the pills: 01-04 14:00, 01-04 18:30"),
        ("明天5点喊醒我", "起床: 01-05 05:00"),
        ("明天下午5点跟我说去接人", "去接人: 01-05 17:00"),
    ],
)
def test_each_time_goes_to_the_errand_that_it_is_for(message, reading):
    assert "|".join(map(described, sure(message))) == reading


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("remind me to tell Jo the party is on Saturday", "on Saturday"),
        ("remind me to check whether the shop opens on Sunday", "on Sunday"),
        ("remind me to prepare for Thursday", "for Thursday"),
        ("提醒我跟房东说3月1号退租", "3月1号"),
        ("提醒我给小李买周六演出的票", "周六"),
        ("remind me Friday at 9 to sow and an hour later to mow", "an hour later"),
        ("周五9点提醒我开会，下周一同一时间提醒我写纪要", "下周一同一时间"),
        ("周五9点提醒我开会，下周也是", "下周也是"),
        ("remind me to call Tom tomorrow at 9. Actually make it 10.", "Actually make it 10"),
        ("明天9点提醒我开会。不对，是后天", "是后天"),
        ("明天9点提醒我开会，改成10点", "改成10点"),
        ("remind me at 9 tomorrow, their time, to call Tom", "their time"),
        ("remind me to take the drops every 4 hours, 6 doses", "6 doses"),
        ("remind me to water it every 3 days in summer and every 7 in winter", "and every 7 in winter"),
        ("remind me at 2 to call Jo, at 6 dinner with Sam", "at 6 dinner with Sam"),
        ("remind me at 2 to call Jo and at 6 unplug the iron", "at 6 unplug the iron"),
        ("remind me to call Jo at 2pm, at 6pm feed the cat", "at 2pm, at 6pm feed the cat"),
        ("每天9点提醒我吃药，吃一周", "吃一周"),
        ("每小时提醒我喝水，直到下班为止", "直到下班为止"),
    ],
)
def test_words_that_may_change_the_time_are_reported(message, words):
    assert words in understand(message, now=NOW).unsure


@pytest.mark.parametrize(
    ("message", "trigger"),
    [
        ("这几张图你弄好以后，提醒我关代理", Trigger("turn_end")),
        ("提醒我关代理 等你改完再提醒", Trigger("turn_end")),
        ("提醒我关代理，就在下次部署前", Trigger("command", "deploy")),
        ("答完这个问题提醒我关代理", Trigger("turn_end")),
        ("提醒我关代理 等改到tools/的时候", Trigger("path", "tools/")),
        ("设个提醒：下一回改 go.mod 时，关代理", Trigger("path", "go.mod")),
        ("切去 blog 项目那会儿提醒我关代理", Trigger("project", "blog")),
        ("main.go 先放着，下次改它的时候提醒我关代理", Trigger("path", "main.go")),
    ],
)
def test_a_trigger_may_follow_its_object_or_its_errand(message, trigger):
    (request,) = sure(message)
    assert (request.action, request.trigger) == ("关代理", trigger)


@pytest.mark.parametrize(
    "message",
    [
        "App审批一批就喊我，我好上架",
        "金价跌破500告诉我",
        "服务恢复跟我说",
        "那个PR被合并的时候notify我",
        "remind me to upgrade as soon as the patch is available",
    ],
)
def test_an_outside_event_is_pointed_to_a_watch(message):
    read = understand(message, now=NOW)
    assert (read.requests, len(read.outside)) == ([], 1)


@pytest.mark.parametrize(
    "message",
    [
        "勾股定理是啥来着，提醒我一下公式",
        "原本想让你明天叫我的，现在不去了",
        "my sister rings on Sundays to remind me to eat",
        "what was her name again? remind me",
        "上次选的是哪个字体，提醒我一下",
        "heads up, the API changes at 3pm",
        "如果有更好的方案告诉我",
        "超过100行的函数告诉我",
    ],
)
def test_a_lookalike_asks_for_nothing(message):
    assert sure(message) == []

import json
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from mindyou.language.detect import detect, split_time

NOW = datetime(2027, 1, 4, 10, tzinfo=ZoneInfo("Asia/Shanghai"))
MESSAGES = [json.loads(line) for line in Path(__file__).with_name("messages.jsonl").read_text("utf-8").splitlines()]


def summary(request):
    when = request.when
    return request.action, when and f"{when.date:%m-%d}" + (f" {when.time:%H:%M}" if when.time else "")


def captured(message):
    return [summary(request) for request in detect(message, now=NOW)]


@pytest.mark.parametrize("row", MESSAGES, ids=range(len(MESSAGES)))
def test_a_labelled_message_is_read_as_labelled(row):
    found = detect(row["text"], now=NOW)
    assert len(found) == row["is_reminder"]
    for request in found:
        assert request.action == row.get("action", request.action)
        assert (request.when and str(request.when.date)) == row.get("date")
        assert "time" not in row or str(request.when.time) == row["time"]


@pytest.mark.parametrize(
    ("message", "action", "when"),
    [
        ("明天提醒我给李总打电话", "给李总打电话", "01-05"),
        ("3月5日提醒我交税", "交税", "03-05"),
        ("明天要去银行", "去银行", "01-05"),
        ("你可以提醒我下午去银行吗", "去银行", "01-04 15:00"),
        ("明天九點提醒我開會", "開會", "01-05 09:00"),
        ("等下五点提醒我打卡", "打卡", "01-04 17:00"),
        ("请为明天的会议设置提醒", "会议", "01-05"),
        ("明天提醒我把 `feature/x` 分支删掉", "把 `feature/x` 分支删掉", "01-05"),
        ("提醒我：\n明天买菜", "买菜", "01-05"),
        ("remind me tomorrow to buy milk, eggs and bread", "buy milk, eggs and bread", "01-05"),
        ("REMIND ME TO CALL DR. SMITH AT 4 P.M. TOMORROW", "CALL DR. SMITH", "01-05 16:00"),
        ("remind me to call mom. tomorrow at 5pm", "call mom", "01-05 17:00"),
        ("set a reminder for 9am standup on Friday", "standup", "01-08 09:00"),
        ("remind me sat to mow the lawn", "mow the lawn", "01-09"),
        ("Remind Tyler tomorrow to make his bed", "make his bed (Tyler)", "01-05"),
        ("Here's the error message:\n```\nboom\n```\nRemind me at 5pm to file it.", "file it", "01-04 17:00"),
    ],
)
def test_the_action_comes_out_clean(message, action, when):
    assert captured(message) == [(action, when)]


@pytest.mark.parametrize(
    ("message", "action", "when"),
    [
        ("明天开会，记得提醒我", "开会", "01-05"),
        ("明天下午三点开会记得提醒我", "开会", "01-05 15:00"),
        ("明天十点开会，九点提醒我", "明天十点开会", "01-05 09:00"),
        ("证书下个月3号过期，到时候提醒我续费", "续费", "02-03"),
        ("I need to pay rent tomorrow. Remind me at 7pm.", "pay rent", "01-05 19:00"),
        ("The standup is at 9:30 tomorrow. Remind me 10 minutes early.", "The standup", "01-05 09:20"),
    ],
)
def test_a_cue_can_point_back_to_an_event(message, action, when):
    assert captured(message) == [(action, when)]


@pytest.mark.parametrize(
    ("message", "action", "when"),
    [
        ("今晚八点提醒我明天9点开会", "明天9点开会", "01-04 20:00"),
        ("明天提醒我把3点的会议取消", "把3点的会议取消", "01-05"),
        ("remind me at 8pm to pack for the trip tomorrow", "pack for the trip tomorrow", "01-04 20:00"),
        ("remind me an hour before my workout at 6pm", "my workout at 6pm", "01-04 17:00"),
        ("remind me about my 4pm appointment", "my 4pm appointment", "01-04 16:00"),
    ],
)
def test_a_time_that_belongs_to_the_action_stays_in_it(message, action, when):
    assert captured(message) == [(action, when)]


@pytest.mark.parametrize(
    ("message", "action", "words"),
    [
        ("下周找个时间提醒我去体检", "去体检", "下周找个时间"),
        ("2月30号提醒我交税", "交税", "2月30号"),
        ("到家后提醒我回电话", "回电话", "到家后"),
        ("remind me when I get home to feed the cat", "feed the cat", "when I get home"),
        ("remind me later to stretch", "stretch", "later"),
        ("remind me to stretch", "stretch", ""),
        ("set a reminder", "", ""),
    ],
)
def test_an_unreadable_time_keeps_the_users_words(message, action, words):
    [request] = detect(message, now=NOW)
    assert (request.action, request.time_text, request.when) == (action, words, None)


@pytest.mark.parametrize(
    ("message", "requests"),
    [
        ("明天提醒我交报告，后天提醒我开会", [("交报告", "01-05"), ("开会", "01-06")]),
        ("提醒我明天交报告，后天开会", [("交报告", "01-05"), ("开会", "01-06")]),
        ("明天上午9点提醒我开会，下午3点提醒我取快递", [("开会", "01-05 09:00"), ("取快递", "01-05 15:00")]),
        ("remind me at 3pm to call Al and at 5pm to leave", [("call Al", "01-04 15:00"), ("leave", "01-04 17:00")]),
        ("周五要去银行。提醒我买菜。明天提醒我开会。", [("买菜", None), ("开会", "01-05")]),
        (
            "3点提醒我开会，4点取件，5点下班",
            [("开会", "01-04 15:00"), ("取件", "01-04 16:00"), ("下班", "01-04 17:00")],
        ),
        ("明天提醒我开会。明天提醒我开会。", [("开会", "01-05")]),
    ],
)
def test_every_request_is_taken_and_a_stated_errand_only_beside_fewer_than_two(message, requests):
    assert captured(message) == requests


def test_a_second_clock_time_shares_the_first_ones_repeat():
    requests = detect("每天早上8点提醒我吃药，晚上9点提醒我泡脚", now=NOW)
    assert [request.when.schedule.repeats for request in requests] == [True, True]


def test_a_request_keeps_its_own_sentence_with_secrets_masked():
    [request] = detect("先修登录页。明天提醒我登录后台，密码是Abc@1234。", now=NOW)
    assert (request.action, request.sentence) == ("登录后台，密码是***", "明天提醒我登录后台，密码是***。")


@pytest.mark.parametrize(
    "message",
    [
        "明天不用提醒我了",
        "他昨天提醒我开会",
        "支持4/5G吗",
        "你还记得我吗",
        "记得加单元测试",
        "明天要交的报告帮我润色一下",
        "提醒我这个函数的用法",
        "给这个页面加个提醒",
        "remind me how this works",
        "remind me never to do that again",
        "remind me at 4 instead",
        "remind me again in 10 minutes",
        "十分钟后再提醒我",
        "the app should remind me at 5pm to stretch",
        "add a reminder to the README that tests need docker",
        "I need to drop the table before Monday",
        "今天要做：明天要去银行",
        "todo: remind me to call Al",
    ],
)
def test_work_orders_reports_and_to_do_commands_are_not_requests(message):
    assert captured(message) == []


@pytest.mark.parametrize("request_text", ["remind me in 1 minute to stretch", "明天提醒我开会"])
@pytest.mark.parametrize(
    "frame",
    [
        "```\n{}\n```",
        "```\n{}",
        "`{}`",
        '"{}"',
        "“第一句。\n{}”",
        "> {}",
        "# {}",
        "look:\n    {}",
        "2027-01-04 10:00:01 INFO done. {}",
        "[10:01] {}",
        "Alice: {}",
        "Translate this:\nHi Bob,\n\n{}\n\nThanks",
        "总结下面的聊天记录：\n张三\n{}\n李四\n好",
        "<pasted>\n{}\n</pasted>",
        "<mindyou>\n</mindyou>\n{}",
        "[SCHEDULE REMINDER]\n{}",
    ],
)
def test_only_the_users_own_voice_is_heard(frame, request_text):
    assert captured(request_text)
    assert captured(frame.format(request_text)) == []


@pytest.mark.parametrize("place", [0, 10_000, 20_000])
def test_a_request_is_found_anywhere_in_a_megabyte(place):
    lines = ["The quick brown fox jumps over the lazy dog again."] * 20_000
    lines.insert(place, "Remind me tomorrow to call Al.")
    assert captured("\n".join(lines)) == [("call Al", "01-05")]


@pytest.mark.parametrize(
    ("text", "action", "words", "when"),
    [
        ("明天下午3点给李总打电话", "给李总打电话", "明天下午3点", "01-05 15:00"),
        ("提醒我明天交报告", "交报告", "明天", "01-05"),
        ("明天10点开会，提前半小时提醒我", "开会", "明天10点提前半小时", "01-05 09:30"),
        ("2月30号交税", "交税", "2月30号", None),
        ("check the build in half an hour", "check the build", "in half an hour", "01-04 10:30"),
        ("buy milk", "buy milk", "", None),
        ("call Bob later", "call Bob", "later", None),
        ("tomorrow 2 bills are due", "2 bills are due", "tomorrow", "01-05"),
        ("remind me tomorrow to buy milk, then call Bob", "buy milk, then call Bob", "tomorrow", "01-05"),
        (
            "I ran the tests, so remind me to ship tomorrow",
            "I ran the tests, so remind me to ship",
            "tomorrow",
            "01-05",
        ),
        ("review at 5pm\n  - tests\n  - docs", "review\n  - tests\n  - docs", "at 5pm", "01-04 17:00"),
    ],
)
def test_a_known_reminder_is_split_and_loses_no_words(text, action, words, when):
    request = split_time(text, now=NOW)
    assert (*summary(request), request.time_text) == (action, when, words)

"""Requests that wait for an event."""

import pickle
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mindyou import detect, understand
from mindyou.language.detect import split_time

NOW = datetime(2027, 1, 6, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


@pytest.mark.parametrize(
    ("message", "action", "kind", "value"),
    [
        ("remind me to remove the debug flag before I commit", "remove the debug flag", "command", "commit"),
        ("remind me before I push to squash the wip commits", "squash the wip commits", "command", "push"),
        ("ping me about the changelog before the next release", "the changelog", "command", "release"),
        ("before i run terraform apply remind me to look twice", "look twice", "command", "terraform apply"),
        ("when I go to deploy, remind me to tell support", "tell support", "command", "deploy"),
        ("don't let me push without running the linter", "running the linter", "command", "push"),
        ("I keep forgetting to bump it. Remind me before I publish.", "bump it", "command", "publish"),
        ("提交前提醒我删调试代码", "删调试代码", "command", "commit"),
        ("提醒我上线之前打开开关", "打开开关", "command", "deploy"),
        ("git push 之前提醒我跑一下lint", "跑一下lint", "command", "push"),
        ("提醒我备份数据库，下次跑 migrate 之前", "备份数据库", "command", "migrate"),
        ("next time I touch auth.py remind me to rotate the key", "rotate the key", "path", "auth.py"),
        ("whenever the assets folder gets touched, remind me to shrink it", "shrink it", "path", "assets"),
        ("if I ever open anything under src/tax/ remind me that rates moved", "rates moved", "path", "src/tax/"),
        ("下次改 auth.py 提醒我换密钥", "换密钥", "path", "auth.py"),
        ("下次打开 Dockerfile 的时候跟我说一声端口要换", "端口要换", "path", "Dockerfile"),
        ("next time I'm in the billing repo, remind me to pull", "pull", "project", "billing"),
        ("remind me the key expired next time I'm working on acme-api", "the key expired", "project", "acme-api"),
        ("下回切到 blog 项目提醒我换主题", "换主题", "project", "blog"),
        ("remind me next time we talk about Kyoto to ask for the map", "ask for the map", "topic", "Kyoto"),
        ("if the topic of pensions comes up again, remind me to ask about fees", "ask about fees", "topic", "pensions"),
        ("下次聊到装修提醒我问瓷砖", "问瓷砖", "topic", "装修"),
        ("when you're done, remind me to eat lunch", "eat lunch", "turn_end", None),
        ("after this task, remind me to email Dana", "email Dana", "turn_end", None),
        ("等你改完提醒我去拿快递", "去拿快递", "turn_end", None),
        ("弄完之后叫我去开会", "去开会", "turn_end", None),
    ],
)
def test_a_trigger_is_read_on_either_side_of_the_errand(message, action, kind, value):
    read = understand(message, now=NOW)
    assert [(each.action, each.trigger, each.when) for each in read.requests] == [(action, (kind, value), None)]
    assert read.unsure == []


@pytest.mark.parametrize(
    "message",
    [
        "remind me to drop the flag before I commit, or at 5pm, whichever comes first",
        "at 5pm or before I commit, remind me to drop the flag",
        "提交前或者下午5点提醒我drop the flag",
    ],
)
def test_a_trigger_can_have_a_time_as_well(message):
    read = understand(message, now=NOW)
    (request,) = read.requests
    assert (request.action, request.trigger, request.when.time.hour) == ("drop the flag", ("command", "commit"), 17)
    assert read.unsure == []


def test_an_event_after_a_timed_errand_is_part_of_the_errand():
    (request,) = detect("remind me at 5pm to run the tests before I push", now=NOW)
    assert (request.action, request.trigger) == ("run the tests before I push", None)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("every time I commit remind me to sign off", "every time I commit"),
        ("after I deploy remind me to check the graphs", "after I deploy"),
        ("tomorrow when I open auth.py remind me to rotate the key", "when I open auth.py"),
    ],
)
def test_a_trigger_that_says_less_than_the_user_did_is_unsure(message, words):
    read = understand(message, now=NOW)
    assert read.requests[0].trigger
    assert read.unsure == [words]


@pytest.mark.parametrize(
    ("message", "event"),
    [
        ("tell me when the build finishes", "when the build finishes"),
        ("once the backup is done, remind me to unplug the disk", "once the backup is done"),
        ("ping me if the server goes down", "if the server goes down"),
        ("构建完了告诉我", "构建完了"),
        ("构建完了叫我", "构建完了"),
    ],
)
def test_an_outside_event_is_reported_and_not_stored(message, event):
    read = understand(message, now=NOW)
    assert (read.requests, read.outside, read.unsure) == ([], [event], [event])


@pytest.mark.parametrize(
    "message",
    [
        "before deploying, the script must check the disk",
        "before you commit, run the linter",
        "next time you touch auth.py, add type hints",
        "tell me when this function was added",
        "let me know if you need anything",
        "let me know when you're done",
        "the app should notify me when the upload ends",
        "提交前记得跑测试",
        "改完告诉我改了哪些文件",
    ],
)
def test_a_work_order_is_neither_captured_nor_doubted(message):
    read = understand(message, now=NOW)
    assert (read.requests, read.unsure) == ([], [])


def test_a_known_reminder_needs_no_cue_for_its_trigger():
    request = split_time("drop the flag before I commit", now=NOW)
    assert (request.action, request.trigger) == ("drop the flag", ("command", "commit"))


def test_a_request_still_unpacks_and_compares_as_four_values():
    (request,) = detect("提交前提醒我删调试代码", now=NOW)
    assert request == ("删调试代码", "提交前", None, "提交前提醒我删调试代码")
    assert pickle.loads(pickle.dumps(request)).trigger == request._replace(action="x").trigger == request.trigger

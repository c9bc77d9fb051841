import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from mindyou.channels.address import make_channel
from mindyou.channels.guard import Guard
from mindyou.channels.sender import Sender
from mindyou.channels.splitting import split
from mindyou.model.channel import Message, Outcome
from tests.support.vendors import DingTalk, Drop, Feishu, Hang, Ntfy, Smtp, Status, Webhook, WeCom, closed_port


@pytest.fixture(params=[WeCom, DingTalk, Feishu, Webhook, Ntfy, Smtp])
def server(request):
    with request.param() as server:
        yield server


def passing_failure(server):
    return Status(451 if isinstance(server, Smtp) else 503)


def test_a_push_arrives(server, push):
    assert push(server, "交报告", "pay rent") == Outcome("accepted")
    assert [text.splitlines() for text in server.texts] == [["提醒", "交报告", "pay rent"]]


def test_a_title_alone_arrives(server, push):
    assert push(server, title="交报告").status == "accepted"
    assert "交报告" in server.texts[0]


def test_a_long_digest_arrives_with_each_item_whole_and_once(server, sender):
    items = [f'{number:03}"' + "汉" * 40 for number in range(300)]
    channel = make_channel("phone", server.url, kind=server.kind)
    outcomes = {sender.send(channel, part) for part in split(channel, Message("d1", "待办", tuple(items)))}
    assert outcomes == {Outcome("accepted")}
    assert [line for text in server.texts for line in text.splitlines()[1:]] == items


def test_text_cannot_mention_everyone_or_carry_markup(server, push):
    hostile = '@all <@all> <at user_id="all">x</at> @everyone @所有人 <!channel> <a href="x">y</a> [a](b)'
    push(server, hostile, title=hostile)
    for live in ("@all", "<at", "@everyone", "@所有人", "<!", "<a", "]("):
        assert live not in server.texts[0]
    assert server.texts[0].count("＠everyone") == 2


@pytest.mark.parametrize("silence", [Hang(), Drop()], ids=["timeout", "broken connection"])
def test_silence_after_sending_is_unknown(server, push, silence):
    server.script(silence)
    with closing(Sender(timeout=0.5)) as impatient:
        assert push(server, "x", sender=impatient).status == "unknown"
    server.wait_for(1)
    assert len(server.requests) == 1


def test_failing_to_connect_is_worth_a_retry(server, push):
    with closed_port() as port:
        outcome = push(server, "x", url=server.url.replace(str(server.port), str(port)))
    assert (outcome.status, outcome.cause.key) == ("retry", "channels.unreachable")
    assert getattr(server, "token", "owner@example.com") not in outcome.cause.say("en")


def test_passing_and_permanent_failures_are_told_apart(server, push):
    passing, permanent = (451, 550) if isinstance(server, Smtp) else (503, 403)
    server.script(Status(passing), Status(permanent))
    outcomes = [push(server, "x"), push(server, "x")]
    assert [(each.status, each.code) for each in outcomes] == [("retry", str(passing)), ("refused", str(permanent))]
    assert str(permanent) in outcomes[1].cause.say("zh")


def test_libraries_log_nothing_of_a_push(server, push, caplog):
    caplog.set_level(logging.DEBUG)
    server.script(passing_failure(server))
    assert [push(server, "x").status, push(server, "x").status] == ["retry", "accepted"]
    for name in ("httpx", "apprise"):
        logging.getLogger(name).info("the host program's own")
    assert caplog.messages == ["the host program's own"] * 2


def test_threads_each_get_their_own_outcome(server, push):
    server.script(*[passing_failure(server)] * 4)
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda number: push(server, str(number)), range(10)))
    accepted = [str(number) for number, outcome in enumerate(outcomes) if outcome.status == "accepted"]
    assert sorted(text.splitlines()[1] for text in server.texts) == accepted
    assert sum(outcome.code is not None for outcome in outcomes) == 4


@pytest.mark.parametrize("host", ["127.0.0.1", "moved.example"])
def test_the_guard_stops_a_push_to_loopback_even_if_the_name_looked_public(server, push, host):
    url = server.url.replace("127.0.0.1", host)
    with closing(Sender(guard=Guard(lambda name: ["93.184.216.34"]))) as guarded:
        outcome = push(server, "x", url=url, sender=guarded)
    assert (outcome.status, outcome.cause.key, server.connections) == ("refused", "channels.private_address", 0)
    assert push(server, "x", url=url).status == "accepted"


def test_a_direct_push_does_not_import_apprise():
    program = """
import sys
from mindyou.channels import address, sender, splitting
from mindyou.model.channel import Message
channel = address.make_channel("hook", sys.argv[1])
print(sender.Sender().send(channel, *splitting.split(channel, Message("d1", "t"))).status, "apprise" in sys.modules)
"""
    with Webhook() as hook:
        assert subprocess.check_output([sys.executable, "-c", program, hook.url]).split() == [b"accepted", b"False"]

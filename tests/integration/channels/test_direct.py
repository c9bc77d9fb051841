import time
from datetime import datetime
from email.utils import formatdate

import pytest

from mindyou.channels.address import make_channel
from mindyou.channels.splitting import split
from mindyou.channels.web_client import ANSWER_BYTES, WebClient
from mindyou.model.channel import Message
from tests.support.requirements import ROOT
from tests.support.vendors import Code, DingTalk, Feishu, Normal, Status, Webhook, WeCom


@pytest.mark.parametrize(
    ("vendor", "answer", "expected"),
    [
        (WeCom, Code(40058), ("refused", "40058", None)),
        (WeCom, Code(45009), ("retry", "45009", 60)),
        (WeCom, Code(-1), ("retry", "-1", None)),
        (WeCom, Status(200, body=b"<html>Sign in to the Wi-Fi</html>"), ("unknown", None, None)),
        (WeCom, Status(200, body=b'{"errcode":false}'), ("unknown", None, None)),
        (WeCom, Status(200, body=b"[" * 60_000), ("unknown", None, None)),
        (WeCom, Status(502, body=b'{"errcode":0}'), ("retry", "502", None)),
        (DingTalk, Code(460101), ("refused", "460101", None)),
        (DingTalk, Code(410100), ("retry", "410100", 600)),
        (DingTalk, Status(200, body=b'{"errcode":"0"}'), ("accepted", None, None)),
        (DingTalk, Code(660026), ("retry", "660026", 60)),
        (Feishu, Status(400, body=b'{"code":9499,"msg":"too many request"}'), ("retry", "9499", None)),
        (Feishu, Status(400, body=b'{"code":9499,"msg":"Bad Request"}'), ("refused", "9499", None)),
        (Feishu, Code(11232), ("retry", "11232", None)),
        (Feishu, Status(400, body=b'{"code":9499}'), ("refused", "9499", None)),
        (Feishu, Status(429, 3, b'{"code":9499}'), ("retry", "429", 3)),
        (Webhook, Status(204), ("accepted", None, None)),
        (Webhook, Status(429, 7), ("retry", "429", 7)),
        (Webhook, Status(429, "nan"), ("retry", "429", None)),
        (Webhook, Status(503, 10**12), ("retry", "503", 86_400)),
    ],
)
def test_the_answer_decides_the_outcome(push, vendor, answer, expected):
    with vendor() as server:
        server.script(answer)
        outcome = push(server, "x")
    assert (outcome.status, outcome.code, outcome.wait_seconds) == expected


def test_a_wait_may_be_stated_as_a_date(push):
    with Webhook() as hook:
        hook.script(Status(429, formatdate(time.time() + 3600, usegmt=True)))
        assert 3000 < push(hook, "x").wait_seconds <= 3600


@pytest.mark.parametrize(
    ("vendor", "secret", "code"),
    [
        (DingTalk, "SEC1+a", "310000"),
        (Feishu, "s3cret", "19021"),
        (Webhook, "密钥", "401"),
        (Webhook, "whsec_a2V5", "401"),
    ],
)
def test_only_the_right_secret_signs(push, vendor, secret, code):
    with vendor(secret) as server:
        assert push(server, "x").status == "accepted"
        assert push(server, "x", secret="wrong")[:3:2] == ("refused", code)


def test_a_secret_in_the_address_signs_and_is_not_sent(sender):
    with DingTalk("SECabc") as ding:
        channel = make_channel("ding", f"{ding.url}&secret=SECabc&timestamp=1&sign=stale", kind="dingtalk")
        assert sender.send(channel, *split(channel, Message("d1", "t"))).status == "accepted"
    assert "SECabc" not in repr(ding.requests)


def test_a_refusal_that_quotes_secrets_is_scrubbed(push):
    with DingTalk("SECabc") as ding:
        ding.script(Code(310000, f"bad token {ding.token} for SECabc"))
        assert push(ding, "x").cause.say("en") == "the service answered with code 310000: bad token *** for ***"


def test_a_failed_part_can_be_sent_again_alone(sender):
    items = tuple(f"{number:02}" + "汉" * 40 for number in range(40))
    with WeCom() as wecom:
        wecom.script(Normal(), Status(503))
        channel, message = make_channel("phone", wecom.url, kind="wecom"), Message("d1", "待办", items)
        assert [sender.send(channel, part).status for part in split(channel, message)[:2]] == ["accepted", "retry"]
        for part in split(channel, message)[1:]:
            sender.send(channel, part)
    assert [text.splitlines()[0] for text in wecom.texts] == ["待办 (1/3)", "待办 (2/3)", "待办 (3/3)"]
    assert tuple(line for text in wecom.texts for line in text.splitlines()[1:]) == items


def test_a_webhook_gets_the_same_id_and_body_on_every_attempt(sender):
    message = Message("d1", "Rent", ("pay @all",), 7, datetime.fromisoformat("2027-01-04T10:00+08:00"))
    with Webhook("s3cret") as hook:
        hook.script(Status(503, headers={"Set-Cookie": "session=1"}))
        channel = make_channel("hook", hook.url, secret="s3cret")
        for _ in range(2):
            sender.send(channel, *split(channel, message))
    first, second = hook.requests
    assert first.headers["webhook-id"] == second.headers["webhook-id"] == "d1"
    assert "cookie" not in second.headers
    assert first.body == second.body
    assert second.json == {
        "id": "d1",
        "delivery_id": "d1",
        "part": 1,
        "parts": 1,
        "reminder_id": 7,
        "occurrence_at": "2027-01-04T02:00:00Z",
        "title": "Rent",
        "items": ["pay @all"],
        "text": "Rent\npay ＠all",
    }


@pytest.mark.parametrize("secret", ["s3cret", "whsec_a2V5"])
def test_the_manuals_verifier_accepts_a_push_and_rejects_a_changed_one(push, secret):
    manual, example = (ROOT / "docs/channels.md").read_text(encoding="utf-8"), {}
    exec(manual.partition("```python")[2].partition("```")[0], example)
    with Webhook(secret) as hook:
        push(hook, "x")
    [request] = hook.delivered
    assert example["is_genuine"](secret, request.headers, request.body)
    assert not example["is_genuine"](secret, request.headers, request.body + b" ")


def test_a_redirect_is_not_followed(push):
    with Webhook() as hook, Webhook() as elsewhere:
        hook.script(Status(307, headers={"Location": elsewhere.url}))
        assert push(hook, "x").status == "refused"
    assert elsewhere.connections == 0


def test_only_the_start_of_a_huge_answer_is_read():
    with Webhook() as hook:
        hook.script(Status(200, body=b"x" * 5_000_000))
        assert len(WebClient(5).exchange("POST", hook.url, b"{}").body) == ANSWER_BYTES

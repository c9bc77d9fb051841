from urllib.parse import parse_qs

import pytest
from apprise import Apprise

from tests.support.vendors import Code, Ntfy, Receiver, Smtp, Status

KEY = "k3y" * 11
TELEGRAM = f"https://api.telegram.org/bot123456:{KEY}/sendMessage?chat_id=42"
PUSHPLUS = f"https://www.pushplus.plus/send?token={KEY}"
SERVERCHAN = f"https://sctapi.ftqq.com/SCT{KEY}.send"


@pytest.fixture
def vendor(monkeypatch):
    """Apprise fixes these services' addresses, so its real plugins are pointed at a loopback server."""
    with Receiver({"ok": True, "code": 0}) as server:
        server.kind = "apprise"
        for url in (f"tgram://123456:{KEY}/42", f"pushplus://{KEY}", f"schan://{KEY}"):
            monkeypatch.setattr(type(Apprise.instantiate(url)), "notify_url", f"{server.url}/")
        yield server


def test_telegrams_stated_wait_is_passed_on(vendor, push):
    vendor.script(Status(429, body=b'{"ok":false,"description":"Too Many Requests","parameters":{"retry_after":35}}'))
    outcome = push(vendor, "x", url=TELEGRAM)
    assert (outcome.status, outcome.wait_seconds) == ("retry", 35)


def test_telegram_gets_no_tag_from_the_text(vendor, push):
    assert push(vendor, "<i>a</i> &lt;u&gt;b&lt;/u&gt; 1 < 2", title="<s>t", url=TELEGRAM).status == "accepted"
    text = vendor.delivered[0].json["text"]
    assert "<" not in text.replace("<b>", "").replace("</b>", "")
    assert "1 &lt; 2" in text


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (Code(200), ("queued", None, None)),
        (Code(903), ("refused", "903", None)),
        (Code(900), ("retry", "900", 86_400)),
        (Status(200, body=b"<html>"), ("unknown", None, None)),
    ],
)
def test_pushplus_at_best_queues(vendor, push, answer, expected):
    vendor.script(answer)
    outcome = push(vendor, "x", url=PUSHPLUS)
    assert (outcome.status, outcome.code, outcome.wait_seconds) == expected


def test_serverchan_gets_escaped_paragraphs(vendor, push):
    assert push(vendor, "# one", "*two*", url=SERVERCHAN).status == "accepted"
    assert parse_qs(vendor.delivered[0].body.decode()) == {"title": ["提醒"], "desp": ["\\# one\n\n\\*two\\*"]}


@pytest.mark.parametrize("answer", [Code(40001, f"bad key SCT{KEY}"), Status(400, body=b'{"code":40001}')])
def test_serverchans_refusal_carries_its_code(vendor, push, answer):
    vendor.script(answer)
    outcome = push(vendor, "x", url=SERVERCHAN)
    assert outcome.status == "refused"
    assert "40001" in outcome.cause.say("en")
    assert KEY not in outcome.cause.say("en")


def test_ntfys_own_code_is_read_as_its_status(push):
    with Ntfy() as ntfy:
        ntfy.script(Status(429, body=b'{"code":42901,"http":429,"error":"limit reached"}'))
        outcome = push(ntfy, "x")
    assert (outcome.status, outcome.code) == ("retry", "429")
    assert ntfy.token not in outcome.cause.say("en")


def test_options_cannot_follow_a_redirect_or_hide_a_failure(push):
    with Ntfy() as ntfy, Receiver({}) as elsewhere:
        ntfy.script(Status(307, headers={"Location": elsewhere.url}))
        assert push(ntfy, "x", url=f"{ntfy.url}?redirect=yes&optional=yes&retry=2").status == "refused"
    assert (len(ntfy.requests), elsewhere.connections) == (1, 0)


@pytest.mark.parametrize("title", ["Hi\r\nBcc: other@example.com", "=?utf-8?q?Hi=0D=0ABcc:_other@example.com?="])
def test_a_title_cannot_add_a_mail_header(push, title):
    with Smtp() as smtp:
        assert push(smtp, "one\n.\ntwo", title=title).status == "accepted"
    [mail] = smtp.delivered
    assert (mail["Bcc"], mail.recipients) == (None, ["owner@example.com"])
    assert mail.get_body().get_content_type() == "text/plain"
    assert mail.get_body().get_content().splitlines() == ["one", ".", "two"]

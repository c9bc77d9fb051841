"""The loopback Telegram and Feishu are only evidence if established clients understand them as mindyou does."""

import json
from pathlib import Path

from tests.support.bots import FeishuApp, Shown, Telegram
from tests.support.hosts import install
from tests.support.hosts.sandbox import Sandbox

CLIENTS = Path(__file__).with_name("clients")


def run(sandbox, script, *arguments):
    return json.loads(sandbox.run(install.program("chat-clients"), CLIENTS / script, *arguments).stdout)


def test_python_telegram_bot_reads_and_writes_the_loopback_telegram():
    install.program("chat-clients")
    with Sandbox() as sandbox, Telegram(listen=sandbox.listen) as phone:
        phone.say("done", quoting=Shown(7, "a push", chat=phone.person))
        phone.tap("value")
        seen = run(sandbox, "with_telegram.py", phone.server, phone.secret)
    assert seen == {
        "name": "test_bot",
        "typed": [phone.person, "done", 7],
        "tapped": [phone.person, "value"],
        "sent": phone.shown[0].id,
        "left": 0,
        "errors": ["Conflict", "InvalidToken"],
    }
    assert (phone.shown[0].buttons, phone.toasts) == ({"Done": "v1"}, ["ok"])


def test_feishus_sdk_reads_and_writes_the_loopback_feishu():
    install.program("chat-clients")
    with Sandbox() as sandbox, FeishuApp(listen=sandbox.listen) as phone:
        phone.say("完成" * 200, quoting=Shown("om_7", ""))
        phone.tap({"v": "value"})
        seen = run(sandbox, "with_feishu.py", phone.server, phone.app_id, phone.secret)
    assert seen == {
        "typed": [phone.person, "完成" * 200, "om_7"],
        "tapped": [phone.person, {"v": "value"}],
        "sent": phone.shown[0].id,
    }
    assert (phone.shown[0].text, phone.shown[0].buttons) == ("Rent\nPay it", {"Done": {"v": "v1"}})
    assert (phone.toasts, phone.unacknowledged, phone.pings) == (["ok"], {}, 1)

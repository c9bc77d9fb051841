"""DingTalk (钉钉) custom bots."""

import base64
import hmac
import re

from mindyou.channels.service import Codes, DirectService, Limits, Request, json_bytes, replace_parameters, to_json
from mindyou.model.channel import Channel, Part, Rate

BUSY = "-1"
TOO_FAST = ("410100", "130101")
TOO_MANY_THIS_MINUTE = "660026"
BLOCKED_SECONDS = 600


def request(channel: Channel, part: Part, now: float) -> Request:
    url = channel.url
    if channel.secret:
        timestamp = str(int(now * 1000))
        digest = hmac.digest(channel.secret.encode(), f"{timestamp}\n{channel.secret}".encode(), "sha256")
        url = replace_parameters(url, timestamp=timestamp, sign=base64.b64encode(digest).decode())
    return Request(url, to_json({"msgtype": "text", "text": {"content": SERVICE.layout.text(part)}}))


SERVICE: DirectService = DirectService(
    kind="dingtalk",
    hosts=("oapi.dingtalk.com",),
    address=re.compile(r"/robot/send\?(.*&)?access_token=[^&]"),
    # The whole request may be 20,000 bytes.
    limits=Limits(size=19_800, weigh=json_bytes, rates=(Rate(20, 60),)),
    request=request,
    codes=Codes(
        "0", {BUSY: None, TOO_MANY_THIS_MINUTE: 60, **dict.fromkeys(TOO_FAST, BLOCKED_SECONDS)}, fields=("errcode",)
    ),
)

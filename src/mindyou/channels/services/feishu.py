"""Feishu (飞书) and Lark custom bots."""

import base64
import hmac
import re

from mindyou.channels.service import Codes, DirectService, Limits, Request, json_bytes, to_json
from mindyou.model.channel import Channel, Part, Rate

THROTTLED = "11232"
BAD_REQUEST_OR_THROTTLED = "9499"


def request(channel: Channel, part: Part, now: float) -> Request:
    body = {"msg_type": "text", "content": {"text": SERVICE.layout.text(part)}}
    if channel.secret:
        timestamp = str(int(now))
        # Unlike DingTalk, Feishu uses the timestamp and secret as the HMAC key, over an empty message.
        digest = hmac.digest(f"{timestamp}\n{channel.secret}".encode(), b"", "sha256")
        body |= {"timestamp": timestamp, "sign": base64.b64encode(digest).decode()}
    return Request(channel.url, to_json(body))


SERVICE: DirectService = DirectService(
    kind="feishu",
    hosts=("open.feishu.cn", "open.larksuite.com"),
    address=re.compile(r"/open-apis/bot/v2/hook/[^/?]"),
    # The whole request may be 20 KB.
    limits=Limits(size=19_800, weigh=json_bytes, rates=(Rate(5, 1), Rate(100, 60))),
    request=request,
    codes=Codes(
        "0",
        {THROTTLED: None},
        fields=("code", "StatusCode"),
        retryable_if={BAD_REQUEST_OR_THROTTLED: "too many request"},
    ),
)

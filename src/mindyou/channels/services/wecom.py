"""WeCom (企业微信) group bots. They have no signature: the key in the address is the only credential."""

import re

from mindyou.channels.service import Codes, DirectService, Limits, Request, to_json
from mindyou.model.channel import Channel, Part, Rate

BUSY, TOO_FAST, TOO_MANY_AT_ONCE = "-1", "45009", "45033"


def request(channel: Channel, part: Part, now: float) -> Request:
    # Send plain text. Markdown allows twice the size, but members who read the group in WeChat cannot see it.
    return Request(channel.url, to_json({"msgtype": "text", "text": {"content": SERVICE.layout.text(part)}}))


SERVICE: DirectService = DirectService(
    kind="wecom",
    hosts=("qyapi.weixin.qq.com",),
    address=re.compile(r"/cgi-bin/webhook/send\?(.*&)?key=[^&]"),
    limits=Limits(size=2048, rates=(Rate(20, 60),)),
    request=request,
    signs=False,
    codes=Codes("0", {BUSY: None, TOO_FAST: 60, TOO_MANY_AT_ONCE: None}, fields=("errcode",)),
)

"""Personal WeChat, through Tencent's iLink bots. It is experimental: Tencent publishes a client, but no contract.

A bot may write only for a while after its person has, so it answers replies and takes no pushes.
"""

import re

from mindyou.channels.bots import BotService
from mindyou.channels.service import Limits
from mindyou.channels.services.wechat import listener, sender

SERVICE = BotService(
    kind="wechat",
    limits=Limits(size=4_000),
    address=re.compile(sender.ADDRESS, re.IGNORECASE),
    own_server=None,
    has_secret=True,
    prepare=sender.prepare,
    server=sender.server,
    identity=lambda channel: f"{sender.server(channel)} {channel.secret}",
    send=sender.send,
    listen=listener.listen,
    takes_pushes=False,
)

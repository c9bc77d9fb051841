"""A self-built Feishu (飞书) or Lark app with a bot. Unlike a group's custom bot, it can be written to."""

import re

from mindyou.channels.bots import BotService, Inbox
from mindyou.channels.service import Limits, json_bytes
from mindyou.channels.services.feishu_app import address, sender
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel, Rate


def _listen(client: WebClient, channel: Channel, inbox: Inbox) -> None:
    # Only a worker that listens to Feishu needs the WebSocket and protobuf libraries in its memory.
    from mindyou.channels.services.feishu_app import listener

    listener.listen(client, channel, inbox)


SERVICE = BotService(
    kind="feishu-app",
    # A request with a card may be 30 KB, and holds the card as JSON inside JSON.
    limits=Limits(size=12_000, weigh=json_bytes, rates=(Rate(5, 1),)),
    address=re.compile(r"https://open\.(feishu\.cn|larksuite\.com)/app/", re.IGNORECASE),
    own_server=address.ADDRESS,
    has_secret=True,
    prepare=address.prepare,
    server=address.server,
    identity=lambda channel: f"{address.server(channel)} {address.app_id(channel)} {channel.secret}",
    send=sender.send,
    listen=_listen,
    has_chat=lambda channel: False,
)

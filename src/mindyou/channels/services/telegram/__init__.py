"""Telegram bots."""

import re

from mindyou.channels.bots import BotService
from mindyou.channels.services.telegram import address, listener, sender

SERVICE = BotService(
    kind="telegram",
    limits=address.SERVICE.limits,
    address=re.compile(r"tgram://|telegram://|https?://api\.telegram\.org/", re.IGNORECASE),
    own_server=re.compile(r"https?://[^/]+/bot\d+:"),
    limits_of=address.limits_of,
    prepare=address.prepare,
    server=lambda channel: address.bot_of(channel).server,
    identity=lambda channel: address.bot_of(channel).url,
    send=sender.send,
    listen=listener.listen,
    pairing_link=sender.pairing_link,
    has_chat=lambda channel: address.bot_of(channel).chat is not None,
)

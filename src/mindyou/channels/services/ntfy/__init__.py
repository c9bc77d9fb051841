"""ntfy, at ntfy.sh or on a server of one's own.

A button makes the phone publish its signed value to a second topic on the same server, which the listener reads.
"""

import re

from mindyou.channels.bots import BotService
from mindyou.channels.services.ntfy import address, listener, sender

SERVICE = BotService(
    kind="ntfy",
    limits=address.SERVICE.limits,
    address=re.compile(r"ntfys?://|https?://ntfy\.sh/", re.IGNORECASE),
    own_server=re.compile(r"https?://[^/]+/[\w-]+/?(\?|$)"),
    limits_of=address.limits_of,
    prepare=address.prepare,
    server=lambda channel: address.topic_of(channel).server,
    identity=lambda channel: address.topic_of(channel).replies_url,
    send=sender.send,
    listen=listener.listen,
    knows_senders=False,
)

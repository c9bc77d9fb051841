"""Telegram bots."""

import re
from urllib.parse import SplitResult, unquote

from mindyou.channels.service import AppriseService, Limits, parameter
from mindyou.model.channel import Rate


def translate(address: SplitResult) -> str | None:
    token = re.match(r"/bot(\d+:[\w-]+)", unquote(address.path))
    # Require a chat id. Without one, Apprise would send to whoever happened to message the bot.
    chat = parameter(address.query, "chat_id")
    if not token or not chat:
        return None
    topic = parameter(address.query, "message_thread_id")
    return f"tgram://{token[1]}/{chat}" + (f":{topic}" if topic else "")


SERVICE = AppriseService(
    schemes=("tgram", "telegram"),
    hosts=("api.telegram.org",),
    translate=translate,
    example="https://api.telegram.org/botTOKEN/sendMessage?chat_id=CHAT",
    limits=Limits(size=4_000, rates=(Rate(1, 1),)),
)

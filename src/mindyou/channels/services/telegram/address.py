"""Telegram's addresses, which are stored as Apprise spells them. One with several chats or options is left to it."""

import re
from dataclasses import dataclass, replace
from urllib.parse import SplitResult, unquote, urlsplit

from mindyou.channels.service import AppriseService, Limits, parameter
from mindyou.model.channel import Channel, Rate
from mindyou.model.errors import MindyouError

_SERVER = "https://api.telegram.org"
_WEB_PATH = re.compile(r"/bot(\d+:[\w-]+)")
_ADDRESS = re.compile(
    r"(?:tgram|telegram)://(?:bot)?(?P<token>\d+:[\w-]+)"
    r"(?:/(?P<chat>-?\d{1,32}|@?[a-z_][\w-]+)(?:(?::|/?\?(?:topic|thread)=)(?P<thread>\d{1,18}))?)?/?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, repr=False)
class Bot:
    """A bot, and the chat that its address names. It has no repr, because `url` holds the token."""

    server: str
    url: str
    chat: str | None
    thread: int | None


def prepare(channel: Channel) -> Channel:
    """Return the channel with an Apprise address. A private chat's id is its person's, so that pairs it."""
    if channel.url.lower().startswith("http"):
        address = urlsplit(channel.url)
        token = _WEB_PATH.match(unquote(address.path))
        url = translate(address) or (f"tgram://{token[1]}" if token else "")
        is_vendors = address.hostname in SERVICE.hosts
        api_url = channel.api_url or (None if is_vendors else f"{address.scheme}://{address.netloc}")
        channel = channel._replace(url=url, api_url=api_url)
    chat = bot_of(channel).chat
    if chat is None and not (channel.replies or channel.chat):
        raise MindyouError("invalid_argument", "channels.incomplete_address", field="url", example=SERVICE.example)
    return channel._replace(paired=chat) if chat and chat.isdigit() else channel


def limits_of(channel: Channel) -> Limits:
    is_group = (channel.chat or bot_of(channel).chat or "").startswith(("-", "@"))
    return replace(SERVICE.limits, rates=(*SERVICE.limits.rates, Rate(20, 60))) if is_group else SERVICE.limits


def bot_of(channel: Channel) -> Bot:
    """Read a channel's address. Raises MindyouError unless it is a token and at most one chat."""
    found = _ADDRESS.fullmatch(unquote(channel.url))
    if not found:
        raise MindyouError("invalid_argument", "listeners.telegram_address", field="url")
    server, chat = channel.api_url or _SERVER, found["chat"]
    chat = f"@{chat}" if chat and not chat.startswith("@") and not chat.lstrip("-").isdigit() else chat
    return Bot(server, f"{server}/bot{found['token']}", chat, int(found["thread"]) if found["thread"] else None)


def translate(address: SplitResult) -> str | None:
    token = _WEB_PATH.match(unquote(address.path))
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

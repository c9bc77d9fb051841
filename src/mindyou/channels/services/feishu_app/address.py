"""A Feishu app's address, which is that of its page in the developer console. Its secret is the App Secret."""

import re

from mindyou.model.channel import Channel
from mindyou.model.errors import MindyouError

ADDRESS = re.compile(r"(?P<server>https?://[^/?#@]+)/app/(?P<id>cli_[A-Za-z0-9]+)(?:[/?#].*)?")


def prepare(channel: Channel) -> Channel:
    found = _match(channel)
    if not channel.secret:
        raise MindyouError("invalid_argument", "listeners.feishu_secret", field="secret")
    if not (channel.replies or channel.chat):
        raise MindyouError("invalid_argument", "listeners.needs_replies", field="replies", kind=channel.kind)
    return channel._replace(url=f"{found['server']}/app/{found['id']}")


def server(channel: Channel) -> str:
    return channel.api_url or _match(channel)["server"]


def app_id(channel: Channel) -> str:
    return _match(channel)["id"]


def _match(channel: Channel) -> re.Match[str]:
    if found := ADDRESS.fullmatch(channel.url):
        return found
    raise MindyouError("invalid_argument", "listeners.feishu_address", field="url")

"""Calling iLink, and answering with it. A channel's secret is its bot's token, and `chat` a message's context token."""

import base64
import secrets
from typing import Any

from mindyou.catalogue import phrase
from mindyou.channels import bots, outcomes
from mindyou.channels.service import Codes, Layout
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel, Outcome, Part
from mindyou.model.errors import MindyouError

ADDRESS = "wechat://"
TEXT_ITEM = 1

_SERVER = "https://ilinkai.weixin.qq.com"
# The version of Tencent's client whose protocol this follows. The server refuses those that it thinks too old.
_MAJOR, _MINOR, _PATCH = 2, 4, 9
_BASE_INFO = {"channel_version": f"{_MAJOR}.{_MINOR}.{_PATCH}", "bot_agent": "mindyou/1"}
_FROM_BOT, _FINISHED = 2, 2
_STALE_TOKEN = "-14"
_STALE_REST_SECONDS = 3600
_CODES = Codes("0", {"-1": None})


def prepare(channel: Channel) -> Channel:
    if channel.url != ADDRESS or not channel.secret:
        raise MindyouError("invalid_argument", "listeners.wechat_sign_in", field="url", name=channel.name)
    if channel.is_default:
        raise MindyouError("invalid_argument", "listeners.no_pushes", field="default", name=channel.name)
    return channel


def server(channel: Channel) -> str:
    return channel.api_url or _SERVER


def send(client: WebClient, channel: Channel, part: Part) -> str:
    if channel.chat is None:
        raise bots.ServiceError(Outcome("refused", phrase("listeners.no_pushes", name=channel.name)))
    message = {
        "from_user_id": "",
        "to_user_id": channel.paired,
        "client_id": part.id,
        "message_type": _FROM_BOT,
        "message_state": _FINISHED,
        "item_list": [{"type": TEXT_ITEM, "text_item": {"text": Layout().text(part)}}],
        "context_token": channel.chat,
    }
    return bots.text_at(method(client, channel, "sendmessage", {"msg": message}), "message_id")


def method(
    client: WebClient, channel: Channel, name: str, fields: dict[str, object] | None, timeout: float | None = None
) -> Any:
    """Call one of iLink's methods, and return its answer. Without `fields`, it is a GET."""
    headers = {
        "AuthorizationType": "ilink_bot_token",
        "X-WECHAT-UIN": base64.b64encode(str(secrets.randbits(32)).encode()).decode(),
        "iLink-App-Id": "bot",
        "iLink-App-ClientVersion": str(_MAJOR << 16 | _MINOR << 8 | _PATCH),
    }
    if channel.secret:
        headers["Authorization"] = f"Bearer {channel.secret}"
    url, body = f"{server(channel)}/ilink/bot/{name}", None if fields is None else fields | {"base_info": _BASE_INFO}
    response = bots.call(client, channel, url, body, headers, is_push=name == "sendmessage", timeout=timeout)
    codes = {bots.text_at(response.fields, key) for key in ("ret", "errcode")} - {"", _CODES.success}
    words = bots.text_at(response.fields, "errmsg")
    if _STALE_TOKEN in codes:
        cause = phrase("listeners.wechat_stale", name=channel.name)
        raise bots.ServiceError(Outcome("refused", cause, _STALE_TOKEN, _STALE_REST_SECONDS))
    if response.status != 200 or not isinstance(response.fields, dict):
        raise bots.failure(channel, response, words)
    if codes:
        raise bots.ServiceError(outcomes.of_code(min(codes)[:12], _CODES, bots.scrubbed(channel, words or "-")))
    return response.fields

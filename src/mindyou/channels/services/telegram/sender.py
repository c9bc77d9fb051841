"""Calling Telegram's Bot API, and sending with it."""

from typing import Any

from mindyou.catalogue import phrase
from mindyou.channels import bots
from mindyou.channels.service import Layout
from mindyou.channels.services.telegram.address import bot_of
from mindyou.channels.web_client import WebClient
from mindyou.model.channel import Channel, Outcome, Part

_CONFLICT = 409
_LAYOUT = Layout()


def send(client: WebClient, channel: Channel, part: Part) -> str:
    bot = bot_of(channel)
    chat = channel.chat or bot.chat
    if chat is None:
        raise bots.ServiceError(Outcome("retry", phrase("listeners.not_paired", name=channel.name)))
    # With no parse_mode, nothing in the text is markup.
    fields: dict[str, object] = {
        "chat_id": int(chat) if chat.lstrip("-").isdigit() else chat,
        "text": _LAYOUT.text(part),
        "link_preview_options": {"is_disabled": True},
    }
    if heading := _LAYOUT.escape(part.heading):
        fields["entities"] = [{"type": "bold", "offset": 0, "length": len(heading.encode("utf-16-le")) // 2}]
    if bot.thread and chat == bot.chat:
        fields["message_thread_id"] = bot.thread
    if part.buttons:
        row = [{"text": button.label, "callback_data": button.value} for button in part.buttons]
        fields["reply_markup"] = {"inline_keyboard": [row]}
    return id_of(method(client, channel, "sendMessage", fields))


def id_of(message: object) -> str:
    """Return a message's id together with its chat's, since each chat numbers its own."""
    return f"{bots.text_at(message, 'chat', 'id')}:{bots.text_at(message, 'message_id')}"


def pairing_link(client: WebClient, channel: Channel, code: str) -> str | None:
    name = bots.text_at(method(client, channel, "getMe", {}), "username")
    start = "startgroup" if (bot_of(channel).chat or "").startswith("-") else "start"
    return f"https://t.me/{name}?{start}={code}" if name.replace("_", "").isalnum() else None


def method(client: WebClient, channel: Channel, name: str, fields: object, timeout: float | None = None) -> Any:
    """Call one of the API's methods, and return its result."""
    url = f"{bot_of(channel).url}/{name}"
    response = bots.call(client, channel, url, fields, is_push=name == "sendMessage", timeout=timeout)
    if bots.at(response.fields, "ok") is True:
        return bots.at(response.fields, "result")
    description = bots.text_at(response.fields, "description")
    if response.status == _CONFLICT:
        cause = phrase("listeners.webhook_set" if "webhook" in description.lower() else "listeners.other_poller")
        raise bots.RivalError(Outcome("retry", cause, str(_CONFLICT)))
    raise bots.failure(channel, response, description, bots.number_at(response.fields, "parameters", "retry_after"))
